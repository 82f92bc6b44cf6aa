/* `run` and `dim load`: the steps in turn. */
#include "etl/run/run.h"

/* Why the step cannot run, or NULL. `stage` is the outcome of one that was just loaded for it, if any. */
static const char *reason_to_skip(const Run *run, const Step *step, const Outcome *stage)
{
    Pool *pool = run->call->pool;
    if (run->is_interrupted)
        return "the run was interrupted";
    if (stage && stage->status == STATUS_SKIPPED)
        return stage->message;
    FOR_EACH (const Outcome, earlier, run->outcomes)
        if (earlier->status == STATUS_FAILED &&
            (earlier == stage || step_waits_for(step, job_step(run->call->job, earlier->step, NULL))))
            return pool_printf(pool, "it depends on %s, which failed", earlier->step);
    return NULL;
}

/* A stage that the step needs, and that is not this run's, is loaded first as a step of its own. */
static const Outcome *take_turn(Run *run, Turn turn)
{
    for (const Outcome *stage = NULL;; turn.refills++) {
        Outcome *outcome = run_add_outcome(run, turn.step->name);
        outcome->checks = checks_unrun(run->call->pool, turn.step);
        outcome->message = reason_to_skip(run, turn.step, stage);
        outcome->status = outcome->message ? STATUS_SKIPPED : STATUS_OK;
        const Step *stale = outcome->message ? NULL : run_step(run, &turn, outcome);
        if (stale) {
            g_ptr_array_remove(run->outcomes, outcome);
            stage = take_turn(run, (Turn){.step = stale, .reader = &turn});
            continue;
        }
        if (outcome->status == STATUS_SKIPPED)
            console_note("%s: skipped, as %s", outcome->step, outcome->message);
        else if (!console_is_shown())
            console_note("%s: %s in %.2f s", outcome->step, STATUS_NAMES[outcome->status], outcome->seconds);
        return outcome;
    }
}

static Status run_steps(Run *run, const GPtrArray *steps)
{
    Status status = STATUS_OK;
    FOR_EACH (const Step, step, steps)
        status = take_turn(run, (Turn){.step = step})->status == STATUS_OK ? status : STATUS_FAILED;
    return status;
}

void command_run(Call *call)
{
    Run run;
    /* A wrong name is told without waiting for the warehouse. */
    if (!call->error)
        steps_choose(call);
    const gboolean has_started = run_open(&run, call) && run_follow_stored_sql(&run) && run_start(&run, RUN_LOAD);
    const Status status = has_started ? run_steps(&run, steps_choose(call)) : STATUS_FAILED;
    run_close(&run, status);
    outcomes_print(&run, status);
    run_notify(&run, status);
    call->status = status == STATUS_OK ? EXIT_DONE : EXIT_FAULT;
}

void command_dim_load(Call *call)
{
    const Step *step = call->error ? NULL : job_step(call->job, call->arguments->pdata[0], &call->error);
    if (step && !table_is_dimension(step->table))
        error_set(&call->error, ERROR_USAGE, "%s is not a dimension; load it with `starload run`", step->name);
    command_run(call);
}
