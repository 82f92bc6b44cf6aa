/* Capture in PostgreSQL. Transactions commit in any order, so a position is a snapshot: a step reads the changes of
 * the transactions that its new snapshot sees and its last one did not. Rows are kept as JSON, so that the triggers
 * survive any change of the table's columns. */
#include "staging/sources/capture_postgres.h"

#include <string.h>

#define IS_RESTART "c.old_row IS NULL AND c.new_row IS NULL"
/* After its snapshot, a position may have these. */
#define ON_STANDBY " on a standby"
#define LATEST " after "

static void provide_tables(Capture *capture)
{
    const char *changes = capture->changes;
    if (!capture->id) {
        capture_run(capture,
                    "CREATE TABLE %s (_commit_version bigint GENERATED ALWAYS AS IDENTITY,\n"
                    "  _commit_timestamp timestamptz NOT NULL DEFAULT clock_timestamp(),\n"
                    "  transaction_id bigint NOT NULL DEFAULT txid_current(), old_row jsonb, new_row jsonb)",
                    changes);
        capture_run(capture, "CREATE INDEX ON %s (transaction_id)", changes);
        capture_run(capture, "DROP TABLE IF EXISTS %s", capture->recording->pruned);
        capture->id = capture_value(capture, "SELECT %s", postgres_table(capture, changes));
    }
    capture_run(capture, "ALTER TABLE %s ADD COLUMN IF NOT EXISTS table_id oid, REPLICA IDENTITY FULL", changes);
    capture_run(capture, "CREATE TABLE IF NOT EXISTS %s (transaction_id bigint PRIMARY KEY)",
                capture->recording->pruned);
}

/* Under a new id, every step reads all changes again. */
static void settle_after_move(Capture *capture)
{
    capture_run(capture, "UPDATE %s SET transaction_id = txid_current(), table_id = NULL", capture->changes);
    capture_run(capture, "DELETE FROM %s", capture->recording->pruned);
    capture->id =
        capture_value(capture, "SELECT concat(%s, '.', txid_current())", postgres_table(capture, capture->changes));
}

static void start(Capture *capture)
{
    Recording *recording = capture->recording;
    const gboolean existed = capture->id != NULL, has_moved = existed && recording_has_moved(capture);
    if (existed)
        names_learn(capture, "1 = 1");
    capture_run(capture, "BEGIN ISOLATION LEVEL READ COMMITTED");
    capture_run(capture, "LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE", capture->table);
    const gboolean is_whole = recording->is_noted && !has_moved && capture->untold->len == 0 &&
                              triggers_inspect(capture) <= TRIGGERS_OUTDATED;
    recording->equipped = text_integer(capture_value(capture, "SELECT txid_current()"));
    triggers_drop(capture);
    provide_tables(capture);
    if (has_moved)
        settle_after_move(capture);
    triggers_make(capture);
    names_renew(capture, has_moved);
    if (!is_whole) {
        recording->recorded = recording->equipped;
        if (existed)
            capture_run(capture, "INSERT INTO %s DEFAULT VALUES", capture->changes);
        triggers_record_rows(capture);
    }
    recording_save(capture);
}

static void stop(Capture *capture)
{
    capture_run(capture, "BEGIN");
    triggers_drop(capture);
    capture_run(capture, "DROP TABLE IF EXISTS %s, %s", capture->changes, capture->recording->pruned);
}

static void inspect(Capture *capture)
{
    const gboolean has_moved = recording_has_moved(capture);
    const Triggers triggers = triggers_inspect(capture);
    capture->is_outdated = triggers == TRIGGERS_OUTDATED;
    if ((has_moved || triggers > TRIGGERS_OUTDATED) && !*capture->error)
        error_set(capture->error, ERROR_FAILED, "%s %s %s; run `starload capture` for it again",
                  has_moved                     ? "the recorded changes of"
                  : triggers == TRIGGERS_BROKEN ? "the triggers that record changes of"
                                                : "a partition or heir of",
                  capture->name,
                  has_moved                     ? "have been restored from a dump, or moved to another cluster"
                  : triggers == TRIGGERS_BROKEN ? "are gone, or have been disabled"
                                                : "has come, gone or been emptied, which no trigger records");
}

static const char CHANGE_ID[] =
    "concat(c.transaction_id, '/', (extract(epoch FROM c._commit_timestamp) * 1e6)::bigint)";

/* The latest change is noted, as a source that has been taken back in time will lack it. */
static const char *position(const Capture *capture)
{
    const char *found = capture_value(
        capture,
        "SELECT concat(txid_current_snapshot(), CASE WHEN pg_is_in_recovery() THEN '" ON_STANDBY "' END,\n"
        "  (SELECT '" LATEST "' || %s FROM %s c WHERE %s ORDER BY transaction_id DESC, _commit_version DESC LIMIT 1))",
        CHANGE_ID, capture->changes, capture->recording->is_noted ? "true" : "false");
    return found ? found : "";
}

static const char *is_seen(const Capture *capture, const char *position)
{
    g_autofree char *snapshot = g_strndup(position, strcspn(position, " "));
    return pool_printf(capture->pool, "txid_visible_in_snapshot(c.transaction_id, %s)",
                       postgres_literal(capture, snapshot));
}

/* A standby's snapshot does not list the transactions that are open, so all from the oldest of them on are read again.
 */
static const char *is_unread(const Capture *capture, const char *position)
{
    return pool_printf(capture->pool, "c.transaction_id >= %" G_GINT64_FORMAT " AND NOT %s", text_integer(position),
                       strstr(position, ON_STANDBY) ? "false" : is_seen(capture, position));
}

static gboolean has_pruned(const Capture *capture, const char *from)
{
    const Recording *recording = capture->recording;
    if (!recording->is_noted)
        return !from &&
               capture_value(capture,
                             "SELECT 1 FROM %s c HAVING min(_commit_version) > 1 AND NOT bool_or(" IS_RESTART ")",
                             capture->changes);
    const gint64 first = from ? text_integer(from) : recording->recorded;
    return capture_value(
               capture,
               "SELECT 1 FROM %s c HAVING bool_or(%s) OR count(*) >= %d AND min(transaction_id) > %" G_GINT64_FORMAT,
               recording->pruned,
               from ? is_unread(capture, from)
                    : pool_printf(capture->pool, "transaction_id >= %" G_GINT64_FORMAT, first),
               PRUNED_KEPT, first) != NULL;
}

static gboolean is_taken_back(const Capture *capture, const char *from, const char *to)
{
    const char *latest = strstr(from, LATEST) ? strstr(from, LATEST) + strlen(LATEST) : NULL;
    if (!latest || !capture->recording->is_noted)
        return text_integer(from) > text_integer(to);
    return !capture_value(capture,
                          "SELECT 1 FROM %s c WHERE transaction_id = %" G_GINT64_FORMAT " AND %s = %s\n"
                          "UNION ALL SELECT 1 FROM %s WHERE transaction_id = %" G_GINT64_FORMAT " LIMIT 1",
                          capture->changes, text_integer(latest), CHANGE_ID, postgres_literal(capture, latest),
                          capture->recording->pruned, text_integer(latest));
}

static const char *between(const Capture *capture, const char *from, const char *to, gboolean *has_gap)
{
    const gboolean is_restored = from && is_taken_back(capture, from, to);
    *has_gap = is_restored || has_pruned(capture, from);
    return !from || is_restored
               ? is_seen(capture, to)
               : pool_printf(capture->pool, "%s\n  AND %s", is_unread(capture, from), is_seen(capture, to));
}

/* From a row that was kept as text, a json column would get its text as one string. */
static const char *list_values(const Capture *capture)
{
    const GPtrArray *rows =
        capture_rows(capture,
                     "SELECT CASE WHEN base IN ('json'::regtype, 'jsonb'::regtype)\n"
                     "  THEN format('CASE WHEN i.image -> ''" AS_TEXT_MARK
                     "'' IS NULL THEN r.%%1$I ELSE (i.image ->> %%1$L)::%%2$s END AS %%1$I', attname, base)\n"
                     "  ELSE format('r.%%I', attname) END\n"
                     "FROM pg_attribute JOIN pg_type t ON t.oid = atttypid, CAST(coalesce(nullif(typbasetype, 0), "
                     "t.oid) AS regtype) base\n"
                     "WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
                     postgres_table(capture, capture->table));
    return text_join(capture->pool, sql_first_values(capture->pool, rows), ", ");
}

static const char *select_changes(const Capture *capture, const char *condition, const GPtrArray *keys,
                                  const char *taken_over)
{
    GPtrArray *tests = pool_array(capture->pool);
    FOR_EACH (const char, key, keys)
        array_add(tests, pool_printf(capture->pool, "n.old_row -> %s <> n.new_row -> %s",
                                     postgres_literal(capture, key), postgres_literal(capture, key)));
    const char *leaves_key = keys->len == 0 ? "false"
                                            : pool_printf(capture->pool, "(%s) AND c._commit_version NOT IN (%s)",
                                                          text_join(capture->pool, tests, " OR "), taken_over);
    return pool_printf(capture->pool,
                       "SELECT %s, i._change_type, c._commit_version, c._commit_timestamp\n"
                       "FROM %s c, LATERAL (SELECT %s AS old_row, %s AS new_row) n, LATERAL (VALUES\n"
                       "  (n.old_row, CASE WHEN c.new_row IS NULL OR %s THEN 'delete' ELSE 'update_preimage' END),\n"
                       "  (n.new_row, CASE WHEN c.old_row IS NULL THEN 'insert' ELSE 'update_postimage' END)) i "
                       "(image, _change_type),\n"
                       "  LATERAL jsonb_populate_record(NULL::%s, i.image) r\n"
                       "WHERE i.image IS NOT NULL AND %s",
                       list_values(capture), capture->changes, names_applied(capture, "c.old_row"),
                       names_applied(capture, "c.new_row"), leaves_key, capture->table, condition);
}

const CaptureEngine POSTGRES_CAPTURE = {recording_find, start,          stop,       inspect,    position,
                                        between,        select_changes, IS_RESTART, names_learn};
