/* The Trino back end: its address, its session, and landing rows. */
#include "warehouse/trino/trino.h"

#include "core/json.h"
#include "warehouse/writes/sieve.h"

#include <string.h>

/* A statement may have a million characters. */
enum { STATEMENT_BYTES = 990000, PLAIN_PORT = 8080, TLS_PORT = 443, OLDEST_CLUSTER = 400 };
static const GTimeSpan USUAL_TIMEOUT = 6 * G_TIME_SPAN_HOUR, JANITOR_TIMEOUT = 5 * G_TIME_SPAN_MINUTE;

static gboolean read_address(Pool *pool, const WarehouseOptions *options, TrinoAddress *address, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(options->url, G_URI_FLAGS_HAS_PASSWORD, NULL);
    g_auto(GStrv) path = g_strsplit(uri ? g_uri_get_path(uri) : "", "/", -1);
    const gboolean is_secure = g_str_has_prefix(options->url, "trinos:");
    if (!uri || !g_uri_get_user(uri) || !*g_uri_get_user(uri) || !*g_uri_get_host(uri) || g_uri_get_query(uri) ||
        g_strv_length(path) != 3 || !*path[1] || !*path[2] ||
        g_regex_match_simple("[[:cntrl:]]", pool_printf(pool, "%s%s", g_uri_get_user(uri), g_uri_get_path(uri)),
                             G_REGEX_RAW, 0))
        return FAIL_AS(error, ERROR_USAGE,
                       "the warehouse's url must have the form trino://user@host:port/catalog/schema");
    const int port = g_uri_get_port(uri) > 0 ? g_uri_get_port(uri) : is_secure ? TLS_PORT : PLAIN_PORT;
    const char *password = g_uri_get_password(uri) ? g_uri_get_password(uri) : options->password;
    *address = (TrinoAddress){.server = pool_take(pool, g_uri_join(G_URI_FLAGS_NONE, is_secure ? "https" : "http", NULL,
                                                                   g_uri_get_host(uri), port, "", NULL, NULL)),
                              .user = pool_copy(pool, g_uri_get_user(uri)),
                              .password = password && *password && is_secure ? pool_copy(pool, password) : NULL,
                              .certificate = options->certificate,
                              .catalog = pool_take(pool, g_ascii_strdown(path[1], -1)),
                              .schema = pool_take(pool, g_ascii_strdown(path[2], -1)),
                              .timeout = options->timeout ? options->timeout : USUAL_TIMEOUT,
                              .tag = ""};
    if (!is_secure && password && *password && (!options->is_replacement || g_uri_get_password(uri)))
        return FAIL_AS(error, ERROR_USAGE,
                       "a password is sent only over TLS; start the warehouse's url with trinos://");
    if (name_equal(address->schema, options->staging ? options->staging : "staging"))
        return FAIL_AS(error, ERROR_USAGE, "staging needs a schema of its own; give it another name");
    return warehouse_refuse_options(options, is_secure ? "schema, memory" : "schema, certificate, memory", "Trino",
                                    error);
}

static gboolean check(const WarehouseOptions *options, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    TrinoAddress address;
    return read_address(pool, options, &address, error);
}

static void locate(Pool *pool, const char *url, Home *home)
{
    TrinoAddress address = {0};
    read_address(pool, &(WarehouseOptions){.url = url}, &address, NULL);
    home->catalog = address.catalog;
    home->schema = address.schema;
}

static gboolean check_version(const Trino *trino, GError **error)
{
    const GPtrArray *rows = trino_client_rows(trino->client, trino->base.pool, "SELECT version()", error);
    const char *version = rows && rows->len > 0 ? *(SqlRow *)rows->pdata[0] : NULL;
    return rows && (text_integer(version) == 0 || text_integer(version) >= OLDEST_CLUSTER ||
                    FAIL(error, "the warehouse is Trino %s, and starload needs %d or later; upgrade the cluster",
                         version, OLDEST_CLUSTER));
}

/* Creating a schema takes a privilege that using it does not. */
static gboolean provide_schemas(Trino *trino, GError **error)
{
    Warehouse *warehouse = &trino->base;
    const GPtrArray *rows = trino_client_rows(trino->client, warehouse->pool, "SHOW SCHEMAS", error);
    const char *const schemas[] = {warehouse->main_schema, warehouse->staging_schema};
    for (size_t i = 0; rows && i < G_N_ELEMENTS(schemas) && !*error; i++) {
        gboolean exists = FALSE;
        FOR_EACH (SqlRow, row, rows)
            exists |= strcmp(text_quote(warehouse->pool, row[0], '"'), schemas[i]) == 0;
        if (!exists)
            array_add(warehouse->made, schemas[i]);
        if (!exists && !warehouse_run(warehouse, error, "CREATE SCHEMA IF NOT EXISTS %s", schemas[i]) &&
            strstr((*error)->message, "ALREADY_EXISTS"))
            g_clear_error(error);
    }
    return !*error;
}

/* A writer's statements start with a comment by which the next run can find them. Those that keep the journal are
 * told apart, as they go on while the others are being stopped. */
static void tag_statements(Trino *trino)
{
    Pool *pool = trino->base.pool;
    const char *place = pool_printf(pool, "%s.%s", trino->address.catalog, trino->address.schema);
    trino->mark = pool_printf(pool, "/* starload %.16s ", text_hash(pool, place));
    trino->token = pool_take(pool, g_uuid_string_random());
    trino->janitor_address = trino->address;
    trino->janitor_address.timeout = MIN(trino->address.timeout, JANITOR_TIMEOUT);
    trino->janitor_address.tag = pool_printf(pool, "%s%s journal */ ", trino->mark, trino->token);
    trino->janitor = trino_client_new(pool, &trino->janitor_address);
    trino_client_persist(trino->janitor);
}

static gboolean open_trino(Warehouse *warehouse, GError **error)
{
    Trino *trino = (Trino *)warehouse;
    Pool *pool = warehouse->pool;
    gboolean had_owner = FALSE;
    trino->pending = g_string_new(NULL);
    if (!read_address(pool, &warehouse->options, &trino->address, error))
        return FALSE;
    warehouse->options.schema = trino->address.schema;
    warehouse->main_schema = warehouse_quote(warehouse, pool, trino->address.schema);
    trino->client = trino_client_new(pool, &trino->address);
    if (warehouse->options.access == ACCESS_READ)
        return TRUE;
    tag_statements(trino);
    if (!check_version(trino, error) || !provide_schemas(trino, error) ||
        !(trino->lock = trino_lock_take(trino, &had_owner, error)))
        return FALSE;
    trino->address.tag = pool_printf(pool, "%s%s */ ", trino->mark, trino->token);
    return (!had_owner || trino_recover(trino, error)) && trino_take_staging(trino, error);
}

static void discard_pending(Trino *trino)
{
    g_string_truncate(trino->pending, 0);
    g_clear_pointer(&trino->pending_head, g_free);
}

static void release(Trino *trino)
{
    if (trino->lock && !trino->has_journal_stored)
        warehouse_drop_work(&trino->base, NULL);
    g_clear_pointer(&trino->lock, trino_lock_release);
}

/* A schema that holds anything else stays. */
static void abandon(Warehouse *warehouse)
{
    release((Trino *)warehouse);
    warehouse_run(warehouse, NULL, "DROP TABLE IF EXISTS %s.starload_lock", warehouse->main_schema);
    FOR_EACH (const char, schema, warehouse->made) {
        warehouse_run(warehouse, NULL, "DROP TABLE IF EXISTS %s.starload_warehouses", schema);
        warehouse_run(warehouse, NULL, "DROP SCHEMA %s", schema);
    }
}

static void close_trino(Warehouse *warehouse)
{
    Trino *trino = (Trino *)warehouse;
    release(trino);
    discard_pending(trino);
    g_string_free(trino->pending, TRUE);
}

static gboolean rollback(Warehouse *warehouse)
{
    Trino *trino = (Trino *)warehouse;
    g_autoptr(GError) error = NULL;
    discard_pending(trino);
    trino->journal = NULL;
    if (warehouse->options.access == ACCESS_TRIAL)
        return FALSE; /* its copies cannot be taken back, so it starts again from the published tables */
    return !trino->has_journal_stored || trino_recover(trino, &error);
}

static gboolean execute(Warehouse *warehouse, const char *sql, gint64 *changed, GError **error)
{
    return trino_client_execute(((Trino *)warehouse)->client, sql, changed, error);
}

static Reader *query(Warehouse *warehouse, const char *sql, GError **error)
{
    if (sql_starts_with(sql, "SELECT|WITH|VALUES|TABLE|SHOW|DESCRIBE"))
        return trino_client_query(((Trino *)warehouse)->client, sql, error);
    warehouse_fail_not_a_query(error);
    return NULL;
}

static gboolean flush(Warehouse *warehouse, GError **error)
{
    Trino *trino = (Trino *)warehouse;
    if (trino->pending->len == 0)
        return TRUE;
    const gboolean sent =
        warehouse_run(warehouse, error, "%s\nFROM UNNEST(CAST(json_parse('[%s]') AS array(array(varchar)))) AS u (r)",
                      trino->pending_head, trino->pending->str);
    g_string_truncate(trino->pending, 0);
    return sent;
}

static char *insert_head(const Warehouse *warehouse, Pool *pool, const Table *table)
{
    GString *head = g_string_new(NULL);
    g_string_printf(head, "INSERT INTO %s SELECT ", warehouse_table_name(warehouse, pool, table));
    for (guint i = 0; i < table->columns->len; i++)
        g_string_append_printf(head, "%sCAST(r[%u] AS %s)", i ? ", " : "", i + 1,
                               warehouse_type_name(warehouse, pool, ((const Column *)table->columns->pdata[i])->type));
    return g_string_free(head, FALSE);
}

/* As JSON, ready to stand inside a string literal. */
static const char *spell_row(Pool *pool, const Value *row, size_t width)
{
    yajl_gen writer = json_writer(pool);
    yajl_gen_array_open(writer);
    for (size_t i = 0; i < width; i++) {
        ValueSpace space;
        const Slice text = value_text(&row[i], &space);
        if (text.text)
            yajl_gen_string(writer, (const unsigned char *)text.text, text.length);
        else
            yajl_gen_null(writer);
    }
    yajl_gen_array_close(writer);
    const char *quoted = text_quote(pool, json_written(writer), '\'');
    return pool_take(pool, g_strndup(quoted + 1, strlen(quoted) - 2));
}

/* One JSON literal lands a hundred times faster than a list of VALUES. */
static gboolean land(Warehouse *warehouse, const Table *table, const Batch *batch, GError **error)
{
    Trino *trino = (Trino *)warehouse;
    g_autoptr(Pool) pool = pool_new();
    g_autofree char *head = insert_head(warehouse, pool, table);
    if (g_strcmp0(head, trino->pending_head) != 0) {
        if (!flush(warehouse, error))
            return FALSE;
        discard_pending(trino);
        trino->pending_head = g_steal_pointer(&head);
    }
    const size_t room = STATEMENT_BYTES - strlen(trino->pending_head);
    for (size_t i = 0; i < batch->rows; i++) {
        const char *row = spell_row(pool, batch_row(batch, i), batch->width);
        if (strlen(row) > room && (size_t)g_utf8_strlen(row, -1) > room)
            return FAIL(error,
                        "a row is longer than the million characters that Trino takes in one statement; shorten it, or "
                        "read it in place with a <sql> source");
        if (trino->pending->len + strlen(row) > room && !flush(warehouse, error))
            return FALSE;
        g_string_append(trino->pending->len ? g_string_append_c(trino->pending, ',') : trino->pending, row);
    }
    return TRUE;
}

/* clang-format off */
static const char *const WORDS[] = {
    "as_text", "#", /* not every type can be cast */
    "savepoint", "",
    "byte_count", "length(to_utf8(@))",
    "merge",
        "MERGE INTO {table} a USING {changes} b ON {match}\n"
        "WHEN NOT MATCHED AND b.starload_action = 'I'\n"
        "  THEN INSERT ({written}{run_id|, @|}) VALUES ({written|b.@}{run_id|, {run}|})\n"
        "WHEN MATCHED AND b.starload_action = 'D' THEN DELETE",
    "merge_updates", "\nWHEN MATCHED THEN UPDATE SET {assigned|@ = #}",
    NULL,
};
/* clang-format on */

const Backend TRINO_BACKEND = {
    .prefixes = (const char *const[]){"trino://", "trinos://", NULL},
    .size = sizeof(Trino),
    .dialect = {.name = "Trino",
                .words = WORDS,
                .types = {"varchar", "bigint", "decimal", "double", "boolean", "date", "timestamp(6)"},
                .folds_names = TRUE,
                .enforces_types = TRUE,
                .keeps_comments = TRUE,
                .fixes_scale = TRUE,
                .longest_name = 128},
    .check = check,
    .locate = locate,
    .open = open_trino,
    .close = close_trino,
    .abandon = abandon,
    .is_busy = trino_is_locked,
    .begin = trino_begin,
    .commit = trino_commit,
    .rollback = rollback,
    .admit = trino_admit,
    .expect = trino_expect,
    .admit_renaming = trino_admit_renaming,
    .execute = execute,
    .query = query,
    .land = land,
    .flush = flush,
    .sieve = &DIGEST_SIEVE,
};
