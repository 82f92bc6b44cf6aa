/* Turns the history that members should have into a change set, keeping their surrogate keys where it can. */
#include "dims/writers.h"

/* A column of the row for the wanted version `w`, and of one that has lost its versions and is late again. */
static const char *const WANTED[ROLE_FILE] = {[ROLE_VALUE] = "w.@",
                                              [ROLE_KEY] = "w.@",
                                              [ROLE_SURROGATE] = "{new_key}",
                                              [ROLE_START] = "w.starload_start",
                                              [ROLE_END] = "coalesce(w.starload_end, {open_end})",
                                              [ROLE_LATE] = "{false}",
                                              [ROLE_CURRENT] = "(w.starload_end IS NULL)"};
static const char *const LATE_AGAIN[ROLE_FILE] = {
    [ROLE_VALUE] = "{null}",   [ROLE_KEY] = "o.@",     [ROLE_SURROGATE] = "o.@", [ROLE_START] = "{first_start}",
    [ROLE_END] = "{open_end}", [ROLE_LATE] = "{true}", [ROLE_CURRENT] = "{true}"};

static void list_row(Sql *sql, const char *list, const Table *dimension, const char *const *patterns)
{
    const GPtrArray *columns = written_columns(sql->pool, dimension);
    sql_set_list(sql, list, NULL);
    FOR_EACH (const Column, column, columns)
        sql_add(sql, list, column, patterns[column->role]);
}

void versions_gather(Sql *sql)
{
    sql_make(sql, "old",
             "SELECT d.{surrogate}, {keys|d.@}{values|, d.@|},\n"
             "  d.{start} AS starload_start, nullif(d.{end}, {open_end}) AS starload_end, d.{late} AS starload_late\n"
             "FROM {touched} t {join} {table} d ON {keys|d.@ = t.@| AND }");
}

/* Sorts old and wanted starts together, a late row just after the first wanted one. A version then takes the key of
 * the old row that follows it, if that starts within it. */
static void pair_with_old_rows(Sql *sql)
{
    sql_make(
        sql, "paired",
        "SELECT {keys|w.@}{values|, w.@|}, w.starload_start, w.starload_end,\n"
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

/* Sets {relapses}: whether the old row `o` stays, as the late row of a member that has facts and no version. */
static void find_relapses(const Load *load, Sql *sql, const Table *dimension)
{
    sql_set(sql, "relapses", "1 = 0");
    if (sql_make(sql, "orphans",
                 "SELECT o.{surrogate}, {keys|o.@} FROM {old} o LEFT JOIN {wanted} w ON {keys|w.@ = o.@| AND }\n"
                 "WHERE w.starload_start IS NULL AND NOT o.starload_late") == 0)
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

/* Lists as {version} the row for each wanted version `w`, were they all new. */
static void list_new_versions(Sql *sql, const Table *dimension)
{
    sql_set(sql, "new_key", "{high_key} + row_number() OVER ({numbering})");
    list_row(sql, "version", dimension, WANTED);
}

static gint64 find_changes(Sql *sql, const Table *dimension)
{
    list_new_versions(sql, dimension);
    sql_set(sql, "new_key", "o.{surrogate}");
    list_row(sql, "rewritten", dimension, WANTED);
    return sql_make(sql, "changes",
                    "SELECT CASE WHEN o.starload_end IS NULL AND w.starload_end IS NOT NULL AND NOT o.starload_late\n"
                    "    THEN 'E' ELSE 'U' END AS starload_action,\n"
                    "  {rewritten|# AS @},\n"
                    "  (NOT o.starload_late AND o.starload_start <> w.starload_start) AS starload_moves,\n"
                    "  (o.starload_start <> w.starload_start) AS starload_restarts\n"
                    "FROM {paired} w JOIN {old} o ON o.{surrogate} = w.starload_old\n"
                    "WHERE o.starload_late OR o.starload_start <> w.starload_start\n"
                    "  OR o.starload_end {differs} w.starload_end OR {values|o.@ {differs} w.@| OR }\n"
                    "UNION ALL\n"
                    "SELECT 'I', {version|#}, {true}, {false} FROM {paired} w WHERE w.starload_old IS NULL{dropped}");
}

static void report_moved(Load *load, Sql *sql, const Table *dimension, Instant since, OnMoved on_moved)
{
    if (catalog_referrers(sql->pool, load->catalog, dimension)->len > 0 &&
        sql_make(sql, "moved",
                 "SELECT o.{surrogate}, {keys|o.@}\n"
                 "FROM (SELECT DISTINCT {keys} FROM {changes} WHERE starload_moves) c\n"
                 "JOIN {old} o ON {keys|o.@ = c.@| AND }") > 0)
        on_moved(load, &(Moved){dimension, sql_text(sql, "{moved}"), since});
}

gint64 versions_insert(Load *load, Sql *sql, Table *dimension, const char *versions)
{
    list_new_versions(sql, dimension);
    sql_set(sql, "versions", versions);
    const gint64 count = rows_insert(sql, load->catalog, dimension, written_columns(sql->pool, dimension),
                                     "SELECT {version|# AS @}\nFROM {versions} w");
    dimension->progress.high_key += count;
    load->counts.inserted += count;
    return count;
}

void versions_write(Load *load, Sql *sql, Table *dimension, Instant since, OnMoved on_moved)
{
    LOAD_PHASE(load, "writing");
    if (table_is_new(dimension)) {
        versions_insert(load, sql, dimension, "{wanted}");
        return;
    }
    sql_set(sql, "paired", "{wanted}");
    sql_set(sql, "dropped", "");
    if (since == NO_INSTANT) {
        pair_with_old_rows(sql);
        find_dropped(load, sql, dimension);
    }
    if (find_changes(sql, dimension) == 0)
        return;
    const Counts counts = changes_apply(sql, load->catalog, dimension);
    report_moved(load, sql, dimension, since, on_moved);
    dimension->progress.high_key += counts.inserted;
    counts_add(&load->counts, counts);
}
