/* Capture in PostgreSQL. Transactions commit in any order, so a position is a snapshot: a step reads the changes of
 * the transactions that its new snapshot sees and its last one did not. Rows are kept as JSON, so that the triggers
 * survive any change of the table's columns. */
#include "staging/sources/capture.h"

#include <string.h>

enum { LONGEST_OWN_NAME = 63 };
enum { AT_NAME, AT_SCHEMA, AT_TABLE };

typedef enum { TRIGGERS_SOUND, TRIGGERS_OUTDATED, TRIGGERS_BROKEN } Triggers;

static const char *literal(const Capture *capture, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\\\", 0);
    return pool_printf(capture->pool, "E%s", text_quote(capture->pool, escaped->str, '\''));
}

/* The name is tried as it stands, and then as SQL would read it. */
static void find(Capture *capture, const char *table)
{
    Pool *pool = capture->pool;
    const GPtrArray *rows = capture_rows(
        capture,
        "SELECT c.relname, quote_ident(n.nspname), format('%%I.%%I', n.nspname, c.relname)\n"
        "FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace\n"
        "WHERE c.relkind IN ('r', 'p') AND c.oid = coalesce(to_regclass(quote_ident(%s)), %s)",
        literal(capture, table),
        strchr(table, ' ') && !strchr(table, '"') ? "NULL"
                                                  : pool_printf(pool, "to_regclass(%s)", literal(capture, table)));
    if (rows->len == 0)
        return;
    SqlRow *row = rows->pdata[0];
    const char *own = pool_printf(pool, "starload_changes_%s", row[AT_NAME]);
    if (strlen(own) > LONGEST_OWN_NAME)
        own = pool_printf(pool, "starload_changes_%s",
                          pool_take(pool, g_compute_checksum_for_string(G_CHECKSUM_MD5, own, -1)));
    capture->name = row[AT_NAME];
    capture->table = row[AT_TABLE];
    capture->changes = pool_printf(pool, "%s.%s", row[AT_SCHEMA], text_quote(pool, own, '"'));
    rows = capture_rows(capture,
                        "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND attnum > 0 AND NOT "
                        "attisdropped ORDER BY attnum",
                        literal(capture, capture->table));
    capture->columns = sql_first_values(pool, rows);
    capture->id = capture_value(capture, "SELECT to_regclass(%s)::oid", literal(capture, capture->changes));
}

/* Triggers are made to fire in every session, a replica's too. ENABLE TRIGGER puts them back as ordinary ones, which
 * shows that they have been off. A table of changes without its comment has had ordinary ones from the start. */
static Triggers find_triggers(const Capture *capture)
{
    const char *state = capture_value(capture,
                                      "SELECT CASE WHEN count(*) < 2 THEN %d WHEN bool_and(tgenabled = 'A') THEN %d\n"
                                      "  WHEN obj_description(%s::regclass, 'pg_class') IS NULL THEN %d ELSE %d END\n"
                                      "FROM pg_trigger WHERE tgrelid = %s::regclass AND tgenabled IN ('A', 'O')\n"
                                      "  AND tgname IN ('starload_capture', 'starload_capture_truncate')",
                                      TRIGGERS_BROKEN, TRIGGERS_SOUND, literal(capture, capture->changes),
                                      TRIGGERS_OUTDATED, TRIGGERS_BROKEN, literal(capture, capture->table));
    return state ? (Triggers)text_integer(state) : TRIGGERS_BROKEN;
}

/* The comment on the table of changes is the number of the table's last column when its rows were recorded. One that
 * was added with a default has values since that no trigger has seen. */
static void find_untold(Capture *capture)
{
    const GPtrArray *rows =
        capture_rows(capture,
                     "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND NOT attisdropped\n"
                     "  AND attnum > substring(obj_description(%s::regclass, 'pg_class') FROM '[0-9]+$')::int\n"
                     "  AND (atthasdef OR atthasmissing OR attidentity <> '')",
                     literal(capture, capture->table), literal(capture, capture->changes));
    capture->untold = sql_first_values(capture->pool, rows);
}

static void note_columns(const Capture *capture)
{
    const GPtrArray *rows = capture_rows(capture, "SELECT relnatts FROM pg_class WHERE oid = %s::regclass",
                                         literal(capture, capture->table));
    FOR_EACH (SqlRow, row, rows)
        capture_run(capture, "COMMENT ON TABLE %s IS 'starload has recorded the columns up to number %s'",
                    capture->changes, row[0]);
}

static void start(Capture *capture)
{
    const char *changes = capture->changes, *table = capture->table;
    if (capture->id)
        find_untold(capture);
    const gboolean was_recording = capture->id && find_triggers(capture) == TRIGGERS_SOUND && capture->untold->len == 0;
    /* It runs with its owner's rights, so that the table's writers need none on the table of changes. */
    const char *body =
        pool_printf(capture->pool,
                    "BEGIN\n"
                    "  IF TG_OP = 'TRUNCATE' THEN\n"
                    "    INSERT INTO %s (old_row) SELECT to_jsonb(starload_row.*) FROM %s starload_row;\n"
                    "  ELSE\n"
                    "    INSERT INTO %s (old_row, new_row) VALUES (to_jsonb(OLD), to_jsonb(NEW));\n"
                    "  END IF;\n"
                    "  RETURN NULL;\n"
                    "END",
                    changes, table, changes);
    capture_run(capture, "BEGIN ISOLATION LEVEL READ COMMITTED");
    capture_run(capture, "LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE", table);
    if (!capture->id) {
        capture_run(capture,
                    "CREATE TABLE %s (_commit_version bigint GENERATED ALWAYS AS IDENTITY,\n"
                    "  _commit_timestamp timestamptz NOT NULL DEFAULT clock_timestamp(),\n"
                    "  transaction_id bigint NOT NULL DEFAULT txid_current(), old_row jsonb, new_row jsonb)",
                    changes);
        capture_run(capture, "CREATE INDEX ON %s (transaction_id)", changes);
    }
    note_columns(capture);
    if (was_recording)
        return;
    capture_run(capture, "DROP FUNCTION IF EXISTS %s() CASCADE", changes);
    capture_run(capture,
                "CREATE FUNCTION %s() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER\n"
                "SET search_path = pg_catalog, pg_temp SET extra_float_digits = 3 AS %s",
                changes, literal(capture, body));
    capture_run(capture, "REVOKE ALL ON FUNCTION %s() FROM PUBLIC", changes);
    capture_run(
        capture,
        "CREATE TRIGGER starload_capture AFTER INSERT OR UPDATE OR DELETE ON %s FOR EACH ROW EXECUTE FUNCTION %s()",
        table, changes);
    capture_run(capture, "CREATE TRIGGER starload_capture_truncate BEFORE TRUNCATE ON %s EXECUTE FUNCTION %s()", table,
                changes);
    capture_run(
        capture,
        "ALTER TABLE %s ENABLE ALWAYS TRIGGER starload_capture, ENABLE ALWAYS TRIGGER starload_capture_truncate",
        table);
    if (capture->id)
        capture_run(capture, "INSERT INTO %s DEFAULT VALUES", changes);
    capture_run(capture, "INSERT INTO %s (new_row) SELECT to_jsonb(starload_row.*) FROM %s starload_row", changes,
                table);
}

static void stop(Capture *capture)
{
    capture_run(capture, "BEGIN");
    capture_run(capture, "DROP FUNCTION IF EXISTS %s() CASCADE", capture->changes);
    capture_run(capture, "DROP TABLE %s", capture->changes);
}

static void inspect(Capture *capture)
{
    find_untold(capture);
    const Triggers triggers = find_triggers(capture);
    capture->is_outdated = triggers == TRIGGERS_OUTDATED;
    if (triggers == TRIGGERS_BROKEN && !*capture->error)
        error_set(capture->error, ERROR_FAILED,
                  "the triggers that record changes of %s are gone, or have been disabled; run `starload capture` for "
                  "it again",
                  capture->name);
}

static const char *position(const Capture *capture)
{
    const char *snapshot = capture_value(capture, "SELECT txid_current_snapshot()::text");
    return snapshot ? snapshot : "";
}

static const char *between(const Capture *capture, const char *from, const char *to, gboolean *has_gap)
{
    *has_gap = FALSE; /* rolled-back transactions leave gaps too, so pruning does not show */
    const char *seen_now =
        pool_printf(capture->pool, "txid_visible_in_snapshot(c.transaction_id, %s)", literal(capture, to));
    /* A source restored from a backup counts from further back. Events that are read twice do no harm. */
    if (!from || text_integer(from) > text_integer(to))
        return seen_now;
    return pool_printf(capture->pool,
                       "c.transaction_id >= %" G_GINT64_FORMAT
                       " AND NOT txid_visible_in_snapshot(c.transaction_id, %s)\n  AND %s",
                       text_integer(from), literal(capture, from), seen_now);
}

static const char *select_changes(const Capture *capture, const char *condition, const GPtrArray *keys,
                                  const char *taken_over)
{
    GPtrArray *tests = pool_array(capture->pool);

    FOR_EACH (const char, key, keys)
        array_add(tests, pool_printf(capture->pool, "c.old_row -> %s <> c.new_row -> %s", literal(capture, key),
                                     literal(capture, key)));
    const char *leaves_key = keys->len == 0 ? "false"
                                            : pool_printf(capture->pool, "(%s) AND c._commit_version NOT IN (%s)",
                                                          text_join(capture->pool, tests, " OR "), taken_over);
    return pool_printf(capture->pool,
                       "SELECT r.*, i._change_type, c._commit_version, c._commit_timestamp\n"
                       "FROM %s c, LATERAL (VALUES\n"
                       "  (c.old_row, CASE WHEN c.new_row IS NULL OR %s THEN 'delete' ELSE 'update_preimage' END),\n"
                       "  (c.new_row, CASE WHEN c.old_row IS NULL THEN 'insert' ELSE 'update_postimage' END)) i "
                       "(image, _change_type),\n"
                       "  LATERAL jsonb_populate_record(NULL::%s, i.image) r\n"
                       "WHERE i.image IS NOT NULL AND %s",
                       capture->changes, leaves_key, capture->table, condition);
}

const CaptureEngine POSTGRES_CAPTURE = {find,     start,   stop,           inspect,
                                        position, between, select_changes, "c.old_row IS NULL AND c.new_row IS NULL"};
