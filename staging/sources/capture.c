#include "staging/sources/capture.h"

#include "core/moment.h"

Capture *capture_find(Pool *pool, Odbc *odbc, const char *table, GError **error)
{
    static const char *const added[] = {"_change_type", "_commit_version", "_commit_timestamp", NULL};
    Capture *capture = POOL_NEW(pool, Capture, 1);
    const Engine engine = odbc_engine(odbc);
    *capture = (Capture){.pool = pool,
                         .odbc = odbc,
                         .error = error,
                         .columns = pool_array(pool),
                         .untold = pool_array(pool),
                         .engine = engine == ENGINE_SQLITE ? &SQLITE_CAPTURE : &POSTGRES_CAPTURE};
    if (engine != ENGINE_SQLITE && engine != ENGINE_POSTGRESQL)
        error_set(error, ERROR_FAILED,
                  "changes can be captured only in SQLite and PostgreSQL; read this source's own "
                  "change table with <query> and <changes>");
    else
        capture->engine->find(capture, table);
    if (!*error && !capture->name)
        error_set(error, ERROR_FAILED, "the source has no table \"%s\"; check its name, and that it is not a view",
                  table);
    capture->first_name = capture->first_name ? capture->first_name : capture->name;
    FOR_EACH (const char, column, capture->columns)
        if (!*error && word_index(added, column) >= 0)
            error_set(error, ERROR_FAILED, "%s has a column %s, which a feed adds itself; rename it", table, column);
    return *error ? NULL : capture;
}

static gboolean is_recorded(const Capture *capture)
{
    return capture->id ||
           FAIL(capture->error,
                "the changes of %s are not being recorded; start with `starload capture JOB CONNECTION %s`",
                capture->name, capture->name);
}

gboolean capture_start(Capture *capture)
{
    capture->engine->start(capture);
    capture_run(capture, "COMMIT");
    return !*capture->error;
}

gboolean capture_stop(Capture *capture)
{
    if (is_recorded(capture))
        capture->engine->stop(capture);
    capture_run(capture, "COMMIT");
    return !*capture->error;
}

const char *capture_listing(Capture *capture)
{
    if (capture->id && capture->engine->learn_names)
        capture->engine->learn_names(capture, "1 = 1");
    return is_recorded(capture)
               ? pool_printf(capture->pool, "%s\nORDER BY _commit_version, _change_type DESC",
                             capture->engine->select(capture, "1 = 1", pool_array(capture->pool), NULL))
               : NULL;
}

static GPtrArray *key_columns(const Capture *capture, const Step *step)
{
    GPtrArray *keys = pool_array(capture->pool);
    FOR_EACH (const Mapping, mapping, step->mappings) {
        const GPtrArray *inputs = mapping->value ? mapping_inputs(capture->pool, mapping) : mapping->from;
        FOR_EACH (const char, input, inputs) {
            const int index = mapping->column->role == ROLE_KEY ? name_index(capture->columns, input) : -1;
            if (index >= 0 && name_index(keys, input) < 0)
                g_ptr_array_add(keys, capture->columns->pdata[index]);
        }
    }
    return keys;
}

/* While one statement shifts or swaps keys, a row can leave a key that another has taken already. Whether the key was
 * still held then is told by counting back from the table as it is now. */
static const char *updates_taken_over(const Capture *capture, const char *condition, const GPtrArray *keys)
{
    const char *from_first =
        pool_printf(capture->pool, "c._commit_version >= (SELECT min(_commit_version) FROM %s c WHERE %s)",
                    capture->changes, condition);
    return pool_printf(
        capture->pool,
        "SELECT _commit_version FROM (\n"
        "  SELECT i.*, sum(CASE WHEN _change_type IN ('insert', 'update_postimage') THEN 1 ELSE -1 END)\n"
        "    OVER (PARTITION BY %s ORDER BY _commit_version DESC) AS starload_gain\n"
        "  FROM (%s) i) i\n"
        "WHERE _change_type = 'update_preimage'\n"
        "  AND starload_gain + 1 < CASE WHEN EXISTS (SELECT 1 FROM %s t WHERE %s) THEN 1 ELSE 0 END",
        capture_list(capture, keys, "@", ", "),
        capture->engine->select(capture, from_first, pool_array(capture->pool), NULL), capture->table,
        capture_list(capture, keys, "t.@ = i.@", " AND "));
}

static void check_columns(const Load *load, Capture *capture, const char *read)
{
    const Step *step = load->step;
    const GPtrArray *named = step_source_columns(capture->pool, step);
    if (capture->engine->learn_names)
        capture->engine->learn_names(capture, read);
    FOR_EACH (const char, column, capture->untold)
        if (name_index(named, column) >= 0 || name_index(step->sql_names, column) >= 0 ||
            (step->excepted && name_index(step->excepted, column) < 0))
            sql_fail(load->sql,
                     "%s has gained or renamed the column %s, whose values are not recorded; run `starload capture` "
                     "for it again",
                     capture->name, column);
    if (capture->is_outdated && sql_ok(load->sql))
        LOAD_WARN(load, "the triggers on %s are out of date; run `starload capture` for it again", capture->name);
}

/* `unread` and `read` are conditions on a change. The record of another capture begins anew with its first. */
static Recapture find_recapture(const Capture *capture, const char *unread, const char *read, gboolean is_another)
{
    Recapture recapture = {.is_due = is_another, .began = g_get_real_time()};
    const GPtrArray *starts = capture_rows(
        capture, "SELECT c._commit_version, c._commit_timestamp FROM %s c WHERE %s AND %s ORDER BY 1 DESC LIMIT 1",
        capture->changes, capture->engine->is_restart, unread);
    if (starts->len == 0 && is_another)
        starts = capture_rows(capture, "SELECT c._commit_version, c._commit_timestamp FROM %s c ORDER BY 1 LIMIT 1",
                              capture->changes);
    FOR_EACH (SqlRow, start, starts) {
        const char *earlier =
            pool_printf(capture->pool, "%s AND c._commit_version < %" G_GINT64_FORMAT, read, text_integer(start[0]));
        const char *count = capture_value(capture, "SELECT count(*) FROM (%s) q",
                                          capture->engine->select(capture, earlier, pool_array(capture->pool), NULL));
        recapture.is_due = instant_parse(start[1], &recapture.began);
        recapture.earlier_rows = text_integer(count);
    }
    return recapture;
}

const char *feed_query(const Load *load, const Source *source, Odbc *odbc, const Table *table, Bookmark *before,
                       Bookmark *after, Recapture *recapture)
{
    const Sql *sql = load->sql;
    Capture *capture = capture_find(sql->pool, odbc, source->captured, sql->error);
    if (!capture || !is_recorded(capture))
        return NULL;
    capture->engine->inspect(capture);
    after->measure = pool_printf(sql->pool, "capture %s of %s", capture->id, capture->first_name);
    *before = bookmark_read(load, source, table, after->measure);
    const gboolean goes_on = g_strcmp0(before->measure, after->measure) == 0;
    gboolean has_gap = FALSE;
    after->reached = capture->engine->position(capture);
    const char *unread = capture->engine->between(capture, goes_on ? before->reached : NULL, after->reached, &has_gap);
    if (has_gap && !load->force)
        sql_fail(sql,
                 "changes of %s that this step has not read have been pruned, or the source has been restored from a "
                 "backup; "
                 "drop the capture and start it again, or run with --force to go on without them",
                 capture->name);
    const char *read = load->extent == EXTENT_NEW
                           ? unread
                           : capture->engine->between(capture, NULL, after->reached, &(gboolean){FALSE});
    check_columns(load, capture, read);
    /* What has been pruned may have been among the rows that were recorded afresh. */
    if (!has_gap)
        *recapture = find_recapture(capture, unread, read, before->measure && !goes_on);
    const GPtrArray *keys = key_columns(capture, load->step);
    const char *query = capture->engine->select(capture, read, keys, updates_taken_over(capture, read, keys));
    return sql_ok(sql) ? pool_printf(sql->pool, "%s%s", query, recapture->is_due ? "\nORDER BY c._commit_version" : "")
                       : NULL;
}
