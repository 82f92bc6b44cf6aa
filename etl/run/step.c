/* One step of a run: its commit, its retries, and what is kept when it fails. */
#include "etl/run/run.h"
#include "facts/facts.h"

#include "staging/plain_table.h"

#include <math.h>

static const double LONGEST_PAUSE_SECONDS = 60;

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
    default:
        (load->step->table->kind == TABLE_FACT || load->step->mode == MODE_MERGE ? fact_load : plain_table_load)(load);
    }
}

static void warn(const Load *load, const char *message)
{
    console_warn("%s:%d: %s: %s", load->step->place.file, load->step->place.line, load->step->name, message);
}

static void show_progress(const Load *load, const char *phase, gint64 rows, double fraction)
{
    console_progress(load->step->name, phase, rows, fraction);
}

static void show_reject(Slice place, Slice cause)
{
    console_error("%.*s: %.*s", (int)place.length, place.text, (int)cause.length, cause.text);
}

gboolean run_connect(Run *run, GError **error)
{
    if (!run->warehouse)
        run->warehouse =
            call_open_warehouse(run->call, run->call->options.dry_run ? ACCESS_TRIAL : ACCESS_WRITE, error);
    if (run->warehouse && !run->catalog) {
        run->catalog = catalog_read(state_scope(run->memory, run->warehouse, error));
        run->catalog->run = run->number;
    }
    if (*error)
        run_disconnect(run);
    return !*error;
}

void run_disconnect(Run *run)
{
    g_clear_pointer(&run->warehouse, warehouse_close);
    run->catalog = NULL;
}

static double seconds_since(gint64 began)
{
    return round((double)(g_get_monotonic_time() - began) / G_TIME_SPAN_MILLISECOND) / 1000;
}

static int place_of(const Run *run)
{
    return (int)run->outcomes->len;
}

/* TRUE if it got as far as asking for the commit. */
static gboolean log_outcome(const Run *run, const Sql *sql, Rejects *rejects, const Outcome *outcome)
{
    if (!run->call->options.dry_run) {
        rejects_save(sql, rejects);
        runlog_step(sql, run->number, place_of(run), outcome);
    }
    if (!sql_ok(sql))
        return FALSE;
    warehouse_commit(sql->warehouse, sql->error);
    return TRUE;
}

static void undo(Run *run)
{
    run->catalog = NULL;
    if (run->warehouse && !warehouse_rollback(run->warehouse))
        run_disconnect(run);
}

/* A commit whose answer was lost may have been made all the same. */
static gboolean was_committed(Run *run, Pool *pool, GError **error)
{
    if (!run->is_in_doubt || !run_connect(run, error))
        return FALSE;
    const gboolean is_logged = runlog_has_step(state_scope(pool, run->warehouse, error), run->number, place_of(run));
    run->is_in_doubt = *error != NULL;
    if (*error)
        undo(run);
    return is_logged;
}

static void attempt(Run *run, Load *load, Outcome *outcome, gint64 began)
{
    Sql *sql = load->sql;
    if (was_committed(run, sql->pool, sql->error) || *sql->error || !run_connect(run, sql->error))
        return;
    sql->warehouse = run->warehouse;
    load->catalog = run->catalog;
    if (warehouse_begin(run->warehouse, sql->error))
        apply_rules(load);
    catalog_save(sql, run->catalog);
    const Table *table = catalog_find(run->catalog, load->step->name);
    outcome->counts = load->counts;
    outcome->counts.rejected = rejects_count(load->rejects);
    outcome->watermark = table && sql_ok(sql) ? pool_copy(run->call->pool, table->progress.watermark) : NULL;
    outcome->seconds = seconds_since(began);
    const gboolean reached_commit = log_outcome(run, sql, load->rejects, outcome);
    if (sql_ok(sql))
        return;
    undo(run);
    g_autoptr(GError) unanswered = NULL;
    run->is_in_doubt = reached_commit && !run->call->options.dry_run;
    if (was_committed(run, sql->pool, &unanswered))
        g_clear_error(sql->error);
}

static void log_failure(Run *run, const Load *load, const Outcome *outcome)
{
    g_autoptr(GError) error = NULL;
    if (run->call->options.dry_run)
        return;
    if (run_connect(run, &error) && warehouse_begin(run->warehouse, &error))
        log_outcome(run, state_scope(load->sql->pool, run->warehouse, &error), load->rejects, outcome);
    if (!error)
        return;
    undo(run);
    if (!error_is(error, ERROR_INTERRUPTED))
        console_warn("the failure of %s could not be logged: %s", outcome->step, error->message);
}

static void report_failure(Run *run, const Load *load, Outcome *outcome, const GError *error)
{
    outcome->status = STATUS_FAILED;
    outcome->counts = (Counts){.read = outcome->counts.read, .rejected = outcome->counts.rejected};
    outcome->watermark = NULL;
    outcome->message = pool_printf(run->call->pool, "%s:%d: %s: %s", load->blame.file, load->blame.line, outcome->step,
                                   error->message);
    console_error("%s", outcome->message);
    if (run->is_in_doubt)
        console_warn("%s may have been committed all the same; `starload status` will tell", outcome->step);
    run->is_in_doubt = FALSE;
    if (error_is(error, ERROR_INTERRUPTED)) {
        run->is_interrupted = TRUE;
        interrupt_clear();
    }
    log_failure(run, load, outcome);
}

/* Moves the catalog out of the step's pool, which is about to go. */
static void keep_catalog(Run *run)
{
    Pool *before = run->memory;
    run->memory = pool_new();
    if (run->catalog)
        run->catalog = catalog_copy(run->memory, run->catalog);
    pool_free(before);
}

static int retries_for(const Run *run, const Step *step)
{
    return MAX(run->call->job->warehouse.retries, step->source.connection ? step->source.connection->retries : 0);
}

void run_step(Run *run, const Step *step, Outcome *outcome)
{
    const Options *options = &run->call->options;
    const gint64 began = g_get_monotonic_time();
    for (int tries = 0;; tries++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Pool) pool = pool_new();
        Load load = {.job = run->call->job,
                     .step = step,
                     .sql = state_scope(pool, run->warehouse, &error),
                     .as_of = run->call->as_of,
                     .full = options->full,
                     .force = options->force,
                     .shortcuts = run->shortcuts,
                     .rejects = rejects_new(pool, run->number, step->name),
                     .blame = step->place,
                     .warn = warn,
                     .progress = show_progress};
        attempt(run, &load, outcome, began);
        console_end_progress();
        keep_catalog(run);
        if (error_is(error, ERROR_PASSING) && tries < retries_for(run, step)) {
            const double pause = MIN(ldexp(1, tries), LONGEST_PAUSE_SECONDS);
            console_warn("%s: %s. Trying again in %g s.", step->name, error->message, pause);
            g_clear_error(&error);
            if (interrupt_sleep(pause, &error))
                continue;
        }
        if (options->dry_run)
            rejects_visit(load.rejects, show_reject);
        outcome->seconds = seconds_since(began);
        if (error)
            report_failure(run, &load, outcome, error);
        else if (outcome->counts.rejected > 0)
            LOAD_WARN(&load, "%" G_GINT64_FORMAT " bad row%s let pass%s", outcome->counts.rejected,
                      outcome->counts.rejected == 1 ? " was" : "s were",
                      options->dry_run ? "" : "; `starload rejects` lists them");
        return;
    }
}
