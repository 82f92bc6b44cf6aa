#include "dims/members/lookups.h"

#include "staging/landing/uuids.h"
#include "warehouse/sql/days.h"
#include "warehouse/writes/merge.h"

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
    else
        sql_set_instant(sql, "time", LAST_INSTANT);
    if (column->is_durable)
        sql_set_list(sql, "surrogate", table_columns(sql->pool, dimension, ROLE_DURABLE));
    sql_set(sql, "has_key", "{sought|s.# IS NOT NULL| AND }");
    sql_set(sql, "is_known", at ? "{has_key} AND {time} IS NOT NULL" : "{has_key}");
    return sql;
}

void lookup_place_date(Sql *sql, const Catalog *catalog, const Table *table, const Column *column)
{
    if (!lookup_has_local_date(catalog, table, column))
        return;
    const Table *dimension = catalog_find(catalog, column->dimension);
    sql_set_instant(sql, "earliest", dimension->first_start);
    sql_set_verbatim(
        sql, "time",
        days_begin_sql(sql, dimension, sql_text_for(sql, "s.@", table_find(table, column->at), NULL),
                       sql_text(sql, "SELECT min(nullif({start}, {earliest})), max({start}) FROM {table}")));
}

static const char *version_join(const Sql *sql)
{
    return sql_has(sql, "long_version_join") &&
                   sql_value(sql, "SELECT 1 FROM {table} d{only_sought} GROUP BY {keys} HAVING count(*) > 100 LIMIT 1")
               ? "{long_version_join}"
               : "{version_join}";
}

const char *lookup_expression(const Sql *outer, const Catalog *catalog, const Lookup *lookup, GPtrArray *joins)
{
    const Column *column = lookup->column;
    Sql *sql = lookup_scope(outer, catalog, lookup->table, column);
    const gboolean has_versions = column->at || column->is_chained || column->is_durable;
    lookup_place_date(sql, catalog, lookup->table, column);
    sql_set_verbatim(sql, "rows", lookup->rows);
    sql_set_verbatim(sql, "leaving", lookup->leaving);
    sql_set(sql, "versions",
            lookup->leaving ? "(SELECT * FROM {table} WHERE {surrogate} NOT IN ({leaving}))" : "{table}");
    sql_set(sql, "only_sought",
            lookup->seeks_most ? "" : " WHERE EXISTS (SELECT 1 FROM {rows} s WHERE {sought|d.@ = s.#| AND })");
    array_add(joins, sql_text(sql, has_versions ? version_join(sql) : "{only_row_join}"));
    return sql_text(sql, has_versions ? "CASE WHEN {is_known} THEN {version} ELSE -1 END"
                                      : "CASE WHEN {is_known} THEN {only_row} ELSE -1 END");
}

/* Makes {absent}. */
static gboolean find_absent(Sql *sql, const char *rows)
{
    sql_set_verbatim(sql, "rows", rows);
    return sql_make(
               sql, "absent",
               "SELECT DISTINCT {keys} FROM (SELECT {sought|CASE WHEN {is_known} THEN s.# END AS @} FROM {rows} s) s\n"
               "WHERE NOT EXISTS (SELECT 1 FROM {table} d WHERE {keys|d.@ = s.@| AND })") > 0;
}

/* Gives the rows, in which a member that was only spelled otherwise has its own spelling. */
static const char *add_absent_members(Load *load, const Lookup *lookup, const char *passed)
{
    const Table *table = lookup->table;
    Sql *sql = lookup_scope(load->sql, load->catalog, table, lookup->column);
    Table *dimension = catalog_find(load->catalog, lookup->column->dimension);
    if (!find_absent(sql, lookup->rows))
        return lookup->rows;
    const GPtrArray *columns = array_concat(sql->pool, table_columns(sql->pool, table, ROLE_KEY),
                                            table_inputs(sql->pool, load->catalog, table, INPUTS_IN_USE));
    const char *rows = uuids_respell(load, &(KeyedRows){dimension, lookup->rows, columns,
                                                        input_columns(sql->pool, load->catalog, table, lookup->column),
                                                        passed, sql_text(sql, "{absent}")});
    if (rows == lookup->rows || find_absent(sql, rows))
        members_add(load, dimension, sql_text(sql, "{absent}"));
    return rows;
}

static gboolean seeks_most(const Load *load, const Column *column, const char *rows)
{
    const Table *dimension = catalog_find(load->catalog, column->dimension);
    const gint64 many = MAX(dimension->progress.high_key, MANY_ROWS);
    return dimension->kind == TABLE_TYPE2 && sql_has(load->sql, "version_join") &&
           load_takes_shortcut(load, load->counts.read >= many && sql_has_rows(load->sql, rows, many));
}

const char *lookups_resolve(Load *load, const Table *table, const char *rows, const char *passed)
{
    Sql *sql = sql_about(load->sql, table);
    const GPtrArray *values = table_columns(sql->pool, table, ROLE_VALUE);
    GPtrArray *joins = pool_array(sql->pool);
    FOR_EACH (const Column, column, values)
        if (column->dimension)
            rows = add_absent_members(load, &(Lookup){table, column, rows, NULL, FALSE}, passed);
    sql_set_list(sql, "resolved", NULL);
    FOR_EACH (const Column, column, values) {
        if (column->dimension)
            sql_add_verbatim(sql, "resolved", column,
                             lookup_expression(sql, load->catalog,
                                               &(Lookup){table, column, rows, NULL, seeks_most(load, column, rows)},
                                               joins));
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
