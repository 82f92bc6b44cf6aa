#include "warehouse/state/catalog.h"

#include "warehouse/state/definition.h"

#include <string.h>

static Catalog *catalog_new(Pool *pool)
{
    Catalog *catalog = POOL_NEW(pool, Catalog, 1);
    catalog->tables = pool_array(pool);
    catalog->existing = pool_array(pool);
    catalog->saved = pool_own(pool, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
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
    copy->has_state = catalog->has_state;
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
    catalog->has_state = state_prepare(sql, catalog->existing);
    if (!catalog->has_state)
        return catalog;
    const GPtrArray *rows = sql_rows(sql, "SELECT id, name, definition FROM {starload_tables} ORDER BY id");
    FOR_EACH (SqlRow, row, rows)
        if (!add_saved(sql->pool, catalog, text_integer(row[0]), row[1], row[2]))
            sql_fail(sql, "row %s of starload_tables is damaged; restore the warehouse from a backup", row[0]);
    return catalog;
}

void catalog_save(const Sql *outer, Catalog *catalog)
{
    Sql *sql = sql_scope(outer);
    const Table *state = state_table(sql->pool, STATE_TABLES);
    FOR_EACH (Table, table, catalog->tables) {
        const char *before = g_hash_table_lookup(catalog->saved, table), *now = definition_write(sql->pool, table);
        sql_set_integer(sql, "id", table->id);
        sql_set_string(sql, "definition", now);
        if (!before)
            sql_land_row(sql, state,
                         (const Value[]){value_of_integer(table->id), value_of_text(table->name), value_of_text(now)});
        else if (strcmp(before, now) != 0)
            sql_write(sql, state, "UPDATE {starload_tables} SET definition = {definition} WHERE id = {id}");
        g_hash_table_insert(catalog->saved, table, (gpointer)now);
    }
}

static Table *find_entry(const Catalog *catalog, const char *name)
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
           (find_entry(catalog, name) && name_index(catalog->existing, lowered) >= 0);
}

Table *catalog_find(const Catalog *catalog, const char *name)
{
    return catalog_exists(catalog, name) ? find_entry(catalog, name) : NULL;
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

GPtrArray *catalog_watchers(Pool *pool, const Catalog *catalog, const Table *table)
{
    GPtrArray *watchers = pool_array(pool);
    FOR_EACH (Table, aggregate, catalog->tables)
        FOR_EACH (const Reading, reading, aggregate->reads)
            if (name_equal(reading->table, table->name) && catalog_exists(catalog, aggregate->name))
                g_ptr_array_add(watchers, aggregate);
    return watchers;
}

Table *catalog_side_table(Pool *pool, const Table *owner, const char *purpose)
{
    return table_new(pool, pool_printf(pool, "starload_%s_%" G_GINT64_FORMAT, purpose, owner->id), TABLE_STATE);
}

static void forget_existence(Catalog *catalog, const char *name)
{
    const int index = name_index(catalog->existing, name);
    if (index >= 0)
        g_ptr_array_remove_index(catalog->existing, (guint)index);
}

void catalog_drop(const Sql *outer, Catalog *catalog, const char *name)
{
    Table *table = find_entry(catalog, name);
    if (!table)
        return;
    Sql *sql = sql_scope(outer);
    sql_set_integer(sql, "id", table->id);
    sql_write(sql, state_table(sql->pool, STATE_FILES), "DELETE FROM {starload_files} WHERE table_id = {id}");
    sql_write(sql, state_table(sql->pool, STATE_LATE), "DELETE FROM {starload_late} WHERE table_id = {id}");
    sql_write(sql, state_table(sql->pool, STATE_TABLES), "DELETE FROM {starload_tables} WHERE id = {id}");
    sql_drop(sql, catalog_side_table(sql->pool, table, "events"));
    sql_drop(sql, catalog_side_table(sql->pool, table, "images"));
    sql_drop(sql, catalog_side_table(sql->pool, table, "overwritten"));
    const GPtrArray *watchers = catalog_watchers(sql->pool, catalog, table);
    FOR_EACH (Table, aggregate, watchers)
        aggregate->formula = NULL; /* a table made anew counts its revisions anew */
    if (!table->adopted) {
        sql_drop(sql, table);
        forget_existence(catalog, name);
    }
    g_ptr_array_remove(catalog->tables, table);
}

/* A table that the user dropped is loaded afresh, unless others hold its keys. */
static void forget_dropped(const Sql *sql, Catalog *catalog, const Table *dropped)
{
    const GPtrArray *referrers = catalog_referrers(sql->pool, catalog, dropped);
    if (referrers->len > 0)
        sql_fail(sql,
                 "the table %s is gone, but %s still holds its keys; restore it, or remove both with `starload drop` "
                 "and load them again",
                 dropped->name, ((const Table *)referrers->pdata[0])->name);
    catalog_drop(sql, catalog, dropped->name);
}

Table *catalog_create(const Sql *sql, Catalog *catalog, const Table *wanted)
{
    Table *table = table_copy(sql->pool, wanted);
    FOR_EACH (const Table, other, catalog->tables)
        table->id = MAX(table->id, other->id);
    table->id++;
    if (find_entry(catalog, wanted->name))
        forget_dropped(sql, catalog, find_entry(catalog, wanted->name));
    if (!table->adopted && catalog_exists(catalog, table->name))
        sql_fail(sql, "a table named %s exists, and starload did not create it; rename it or the step%s", table->name,
                 table->kind == TABLE_PLAIN ? ", or add adopt=\"true\" to load it as it is" : "");
    if (!table->adopted) {
        sql_create(sql, table);
        array_add(catalog->existing, table->name);
        table->is_just_made = TRUE;
    }
    g_ptr_array_add(catalog->tables, table);
    return sql_ok(sql) ? table : NULL;
}
