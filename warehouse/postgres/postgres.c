/* The PostgreSQL back end: its session, its lock and its transactions. */
#include "warehouse/postgres/postgres.h"

#include "warehouse/writes/sieve.h"

#include <string.h>

/* The first half of the advisory locks' keys; the second comes from a schema's name. */
enum { LOCK_CLASS = 0x57A410AD, LOCK_TRIES = 10, OLDEST_SERVER = 120000, CHECKS_CLIENT_SINCE = 140000 };
static const double SECONDS_BETWEEN_TRIES = 0.1;

static gboolean check(const WarehouseOptions *options, GError **error)
{
    PQconninfoOption *parsed = PQconninfoParse(options->url, NULL);
    PQconninfoFree(parsed);
    if (!parsed) /* libpq's own message would quote the URL */
        return FAIL_AS(error, ERROR_USAGE,
                       "the warehouse's url is malformed; write postgresql://user@host:port/database, and "
                       "percent-encode any special character");
    if (name_equal(options->staging ? options->staging : "staging", options->schema ? options->schema : "public"))
        return FAIL_AS(error, ERROR_USAGE, "staging needs a schema of its own; give it another name");
    return warehouse_refuse_options(options, "certificate, memory", "PostgreSQL", error);
}

static void locate(G_GNUC_UNUSED Pool *pool, G_GNUC_UNUSED const char *url, Home *home)
{
    home->schema = home->schema ? home->schema : "public";
}

static gboolean connect_to_server(Postgres *postgres, GError **error)
{
    postgres->link = postgres_connect(postgres, 0);
    if (PQstatus(postgres->link) == CONNECTION_OK)
        return TRUE;
    g_autofree char *said = g_strstrip(g_strdelimit(g_strdup(PQerrorMessage(postgres->link)), "\n\t", ' '));
    const gboolean is_refusal = strstr(said, "password") || strstr(said, "does not exist") || strstr(said, "pg_hba");
    return FAIL_AS(
        error, is_refusal ? ERROR_FAILED : ERROR_PASSING, "cannot connect to the warehouse: %s; check %s", said,
        is_refusal ? "the user, password and database in <warehouse>" : "its url, and that the server is up");
}

static gboolean inspect_server(Postgres *postgres, GError **error)
{
    if (PQserverVersion(postgres->link) < OLDEST_SERVER)
        return FAIL(error, "the warehouse is PostgreSQL %s, and starload needs 12 or later; upgrade the server",
                    PQparameterStatus(postgres->link, "server_version"));
    g_autoptr(PGresult) result =
        postgres_run(postgres, "SELECT pg_backend_pid(), EXISTS (SELECT FROM pg_publication)", error);
    if (!result)
        return FALSE;
    postgres->session = (int)text_integer(PQgetvalue(result, 0, 0));
    postgres->has_publications = *PQgetvalue(result, 0, 1) == 't';
    return postgres->base.options.access == ACCESS_READ || !postgres_shares_sessions(postgres) ||
           FAIL(error,
                "the warehouse is reached through a pooler in transaction mode, which keeps neither a run's lock "
                "nor its settings; connect directly, or use session mode");
}

static gboolean prepare_session(Postgres *postgres, GError **error)
{
    Warehouse *warehouse = &postgres->base;
    static const char *const settings[] = {"TimeZone = 'UTC'",
                                           "DateStyle = 'ISO, YMD'",
                                           "standard_conforming_strings = on",
                                           "extra_float_digits = 3",
                                           "default_transaction_isolation = 'read committed'",
                                           "idle_in_transaction_session_timeout = 0",
                                           "cursor_tuple_fraction = 1",
                                           "jit = off",
                                           "default_statistics_target = 10",
                                           "maintenance_work_mem = '256MB'",
                                           "synchronize_seqscans = off",
                                           "work_mem = '256MB'"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (!warehouse_run(warehouse, error, "SET %s", settings[i]))
            return FALSE;
    /* Without this, the server finishes a killed run's statement before it lets go of the lock. */
    if (PQserverVersion(postgres->link) >= CHECKS_CLIENT_SINCE && warehouse->options.access != ACCESS_READ)
        warehouse_run(warehouse, NULL, "SET client_connection_check_interval = 200");
    const GTimeSpan timeout = MIN(warehouse->options.timeout / G_TIME_SPAN_MILLISECOND, G_MAXINT32);
    return (!timeout || warehouse_run(warehouse, error, "SET statement_timeout = %" G_GINT64_FORMAT, timeout)) &&
           warehouse_run(warehouse, error,
                         "SELECT set_config('search_path', concat_ws(', ', %s, nullif(current_setting('search_path'), "
                         "'')), false)",
                         text_quote(warehouse->pool, warehouse->main_schema, '\''));
}

static int lock_key(const char *quoted_schema)
{
    return (int)(g_str_hash(quoted_schema) & G_MAXINT32);
}

/* Asks the server to end the session that this run has given up, if that still holds a lock. */
static gboolean is_held_by_own_session(Postgres *postgres, GError **error)
{
    return postgres_abandoned_session() &&
           postgres_is_true(postgres,
                            pool_printf(postgres->base.pool,
                                        "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' "
                                        "AND classid = %d AND pid = %d\n"
                                        "  AND pid <> pg_backend_pid() LIMIT 1",
                                        LOCK_CLASS, postgres_abandoned_session()),
                            error);
}

/* A killed run's lock takes a moment to go. */
static gboolean take_lock(Postgres *postgres, const char *schema, GError **error)
{
    const char *sql =
        pool_printf(postgres->base.pool, "SELECT pg_try_advisory_lock(%d, %d)", LOCK_CLASS, lock_key(schema));
    for (int tries = 1; !postgres_is_true(postgres, sql, error); tries++) {
        const gboolean is_own = !*error && is_held_by_own_session(postgres, error);
        if (*error)
            return FALSE;
        if (tries == LOCK_TRIES)
            return is_own ? FAIL_AS(error, ERROR_PASSING,
                                    "the session that stopped answering, with the process id %d, still holds the "
                                    "warehouse; end it on the server",
                                    postgres_abandoned_session())
                          : warehouse_fail_locked(error);
        if (!interrupt_sleep(SECONDS_BETWEEN_TRIES, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_busy(Warehouse *warehouse)
{
    return postgres_is_true(
        (Postgres *)warehouse,
        pool_printf(warehouse->pool,
                    "SELECT true FROM pg_locks l JOIN pg_database d ON d.oid = l.database\n"
                    "WHERE d.datname = current_database() AND locktype = 'advisory' AND classid = %d AND objid = %d",
                    LOCK_CLASS, lock_key(warehouse->main_schema)),
        NULL);
}

/* A role's default privileges may have opened the schema as it was made. */
static gboolean close_to_others(Postgres *postgres, const char *schema, GError **error)
{
    Pool *pool = postgres->base.pool;
    g_autoptr(PGresult) others = postgres_run(
        postgres,
        pool_printf(
            pool,
            "SELECT string_agg(DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, ', ')\n"
            "FROM pg_namespace n, aclexplode(nspacl) WHERE n.oid = to_regnamespace(%s) AND grantee <> nspowner",
            text_quote(pool, schema, '\'')),
        error);
    return others &&
           (PQgetisnull(others, 0, 0) ||
            warehouse_run(&postgres->base, error, "REVOKE ALL ON SCHEMA %s FROM %s", schema, PQgetvalue(others, 0, 0)));
}

/* IF NOT EXISTS would ask for the right to create schemas even where this one is there. */
static gboolean provide_schema(Postgres *postgres, const char *schema, GError **error)
{
    Pool *pool = postgres->base.pool;
    if (postgres_is_true(postgres,
                         pool_printf(pool, "SELECT to_regnamespace(%s) IS NOT NULL", text_quote(pool, schema, '\'')),
                         error))
        return TRUE;
    array_add(postgres->base.made, schema);
    if (!*error && !warehouse_run(&postgres->base, error, "CREATE SCHEMA %s", schema))
        g_prefix_error(error, "the schema %s does not exist and cannot be created: ", schema);
    return !*error && (schema != postgres->base.staging_schema || close_to_others(postgres, schema, error));
}

static gboolean open_postgres(Warehouse *warehouse, GError **error)
{
    Postgres *postgres = (Postgres *)warehouse;
    WarehouseOptions *options = &warehouse->options;
    options->schema = pool_take(warehouse->pool, g_ascii_strdown(options->schema ? options->schema : "public", -1));
    warehouse->main_schema = warehouse_quote(warehouse, warehouse->pool, options->schema);
    postgres->copy_buffer = g_string_new(NULL);
    postgres->stand_ins = pool_array(warehouse->pool);
    if (!connect_to_server(postgres, error) || !inspect_server(postgres, error))
        return FALSE;
    /* Within its one transaction, a reader's settings hold behind any pooler. */
    if (options->access == ACCESS_READ)
        return warehouse_run(warehouse, error, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY") &&
               prepare_session(postgres, error);
    /* Two warehouses may share a staging schema, but not at the same time. */
    return prepare_session(postgres, error) && take_lock(postgres, warehouse->main_schema, error) &&
           take_lock(postgres, warehouse->staging_schema, error) &&
           (options->access != ACCESS_TRIAL || warehouse_run(warehouse, error, "BEGIN")) &&
           provide_schema(postgres, warehouse->main_schema, error) &&
           provide_schema(postgres, warehouse->staging_schema, error);
}

static void close_postgres(Warehouse *warehouse)
{
    Postgres *postgres = (Postgres *)warehouse;
    PQfinish(postgres->link);
    PQfinish(postgres->watcher);
    g_string_free(postgres->copy_buffer, TRUE);
    g_free(postgres->copying);
}

static void abandon(Warehouse *warehouse)
{
    FOR_EACH (const char, schema, warehouse->made)
        warehouse_run(warehouse, NULL, "DROP SCHEMA %s", schema);
}

static gboolean begin(Warehouse *warehouse, GError **error)
{
    Postgres *postgres = (Postgres *)warehouse;
    postgres->stand_ins_kept = postgres->stand_ins->len;
    return warehouse_begin_in_sql(warehouse, error);
}

static gboolean commit(Warehouse *warehouse, GError **error)
{
    return postgres_check_copies((Postgres *)warehouse, error) && warehouse_commit_in_sql(warehouse, error);
}

static gboolean rollback(Warehouse *warehouse)
{
    postgres_forget_stand_ins((Postgres *)warehouse);
    postgres_flush(warehouse, NULL);
    return warehouse_rollback_in_sql(warehouse);
}

/* A published table refuses UPDATE and DELETE unless its rows have an identity. */
static gboolean lacks_identity(Postgres *postgres, Pool *pool, const Table *table, GError **error)
{
    const gboolean has_key = table_role(table, ROLE_KEY) && table->kind != TABLE_AGGREGATE;
    return postgres->has_publications && !has_key && !table->adopted && table->kind != TABLE_STAGE &&
           postgres_is_true(
               postgres,
               pool_printf(pool,
                           "SELECT true FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace\n"
                           "JOIN pg_publication_tables p ON p.schemaname = n.nspname AND p.tablename = c.relname\n"
                           "WHERE c.oid = to_regclass(%s) AND c.relreplident = 'd'",
                           text_quote(pool, warehouse_table_name(&postgres->base, pool, table), '\'')),
               error);
}

static gboolean admit(Warehouse *warehouse, const Table *table, Write write, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    if (write != WRITE_ROWS || !lacks_identity((Postgres *)warehouse, pool, table, error))
        return !*error && postgres_admit(warehouse, table, write, error);
    return postgres_admit(warehouse, table, WRITE_COLUMNS, error) &&
           warehouse_run(warehouse, error, "ALTER TABLE %s REPLICA IDENTITY FULL",
                         warehouse_table_name(warehouse, pool, table));
}

#define GRANTEE "CASE WHEN g.grantee = 0 THEN 'PUBLIC' ELSE CAST(CAST(g.grantee AS regrole) AS text) END"

/* clang-format off */
static const char *const WORDS[] = {
    "collation", " COLLATE \"C\"",
    "uncollated", "(# COLLATE \"default\")",
    "table_names",
        "SELECT c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace\n"
        "WHERE n.nspname = {schema_name} AND c.relkind IN ('r', 'p', 'v', 'm', 'f')",
    "view_statement",
        "SELECT pg_get_viewdef(c.oid) FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace\n"
        "WHERE (c.relkind = 'v' OR c.relkind = 'm' AND {is_materialized_too}) AND lower(c.relname) = lower({name})\n"
        "  AND CASE WHEN {is_bare} THEN pg_table_is_visible(c.oid) ELSE lower(n.nspname) = lower({schema_name}) END",
    "function_bodies",
        "SELECT CASE WHEN p.prosrc = '' THEN pg_get_functiondef(p.oid) ELSE p.prosrc END\n"
        "FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang JOIN pg_namespace n ON n.oid = p.pronamespace\n"
        "WHERE lower(p.proname) IN ({names}) AND l.lanname IN ('sql', 'plpgsql') AND n.nspname <> 'pg_catalog'",
    "foreign_types",
        "SELECT a.attname, format_type(a.atttypid, CASE t.typcategory WHEN 'D' THEN a.atttypmod END)\n"
        "FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid\n"
        "WHERE a.attrelid = CAST({relation} AS regclass) AND t.typcategory <> 'S'",
    "stored_size", "(pg_column_size(@) + 4)",
    "forbid_writes", "SET LOCAL transaction_read_only = on",
    "is_among", "= ANY (ARRAY({listed}))",
    "in_key_order", "",
    "hashed_full_join", "FULL JOIN",
    "create_scratch", "CREATE UNLOGGED TABLE",
    "analyze", "ANALYZE {table}{analyzed}",
    "retype", "ALTER TABLE {table} ALTER COLUMN @ SET DATA TYPE {type} USING NULL",
    "convert", "ALTER TABLE {table} ALTER COLUMN @ SET DATA TYPE {type} USING CAST(@ AS {type})",
    "dependents",
        "SELECT DISTINCT coalesce('the view ' || CAST(CAST(r.ev_class AS regclass) AS text),\n"
        "    'the ' || pg_describe_object(d.classid, d.objid, 0)), (SELECT relname FROM pg_class WHERE oid = r.ev_class)\n"
        "FROM pg_depend d JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid\n"
        "LEFT JOIN pg_rewrite r ON r.oid = d.objid AND d.classid = CAST('pg_rewrite' AS regclass)\n"
        "WHERE d.refobjid = to_regclass({relation}) AND a.attname = {column_name}\n"
        "  AND pg_describe_object(d.classid, d.objid, 0) NOT LIKE '% starload\\_%' ORDER BY 1",
    "index_names", "SELECT relname FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = to_regclass({relation})",
    "has_foreign_key", "SELECT 1 FROM pg_constraint WHERE conrelid = to_regclass({relation}) AND conname = '{link}'",
    "add_foreign_key", "ALTER TABLE {table} ADD CONSTRAINT {link} FOREIGN KEY (@) REFERENCES {dimension} (#)",
    "view_attachments",
        "SELECT statement FROM (\n"
        "  SELECT 1, format('GRANT %s%s ON %s TO %s%s', g.privilege_type, ' (' || quote_ident(o.attname) || ')', {relation},\n"
        "    " GRANTEE ", CASE WHEN g.is_grantable THEN ' WITH GRANT OPTION' END)\n"
        "  FROM (SELECT CAST(NULL AS name) AS attname, relacl AS acl FROM pg_class WHERE oid = to_regclass({relation})\n"
        "    UNION ALL SELECT attname, attacl FROM pg_attribute WHERE attrelid = to_regclass({relation})) o, aclexplode(o.acl) g\n"
        "  UNION ALL SELECT 2, format('ALTER VIEW %s SET (%s)', {relation}, array_to_string(reloptions, ', '))\n"
        "  FROM pg_class WHERE oid = to_regclass({relation}) AND reloptions IS NOT NULL\n"
        "  UNION ALL SELECT 3, format('ALTER VIEW %s OWNER TO %s', {relation}, CAST(relowner AS regrole))\n"
        "  FROM pg_class WHERE oid = to_regclass({relation})) a (place, statement) ORDER BY place",
    "view_revocations",
        "SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', {relation}, " GRANTEE ")\n"
        "FROM pg_class c, aclexplode(c.relacl) g WHERE c.oid = to_regclass({relation}) AND g.grantee <> c.relowner",
    /* A join compares a row with each of its member's versions, so it gets only the last 16. */
    "more_of_span", ", lead({start}, 16) OVER member IS NULL AS starload_is_recent",
    "version_join", "\nLEFT JOIN {version_spans} {alias} ON {alias}.starload_is_recent AND {is_in_span}",
    "version", "coalesce({alias}.{surrogate},\n  {version_by_index})",
    "drop_keys", "ALTER TABLE {table} DROP CONSTRAINT starload_{id}_key{surrogate|, DROP CONSTRAINT starload_{id}_surrogate|}",
    NULL,
};
/* clang-format on */

const Backend POSTGRES_BACKEND = {
    .prefixes = (const char *const[]){"postgresql://", "postgres://", NULL},
    .size = sizeof(Postgres),
    .dialect = {.name = "PostgreSQL",
                .words = WORDS,
                .types = {"text", "bigint", "numeric", "double precision", "boolean", "date", "timestamp"},
                .folds_names = TRUE,
                .enforces_keys = TRUE,
                .reads_one_instant = TRUE,
                .has_transactions = TRUE,
                .enforces_types = TRUE,
                .keeps_comments = TRUE,
                .longest_name = 63,
                .longest_key = 2704,
                .system_names = (const char *const[]){"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid", NULL}},
    .check = check,
    .locate = locate,
    .open = open_postgres,
    .close = close_postgres,
    .abandon = abandon,
    .is_busy = is_busy,
    .begin = begin,
    .commit = commit,
    .rollback = rollback,
    .admit = admit,
    .admit_renaming = postgres_admit_renaming,
    .execute = postgres_execute,
    .query = postgres_query,
    .land = postgres_land,
    .flush = postgres_flush,
    .has_shape = postgres_has_shape,
    .redirect = postgres_redirect,
    .sieve = &DIGEST_SIEVE,
};
