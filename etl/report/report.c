/* `report`: one page, with the last run first. */
#include "etl/report/report.h"

#include "dims/listing.h"
#include "etl/commands/commands.h"
#include "etl/output/file.h"
#include "etl/report/page.h"

#include <string.h>

enum { RUNS_CHARTED = 30, REJECTS_SHOWN = 10, LONGEST_CONTENT = 300 };
enum { AT_RUN, AT_STEP, AT_PLACE, AT_CAUSE, AT_CONTENT };

static const unsigned char STYLE[] = {
#include "etl/report/report.css.inc"
    0};

/* The policy forbids every request and script, whatever the page may hold. */
static void add_head(const Page *page)
{
    const char *name = page_text(page, page->job->name);
    page_add(page,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%s: starload "
             "report</title>\n",
             name);
    g_string_append_printf(page->html, "<style>\n%s</style>\n</head>\n<body>\n", STYLE);
    page_add(page, "<h1>%s <span class=\"quiet\">%s</span></h1>\n", name, page_text(page, page->job->description));
}

static void add_outcome(const Page *page, const Outcome *outcome)
{
    page_add(page, "<tr><td>");
    page_add_link(page, outcome->step);
    page_add(page, "</td><td class=\"status %s\">%s</td>", STATUS_NAMES[outcome->status],
             STATUS_NAMES[outcome->status]);
    for (size_t i = 0; i < COUNT_KINDS; i++)
        page_add(page, "<td class=\"number %s\">%s</td>", count_get(&outcome->counts, i) ? "" : "quiet",
                 page_number(page, count_get(&outcome->counts, i)));
    page_add(page, "<td class=\"number\">%.2f</td></tr>\n", outcome->seconds);
}

static void add_last_run(const Page *page, int faults)
{
    static const char *const verdicts[] = {[STATUS_OK] = "succeeded",        [STATUS_FAILED] = "failed",
                                           [STATUS_SKIPPED] = "was skipped", [STATUS_RUNNING] = "is still running",
                                           [STATUS_KILLED] = "was killed",   [STATUS_UNDONE] = "was undone"};
    if (page->runs->len == 0) {
        page_add(page, "<section class=\"verdict\"><h2>This job has not run yet</h2></section>\n");
        return;
    }
    const RunRecord *run = page->runs->pdata[0];
    gint64 rejected = 0;
    FOR_EACH (const Outcome, outcome, run->outcomes)
        rejected += outcome->counts.rejected;
    page_add(page,
             "<section class=\"verdict %s\"><h2>Run %" G_GINT64_FORMAT " %s</h2>\n<p>Started %.19s UTC, as of %.19s.",
             STATUS_NAMES[run->status], run->run, verdicts[run->status], run->started, run->as_of);
    if (rejected > 0)
        page_add(page, " <a href=\"#rejects\">%s bad row%s</a>.", page_number(page, rejected), text_plural(rejected));
    if (faults > 0)
        page_add(page, " <a href=\"#verify\" class=\"status failed\">%d broken rule%s</a>.", faults,
                 text_plural(faults));
    page_add(page, "</p>\n");
    FOR_EACH (const Outcome, outcome, run->outcomes)
        if (outcome->status == STATUS_FAILED)
            page_add(page, "<pre>%s</pre>\n", page_text(page, outcome->message));
    page_add(page, "</section>\n");
    page_open_table(page, "Step, Status, #Read, #Inserted, #Updated, #Expired, #Deleted, #Late, #Re-pointed, "
                          "#Rejected, #Unknown, #Filtered, #Seconds");
    FOR_EACH (const Outcome, outcome, run->outcomes)
        add_outcome(page, outcome);
    page_close_table(page);
}

static void add_dimensions(const Page *page)
{
    gboolean has_any = FALSE;
    FOR_EACH (const Step, step, page->job->steps) {
        const Table *table = page_loaded_table(page, step);
        if (!table || !table_is_dimension(table))
            continue;
        if (!has_any) {
            page_add(page, "<h2>Dimensions</h2>\n");
            page_open_table(page, "Dimension, Kind, #Current members, #Versions, #Late members");
        }
        has_any = TRUE;
        const Census census = dimension_census(page->visit->sql, table);
        page_add(page, "<tr><td>");
        page_add_link(page, step->name);
        page_add(page,
                 "</td><td>%s</td><td class=\"number\">%s</td><td class=\"number\">%s</td><td class=\"number "
                 "%s\">%s</td></tr>\n",
                 TABLE_KIND_NAMES[table->kind], page_number(page, census.members),
                 table->kind == TABLE_TYPE2 ? page_number(page, census.versions) : "",
                 census.late ? "status skipped" : "quiet", page_number(page, census.late));
    }
    if (has_any)
        page_close_table(page);
}

static void add_past(const Page *page)
{
    page_add(page, "<h2>The past</h2>\n");
    FOR_EACH (const RunRecord, run, page->runs)
        if (run->undone_by)
            page_add(page,
                     "<p class=\"status undone\">Run %" G_GINT64_FORMAT " was undone by run %" G_GINT64_FORMAT
                     ".</p>\n",
                     run->run, run->undone_by);
    page_open_table(page, "Table, Keep, #Changes kept from run");
    FOR_EACH (const Step, step, page->job->steps) {
        const char *from = kept_from(page->visit, step->name);
        if (!from)
            continue;
        page_add(page, "<tr><td>");
        page_add_link(page, step->name);
        page_add(page, "</td><td>%s</td><td class=\"number\">%s</td></tr>\n",
                 keep_text(page->pool, table_keep(page_loaded_table(page, step))), from);
    }
    page_close_table(page);
}

static const char *beginning(const Page *page, const char *content)
{
    const char *whole = page_text(page, content);
    return g_utf8_strlen(whole, -1) <= LONGEST_CONTENT
               ? whole
               : pool_printf(page->pool, "%s\u2026",
                             pool_take(page->pool, g_utf8_substring(whole, 0, LONGEST_CONTENT)));
}

/* FALSE if the step never had any. */
static gboolean add_rejects_of(const Page *page, Step *step)
{
    Sql *sql = sql_scope(page->visit->sql);
    GPtrArray *steps = pool_array(page->pool);
    g_ptr_array_add(steps, step);
    sql_set_verbatim(sql, "rejects", rejects_query(sql, steps, 0));
    sql_set_integer(sql, "shown", REJECTS_SHOWN);
    const GPtrArray *rows = sql_rows(sql, "{rejects} LIMIT {shown}");
    if (rows->len == 0)
        return FALSE;
    const gint64 count = sql_integer(sql, "SELECT count(*) FROM ({rejects}) r");
    page_add(page, "<h3>%s <span class=\"quiet\">%s in run %s%s</span></h3>\n", page_text(page, step->name),
             page_number(page, count), ((SqlRow *)rows->pdata[0])[AT_RUN],
             count > rows->len ? "; starload rejects lists them all" : "");
    page_open_table(page, "Place, Cause, Row");
    FOR_EACH (SqlRow, row, rows)
        page_add(page, "<tr><td>%s</td><td class=\"long\">%s</td><td class=\"long\"><code>%s</code></td></tr>\n",
                 page_text(page, row[AT_PLACE]), page_text(page, row[AT_CAUSE]), beginning(page, row[AT_CONTENT]));
    page_close_table(page);
    return TRUE;
}

static void add_rejects(const Page *page)
{
    gboolean has_any = FALSE;
    page_add(page, "<h2 id=\"rejects\">Rejects</h2>\n");
    FOR_EACH (Step, step, page->job->steps)
        has_any |= add_rejects_of(page, step);
    if (!has_any)
        page_add(page, "<p>No row has been rejected.</p>\n");
}

static void add_findings(const Page *page, const GPtrArray *findings, int faults)
{
    page_add(page, "<h2 id=\"verify\">Verify</h2>\n");
    if (faults == 0)
        page_add(page, "<p class=\"status ok\">No faults found.</p>\n");
    FOR_EACH (const Finding, finding, findings) {
        page_add(page, "<p class=\"%s\">%s: %s", finding->is_fault ? "status failed" : "quiet",
                 page_text(page, finding->table), page_text(page, finding->rule));
        if (finding->count > 0)
            page_add(page, " (%s row%s)</p>\n<pre>%s</pre>\n", page_number(page, finding->count),
                     text_plural(finding->count), page_text(page, text_join(page->pool, finding->examples, "\n")));
        else
            page_add(page, "</p>\n");
    }
}

static void write_page(const Page *page, const Verdict *verdict)
{
    const GPtrArray *findings = verdict->findings;
    int faults = 0;
    FOR_EACH (const Finding, finding, findings)
        faults += finding->is_fault;
    add_head(page);
    add_last_run(page, faults);
    page_add_checks(page, verdict->checks);
    page_add_stars(page);
    page_add_charts(page);
    page_add_trends(page);
    if (page->visit) {
        add_dimensions(page);
        add_rejects(page);
        add_findings(page, findings, faults);
        add_past(page);
    }
    page_add_columns(page);
    page_add(page, "<footer class=\"quiet\">Written by starload %s at %.19s UTC.</footer>\n</body>\n</html>\n",
             STARLOAD_VERSION, instant_text(page->pool, g_get_real_time()));
}

/* Yesterday's report is replaced; a job or a warehouse that is named by mistake is not. */
static gboolean check_output(Call *call)
{
    const char *output = call->options.output;
    if (!output)
        return FAIL_AS(&call->error, ERROR_USAGE, "report needs the name of the page to write, as in -o report.html");
    return !g_file_test(output, G_FILE_TEST_EXISTS) ||
           g_regex_match_simple("\\.html?$", output, G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
           FAIL_AS(&call->error, ERROR_USAGE,
                   "%s exists and is not an .html file, so it is not replaced; give -o another name", output);
}

static GPtrArray *read_loads(const Call *call, const Visit *visit)
{
    GPtrArray *loads = pool_array(call->pool);
    const GPtrArray *runs = runlog_read(visit->sql, visit->catalog, call->job->name, RUNS_CHARTED);
    FOR_EACH (const RunRecord, run, runs)
        if (run->kind == RUN_LOAD)
            array_add(loads, run);
    return loads;
}

void command_report(Call *call)
{
    if (!check_output(call))
        return;
    Visit visit;
    g_autoptr(GString) html = g_string_new(NULL);
    Page page = {call->pool, html, call->job, call_visit_log(call, &visit) ? &visit : NULL, NULL};
    page.runs = page.visit ? read_loads(call, &visit) : pool_array(call->pool);
    const Verdict verdict =
        page.visit ? verify_job(call->job, &visit) : (Verdict){pool_array(call->pool), pool_array(call->pool)};
    write_page(&page, &verdict);
    if (call->error || !file_write(call->options.output, html->str, &call->error))
        return;
    if (call->options.json) {
        yajl_gen writer = json_writer(call->pool);
        yajl_gen_map_open(writer);
        json_put_text(writer, "report", call->options.output);
        yajl_gen_map_close(writer);
        print_json(writer);
    } else if (!call->options.quiet) {
        console_print("Wrote %s", call->options.output);
    }
}
