#include "dims/members/lookups.h"

Sql *lookup_scope(const Sql *outer, const Catalog *catalog, const Table *table, const Column *column)
{
    const Table *dimension = catalog_find(catalog, column->dimension);
    const GPtrArray *parts = input_columns(outer->pool, catalog, table, column);
    Sql *sql = sql_about(outer, dimension);
    const GPtrArray *keys = table_columns(sql->pool, dimension, ROLE_KEY);
    const Column *at = column->at ? table_find(table, column->at) : NULL;
    sql_set_verbatim(sql, "alias", pool_printf(sql->pool, "d%u", table_position(table, column)));
    sql_set_list(sql, "sought", NULL);
    for (guint i = 0; i < keys->len; i++)
        sql_add_verbatim(sql, "sought", keys->pdata[i], sql_name(sql, ((const Column *)parts->pdata[i])->name));
    if (at)
        sql_set_verbatim(sql, "time", sql_as_timestamp(sql, sql_text_for(sql, "s.@", at, NULL), at->type));
    sql_set(sql, "has_key", "{sought|s.# IS NOT NULL| AND }");
    sql_set(sql, "is_known", at ? "{has_key} AND {time} IS NOT NULL" : "{has_key}");
    return sql;
}

const char *lookup_expression(const Sql *outer, const Catalog *catalog, const Lookup *lookup, GPtrArray *joins)
{
    const Column *column = lookup->column;
    Sql *sql = lookup_scope(outer, catalog, lookup->table, column);
    sql_set_verbatim(sql, "rows", lookup->rows);
    sql_set_verbatim(sql, "leaving", lookup->leaving);
    sql_set(sql, "versions",
            lookup->leaving ? "(SELECT * FROM {table} WHERE {surrogate} NOT IN ({leaving}))" : "{table}");
    array_add(joins, sql_text(sql, column->at ? "{version_join}"
                                              : "\nLEFT JOIN {table} {alias} ON {sought|{alias}.@ = s.#| AND }"));
    return sql_text(sql, column->at ? "CASE WHEN {is_known} THEN {version} ELSE -1 END"
                                    : "CASE WHEN {is_known} THEN {alias}.{surrogate} ELSE -1 END");
}

static void add_absent_members(Load *load, const Table *table, const Column *column, const char *rows)
{
    Sql *sql = lookup_scope(load->sql, load->catalog, table, column);
    sql_set_verbatim(sql, "rows", rows);
    if (sql_make(sql, "absent",
                 "SELECT {keys|s.@}\n"
                 "FROM (SELECT DISTINCT {sought|CASE WHEN {is_known} THEN s.# END AS @} FROM {rows} s) s\n"
                 "LEFT JOIN {table} d ON {keys|d.@ = s.@| AND }\n"
                 "WHERE d.{surrogate} IS NULL") > 0)
        members_add(load, catalog_find(load->catalog, column->dimension), sql_text(sql, "{absent}"));
}

const char *lookups_resolve(Load *load, const Table *table, const char *rows, const char *passed)
{
    Sql *sql = sql_about(load->sql, table);
    const GPtrArray *values = table_columns(sql->pool, table, ROLE_VALUE);
    GPtrArray *joins = pool_array(sql->pool);
    FOR_EACH (const Column, column, values)
        if (column->dimension)
            add_absent_members(load, table, column, rows);
    sql_set_list(sql, "resolved", NULL);
    FOR_EACH (const Column, column, values) {
        if (column->dimension)
            sql_add_verbatim(sql, "resolved", column,
                             lookup_expression(sql, load->catalog, &(Lookup){table, column, rows, NULL}, joins));
        else
            sql_add(sql, "resolved", column, "s.@");
    }
    if (joins->len == 0)
        return rows;
    sql_set_verbatim(sql, "rows", rows);
    sql_set_verbatim(sql, "passed", passed);
    sql_set_verbatim(sql, "joins", text_join(sql->pool, joins, ""));
    return sql_text(sql, "(SELECT {keys|s.@}{resolved|, # AS @|}{passed}\nFROM {rows} s{joins}{fence})");
}
