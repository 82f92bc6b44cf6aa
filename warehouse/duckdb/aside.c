/* Where many rows land that are then only read. In staging they would be compressed, which takes longer than the rest
 * of the load. And DuckDB scans what a transaction has itself written on one thread, so a second connection commits
 * them to a database in memory, which spills. The step's transaction must not look into that until it is filled. */
#include "warehouse/duckdb/duckdb.h"
#include "warehouse/sql/writing.h"

/* Each stays until the step ends. A step's further ones take turns in a temporary table. */
enum { MOST_DATABASES = 2 };

static const char TABLE[] = "starload_landed";

static gboolean run_aside(Duckdb *duckdb, const char *sql, GError **error)
{
    return duck_run(&duckdb->aside.session, sql, error) || duckdb_explain(duckdb, error);
}

/* With its dot, this cannot be the name of the file's own catalog. */
static const char *database_name(Pool *pool, guint number)
{
    return pool_printf(pool, "starload.aside_%u", number);
}

static const char *staged_name(const Warehouse *warehouse, Pool *pool, const Table *table)
{
    return pool_printf(pool, "%s.%s", warehouse->staging_schema, warehouse_quote(warehouse, pool, table->name));
}

static gboolean connect_aside(Duckdb *duckdb, GError **error)
{
    DuckSession *session = &duckdb->aside.session;
    session->duck = duckdb->session.duck;
    return session->connection ||
           session->duck->connect(duckdb->session.database, &session->connection) == DUCK_SUCCESS ||
           FAIL(error, "DuckDB refuses a second connection; run again");
}

gboolean aside_begin(Duckdb *duckdb, const Table *table, Destination *destination, GError **error)
{
    Warehouse *warehouse = &duckdb->file.base;
    Aside *aside = &duckdb->aside;
    g_autoptr(Pool) pool = pool_new();
    Sql *sql = sql_about(sql_new(pool, warehouse, error), table);
    const gboolean is_attached = aside->databases < MOST_DATABASES;
    const char *database = is_attached ? database_name(warehouse->pool, ++aside->databases) : "temp";
    const char *name = pool_printf(warehouse->pool, "\"%s\".main.%s", database, TABLE);
    sql_set_verbatim(sql, "aside", name);
    sql_set_list(sql, "all", table->columns);
    if (!g_hash_table_insert(warehouse->stand_ins, (gpointer)staged_name(warehouse, warehouse->pool, table),
                             (gpointer)name))
        return FAIL(error, "the rows of %s do not come in one go; this is a fault in starload", table->name);
    /* SQL that starload cannot see into must fail, and not find it empty. */
    sql_set_verbatim(sql, "staged", staged_name(warehouse, pool, table));
    sql_run(sql, "DROP TABLE {staged}");
    if (!is_attached) {
        g_hash_table_add(warehouse->work_tables, g_strdup(name));
        sql_run(sql, "CREATE OR REPLACE TEMPORARY TABLE {aside} ({all|@ {type}})");
    } else if (sql_ok(sql) && connect_aside(duckdb, error) &&
               run_aside(duckdb, pool_printf(pool, "ATTACH ':memory:' AS \"%s\"", database), error) &&
               run_aside(duckdb, sql_text(sql, "CREATE TABLE {aside} ({all|@ {type}})"), error)) {
        aside->filling = run_aside(duckdb, "BEGIN", error) ? name : NULL;
    }
    *destination = (Destination){is_attached ? &aside->session : &duckdb->session, database, "main", TABLE};
    return sql_ok(sql);
}

gboolean aside_commit(Duckdb *duckdb, gint64 rows, GError **error)
{
    const char *name = g_steal_pointer(&duckdb->aside.filling);
    if (!name)
        return TRUE;
    if (!run_aside(duckdb, "COMMIT", error))
        return FALSE;
    g_autoptr(Pool) pool = pool_new();
    Sql *sql = sql_new(pool, &duckdb->file.base, error);
    sql_set_verbatim(sql, "aside", name);
    if (sql_integer(sql, "SELECT count(*) FROM {aside}") != rows)
        sql_fail(sql, "the step does not see all the rows that have landed; this is a fault in starload");
    return sql_ok(sql);
}

void aside_forget(Duckdb *duckdb, const Table *table)
{
    Warehouse *warehouse = &duckdb->file.base;
    g_autoptr(Pool) pool = pool_new();
    g_hash_table_remove(warehouse->stand_ins, staged_name(warehouse, pool, table));
}

void aside_clear(Duckdb *duckdb)
{
    Aside *aside = &duckdb->aside;
    g_autoptr(Pool) pool = pool_new();
    g_hash_table_remove_all(duckdb->file.base.stand_ins);
    if (g_steal_pointer(&aside->filling))
        run_aside(duckdb, "ROLLBACK", NULL);
    for (; aside->databases > 0 && aside->session.connection; aside->databases--)
        run_aside(duckdb, pool_printf(pool, "DETACH DATABASE IF EXISTS \"%s\"", database_name(pool, aside->databases)),
                  NULL);
}
