/* `drop`. */
#include "etl/run/command.h"

static void check_dependents(const Visit *visit, const Table *table, const GPtrArray *names)
{
    Pool *pool = visit->sql->pool;
    const GPtrArray *dependents = array_concat(pool, catalog_referrers(pool, visit->catalog, table),
                                               catalog_watchers(pool, visit->catalog, table));
    FOR_EACH (const Table, dependent, dependents)
        if (name_index(names, dependent->name) < 0)
            sql_fail(visit->sql, "%s cannot be dropped while %s points at it; name both, or keep it", table->name,
                     dependent->name);
}

/* A table whose step has left the job can be dropped too. */
static const char *drop_table(Call *call, const Visit *visit, const char *name)
{
    const Step *step = job_step(call->job, name, NULL);
    const Table *table = catalog_find(visit->catalog, name);
    if (step && step->table->kind == TABLE_STAGE) {
        sql_drop(visit->sql, step->table);
        return "dropped";
    }
    if (table)
        check_dependents(visit, table, call->arguments);
    else if (!step && !call->error)
        job_step(call->job, name, &call->error);
    const char *outcome = !table           ? "not loaded"
                          : table->adopted ? "kept, as it was adopted; its state is removed"
                                           : "dropped";
    catalog_drop(visit->sql, visit->catalog, name);
    if (table)
        sql_drop(visit->sql, table_new(call->pool, table->name, TABLE_LANDING));
    return outcome;
}

void command_drop(Call *call)
{
    Visit visit;
    if (!call->options.force) {
        error_set(&call->error, ERROR_USAGE,
                  "this removes %s with all history, which cannot be extracted again; add --force to go ahead",
                  text_join(call->pool, call->arguments, ", "));
        return;
    }
    if (!call_visit(call, ACCESS_WRITE, &visit) || !warehouse_begin(visit.sql->warehouse, &call->error))
        return;
    GPtrArray *outcomes = pool_array(call->pool);
    FOR_EACH (const char, name, call->arguments)
        array_add(outcomes, drop_table(call, &visit, name));
    catalog_save(visit.sql, visit.catalog);
    if (call->error || !warehouse_commit(visit.sql->warehouse, &call->error)) {
        warehouse_rollback(visit.sql->warehouse);
        return;
    }
    if (call->options.quiet && !call->options.json)
        return;
    Sheet *sheet = sheet_new(call->pool, call->form, text_split(call->pool, "table, outcome"));
    for (guint i = 0; i < outcomes->len; i++)
        sheet_add_strings(sheet, (const char *const[]){call->arguments->pdata[i], outcomes->pdata[i]}, NULL);
    sheet_end(sheet);
}
