#include "warehouse/writes/schema.h"

#include "warehouse/state/definition.h"
#include "warehouse/writes/links.h"
#include "warehouse/writes/retention.h"
#include "warehouse/writes/views.h"
#include "warehouse/writes/write.h"

void catalog_save_definition(const Sql *outer, const Catalog *catalog, Table *table)
{
    const char *before = g_hash_table_lookup(catalog->saved, table), *now = definition_write(outer->pool, table);
    if (g_strcmp0(before, now) == 0)
        return;
    Sql *sql = sql_scope(outer);
    Table *state = state_table(sql->pool, STATE_TABLES);
    sql_set_integer(sql, "id", table->id);
    sql_set_string(sql, "name", table->name);
    sql_set_string(sql, "definition", now);
    if (before)
        rows_update(sql, catalog, state, sql_text(sql, "definition = {definition}"), sql_text(sql, "id = {id}"));
    else
        rows_insert(sql, catalog, state, state->columns,
                    sql_text(sql, "SELECT {id} AS id, {name} AS name, {definition} AS definition"));
    g_hash_table_insert(catalog->saved, table, (gpointer)now);
}

void catalog_save(const Sql *sql, Catalog *catalog)
{
    FOR_EACH (Table, table, catalog->tables)
        links_apply(sql, catalog, table);
    FOR_EACH (const Table, table, catalog->tables)
        if (!catalog_is_untouched(catalog, table) &&
            g_strcmp0(g_hash_table_lookup(catalog->saved, table), definition_write(sql->pool, table)) != 0)
            touches_note(catalog, table, EFFECT_STATE);
    touches_log(sql, catalog);
    GPtrArray *imaged = side_owners(sql->pool, catalog, SIDE_IMAGES);
    FOR_EACH (Table, table, catalog->tables) {
        const Touch *touch = touches_find(catalog, table->name);
        if (touch && touch->effect != EFFECT_NONE)
            past_trim(sql, catalog, table);
        const gboolean has_images = g_ptr_array_find(imaged, table, NULL);
        if (has_images)
            images_prune(sql, catalog, table);
        if (has_images || touch)
            catalog_save_definition(sql, catalog, table);
    }
    g_ptr_array_set_size(catalog->touches, 0);
}

static void forget_state(const Sql *outer, const Catalog *catalog, const Table *table)
{
    Sql *sql = sql_scope(outer);
    sql_set_integer(sql, "id", table->id);
    past_drop(sql, catalog, table);
    for (State state = 0; state < STATE_COUNT; state++)
        if (state_is_owned(state))
            rows_delete(sql, catalog, state_table(sql->pool, state), sql_text(sql, "table_id = {id}"));
    rows_delete(sql, catalog, state_table(sql->pool, STATE_TABLES), sql_text(sql, "id = {id}"));
    for (Side side = 0; side < SIDE_COUNT; side++)
        side_drop(sql, catalog, table, side);
}

static void orphan_lookups(const Sql *sql, const Catalog *catalog, const Table *dimension)
{
    FOR_EACH (Table, table, catalog->tables) {
        const GPtrArray *holders = catalog_key_holders(sql->pool, catalog, table, dimension);
        /* An undo would bring back keys that mean nothing now. */
        if (holders->len > 0)
            past_end(sql, catalog, table, catalog->run);
        FOR_EACH (Column, column, holders)
            column->is_orphaned = column->retired;
    }
}

void catalog_drop(const Sql *sql, Catalog *catalog, const char *name)
{
    Table *table = catalog_entry(catalog, name);
    if (!table)
        return;
    view_keep_current(sql, catalog, table, NULL);
    forget_state(sql, catalog, table);
    orphan_lookups(sql, catalog, table);
    const GPtrArray *watchers = catalog_watchers(sql->pool, catalog, table);
    FOR_EACH (Table, aggregate, watchers)
        aggregate->formula = NULL; /* a table made anew counts its revisions anew */
    if (!table->adopted) {
        sql_drop(sql, table);
        catalog_forget_existence(catalog, name);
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
    FOR_EACH (Column, column, table->columns)
        if (column->references && catalog_find(catalog, column->dimension))
            column->references = table_role(catalog_find(catalog, column->dimension), ROLE_SURROGATE)->name;
    if (catalog_entry(catalog, wanted->name))
        forget_dropped(sql, catalog, catalog_entry(catalog, wanted->name));
    /* One of this name may have been there before. */
    table->past.oldest = touches_find(catalog, table->name) && touches_find(catalog, table->name)->has_dropped
                             ? catalog->run - 1
                             : touches_last_drop(sql, table->name);
    if (catalog_exists(catalog, table->name) && views_find(sql, catalog, table->name))
        sql_fail(sql, "%s is a view so far; remove it with `starload drop JOB %s --force`, or rename the step",
                 table->name, table->name);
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

const GPtrArray *catalog_foreign_types(const Sql *outer, const Table *table)
{
    Sql *sql = sql_about(outer, table);
    if (!table->adopted || !sql_has(sql, "foreign_types"))
        return pool_array(sql->pool);
    sql_set_string(sql, "relation", sql_text(sql, "{table}"));
    return sql_rows(sql, "{foreign_types}");
}
