/* `check` and `verify`. */
#include "dims/dims.h"
#include "etl/commands/commands.h"
#include "facts/aggregates/aggregate.h"
#include "facts/facts.h"

void command_check(Call *call)
{
    if (call->options.json) {
        g_autofree char *message = call->error ? text_scrub(call->error->message) : NULL;
        g_auto(GStrv) lines = g_strsplit(message ? message : "", "\n", -1);
        yajl_gen writer = json_writer(call->pool);
        yajl_gen_map_open(writer);
        json_put_text(writer, "status", call->error ? "failed" : "ok");
        json_put_array(writer, "errors");
        for (char **line = lines; *line; line++)
            json_write_text(writer, *line);
        yajl_gen_array_close(writer);
        yajl_gen_map_close(writer);
        print_json(writer);
    } else if (!call->error && !call->options.quiet) {
        console_print("%s is valid: %u step%s.", call->job->path, call->job->steps->len,
                      text_plural(call->job->steps->len));
    }
}

GPtrArray *verify_job(const Job *job, const Visit *visit)
{
    GPtrArray *findings = pool_array(visit->sql->pool);
    FOR_EACH (const Step, step, job->steps) {
        const Table *table = step->table->kind == TABLE_STAGE ? NULL : catalog_find(visit->catalog, step->name);
        if (!table && step->table->kind != TABLE_STAGE)
            check_remark(visit->sql, findings, step->name, "not loaded yet");
        if (!table)
            continue;
        if (table_is_dimension(table))
            dimension_verify(visit->sql, visit->catalog, table, findings);
        if (table->kind != TABLE_AGGREGATE)
            fact_verify(visit->sql, visit->catalog, table, findings);
        else if (step->summaries)
            aggregate_verify(visit->sql, visit->catalog, step, findings);
    }
    return findings;
}

static void print_as_json(const Call *call, const GPtrArray *findings)
{
    yajl_gen writer = json_writer(call->pool);
    yajl_gen_map_open(writer);
    json_put_text(writer, "status", call->status == EXIT_DONE ? "ok" : "failed");
    json_put_array(writer, "findings");
    FOR_EACH (const Finding, finding, findings) {
        yajl_gen_map_open(writer);
        json_put_text(writer, "table", finding->table);
        json_put_text(writer, "kind", finding->is_fault ? "fault" : "remark");
        json_put_text(writer, "message", finding->rule);
        json_put_integer(writer, "count", finding->count);
        json_put_array(writer, "rows");
        FOR_EACH (const char, example, finding->examples)
            json_write_text(writer, example);
        yajl_gen_array_close(writer);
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

void command_verify(Call *call)
{
    Visit visit;
    const GPtrArray *findings = call_visit(call, ACCESS_READ, &visit) ? verify_job(call->job, &visit) : NULL;
    if (!findings || call->error)
        return;
    int faults = 0;
    FOR_EACH (const Finding, finding, findings)
        faults += finding->is_fault;
    call->status = faults ? EXIT_FAULT : EXIT_DONE;
    if (call->options.json) {
        print_as_json(call, findings);
        return;
    }
    FOR_EACH (const Finding, finding, findings)
        if (finding->is_fault || !call->options.quiet)
            print_finding(finding);
    if (faults)
        console_error("%d rule%s broken. Correct those rows, or restore the warehouse from a backup.", faults,
                      faults == 1 ? " is" : "s are");
    else if (!call->options.quiet)
        console_print("No faults found.");
}
