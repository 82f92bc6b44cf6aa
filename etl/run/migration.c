/* --migrate: the edits that rewrite a table's rows, in their order. Any other is refused afterwards, as without it. */
#include "dims/migration/migration.h"
#include "etl/run/run.h"
#include "facts/facts.h"
#include "staging/edits.h"
#include "warehouse/sql/days.h"
#include "warehouse/state/touches.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/retention.h"
#include "warehouse/writes/schema.h"

/* Any value may have been rewritten, and a fact's date may now stand for another midnight. */
static void follow_migration(Load *load, const Table *before, const Table *dimension)
{
    const Sql *sql = sql_about(load->sql, dimension);
    const gboolean moves_dates =
        (days_are_local(before) || days_are_local(dimension)) && g_strcmp0(before->day_zone, dimension->day_zone) != 0;
    FOR_EACH (Column, column, dimension->columns)
        column->is_fresh |= !column->retired && (column->role == ROLE_PREVIOUS || column->is_chained);
    facts_repoint(load, &(Moved){dimension, moves_dates ? sql_text(sql, "{table}") : NULL, NO_INSTANT,
                                 .relinked = sql_text(sql, "SELECT r.{surrogate} FROM {table} r")});
}

static void migrate_dimension(Load *load, Table *dimension)
{
    const Table *before = table_copy(load->sql->pool, dimension);
    const guint deeds = load->deeds->len;
    migration_rename_own(load, dimension);
    edits_widen(load, dimension);
    if (edit_adds_versions(dimension, load->step->table)) {
        migration_add_versions(load, dimension);
        facts_take_times(load, dimension);
    }
    migration_change_histories(load, dimension);
    if (dimension->kind != TABLE_TYPE2 || !sql_ok(load->sql))
        return;
    migration_rewrite_own(load, dimension);
    migration_unchain(load, dimension);
    migration_keep_versions_apart(load, before, dimension);
    if (load->deeds->len > deeds)
        follow_migration(load, before, dimension);
}

static void tell_of_past(Load *load)
{
    GPtrArray *names = pool_array(load->sql->pool);
    FOR_EACH (const Table, table, load->catalog->tables)
        if (touches_find(load->catalog, table->name) && table->past.oldest == load->catalog->run)
            array_add(names, table->name);
    LOAD_TELL(load, "Ends the past of %s: no run so far can be undone there.", text_join(load->sql->pool, names, ", "));
}

void run_migrate(Load *load)
{
    Table *stored = edits_find_migrant(load);
    const guint deeds = load->deeds->len;
    if (!stored)
        return;
    const gboolean was_new = table_is_new(stored);
    LOAD_PHASE(load, "migrating");
    (stored->kind == TABLE_TYPE1 || stored->kind == TABLE_TYPE2 ? migrate_dimension : edits_widen)(load, stored);
    if (load->deeds->len == deeds)
        return;
    stored->progress.emptied = was_new ? stored->progress.revision : stored->progress.emptied;
    past_end_for_migration(load->sql, load->catalog, stored);
    tell_of_past(load);
}
