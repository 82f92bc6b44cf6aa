#include "warehouse/writes/sides.h"

#include "warehouse/sql/writing.h"
#include "warehouse/state/inputs.h"
#include "warehouse/writes/past.h"

static void add_like(Pool *pool, Table *side, const Column *column, Role role)
{
    table_add(pool, side, column->name, column->type, role)->form = column->form;
}

static void add_keys(Pool *pool, const Table *owner, Table *side)
{
    const GPtrArray *keys = table_columns(pool, owner, ROLE_KEY);
    FOR_EACH (const Column, key, keys)
        add_like(pool, side, key, ROLE_KEY);
}

static void describe_events(Pool *pool, const Catalog *catalog, const Table *owner, Table *log)
{
    const GPtrArray *inputs = table_inputs(pool, catalog, owner, INPUTS_ALL);
    add_keys(pool, owner, log);
    for (size_t i = 0; i < EVENT_WIDTH; i++)
        table_add(pool, log, EVENT_COLUMNS[i].name, EVENT_COLUMNS[i].type, i <= EVENT_ORDER ? ROLE_KEY : ROLE_VALUE);
    FOR_EACH (const Column, input, inputs)
        add_like(pool, log, input, ROLE_VALUE);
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
        if (column->role == ROLE_PREVIOUS ? owner->kind == TABLE_TYPE1
                                          : column->role == ROLE_VALUE && (column->history == HISTORY_OVERWRITE ||
                                                                           column->history == HISTORY_UPDATE))
            add_like(pool, kept, column, ROLE_VALUE);
}

static void describe_blanks(Pool *pool, G_GNUC_UNUSED const Catalog *catalog, G_GNUC_UNUSED const Table *owner,
                            Table *blanks)
{
    table_add(pool, blanks, "starload_column", TYPE(TYPE_INTEGER), ROLE_KEY);
    table_add(pool, blanks, "starload_key", TYPE(TYPE_INTEGER), ROLE_KEY);
    table_add(pool, blanks, "starload_filled", TYPE(TYPE_TIMESTAMP), ROLE_VALUE);
}

static void describe_sightings(Pool *pool, G_GNUC_UNUSED const Catalog *catalog, const Table *owner, Table *sightings)
{
    add_keys(pool, owner, sightings);
    table_add(pool, sightings, "starload_at", TYPE(TYPE_TIMESTAMP), ROLE_VALUE);
}

static void describe_pins(Pool *pool, G_GNUC_UNUSED const Catalog *catalog, const Table *owner, Table *pins)
{
    add_keys(pool, owner, pins);
    table_add(pool, pins, "starload_at", TYPE(TYPE_TIMESTAMP), ROLE_KEY);
}

static void describe_former_pins(Pool *pool, const Catalog *catalog, const Table *owner, Table *pins)
{
    describe_pins(pool, catalog, owner, pins);
    table_add(pool, pins, "starload_erasure", TYPE(TYPE_INTEGER), ROLE_VALUE);
}

static void describe_erased(Pool *pool, G_GNUC_UNUSED const Catalog *catalog, const Table *owner, Table *erased)
{
    add_keys(pool, owner, erased);
    table_add(pool, erased, "starload_column", TYPE(TYPE_TEXT), ROLE_KEY);
}

static void describe_initial(Pool *pool, G_GNUC_UNUSED const Catalog *catalog, const Table *owner, Table *initial)
{
    add_keys(pool, owner, initial);
    table_add(pool, initial, "starload_key", TYPE(TYPE_INTEGER), ROLE_KEY);
    table_add(pool, initial, "starload_at", TYPE(TYPE_TIMESTAMP), ROLE_VALUE);
}

static const struct {
    const char *purpose;
    gboolean is_kept; /* in the owner's past */
    void (*describe)(Pool *pool, const Catalog *catalog, const Table *owner, Table *side);
} SIDES[SIDE_COUNT] = {
    [SIDE_EVENTS] = {"events", TRUE, describe_events},
    [SIDE_IMAGES] = {"images", FALSE, describe_images},
    [SIDE_OVERWRITTEN] = {"overwritten", TRUE, describe_overwritten},
    [SIDE_BLANKS] = {"blanks", TRUE, describe_blanks},
    [SIDE_SIGHTINGS] = {"sightings", TRUE, describe_sightings},
    [SIDE_PINS] = {"pins", FALSE, describe_pins},
    [SIDE_ERASED] = {"erased", FALSE, describe_erased},
    [SIDE_INITIAL] = {"initial", TRUE, describe_initial},
    [SIDE_CUTS] = {"cuts", TRUE, describe_pins},
    [SIDE_FORMER_PINS] = {"former_pins", FALSE, describe_former_pins},
};

static char *name_of(const Table *owner, Side side)
{
    return g_strdup_printf("starload_%s_%" G_GINT64_FORMAT, SIDES[side].purpose, owner->id);
}

Table *side_table(Pool *pool, const Catalog *catalog, const Table *owner, Side side)
{
    Table *table = table_new(pool, pool_take(pool, name_of(owner, side)), TABLE_STATE);
    SIDES[side].describe(pool, catalog, owner, table);
    if (SIDES[side].is_kept) {
        table->owner = owner;
        table_add(pool, table, "starload_run", TYPE(TYPE_INTEGER), ROLE_RUN);
    }
    return table;
}

gboolean side_exists(const Catalog *catalog, const Table *owner, Side side)
{
    g_autofree char *name = name_of(owner, side);
    return name_index(catalog->existing, name) >= 0;
}

GPtrArray *side_owners(Pool *pool, const Catalog *catalog, Side side)
{
    const char *prefix = pool_printf(pool, "starload_%s_", SIDES[side].purpose);
    GPtrArray *owners = pool_array(pool);
    FOR_EACH (const char, name, catalog->existing) {
        const gint64 id = g_str_has_prefix(name, prefix) ? text_integer(name + strlen(prefix)) : 0;
        for (guint i = 0; id > 0 && i < catalog->tables->len; i++)
            if (((const Table *)catalog->tables->pdata[i])->id == id)
                g_ptr_array_add(owners, catalog->tables->pdata[i]);
    }
    return owners;
}

Table *side_provide(const Sql *sql, const Catalog *catalog, const Table *owner, Side side)
{
    return catalog_provide(sql, catalog, side_table(sql->pool, catalog, owner, side));
}

void side_drop(const Sql *sql, const Catalog *catalog, const Table *owner, Side side)
{
    const Table *table = side_table(sql->pool, catalog, owner, side);
    catalog_discard(sql, catalog, table);
    catalog_discard(sql, catalog, past_table(sql->pool, table));
}

void sides_drop_kept(const Sql *sql, const Catalog *catalog, const Table *owner)
{
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (SIDES[side].is_kept)
            side_drop(sql, catalog, owner, side);
}

GPtrArray *table_parts(Pool *pool, const Catalog *catalog, const Table *owner)
{
    GPtrArray *parts = pool_array(pool);
    array_add(parts, owner);
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (SIDES[side].is_kept && side_exists(catalog, owner, side))
            array_add(parts, side_table(pool, catalog, owner, side));
    for (State state = 0; state < STATE_COUNT; state++)
        if (state_is_owned(state))
            array_add(parts, state_of(pool, owner, state));
    return parts;
}

void table_expect_load(const Sql *sql, const Catalog *catalog, const Table *owner)
{
    const GPtrArray *parts = table_parts(sql->pool, catalog, owner);
    FOR_EACH (const Table, part, parts) {
        warehouse_expect(sql->warehouse, part);
        if (past_exists(sql->pool, catalog, part))
            warehouse_expect(sql->warehouse, past_table(sql->pool, part));
    }
    if (side_exists(catalog, owner, SIDE_IMAGES))
        warehouse_expect(sql->warehouse, side_table(sql->pool, catalog, owner, SIDE_IMAGES));
    FOR_EACH (const Column, column, owner->columns)
        if (column->dimension && catalog_find(catalog, column->dimension))
            warehouse_expect(sql->warehouse, catalog_find(catalog, column->dimension));
}

GPtrArray *sides_existing(Pool *pool, const Catalog *catalog, const Table *owner)
{
    GPtrArray *sides = pool_array(pool);
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (side_exists(catalog, owner, side))
            array_add(sides, side_table(pool, catalog, owner, side));
    return sides;
}

const char *sides_pin(const Sql *outer, const Catalog *catalog, const Table *dimension, const char *time,
                      const char **joins)
{
    static const Side sides[] = {SIDE_PINS, SIDE_INITIAL};
    Sql *sql = sql_about(outer, dimension);
    sql_set_verbatim(sql, "time", time);
    sql_set(sql, "joins", "");
    sql_set(sql, "is_pinned", "1 = 0");
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (!side_exists(catalog, dimension, sides[i]))
            continue;
        sql_set_table(sql, "pins", side_table(sql->pool, catalog, dimension, sides[i]));
        sql_set_verbatim(sql, "p", pool_printf(sql->pool, "p%zu", i));
        sql_set(sql, "joins", "{joins}\nLEFT JOIN {pins} {p} ON {keys|{p}.@ = d.@| AND } AND {p}.starload_at = {time}");
        sql_set(sql, "is_pinned", "{is_pinned} OR {p}.starload_at IS NOT NULL");
    }
    *joins = sql_text(sql, "{joins}");
    return sql_text(sql, "({is_pinned})");
}

static void conform_past(const Sql *sql, const Catalog *catalog, const Table *table)
{
    if (past_exists(sql->pool, catalog, table))
        sql_conform(sql, past_table(sql->pool, table));
}

static void conform_side(const Sql *sql, const Catalog *catalog, const Table *owner, Side side)
{
    if (!side_exists(catalog, owner, side))
        return;
    const Table *table = side_table(sql->pool, catalog, owner, side);
    sql_conform(sql, table);
    conform_past(sql, catalog, table);
}

void sides_follow(const Sql *sql, const Catalog *catalog, const Table *owner)
{
    conform_past(sql, catalog, owner);
    for (Side side = 0; side < SIDE_COUNT; side++)
        conform_side(sql, catalog, owner, side);
    /* Their event logs hold the owner's business keys. */
    FOR_EACH (const Table, table, catalog->tables)
        if (catalog_key_holders(sql->pool, catalog, table, owner)->len > 0)
            conform_side(sql, catalog, table, SIDE_EVENTS);
}
