/* Capture in SQLite. There is one writer at a time, so a counter gives the order of commits. The same row of
 * starload_captures keeps the time of the last change, which is made to rise even if the clock does not. */
#include "staging/sources/capture.h"

static const char ADVANCE[] = "UPDATE starload_captures SET version = version + 1, micros = max(micros + 1,\n"
                              "  CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER) * 1000)";
static const char TIME[] =
    "datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6)";
static const char *const EVENTS[] = {"INSERT", "UPDATE", "DELETE"};

static const char *literal(const Capture *capture, const char *text)
{
    return text_quote(capture->pool, text, '\'');
}

static const char *own_name(const Capture *capture, const char *purpose)
{
    return pool_printf(capture->pool, "starload_%s_%s", purpose, capture->name);
}

static GPtrArray *describe(const Capture *capture, const char *table)
{
    return capture_rows(capture, "SELECT name, type FROM pragma_table_xinfo(%s) WHERE hidden <> 1",
                        literal(capture, table));
}

static const char *find_table(const Capture *capture, const char *name)
{
    const GPtrArray *rows =
        capture_rows(capture, "SELECT name FROM sqlite_master WHERE type = 'table' AND name = %s COLLATE NOCASE",
                     literal(capture, name));
    return rows->len ? *(SqlRow *)rows->pdata[0] : NULL;
}

static void find(Capture *capture, const char *table)
{
    if (!(capture->name = find_table(capture, table)))
        return;
    capture->table = text_quote(capture->pool, capture->name, '"');
    capture->changes = text_quote(capture->pool, own_name(capture, "changes"), '"');
    const GPtrArray *columns = describe(capture, capture->name);
    FOR_EACH (SqlRow, row, columns)
        array_add(capture->columns, row[0]);
    if (!find_table(capture, own_name(capture, "changes")))
        return;
    const GPtrArray *rows =
        capture_rows(capture, "SELECT id FROM starload_captures WHERE name = %s", literal(capture, capture->name));
    capture->id = rows->len ? *(SqlRow *)rows->pdata[0] : NULL;
}

static const char *record(const Capture *capture, const char *type, const char *pattern)
{
    return pool_printf(capture->pool,
                       "INSERT INTO %s (_commit_version, _commit_timestamp, _change_type, %s)\n"
                       "SELECT k.version, %s, '%s', %s FROM starload_captures k WHERE k.name = %s;\n",
                       capture->changes, capture_list(capture, capture->columns, "@", ", "), TIME, type,
                       capture_list(capture, capture->columns, pattern, ", "), literal(capture, capture->name));
}

static void drop_triggers(const Capture *capture)
{
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS); i++)
        capture_run(capture, "DROP TRIGGER IF EXISTS %s", text_quote(capture->pool, own_name(capture, EVENTS[i]), '"'));
}

static void create_triggers(const Capture *capture)
{
    const char *const bodies[] = {record(capture, "insert", "NEW.@"),
                                  pool_printf(capture->pool, "%s%s", record(capture, "update_preimage", "OLD.@"),
                                              record(capture, "update_postimage", "NEW.@")),
                                  record(capture, "delete", "OLD.@")};
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS); i++)
        capture_run(capture, "CREATE TRIGGER %s AFTER %s ON %s BEGIN\n%s WHERE name = %s;\n%sEND",
                    text_quote(capture->pool, own_name(capture, EVENTS[i]), '"'), EVENTS[i], capture->table, ADVANCE,
                    literal(capture, capture->name), bodies[i]);
}

static gboolean has_triggers(const Capture *capture)
{
    return capture_rows(
               capture,
               "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = %s AND name IN (%s, %s, %s)",
               literal(capture, capture->name), literal(capture, own_name(capture, EVENTS[0])),
               literal(capture, own_name(capture, EVENTS[1])), literal(capture, own_name(capture, EVENTS[2])))
               ->len == G_N_ELEMENTS(EVENTS);
}

static GPtrArray *recorded_columns(const Capture *capture)
{
    GPtrArray *names = pool_array(capture->pool);
    const GPtrArray *rows = describe(capture, own_name(capture, "changes"));
    FOR_EACH (SqlRow, row, rows)
        array_add(names, row[0]);
    return names;
}

/* TRUE if any column was new. */
static gboolean add_columns(const Capture *capture)
{
    const GPtrArray *recorded = recorded_columns(capture), *columns = describe(capture, capture->name);
    gboolean has_added = FALSE;
    FOR_EACH (SqlRow, row, columns) {
        if (name_index(recorded, row[0]) >= 0)
            continue;
        const gboolean is_plain =
            row[1] && g_regex_match_simple("^(?!any$)[\\w ]+(\\([\\d, ]+\\))?$", row[1], G_REGEX_CASELESS, 0);
        capture_run(capture, "ALTER TABLE %s ADD COLUMN %s %s", capture->changes,
                    text_quote(capture->pool, row[0], '"'), is_plain ? row[1] : "");
        has_added = TRUE;
    }
    return has_added;
}

static void record_present_rows(const Capture *capture)
{
    const char *name = literal(capture, capture->name);
    capture_run(capture, "%s WHERE name = %s", ADVANCE, name);
    capture_run(capture,
                "INSERT INTO %s (_commit_version, _commit_timestamp, _change_type, %s)\n"
                "SELECT k.version - 1 + row_number() OVER (), %s, 'insert', %s FROM starload_captures k, %s t WHERE "
                "k.name = %s",
                capture->changes, capture_list(capture, capture->columns, "@", ", "), TIME,
                capture_list(capture, capture->columns, "t.@", ", "), capture->table, name);
    capture_run(capture,
                "UPDATE starload_captures SET version = version - 1 + (SELECT count(*) FROM %s) WHERE name = %s",
                capture->table, name);
}

static void start(Capture *capture)
{
    capture_run(capture, "BEGIN IMMEDIATE");
    if (!capture->id) {
        capture_run(capture, "CREATE TABLE IF NOT EXISTS starload_captures (name TEXT PRIMARY KEY, id TEXT, version "
                             "INTEGER, micros INTEGER)");
        capture_run(capture, "INSERT OR REPLACE INTO starload_captures VALUES (%s, lower(hex(randomblob(8))), 0, 0)",
                    literal(capture, capture->name));
        capture_run(capture, "CREATE TABLE %s (_commit_version INTEGER, _commit_timestamp TEXT, _change_type TEXT)",
                    capture->changes);
        capture_run(capture, "CREATE INDEX %s ON %s (_commit_version)",
                    text_quote(capture->pool, own_name(capture, "versions"), '"'), capture->changes);
    }
    /* New columns, and a table that was made anew, have values that no change has told. */
    const gboolean has_untold_values = add_columns(capture) | !has_triggers(capture);
    drop_triggers(capture);
    create_triggers(capture);
    if (has_untold_values)
        record_present_rows(capture);
}

static void stop(Capture *capture)
{
    capture_run(capture, "BEGIN IMMEDIATE");
    drop_triggers(capture);
    capture_run(capture, "DROP TABLE %s", capture->changes);
    capture_run(capture, "DELETE FROM starload_captures WHERE name = %s", literal(capture, capture->name));
    if (capture_rows(capture, "SELECT name FROM starload_captures")->len == 0)
        capture_run(capture, "DROP TABLE starload_captures");
}

static const char *since(Capture *capture, const char *from, const char **position, gboolean *has_gap)
{
    const GPtrArray *rows =
        capture_rows(capture, "SELECT version FROM starload_captures WHERE name = %s", literal(capture, capture->name));
    *position = rows->len ? *(SqlRow *)rows->pdata[0] : "0";
    /* A source restored from a backup counts from further back. Events that are read twice do no harm. */
    const gint64 last = text_integer(*position), first = text_integer(from) <= last ? text_integer(from) + 1 : 1;
    *has_gap = first <= last && capture_rows(capture, "SELECT 1 FROM %s WHERE _commit_version = %" G_GINT64_FORMAT,
                                             capture->changes, first)
                                        ->len == 0;
    if (!has_triggers(capture) && !*capture->error)
        error_set(capture->error, ERROR_FAILED,
                  "the triggers that record changes of %s are gone; run `starload capture` for it again",
                  capture->name);
    return pool_printf(capture->pool, "c._commit_version BETWEEN %" G_GINT64_FORMAT " AND %" G_GINT64_FORMAT, first,
                       last);
}

static const char *select_changes(const Capture *capture, const char *condition, const GPtrArray *keys,
                                  const char *taken_over)
{
    GPtrArray *columns = pool_array(capture->pool);
    const GPtrArray *recorded = recorded_columns(capture);
    FOR_EACH (const char, name, capture->columns)
        if (name_index(recorded, name) >= 0)
            array_add(columns, name);
    const char *type =
        keys->len == 0
            ? "c._change_type"
            : pool_printf(capture->pool,
                          "CASE WHEN c._change_type = 'update_preimage' AND EXISTS (SELECT 1 FROM %s n\n"
                          "  WHERE n._commit_version = c._commit_version AND (%s))\n"
                          "  THEN CASE WHEN c._commit_version IN (%s) THEN c._change_type ELSE 'delete' END ELSE "
                          "c._change_type END",
                          capture->changes, capture_list(capture, keys, "n.@ IS NOT c.@", " OR "), taken_over);
    return pool_printf(capture->pool,
                       "SELECT %s, %s AS _change_type, c._commit_version AS _commit_version,\n"
                       "  c._commit_timestamp || '+00:00' AS _commit_timestamp\nFROM %s c WHERE %s",
                       capture_list(capture, columns, "c.@ AS @", ", "), type, capture->changes, condition);
}

const CaptureEngine SQLITE_CAPTURE = {find, start, stop, since, select_changes};
