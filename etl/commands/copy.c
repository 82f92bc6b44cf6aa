/* `copy`. In the other warehouse it is a run of one commit. */
#include "etl/commands/commands.h"
#include "etl/run/run.h"
#include "warehouse/open.h"
#include "warehouse/writes/schema.h"

typedef struct {
    Work work;
    Run *run;
    Original original;
    GPtrArray *tables;
    gint64 latest_run;
} Copying;

static void add_with_dimensions(const Catalog *catalog, const Table *table, GPtrArray *tables)
{
    if (!table || g_ptr_array_find(tables, table, NULL))
        return;
    FOR_EACH (const Column, column, table->columns)
        if (column->dimension && !column->is_orphaned)
            add_with_dimensions(catalog, catalog_find(catalog, column->dimension), tables);
    array_add(tables, table);
}

/* An older format is brought up to date in a trial, which leaves the original as it is. */
static void open_original(Call *call, Original *original)
{
    Visit visit;
    const gboolean is_old = call_stored_format(call) < FORMAT_VERSION;
    if (!call->error && call_visit(call, is_old ? ACCESS_TRIAL : ACCESS_READ, &visit))
        *original = (Original){visit.sql, is_old ? catalog_open(visit.sql) : visit.catalog};
}

/* Where a reader has no instant of its own, there is one while no run is going. A killed run may await its rollback. */
static void check_standstill(const Copying *copying)
{
    const Sql *sql = copying->original.sql;
    if (warehouse_dialect(sql->warehouse)->reads_one_instant)
        return;
    const GPtrArray *runs = runlog_read(sql, copying->original.catalog, NULL, 1);
    FOR_EACH (const RunRecord, run, runs)
        if (sql_ok(sql) && (run->run != copying->latest_run || !run->ended))
            error_set(sql->error, ERROR_LOCKED,
                      "run %" G_GINT64_FORMAT " is writing the original, or was killed there; "
                      "copy when a run has ended",
                      run->run);
}

/* A job that is to be tried on the copy may have renamed some. */
static void choose_tables(Call *call, Copying *copying)
{
    const Catalog *catalog = copying->original.catalog;
    FOR_EACH (const Step, step, call->job->steps) {
        const Table *table = catalog_find(catalog, step->name);
        if (!table_is_uncatalogued(step->table))
            add_with_dimensions(catalog, table || !step->table->was ? table : catalog_find(catalog, step->table->was),
                                copying->tables);
    }
    if (copying->tables->len == 0)
        sql_fail(copying->original.sql, "none of the job's tables has been loaded; check its warehouse's address");
    copying->latest_run = runlog_latest(copying->original.sql);
    check_standstill(copying);
}

static void perform(Work *work, Catalog *catalog)
{
    const Copying *copying = (Copying *)work;
    catalog_create_copies(work->sql, catalog, &copying->original, copying->tables);
    FOR_EACH (const Table, table, copying->tables) {
        console_progress(table->name, "copying", 0, -1);
        const gint64 count = catalog_fill_copy(work->sql, catalog, &copying->original, table);
        run_report_table(copying->run, work, table, (Counts){.read = count, .inserted = count});
    }
    check_standstill(copying);
}

/* The job's password is for its own server alone. */
static void aim_at_copy(Call *call)
{
    const Options *options = &call->options;
    Job *job = POOL_NEW(call->pool, Job, 1);
    *job = *call->job;
    job->warehouse.url = options->to;
    job->warehouse.folder = pool_take(call->pool, g_get_current_dir());
    job->warehouse.schema = options->schema;
    job->warehouse.staging = options->staging ? options->staging : job->warehouse.staging;
    job->warehouse.password = NULL;
    call->job = job;
    call->is_elsewhere = TRUE;
}

static gboolean check_address(Call *call)
{
    const Options *options = &call->options;
    if (!options->to)
        return FAIL_AS(&call->error, ERROR_USAGE,
                       "name the other warehouse with --to URL, such as --to sqlite:copy.db");
    if (warehouse_check(&(WarehouseOptions){options->to, .schema = options->schema, .staging = options->staging},
                        &call->error))
        return TRUE;
    g_prefix_error(&call->error, "--to: ");
    return FALSE;
}

static void check_room(Call *call, const Catalog *catalog, const GPtrArray *tables)
{
    FOR_EACH (const Table, table, tables)
        if (!call->error && (catalog_exists(catalog, table->name) || catalog_entry(catalog, table->name)))
            error_set(&call->error, ERROR_FAILED,
                      "the other warehouse has a table %s already; copy to one that has none of the job's tables, or "
                      "remove them there with `starload drop`",
                      table->name);
}

/* A warehouse that was made for the copy goes again. */
static void leave_nothing(Run *run)
{
    g_autoptr(GError) error = NULL;
    interrupt_clear();
    if (!run->warehouse || !catalog_take_back(state_scope(run->call->pool, run->warehouse, &error), run->number))
        return;
    warehouse_abandon(run->warehouse);
    run->has_started = FALSE;
}

void command_copy(Call *call)
{
    Run run;
    Copying copying = {.work.perform = perform, .run = &run, .tables = pool_array(call->pool)};
    if (!call->error && check_address(call))
        open_original(call, &copying.original);
    if (!call->error && copying.original.catalog)
        choose_tables(call, &copying);
    if (!call->error)
        aim_at_copy(call);
    if (run_open(&run, call))
        check_room(call, run.catalog, copying.tables);
    /* The rows keep their RunId, which the runs to come must be above. */
    run.follows = copying.latest_run;
    run_alone(&run, RUN_COPY, "copy", &copying.work);
    if (call->error)
        leave_nothing(&run);
    run_end(&run);
}
