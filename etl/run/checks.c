/* A step's <check> elements: before its commit, and over the published tables. */
#include "etl/run/run.h"

GPtrArray *checks_unrun(Pool *pool, const Step *step)
{
    GPtrArray *results = pool_array(pool);
    FOR_EACH (const Check, check, step->checks) {
        CheckResult *result = POOL_NEW(pool, CheckResult, 1);
        *result = (CheckResult){check->name, CHECK_SKIPPED, 0};
        g_ptr_array_add(results, result);
    }
    return results;
}

static Finding *run_check(const Sql *sql, const Check *check, CheckResult *result)
{
    Finding *finding = check_find_as_written(sql, check->sql);
    result->rows = finding->count;
    result->status = !sql_ok(sql)          ? CHECK_FAILED
                     : finding->count == 0 ? CHECK_OK
                     : check->only_warns   ? CHECK_WARNED
                                           : CHECK_FAILED;
    finding->rule = pool_printf(sql->pool, "the check \"%s\" expects no rows, and finds %" G_GINT64_FORMAT, check->name,
                                finding->count);
    return finding;
}

/* A table may have no columns yet, and a night may have no rows to land. */
static gboolean can_run_in_step(const Load *load, const Check *check)
{
    const Warehouse *warehouse = load->sql->warehouse;
    return (warehouse_access(warehouse) != ACCESS_TRIAL || warehouse_dialect(warehouse)->has_transactions) &&
           (load->step->table->kind == TABLE_STAGE || catalog_find(load->catalog, load->step->name) ||
            catalog_exists(load->catalog, load->step->name)) &&
           (load->has_landed || !check->reads_own_landing);
}

void checks_apply(Load *load)
{
    const Sql *sql = load->sql;
    GPtrArray *failures = pool_array(sql->pool);
    for (guint i = 0; i < load->step->checks->len && sql_ok(sql); i++) {
        const Check *check = load->step->checks->pdata[i];
        CheckResult *result = load->check_results->pdata[i];
        if (!can_run_in_step(load, check))
            continue;
        LOAD_PHASE(load, "checking");
        const Finding *finding = run_check(sql, check, result);
        if (!sql_ok(sql) || (result->status == CHECK_FAILED && failures->len == 0))
            load->blame = check->place;
        if (!sql_ok(sql))
            g_prefix_error(sql->error, "the check \"%s\" cannot be run: ", check->name);
        else if (result->status == CHECK_WARNED)
            LOAD_WARN(load, "%s:%s", finding->rule, check_cite(sql->pool, finding));
        else if (result->status == CHECK_FAILED)
            array_add(failures, pool_printf(sql->pool, "%s:%s", finding->rule, check_cite(sql->pool, finding)));
    }
    if (failures->len > 0)
        sql_fail(sql,
                 "%s\nNothing of this step is published. Correct the data and run again, or add severity=\"warn\" to "
                 "the check to let it pass.",
                 text_join(sql->pool, failures, "\n"));
}

static gboolean can_run_alone(const Catalog *catalog, const Step *step, const Check *check)
{
    FOR_EACH (const Step, read, check->reads)
        if (!catalog_exists(catalog, read->name))
            return FALSE;
    return !check->reads_staging && !check->lacks_variable && step->table->kind != TABLE_STAGE &&
           catalog_exists(catalog, step->name);
}

GPtrArray *checks_verify(const Visit *visit, const Step *step, GPtrArray *findings)
{
    const Sql *sql = visit->sql;
    GPtrArray *results = checks_unrun(sql->pool, step);
    for (guint i = 0; i < step->checks->len && sql_ok(sql); i++) {
        const Check *check = step->checks->pdata[i];
        CheckResult *result = results->pdata[i];
        if (!can_run_alone(visit->catalog, step, check))
            continue;
        Finding *finding = run_check(sql, check, result);
        if (*sql->error && error_is(*sql->error, ERROR_FAILED)) {
            finding->rule = pool_printf(sql->pool, "the check \"%s\" cannot be run: %s", check->name,
                                        pool_take(sql->pool, text_scrub((*sql->error)->message)));
            g_clear_error(sql->error);
        }
        finding->table = step->name;
        finding->is_fault = result->status == CHECK_FAILED;
        if (result->status != CHECK_OK)
            g_ptr_array_add(findings, finding);
    }
    return results;
}
