/* Capture in SQLite. There is one writer at a time, so a counter gives the order of commits. The same row of
 * starload_captures keeps the time of the last change, which is made to rise even if the clock does not. */
#include "core/sql_reads.h"
#include "staging/sources/capture.h"

#include <string.h>

static const char ADVANCE[] = "UPDATE starload_captures SET version = version + 1, micros = max(micros + 1,\n"
                              "  CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER) * 1000)";
static const char TIME[] =
    "datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6)";
static const char BEFORE_TIME[] = " at "; /* in a position, after the version */
static const char *const EVENTS[] = {"INSERT", "UPDATE", "DELETE"};

static const char *own_name(const Capture *capture, const char *purpose)
{
    return pool_printf(capture->pool, "starload_%s_%s", purpose, capture->name);
}

static GPtrArray *describe(const Capture *capture, const char *table)
{
    return capture_rows(capture, "SELECT name, type FROM pragma_table_xinfo(%s) WHERE hidden <> 1",
                        capture_literal(capture, table));
}

static const char *find_table(const Capture *capture, const char *name)
{
    return capture_value(capture, "SELECT name FROM sqlite_master WHERE type = 'table' AND name = %s COLLATE NOCASE",
                         capture_literal(capture, name));
}

static void find(Capture *capture, const char *table)
{
    if (!(capture->name = find_table(capture, table)))
        return;
    capture->table = text_quote(capture->pool, capture->name, '"');
    capture->changes = text_quote(capture->pool, own_name(capture, "changes"), '"');
    capture->columns = sql_first_values(capture->pool, describe(capture, capture->name));
    if (!find_table(capture, own_name(capture, "changes")))
        return;
    capture->id = capture_value(capture, "SELECT id FROM starload_captures WHERE name = %s",
                                capture_literal(capture, capture->name));
}

static const char *quoted_name(const Capture *capture, const char *purpose)
{
    return text_quote(capture->pool, own_name(capture, purpose), '"');
}

/* `rows` is "", or a further table with the start of a WHERE. */
static const char *record_from(const Capture *capture, const char *type, const char *pattern, const char *rows)
{
    return pool_printf(capture->pool,
                       "INSERT INTO %s (_commit_version, _commit_timestamp, _change_type, %s)\n"
                       "SELECT k.version, %s, '%s', %s FROM starload_captures k%s k.name = %s;\n",
                       capture->changes, capture_list(capture, capture->columns, "@", ", "), TIME, type,
                       capture_list(capture, capture->columns, pattern, ", "), *rows ? rows : " WHERE",
                       capture_literal(capture, capture->name));
}

static const char *record(const Capture *capture, const char *type, const char *pattern)
{
    return record_from(capture, type, pattern, "");
}

static void drop_triggers(const Capture *capture)
{
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS); i++) {
        capture_run(capture, "DROP TRIGGER IF EXISTS %s", quoted_name(capture, EVENTS[i]));
        capture_run(capture, "DROP TRIGGER IF EXISTS %s",
                    quoted_name(capture, pool_printf(capture->pool, "before_%s", EVENTS[i])));
    }
    capture_run(capture, "DROP TABLE IF EXISTS %s", quoted_name(capture, "displaced"));
}

/* REPLACE fires no trigger for the rows that it removes. So those in a new row's way are set aside before the write,
 * and recorded as deleted if they are gone after it. */
static void watch_conflicts(const Capture *capture, const GPtrArray *identity)
{
    Pool *pool = capture->pool;
    GPtrArray *columns = array_concat(pool, capture->columns, pool_array(pool));
    const GPtrArray *conflicts = sqlite_conflicts(capture);
    FOR_EACH (const char, name, identity)
        if (name_index(columns, name) < 0)
            array_add(columns, name);
    const char *list = capture_list(capture, columns, "@", ", "), *displaced = quoted_name(capture, "displaced");
    const char *const exceptions[] = {
        "", pool_printf(pool, " AND NOT (%s)", capture_list(capture, identity, "@ = OLD.@", " AND "))};
    capture_run(capture, "CREATE TABLE %s (%s)", displaced, list);
    for (size_t i = 0; i < G_N_ELEMENTS(exceptions); i++) {
        GPtrArray *queries = pool_array(pool);
        FOR_EACH (const char, conflict, conflicts)
            array_add(queries,
                      pool_printf(pool, "SELECT %s FROM %s WHERE %s%s", list, capture->table, conflict, exceptions[i]));
        capture_run(capture,
                    "CREATE TRIGGER %s BEFORE %s ON %s BEGIN\nDELETE FROM %s WHERE 1;\nINSERT INTO %s\n%s;\nEND",
                    quoted_name(capture, pool_printf(pool, "before_%s", EVENTS[i])), EVENTS[i], capture->table,
                    displaced, displaced, text_join(pool, queries, "\nUNION "));
    }
}

static void create_triggers(const Capture *capture)
{
    Pool *pool = capture->pool;
    const GPtrArray *identity = sqlite_row_identity(capture);
    const char *displaced = quoted_name(capture, "displaced");
    const char *gone = pool_printf(pool, ", %s x\nWHERE NOT EXISTS (SELECT 1 FROM %s t WHERE %s AND NOT (%s)) AND",
                                   displaced, capture->table, capture_list(capture, identity, "t.@ = x.@", " AND "),
                                   capture_list(capture, identity, "t.@ = NEW.@", " AND "));
    const char *deletes =
        pool_printf(pool, "%sDELETE FROM %s WHERE 1;\n", record_from(capture, "delete", "x.@", gone), displaced);
    const char *const bodies[] = {pool_printf(pool, "%s%s", deletes, record(capture, "insert", "NEW.@")),
                                  pool_printf(pool, "%s%s%s", deletes, record(capture, "update_preimage", "OLD.@"),
                                              record(capture, "update_postimage", "NEW.@")),
                                  pool_printf(pool, "DELETE FROM %s WHERE %s;\n%s", displaced,
                                              capture_list(capture, identity, "@ = OLD.@", " AND "),
                                              record(capture, "delete", "OLD.@"))};
    watch_conflicts(capture, identity);
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS); i++)
        capture_run(capture, "CREATE TRIGGER %s AFTER %s ON %s BEGIN\n%s WHERE name = %s;\n%sEND",
                    quoted_name(capture, EVENTS[i]), EVENTS[i], capture->table, ADVANCE,
                    capture_literal(capture, capture->name), bodies[i]);
}

/* Whether the triggers know each unique index that the table has now. */
static gboolean sees_replacements(const Capture *capture)
{
    const GPtrArray *conflicts = sqlite_conflicts(capture);
    const char *trigger = capture_value(capture, "SELECT sql FROM sqlite_master WHERE type = 'trigger' AND name = %s",
                                        capture_literal(capture, own_name(capture, "before_INSERT")));
    FOR_EACH (const char, conflict, conflicts)
        if (!trigger || !strstr(trigger, conflict))
            return FALSE;
    return TRUE;
}

/* Whether the changes since the rows were last recorded come to as many rows as the table has. */
static gboolean adds_up(const Capture *capture)
{
    return capture_rows(
               capture,
               "SELECT 1 WHERE (SELECT count(*) FROM %s) = (SELECT count(CASE _change_type WHEN 'insert' THEN 1 END)\n"
               "  - count(CASE _change_type WHEN 'delete' THEN 1 END) FROM %s WHERE _commit_version >\n"
               "    (SELECT coalesce(max(_commit_version), 0) FROM %s WHERE _change_type IS NULL))",
               capture->table, capture->changes, capture->changes)
               ->len > 0;
}

/* The newest trigger fires first. If it leads to another write to the table, that is recorded before its cause. */
static gboolean is_overtaken(const Capture *capture)
{
    const char *others = "FROM sqlite_master WHERE type = 'trigger' AND name NOT LIKE 'starload!_%' ESCAPE '!'";
    const GPtrArray *triggers =
        capture_rows(capture,
                     "SELECT sql %s AND EXISTS (SELECT 1 %s AND tbl_name = %s COLLATE NOCASE\n"
                     "  AND rowid > (SELECT rowid FROM sqlite_master WHERE type = 'trigger' AND name = %s))",
                     others, others, capture_literal(capture, capture->name),
                     capture_literal(capture, own_name(capture, EVENTS[0])));
    FOR_EACH (SqlRow, trigger, triggers) {
        const GPtrArray *tables = sql_tables(capture->pool, trigger[0]);
        FOR_EACH (const TableName, table, tables)
            if (table->is_written && name_equal(table->name, capture->name))
                return TRUE;
    }
    return FALSE;
}

static gboolean has_triggers(const Capture *capture)
{
    return capture_rows(
               capture,
               "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = %s AND name IN (%s, %s, %s)",
               capture_literal(capture, capture->name), capture_literal(capture, own_name(capture, EVENTS[0])),
               capture_literal(capture, own_name(capture, EVENTS[1])),
               capture_literal(capture, own_name(capture, EVENTS[2])))
               ->len == G_N_ELEMENTS(EVENTS);
}

/* What is wrong with the triggers, or NULL. */
static const char *find_fault(const Capture *capture)
{
    if (!has_triggers(capture))
        return "are gone";
    if (is_overtaken(capture))
        return "may have recorded the writes of a newer trigger out of order";
    return sees_replacements(capture) || adds_up(capture) ? NULL : "may have missed rows that REPLACE removed";
}

static GPtrArray *recorded_columns(const Capture *capture)
{
    return sql_first_values(capture->pool, describe(capture, own_name(capture, "changes")));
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
    const char *name = capture_literal(capture, capture->name);
    if (capture->id) {
        capture_run(capture, "%s WHERE name = %s", ADVANCE, name);
        capture_run(capture,
                    "INSERT INTO %s (_commit_version, _commit_timestamp)\n"
                    "SELECT k.version, %s FROM starload_captures k WHERE k.name = %s",
                    capture->changes, TIME, name);
    }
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
                    capture_literal(capture, capture->name));
        capture_run(capture, "CREATE TABLE %s (_commit_version INTEGER, _commit_timestamp TEXT, _change_type TEXT)",
                    capture->changes);
        capture_run(capture, "CREATE INDEX %s ON %s (_commit_version)",
                    text_quote(capture->pool, own_name(capture, "versions"), '"'), capture->changes);
    }
    /* No change tells of new columns, or of what the triggers have missed. */
    const gboolean has_untold_values = add_columns(capture) || find_fault(capture) != NULL;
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
    capture_run(capture, "DELETE FROM starload_captures WHERE name = %s", capture_literal(capture, capture->name));
    if (capture_rows(capture, "SELECT name FROM starload_captures")->len == 0)
        capture_run(capture, "DROP TABLE starload_captures");
}

static void inspect(Capture *capture)
{
    const GPtrArray *recorded = recorded_columns(capture);
    FOR_EACH (const char, name, capture->columns)
        if (name_index(recorded, name) < 0)
            array_add(capture->untold, name);
    capture->is_outdated = !sees_replacements(capture);
    const char *fault = find_fault(capture);
    if (fault && !*capture->error)
        error_set(capture->error, ERROR_FAILED,
                  "the triggers that record changes of %s %s; run `starload capture` for it again", capture->name,
                  fault);
}

/* NULL if that change has been pruned, or is yet to come. */
static const char *time_of(const Capture *capture, gint64 version)
{
    return capture_value(capture,
                         "SELECT _commit_timestamp FROM %s WHERE _commit_version = %" G_GINT64_FORMAT " LIMIT 1",
                         capture->changes, version);
}

/* A source that is restored from a backup gives out the same versions again, at other times. */
static const char *position(const Capture *capture)
{
    const gint64 version = text_integer(capture_value(capture, "SELECT version FROM starload_captures WHERE name = %s",
                                                      capture_literal(capture, capture->name)));
    const char *time = time_of(capture, version);
    return pool_printf(capture->pool, "%" G_GINT64_FORMAT "%s%s", version, time ? BEFORE_TIME : "", time ? time : "");
}

static const char *between(const Capture *capture, const char *from, const char *to, gboolean *has_gap)
{
    const gint64 read = text_integer(from), last = text_integer(to);
    const char *time = from && strstr(from, BEFORE_TIME) ? time_of(capture, read) : NULL;
    const gboolean is_restored = read > last || (time && !g_str_has_suffix(from, time));
    const gint64 first = is_restored ? 1 : read + 1;
    *has_gap = is_restored || (first <= last && !time_of(capture, first));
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
            : pool_printf(
                  capture->pool,
                  "CASE WHEN c._change_type = 'update_preimage' AND EXISTS (SELECT 1 FROM %s n\n"
                  "  WHERE n._commit_version = c._commit_version AND n._change_type = 'update_postimage' AND (%s))\n"
                  "  THEN CASE WHEN c._commit_version IN (%s) THEN c._change_type ELSE 'delete' END ELSE "
                  "c._change_type END",
                  capture->changes, capture_list(capture, keys, "n.@ IS NOT c.@", " OR "), taken_over);
    return pool_printf(
        capture->pool,
        "SELECT %s, %s AS _change_type, c._commit_version AS _commit_version,\n"
        "  c._commit_timestamp || '+00:00' AS _commit_timestamp\nFROM %s c WHERE c._change_type IS NOT NULL AND %s",
        capture_list(capture, columns, "c.@ AS @", ", "), type, capture->changes, condition);
}

const CaptureEngine SQLITE_CAPTURE = {
    find, start, stop, inspect, position, between, select_changes, "c._change_type IS NULL", NULL};
