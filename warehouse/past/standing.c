/* Which runs an undo takes back, and to which time each table then returns. */
#include "warehouse/past/undo.h"
#include "warehouse/state/runlog.h"
#include "warehouse/state/touches.h"

typedef struct {
    const Sql *sql;
    const Catalog *catalog;
    RunRecord *target;
    GPtrArray *runs;     /* all RunRecords, newest first */
    GPtrArray *touches;  /* of all runs, oldest first */
    GHashTable *by_run;  /* the RunRecords, by their numbers */
    GHashTable *chosen;  /* those that are taken back */
    GHashTable *changed; /* those that have changed anything */
} Planning;

static RunRecord *run_of(const Planning *planning, const Touch *touch)
{
    return g_hash_table_lookup(planning->by_run, &touch->run);
}

static gboolean is_chosen(const Planning *planning, const RunRecord *run)
{
    return g_hash_table_contains(planning->chosen, run);
}

/* The tables that it looks up or summarizes. */
static GPtrArray *tables_under(Pool *pool, const Catalog *catalog, const Table *table)
{
    GPtrArray *tables = pool_array(pool);
    FOR_EACH (const Column, column, table->columns)
        if (column->dimension && !column->is_orphaned && catalog_find(catalog, column->dimension))
            array_add(tables, catalog_find(catalog, column->dimension));
    FOR_EACH (const Reading, reading, table->reads)
        if (catalog_find(catalog, reading->table))
            array_add(tables, catalog_find(catalog, reading->table));
    return tables;
}

/* Adds the table after all that lie under it, however deep. */
static void add_in_order(const Planning *planning, const Table *table, GPtrArray *seen, GPtrArray *ordered)
{
    if (g_ptr_array_find(seen, table, NULL))
        return;
    array_add(seen, table);
    const GPtrArray *under = tables_under(planning->sql->pool, planning->catalog, table);
    FOR_EACH (const Table, other, under)
        add_in_order(planning, other, seen, ordered);
    array_add(ordered, table);
}

static GPtrArray *with_all_under(const Planning *planning, const Table *table)
{
    GPtrArray *ordered = pool_array(planning->sql->pool);
    add_in_order(planning, table, pool_array(planning->sql->pool), ordered);
    return ordered;
}

/* Marks the table, and those joined to it, as built on by this run, unless they are by an earlier one. */
static void mark_joined(const Planning *planning, GHashTable *marks, const Table *table, RunRecord *run)
{
    GPtrArray *joined = with_all_under(planning, table);
    FOR_EACH (const Table, other, planning->catalog->tables)
        if (g_ptr_array_find(with_all_under(planning, other), table, NULL))
            array_add(joined, other);
    FOR_EACH (Table, other, joined)
        if (!g_hash_table_contains(marks, other))
            g_hash_table_insert(marks, other, run);
}

/* An undo stands only on a run that came after one which it has taken back. */
static gboolean stands_on(const RunRecord *run, const Touch *touch, const RunRecord *earlier)
{
    if (!earlier || run->undone_by || run->kind == RUN_ERASE || run->kind == RUN_DROP)
        return FALSE;
    return run->kind == RUN_UNDO ? touch->restored_to != NOT_RESTORED && touch->restored_to < earlier->run
                                 : touch->is_loaded;
}

/* One pass. A run that is found only by its second table has its first one marked in the next. */
static gboolean choose_further(const Planning *planning)
{
    Pool *pool = planning->sql->pool;
    GHashTable *marks = pool_hash_table(pool, NULL, NULL), *marked = pool_hash_table(pool, NULL, NULL);
    gboolean has_grown = FALSE;
    runlog_mark_undone(planning->sql, planning->runs, planning->chosen);
    FOR_EACH (const Touch, touch, planning->touches) {
        RunRecord *run = run_of(planning, touch);
        Table *table = catalog_find(planning->catalog, touch->name);
        if (!run || !table)
            continue;
        if (!is_chosen(planning, run) && stands_on(run, touch, g_hash_table_lookup(marks, table)))
            has_grown = g_hash_table_add(planning->chosen, run);
        if (is_chosen(planning, run) && g_hash_table_add(marked, table))
            mark_joined(planning, marks, table, run);
    }
    return has_grown;
}

static RunRecord *find_target(const Planning *planning, UndoRequest request)
{
    FOR_EACH (RunRecord, run, planning->runs)
        if (request.run ? run->run == request.run
                        : g_str_equal(run->job, request.job) && run->kind != RUN_UNDO && run->kind != RUN_ERASE &&
                              !run->undone_by && g_hash_table_contains(planning->changed, run))
            return run;
    if (request.run)
        sql_fail(planning->sql, "there is no run %" G_GINT64_FORMAT "; `starload status` lists the latest",
                 request.run);
    else
        sql_fail(planning->sql, "the job %s has no run that could be undone; to take back an undo, give its number",
                 request.job);
    return NULL;
}

static void check_target(const Planning *planning)
{
    const Sql *sql = planning->sql;
    const RunRecord *run = planning->target;
    if (run->kind == RUN_ERASE || run->kind == RUN_DROP)
        sql_fail(sql, "run %" G_GINT64_FORMAT " is %s, which cannot be undone; give the number of another run",
                 run->run, run->kind == RUN_ERASE ? "an erasure" : "a drop");
    if (run->undone_by)
        sql_fail(sql, "run %" G_GINT64_FORMAT " is undone already; to bring it back, undo run %" G_GINT64_FORMAT,
                 run->run, run->undone_by);
    if (g_hash_table_contains(planning->changed, run))
        return;
    if (runlog_is_format_1(sql, run->run))
        sql_fail(sql,
                 "run %" G_GINT64_FORMAT " was made by a release that did not keep a past; only the runs since the "
                 "upgrade can be undone, from run %" G_GINT64_FORMAT " on",
                 run->run,
                 planning->touches->len ? ((const Touch *)planning->touches->pdata[0])->run : runlog_latest(sql) + 1);
    sql_fail(sql, "run %" G_GINT64_FORMAT " has changed no table that is still there, so there is nothing to undo",
             run->run);
}

/* Where no run is named, those that have changed nothing go with the latest that has. */
static void refuse_standing(const Planning *planning, const GPtrArray *runs, UndoRequest request)
{
    Pool *pool = planning->sql->pool;
    GPtrArray *standing = pool_array(pool);
    FOR_EACH (const RunRecord, run, runs)
        if (run != planning->target && (request.run || g_hash_table_contains(planning->changed, run)))
            array_add(standing, run);
    if (standing->len > 0 && !request.cascades)
        sql_fail(planning->sql,
                 "%s stand%s on run %" G_GINT64_FORMAT
                 ", having loaded its tables or ones that are joined to them; add "
                 "--cascade to take %s back too",
                 runlog_name_runs(pool, standing), standing->len == 1 ? "s" : "", planning->target->run,
                 standing->len == 1 ? "it" : "them");
}

static gboolean was_erased_since(const Table *table, gint64 run)
{
    return table->past.erased_run > run;
}

/* NULL if the chosen runs have not touched it. */
static Restoration *plan_table(const Planning *planning, Table *table)
{
    Restoration *restoration = NULL;
    FOR_EACH (const Touch, touch, planning->touches) {
        if (!is_chosen(planning, run_of(planning, touch)) || !name_equal(touch->name, table->name))
            continue;
        if (!restoration) {
            restoration = POOL_NEW(planning->sql->pool, Restoration, 1);
            *restoration = (Restoration){table, RESTORE_NOTHING, {table, touch->run - 1, NULL}, {0}, 0};
        }
        if (touch->effect == EFFECT_NONE)
            continue;
        restoration->way = was_erased_since(table, touch->run - 1) ? RESTORE_BY_REFRESH : RESTORE_FROM_PAST;
        if (restoration->way == RESTORE_FROM_PAST)
            restoration->recall = past_recall(planning->sql, planning->catalog, table, touch->run - 1);
        break;
    }
    return restoration;
}

/* An erasure has refreshed it, with the rows that now go. */
static gboolean has_read_undone_rows(const Table *aggregate, const GPtrArray *restorations)
{
    FOR_EACH (const Restoration, restoration, restorations)
        if (restoration->way == RESTORE_FROM_PAST && revision_seen(aggregate, restoration->table) != NOT_READ &&
            was_erased_since(aggregate, restoration->recall.run))
            return TRUE;
    return FALSE;
}

static GPtrArray *plan_tables(const Planning *planning)
{
    Pool *pool = planning->sql->pool;
    GPtrArray *seen = pool_array(pool), *ordered = pool_array(pool), *restorations = pool_array(pool);
    FOR_EACH (const Table, table, planning->catalog->tables)
        if (catalog_exists(planning->catalog, table->name))
            add_in_order(planning, table, seen, ordered);
    FOR_EACH (Table, table, ordered) {
        Restoration *restoration = plan_table(planning, table);
        if (has_read_undone_rows(table, restorations) && (!restoration || restoration->way == RESTORE_NOTHING)) {
            restoration = POOL_NEW(pool, Restoration, 1);
            *restoration = (Restoration){table, RESTORE_BY_REFRESH, {table, NOT_RESTORED, NULL}, {0}, 0};
        }
        if (restoration)
            g_ptr_array_add(restorations, restoration);
    }
    return restorations;
}

static Planning read_log(const Sql *sql, const Catalog *catalog)
{
    Pool *pool = sql->pool;
    Planning planning = {sql,
                         catalog,
                         NULL,
                         runlog_list(sql),
                         touches_read(sql),
                         pool_hash_table(pool, g_int64_hash, g_int64_equal),
                         pool_hash_table(pool, NULL, NULL),
                         pool_hash_table(pool, NULL, NULL)};
    FOR_EACH (RunRecord, run, planning.runs)
        g_hash_table_insert(planning.by_run, &run->run, run);
    FOR_EACH (const Touch, touch, planning.touches)
        if (touch->effect != EFFECT_NONE)
            g_hash_table_add(planning.changed, run_of(&planning, touch));
    return planning;
}

Undo undo_plan(const Sql *sql, const Catalog *catalog, UndoRequest request)
{
    Planning planning = read_log(sql, catalog);
    Undo undo = {pool_array(sql->pool), pool_array(sql->pool)};
    planning.target = find_target(&planning, request);
    if (planning.target)
        check_target(&planning);
    if (!planning.target || !sql_ok(sql))
        return undo;
    g_hash_table_add(planning.chosen, planning.target);
    while (choose_further(&planning))
        continue;
    FOR_EACH (RunRecord, run, planning.runs)
        if (is_chosen(&planning, run))
            g_ptr_array_insert(undo.runs, 0, run);
    /* What no flag can mend is told first. */
    undo.restorations = plan_tables(&planning);
    g_prefix_error(sql->error, "run %" G_GINT64_FORMAT " cannot be undone: ", planning.target->run);
    refuse_standing(&planning, undo.runs, request);
    return undo;
}
