/* `status` and `rejects`. */
#include "etl/commands/commands.h"
#include "etl/run/run.h"
#include "warehouse/past/travel.h"

enum { RUN_COLUMNS = 4 };

/* Scripts may read the columns by position, so counts that later formats have added come last. */
static gboolean comes_last(const Call *call, size_t kind)
{
    return call->form != FORM_TABLE && COUNTS[kind].format > 1;
}

static void add_counts(const Call *call, GPtrArray *row, const Outcome *outcome, gboolean last)
{
    for (size_t i = 0; i < COUNT_KINDS; i++)
        if (comes_last(call, i) == last)
            array_add(row, outcome ? pool_printf(call->pool, "%" G_GINT64_FORMAT, count_get(&outcome->counts, i))
                           : call->form == FORM_TABLE ? ""
                                                      : NULL);
}

static GPtrArray *status_columns(const Call *call)
{
    GPtrArray *names = text_split(call->pool, "run, started, as_of, outcome, step, status"),
              *last = pool_array(call->pool);
    for (size_t i = 0; i < COUNT_KINDS; i++)
        array_add(comes_last(call, i) ? last : names, COUNTS[i].name);
    names = array_concat(
        call->pool, names,
        text_split(call->pool, call->form == FORM_TABLE ? "seconds, watermark" : "seconds, watermark, message"));
    if (call->form != FORM_TABLE)
        g_ptr_array_extend(last, text_split(call->pool, "kind, undone_by, kept_from"), NULL, NULL);
    return array_concat(call->pool, names, last);
}

const char *kept_from(const Visit *visit, const char *name)
{
    const Table *table = catalog_find(visit->catalog, name);
    return table && !table->adopted
               ? pool_printf(visit->sql->pool, "%" G_GINT64_FORMAT, past_oldest(visit->sql, visit->catalog, table) + 1)
               : NULL;
}

/* The sheet has the columns from `first` on. */
static void add_status_row(const Call *call, const Visit *visit, Sheet *sheet, const RunRecord *record,
                           const Outcome *outcome, guint first)
{
    const char *nothing = call->form == FORM_TABLE ? "" : NULL;
    const char *head[RUN_COLUMNS] = {pool_printf(call->pool, "%" G_GINT64_FORMAT, record->run),
                                     pool_printf(call->pool, "%.19s", record->started), record->as_of,
                                     STATUS_NAMES[record->status]};
    GPtrArray *row = pool_array(call->pool);
    const gboolean repeats = call->form == FORM_TABLE && outcome && outcome != record->outcomes->pdata[0];
    for (size_t i = 0; i < G_N_ELEMENTS(head); i++)
        array_add(row, repeats ? "" : head[i]);
    array_add(row, outcome ? outcome->step : nothing);
    array_add(row, outcome ? STATUS_NAMES[outcome->status] : nothing);
    add_counts(call, row, outcome, FALSE);
    array_add(row, outcome ? pool_printf(call->pool, "%.2f", outcome->seconds) : nothing);
    array_add(row, outcome && outcome->watermark ? outcome->watermark : nothing);
    array_add(row, outcome ? outcome->message : NULL);
    add_counts(call, row, outcome, TRUE);
    array_add(row, RUN_KIND_NAMES[record->kind]);
    array_add(row, record->undone_by ? pool_printf(call->pool, "%" G_GINT64_FORMAT, record->undone_by) : NULL);
    array_add(row, outcome ? kept_from(visit, outcome->step) : NULL);
    Colour *colours = POOL_NEW(call->pool, Colour, row->len);
    colours[G_N_ELEMENTS(head) - 1] = status_colour(record->status);
    colours[G_N_ELEMENTS(head) + 1] = outcome ? status_colour(outcome->status) : COLOUR_NONE;
    sheet_add_strings(sheet, (const char *const *)row->pdata + first, colours + first);
}

static void print_runs(const Call *call, const Visit *visit, const GPtrArray *records)
{
    Sheet *sheet = sheet_new(call->pool, call->form, status_columns(call));
    FOR_EACH (const RunRecord, record, records) {
        if (record->outcomes->len == 0)
            add_status_row(call, visit, sheet, record, NULL, 0);
        FOR_EACH (const Outcome, outcome, record->outcomes)
            add_status_row(call, visit, sheet, record, outcome, 0);
    }
    sheet_end(sheet);
}

/* On a terminal, a run's own columns become a line above its steps. */
static void print_runs_fitted(const Call *call, const Visit *visit, const GPtrArray *records)
{
    GPtrArray *names = g_ptr_array_remove_range(status_columns(call), 0, RUN_COLUMNS);
    FOR_EACH (const RunRecord, record, records) {
        console_print_fitted("%sRun %" G_GINT64_FORMAT ": %s, started %.19s, as of %.19s",
                             record == records->pdata[0] ? "" : "\n", record->run, STATUS_NAMES[record->status],
                             record->started, record->as_of);
        if (record->outcomes->len == 0)
            continue;
        Sheet *sheet = sheet_new(call->pool, FORM_TABLE, names);
        sheet_fit(sheet, FIT_COUNTS);
        FOR_EACH (const Outcome, outcome, record->outcomes)
            add_status_row(call, visit, sheet, record, outcome, RUN_COLUMNS);
        sheet_end(sheet);
    }
}

static void print_repairs(const GPtrArray *records)
{
    const char *gap = "\n";
    FOR_EACH (const RunRecord, record, records) {
        if (record->undone_by)
            console_print_fitted("%sRun %" G_GINT64_FORMAT " was undone by run %" G_GINT64_FORMAT ".", gap, record->run,
                                 record->undone_by);
        else if (record->kind != RUN_LOAD)
            console_print_fitted("%sRun %" G_GINT64_FORMAT " was `starload %s%s`.", gap, record->run,
                                 record->kind == RUN_RETRACT ? "dim " : "", RUN_KIND_NAMES[record->kind]);
        gap = record->undone_by || record->kind != RUN_LOAD ? "" : gap;
    }
}

static void print_pasts(const Call *call, const Visit *visit)
{
    Sheet *sheet = NULL;
    FOR_EACH (const Step, step, call->job->steps) {
        const char *from = kept_from(visit, step->name);
        if (from && !sheet) {
            console_print("%s", "");
            sheet = sheet_new(call->pool, FORM_TABLE, text_split(call->pool, "table, keep, changes kept from run"));
            sheet_fit(sheet, FIT_WRAPPED);
        }
        if (from)
            sheet_add_strings(
                sheet,
                (const char *const[]){
                    step->name, keep_text(call->pool, table_keep(catalog_find(visit->catalog, step->name))), from},
                NULL);
    }
    if (sheet)
        sheet_end(sheet);
}

void command_status(Call *call)
{
    Visit visit;
    const GPtrArray *records = call_visit_log(call, &visit)
                                   ? runlog_read(visit.sql, visit.catalog, call->job->name, call->options.runs)
                                   : pool_array(call->pool);
    if (call->error)
        return;
    if (records->len == 0 && call->form == FORM_TABLE) {
        console_print("The job %s has not run yet.", call->job->name);
        return;
    }
    (call->form == FORM_TABLE && console_is_shown() ? print_runs_fitted : print_runs)(call, &visit, records);
    if (call->form != FORM_TABLE)
        return;
    print_repairs(records);
    print_pasts(call, &visit);
    FOR_EACH (const Outcome, outcome, ((const RunRecord *)records->pdata[0])->outcomes)
        if (outcome->status == STATUS_FAILED && outcome->message)
            console_print_fitted("\n%s", outcome->message);
}

const char *rejects_query(const Sql *outer, const GPtrArray *steps, gint64 run)
{
    Sql *sql = sql_scope(outer);
    GPtrArray *names = pool_array(sql->pool);
    FOR_EACH (const Step, step, steps)
        array_add(names, sql_literal(sql, TYPE(TYPE_TEXT), step->name));
    sql_set_verbatim(sql, "steps", names->len ? text_join(sql->pool, names, ", ") : "NULL");
    sql_set_integer(sql, "number", run);
    sql_set(sql, "run", run ? "{number}" : "(SELECT max(run) FROM {starload_rejects} WHERE step IN ({steps}))");
    return sql_text(sql, "SELECT run, step, place, cause, content FROM {starload_rejects}\n"
                         "WHERE step IN ({steps}) AND run = {run} ORDER BY step, number");
}

void command_rejects(Call *call)
{
    const GPtrArray *steps = call->job->steps;
    if (call->arguments->len > 0) {
        GPtrArray *named = pool_array(call->pool);
        array_add(named, job_step(call->job, call->arguments->pdata[0], &call->error));
        steps = named;
    }
    Visit visit;
    if (!call->error && call_visit_log(call, &visit))
        call_print_query(call, &visit, rejects_query(visit.sql, steps, MAX(call->options.run, 0)), FIT_WRAPPED);
    else if (!call->error)
        sheet_end(sheet_new(call->pool, call->form, text_split(call->pool, "run, step, place, cause, content")));
}
