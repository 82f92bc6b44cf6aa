#include "warehouse/state/catalog.h"

#include "warehouse/sql/writing.h"
#include "warehouse/state/definition.h"

#include <string.h>

static Catalog *catalog_new(Pool *pool)
{
    Catalog *catalog = POOL_NEW(pool, Catalog, 1);
    catalog->pool = pool;
    catalog->touches = pool_array(pool);
    catalog->job_views = pool_array(pool);
    catalog->tables = pool_array(pool);
    catalog->existing = pool_array(pool);
    catalog->saved = pool_hash_table(pool, NULL, NULL);
    return catalog;
}

static gboolean add_saved(Pool *pool, Catalog *catalog, gint64 id, const char *name, const char *definition)
{
    Table *table = definition_read(pool, id, name, definition);
    if (!table)
        return FALSE;
    g_ptr_array_add(catalog->tables, table);
    g_hash_table_insert(catalog->saved, table, (gpointer)pool_copy(pool, definition));
    return TRUE;
}

Catalog *catalog_copy(Pool *pool, const Catalog *catalog)
{
    Catalog *copy = catalog_new(pool);
    copy->format = catalog->format;
    copy->run = catalog->run;
    FOR_EACH (const char, name, catalog->existing)
        array_add(copy->existing, pool_copy(pool, name));
    FOR_EACH (const Table, table, catalog->tables)
        add_saved(pool, copy, table->id, table->name, g_hash_table_lookup(catalog->saved, table));
    return copy;
}

Catalog *catalog_read(const Sql *sql)
{
    Catalog *catalog = catalog_new(sql->pool);
    catalog->existing = state_existing_tables(sql);
    catalog->format = state_format(sql, catalog->existing);
    if (!catalog->format)
        return catalog;
    const GPtrArray *rows = sql_rows(sql, "SELECT id, name, definition FROM {starload_tables} ORDER BY id");
    FOR_EACH (SqlRow, row, rows)
        if (!add_saved(sql->pool, catalog, text_integer(row[0]), row[1], row[2]))
            sql_fail(sql, "row %s of starload_tables is damaged; restore the warehouse from a backup", row[0]);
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
    array_add(catalog->existing, state->name);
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
