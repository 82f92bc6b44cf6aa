#include "warehouse/state/runlog.h"

#include "warehouse/sql/writing.h"

const char *const STATUS_NAMES[] = {"ok", "failed", "skipped", "running", "killed", NULL};
static const char *const KIND_NAMES[] = {"load", "drop", NULL};

gint64 runlog_start(const Sql *sql, RunKind kind, const char *job, Instant as_of)
{
    const Table *runs = state_table(sql->pool, STATE_RUNS);
    const GPtrArray *latest = sql_rows(sql, "SELECT run, status FROM {starload_runs} ORDER BY run DESC LIMIT 1");
    gint64 run = 1;
    FOR_EACH (SqlRow, row, latest) {
        run = text_integer(row[0]) + 1;
        if (name_equal(row[1], STATUS_NAMES[STATUS_RUNNING]))
            sql_write(sql, runs, "UPDATE {starload_runs} SET status = 'killed' WHERE status = 'running'");
    }
    sql_land_row(sql, runs,
                 (const Value[]){value_of_integer(run), value_of_text(job),
                                 value_of_text(instant_text(sql->pool, as_of)),
                                 value_of_text(instant_text(sql->pool, g_get_real_time())), NULL_VALUE,
                                 value_of_text(STATUS_NAMES[STATUS_RUNNING]), value_of_text(KIND_NAMES[kind])});
    if (sql_ok(sql))
        warehouse_flush(sql->warehouse, sql->error);
    return run;
}

static const Column *count_column(Pool *pool, size_t kind)
{
    return column_new(pool, COUNTS[kind].column, TYPE(TYPE_INTEGER), ROLE_VALUE);
}

/* The columns are named, as a migrated table has them in another order. */
void runlog_step(const Sql *outer, gint64 run, int place, const Outcome *outcome)
{
    Sql *sql = sql_scope(outer);
    char seconds[G_ASCII_DTOSTR_BUF_SIZE];
    sql_set_list(sql, "counts", NULL);
    for (size_t kind = 0; kind < COUNT_KINDS; kind++)
        sql_add_verbatim(sql, "counts", count_column(sql->pool, kind),
                         pool_printf(sql->pool, "%" G_GINT64_FORMAT, count_get(&outcome->counts, kind)));
    sql_set_integer(sql, "run", run);
    sql_set_integer(sql, "place", place);
    sql_set_string(sql, "step", outcome->step);
    sql_set_string(sql, "status", STATUS_NAMES[outcome->status]);
    sql_set_verbatim(sql, "seconds",
                     sql_literal(sql, TYPE(TYPE_FLOAT), number_format_float(outcome->seconds, seconds)));
    sql_set_string(sql, "watermark", outcome->watermark);
    sql_set_string(sql, "message", outcome->message ? pool_take(sql->pool, text_scrub(outcome->message)) : NULL);
    sql_write(sql, state_table(sql->pool, STATE_STEPS),
              "INSERT INTO {starload_steps} (run, place, step, status, seconds, watermark, message,\n  {counts})\n"
              "VALUES ({run}, {place}, {step}, {status}, {seconds}, {watermark}, {message},\n  {counts|#})");
}

void runlog_rejects(const Sql *sql, Spool *rejects)
{
    sql_land_spool(sql, state_table(sql->pool, STATE_REJECTS), rejects);
}

gboolean runlog_has_step(const Sql *outer, gint64 run, int place)
{
    Sql *sql = sql_scope(outer);
    sql_set_integer(sql, "run", run);
    sql_set_integer(sql, "place", place);
    return sql_integer(sql, "SELECT count(*) FROM {starload_steps} WHERE run = {run} AND place = {place}") > 0;
}

/* Of the step's last load that succeeded; -1 if there is none. */
static gint64 of_last_load(const Sql *outer, const char *step, const char *expression)
{
    Sql *sql = sql_scope(outer);
    sql_set_string(sql, "step", step);
    sql_set_verbatim(sql, "wanted", expression);
    const char *value =
        sql_value(sql, "SELECT {wanted} FROM {starload_steps} WHERE lower(step) = lower({step}) AND status = 'ok'\n"
                       "ORDER BY run DESC, place DESC LIMIT 1");
    return value ? text_integer(value) : -1;
}

gint64 runlog_last_inserted(const Sql *sql, const char *step)
{
    return of_last_load(sql, step, "inserted");
}

gboolean runlog_last_was_format_1(const Sql *sql, const char *step)
{
    return of_last_load(sql, step, "CASE WHEN filtered IS NULL THEN 1 ELSE 0 END") == 1;
}

void runlog_end(const Sql *outer, gint64 run, Status status)
{
    Sql *sql = sql_scope(outer);
    sql_set_integer(sql, "run", run);
    sql_set_string(sql, "status", STATUS_NAMES[status]);
    sql_set_instant(sql, "now", g_get_real_time());
    sql_write(sql, state_table(sql->pool, STATE_RUNS),
              "UPDATE {starload_runs} SET status = {status}, ended = {now} WHERE run = {run}");
}

static Status status_named(const char *name)
{
    const int status = word_index(STATUS_NAMES, name);
    return status < 0 ? STATUS_FAILED : (Status)status;
}

static Outcome *read_outcome(Pool *pool, SqlRow *field)
{
    Outcome *outcome = POOL_NEW(pool, Outcome, 1);
    outcome->step = *field++;
    outcome->status = status_named(*field++);
    for (size_t kind = 0; kind < COUNT_KINDS; kind++)
        count_set(&outcome->counts, kind, text_integer(*field++));
    outcome->seconds = *field ? g_ascii_strtod(*field, NULL) : 0;
    outcome->watermark = field[1];
    outcome->message = field[2];
    return outcome;
}

GPtrArray *runlog_read(const Sql *outer, const Catalog *catalog, const char *job, int limit)
{
    Sql *sql = sql_scope(outer);
    GPtrArray *records = pool_array(sql->pool);
    sql_set_list(sql, "counts", NULL);
    for (size_t kind = 0; kind < COUNT_KINDS; kind++)
        sql_add(sql, "counts", count_column(sql->pool, kind), COUNTS[kind].format <= catalog->format ? "@" : "0");
    sql_set(sql, "kind", catalog->format > 1 ? "kind" : "NULL");
    sql_set_string(sql, "job", job);
    sql_set(sql, "wanted", job ? "job = {job}" : "1 = 1");
    sql_set_integer(sql, "limit", limit);
    const GPtrArray *runs =
        sql_rows(sql, "SELECT run, job, as_of, started, ended, status, {kind} FROM {starload_runs}\n"
                      "WHERE {wanted} ORDER BY run DESC LIMIT {limit}");
    FOR_EACH (SqlRow, row, runs) {
        RunRecord *record = POOL_NEW(sql->pool, RunRecord, 1);
        *record = (RunRecord){text_integer(row[0]),
                              row[1],
                              row[2],
                              row[3],
                              row[4],
                              status_named(row[5]),
                              (RunKind)MAX(word_index(KIND_NAMES, row[6]), RUN_LOAD),
                              pool_array(sql->pool)};
        if (record->status == STATUS_RUNNING && !warehouse_is_busy(sql->warehouse))
            record->status = STATUS_KILLED;
        g_ptr_array_add(records, record);
        sql_set_integer(sql, "oldest", record->run);
    }
    if (records->len == 0)
        return records;
    const GPtrArray *steps = sql_rows(sql, "SELECT run, step, status, {counts|#}, seconds, watermark, message\n"
                                           "FROM {starload_steps} WHERE run >= {oldest} ORDER BY run, place");
    FOR_EACH (SqlRow, row, steps)
        FOR_EACH (const RunRecord, record, records)
            if (record->run == text_integer(row[0]))
                g_ptr_array_add(record->outcomes, read_outcome(sql->pool, row + 1));
    return records;
}
