/* Warehouses that share a staging schema must take turns, as their scratch tables have the same names. Each takes its
 * own lock, is listed in staging, and only then looks at the others' locks, so no two can miss each other. */
#include "warehouse/trino/trino.h"

#include <string.h>

static GPtrArray *read_sharers(Trino *trino, const char *table, GError **error)
{
    Pool *pool = trino->base.pool;
    const GPtrArray *rows =
        trino_client_rows(trino->client, pool, pool_printf(pool, "SELECT name FROM %s", table), error);
    GPtrArray *names = pool_array(pool);
    for (guint i = 0; rows && i < rows->len; i++)
        array_add(names, *(const char **)rows->pdata[i]);
    return names;
}

/* A run that was killed may have left some. */
static gboolean find_work_tables(Trino *trino, GError **error)
{
    Warehouse *warehouse = &trino->base;
    const GPtrArray *rows =
        trino_client_rows(trino->client, warehouse->pool,
                          pool_printf(warehouse->pool, "SHOW TABLES FROM %s LIKE 'starload$_work$_%%' ESCAPE '$'",
                                      warehouse->staging_schema),
                          error);
    for (guint i = 0; rows && i < rows->len; i++) {
        const Table *left = table_new(warehouse->pool, *(const char **)rows->pdata[i], TABLE_WORK);
        g_hash_table_add(warehouse->work_tables, g_strdup(warehouse_table_name(warehouse, warehouse->pool, left)));
    }
    return rows != NULL;
}

gboolean trino_take_staging(Trino *trino, GError **error)
{
    Warehouse *warehouse = &trino->base;
    const char *own = trino->address.schema;
    const char *table = pool_printf(warehouse->pool, "%s.starload_warehouses", warehouse->staging_schema);
    const GPtrArray *sharers = read_sharers(trino, table, error);
    if (*error && strstr((*error)->message, "TABLE_NOT_FOUND")) {
        g_clear_error(error);
        if (!warehouse_run(warehouse, error, "CREATE TABLE IF NOT EXISTS %s (name varchar)", table) &&
            strstr((*error)->message, "ALREADY_EXISTS"))
            g_clear_error(error);
    }
    if (!*error && name_index(sharers, own) < 0 &&
        warehouse_run(warehouse, error, "INSERT INTO %s VALUES (%s)", table, text_quote(warehouse->pool, own, '\'')))
        sharers = read_sharers(trino, table, error);
    FOR_EACH (const char, schema, sharers) {
        if (*error || name_equal(schema, own))
            continue;
        if (trino_is_locked_in(trino, schema, error))
            warehouse_fail_locked(error);
        g_prefix_error(error, "the warehouse %s shares the staging schema, which staging=\"...\" can change: ", schema);
    }
    return !*error && find_work_tables(trino, error);
}
