/* The DuckDB back end: its session, its transactions and its words. It has no savepoints, so a trial commits its steps
 * to a copy of the file. Its tables have no keys: an index would have to fit in memory, and no rule needs one. */
#include "warehouse/duckdb/duckdb.h"

#include "warehouse/sql/writing.h"

#include <string.h>

static const char PREFIX[] = "duckdb:";

/* DuckDB names the file's catalog after the first part of its name, and takes that in the place of a schema. */
static const char *catalog_of(Pool *pool, const char *url)
{
    const char *name = pool_take(pool, g_path_get_basename(url + strlen(PREFIX))), *stem = name + strspn(name, ".");
    return pool_take(pool, g_strndup(stem, strcspn(stem, ".")));
}

static void locate(Pool *pool, const char *url, Home *home)
{
    file_locate(pool, url, home);
    home->alias = catalog_of(pool, url);
}

static gboolean check(const WarehouseOptions *options, GError **error)
{
    static const char *const reserved[] = {"main", "temp", "system", "information_schema", "pg_catalog", NULL};
    const char *path = options->url + strlen(PREFIX), *staging = options->staging ? options->staging : "staging";
    if (!*path || g_str_has_prefix(path, ":memory:") || g_str_has_prefix(path, "md:") || strchr(path, '?'))
        return FAIL_AS(error, ERROR_USAGE,
                       "the warehouse's url needs the path of a file and no more, as in duckdb:warehouse.duckdb");
    if (word_index(reserved, staging) >= 0)
        return FAIL_AS(error, ERROR_USAGE, "DuckDB keeps the name \"%s\" for itself; give staging another", staging);
    g_autoptr(Pool) pool = pool_new();
    if (name_equal(catalog_of(pool, options->url), staging))
        return FAIL_AS(error, ERROR_USAGE,
                       "DuckDB cannot tell the schema \"%s\" from a file of that name; rename the file, or give "
                       "<warehouse> another staging=\"...\"",
                       staging);
    return warehouse_refuse_options(options, "schema, password, certificate, timeout", "DuckDB", error);
}

/* In 1.5.1, a filter that is pushed down from a join may be used before it is filled, which loses rows at random, and
 * statistics make a min() or max() of no rows fail. The others are as young, and the rules need none of them. */
static void disable_optimizers(Sql *sql)
{
    sql_set_string(
        sql, "names",
        sql_value(sql, "SELECT string_agg(name, ',') FROM duckdb_optimizers() WHERE name IN (\n"
                       "  'join_filter_pushdown', 'statistics_propagation', 'row_group_pruner',\n"
                       "  'top_n_window_elimination', 'window_self_join', 'common_subplan', 'join_elimination')"));
    sql_run(sql, "SET disabled_optimizers = {names}");
}

static gboolean start_session(Duckdb *duckdb, GError **error)
{
    Warehouse *warehouse = &duckdb->file.base;
    if (!duckdb_open_file(duckdb, error))
        return FALSE;
    duckdb->watch = watch_start(&duckdb->session);
    Sql *sql = sql_new(warehouse->pool, warehouse, error);
    sql_set_verbatim(sql, "schema", warehouse->staging_schema);
    sql_set_string(sql, "folder", warehouse->options.folder ? warehouse->options.folder : "");
    disable_optimizers(sql);
    sql_run(sql, "SET file_search_path = {folder}");
    if (warehouse->options.access == ACCESS_READ)
        return sql_ok(sql);
    duckdb->catalog = sql_value(sql, "SELECT current_database()");
    duckdb->unread_indexed =
        sql_values(sql, "SELECT table_name FROM duckdb_tables() WHERE {is_in_main} AND index_count > 0");
    sql_run(sql, "CREATE SCHEMA IF NOT EXISTS {schema}");
    return sql_ok(sql);
}

static void end_session(Duckdb *duckdb)
{
    duckdb_stop_appending(duckdb);
    if (duckdb->aside.session.connection)
        duckdb->session.duck->disconnect(&duckdb->aside.session.connection);
    g_clear_pointer(&duckdb->watch, watch_stop);
    duckdb_close_file(duckdb);
}

static gboolean open_duckdb(Warehouse *warehouse, GError **error)
{
    Duckdb *duckdb = (Duckdb *)warehouse;
    duckdb->histories = pool_hash_table(warehouse->pool, g_str_hash, g_str_equal);
    duckdb->session.duck = duck_load(DUCK_FOR_A_WAREHOUSE, error);
    return duckdb->session.duck && file_claim(&duckdb->file, warehouse->options.url + strlen(PREFIX), error) &&
           start_session(duckdb, error);
}

static void close_duckdb(Warehouse *warehouse)
{
    end_session((Duckdb *)warehouse);
    file_release((WarehouseFile *)warehouse);
}

static void abandon(Warehouse *warehouse)
{
    end_session((Duckdb *)warehouse);
    file_abandon(warehouse);
}

/* The session is still on the file that was replaced. */
static gboolean purge(Warehouse *warehouse, GError **error)
{
    Duckdb *duckdb = (Duckdb *)warehouse;
    const gboolean is_rewritten = duckdb_rewrite_file(duckdb, error);
    end_session(duckdb);
    g_autoptr(GError) failure = NULL;
    if (!start_session(duckdb, &failure) && is_rewritten)
        g_propagate_error(error, g_steal_pointer(&failure));
    return !*error;
}

static gboolean begin(Warehouse *warehouse, GError **error)
{
    duckdb_forget_writes((Duckdb *)warehouse);
    return warehouse_run(warehouse, error, "BEGIN");
}

static gboolean commit(Warehouse *warehouse, GError **error)
{
    if (!warehouse_drop_work(warehouse, error) || !warehouse_run(warehouse, error, "COMMIT"))
        return FALSE;
    aside_clear((Duckdb *)warehouse);
    return TRUE;
}

/* After a commit that failed there is nothing to roll back, and only opening the file again tells what it holds. */
static gboolean rollback(Warehouse *warehouse)
{
    Duckdb *duckdb = (Duckdb *)warehouse;
    duckdb_stop_appending(duckdb);
    duckdb_forget_writes(duckdb);
    const gboolean is_rolled_back = warehouse_run(warehouse, NULL, "ROLLBACK");
    aside_clear(duckdb);
    duckdb->is_shaken |= !is_rolled_back;
    return !duckdb->is_shaken;
}

/* clang-format off */
static const char *const WORDS[] = {
    "divided_by", "//",
    "hashed_full_join", "FULL JOIN",
    "in_key_order", "",
    "alike", "a.@ IS NOT DISTINCT FROM b.@",
    "shifted", "(# + to_seconds({seconds}))",
    "byte_count", "strlen(@)",
    "table_names",
        "SELECT table_name FROM duckdb_tables()\n"
        "WHERE database_name = current_database() AND lower(schema_name) = lower({schema_name})\n"
        "UNION ALL SELECT view_name FROM duckdb_views()\n"
        "WHERE database_name = current_database() AND lower(schema_name) = lower({schema_name}) AND NOT internal",
    "view_statement",
        "SELECT sql FROM duckdb_views() WHERE database_name = current_database() AND NOT internal\n"
        "  AND lower(schema_name) = lower({schema_name}) AND lower(view_name) = lower({name})",
    "function_bodies",
        "SELECT macro_definition FROM duckdb_functions() WHERE NOT internal AND lower(function_name) IN ({names})",
    "foreign_types", "SELECT column_name, column_type FROM (DESCRIBE {table}) WHERE column_type <> 'VARCHAR'",
    "uncollated", "decode(encode(#))",
    "savepoint", "", /* only statements that name something wrongly are tried, and those leave a transaction whole */
    "create_work", "CREATE TEMPORARY TABLE",
    "is_in_main", "database_name = current_database() AND schema_name = 'main'",
    "attachments",
        "SELECT sql FROM duckdb_indexes() i WHERE {is_in_main} AND lower(table_name) = lower({table_name})\n"
        "  AND NOT EXISTS (SELECT 1 FROM duckdb_columns() c WHERE c.table_oid = i.table_oid\n"
        "    AND lower(column_name) NOT IN ({kept|lower(#)})\n"
        "    AND regexp_matches(i.expressions, '(^|\\W)' || regexp_escape(column_name) || '(\\W|$)', 'i'))",
    /* An outer join is hashed only if each of its conditions is one comparison. */
    "precedes", "coalesce({earlier}, TIMESTAMP '-infinity') < coalesce({later}, TIMESTAMP 'infinity')",
    "count_up_to", "SELECT least(count(*), {least}) FROM {relation} r",
    "version_join",
        "\nLEFT JOIN (SELECT {surrogate}, {keys},\n"
        "    CASE WHEN lag({start}) OVER member IS NULL THEN TIMESTAMP '-infinity' ELSE {start} END AS starload_from,\n"
        "    coalesce(lead({start}) OVER member, TIMESTAMP 'infinity') AS starload_until\n"
        "  FROM {versions} d{only_sought} WINDOW member AS (PARTITION BY {keys} ORDER BY {start})) {alias}\n"
        "  ON {sought|{alias}.@ = s.#| AND } AND {alias}.starload_from <= {time} AND {time} < {alias}.starload_until",
    "long_version_join",
        "\nASOF LEFT JOIN (SELECT {surrogate}, {keys},\n"
        "    CASE WHEN lag({start}) OVER member IS NULL THEN TIMESTAMP '-infinity' ELSE {start} END AS starload_from\n"
        "  FROM {versions} d{only_sought} WINDOW member AS (PARTITION BY {keys} ORDER BY {start})) {alias}\n"
        "  ON {sought|{alias}.@ = s.#| AND } AND {time} >= {alias}.starload_from",
    NULL,
};
/* clang-format on */

const Backend DUCKDB_BACKEND = {
    .prefixes = (const char *const[]){PREFIX, NULL},
    .is_file = TRUE,
    .size = sizeof(Duckdb),
    .dialect = {.name = "DuckDB",
                .words = WORDS,
                .types = {"VARCHAR", "BIGINT", "DECIMAL", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP"},
                .reads_one_instant = TRUE,
                .has_transactions = TRUE,
                .enforces_types = TRUE,
                .keeps_comments = TRUE,
                .longest_name = 1024},
    .check = check,
    .locate = locate,
    .open = open_duckdb,
    .close = close_duckdb,
    .abandon = abandon,
    .is_busy = file_is_busy,
    .begin = begin,
    .commit = commit,
    .rollback = rollback,
    .admit = duckdb_admit,
    .admit_renaming = duckdb_admit_renaming,
    .execute = duckdb_execute,
    .query = duckdb_query,
    .land = duckdb_land,
    .flush = duckdb_flush,
    .purge = purge,
};
