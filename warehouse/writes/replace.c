/* Replacing a plain table's rows. Where it has a past, what stays the same is not written, so that it is not kept
 * twice. */
#include "warehouse/writes/write.h"

/* Rows are deleted and inserted, never updated, so that they may trade the values of a user's unique index. */
static void replace_changed(Sql *sql, const Catalog *catalog, Table *table)
{
    if (sql_make(sql, "gone",
                 "SELECT {keys|d.@} FROM {table} d LEFT JOIN {new} s ON {keys|s.@ = d.@| AND }\n"
                 "WHERE {whole|s.@ {differs} d.@| OR }") > 0)
        rows_delete(sql, catalog, table, sql_text(sql, "({keys}) IN (SELECT {keys|g.@} FROM {gone} g)"));
    if (sql_make(sql, "added",
                 "SELECT {columns|s.@} FROM {rows} s LEFT JOIN {table} d ON {keys|d.@ = s.@| AND }\n"
                 "WHERE {keys|d.@ IS NULL| AND }") > 0)
        rows_insert(sql, catalog, table, written_columns(sql->pool, table),
                    sql_text(sql, "SELECT {columns} FROM {added}"));
}

static gboolean has_same_rows(const Sql *sql)
{
    return !sql_value(sql, "SELECT 1 FROM (SELECT {whole}, 1 AS starload_sign FROM {table}\n"
                           "  UNION ALL SELECT {whole}, -1 FROM {new} s) u\n"
                           "GROUP BY {whole} HAVING sum(starload_sign) <> 0 LIMIT 1");
}

Counts rows_replace(const Sql *outer, const Catalog *catalog, Table *table, const char *rows)
{
    Sql *sql = sql_about(outer, table);
    Counts counts = {0};
    sql_set_verbatim(sql, "rows", rows);
    if (!table_is_new(table) && past_is_kept(sql, catalog, table)) {
        /* A removed column is NULL in the new rows. */
        sql_set_list(sql, "whole", NULL);
        FOR_EACH (const Column, column, table->columns)
            sql_add(sql, "whole", column, column->retired ? "{null}" : "s.@");
        sql_set(sql, "new", "(SELECT {whole|# AS @} FROM {rows} s)");
        counts.deleted = sql_integer(sql, "SELECT count(*) FROM {table}");
        counts.inserted = sql_integer(sql, "SELECT count(*) FROM {rows} s");
        if (table_role(table, ROLE_KEY))
            replace_changed(sql, catalog, table);
        if (table_role(table, ROLE_KEY) || (counts.deleted == counts.inserted && has_same_rows(sql)))
            return counts;
    }
    counts.deleted = rows_delete(sql, catalog, table, NULL);
    counts.inserted = rows_insert(sql, catalog, table, written_columns(sql->pool, table),
                                  sql_text(sql, "SELECT {columns} FROM {rows} s"));
    return counts;
}
