#include "warehouse/state/runlog.h"

#include "warehouse/sql/writing.h"
#include "warehouse/state/touches.h"

const char *const STATUS_NAMES[] = {"ok", "failed", "skipped", "running", "killed", "undone", NULL};
const char *const RUN_KIND_NAMES[] = {"load", "drop", "undo", "retract", "erase", "copy", NULL};

gint64 runlog_start(const Sql *sql, RunKind kind, const char *job, Instant as_of, gint64 after)
{
    const Table *runs = state_table(sql->pool, STATE_RUNS);
    const GPtrArray *latest = sql_rows(sql, "SELECT run, status FROM {starload_runs} ORDER BY run DESC LIMIT 1");
    gint64 run = after + 1;
    FOR_EACH (SqlRow, row, latest) {
        run = MAX(run, text_integer(row[0]) + 1);
        if (name_equal(row[1], STATUS_NAMES[STATUS_RUNNING]))
            sql_write(sql, runs, "UPDATE {starload_runs} SET status = 'killed' WHERE status = 'running'");
    }
    sql_land_row(sql, runs,
                 (const Value[]){value_of_integer(run), value_of_text(job),
                                 value_of_text(instant_text(sql->pool, as_of)),
                                 value_of_text(instant_text(sql->pool, g_get_real_time())), NULL_VALUE,
                                 value_of_text(STATUS_NAMES[STATUS_RUNNING]), value_of_text(RUN_KIND_NAMES[kind])});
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
                     sql_literal(sql, TYPE(TYPE_FLOAT), number_float_text(outcome->seconds, seconds).text));
    sql_set_string(sql, "watermark", outcome->watermark);
    sql_set_string(sql, "message",
                   outcome->message
                       ? pool_take(sql->pool, g_utf8_make_valid(pool_take(sql->pool, text_scrub(outcome->message)), -1))
                       : NULL);
    sql_set_string(sql, "checks", check_results_store(sql->pool, outcome->checks));
    sql_write(
        sql, state_table(sql->pool, STATE_STEPS),
        "INSERT INTO {starload_steps} (run, place, step, status, seconds, watermark, message, checks,\n  {counts})\n"
        "VALUES ({run}, {place}, {step}, {status}, {seconds}, {watermark}, {message}, {checks},\n  {counts|#})");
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

/* From the number of each undone run to that of its undo, both as text. An undo that is itself undone, or is among
 * `void_undos`, has no effect. */
static GHashTable *read_undone(const Sql *sql, GHashTable *void_undos)
{
    GHashTable *undone = pool_hash_table(sql->pool, g_str_hash, g_str_equal);
    const GPtrArray *rows = sql_rows(sql, "SELECT undo, run FROM {starload_undone} ORDER BY undo DESC");
    FOR_EACH (SqlRow, row, rows)
        if (!g_hash_table_contains(undone, row[0]) && !(void_undos && g_hash_table_contains(void_undos, row[0])))
            g_hash_table_insert(undone, (gpointer)row[1], (gpointer)row[0]);
    return undone;
}

static const char *number_of(Pool *pool, const RunRecord *record)
{
    return pool_printf(pool, "%" G_GINT64_FORMAT, record->run);
}

void runlog_mark_undone(const Sql *sql, const GPtrArray *runs, GHashTable *taken_back)
{
    GHashTable *void_undos = pool_hash_table(sql->pool, g_str_hash, g_str_equal);
    FOR_EACH (const RunRecord, record, runs)
        if (taken_back && g_hash_table_contains(taken_back, record))
            g_hash_table_add(void_undos, (gpointer)number_of(sql->pool, record));
    GHashTable *undone = read_undone(sql, void_undos);
    FOR_EACH (RunRecord, record, runs)
        record->undone_by = text_integer(g_hash_table_lookup(undone, number_of(sql->pool, record)));
}

void runlog_undo(const Sql *sql, gint64 undo, const GPtrArray *runs)
{
    const Table *undone = state_table(sql->pool, STATE_UNDONE);
    Spool *rows = spool_new(sql->pool, undone->columns->len);
    FOR_EACH (const RunRecord, record, runs)
        if (sql_ok(sql))
            spool_add(rows, (const Value[]){value_of_integer(undo), value_of_integer(record->run)}, sql->error);
    sql_land_spool(sql, undone, rows);
}

void runlog_clear_messages(const Sql *outer, const char *step)
{
    Sql *sql = sql_scope(outer);
    sql_set_string(sql, "step", step);
    sql_write(sql, state_table(sql->pool, STATE_STEPS),
              "UPDATE {starload_steps} SET message = NULL WHERE lower(step) = lower({step}) AND message IS NOT NULL");
}

void runlog_clear_quotes(const Sql *outer, const char *step)
{
    Sql *sql = sql_scope(outer);
    sql_set_string(sql, "step", step);
    sql_write(sql, state_table(sql->pool, STATE_REJECTS),
              "UPDATE {starload_rejects} SET cause = NULL, content = NULL WHERE lower(step) = lower({step})");
    runlog_clear_messages(sql, step);
}

/* Of the step's last load that succeeded; -1 if there is none. */
static gint64 of_last_load(const Sql *outer, const char *step, const char *expression)
{
    Sql *sql = sql_scope(outer);
    sql_set_string(sql, "step", step);
    sql_set_verbatim(sql, "wanted", expression);
    GHashTable *undone = read_undone(sql, NULL);
    sql_set_integer(sql, "enough", g_hash_table_size(undone) + 1);
    const GPtrArray *rows = sql_rows(
        sql, "SELECT run, max({wanted}) FROM {starload_steps} WHERE lower(step) = lower({step}) AND status = 'ok'\n"
             "  AND run NOT IN (SELECT run FROM {starload_runs} WHERE kind <> 'load')\n"
             "GROUP BY run ORDER BY run DESC LIMIT {enough}");
    FOR_EACH (SqlRow, row, rows)
        if (!g_hash_table_contains(undone, row[0]))
            return text_integer(row[1]);
    return -1;
}

gint64 runlog_last_inserted(const Sql *sql, const char *step)
{
    return of_last_load(sql, step, "inserted");
}

gboolean runlog_has_loaded(const Sql *outer, const char *job, const char *step, Instant as_of)
{
    Sql *sql = sql_scope(outer);
    sql_set_string(sql, "job", job);
    sql_set_string(sql, "step", step);
    sql_set_instant(sql, "as_of", as_of);
    GHashTable *undone = read_undone(sql, NULL);
    sql_set_integer(sql, "dropped", touches_last_drop(sql, step));
    const GPtrArray *runs =
        sql_values(sql, "SELECT r.run FROM {starload_runs} r JOIN {starload_steps} s ON s.run = r.run\n"
                        "WHERE r.as_of = {as_of} AND r.job = {job} AND coalesce(r.kind, 'load') = 'load'\n"
                        "  AND lower(s.step) = lower({step}) AND s.status = 'ok' AND r.run > {dropped}");
    FOR_EACH (const char, run, runs)
        if (!g_hash_table_contains(undone, run))
            return TRUE;
    return FALSE;
}

gboolean runlog_last_was_format_1(const Sql *sql, const char *step)
{
    return of_last_load(sql, step, "CASE WHEN filtered IS NULL THEN 1 ELSE 0 END") == 1;
}

gboolean runlog_is_format_1(const Sql *outer, gint64 run)
{
    Sql *sql = sql_scope(outer);
    sql_set_integer(sql, "run", run);
    return sql_value(sql, "SELECT 1 FROM {starload_runs} WHERE run = {run} AND kind IS NULL") != NULL;
}

gint64 runlog_latest(const Sql *sql)
{
    return sql_integer(sql, "SELECT max(run) FROM {starload_runs}");
}

const char *runlog_name_runs(Pool *pool, const GPtrArray *runs)
{
    GString *named = g_string_append(pool_string(pool), runs->len == 1 ? "run " : "runs ");
    for (guint i = 0; i < runs->len; i++)
        g_string_append_printf(named, "%s%s",
                               i == 0              ? ""
                               : i + 1 < runs->len ? ", "
                                                   : " and ",
                               number_of(pool, runs->pdata[i]));
    return named->str;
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
    outcome->checks = check_results_read(pool, field[3]);
    return outcome;
}

/* `rest` follows the name of the table in the query. */
static GPtrArray *read_runs(const Sql *outer, int format, const char *rest)
{
    Sql *sql = sql_scope(outer);
    GPtrArray *records = pool_array(sql->pool);
    sql_set(sql, "kind", format > 1 ? "kind" : "NULL");
    sql_set_verbatim(sql, "rest", rest);
    const GPtrArray *runs =
        sql_rows(sql, "SELECT run, job, as_of, started, ended, status, {kind} FROM {starload_runs}\n{rest}");
    FOR_EACH (SqlRow, row, runs) {
        RunRecord *record = POOL_NEW(sql->pool, RunRecord, 1);
        *record = (RunRecord){text_integer(row[0]),
                              row[1],
                              row[2],
                              row[3],
                              row[4],
                              status_named(row[5]),
                              (RunKind)MAX(word_index(RUN_KIND_NAMES, row[6]), RUN_LOAD),
                              pool_array(sql->pool),
                              0};
        g_ptr_array_add(records, record);
    }
    if (format > 1)
        runlog_mark_undone(sql, records, NULL);
    return records;
}

GPtrArray *runlog_list(const Sql *sql)
{
    return read_runs(sql, FORMAT_VERSION, "ORDER BY run DESC");
}

GPtrArray *runlog_read(const Sql *outer, const Catalog *catalog, const char *job, int limit)
{
    Sql *sql = sql_scope(outer);
    sql_set_list(sql, "counts", NULL);
    for (size_t kind = 0; kind < COUNT_KINDS; kind++)
        sql_add(sql, "counts", count_column(sql->pool, kind), COUNTS[kind].format <= catalog->format ? "@" : "0");
    sql_set_string(sql, "job", job);
    sql_set(sql, "wanted", job ? "job = {job}" : "1 = 1");
    sql_set_integer(sql, "limit", limit);
    sql_set(sql, "checks", catalog->format > 1 ? "checks" : "NULL");
    GPtrArray *records =
        read_runs(sql, catalog->format, sql_text(sql, "WHERE {wanted} ORDER BY run DESC LIMIT {limit}"));
    FOR_EACH (RunRecord, record, records) {
        if (record->undone_by)
            record->status = STATUS_UNDONE;
        else if (record->status == STATUS_RUNNING && !warehouse_is_busy(sql->warehouse))
            record->status = STATUS_KILLED;
        sql_set_integer(sql, "oldest", record->run);
    }
    if (records->len == 0)
        return records;
    const GPtrArray *steps =
        sql_rows(sql, "SELECT run, step, status, {counts|#}, seconds, watermark, message, {checks}\n"
                      "FROM {starload_steps} WHERE run >= {oldest} ORDER BY run, place");
    guint place = records->len - 1;
    FOR_EACH (SqlRow, row, steps) {
        while (place > 0 && ((const RunRecord *)records->pdata[place])->run < text_integer(row[0]))
            place--;
        const RunRecord *record = records->pdata[place];
        if (record->run == text_integer(row[0]))
            g_ptr_array_add(record->outcomes, read_outcome(sql->pool, row + 1));
    }
    return records;
}

void runlog_rename(const Sql *outer, const char *was, const char *name)
{
    Sql *sql = sql_scope(outer);
    const Table *rejects = state_table(sql->pool, STATE_REJECTS);
    sql_set_string(sql, "was", was);
    sql_set_string(sql, "name", name);
    sql_set(sql, "is_its", "lower(step) = lower({was})");
    sql_write(sql, state_table(sql->pool, STATE_STEPS), "UPDATE {starload_steps} SET step = {name} WHERE {is_its}");
    /* A table that has been dropped may have had that name in the same run. */
    sql_write(sql, rejects,
              "DELETE FROM {starload_rejects}\n"
              "WHERE step = {name} AND run IN (SELECT run FROM {starload_rejects} WHERE {is_its})");
    sql_write(sql, rejects, "UPDATE {starload_rejects} SET step = {name} WHERE {is_its}");
}
