#include "warehouse/state/inputs.h"

#include "warehouse/sql/days.h"

const Column EVENT_COLUMNS[EVENT_WIDTH] = {
    [EVENT_AT] = {.name = "starload_at", .type = {.kind = TYPE_TIMESTAMP}},
    [EVENT_ORDER] = {.name = "starload_order", .type = {.kind = TYPE_TEXT}},
    [EVENT_DELETED] = {.name = "starload_deleted", .type = {.kind = TYPE_BOOLEAN}},
    [EVENT_UNTIL] = {.name = "starload_until", .type = {.kind = TYPE_TIMESTAMP}},
};

GPtrArray *input_columns(Pool *pool, const Catalog *catalog, const Table *table, const Column *column)
{
    GPtrArray *inputs = pool_array(pool);
    const Table *dimension =
        column->dimension && !column->is_orphaned ? catalog_find(catalog, column->dimension) : NULL;
    const guint position = table_position(table, column);
    if (!column->dimension)
        array_add(inputs, column);
    if (!dimension || position == 0)
        return inputs;
    const GPtrArray *keys = table_columns(pool, dimension, ROLE_KEY);
    FOR_EACH (const Column, key, keys) {
        Column *part = column_new(pool, NULL, key->type, ROLE_VALUE);
        *part = *column;
        part->name = pool_printf(pool, "starload_%u_%u", position, inputs->len + 1);
        part->type = key->type;
        part->form = key->form;
        part->description = part->dimension = part->at = part->references = NULL;
        g_ptr_array_add(inputs, part);
    }
    return inputs;
}

GPtrArray *table_inputs(Pool *pool, const Catalog *catalog, const Table *table, InputChoice choice)
{
    GPtrArray *inputs = pool_array(pool);
    FOR_EACH (const Column, column, table->columns)
        if (column->role == ROLE_VALUE && (choice == INPUTS_ALL || !column->retired))
            g_ptr_array_extend(inputs, input_columns(pool, catalog, table, column), NULL, NULL);
    return inputs;
}

gboolean lookup_has_local_date(const Catalog *catalog, const Table *table, const Column *lookup)
{
    return lookup->at && !lookup->retired && table_find(table, lookup->at)->type.kind == TYPE_DATE &&
           days_are_local(catalog_find(catalog, lookup->dimension));
}

Sql *targets_scope(const Sql *outer, const Table *dimension, const Column *lookup)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set(sql, "target", lookup->is_durable ? "{durable}" : "{surrogate}");
    sql_set(sql, "targets", lookup->is_durable ? "(SELECT DISTINCT {durable}, {keys} FROM {table})" : "{table}");
    return sql;
}

const char *inputs_list_stored(Sql *sql, const char *list, const Catalog *catalog, const Table *table)
{
    GPtrArray *joins = pool_array(sql->pool);
    FOR_EACH (const Column, column, table->columns) {
        const Table *dimension =
            column->dimension && !column->is_orphaned ? catalog_find(catalog, column->dimension) : NULL;
        if (column->role == ROLE_VALUE && !column->dimension)
            sql_add(sql, list, column, "d.@");
        if (!dimension || column->role != ROLE_VALUE)
            continue;
        Sql *member = targets_scope(sql, dimension, column);
        const GPtrArray *parts = input_columns(sql->pool, catalog, table, column),
                        *keys = table_columns(sql->pool, dimension, ROLE_KEY);
        sql_set_verbatim(member, "alias", pool_printf(sql->pool, "m%u", joins->len + 1));
        array_add(joins, sql_text_for(member, "\nLEFT JOIN {targets} {alias} ON {alias}.{target} = d.@", column, NULL));
        for (guint i = 0; i < parts->len; i++)
            sql_add_verbatim(sql, list, parts->pdata[i], sql_text_for(member, "{alias}.@", keys->pdata[i], NULL));
    }
    return text_join(sql->pool, joins, "");
}

const Column *told_flag(Pool *pool, const Table *table, const Column *column)
{
    return column_new(pool, pool_printf(pool, "starload_told_%u", table_position(table, column)), TYPE(TYPE_BOOLEAN),
                      ROLE_VALUE);
}

gboolean log_has_told_flag(const Column *column)
{
    return column->role == ROLE_VALUE && (column->added_run || column->was_absent);
}

/* The earlier sources of a column that the job has named may well have had it. */
const char *log_lacks(const Sql *sql, const Table *table, const Column *column)
{
    return sql_text_for(
        sql, column->added_run && column->is_implied ? "coalesce(NOT e.@, {true})" : "coalesce(NOT e.@, {false})",
        told_flag(sql->pool, table, column), NULL);
}

const char *log_tells(const Sql *sql, const Table *table, const Column *column)
{
    return sql_text_for(sql,
                        !log_has_told_flag(column) ? "1 = 1"
                        : column->added_run        ? "coalesce(e.@, {false})"
                                                   : "coalesce(e.@, {true})",
                        told_flag(sql->pool, table, column), NULL);
}
