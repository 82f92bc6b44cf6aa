#include "warehouse/writes/retention.h"

#include "warehouse/sql/writing.h"
#include "warehouse/state/touches.h"
#include "warehouse/writes/past.h"
#include "warehouse/writes/sides.h"

void past_note_load(const Catalog *catalog, const Table *wanted)
{
    Table *stored = catalog_find(catalog, wanted->name);
    if (table_is_uncatalogued(wanted))
        return;
    touches_note(catalog, wanted, EFFECT_NONE)->is_loaded = TRUE;
    if (stored && wanted->past.keep.unit != KEEP_UNSTATED) {
        stored->past.keep = wanted->past.keep;
        stored->past.is_replaced = wanted->past.is_replaced;
    }
}

GPtrArray *past_former_shapes(Pool *pool, const Catalog *catalog, const Table *table)
{
    GPtrArray *shapes = pool_array(pool);
    for (Table former = *table; former.past.shape-- > 0;)
        if (past_exists(pool, catalog, &former))
            array_add(shapes, table_copy(pool, &former));
    return shapes;
}

static void delete_up_to(const Sql *outer, const Catalog *catalog, const Table *part, gint64 run)
{
    Sql *sql = past_scope(outer, part);
    sql_set_integer(sql, "run", run);
    sql_set(sql, "of_owner", part->is_shared ? " AND table_id = {id}" : "");
    if (past_exists(sql->pool, catalog, part))
        sql_write(sql, past_table(sql->pool, part), "DELETE FROM {past} WHERE starload_ended <= {run}{of_owner}");
}

void past_end(const Sql *sql, const Catalog *catalog, Table *table, gint64 run)
{
    if (warehouse_access(sql->warehouse) == ACCESS_TRIAL)
        return;
    const GPtrArray *parts = table_parts(sql->pool, catalog, table),
                    *shapes = past_former_shapes(sql->pool, catalog, table);
    FOR_EACH (const Table, part, parts)
        delete_up_to(sql, catalog, part, run);
    FOR_EACH (const Table, former, shapes) {
        Sql *about = past_scope(sql, former);
        sql_set_integer(about, "run", run);
        if (sql_value(about, "SELECT 1 FROM {past} WHERE starload_ended > {run} LIMIT 1"))
            delete_up_to(sql, catalog, former, run);
        else
            catalog_discard(sql, catalog, past_table(sql->pool, former));
    }
    touches_trim(sql, table, run);
    table->past.start = run > table->past.oldest ? PAST_EXPIRED : table->past.start;
    table->past.oldest = MAX(table->past.oldest, run);
}

void past_trim(const Sql *sql, const Catalog *catalog, Table *table)
{
    if (catalog->run == 0 || warehouse_access(sql->warehouse) == ACCESS_TRIAL)
        return;
    const gint64 expired = !past_is_kept(sql, catalog, table) ? catalog->run
                           : table->is_just_made              ? 0
                                                              : touches_last_expired(sql, catalog, table);
    if (expired > 0)
        past_end(sql, catalog, table, expired);
}

void past_begin_again(const Sql *sql, const Catalog *catalog, Table *table)
{
    past_end(sql, catalog, table, catalog->run - 1);
    touches_note(catalog, table, EFFECT_STATE)->definition = NULL;
}

void past_clear_erased(const Sql *sql, const Catalog *catalog, Table *aggregate, gboolean holds_some)
{
    past_end(sql, catalog, aggregate, catalog->run);
    aggregate->past.erased_run = catalog->run;
    aggregate->past.holds_erased = holds_some;
}

static void discard(const Sql *sql, const Catalog *catalog, const Table *table)
{
    const GPtrArray *parts =
        array_concat(sql->pool, table_parts(sql->pool, catalog, table), past_former_shapes(sql->pool, catalog, table));
    FOR_EACH (const Table, part, parts) {
        if (part->is_shared)
            delete_up_to(sql, catalog, part, catalog->run);
        else
            catalog_discard(sql, catalog, past_table(sql->pool, part));
    }
}

void past_end_for_migration(const Sql *sql, const Catalog *catalog, Table *table)
{
    if (table->past.oldest == catalog->run && table->past.start == PAST_MIGRATED)
        return;
    discard(sql, catalog, table);
    touches_trim(sql, table, catalog->run);
    touches_note(catalog, table, EFFECT_STATE);
    table->past.start = PAST_MIGRATED;
    table->past.oldest = catalog->run;
}

void past_drop(const Sql *sql, const Catalog *catalog, const Table *table)
{
    discard(sql, catalog, table);
    touches_note_drop(sql, catalog, table);
}
