/* `verify`. */
#include "dims/dims.h"
#include "etl/commands/commands.h"
#include "etl/run/run.h"
#include "facts/aggregates/aggregate.h"
#include "facts/facts.h"
#include "warehouse/writes/links.h"
#include "warehouse/writes/views.h"

static void add_fault(const Sql *sql, GPtrArray *findings, const char *table, const char *rule)
{
    check_remark(sql, findings, table, rule);
    ((Finding *)findings->pdata[findings->len - 1])->is_fault = TRUE;
}

/* `dimension` is the one whose current view it is, or NULL. */
static void verify_view(const Visit *visit, const char *name, const Table *dimension, GPtrArray *findings)
{
    const Sql *outer = visit->sql;
    if (!views_find(outer, visit->catalog, name)) {
        check_remark(outer, findings, name, "not loaded yet");
        return;
    }
    const char *obstacle = view_obstacle(outer, name);
    if (obstacle)
        add_fault(outer, findings, name,
                  pool_printf(outer->pool, "the view cannot be read; run its step again: %s", obstacle));
    if (obstacle || !dimension)
        return;
    Sql *sql = sql_about(outer, dimension);
    const Table *view = table_new(sql->pool, name, TABLE_VIEW);
    sql_set_table(sql, "view", view);
    sql_set_verbatim(sql, "last", view_of_last_versions(sql, dimension));
    check_none(
        sql, findings, view, "the view does not show each member's last version; `starload drop` it, and run again",
        "SELECT {surrogate} FROM (SELECT {surrogate}, 1 AS starload_side FROM {view}\n"
        "  UNION ALL SELECT {surrogate}, -1 FROM ({last}) l) u GROUP BY {surrogate} HAVING sum(starload_side) <> 0");
}

static void verify_links(const Sql *sql, const Table *table, GPtrArray *findings)
{
    const GPtrArray *lacking = links_lacking(sql, table);
    FOR_EACH (const char, name, lacking)
        add_fault(sql, findings, table->name,
                  pool_printf(sql->pool, "%s has lost its index or its foreign key; run the step again", name));
}

Verdict verify_job(Job *job, const Visit *visit)
{
    GPtrArray *findings = pool_array(visit->sql->pool), *checks = pool_array(visit->sql->pool);
    job_follow_stored_sql(job, stored_sql_new(visit->sql, VIEWS_PLAIN));
    FOR_EACH (const Step, step, job->steps) {
        g_ptr_array_add(checks, checks_verify(visit, step, findings));
        const Table *table = table_is_uncatalogued(step->table) ? NULL : catalog_find(visit->catalog, step->name);
        if (step->query)
            verify_view(visit, step->name, NULL, findings);
        if (!table && !table_is_uncatalogued(step->table))
            check_remark(visit->sql, findings, step->name, "not loaded yet");
        if (!table)
            continue;
        verify_links(visit->sql, table, findings);
        if (step->current_view && table->kind == TABLE_TYPE2)
            verify_view(visit, step->current_view, table, findings);
        if (table_is_dimension(table))
            dimension_verify(visit->sql, visit->catalog, table, findings);
        if (table->kind != TABLE_AGGREGATE)
            fact_verify(visit->sql, visit->catalog, table, findings);
        else if (step->summaries)
            aggregate_verify(visit->sql, visit->catalog, step, findings);
    }
    return (Verdict){findings, checks};
}

static void print_as_json(const Call *call, const Verdict *verdict)
{
    yajl_gen writer = json_writer(call->pool);
    yajl_gen_map_open(writer);
    json_put_text(writer, "status", call->status == EXIT_DONE ? "ok" : "failed");
    json_put_array(writer, "findings");
    FOR_EACH (const Finding, finding, verdict->findings) {
        yajl_gen_map_open(writer);
        json_put_text(writer, "table", finding->table);
        json_put_text(writer, "kind", finding->is_fault ? "fault" : "remark");
        json_put_text(writer, "message", finding->rule);
        json_put_integer(writer, "count", finding->count);
        json_put_array(writer, "rows");
        FOR_EACH (const char, example, finding->examples)
            json_write_text(writer, pool_take(call->pool, text_scrub(example)));
        yajl_gen_array_close(writer);
        yajl_gen_map_close(writer);
    }
    yajl_gen_array_close(writer);
    json_put_array(writer, "steps");
    for (guint i = 0; i < verdict->checks->len; i++) {
        yajl_gen_map_open(writer);
        json_put_text(writer, "name", ((const Step *)call->job->steps->pdata[i])->name);
        check_results_put(writer, verdict->checks->pdata[i]);
        yajl_gen_map_close(writer);
    }
    yajl_gen_array_close(writer);
    yajl_gen_map_close(writer);
    print_json(writer);
}

static void print_finding(const Finding *finding)
{
    console_print("%s: %s", finding->table, finding->rule);
    FOR_EACH (const char, example, finding->examples)
        console_print("  %s", example);
    if (finding->count > finding->examples->len)
        console_print("  and %" G_GINT64_FORMAT " more", finding->count - finding->examples->len);
}

/* Those that do not hold are among the findings. */
static void print_other_checks(const Job *job, const Verdict *verdict)
{
    for (guint i = 0; i < verdict->checks->len; i++) {
        const GPtrArray *results = verdict->checks->pdata[i];
        FOR_EACH (const CheckResult, result, results)
            if (result->status == CHECK_OK || result->status == CHECK_SKIPPED)
                console_print("%s: the check \"%s\" %s", ((const Step *)job->steps->pdata[i])->name, result->name,
                              result->status == CHECK_OK
                                  ? "holds"
                                  : "is skipped, as it needs staging, a variable, or a table that is not loaded yet");
    }
}

void command_verify(Call *call)
{
    Visit visit;
    const Verdict verdict = call_visit(call, ACCESS_READ, &visit) ? verify_job(call->job, &visit) : (Verdict){0};
    const GPtrArray *findings = verdict.findings;
    if (!findings || call->error)
        return;
    int faults = 0;
    FOR_EACH (const Finding, finding, findings)
        faults += finding->is_fault;
    call->status = faults ? EXIT_FAULT : EXIT_DONE;
    if (call->options.json) {
        print_as_json(call, &verdict);
        return;
    }
    FOR_EACH (const Finding, finding, findings)
        if (finding->is_fault || !call->options.quiet)
            print_finding(finding);
    if (!call->options.quiet)
        print_other_checks(call->job, &verdict);
    if (faults)
        console_error("%d rule%s broken. Correct those rows, undo the run that wrote them, or restore a backup.",
                      faults, faults == 1 ? " is" : "s are");
    else if (!call->options.quiet)
        console_print("No faults found.");
}
