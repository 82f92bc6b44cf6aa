/* `dim snapshots` and `dim retract`. */
#include "warehouse/state/snapshots.h"

#include "core/moment.h"
#include "dims/type2/type2.h"
#include "etl/commands/commands.h"
#include "etl/run/run.h"
#include "facts/facts.h"
#include "warehouse/writes/retention.h"

typedef struct {
    Work work;
    Run *run;
    const Step *step;
    Table *dimension;
    Instant time;
} Retracting;

static Table *versioned_dimension(Call *call, const Catalog *catalog)
{
    Table *dimension = call_dimension(call, catalog);
    if (dimension && dimension->kind != TABLE_TYPE2)
        error_set(
            &call->error, ERROR_USAGE,
            "%s keeps no history of its snapshots, as that needs scd=\"2\"; to take a load back, see `starload undo`",
            dimension->name);
    return call->error ? NULL : dimension;
}

void command_dim_snapshots(Call *call)
{
    Visit visit;
    const Table *dimension = call_dimension_step(call) && call_visit(call, ACCESS_READ, &visit)
                                 ? versioned_dimension(call, visit.catalog)
                                 : NULL;
    if (dimension)
        call_print_query(
            call, &visit,
            pool_printf(call->pool, "%s ORDER BY as_of", snapshots_query(visit.sql, visit.catalog, dimension)),
            FIT_NONE);
}

static void perform(Work *work, Catalog *catalog)
{
    const Retracting *retracting = (Retracting *)work;
    Load load = run_load(retracting->run, retracting->step, work->sql);
    past_note_load(catalog, retracting->step->table);
    type2_retract(&load, retracting->dimension, retracting->time, facts_repoint);
    run_report_table(retracting->run, work, retracting->dimension, load.counts);
}

void command_dim_retract(Call *call)
{
    Run run;
    Retracting retracting = {.work = {.perform = perform}, .run = &run};
    if (!call->error && call_dimension_step(call) && !instant_parse(call->arguments->pdata[1], &retracting.time))
        error_set(&call->error, ERROR_USAGE, "%s is not a time; write it as `starload dim snapshots` does",
                  text_cite(call->pool, slice_of(call->arguments->pdata[1])));
    if (run_open_loaded(&run, call))
        retracting.dimension = versioned_dimension(call, run.catalog);
    if (retracting.dimension) {
        retracting.step = call_dimension_step(call);
        const Load load = run_load(&run, retracting.step, state_scope(call->pool, run.warehouse, &call->error));
        retracting.time = type2_snapshot_at(&load, retracting.dimension, retracting.time);
        type2_check_retraction(&load, retracting.dimension, retracting.time);
    }
    run_alone(&run, RUN_RETRACT, "retract", &retracting.work);
    run_end(&run);
}
