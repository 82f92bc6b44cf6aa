#include "warehouse/state/inputs.h"

const Column EVENT_COLUMNS[EVENT_WIDTH] = {
    [EVENT_AT] = {.name = "starload_at", .type = {.kind = TYPE_TIMESTAMP}},
    [EVENT_ORDER] = {.name = "starload_order", .type = {.kind = TYPE_TEXT}},
    [EVENT_DELETED] = {.name = "starload_deleted", .type = {.kind = TYPE_BOOLEAN}},
    [EVENT_UNTIL] = {.name = "starload_until", .type = {.kind = TYPE_TIMESTAMP}},
};

GPtrArray *input_columns(Pool *pool, const Catalog *catalog, const Table *table, const Column *column)
{
    GPtrArray *inputs = pool_array(pool);
    const Table *dimension = column->dimension ? catalog_find(catalog, column->dimension) : NULL;
    guint position = 0;
    if (!column->dimension)
        array_add(inputs, column);
    if (!dimension || !g_ptr_array_find(table->columns, column, &position))
        return inputs;
    const GPtrArray *keys = table_columns(pool, dimension, ROLE_KEY);
    FOR_EACH (const Column, key, keys) {
        Column *part = column_new(pool, NULL, key->type, ROLE_VALUE);
        *part = *column;
        part->name = pool_printf(pool, "starload_%u_%u", position + 1, inputs->len + 1);
        part->type = key->type;
        part->description = part->dimension = part->at = NULL;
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
