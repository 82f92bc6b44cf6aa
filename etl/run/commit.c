/* The one way to commit: with a lost answer looked into, and with an entry in the run log. */
#include "core/sql_text.h"
#include "etl/run/run.h"
#include "warehouse/writes/schema.h"

#include <math.h>

static const double LONGEST_PAUSE_SECONDS = 60;

static void run_disconnect(Run *run)
{
    g_clear_pointer(&run->warehouse, warehouse_close);
    run->catalog = NULL;
}

static gboolean run_connect(Run *run, GError **error)
{
    if (!run->warehouse)
        run->warehouse =
            call_open_warehouse(run->call, run->call->options.dry_run ? ACCESS_TRIAL : ACCESS_WRITE, error);
    if (run->warehouse && !run->catalog) {
        run->catalog = catalog_open(state_scope(run->memory, run->warehouse, error));
        run->catalog->run = run->number;
    }
    if (*error)
        run_disconnect(run);
    return !*error;
}

static int place_of(const Run *run, const Work *work)
{
    guint index = 0;
    g_ptr_array_find(run->outcomes, work->outcome, &index);
    return (int)index + 1;
}

static void roll_back(Run *run)
{
    run->catalog = NULL;
    if (run->warehouse && !warehouse_rollback(run->warehouse))
        run_disconnect(run);
}

/* A commit whose answer was lost may have been made all the same. */
static gboolean was_committed(Run *run, const Work *work, GError **error)
{
    if (!run->is_in_doubt || !run_connect(run, error))
        return FALSE;
    const gboolean is_logged =
        runlog_has_step(state_scope(work->sql->pool, run->warehouse, error), run->number, place_of(run, work));
    run->is_in_doubt = *error != NULL;
    if (*error)
        roll_back(run);
    return is_logged;
}

/* Moves the catalog out of the work's pool, which is about to go. */
static void keep_catalog(Run *run)
{
    Pool *before = run->memory;
    run->memory = pool_new();
    if (run->catalog)
        run->catalog = catalog_move(run->memory, run->catalog);
    pool_free(before);
}

gboolean run_pause(Run *run, const char *what, int retries, GError **error)
{
    const double pause = MIN(ldexp(1, retries), LONGEST_PAUSE_SECONDS);
    console_warn("%s: %s. Trying again in %g s.", what, (*error)->message, pause);
    run->has_retried = TRUE;
    g_clear_error(error);
    return interrupt_sleep(pause, error);
}

static gboolean connect_first(Run *run)
{
    Call *call = run->call;
    for (int retries = 0; !run_connect(run, &call->error); retries++)
        if (!error_is(call->error, ERROR_PASSING) || retries == call->job->warehouse.retries ||
            !run_pause(run, call->job->name, retries, &call->error))
            return FALSE;
    return TRUE;
}

gboolean run_open(Run *run, Call *call)
{
    *run = (Run){.call = call, .outcomes = pool_array(call->pool), .memory = pool_new()};
    if (call->error || !connect_first(run))
        return FALSE;
    /* Only now is it sure that no other run will come before this one. */
    return call->options.as_of || call_set_time(call, g_get_real_time());
}

gboolean run_start(Run *run, RunKind kind)
{
    Call *call = run->call;
    if (call->error)
        return FALSE;
    run->number = runlog_start(state_scope(run->memory, run->warehouse, &call->error), kind, call->job->name,
                               call->as_of, run->follows);
    run->catalog->run = run->number;
    run->has_started = !call->error;
    return run->has_started;
}

Outcome *run_add_outcome(Run *run, const char *name)
{
    Outcome *outcome = POOL_NEW(run->call->pool, Outcome, 1);
    outcome->step = name;
    outcome->checks = pool_array(run->call->pool);
    outcome->warnings =
        pool_own(run->call->pool, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(run->outcomes, outcome);
    return outcome;
}

/* TRUE if it got as far as asking for the commit. */
static gboolean commit_with_log(const Run *run, const Sql *sql, const Work *work)
{
    if (!run->call->options.dry_run && (!work->is_put_off || work->outcome->status == STATUS_FAILED)) {
        if (work->rejects)
            rejects_save(sql, work->rejects);
        for (int place = place_of(run, work); place <= (int)run->outcomes->len; place++)
            runlog_step(sql, run->number, place, run->outcomes->pdata[place - 1]);
    }
    if (!sql_ok(sql))
        return FALSE;
    warehouse_commit(sql->warehouse, sql->error);
    return TRUE;
}

const View *view_of_step(Pool *pool, const Step *step)
{
    View *view = POOL_NEW(pool, View, 1);
    *view = (View){step->name, sql_bare(pool, step->query), step->table->description, 0};
    return view;
}

static const GPtrArray *views_of_job(Pool *pool, const Job *job)
{
    GPtrArray *views = pool_array(pool);
    FOR_EACH (const Step, step, job->steps)
        if (step->query)
            array_add(views, view_of_step(pool, step));
    return views;
}

static void attempt(Run *run, Work *work)
{
    Sql *sql = work->sql;
    if (was_committed(run, work, sql->error) || *sql->error || !run_connect(run, sql->error))
        return;
    sql->warehouse = run->warehouse;
    run->has_failed_commit = FALSE;
    run->catalog->place = place_of(run, work);
    run->catalog->job_views = views_of_job(sql->pool, run->call->job);
    if (warehouse_begin(run->warehouse, sql->error))
        work->perform(work, run->catalog);
    catalog_save(sql, run->catalog);
    const gboolean reached_commit = commit_with_log(run, sql, work);
    if (sql_ok(sql))
        return;
    roll_back(run);
    g_autoptr(GError) unanswered = NULL;
    run->has_failed_commit = run->is_in_doubt = reached_commit && !run->call->options.dry_run;
    if (was_committed(run, work, &unanswered))
        g_clear_error(sql->error);
}

void run_commit(Run *run, Work *work)
{
    attempt(run, work);
    keep_catalog(run);
}

double work_seconds(const Work *work)
{
    return round((double)(g_get_monotonic_time() - work->began) / G_TIME_SPAN_MILLISECOND) / 1000;
}

void run_log_failure(Run *run, const Work *work, const char *message)
{
    g_autoptr(GError) error = NULL;
    Outcome *outcome = work->outcome;
    outcome->status = STATUS_FAILED;
    outcome->counts = (Counts){.read = outcome->counts.read, .rejected = outcome->counts.rejected};
    outcome->watermark = NULL;
    outcome->message = pool_copy(run->call->pool, message);
    const gboolean was_in_doubt = run->is_in_doubt;
    run->is_in_doubt = FALSE;
    if (error_is(*work->sql->error, ERROR_INTERRUPTED)) {
        run->is_interrupted = TRUE;
        interrupt_clear();
    }
    if (run->call->options.dry_run)
        return;
    if (run_connect(run, &error) && warehouse_begin(run->warehouse, &error))
        commit_with_log(run, state_scope(work->sql->pool, run->warehouse, &error), work);
    /* A commit that SQLite has written but could not sync comes to light later, unless another takes its place. */
    if (was_in_doubt || (error && run->has_failed_commit))
        console_warn("%s may have been committed all the same; `starload status` will tell", outcome->step);
    if (!error)
        return;
    roll_back(run);
    if (!error_is(error, ERROR_INTERRUPTED))
        console_warn("the failure of %s could not be logged: %s", outcome->step, error->message);
}

static void log_end(Run *run, Status status)
{
    g_autoptr(GError) error = NULL;
    if (run->call->options.dry_run)
        return;
    interrupt_clear();
    if (run->warehouse || run_connect(run, &error)) {
        const Sql *sql = state_scope(run->memory, run->warehouse, &error);
        for (guint i = 0; i < run->outcomes->len; i++)
            if (((const Outcome *)run->outcomes->pdata[i])->status == STATUS_SKIPPED)
                runlog_step(sql, run->number, (int)i + 1, run->outcomes->pdata[i]);
        runlog_end(sql, run->number, status);
    }
    if (error)
        console_warn("the end of the run could not be logged, so `status` will show it as killed: %s", error->message);
}

void run_close(Run *run, Status status)
{
    if (run->has_started)
        log_end(run, status);
    run_disconnect(run);
    g_clear_pointer(&run->memory, pool_free);
}
