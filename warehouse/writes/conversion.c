/* Takes a table to another shape, with everything that holds its keys or values. */
#include "warehouse/state/inputs.h"
#include "warehouse/writes/retention.h"
#include "warehouse/writes/schema.h"
#include "warehouse/writes/views.h"
#include "warehouse/writes/write.h"

typedef struct {
    const Sql *sql;
    const Catalog *catalog;
    const GPtrArray *old_keys, *keys;
    GHashTable *defaults;
} Shaping;

/* The unknown member, and a lookup of it, has NULL in every part of its key. */
static const char *default_beside(const Shaping *shaping, const Column *key, const Column *other_part)
{
    const Sql *sql = shaping->sql;
    return sql_text_for(sql, "CASE WHEN a.@ IS NOT NULL THEN # END", other_part,
                        sql_literal(sql, key->type, g_hash_table_lookup(shaping->defaults, key)));
}

static Origin *origins_by_name(Pool *pool, const Table *before, const Table *after)
{
    Origin *origins = POOL_NEW(pool, Origin, after->columns->len);
    for (guint i = 0; i < after->columns->len; i++)
        origins[i].was = table_find(before, ((const Column *)after->columns->pdata[i])->name);
    return origins;
}

/* For the table or one of its side tables, where the keys have their own names. */
static void convert_part(const Shaping *shaping, const Table *before, const Table *after)
{
    Origin *origins = origins_by_name(shaping->sql->pool, before, after);
    FOR_EACH (const Column, key, shaping->keys)
        if (table_find(after, key->name) && !table_find(before, key->name))
            origins[table_position(after, table_find(after, key->name)) - 1].fill =
                default_beside(shaping, key, shaping->old_keys->pdata[0]);
    sql_convert(shaping->sql, before, after, origins);
}

/* A logged lookup has the keys by their number, which a further key may change. */
static void convert_log(const Shaping *shaping, const Table *holder, const Table *dimension, const Table *before)
{
    Pool *pool = shaping->sql->pool;
    const Table *after = side_table(pool, shaping->catalog, holder, SIDE_EVENTS);
    const GPtrArray *lookups = catalog_key_holders(pool, shaping->catalog, holder, dimension);
    Origin *origins = origins_by_name(pool, before, after);
    FOR_EACH (const Column, lookup, lookups) {
        const GPtrArray *parts = column_names(pool, input_columns(pool, shaping->catalog, holder, lookup));
        for (guint i = 0; i < parts->len && lookup->role == ROLE_VALUE; i++) {
            const Column *key = shaping->keys->pdata[i];
            const int old = name_index(column_names(pool, shaping->old_keys), key->name);
            const Column *was = table_find(before, parts->pdata[MAX(old, 0)]);
            origins[table_position(after, table_find(after, parts->pdata[i])) - 1] =
                old >= 0 ? (Origin){was, NULL} : (Origin){NULL, default_beside(shaping, key, was)};
        }
    }
    sql_convert(shaping->sql, before, after, origins);
}

static gboolean changes_keys(const Shaping *shaping)
{
    gboolean differs = shaping->keys->len != shaping->old_keys->len;
    for (guint i = 0; !differs && i < shaping->keys->len; i++) {
        const Column *was = shaping->old_keys->pdata[i], *now = shaping->keys->pdata[i];
        differs = !type_equal(was->type, now->type) || was->form != now->form;
    }
    return differs;
}

void catalog_convert(const Sql *sql, const Catalog *catalog, Table *table, const Table *shape, GHashTable *defaults)
{
    Pool *pool = sql->pool;
    const Shaping shaping = {sql, catalog, table_columns(pool, table, ROLE_KEY), table_columns(pool, shape, ROLE_KEY),
                             defaults};
    GPtrArray *holders = pool_array(pool), *logs = pool_array(pool);
    FOR_EACH (Table, other, catalog->tables) {
        if (changes_keys(&shaping) && side_exists(catalog, other, SIDE_EVENTS) &&
            catalog_key_holders(pool, catalog, other, table)->len > 0) {
            past_end_for_migration(sql, catalog, other);
            array_add(holders, other);
            array_add(logs, side_table(pool, catalog, other, SIDE_EVENTS));
        }
    }
    past_end_for_migration(sql, catalog, table);
    images_drop(sql, catalog, table);
    const Lift *lift = views_lift(sql, catalog, table);
    const Table *before = table_copy(pool, table);
    const GPtrArray *old_sides = sides_existing(pool, catalog, table);
    table->kind = shape->kind;
    table->columns = shape->columns;
    const GPtrArray *sides = sides_existing(pool, catalog, table);
    convert_part(&shaping, before, table);
    views_put_back(lift);
    for (guint i = 0; i < sides->len; i++)
        convert_part(&shaping, old_sides->pdata[i], sides->pdata[i]);
    for (guint i = 0; i < holders->len; i++)
        convert_log(&shaping, holders->pdata[i], table, logs->pdata[i]);
}
