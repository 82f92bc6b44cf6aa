/* What `drop`, `undo`, `dim retract` and `erase` share. */
#include "etl/run/run.h"
#include "facts/aggregates/aggregate.h"

gboolean run_open_loaded(Run *run, Call *call)
{
    /* A writer would make an empty warehouse at a mistyped address. */
    call_stored_format(call);
    return run_open(run, call);
}

void run_alone(Run *run, RunKind kind, const char *name, Work *work)
{
    Call *call = run->call;
    if (!run_start(run, kind))
        return;
    work->sql = state_scope(call->pool, run->warehouse, &call->error);
    work->outcome = run_add_outcome(run, name);
    work->began = g_get_monotonic_time();
    run_commit(run, work);
    console_end_progress();
    if (!call->error)
        return;
    g_ptr_array_set_size(run->outcomes, 1);
    work->outcome->step = name;
    run_log_failure(run, work, call->error->message);
}

void run_report_table(Run *run, Work *work, const Table *table, Counts counts)
{
    Outcome *outcome = work->reported++ == 0 ? work->outcome : run_add_outcome(run, NULL);
    outcome->step = pool_copy(run->call->pool, table->name);
    outcome->counts = counts;
    outcome->seconds = work_seconds(work);
    work->began = g_get_monotonic_time();
}

gboolean run_refresh(const Run *run, const Work *work, const Table *aggregate, Counts *counts)
{
    const Step *step = job_step(run->call->job, aggregate->name, NULL);
    if (!step || !step->summarized)
        return FALSE;
    Load load = run_load(run, step, work->sql);
    aggregate_load(&load);
    *counts = load.counts;
    return TRUE;
}

void run_end(Run *run)
{
    const Status status = run->call->error ? STATUS_FAILED : STATUS_OK;
    run_close(run, status);
    outcomes_print(run, status);
}
