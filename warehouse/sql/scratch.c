/* Tables that a step may write as it likes, since nothing lasting is in them. */
#include "warehouse/sql/writing.h"

static gboolean accepts(const Sql *sql, const Table *table)
{
    if (!table_is_scratch(table))
        sql_fail(sql, "%s is written past the one write path; this is a fault in starload", table->name);
    return sql_ok(sql);
}

Table *sql_work_table(const Sql *sql, const char *name)
{
    const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(sql->work_names, name)) + 1;
    g_hash_table_insert(sql->work_names, (gpointer)name, GUINT_TO_POINTER(number));
    return table_new(sql->pool, pool_printf(sql->pool, "starload_work_%s_%u", name, number), TABLE_WORK);
}

void scratch_analyze(const Sql *sql, const Table *table, gint64 rows)
{
    enum { TOO_FEW_TO_MISPLAN = 1000 };
    if (!sql->is_repeated || rows >= TOO_FEW_TO_MISPLAN)
        sql_analyze(sql, table);
}

gint64 sql_make_table(const Sql *outer, const Table *table, const char *template)
{
    Sql *sql = sql_scope(outer);
    sql_set(sql, "query", template);
    sql_set_table(sql, "table", table);
    const Vacancy vacancy = accepts(sql, table) ? sql_make_way(sql, table, "{query}") : VACANCY_REFUSED;
    if (vacancy == VACANCY_REFUSED)
        return 0;
    sql_set(sql, "create", table_creation(table));
    const gint64 count =
        sql_run(sql, vacancy == VACANCY_EMPTIED ? "INSERT INTO {table}\n{query}" : "{create} {table} AS\n{query}");
    scratch_analyze(sql, table, count);
    return count >= 0 ? count : sql_integer(sql, "SELECT count(*) FROM {table}");
}

gint64 sql_make(Sql *sql, const char *name, const char *template)
{
    const Table *table = sql_work_table(sql, name);
    const gint64 count = sql_make_table(sql, table, template);
    sql_set_table(sql, name, table);
    return count;
}

void sql_make_from_spool(Sql *sql, const char *name, const GPtrArray *columns, Spool *spool)
{
    Table *table = sql_work_table(sql, name);
    table->columns = (GPtrArray *)columns;
    sql_create(sql, table);
    sql_land_spool(sql, table, spool);
    sql_set_table(sql, name, table);
}

void scratch_create(const Sql *sql, const Table *table)
{
    if (accepts(sql, table))
        sql_create(sql, table);
}

void scratch_drop(const Sql *sql, const Table *table)
{
    if (accepts(sql, table))
        sql_drop(sql, table);
}

void scratch_land(const Sql *sql, const Table *table, const Batch *batch)
{
    if (accepts(sql, table))
        sql_land(sql, table, batch);
}

gint64 scratch_insert(const Sql *outer, const Table *table, const GPtrArray *columns, const char *query)
{
    Sql *sql = sql_about(outer, table);
    sql_set_list(sql, "written", columns);
    sql_set_verbatim(sql, "query", query);
    return accepts(sql, table) ? sql_write(sql, table, "INSERT INTO {table} ({written})\n{query}") : 0;
}

gint64 scratch_delete(const Sql *outer, const Table *table, const char *condition)
{
    Sql *sql = sql_about(outer, table);
    sql_set_verbatim(sql, "condition", condition);
    return accepts(sql, table) ? sql_write(sql, table, "DELETE FROM {table} WHERE {condition}") : 0;
}

void scratch_leave_no_trace(const Sql *outer)
{
    Sql *sql = sql_scope(outer);
    sql_set_verbatim(sql, "schema", sql->warehouse->staging_schema);
    sql_run(sql, "{wipe_deleted}");
}

void scratch_cleanse(const Sql *outer, const char *statement)
{
    Sql *sql = sql_scope(outer);
    sql_set_verbatim(sql, "statement", warehouse_redirect(sql->warehouse, sql->pool, statement, sql->error));
    sql_run(sql, "{statement}");
}
