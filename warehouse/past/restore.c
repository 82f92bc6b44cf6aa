/* Puts tables back as they were, with their state, through the one write path. It knows no kind of step. */
#include "warehouse/past/erasure.h"
#include "warehouse/past/undo.h"
#include "warehouse/state/inputs.h"
#include "warehouse/state/runlog.h"
#include "warehouse/writes/schema.h"
#include "warehouse/writes/write.h"

/* A table whose rows are on their way back. */
typedef struct {
    Restoration *restoration;
    Table *whole;
    const ChangeSet *changes; /* NULL if none is open */
} Pending;

/* A copy that has every column in use, and every flag that its event log had at either time. */
static Table *widest(const Sql *sql, const Catalog *catalog, const Table *table, const Table *then)
{
    Table *whole = table_whole(sql->pool, table);
    gboolean has_grown = FALSE;
    FOR_EACH (Column, column, whole->columns) {
        const Column *was = then ? table_find(then, column->name) : NULL;
        if (was && log_has_told_flag(was) && !log_has_told_flag(column))
            has_grown = column->was_absent = TRUE;
    }
    if (has_grown)
        sides_follow(sql, catalog, whole);
    images_skip(whole);
    return whole;
}

/* The two queries give what has changed since, as it was and as it is. NULL if nothing differs. */
static const ChangeSet *begin_rows(const Sql *outer, const Catalog *catalog, Table *part, const char *wanted,
                                   const char *present)
{
    Sql *sql = write_scope(outer, catalog, part, written_columns(outer->pool, part));
    const gboolean has_versions = part->kind == TABLE_TYPE2;
    sql_set_verbatim(sql, "wanted", wanted);
    sql_set_verbatim(sql, "present", present);
    sql_set(sql, "ends", has_versions ? "a.{end} {open} AND b.{end} {differs} {open_end}" : "1 = 0");
    sql_set(sql, "restarts", has_versions ? "NOT ({absent}) AND a.{start} {differs} b.{start}" : "1 = 0");
    const GPtrArray *columns = written_columns(sql->pool, part);
    GPtrArray *identity = table_identity(sql->pool, part);
    sql_set_list(sql, "going", NULL);
    FOR_EACH (const Column, column, columns)
        sql_add(sql, "going", column, g_ptr_array_find(identity, column, NULL) ? "a.@" : "{null}");
    sql_make(sql, "wanted", "{wanted}");
    sql_set(sql, "grouping", table_role(part, ROLE_KEY) ? " GROUP BY {identity}" : "");
    if (sql_make(sql, "changes",
                 "SELECT CASE WHEN {absent} THEN 'I' WHEN {ends} THEN 'E' ELSE 'U' END AS starload_action,\n"
                 "  {written|b.@}, ({restarts}) AS starload_restarts,\n"
                 "  (NOT ({absent}) AND ({values|a.@ {differs} b.@| OR })) AS starload_revalues\n"
                 "FROM {wanted} b LEFT JOIN {table} a ON {match}\n"
                 "WHERE {absent} OR {written|a.@ {differs} b.@| OR }\n"
                 "UNION ALL SELECT 'D', {going|#}, {false}, {false}\n"
                 "FROM (SELECT {identity|@, |}max(starload_stays) AS starload_stays FROM (\n"
                 "  SELECT {identity|@, |}0 AS starload_stays FROM ({present}) p\n"
                 "  UNION ALL SELECT {identity|@, |}1 FROM {wanted}) u"
                 "{grouping}) a WHERE starload_stays = 0") == 0)
        return NULL;
    return changes_begin_restoring(sql, catalog, part, sql_text(sql, "{changes}"));
}

/* Each run has put its versions into the past in the order of their keys. */
static const ChangeSet *begin_versions(const Sql *sql, const Catalog *catalog, Table *dimension, const char *wanted,
                                       const char *present)
{
    sql_write_straight(sql, dimension);
    const ChangeSet *changes = begin_rows(sql, catalog, dimension, wanted, present);
    sql_go_straight(sql, FALSE);
    return changes;
}

/* Without a key, whole files come and go. */
static Counts restore_files(const Sql *outer, const Catalog *catalog, Table *table, const char *wanted,
                            const char *present)
{
    Sql *sql = sql_about(outer, table);
    Counts counts = {0};
    sql_set_verbatim(sql, "wanted", wanted);
    sql_set_verbatim(sql, "present", present);
    sql_make(sql, "wanted", "{wanted}");
    sql_set(sql, "file_id", table_role(table, ROLE_FILE) ? "coalesce({file}, 0)" : "0");
    if (sql_make(sql, "files", "SELECT DISTINCT {file_id} AS starload_id FROM ({present}) q") > 0)
        counts.deleted =
            rows_delete(sql, catalog, table, sql_text(sql, "{file_id} IN (SELECT starload_id FROM {files})"));
    counts.inserted =
        rows_insert(sql, catalog, table, table->columns, sql_text(sql, "SELECT {columns} FROM {wanted} q"));
    return counts;
}

static void restore_state(const Sql *sql, const Catalog *catalog, const Table *whole, gint64 run)
{
    const GPtrArray *parts = table_parts(sql->pool, catalog, whole);
    const Stretch stretch = {run, THE_PRESENT};
    FOR_EACH (Table, part, parts) {
        const ChangeSet *changes =
            part->owner ? begin_rows(sql, catalog, part, past_changed_rows(sql, catalog, part, stretch, run),
                                     past_changed_rows(sql, catalog, part, stretch, THE_PRESENT))
                        : NULL;
        if (changes)
            changes_finish(changes);
    }
}

static Pending begin_table(const Sql *sql, const Catalog *catalog, Restoration *restoration)
{
    Table *table = restoration->table;
    const Recall *recall = &restoration->recall;
    const gint64 began = g_get_monotonic_time();
    const Recall present = {table, THE_PRESENT, table};
    const char *wanted = past_changed_at(sql, catalog, recall, &present);
    if (recall_is_reshaped(recall))
        restoration->counts.deleted = catalog_reshape(sql, catalog, table, recall->then);
    const char *now = past_changed_at(sql, catalog, &present, recall);
    Pending pending = {restoration, widest(sql, catalog, table, recall->then), NULL};
    restore_state(sql, catalog, pending.whole, recall->run);
    if (table->kind == TABLE_TYPE2)
        pending.changes = begin_versions(sql, catalog, pending.whole, wanted, now);
    else if (table_role(table, ROLE_KEY) || table_role(table, ROLE_RUN))
        pending.changes = begin_rows(sql, catalog, pending.whole, wanted, now);
    else
        counts_add(&restoration->counts, restore_files(sql, catalog, pending.whole, wanted, now));
    restoration->took = g_get_monotonic_time() - began;
    return pending;
}

/* What is built into the table stays: a column that was added, a wider decimal, a comment, a foreign key. */
static void restore_column(Column *column, const Table *then, gint64 run)
{
    const Column *was = then ? table_find(then, column->name) : NULL;
    const Column now = *column;
    if (was) {
        *column = *was;
        column->type = now.type;
        column->description = now.description;
        column->is_personal = now.is_personal;
        column->references = now.references;
        return;
    }
    column->was_absent = column->is_absent = FALSE;
    column->filled_at = NO_INSTANT;
    column->retired = column->is_undone = then != NULL;
    column->retired_run = then ? run : 0;
    column->added_run = then ? now.added_run : 0;
}

/* Keys are never used again, and the other counters only have to be high enough. */
static void restore_definition(const Catalog *catalog, Table *table, const Recall *recall)
{
    const Table *then = recall->then;
    const Progress now = table->progress;
    Progress *progress = &table->progress;
    *progress = then ? then->progress : NO_PROGRESS;
    progress->is_undone |= !then;
    progress->high_key = now.high_key;
    progress->latest_fact = now.latest_fact;
    progress->revision = now.revision;
    progress->untracked = now.untracked;
    progress->pruned = now.pruned;
    progress->emptied = recall_is_empty(recall) ? progress->revision : now.emptied;
    FOR_EACH (Column, column, table->columns)
        restore_column(column, then, catalog->run);
    table->formula = then ? then->formula : NULL;
    if (!then)
        return;
    table->reads = then->reads;
    table->junk = then->junk;
    table->fiscal_start = then->fiscal_start;
}

static void finish_table(const Sql *sql, const Catalog *catalog, const Pending *pending)
{
    Restoration *restoration = pending->restoration;
    Counts *counts = &restoration->counts;
    const gint64 began = g_get_monotonic_time();
    if (pending->changes)
        counts_add(counts, changes_finish(pending->changes));
    erasure_pin_restored(sql, catalog, restoration->table, restoration->recall.run);
    restoration->took += g_get_monotonic_time() - began;
    if (counts->inserted + counts->updated + counts->expired + counts->deleted > 0) {
        restoration->table->progress.revision = pending->whole->progress.revision;
        images_skip(restoration->table);
    }
    restore_definition(catalog, restoration->table, &restoration->recall);
}

static const Recall *recall_of(const Undo *undo, const char *name)
{
    FOR_EACH (const Restoration, restoration, undo->restorations)
        if (restoration->way == RESTORE_FROM_PAST && name_equal(restoration->table->name, name))
            return &restoration->recall;
    return NULL;
}

/* An aggregate that had seen a table as it is again is up to date with it. Otherwise the images since may be gone. */
static void renew_readings(const Catalog *catalog, const Undo *undo, const Table *aggregate)
{
    FOR_EACH (Reading, reading, aggregate->reads) {
        const Table *table = catalog_find(catalog, reading->table);
        const Recall *recall = recall_of(undo, reading->table);
        const Table *as_it_is = recall ? recall->then : table;
        if (table && as_it_is && reading->revision == as_it_is->progress.revision)
            reading->revision = table->progress.revision;
        else if (recall_of(undo, aggregate->name))
            reading->revision = NOT_SEEN;
    }
}

void undo_apply(const Sql *sql, const Catalog *catalog, const Undo *undo)
{
    Pending *pending = POOL_NEW(sql->pool, Pending, undo->restorations->len);
    guint count = 0;
    FOR_EACH (Restoration, restoration, undo->restorations) {
        touches_note(catalog, restoration->table, EFFECT_NONE)->restored_to = restoration->recall.run;
        if (restoration->way == RESTORE_FROM_PAST)
            pending[count++] = begin_table(sql, catalog, restoration);
        else if (restoration->way == RESTORE_BY_REFRESH)
            restoration->table->formula = NULL;
    }
    /* A dimension's rows go only once nothing points at them. */
    while (count-- > 0)
        finish_table(sql, catalog, &pending[count]);
    FOR_EACH (const Table, table, catalog->tables)
        renew_readings(catalog, undo, table);
    runlog_undo(sql, catalog->run, undo->runs);
}
