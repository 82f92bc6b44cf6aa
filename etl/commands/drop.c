/* `drop`. */
#include "etl/commands/commands.h"
#include "etl/run/run.h"
#include "warehouse/writes/schema.h"
#include "warehouse/writes/views.h"

typedef struct {
    Work work;
    const Call *call;
    const char **outcomes; /* one for each of the call's arguments */
} Dropping;

static void check_dependents(const Sql *sql, const Catalog *catalog, const Table *table, const GPtrArray *names)
{
    const GPtrArray *dependents = array_concat(sql->pool, catalog_referrers(sql->pool, catalog, table),
                                               catalog_watchers(sql->pool, catalog, table));
    FOR_EACH (const Table, dependent, dependents)
        if (name_index(names, dependent->name) < 0)
            sql_fail(sql, "%s cannot be dropped while %s points at it; name both, or keep it", table->name,
                     dependent->name);
    FOR_EACH (const Table, feed, catalog->tables) {
        const GPtrArray *holders = catalog_key_holders(sql->pool, catalog, feed, table);
        FOR_EACH (const Column, column, holders)
            if (feed->progress.has_events && column->history == HISTORY_VERSION && name_index(names, feed->name) < 0)
                sql_fail(sql,
                         "%s cannot be dropped, as the removed lookup %s still tells versions of %s apart; name both, "
                         "or keep it",
                         table->name, column->name, feed->name);
    }
}

/* A dimension's current view goes with it. */
static void drop_views_above(const Sql *sql, const Catalog *catalog, const char *name, const GPtrArray *names)
{
    const Table *table = catalog_entry(catalog, name);
    const GPtrArray *above = views_above(sql, catalog, name);
    for (guint i = above->len; i-- > 0;) {
        const View *view = above->pdata[i];
        if (name_index(names, view->name) < 0 && !(table && table->id == view->table_id))
            sql_fail(sql, "%s cannot be dropped while the view %s reads it; name both, or keep it", name, view->name);
        view_drop(sql, catalog, view->name);
    }
}

static const char *drop_table(const Call *call, const Sql *sql, Catalog *catalog, const char *name)
{
    const Step *step = job_step(call->job, name, NULL);
    const Table *table = catalog_find(catalog, name);
    if (step && step->table->kind == TABLE_STAGE) {
        scratch_drop(sql, step->table);
        return "dropped";
    }
    drop_views_above(sql, catalog, name, call->arguments);
    if (table)
        check_dependents(sql, catalog, table, call->arguments);
    catalog_drop(sql, catalog, name);
    if (table)
        scratch_drop(sql, table_new(sql->pool, table->name, TABLE_LANDING));
    return !table ? "not loaded" : table->adopted ? "kept, as it was adopted; its state is removed" : "dropped";
}

static gboolean is_looked_up(const Sql *sql, const Catalog *catalog, const char *name)
{
    const Table *table = catalog_find(catalog, name);
    return table && catalog_referrers(sql->pool, catalog, table)->len > 0;
}

/* A dimension waits for the tables that look it up, as a user's foreign key needs. */
static void perform(Work *work, Catalog *catalog)
{
    const Dropping *dropping = (Dropping *)work;
    const GPtrArray *names = dropping->call->arguments;
    const GPtrArray *views = views_list(work->sql, catalog);
    FOR_EACH (const View, view, views) {
        const int index = name_index(names, view->name);
        if (index < 0)
            continue;
        drop_views_above(work->sql, catalog, view->name, names);
        view_drop(work->sql, catalog, view->name);
        dropping->outcomes[index] = "dropped";
    }
    for (guint round = 1; round <= names->len; round++)
        for (guint i = 0; i < names->len; i++)
            if (!dropping->outcomes[i] && (round == names->len || !is_looked_up(work->sql, catalog, names->pdata[i])))
                dropping->outcomes[i] = drop_table(dropping->call, work->sql, catalog, names->pdata[i]);
}

/* A table whose step has left the job can be dropped too. */
static void check_names(Call *call, const Run *run)
{
    const Sql *sql = state_scope(call->pool, run->warehouse, &call->error);
    FOR_EACH (const char, name, call->arguments)
        if (!call->error && !catalog_find(run->catalog, name) && !views_find(sql, run->catalog, name) && !call->error)
            job_step(call->job, name, &call->error);
}

void command_drop(Call *call)
{
    Run run;
    const char **outcomes = POOL_NEW(call->pool, const char *, call->arguments->len);
    if (!call->options.force)
        error_set(&call->error, ERROR_USAGE,
                  "this removes %s with all history, which cannot be extracted again; add --force to go ahead",
                  text_join(call->pool, call->arguments, ", "));
    if (run_open(&run, call))
        check_names(call, &run);
    run_alone(&run, RUN_DROP, pool_printf(call->pool, "drop %s", text_join(call->pool, call->arguments, ", ")),
              &(Dropping){{.perform = perform}, call, outcomes}.work);
    run_close(&run, call->error ? STATUS_FAILED : STATUS_OK);
    if (call->error || (call->options.quiet && !call->options.json))
        return;
    Sheet *sheet = sheet_new(call->pool, call->form, text_split(call->pool, "table, outcome"));
    for (guint i = 0; i < call->arguments->len; i++)
        sheet_add_strings(sheet, (const char *const[]){call->arguments->pdata[i], outcomes[i]}, NULL);
    sheet_end(sheet);
}
