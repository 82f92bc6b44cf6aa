#include "staging/edits.h"

#include "warehouse/writes/schema.h"

/* A `was` without effect may be a slip that splits a history, so the step that has it says so. */
static void rename_table(Load *load, const Step *step)
{
    const char *was = step->table->was;
    Table *old = was && !name_equal(was, step->name) ? catalog_find(load->catalog, was) : NULL;
    if (old && !catalog_find(load->catalog, step->name)) {
        LOAD_TELL(load, "Renames the table %s to %s.", old->name, step->name);
        catalog_rename_table(load->sql, load->catalog, old, step->name);
    } else if (old && step == load->step) {
        LOAD_WARN(load,
                  "was=\"%s\" does nothing, as both tables exist; remove it, or `starload drop` %s to go on from %s",
                  was, step->name, old->name);
    }
}

static void rename_column(Load *load, const Step *step, Table *stored, const Column *wanted)
{
    const Column *old = table_find(stored, wanted->was), *now = table_find(stored, wanted->name);
    if (old && old != now && (!now || now->retired)) {
        LOAD_TELL(load, "Renames the column %s of %s to %s.", old->name, stored->name, wanted->name);
        catalog_rename_column(load->sql, load->catalog, stored, old, wanted->name);
    } else if (step == load->step && wanted->role != ROLE_SURROGATE && (old ? old != now && !old->is_implied : !now)) {
        LOAD_WARN(load, "was=\"%s\" on %s does nothing, as the table has %s", wanted->was, wanted->name,
                  old ? "both columns; remove it" : "no such column; if that is a slip, `starload undo` this run");
    }
}

static gboolean is_concerned(const Load *load, const Step *step)
{
    return step == load->step || step_waits_for(load->step, step) ||
           (load->migrates && step_waits_for(step, load->step));
}

/* A job file from before a renaming would start the history anew, and bring erased values back. */
static void refuse_old_name(const Load *load, const char *was, const char *now)
{
    if (!load->force)
        sql_fail(load->sql,
                 "%s has been renamed to %s, and this job still has the old name; give it the new one, or add "
                 "was=\"%s\" to rename it back, or run with --force to start %s anew",
                 was, now, now, was);
}

static void check_not_outdated(const Load *load)
{
    const Table *wanted = load->step->table, *stored = catalog_find(load->catalog, wanted->name);
    if (!stored) {
        FOR_EACH (const Table, table, load->catalog->tables)
            if (name_equal(table->former, wanted->name) && !job_step(load->job, table->name, NULL))
                refuse_old_name(load, table->former, table->name);
        return;
    }
    FOR_EACH (const Column, column, stored->columns)
        if (column->former && column->role == ROLE_VALUE && table_find(wanted, column->former) &&
            !table_find(stored, column->former) && !table_find(wanted, column->name))
            refuse_old_name(load, column->former, column->name);
}

void edits_rename(Load *load)
{
    FOR_EACH (const Step, step, load->job->steps) {
        gboolean has_was = step->table->was != NULL;
        FOR_EACH (const Column, column, step->table->columns)
            has_was |= column->was != NULL;
        if (!has_was || table_is_uncatalogued(step->table) || !is_concerned(load, step))
            continue;
        rename_table(load, step);
        Table *stored = catalog_find(load->catalog, step->name);
        FOR_EACH (const Column, column, step->table->columns)
            if (stored && column->was)
                rename_column(load, step, stored, column);
    }
    if (!table_is_uncatalogued(load->step->table))
        check_not_outdated(load);
}

Table *edits_find_migrant(const Load *load)
{
    const Table *wanted = load->step->table;
    Table *stored = load->migrates && sql_ok(load->sql) ? catalog_find(load->catalog, wanted->name) : NULL;
    return stored && !stored->adopted && stored->kind != TABLE_AGGREGATE &&
                   (stored->kind == wanted->kind || edit_adds_versions(stored, wanted))
               ? stored
               : NULL;
}

static const char *default_of(const Load *load, const Column *key)
{
    const Sql *sql = load->sql;
    const Mapping *mapping = step_mapping(load->step, key->name);
    ValueSpace space, spelled;
    Value value = NULL_VALUE;
    if (mapping->fallback)
        value_read(&(Spelling){.type = key->type, .trim = mapping->trim}, slice_of(mapping->fallback), &space, &value);
    const Slice text = value_text(&value, &spelled);
    if (!text.text)
        sql_fail(sql, "the loaded rows need a value for the further key %s; give it default=\"...\"", key->name);
    return pool_take(sql->pool, g_strndup(text.text, text.length));
}

/* Values are known by their positions, so the keys share out their own places and the new ones, in the job's order. */
static void add_keys(Load *load, Table *shape, GHashTable *defaults)
{
    Pool *pool = load->sql->pool;
    const GPtrArray *wanted = table_columns(pool, load->step->table, ROLE_KEY);
    GPtrArray *keys = pool_array(pool);
    FOR_EACH (const Column, key, wanted) {
        Column *column = table_find(shape, key->name);
        if (!column) {
            const char *value = default_of(load, key);
            *(column = table_add(pool, shape, key->name, key->type, ROLE_KEY)) = *key;
            g_hash_table_insert(defaults, column, (gpointer)value);
            LOAD_TELL(load, "Adds %s to the key, as %s in the rows that are there.", key->name,
                      text_cite(pool, slice_of(value)));
        }
        g_ptr_array_add(keys, column);
    }
    for (guint i = 0, next = 0; i < shape->columns->len; i++)
        if (((const Column *)shape->columns->pdata[i])->role == ROLE_KEY)
            shape->columns->pdata[i] = keys->pdata[next++];
}

void edits_widen(Load *load, Table *stored)
{
    Pool *pool = load->sql->pool;
    const guint deeds = load->deeds->len;
    Table *shape = table_copy(pool, stored);
    GHashTable *defaults = pool_hash_table(pool, NULL, NULL);
    FOR_EACH (const Column, wanted, load->step->table->columns) {
        Column *column = table_find(shape, wanted->name);
        if (!column || column->role != wanted->role || !edit_converts(load->sql, column, wanted))
            continue;
        LOAD_TELL(load, "Converts %s from %s to %s.", column->name, column_type_name(pool, column),
                  column_type_name(pool, wanted));
        column->type = wanted->type;
        column->form = wanted->form >= TEXT_UUID ? wanted->form : column->form;
    }
    if (edit_adds_keys(pool, stored, load->step->table))
        add_keys(load, shape, defaults);
    if (load->deeds->len > deeds && sql_ok(load->sql))
        catalog_convert(load->sql, load->catalog, stored, shape, defaults);
}
