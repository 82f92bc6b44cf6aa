#include "dims/type2/versions.h"

#include "core/moment.h"
#include "dims/members/previous.h"
#include "warehouse/sql/days.h"
#include "warehouse/writes/merge.h"

/* A column of the row for the wanted version `w`, and of one that has lost its versions and is late again. */
static const char *const WANTED[ROLE_FILE] = {[ROLE_VALUE] = "w.@",
                                              [ROLE_KEY] = "w.@",
                                              [ROLE_SURROGATE] = "{new_key}",
                                              [ROLE_START] = "w.starload_start",
                                              [ROLE_END] = "coalesce(w.starload_end, {open_end})",
                                              [ROLE_LATE] = "{false}",
                                              [ROLE_CURRENT] = "(w.starload_end IS NULL)",
                                              [ROLE_DURABLE] = "{durable_key}",
                                              [ROLE_PREVIOUS] = "w.@"};
static const char *const LATE_AGAIN[ROLE_FILE] = {
    [ROLE_DURABLE] = "o.@",    [ROLE_KEY] = "o.@",     [ROLE_SURROGATE] = "o.@", [ROLE_START] = "{first_start}",
    [ROLE_END] = "{open_end}", [ROLE_LATE] = "{true}", [ROLE_CURRENT] = "{true}"};

static const char IN_ORDER_OF_KEY[] = "row_number() OVER (ORDER BY {keys|w.@{bytewise}}, w.starload_start)";

/* A role without a pattern gets its label. */
static void list_row(Sql *sql, const char *list, const Table *dimension, const char *const *patterns)
{
    const GPtrArray *columns = written_columns(sql->pool, dimension);
    sql_set_list(sql, list, NULL);
    FOR_EACH (const Column, column, columns)
        sql_add_verbatim(sql, list, column,
                         patterns[column->role] ? sql_text_for(sql, patterns[column->role], column, NULL)
                                                : member_label(sql, column));
}

const char *versions_of_rows(const Load *load, const Table *dimension, const char *rows)
{
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_verbatim(sql, "rows", rows);
    sql_make(sql, "old",
             "SELECT d.{surrogate}, {keys|d.@}{values|, d.@|}{previous|, d.@|}{durable|, d.@|},\n"
             "  d.{start} AS starload_start, nullif(d.{end}, {open_end}) AS starload_end, d.{late} AS starload_late\n"
             "FROM {rows} d");
    return sql_text(sql, "{old}");
}

const char *versions_gather(const Load *load, const Table *dimension, const char *touched)
{
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_verbatim(sql, "touched", touched);
    return versions_of_rows(load, dimension,
                            sql_text(sql, "(SELECT d.* FROM {touched} t {join} {table} d ON {keys|d.@ = t.@| AND })"));
}

/* Sorts old and wanted starts together, a late row just after the first wanted one. A version then takes the key of
 * the old row that follows it, if that starts within it. */
static void pair_with_old_rows(Sql *sql)
{
    sql_make(
        sql, "paired",
        "SELECT {keys|w.@}{values|, w.@|}{previous|, w.@|}, w.starload_start, w.starload_end,\n"
        "  CAST(CASE WHEN w.starload_end IS NULL OR p.starload_next < w.starload_end\n"
        "  THEN p.starload_next_key END AS {integer}) AS starload_old\n"
        "FROM (\n"
        "  SELECT u.*, lead(starload_start) OVER member AS starload_next, lead(starload_key) OVER member AS "
        "starload_next_key\n"
        "  FROM (SELECT {keys}, starload_start, CAST(NULL AS {integer}) AS starload_key FROM {wanted} w\n"
        "    UNION ALL SELECT {keys}, starload_start, {surrogate} FROM {old} WHERE NOT starload_late\n"
        "    UNION ALL SELECT {keys|o.@}, min(w.starload_start), o.{surrogate}\n"
        "      FROM {old} o JOIN {wanted} w ON {keys|w.@ = o.@| AND }\n"
        "      WHERE o.starload_late GROUP BY {keys|o.@}, o.{surrogate}) u\n"
        "  WINDOW member AS (PARTITION BY {keys|@{bytewise}} ORDER BY starload_start, starload_key NULLS FIRST)) p\n"
        "JOIN {wanted} w ON {keys|w.@ = p.@| AND } AND w.starload_start = p.starload_start\n"
        "WHERE p.starload_key IS NULL");
}

/* The same result, where each old row's start is still wanted. FALSE if that is not so. */
static gboolean pair_by_start(Sql *sql)
{
    sql_make(
        sql, "paired",
        "SELECT w.*, o.{surrogate} AS starload_old FROM {wanted} w\n"
        "LEFT JOIN {old} o ON {keys|o.@ = w.@| AND } AND o.starload_start = w.starload_start AND NOT o.starload_late");
    return sql_integer(sql, "SELECT (SELECT count(*) FROM {old}) - count(starload_old) FROM {paired}") == 0;
}

/* Sets {relapses}: whether the old row `o` stays, as the late row of a member that has facts and no version. */
static void find_relapses(const Load *load, Sql *sql, const Table *dimension)
{
    sql_set(sql, "relapses", "1 = 0");
    if (sql_make(sql, "orphans",
                 "SELECT o.{surrogate}, {keys|o.@}{durable|, o.@|} FROM {old} o\n"
                 "LEFT JOIN (SELECT DISTINCT {keys} FROM {wanted} w) w ON {keys|w.@ = o.@| AND }\n"
                 "WHERE {keys|w.@ IS NULL| AND } AND NOT o.starload_late") == 0)
        return;
    sql_set_verbatim(sql, "is_referenced", dimension_is_referenced(load, dimension));
    sql_make(sql, "relapsed",
             "SELECT min(d.{surrogate}) AS {surrogate} FROM {orphans} d WHERE {is_referenced} GROUP BY {keys|d.@}");
    sql_set(sql, "relapses", "o.{surrogate} IN (SELECT r.{surrogate} FROM {relapsed} r)");
}

/* Sets {dropped}: the changes for the old rows that no version goes on in. */
static void find_dropped(const Load *load, Sql *sql, const Table *dimension)
{
    find_relapses(load, sql, dimension);
    list_row(sql, "late_again", dimension, LATE_AGAIN);
    sql_set(sql, "dropped",
            "\nUNION ALL\n"
            "SELECT CASE WHEN {relapses} THEN 'U' ELSE 'D' END, {late_again|#}, {true}, {true}\n"
            "FROM {old} o LEFT JOIN {paired} w ON w.starload_old = o.{surrogate}\n"
            "WHERE w.starload_old IS NULL AND NOT o.starload_late");
}

/* Lists as {new_row} the row for each wanted version `w`, were they all new. `number` counts them from 1. A member's
 * durable key is `durable`, or else its first one. */
static void list_new_versions(Sql *sql, const Table *dimension, const char *number, const char *durable)
{
    sql_set(sql, "number", number);
    sql_set(sql, "new_key", "{high_key} + {number}");
    sql_set(sql, "known", durable);
    sql_set(sql, "first_key", "{high_key} + rank() OVER (ORDER BY {keys|w.@{bytewise}})");
    sql_set(sql, "durable_key", *sql_text(sql, "{known}") ? "coalesce({known}, {first_key})" : "{first_key}");
    list_row(sql, "new_row", dimension, WANTED);
}

static gint64 find_changes(Sql *sql, const Table *dimension)
{
    list_new_versions(sql, dimension, IN_ORDER_OF_KEY, "{durable|m.@}");
    sql_set(sql, "members",
            "{durable|\nLEFT JOIN (SELECT DISTINCT {keys}, @ FROM {old}) m ON {keys|m.@ = w.@| AND }|}");
    sql_set(sql, "new_key", "o.{surrogate}");
    sql_set(sql, "durable_key", "{durable|o.@}");
    list_row(sql, "rewritten", dimension, WANTED);
    return sql_make(
        sql, "changes",
        "SELECT CASE WHEN {was_standing} AND w.starload_end IS NOT NULL AND NOT o.starload_late\n"
        "    THEN 'E' ELSE 'U' END AS starload_action,\n"
        "  {rewritten|# AS @},\n"
        "  (NOT o.starload_late AND o.starload_start <> w.starload_start) AS starload_moves,\n"
        "  (o.starload_start <> w.starload_start) AS starload_restarts\n"
        "FROM {paired} w JOIN {old} o ON o.{surrogate} = w.starload_old\n"
        "WHERE o.starload_late OR o.starload_start <> w.starload_start\n"
        "  OR o.starload_end {differs} w.starload_end OR {values|o.@ {differs} w.@| OR }\n"
        "  {previous| OR o.@ {differs} w.@|}\n"
        "UNION ALL\n"
        "SELECT 'I', {new_row|#}, {true}, {false} FROM {paired} w{members} WHERE w.starload_old IS NULL{dropped}");
}

/* A cut may lie before the time of the change, and a fact's date stands for a time up to a day after it. */
static Instant moved_since(const Sql *sql, const Table *dimension, Instant since, const char *first_cut)
{
    Instant cut = since;
    if (since == NO_INSTANT)
        return since;
    const char *text = first_cut ? sql_value(sql, first_cut) : NULL;
    if (text)
        instant_parse(text, &cut);
    return MAX(FIRST_INSTANT, MIN(since, cut) - (days_are_local(dimension) ? G_TIME_SPAN_DAY : 0));
}

/* Where members only gain versions after their first, no fact before the earliest of those moves. Else NO_INSTANT. */
static Instant first_gain(const Sql *sql)
{
    Instant first = NO_INSTANT;
    const char *text = sql_value(
        sql,
        "SELECT CASE WHEN count(*) = count(CASE WHEN starload_action = 'I' AND c.{start} > starload_first THEN 1 END)\n"
        "  THEN min(c.{start}) END\nFROM {changes} c\n"
        "JOIN (SELECT {keys}, min(CASE WHEN NOT starload_late THEN starload_start END) AS starload_first\n"
        "  FROM {old} o GROUP BY {keys}) o ON {keys|o.@ = c.@| AND }\n"
        "WHERE starload_moves");
    return text && instant_parse(text, &first) ? first : NO_INSTANT;
}

static void report_moved(const Rewrite *rewrite, Sql *sql, const char *leaving, const char *relinked)
{
    Load *load = rewrite->load;
    const gboolean is_rewritten = rewrite->since == NO_INSTANT;
    Moved moved = {rewrite->dimension, NULL, rewrite->since, leaving, relinked, rewrite->cause, is_rewritten};
    if (catalog_referrers(sql->pool, load->catalog, rewrite->dimension)->len > 0 &&
        sql_make(sql, "moved",
                 "SELECT o.{surrogate}, {keys|o.@}\n"
                 "FROM (SELECT DISTINCT {keys} FROM {changes} WHERE starload_moves) c\n"
                 "JOIN {old} o ON {keys|o.@ = c.@| AND }") > 0) {
        moved.rows = sql_text(sql, "{moved}");
        if (is_rewritten && load->shortcuts != SHORTCUTS_OFF)
            moved.since = first_gain(sql);
        moved.since = moved_since(sql, rewrite->dimension, moved.since,
                                  table_is_chained(rewrite->dimension) && !is_rewritten
                                      ? "SELECT min(c.{start}) FROM {changes} c WHERE starload_moves AND ({keys}) IN "
                                        "(SELECT {keys} FROM {moved})"
                                      : NULL);
    }
    if (moved.rows || moved.relinked)
        rewrite->on_moved(load, &moved);
}

/* Each member's version at the time of a snapshot. Events may be later than the run, so there it is the last that has
 * not ended. */
static const char *standing_of(const Load *load, const Sql *outer, const char *versions)
{
    Sql *sql = sql_scope(outer);
    sql_set(sql, "versions", versions);
    sql_set(sql, "has_begun", load->step->changes ? "1 = 1" : "starload_start <= {now}");
    return sql_text(
        sql, "(SELECT * FROM (\n"
             "  SELECT v.*, row_number() OVER (PARTITION BY {keys} ORDER BY starload_start DESC) AS starload_rank\n"
             "  FROM {versions} v WHERE {has_begun} AND coalesce(starload_end > {now}, {true})) v\n"
             "WHERE starload_rank = 1)");
}

static gint64 insert_wanted(const Load *load, Sql *sql, Table *dimension, const char *number)
{
    list_new_versions(sql, dimension, number, "");
    return rows_insert(sql, load->catalog, dimension, written_columns(sql->pool, dimension),
                       sql_text(sql, "SELECT {new_row|# AS @}\nFROM {wanted} w"));
}

static Counts write_versions(const Rewrite *rewrite)
{
    Load *load = rewrite->load;
    Table *dimension = rewrite->dimension;
    Sql *sql = dimension_scope(load->sql, dimension, rewrite->now);
    const gboolean is_cut = table_is_chained(dimension) || rewrite->is_derived;
    const gboolean has_previous = table_role(dimension, ROLE_PREVIOUS) != NULL;
    LOAD_PHASE(load, "writing");
    sql_set_verbatim(sql, "wanted",
                     previous_derive(sql, dimension, is_cut ? chains_cut(rewrite) : rewrite->wanted, "starload_start"));
    const gboolean stays_in_order = rewrite->rank && !is_cut && !has_previous && !table_role(dimension, ROLE_DURABLE);
    const char *number = stays_in_order ? rewrite->rank : IN_ORDER_OF_KEY;
    if (table_is_new(dimension))
        return (Counts){.inserted = insert_wanted(load, sql, dimension, number)};
    if (has_previous)
        sql_make(sql, "wanted", "SELECT * FROM {wanted} w");
    sql_set_verbatim(sql, "old", rewrite->old);
    sql_set(sql, "paired", "{wanted}");
    sql_set(sql, "dropped", "");
    sql_set(sql, "was_standing",
            rewrite->since == NO_INSTANT ? "o.starload_end IS NULL" : "coalesce(o.starload_end > {now}, {true})");
    if (is_cut ? !pair_by_start(sql) : rewrite->since == NO_INSTANT) {
        pair_with_old_rows(sql);
        find_dropped(load, sql, dimension);
    }
    if (find_changes(sql, dimension) == 0)
        return (Counts){0};
    if (!rewrite->is_derived)
        changed_note(load, standing_of(load, sql, "{wanted}"),
                     standing_of(load, sql, "(SELECT * FROM {old} WHERE NOT starload_late)"));
    const char *relinked = dimension_find_relinked(load, dimension, sql_text(sql, "{changes}"));
    const ChangeSet *changes = changes_begin(sql, load->catalog, dimension, sql_text(sql, "{changes}"));
    report_moved(rewrite, sql, changes_leaving(changes), relinked);
    return changes_finish(changes);
}

Counts versions_write(const Rewrite *rewrite)
{
    const Counts written = write_versions(rewrite);
    if (!rewrite->is_derived)
        counts_add(&rewrite->load->counts, written);
    return written;
}

void versions_follow(const Landed *landed, const char *missing, OnMoved on_moved)
{
    Load *load = landed->load;
    Table *dimension = landed->table;
    Sql *sql = dimension_scope(load->sql, dimension, landed->as_of);
    sql_set_verbatim(sql, "successors", landed->sifting.successors);
    sql_set_verbatim(sql, "missing", missing);
    sql_set(sql, "followed", "(SELECT {surrogate}, {keys} FROM {successors} WHERE {surrogate} IS NOT NULL)");
    sql_set(sql, "gone", missing ? "\n  UNION ALL SELECT m.{surrogate} FROM {missing} m" : "");
    changed_note(load, sql_text(sql, "(SELECT * FROM {successors} WHERE {surrogate} IS NOT NULL)"),
                 sql_text(sql, "(SELECT * FROM {table} WHERE {end} {open})"));
    sql_set(sql, "listed", "SELECT s.{surrogate} FROM {followed} s{gone}");
    LOAD_PHASE(load, "writing");
    sql_write_straight(sql, dimension);
    load->counts.expired +=
        rows_update(sql, load->catalog, dimension, sql_text(sql, "{end} = {now}{current|, @ = {false}|}"),
                    sql_text(sql, "{surrogate} {is_among}"));
    sql_set(sql, "wanted",
            "(SELECT s.*, CASE WHEN {surrogate} IS NULL THEN {first_start} ELSE {now} END AS starload_start,\n"
            "  CAST(NULL AS {timestamp}) AS starload_end FROM {successors} s)");
    load->counts.inserted += insert_wanted(load, sql, dimension, "w.starload_number");
    sql_go_straight(sql, FALSE);
    if (sql_value(sql, "SELECT 1 FROM {followed} s LIMIT 1"))
        on_moved(load, &(Moved){dimension, sql_text(sql, "{followed}"),
                                .since = moved_since(sql, dimension, landed->as_of, NULL)});
}
