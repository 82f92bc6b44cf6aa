#include "warehouse/state/touches.h"

#include "warehouse/sql/writing.h"
#include "warehouse/state/definition.h"

static const char *const EFFECT_NAMES[] = {"none", "state", "rows", "drop", NULL};

static const char *logged_name(Pool *pool, const char *name)
{
    return pool_take(pool, g_ascii_strdown(name, -1));
}

static Sql *name_scope(const Sql *outer, const char *name)
{
    Sql *sql = sql_scope(outer);
    sql_set_string(sql, "name", logged_name(sql->pool, name));
    return sql;
}

Touch *touches_find(const Catalog *catalog, const char *name)
{
    FOR_EACH (Touch, touch, catalog->touches)
        if (name_equal(touch->name, name))
            return touch;
    return NULL;
}

Touch *touches_note(const Catalog *catalog, const Table *table, Effect effect)
{
    Touch *touch = touches_find(catalog, table->name);
    if (!touch) {
        touch = POOL_NEW(catalog->pool, Touch, 1);
        *touch = (Touch){.name = logged_name(catalog->pool, table->name),
                         .run = catalog->run,
                         .restored_to = NOT_RESTORED,
                         .definition = g_hash_table_lookup(catalog->saved, catalog_entry(catalog, table->name))};
        g_ptr_array_add(catalog->touches, touch);
    }
    touch->effect = MAX(touch->effect, effect);
    return touch;
}

void touches_note_write(const Catalog *catalog, const Table *table)
{
    if (table->owner)
        touches_note(catalog, table->owner, EFFECT_STATE);
    else if (table->id > 0)
        touches_note(catalog, table, EFFECT_ROWS);
}

void touches_note_drop(const Sql *sql, const Catalog *catalog, const Table *table)
{
    Touch *touch = touches_note(catalog, table, EFFECT_NONE);
    touch->has_dropped = TRUE;
    touch->definition = NULL;
    sql_write(name_scope(sql, table->name), state_table(sql->pool, STATE_TOUCHED),
              "DELETE FROM {starload_touched} WHERE name = {name}");
}

/* A migration is no run, and nothing reads what a trial would log. */
void touches_log(const Sql *sql, const Catalog *catalog)
{
    const Table *log = state_table(sql->pool, STATE_TOUCHED);
    g_autoptr(Batch) batch = batch_new(log->columns->len);
    if (catalog->run == 0 || warehouse_access(sql->warehouse) == ACCESS_TRIAL)
        return;
    FOR_EACH (const Touch, touch, catalog->touches) {
        const Effect effect = touch->has_dropped && !catalog_entry(catalog, touch->name) ? EFFECT_DROP : touch->effect;
        batch_add(batch, (const Value[]){
                             value_of_text(touch->name), value_of_integer(touch->run), value_of_integer(catalog->place),
                             value_of_integer(touch->is_loaded), value_of_text(EFFECT_NAMES[effect]),
                             touch->restored_to == NOT_RESTORED ? NULL_VALUE : value_of_integer(touch->restored_to),
                             value_of_text(effect == EFFECT_NONE ? NULL : touch->definition)});
        if (batch_is_full(batch)) {
            sql_land(sql, log, batch);
            batch_clear(batch);
        }
    }
    sql_land(sql, log, batch);
}

GPtrArray *touches_read(const Sql *sql)
{
    GPtrArray *touches = pool_array(sql->pool);
    const GPtrArray *rows = sql_rows(sql, "SELECT name, run, effect, is_loaded, restored_to FROM {starload_touched}\n"
                                          "ORDER BY run, place, name");
    FOR_EACH (SqlRow, row, rows) {
        Touch *touch = POOL_NEW(sql->pool, Touch, 1);
        *touch = (Touch){.name = row[0],
                         .run = text_integer(row[1]),
                         .effect = (Effect)MAX(word_index(EFFECT_NAMES, row[2]), EFFECT_NONE),
                         .is_loaded = text_integer(row[3]) != 0,
                         .restored_to = row[4] ? text_integer(row[4]) : NOT_RESTORED};
        g_ptr_array_add(touches, touch);
    }
    return touches;
}

static gint64 last_with(const Sql *outer, const char *name, Effect effect)
{
    Sql *sql = name_scope(outer, name);
    sql_set_string(sql, "effect", EFFECT_NAMES[effect]);
    return sql_integer(sql, "SELECT max(run) FROM {starload_touched} WHERE name = {name} AND effect = {effect}");
}

gint64 touches_last_change(const Sql *sql, const Table *table)
{
    return last_with(sql, table->name, EFFECT_ROWS);
}

gint64 touches_last_drop(const Sql *sql, const char *name)
{
    return last_with(sql, name, EFFECT_DROP);
}

gint64 touches_last_expired(const Sql *outer, const Catalog *catalog, const Table *table)
{
    const Keep keep = table_keep(table);
    Sql *sql = name_scope(outer, table->name);
    sql_set_integer(sql, "oldest", table->past.oldest);
    sql_set_integer(sql, "run", catalog->run);
    sql_set_integer(sql, "amount", keep.amount);
    sql_set_instant(sql, "limit", MAX(FIRST_INSTANT, g_get_real_time() - keep.amount));
    return sql_integer(sql,
                       keep.unit == KEEP_RUNS
                           ? "SELECT max(run) FROM (\n"
                             "  SELECT run, dense_rank() OVER (ORDER BY run DESC) AS age FROM {starload_touched}\n"
                             "  WHERE name = {name} AND run > {oldest} AND effect = 'rows') t\n"
                             "WHERE age > {amount}"
                           : "SELECT max(t.run) FROM {starload_touched} t JOIN {starload_runs} r ON r.run = t.run\n"
                             "WHERE t.name = {name} AND t.run > {oldest} AND t.run < {run} AND t.effect <> 'none'\n"
                             "  AND r.started < {limit}");
}

const Table *touches_definition(const Sql *outer, const Catalog *catalog, const Table *table, gint64 run)
{
    Sql *sql = name_scope(outer, table->name);
    sql_set_integer(sql, "run", run);
    const GPtrArray *rows = catalog->format < FORMAT_VERSION
                                ? pool_array(sql->pool)
                                : sql_rows(sql, "SELECT definition FROM {starload_touched}\n"
                                                "WHERE name = {name} AND run > {run} AND effect IN ('state', 'rows')\n"
                                                "ORDER BY run, place LIMIT 1");
    if (rows->len == 0)
        return table_copy(sql->pool, table);
    const char *definition = *(SqlRow *)rows->pdata[0];
    const Table *then = definition ? definition_read(sql->pool, table->id, table->name, definition) : NULL;
    if (definition && !then)
        sql_fail(sql, "a row of starload_touched about %s is damaged; restore the warehouse from a backup",
                 table->name);
    return then;
}

gboolean touches_has_read(const Sql *sql, const Table *aggregate, const Table *table)
{
    const GPtrArray *definitions =
        sql_values(name_scope(sql, aggregate->name), "SELECT definition FROM {starload_touched} WHERE name = {name}");
    FOR_EACH (const char, definition, definitions) {
        const Table *then = definition_read(sql->pool, aggregate->id, aggregate->name, definition);
        if (then && revision_seen(then, table) != NOT_READ)
            return TRUE;
    }
    return FALSE;
}

void touches_trim(const Sql *outer, const Table *table, gint64 run)
{
    Sql *sql = name_scope(outer, table->name);
    sql_set_integer(sql, "oldest", table->past.oldest);
    sql_set_integer(sql, "run", run);
    sql_write(sql, state_table(sql->pool, STATE_TOUCHED),
              "UPDATE {starload_touched} SET definition = NULL\n"
              "WHERE name = {name} AND run BETWEEN {oldest} AND {run} AND definition IS NOT NULL");
}

void touches_rename(const Sql *outer, const char *was, const char *name)
{
    Sql *sql = name_scope(outer, name);
    const Table *log = state_table(sql->pool, STATE_TOUCHED);
    sql_set_string(sql, "was", logged_name(sql->pool, was));
    sql_write(sql, log, "DELETE FROM {starload_touched} WHERE name = {name}");
    sql_write(sql, log, "UPDATE {starload_touched} SET name = {name} WHERE name = {was}");
}
