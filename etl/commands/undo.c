/* `undo`. */
#include "warehouse/past/undo.h"

#include "etl/commands/commands.h"
#include "etl/run/run.h"

typedef struct {
    Work work;
    Run *run;
    Undo undo;
} Undoing;

static void perform(Work *work, Catalog *catalog)
{
    const Undoing *undoing = (Undoing *)work;
    undo_apply(work->sql, catalog, &undoing->undo);
    FOR_EACH (Restoration, restoration, undoing->undo.restorations) {
        work->began = g_get_monotonic_time() - restoration->took;
        if (restoration->way == RESTORE_BY_REFRESH &&
            !run_refresh(undoing->run, work, restoration->table, &restoration->counts))
            console_warn("%s is not a step of this job, so it is stale until its own job runs",
                         restoration->table->name);
        run_report_table(undoing->run, work, restoration->table, restoration->counts);
    }
}

static gint64 read_number(Call *call)
{
    gint64 run = 0;
    if (!call->error && call->arguments->len > 0 &&
        !g_ascii_string_to_signed(call->arguments->pdata[0], 10, 1, G_MAXINT64, &run, NULL))
        error_set(&call->error, ERROR_USAGE, "%s is not the number of a run; `starload status` lists them",
                  text_cite(call->pool, slice_of(call->arguments->pdata[0])));
    return run;
}

void command_undo(Call *call)
{
    Run run;
    const gint64 number = read_number(call);
    Undoing undoing = {.work = {.perform = perform}, .run = &run};
    if (run_open_loaded(&run, call))
        undoing.undo = undo_plan(state_scope(call->pool, run.warehouse, &call->error), run.catalog,
                                 (UndoRequest){call->job->name, number, call->options.cascade});
    run.undone = undoing.undo.runs;
    run_alone(&run, RUN_UNDO, "undo", &undoing.work);
    run_end(&run);
}
