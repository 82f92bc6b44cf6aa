/* One step of a run: its rules, its retries, and what it says. */
#include "dims/dims.h"
#include "dims/members/calendar.h"
#include "etl/run/run.h"
#include "facts/aggregates/aggregate.h"
#include "facts/facts.h"
#include "staging/edits.h"
#include "staging/plain_table.h"
#include "staging/stages.h"
#include "warehouse/writes/retention.h"
#include "warehouse/writes/sides.h"
#include "warehouse/writes/views.h"

typedef struct {
    Work work;
    Load load;
    Pool *lasting; /* outlives the step */
    const Turn *turn;
    int most_retries;
    const Step *stale;
} StepWork;

static void apply_rules(Load *load)
{
    switch (load->step->table->kind) {
    case TABLE_CALENDAR:
        calendar_load(load);
        break;
    case TABLE_TYPE1:
    case TABLE_TYPE2:
        dimension_load(load, facts_repoint);
        break;
    case TABLE_AGGREGATE:
        aggregate_load(load);
        break;
    case TABLE_VIEW:
        view_keep(load->sql, load->catalog, view_of_step(load->sql->pool, load->step));
        break;
    default:
        (load->step->table->kind == TABLE_FACT || load->step->mode == MODE_MERGE ? fact_load : plain_table_load)(load);
    }
    checks_apply(load);
}

static void warn(const Load *load, const char *message)
{
    console_warn("%s:%d: %s: %s", load->step->place.file, load->step->place.line, load->step->name, message);
    if (load->warnings && !g_ptr_array_find_with_equal_func(load->warnings, message, g_str_equal, NULL))
        g_ptr_array_add(load->warnings, g_strdup(message));
}

static void show_progress(const Load *load, const char *phase, gint64 rows, double fraction)
{
    console_progress(load->step->name, phase, rows, fraction);
}

static void show_reject(Slice place, Slice cause)
{
    console_error("%.*s: %.*s", (int)place.length, place.text, (int)cause.length, cause.text);
}

static Shortcuts read_shortcuts(void)
{
    const char *setting = g_getenv("STARLOAD_SHORTCUTS");
    return name_equal(setting, "on") ? SHORTCUTS_ON : name_equal(setting, "off") ? SHORTCUTS_OFF : SHORTCUTS_WHEN_LARGE;
}

/* Each crash that a retry outlives may empty the stages again. */
static void check_refill(const StepWork *step)
{
    const Sql *sql = step->load.sql;
    const gboolean has_tried_enough =
        step->turn->refills >= (int)step->turn->step->staged->len * (step->most_retries + 1);
    for (const Turn *turn = step->turn; turn; turn = turn->reader)
        if (turn->step == step->stale)
            sql_fail(sql,
                     "the stage %s would have to be filled before itself; a stage keeps nothing from run to run, so "
                     "read a table in its place",
                     step->stale->name);
    if (has_tried_enough)
        sql_fail(sql, "the stage %s keeps being emptied; check the server, and run again", step->stale->name);
}

static void perform(Work *work, Catalog *catalog)
{
    StepWork *step = (StepWork *)work;
    Load *load = &step->load;
    Outcome *outcome = work->outcome;
    load->catalog = catalog;
    step->stale = stages_find_stale(load);
    work->is_put_off = step->stale != NULL;
    if (step->stale)
        check_refill(step);
    if (step->stale || !sql_ok(load->sql))
        return;
    edits_rename(load);
    run_migrate(load);
    past_note_load(catalog, load->step->table);
    const Table *stored = table_is_uncatalogued(load->step->table) ? NULL : catalog_find(catalog, load->step->name);
    if (stored)
        table_expect_load(load->sql, catalog, stored);
    if (sql_ok(load->sql))
        stages_note_filling(load, apply_rules);
    outcome->message = load->deeds->len > 0 ? text_join(step->lasting, load->deeds, "\n") : NULL;
    outcome->counts = load->counts;
    outcome->counts.rejected = rejects_count(load->rejects);
    outcome->watermark = load->reached->len > 0 ? text_join(step->lasting, load->reached, ", ") : NULL;
    outcome->seconds = work_seconds(work);
}

static void report_failure(Run *run, const StepWork *step, const GError *error)
{
    const Place blame = step->load.blame;
    const char *message =
        pool_printf(step->lasting, "%s:%d: %s: %s", blame.file, blame.line, step->work.outcome->step, error->message);
    console_error("%s", message);
    run_log_failure(run, &step->work, message);
}

static int retries_for(const Run *run, const Step *step)
{
    const GPtrArray *sources =
        step->present ? array_concat(run->call->pool, step->sources, step->present) : step->sources;
    int retries = run->call->job->warehouse.retries;
    FOR_EACH (const Source, source, sources)
        retries = MAX(retries, source->connection ? source->connection->retries : 0);
    return retries;
}

static gint64 rejected_so_far(const Run *run, const Outcome *outcome)
{
    gint64 count = 0;
    FOR_EACH (const Outcome, earlier, run->outcomes)
        count += earlier != outcome && earlier->step == outcome->step ? earlier->counts.rejected : 0;
    return count;
}

Load run_load(const Run *run, const Step *step, Sql *sql)
{
    const Options *options = &run->call->options;
    return (Load){.job = run->call->job,
                  .step = step,
                  .sql = sql,
                  .catalog = run->catalog,
                  .as_of = run->call->as_of,
                  .extent = options->full ? EXTENT_FULL : EXTENT_NEW,
                  .force = options->force,
                  .backfills = options->backfill,
                  .migrates = options->migrate,
                  .reached = pool_array(sql->pool),
                  .warnings = run->outcomes->len > 0
                                  ? ((const Outcome *)run->outcomes->pdata[run->outcomes->len - 1])->warnings
                                  : NULL,
                  .deeds = pool_array(sql->pool),
                  .shortcuts = read_shortcuts(),
                  .blame = step->place,
                  .warn = warn,
                  .progress = show_progress};
}

const Step *run_step(Run *run, Turn *turn, Outcome *outcome)
{
    const Step *step = turn->step;
    const Options *options = &run->call->options;
    const gint64 began = g_get_monotonic_time();
    for (;; turn->retries++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Pool) pool = pool_new();
        Load load = run_load(run, step, state_scope(pool, run->warehouse, &error));
        load.rejects = rejects_new(pool, run->number, step->name, rejected_so_far(run, outcome));
        /* A commit whose answer was lost keeps what its checks have found. */
        if (!run->is_in_doubt)
            outcome->checks = checks_unrun(run->call->pool, step);
        load.check_results = outcome->checks;
        StepWork work = {{load.sql, outcome, load.rejects, FALSE, perform, began, 0},
                         load,
                         run->call->pool,
                         turn,
                         retries_for(run, step),
                         NULL};
        run_commit(run, &work.work);
        console_end_progress();
        if (error_is(error, ERROR_PASSING) && turn->retries < work.most_retries) {
            g_ptr_array_add(outcome->warnings, g_strdup_printf("the step was tried again:\n%s", error->message));
            if (run_pause(run, step->name, turn->retries, &error))
                continue;
        }
        if (work.stale && !error)
            return work.stale;
        if (options->dry_run)
            rejects_visit(load.rejects, show_reject);
        outcome->seconds = work_seconds(&work.work);
        if (error)
            report_failure(run, &work, error);
        else if (outcome->counts.rejected > 0)
            LOAD_WARN(&load, "%" G_GINT64_FORMAT " bad row%s let pass%s", outcome->counts.rejected,
                      outcome->counts.rejected == 1 ? " was" : "s were",
                      options->dry_run ? "" : "; `starload rejects` lists them");
        return NULL;
    }
}
