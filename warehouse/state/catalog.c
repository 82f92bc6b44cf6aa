#include "warehouse/state/catalog.h"

#include "warehouse/sql/writing.h"
#include "warehouse/state/definition.h"

#include <string.h>
#include <xxhash.h>

static void add_saved(const Catalog *catalog, Table *table, const char *definition)
{
    g_ptr_array_add(catalog->tables, table);
    g_hash_table_insert(catalog->saved, table, (gpointer)definition);
}

/* A table in a pool of its own, so that it can outlast a commit that leaves it alone. */
typedef struct {
    Pool *pool;
    const char *definition;
    guint64 fingerprint;
} Settled;

static guint64 fingerprint_items(const GPtrArray *items, size_t size, guint64 seed)
{
    for (guint i = 0; items && i < items->len; i++)
        seed = XXH3_64bits_withSeed(items->pdata[i], size, seed);
    return seed;
}

/* Strings are replaced and never edited, so their addresses will do. */
static guint64 fingerprint_of(const Table *table)
{
    guint64 sum = XXH3_64bits(table, sizeof *table);
    FOR_EACH (const Column, column, table->columns)
        sum = fingerprint_items(column->path, sizeof(Waypoint), sum);
    return fingerprint_items(table->reads, sizeof(Reading), fingerprint_items(table->columns, sizeof(Column), sum));
}

gboolean catalog_is_untouched(const Catalog *catalog, const Table *table)
{
    const Settled *settled = g_hash_table_lookup(catalog->settled, table);
    return settled && settled->definition == g_hash_table_lookup(catalog->saved, table) &&
           settled->fingerprint == fingerprint_of(table);
}

static void free_settled(Settled *settled)
{
    pool_free(settled->pool);
}

static void settle(const Catalog *catalog, const Table *was, const char *definition)
{
    Pool *pool = pool_new();
    Settled *settled = POOL_NEW(pool, Settled, 1);
    Table *table = definition_read(pool, was->id, was->name, definition);
    if (!table) {
        pool_free(pool);
        return;
    }
    *settled = (Settled){pool, pool_copy(pool, definition), fingerprint_of(table)};
    g_hash_table_insert(catalog->settled, table, settled);
    add_saved(catalog, table, settled->definition);
}

static Catalog *catalog_new(Pool *pool)
{
    Catalog *catalog = POOL_NEW(pool, Catalog, 1);
    catalog->pool = pool;
    catalog->touches = pool_array(pool);
    catalog->job_views = pool_array(pool);
    catalog->tables = pool_array(pool);
    catalog->existing = pool_array(pool);
    catalog->saved = pool_hash_table(pool, NULL, NULL);
    catalog->settled = pool_own(pool, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)free_settled),
                                (GDestroyNotify)g_hash_table_unref);
    return catalog;
}

Catalog *catalog_move(Pool *pool, Catalog *catalog)
{
    Catalog *moved = catalog_new(pool);
    moved->format = catalog->format;
    moved->run = catalog->run;
    FOR_EACH (const char, name, catalog->existing)
        array_add(moved->existing, pool_copy(pool, name));
    FOR_EACH (Table, table, catalog->tables) {
        const char *definition = g_hash_table_lookup(catalog->saved, table);
        if (!catalog_is_untouched(catalog, table)) {
            settle(moved, table, definition);
            continue;
        }
        g_hash_table_insert(moved->settled, table, g_hash_table_lookup(catalog->settled, table));
        g_hash_table_steal(catalog->settled, table);
        add_saved(moved, table, definition);
    }
    return moved;
}

Catalog *catalog_read(const Sql *sql)
{
    Catalog *catalog = catalog_new(sql->pool);
    catalog->existing = state_existing_tables(sql);
    catalog->format = state_format(sql, catalog->existing);
    if (!catalog->format)
        return catalog;
    const GPtrArray *rows = sql_rows(sql, "SELECT id, name, definition FROM {starload_tables} ORDER BY id");
    FOR_EACH (SqlRow, row, rows) {
        Table *table = definition_read(sql->pool, text_integer(row[0]), row[1], row[2]);
        if (table)
            add_saved(catalog, table, row[2]);
        else
            sql_fail(sql, "row %s of starload_tables is damaged; restore the warehouse from a backup", row[0]);
    }
    return catalog;
}

Table *catalog_entry(const Catalog *catalog, const char *name)
{
    FOR_EACH (Table, table, catalog->tables)
        if (name_equal(table->name, name))
            return table;
    return NULL;
}

gboolean catalog_exists(const Catalog *catalog, const char *name)
{
    /* Trino lists every letter in lower case, not only those of ASCII. */
    g_autofree char *lowered = g_utf8_strdown(name, -1);
    return name_index(catalog->existing, name) >= 0 ||
           (catalog_entry(catalog, name) && name_index(catalog->existing, lowered) >= 0);
}

Table *catalog_find(const Catalog *catalog, const char *name)
{
    return catalog_exists(catalog, name) ? catalog_entry(catalog, name) : NULL;
}

Table *catalog_looked_up(const Sql *sql, const Catalog *catalog, const Table *table, const Column *lookup)
{
    Table *dimension = catalog_find(catalog, lookup->dimension);
    if (!dimension)
        sql_fail(sql, "%s looks up %s, which is gone; restore it, or drop both and load them again", table->name,
                 lookup->dimension);
    return dimension;
}

GPtrArray *catalog_referrers(Pool *pool, const Catalog *catalog, const Table *dimension)
{
    GPtrArray *referrers = pool_array(pool);
    FOR_EACH (Table, table, catalog->tables) {
        gboolean refers = FALSE;
        FOR_EACH (const Column, column, table->columns)
            refers |= column_looks_up(column, dimension);
        if (refers && catalog_exists(catalog, table->name))
            g_ptr_array_add(referrers, table);
    }
    return referrers;
}

GPtrArray *catalog_key_holders(Pool *pool, const Catalog *catalog, const Table *table, const Table *dimension)
{
    GPtrArray *holders = pool_array(pool);
    FOR_EACH (Column, column, table->columns)
        if (name_equal(column->dimension, dimension->name) && !column->is_orphaned &&
            catalog_exists(catalog, table->name))
            g_ptr_array_add(holders, column);
    return holders;
}

GPtrArray *catalog_watchers(Pool *pool, const Catalog *catalog, const Table *table)
{
    GPtrArray *watchers = pool_array(pool);
    FOR_EACH (Table, aggregate, catalog->tables)
        if (revision_seen(aggregate, table) != NOT_READ && catalog_exists(catalog, aggregate->name))
            g_ptr_array_add(watchers, aggregate);
    return watchers;
}

void catalog_forget_existence(const Catalog *catalog, const char *name)
{
    const int index = name_index(catalog->existing, name);
    if (index >= 0)
        g_ptr_array_remove_index(catalog->existing, (guint)index);
}

Table *catalog_provide(const Sql *sql, const Catalog *catalog, Table *state)
{
    if (name_index(catalog->existing, state->name) >= 0)
        return state;
    sql_create(sql, state);
    array_add(catalog->existing, pool_copy(catalog->pool, state->name));
    state->is_just_made = TRUE;
    return state;
}

void catalog_discard(const Sql *sql, const Catalog *catalog, const Table *state)
{
    if (name_index(catalog->existing, state->name) < 0)
        return;
    sql_drop(sql, state);
    catalog_forget_existence(catalog, state->name);
}
