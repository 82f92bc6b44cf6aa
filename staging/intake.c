#include "staging/intake.h"

#include "staging/adoption.h"
#include "staging/events/handover.h"
#include "staging/initial.h"
#include "staging/respelling.h"
#include "staging/typing/masks.h"
#include "staging/typing/survey.h"
#include "warehouse/sql/days.h"
#include "warehouse/state/runlog.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/schema.h"

static void require_dimensions(Load *load, const Step *step)
{
    FOR_EACH (const Mapping, mapping, step->mappings) {
        const Table *dimension =
            mapping->dimension && sql_ok(load->sql) ? table_require(load, mapping->dimension) : NULL;
        if (dimension && !lookup_target(dimension, mapping->column))
            sql_fail(load->sql, "%s has no durable key yet; run that step with --migrate first", dimension->name);
    }
}

Table *table_require(Load *load, const Step *step)
{
    const Table *stored = catalog_find(load->catalog, step->name);
    if (step->initial && (!stored || initial_is_due(stored)))
        sql_fail(load->sql, "%s has not taken over its <initial> yet; run that step first", step->name);
    if (!stored)
        require_dimensions(load, step);
    respelling_check_keys(load, stored, step->table);
    return sql_ok(load->sql) ? catalog_require(load->sql, load->catalog, step->table) : NULL;
}

static Table *declare(Intake *intake, const Table *known, const Table *adopted)
{
    Load *load = intake->load;
    const Table *wanted = load->step->table;
    if (!table_role(wanted, ROLE_KEY) && !table_role(wanted, ROLE_VALUE))
        return NULL;
    load->blame = load->step->place;
    intake->awaits_shape = load->step->takes_shape && known && known->kind == TABLE_PLAIN && !known->adopted &&
                           !table_only_grows(known, wanted);
    if (wanted->kind == TABLE_STAGE || intake->awaits_shape)
        return table_copy(load->sql->pool, wanted);
    if (wanted->kind != TABLE_PLAIN || load->step->mode == MODE_MERGE)
        respelling_check_keys(load, known ? known : adopted, wanted);
    require_dimensions(load, load->step);
    return sql_ok(load->sql) ? catalog_declare(load->sql, load->catalog, wanted) : NULL;
}

/* The rows behind a watermark or in the ledger lack a column that has been added, so then all are read. */
static Extract *start_source(Load *load, const Table *known, const Table *adopted)
{
    const Step *step = load->step;
    Extract *extract = extract_start(load, known);
    if (sql_ok(load->sql))
        load->step = survey_source(extract, adopted ? adopted : known);
    if (!extract_falls_short(extract, known))
        return extract;
    load->step = step;
    load->extent = EXTENT_EDITED;
    LOAD_PHASE(load, "reading from the start, for a new column");
    return start_source(load, known, adopted);
}

Intake *intake_open(Load *load)
{
    Intake *intake = POOL_NEW(load->sql->pool, Intake, 1);
    const Table *known = load->step->table->kind == TABLE_STAGE ? NULL : catalog_find(load->catalog, load->step->name);
    const Table *adopted = adoption_find(load, known);
    intake->load = load;
    if (table_is_unloaded(known))
        known = NULL;
    LOAD_PHASE(load, "starting");
    intake->extract = start_source(load, known, adopted);
    if (sql_ok(load->sql) && (known || load->step->table->kind == TABLE_STAGE))
        respelling_check_source(intake->extract);
    if (sql_ok(load->sql) && adopted)
        load->step = adoption_fit(load, adopted);
    if (sql_ok(load->sql))
        intake->table = declare(intake, known, adopted);
    load->masks = masks_read(load, intake->table);
    if (intake->table && !load->step->changes)
        events_forget(load, intake->table);
    return intake;
}

/* The files of the next dated snapshot, as an extract of their own. */
static Extract *next_snapshot(Intake *intake, Instant *as_of)
{
    const Extract *extract = intake->extract;
    GPtrArray *parts = pool_array(intake->load->sql->pool);
    *as_of = extract_part(extract, intake->next_part)->file->dated;
    while (intake->next_part < extract_parts(extract) &&
           extract_part(extract, intake->next_part)->file->dated == *as_of)
        g_ptr_array_add(parts, extract_part(extract, intake->next_part++));
    return extract_of_parts(extract, parts);
}

/* A run that is repeated finds no new file. */
static void check_min_rows(Load *load)
{
    const Step *step = load->step;
    const gint64 read = load->counts.read - load->initial_rows;
    if (read >= step->min_rows || load->force || !sql_ok(load->sql) ||
        runlog_has_loaded(load->sql, load->job->name, step->name, load->as_of))
        return;
    GPtrArray *origins = pool_array(load->sql->pool);
    FOR_EACH (const Source, source, step->sources)
        array_add(origins, source->origin ? source->origin : "its SQL");
    load->blame = step->place;
    sql_fail(load->sql,
             "%s %s read from %s, and min-rows is %" G_GINT64_FORMAT "; check that this run's data has come, then run "
             "again, or with --force to go on without it",
             text_count(load->sql->pool, read, "row"), read == 1 ? "was" : "were",
             text_join(load->sql->pool, origins, ", "), step->min_rows);
}

/* History that is older than the resolution may end within a day, whose snapshots then correct that time. The midnight
 * itself names the day, whatever the hour of its snapshot. */
static Instant snapshot_time(const Load *load, Table *table, Instant time)
{
    if (!table->day_zone || load->step->changes)
        return time;
    Progress *progress = &table->progress;
    const Instant cut = days_cut(load->sql, table, time);
    const Instant taken_as = progress->snapshot_at <= time ? MAX(cut, progress->snapshot_at) : cut;
    if (taken_as == progress->snapshot_at && cut < time && time < progress->snapshot_taken && !load->force)
        sql_fail(load->sql,
                 "this snapshot is as of %s, older than that day's last one, of %s, whose place it would take; %s, or "
                 "run with --force",
                 instant_text(load->sql->pool, time), instant_text(load->sql->pool, progress->snapshot_taken),
                 step_has_dated_snapshots(load->step) ? "move the file away" : "give a later --as-of");
    if (taken_as >= progress->snapshot_at)
        progress->snapshot_taken = time;
    return taken_as;
}

static void end_round(Intake *intake)
{
    g_clear_pointer(&intake->round, pool_free);
}

/* Years of dated snapshots need no more memory than one. */
static void begin_round(Intake *intake)
{
    Load *load = intake->load;
    if (!intake->has_landed)
        pool_own((intake->outer = load->sql)->pool, intake, (GDestroyNotify)end_round);
    end_round(intake);
    intake->round = pool_new();
    load->sql = sql_round(intake->outer, intake->round, intake->has_landed);
    intake->has_landed = TRUE;
}

/* A <present> may find rows missing even where there is nothing new to read. */
Landed *intake_next(Intake *intake, DescribeEasyRows easy_rows)
{
    Load *load = intake->load;
    Extract *extract = intake->extract;
    Instant as_of = load->as_of;
    const gboolean is_due = intake->next_part < extract_parts(extract) || (load->step->present && !intake->has_landed);
    if (!sql_ok(load->sql) || !intake->table || !is_due)
        return NULL;
    begin_round(intake);
    if (step_has_dated_snapshots(load->step))
        extract = next_snapshot(intake, &as_of);
    else
        intake->next_part = extract_parts(extract);
    load->blame = ((const Source *)load->step->sources->pdata[0])->place;
    as_of = snapshot_time(load, intake->table, as_of);
    if (!sql_ok(load->sql))
        return NULL;
    Landed *landed = land_extract(extract, intake->table, as_of, easy_rows);
    present_filter_old_rows(landed);
    landed->more_follow = intake->next_part < extract_parts(intake->extract);
    if (!landed->more_follow)
        check_min_rows(load);
    return sql_ok(load->sql) ? landed : NULL;
}

void intake_close(const Intake *intake)
{
    if (!intake->has_landed)
        check_min_rows(intake->load);
    if (intake->table)
        extract_finish(intake->extract, intake->table);
}
