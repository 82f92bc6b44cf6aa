/* What a run prints when it ends. */
#include "etl/run/run.h"

#include <string.h>

Colour status_colour(Status status)
{
    return status == STATUS_OK                                  ? COLOUR_GOOD
           : status == STATUS_FAILED || status == STATUS_KILLED ? COLOUR_BAD
                                                                : COLOUR_NOTABLE;
}

static void put_message(Pool *pool, yajl_gen writer, const char *message)
{
    if (message)
        json_put_text(writer, "message", pool_take(pool, text_scrub(message)));
}

static void put_warnings(yajl_gen writer, const Outcome *outcome, gboolean may_quote)
{
    json_put_array(writer, "warnings");
    FOR_EACH (const char, warning, outcome->warnings) {
        g_autofree char *text = text_scrub(warning);
        char *rest = strchr(text, '\n');
        if (rest && !may_quote)
            rest[rest > text && rest[-1] == ':' ? -1 : 0] = '\0';
        json_write_text(writer, text);
    }
    yajl_gen_array_close(writer);
}

static void put_outcome(Pool *pool, yajl_gen writer, const Outcome *outcome, gboolean may_quote)
{
    const char *seconds = pool_printf(pool, "%.3f", outcome->seconds);
    yajl_gen_map_open(writer);
    json_put_text(writer, "name", outcome->step);
    json_put_text(writer, "status", STATUS_NAMES[outcome->status]);
    for (size_t i = 0; i < COUNT_KINDS; i++)
        json_put_integer(writer, COUNTS[i].name, count_get(&outcome->counts, i));
    json_write_text(writer, "seconds");
    yajl_gen_number(writer, seconds, strlen(seconds));
    put_message(pool, writer, may_quote ? outcome->message : NULL);
    check_results_put(writer, outcome->checks);
    put_warnings(writer, outcome, may_quote);
    yajl_gen_map_close(writer);
}

void outcomes_put(yajl_gen writer, const Run *run, Status status, gboolean may_quote)
{
    const Call *call = run->call;
    json_write_text(writer, "run");
    if (run->number)
        yajl_gen_integer(writer, run->number);
    else
        yajl_gen_null(writer);
    json_put_text(writer, "status", STATUS_NAMES[status]);
    json_put_text(writer, "as_of", instant_text(call->pool, call->as_of));
    if (call->options.dry_run) {
        json_write_text(writer, "dry_run");
        yajl_gen_bool(writer, TRUE);
    }
    if (run->undone && status == STATUS_OK) {
        json_put_array(writer, "undone");
        FOR_EACH (const RunRecord, record, run->undone)
            yajl_gen_integer(writer, record->run);
        yajl_gen_array_close(writer);
    }
    put_message(call->pool, writer, call->error && may_quote ? call->error->message : NULL);
    json_put_array(writer, "steps");
    FOR_EACH (const Outcome, outcome, run->outcomes)
        put_outcome(call->pool, writer, outcome, may_quote);
    yajl_gen_array_close(writer);
}

static void print_as_json(const Run *run, Status status)
{
    yajl_gen writer = json_writer(run->call->pool);
    yajl_gen_map_open(writer);
    outcomes_put(writer, run, status, TRUE);
    yajl_gen_map_close(writer);
    print_json(writer);
}

static void print_checks(Pool *pool, const Run *run)
{
    gint64 counts[CHECK_SKIPPED + 1] = {0};
    GPtrArray *parts = pool_array(pool);
    FOR_EACH (const Outcome, outcome, run->outcomes)
        FOR_EACH (const CheckResult, result, outcome->checks)
            counts[result->status]++;
    for (size_t status = 0; status < G_N_ELEMENTS(counts); status++)
        if (counts[status] > 0)
            array_add(parts, pool_printf(pool, "%" G_GINT64_FORMAT " %s", counts[status], CHECK_STATUS_NAMES[status]));
    if (parts->len > 0)
        console_print("Checks: %s.", text_join(pool, parts, ", "));
}

static void print_as_table(const Run *run, Status status)
{
    enum { BEFORE_COUNTS = 2, WIDTH = BEFORE_COUNTS + COUNT_KINDS + 1 };
    Pool *pool = run->call->pool;
    GPtrArray *names = text_split(pool, "step, status");
    for (size_t i = 0; i < COUNT_KINDS; i++)
        array_add(names, COUNTS[i].name);
    array_add(names, "seconds");
    Sheet *sheet = sheet_new(pool, FORM_TABLE, names);
    sheet_fit(sheet, FIT_COUNTS);
    FOR_EACH (const Outcome, outcome, run->outcomes) {
        const char *row[WIDTH] = {outcome->step, STATUS_NAMES[outcome->status]};
        for (size_t i = 0; i < COUNT_KINDS; i++)
            row[BEFORE_COUNTS + i] = pool_printf(pool, "%" G_GINT64_FORMAT, count_get(&outcome->counts, i));
        row[WIDTH - 1] = pool_printf(pool, "%.2f", outcome->seconds);
        sheet_add_strings(sheet, row, (const Colour[WIDTH]){COLOUR_NONE, status_colour(outcome->status)});
    }
    sheet_end(sheet);
    FOR_EACH (const Outcome, outcome, run->outcomes) {
        g_auto(GStrv) deeds =
            g_strsplit(outcome->status == STATUS_OK && outcome->message ? outcome->message : "", "\n", -1);
        for (char **deed = deeds; *deed; deed++)
            console_print("%s: %s", outcome->step, *deed);
    }
    print_checks(pool, run);
    if (run->undone && run->call->options.dry_run)
        console_print("Dry run: this would take back %s. Nothing was published.", runlog_name_runs(pool, run->undone));
    else if (run->undone)
        console_print("Run %" G_GINT64_FORMAT " has taken back %s.", run->number, runlog_name_runs(pool, run->undone));
    else if (run->call->options.dry_run)
        console_print("Dry run as of %s UTC: %s. Nothing was published.", instant_text(pool, run->call->as_of),
                      STATUS_NAMES[status]);
    else
        console_print("Run %" G_GINT64_FORMAT " as of %s UTC: %s.", run->number, instant_text(pool, run->call->as_of),
                      STATUS_NAMES[status]);
}

void outcomes_print(const Run *run, Status status)
{
    if (run->call->options.json)
        print_as_json(run, status);
    else if (!run->call->options.quiet && !run->call->error)
        print_as_table(run, status);
}
