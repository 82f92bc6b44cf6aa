/* `run` and `dim load`: which steps run, in what order, and the run's own entry in the log. */
#include "etl/run/run.h"

static GPtrArray *choose_steps(Call *call)
{
    GPtrArray *named = pool_array(call->pool), *chosen = pool_array(call->pool);
    FOR_EACH (const char, name, call->arguments) {
        const Step *step = call->error ? NULL : job_step(call->job, name, &call->error);
        if (step && !step->load)
            error_set(&call->error, ERROR_USAGE, "%s is included with load=\"false\"; run it from %s", step->name,
                      step->place.file);
        array_add(named, step);
    }
    FOR_EACH (Step, step, call->job->steps)
        if (step->load && (named->len == 0 || g_ptr_array_find(named, step, NULL)))
            g_ptr_array_add(chosen, step);
    return chosen;
}

static Shortcuts read_shortcuts(void)
{
    const char *setting = g_getenv("STARLOAD_SHORTCUTS");
    return name_equal(setting, "on") ? SHORTCUTS_ON : name_equal(setting, "off") ? SHORTCUTS_OFF : SHORTCUTS_WHEN_LARGE;
}

/* Why the step cannot run, or NULL. */
static const char *reason_to_skip(const Run *run, const Step *step)
{
    if (run->is_interrupted)
        return "the run was interrupted";
    for (guint i = 0; i < run->outcomes->len; i++) {
        const Outcome *earlier = run->outcomes->pdata[i];
        if (earlier->status == STATUS_FAILED && step_waits_for(step, run->steps->pdata[i]))
            return pool_printf(run->call->pool, "it depends on %s, which failed", earlier->step);
    }
    return NULL;
}

static Status run_steps(Run *run)
{
    Status status = STATUS_OK;
    FOR_EACH (const Step, step, run->steps) {
        Outcome *outcome = POOL_NEW(run->call->pool, Outcome, 1);
        *outcome = (Outcome){.step = step->name, .message = reason_to_skip(run, step)};
        g_ptr_array_add(run->outcomes, outcome);
        if (outcome->message)
            outcome->status = STATUS_SKIPPED;
        else
            run_step(run, step, outcome);
        if (outcome->status == STATUS_SKIPPED)
            console_note("%s: skipped, as %s", step->name, outcome->message);
        else if (!console_is_shown())
            console_note("%s: %s in %.2f s", step->name, STATUS_NAMES[outcome->status], outcome->seconds);
        status = outcome->status == STATUS_OK ? status : STATUS_FAILED;
    }
    return status;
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

static gboolean start(Run *run)
{
    Call *call = run->call;
    if (call->error || !run_connect(run, &call->error))
        return FALSE;
    run->number = runlog_start(state_scope(run->memory, run->warehouse, &call->error), call->job->name, call->as_of);
    run->catalog->run = run->number;
    return !call->error;
}

void command_run(Call *call)
{
    Run run = {.call = call, .outcomes = pool_array(call->pool), .shortcuts = read_shortcuts(), .memory = pool_new()};
    Status status = STATUS_FAILED;
    if (!call->error)
        run.steps = choose_steps(call);
    if (start(&run)) {
        status = run_steps(&run);
        log_end(&run, status);
    }
    run_disconnect(&run);
    pool_free(run.memory);
    outcomes_print(&run, status);
    call->status = status == STATUS_OK ? EXIT_DONE : EXIT_FAULT;
}

void command_dim_load(Call *call)
{
    const Step *step = call->error ? NULL : job_step(call->job, call->arguments->pdata[0], &call->error);
    if (step && !table_is_dimension(step->table))
        error_set(&call->error, ERROR_USAGE, "%s is not a dimension; load it with `starload run`", step->name);
    command_run(call);
}
