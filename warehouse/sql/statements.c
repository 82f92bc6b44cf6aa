/* Running statements, reading their results, and landing rows. */
#include "warehouse/sql/writing.h"

gint64 sql_run(const Sql *sql, const char *template)
{
    const char *statement = sql_text(sql, template);
    gint64 changed = 0;
    return sql_ok(sql) && *statement && warehouse_execute(sql->warehouse, statement, &changed, sql->error) ? changed
                                                                                                           : 0;
}

void sql_go_straight(const Sql *sql, gboolean does)
{
    sql_run(sql, does ? "{narrow_cache}" : "{widen_cache}");
}

void sql_write_straight(const Sql *outer, const Table *table)
{
    Sql *sql = sql_scope(outer);
    sql_set_string(sql, "table_name", table->name);
    if (*sql_text(sql, "{other_indexes}") && !sql_value(sql, "{other_indexes}"))
        sql_go_straight(sql, TRUE);
}

gboolean sql_admit(const Sql *sql, const Table *table, Write write)
{
    return sql_ok(sql) && warehouse_admit(sql->warehouse, table, write, sql->error);
}

gint64 sql_write(const Sql *sql, const Table *table, const char *template)
{
    return sql_admit(sql, table, WRITE_ROWS) ? sql_run(sql, template) : 0;
}

Reader *sql_query(const Sql *sql, const char *template)
{
    const char *statement = sql_text(sql, template);
    return sql_ok(sql) ? warehouse_query(sql->warehouse, statement, sql->error) : NULL;
}

gboolean sql_next(const Sql *sql, Reader *reader)
{
    return reader && sql_ok(sql) && reader->next(reader, sql->error);
}

GPtrArray *sql_rows(const Sql *sql, const char *template)
{
    g_autoptr(Reader) reader = sql_query(sql, template);
    GPtrArray *rows = reader ? reader_rows(reader, sql->pool, sql->error) : NULL;
    return rows ? rows : pool_array(sql->pool);
}

GPtrArray *sql_first_values(Pool *pool, const GPtrArray *rows)
{
    GPtrArray *values = pool_array(pool);
    FOR_EACH (SqlRow, row, rows)
        if (row[0])
            array_add(values, row[0]);
    return values;
}

GPtrArray *sql_values(const Sql *sql, const char *template)
{
    return sql_first_values(sql->pool, sql_rows(sql, template));
}

const char *sql_value(const Sql *sql, const char *template)
{
    const GPtrArray *rows = sql_rows(sql, template);
    return rows->len ? *(SqlRow *)rows->pdata[0] : NULL;
}

gint64 sql_integer(const Sql *sql, const char *template)
{
    return text_integer(sql_value(sql, template));
}

gboolean sql_has_rows(const Sql *outer, const char *relation, gint64 least)
{
    Sql *sql = sql_scope(outer);
    sql_set_verbatim(sql, "relation", relation);
    sql_set_integer(sql, "least", least);
    return sql_integer(sql, "{count_up_to}") == least;
}

GPtrArray *sql_headings(const Sql *outer, const char *query)
{
    Sql *sql = sql_scope(outer);
    sql_set_verbatim(sql, "query", query);
    g_autoptr(Reader) reader = sql_query(sql, "{describe}");
    return reader ? headings_copy(sql->pool, reader->headings) : pool_array(sql->pool);
}

static void mark_attempt(const Sql *sql, const char *statement)
{
    if (sql_has(sql, "savepoint"))
        sql_run(sql, statement);
}

Sql *sql_try(const Sql *outer)
{
    Sql *sql = sql_scope(outer);
    mark_attempt(outer, "{savepoint} attempt");
    if (sql_ok(outer))
        sql->error = POOL_NEW(sql->pool, GError *, 1);
    return sql;
}

const char *sql_end_try(const Sql *attempt)
{
    const Sql *outer = attempt->outer;
    if (attempt->error == outer->error)
        return (*outer->error)->message;
    g_autoptr(GError) error = g_steal_pointer(attempt->error);
    if (error && !error_is(error, ERROR_FAILED))
        *outer->error = g_error_copy(error);
    if (error)
        mark_attempt(outer, "ROLLBACK TO attempt");
    mark_attempt(outer, "RELEASE attempt");
    return error ? pool_copy(outer->pool, error->message) : NULL;
}

void sql_land(const Sql *sql, const Table *table, const Batch *batch)
{
    if (batch->rows > 0 && sql_admit(sql, table, WRITE_ROWS))
        warehouse_land(sql->warehouse, table, batch, sql->error);
}

void sql_land_row(const Sql *sql, const Table *table, const Value *row)
{
    g_autoptr(Batch) batch = batch_new(table->columns->len);
    batch_add(batch, row);
    sql_land(sql, table, batch);
}

void sql_land_spool(const Sql *sql, const Table *table, Spool *spool)
{
    if (!sql_ok(sql) || !spool_rewind(spool, sql->error))
        return;
    g_autoptr(Batch) batch = batch_new(table->columns->len);
    for (const Value *row; sql_ok(sql) && (row = spool_next(spool, sql->error));) {
        batch_add(batch, row);
        if (batch_is_full(batch)) {
            sql_land(sql, table, batch);
            batch_clear(batch);
        }
    }
    sql_land(sql, table, batch);
}
