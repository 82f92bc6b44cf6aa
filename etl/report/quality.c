/* The report's signs of bad data: the checks, and the rows that were unknown or filtered in each run. */
#include "etl/report/page.h"

enum { RUNS_LISTED = 10 };

static const Outcome *outcome_of(const RunRecord *run, const Step *step)
{
    const Outcome *found = NULL;
    FOR_EACH (const Outcome, outcome, run->outcomes)
        found = name_equal(outcome->step, step->name) ? outcome : found;
    return found;
}

static void add_result(const Page *page, const GPtrArray *results, const Check *check)
{
    page_add(page, "<td>");
    FOR_EACH (const CheckResult, result, results) {
        if (!name_equal(result->name, check->name))
            continue;
        const char *status = CHECK_STATUS_NAMES[result->status];
        page_add(page, "<span class=\"%s %s\">%s</span>", result->status == CHECK_SKIPPED ? "quiet" : "status", status,
                 status);
        if (result->rows > 0)
            page_add(page, " (%s row%s)", page_number(page, result->rows), text_plural(result->rows));
    }
    page_add(page, "</td>");
}

/* Steps may be run one at a time, so the step's last run need not be the job's. */
static const GPtrArray *last_results(const Page *page, const Step *step)
{
    FOR_EACH (const RunRecord, run, page->runs)
        if (outcome_of(run, step))
            return outcome_of(run, step)->checks;
    return pool_array(page->pool);
}

void page_add_checks(const Page *page, const GPtrArray *verified)
{
    gboolean has_any = FALSE;
    for (guint i = 0; i < verified->len; i++) {
        const Step *step = page->job->steps->pdata[i];
        FOR_EACH (const Check, check, step->checks) {
            if (!has_any) {
                page_add(page, "<h2 id=\"checks\">Checks</h2>\n");
                page_open_table(page, "Step, Check, Severity, In its last run, In the published tables");
            }
            has_any = TRUE;
            page_add(page, "<tr><td>");
            page_add_link(page, step->name);
            page_add(page, "</td><td>%s</td><td>%s</td>", page_text(page, check->name),
                     check->only_warns ? "warn" : "error");
            add_result(page, last_results(page, step), check);
            add_result(page, verified->pdata[i], check);
            page_add(page, "</tr>\n");
        }
    }
    if (has_any)
        page_close_table(page);
}

static void add_trend(const Page *page, const Step *step, gboolean is_of_unknown, guint runs)
{
    page_add(page, "<tr><td>");
    page_add_link(page, step->name);
    page_add(page, "</td><td>%s</td>", is_of_unknown ? "unknown" : "filtered");
    for (guint age = runs; age-- > 0;) {
        const Outcome *outcome = outcome_of(page->runs->pdata[age], step);
        const gboolean is_counted = outcome && outcome->status == STATUS_OK;
        const gint64 count = !is_counted ? 0 : is_of_unknown ? outcome->counts.unknown : outcome->counts.filtered;
        page_add(page, "<td class=\"number %s\">%s</td>", count ? "" : "quiet",
                 is_counted ? page_number(page, count) : "");
    }
    page_add(page, "</tr>\n");
}

static Counts total_of(const Page *page, const Step *step, guint runs)
{
    Counts total = {0};
    for (guint age = 0; age < runs; age++) {
        const Outcome *outcome = outcome_of(page->runs->pdata[age], step);
        if (outcome)
            counts_add(&total, outcome->counts);
    }
    return total;
}

static void open_trends(const Page *page, guint runs)
{
    GString *headings = g_string_append(pool_string(page->pool), "Step, Rows");
    for (guint age = runs; age-- > 0;)
        g_string_append_printf(headings, ", #Run %" G_GINT64_FORMAT, ((const RunRecord *)page->runs->pdata[age])->run);
    page_open_table(page, headings->str);
}

void page_add_trends(const Page *page)
{
    const guint runs = MIN(page->runs->len, RUNS_LISTED);
    gboolean has_any = FALSE;
    if (runs == 0)
        return;
    page_add(page, "<h2>Unknown and filtered rows</h2>\n");
    FOR_EACH (const Step, step, page->job->steps) {
        const Counts total = total_of(page, step, runs);
        if (!has_any && total.unknown + total.filtered > 0)
            open_trends(page, runs);
        has_any |= total.unknown + total.filtered > 0;
        if (total.unknown > 0)
            add_trend(page, step, TRUE, runs);
        if (total.filtered > 0)
            add_trend(page, step, FALSE, runs);
    }
    if (has_any)
        page_close_table(page);
    else
        page_add(page, "<p>In the last %s, no row got an unknown member or was filtered out.</p>\n",
                 text_count(page->pool, runs, "run"));
}
