#include "warehouse/writes/sides.h"

#include "warehouse/sql/writing.h"
#include "warehouse/state/inputs.h"

static void describe_events(Pool *pool, const Catalog *catalog, const Table *owner, Table *log)
{
    const GPtrArray *keys = table_columns(pool, owner, ROLE_KEY),
                    *inputs = table_inputs(pool, catalog, owner, INPUTS_ALL);
    FOR_EACH (const Column, key, keys)
        table_add(pool, log, key->name, key->type, ROLE_KEY);
    for (size_t i = 0; i < EVENT_WIDTH; i++)
        table_add(pool, log, EVENT_COLUMNS[i].name, EVENT_COLUMNS[i].type, i <= EVENT_ORDER ? ROLE_KEY : ROLE_VALUE);
    table_add(pool, log, "starload_run", TYPE(TYPE_INTEGER), ROLE_RUN);
    FOR_EACH (const Column, input, inputs)
        table_add(pool, log, input->name, input->type, ROLE_VALUE);
    FOR_EACH (const Column, column, owner->columns)
        if (log_has_told_flag(column))
            array_add(log->columns, told_flag(pool, owner, column));
}

static void describe_images(Pool *pool, G_GNUC_UNUSED const Catalog *catalog, const Table *owner, Table *images)
{
    table_add(pool, images, "starload_revision", TYPE(TYPE_INTEGER), ROLE_VALUE);
    table_add(pool, images, "starload_sign", TYPE(TYPE_INTEGER), ROLE_VALUE);
    FOR_EACH (const Column, column, owner->columns)
        table_add(pool, images, column->name, column->type, ROLE_VALUE);
}

static void describe_overwritten(Pool *pool, G_GNUC_UNUSED const Catalog *catalog, const Table *owner, Table *kept)
{
    table_add(pool, kept, "starload_key", TYPE(TYPE_INTEGER), ROLE_KEY);
    FOR_EACH (const Column, column, owner->columns)
        if (column->role == ROLE_VALUE && (column->history == HISTORY_OVERWRITE || column->history == HISTORY_UPDATE))
            table_add(pool, kept, column->name, column->type, ROLE_VALUE);
}

static void describe_blanks(Pool *pool, G_GNUC_UNUSED const Catalog *catalog, G_GNUC_UNUSED const Table *owner,
                            Table *blanks)
{
    table_add(pool, blanks, "starload_column", TYPE(TYPE_INTEGER), ROLE_KEY);
    table_add(pool, blanks, "starload_key", TYPE(TYPE_INTEGER), ROLE_KEY);
    table_add(pool, blanks, "starload_filled", TYPE(TYPE_TIMESTAMP), ROLE_VALUE);
}

static const struct {
    const char *purpose;
    void (*describe)(Pool *pool, const Catalog *catalog, const Table *owner, Table *side);
} SIDES[SIDE_COUNT] = {
    [SIDE_EVENTS] = {"events", describe_events},
    [SIDE_IMAGES] = {"images", describe_images},
    [SIDE_OVERWRITTEN] = {"overwritten", describe_overwritten},
    [SIDE_BLANKS] = {"blanks", describe_blanks},
};

static char *name_of(const Table *owner, Side side)
{
    return g_strdup_printf("starload_%s_%" G_GINT64_FORMAT, SIDES[side].purpose, owner->id);
}

Table *side_table(Pool *pool, const Catalog *catalog, const Table *owner, Side side)
{
    Table *table = table_new(pool, pool_take(pool, name_of(owner, side)), TABLE_STATE);
    SIDES[side].describe(pool, catalog, owner, table);
    return table;
}

gboolean side_exists(const Catalog *catalog, const Table *owner, Side side)
{
    g_autofree char *name = name_of(owner, side);
    return name_index(catalog->existing, name) >= 0;
}

Table *side_provide(const Sql *sql, const Catalog *catalog, const Table *owner, Side side)
{
    Table *table = side_table(sql->pool, catalog, owner, side);
    if (side_exists(catalog, owner, side))
        return table;
    sql_create(sql, table);
    array_add(catalog->existing, table->name);
    table->is_just_made = TRUE;
    return table;
}

void side_drop(const Sql *sql, const Catalog *catalog, const Table *owner, Side side)
{
    if (!side_exists(catalog, owner, side))
        return;
    const Table *table = side_table(sql->pool, catalog, owner, side);
    sql_drop(sql, table);
    catalog_forget_existence(catalog, table->name);
}

void sides_follow(const Sql *sql, const Catalog *catalog, const Table *owner)
{
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (side_exists(catalog, owner, side))
            sql_conform(sql, side_table(sql->pool, catalog, owner, side));
    /* Their event logs hold the owner's business keys. */
    FOR_EACH (const Table, table, catalog->tables)
        if (side_exists(catalog, table, SIDE_EVENTS) && catalog_key_holders(sql->pool, catalog, table, owner)->len > 0)
            sql_conform(sql, side_table(sql->pool, catalog, table, SIDE_EVENTS));
}
