/* Type 2 from a snapshot: works out the history that each differing member should have. One that is not later
 * than the last only finds those members, and leaves them to revision.c. */
#include "dims/members/fill.h"
#include "dims/members/lookups.h"
#include "dims/type2/type2.h"
#include "dims/type2/versions.h"
#include "staging/landing/traits.h"
#include "warehouse/writes/merge.h"

/* `o` is the stored version, and `s` the source's row. The scope has what fill_describe() sets. */
static const char *kept_value(const Column *column, gboolean is_new, gboolean was_absent)
{
    if (column->history == HISTORY_OVERWRITE || (column->history == HISTORY_FIXED && is_new))
        return was_absent ? "CASE WHEN s.starload_present AND {is_told} THEN s.@ ELSE o.@ END"
                          : "CASE WHEN s.starload_present THEN s.@ ELSE o.@ END";
    if (column->history == HISTORY_FIXED)
        return was_absent ? "CASE WHEN {is_blank} THEN coalesce(s.@, o.@) ELSE o.@ END" : "o.@";
    if (was_absent)
        return "CASE WHEN {goes_on} AND {is_told} THEN s.@ ELSE o.@ END";
    return column->history == HISTORY_VERSION && !is_new ? "o.@" : "CASE WHEN {goes_on} THEN s.@ ELSE o.@ END";
}

/* Lists as {compared} that the current row `d` may have to change, and as {versioned} that the version `o` goes on. */
static void list_comparisons(const Landed *landed, Sql *sql, const Column *column, gboolean is_correction)
{
    const gboolean is_new = column_is_new(landed, column);
    const gboolean is_compared = column->history != HISTORY_FIXED || is_correction || is_new;
    const gboolean was_absent = fill_describe(landed, sql, column, sql_text(sql, "d.{surrogate}"));
    if (is_compared)
        sql_add(sql, "compared", column, was_absent ? "({is_told} AND d.@ {differs} s.@)" : "d.@ {differs} s.@");
    if (was_absent)
        sql_add(sql, "compared", column,
                is_correction ? "(NOT {is_told} OR {is_blank})" : "({is_told} AND {is_blank})");
    if (column->history != HISTORY_VERSION || is_new)
        return;
    fill_describe(landed, sql, column, sql_text(sql, "o.{surrogate}"));
    sql_set(sql, "or_untold", was_absent ? " OR NOT {is_told} OR {is_blank}" : "");
    sql_add(sql, "versioned", column, "(o.@ {same} s.@{or_untold})");
}

static void list_columns(const Landed *landed, Sql *sql, gboolean is_correction)
{
    static const char *const lists[] = {"compared", "versioned", "kept", "fresh"};
    const GPtrArray *values = table_columns(sql->pool, landed->table, ROLE_VALUE);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        sql_set_list(sql, lists[i], NULL);
    FOR_EACH (const Column, column, values)
        list_comparisons(landed, sql, column, is_correction);
    sql_set(sql, "stands", "coalesce(o.starload_end, {now}) >= {now}");
    sql_set(sql, "goes_on", "(s.starload_present AND {stands} AND {versioned|#| AND })");
    FOR_EACH (const Column, column, values) {
        const gboolean was_absent = fill_describe(landed, sql, column, "o.starload_first");
        const char *kept = kept_value(column, column_is_new(landed, column), was_absent);
        sql_add(sql, "kept", column, kept);
        sql_add(sql, "fresh", column,
                column->history == HISTORY_FIXED || (was_absent && column_is_shared(column))
                    ? pool_printf(sql->pool, "CASE WHEN o.{surrogate} IS NULL THEN s.@ ELSE %s END", kept)
                    : "s.@");
    }
}

/* Versions begun while a shared column was out of the job lack the member's value, which the first one has. */
static void share_values(const Landed *landed, Sql *sql)
{
    const GPtrArray *values = table_columns(sql->pool, landed->table, ROLE_VALUE);
    gboolean shares_any = FALSE;
    sql_set_list(sql, "shared", NULL);
    FOR_EACH (const Column, column, values) {
        const gboolean is_shared = column->was_absent && column_is_shared(column);
        sql_add(sql, "shared", column, is_shared ? "first_value(@) OVER member" : "@");
        shares_any |= is_shared;
    }
    if (shares_any)
        sql_make(sql, "earlier",
                 "SELECT {surrogate}, {keys}, {shared|# AS @}, starload_start, starload_end,\n"
                 "  first_value({surrogate}) OVER member AS starload_first\n"
                 "FROM {earlier} o WINDOW member AS (PARTITION BY {keys} ORDER BY starload_start)");
}

/* The source's rows are compared with the rows `d` of the relation `stored` that meet `is_compared`. */
static gint64 find_touched(const Landed *landed, Sql *sql, const char *missing, const char *stored,
                           const char *is_compared)
{
    sql_set(sql, "stored", stored);
    sql_set(sql, "is_compared", is_compared);
    sql_set_verbatim(sql, "flags", fill_flags(landed));
    sql_set_list(sql, "gaps", landed->gaps);
    sql_set_verbatim(sql, "missing", missing);
    sql_set(sql, "gone",
            missing ? "\nUNION ALL SELECT {keys}{values|, {null}|}{gaps|, {false}|}, {false} FROM {missing}" : "");
    return sql_make(sql, "touched",
                    "SELECT {keys|s.@}{values|, s.@|}{flags}, {true} AS starload_present\n"
                    "FROM {rows} s LEFT JOIN {stored} d ON {keys|d.@ = s.@| AND } AND {is_compared}\n"
                    "WHERE d.{surrogate} IS NULL OR d.{late} OR {compared|#| OR }{gone}");
}

/* starload_old is the row that a version goes on in. */
static void work_out_histories(Sql *sql)
{
    sql_make(sql, "last_starts",
             "SELECT {keys}, max(starload_start) AS starload_start FROM {earlier} o GROUP BY {keys}");
    sql_make(sql, "wanted",
             "SELECT {keys|o.@}{kept|, # AS @|}, o.starload_start,\n"
             "  CASE WHEN {goes_on} THEN NULL WHEN {stands} THEN {now} ELSE o.starload_end END AS starload_end,\n"
             "  o.{surrogate} AS starload_old\n"
             "FROM {earlier} o JOIN {touched} s ON {keys|s.@ = o.@| AND }\n"
             "UNION ALL\n"
             "SELECT {keys|s.@}{fresh|, #|}, CASE WHEN o.{surrogate} IS NULL THEN {first_start} ELSE {now} END, NULL,\n"
             "  late.{surrogate}\n"
             "FROM {touched} s\n"
             "LEFT JOIN {last_starts} l ON {keys|l.@ = s.@| AND }\n"
             "LEFT JOIN {earlier} o ON {keys|o.@ = l.@| AND } AND o.starload_start = l.starload_start\n"
             "LEFT JOIN (SELECT {surrogate}, {keys} FROM {old} WHERE starload_late{fence}) late ON {keys|late.@ = s.@| "
             "AND }\n"
             "WHERE s.starload_present AND (o.{surrogate} IS NULL OR NOT {goes_on})");
}

static const char *gather_own(const Load *load, const Sql *sql, const Table *dimension)
{
    const char *rows = sql_text(sql, "(SELECT d.* FROM {touched} t {join} {table} d ON {keys|d.@ = t.@| AND })");
    return versions_of_rows(load, dimension, chains_own(load, dimension, rows));
}

/* A window that numbers the rows would keep DuckDB on one thread, and have Trino sort them. */
static void want_first_versions(const Landed *landed, Sql *sql, const char *rows, Rewrite *rewrite)
{
    const gboolean is_in_key_order = landed->is_ascending && rows == landed->presence.landed;
    const char *number = is_in_key_order ? traits_row_number(landed, rows) : NULL;
    sql_set_verbatim(sql, "numbered", number ? pool_printf(sql->pool, ", %s AS starload_ordinal", number) : "");
    rewrite->wanted = sql_text(
        sql, "(SELECT {keys}{values|, @|}, {first_start} AS starload_start, CAST(NULL AS {timestamp}) AS starload_end\n"
             "  {numbered} FROM {rows} s)");
    if (is_in_key_order)
        rewrite->rank = number ? "w.starload_ordinal" : "row_number() OVER ({in_key_order})";
}

static void follow_on(Landed *landed, OnMoved on_moved)
{
    Load *load = landed->load;
    Table *dimension = landed->table;
    sift_by_join(landed);
    const char *missing = landed_missing(landed, dimension_is_standing(load->sql, dimension, landed->as_of));
    if (landed->sifting.successors)
        versions_follow(landed, g_steal_pointer(&missing), on_moved);
    const char *rows = lookups_resolve(load, dimension, landed->rows, fill_flags(landed));
    Sql *sql = dimension_scope(load->sql, dimension, landed->as_of);
    Rewrite rewrite = {load, dimension, landed->as_of, on_moved, .since = landed->as_of};
    sql_set_verbatim(sql, "rows", rows);
    if (table_is_new(dimension)) {
        want_first_versions(landed, sql, rows, &rewrite);
    } else {
        list_columns(landed, sql, FALSE);
        if (find_touched(landed, sql, missing, "{table}", "d.{end} {open}") == 0)
            return;
        rewrite.old = versions_gather(load, dimension, sql_text(sql, "{touched}"));
        sql_set_verbatim(sql, "old", table_is_chained(dimension) ? gather_own(load, sql, dimension) : rewrite.old);
        sql_set(sql, "earlier", "(SELECT * FROM {old} WHERE NOT starload_late)");
        share_values(landed, sql);
        work_out_histories(sql);
        rewrite.wanted = sql_text(sql, "{wanted}");
        overwritten_keep(landed, &rewrite);
        sightings_list(load, dimension,
                       sql_text(sql, "SELECT {keys}, {now} AS starload_at FROM {old} WHERE starload_late"));
    }
    versions_write(&rewrite);
}

void type2_snapshot(Landed *landed, OnMoved on_moved)
{
    follow_on(landed, on_moved);
    snapshots_add(landed->load, landed->table, landed->as_of, landed->table->progress.key_before);
}

/* Makes {valid}, the versions that the snapshot's time falls in, and sets {is_valid}: that the row `d` is one. */
static void find_valid(Landed *landed, Sql *sql)
{
    sql_set_verbatim(
        sql, "dated",
        sightings_date(landed->load, landed->table, chains_own(landed->load, landed->table, sql_text(sql, "{table}"))));
    sql_make(sql, "valid",
             "SELECT {columns} FROM {dated} d\n"
             "WHERE NOT {late} AND starload_start <= {now} AND ({end} {open} OR {end} > {now})");
    sql_set(sql, "is_valid", "d.{surrogate} IN (SELECT v.{surrogate} FROM {valid} v)");
    landed->sifting.passed_over = sql_text(sql, "{valid}");
}

/* The members that a correction has inserted as it landed have keys past those that its snapshot noted. */
static void list_sifted_members(const Landed *landed, Sql *sql)
{
    sql_set_integer(sql, "sifted", landed->sifting.inserted);
    if (landed->sifting.inserted > 0)
        sightings_list(
            landed->load, landed->table,
            sql_text(sql,
                     "SELECT {keys}, {now} AS starload_at FROM {table} WHERE {surrogate} > {high_key} - {sifted}"));
}

void type2_revise(Landed *landed, OnMoved on_moved)
{
    Load *load = landed->load;
    Table *dimension = landed->table;
    const gboolean is_latest = landed->as_of == dimension->progress.snapshot_at;
    const gint64 revision = dimension->progress.revision;
    Sql *sql = dimension_scope(load->sql, dimension, landed->as_of);
    revision_check(load, dimension, landed->as_of);
    list_sifted_members(landed, sql);
    if (is_latest)
        sql_set_verbatim(sql, "is_valid", dimension_is_standing(sql, dimension, landed->as_of));
    else
        find_valid(landed, sql);
    const char *missing = landed_missing(landed, sql_text(sql, "{is_valid}"));
    sql_set_verbatim(sql, "rows", lookups_resolve(load, dimension, landed->rows, fill_flags(landed)));
    list_columns(landed, sql, TRUE);
    if (find_touched(landed, sql, missing, is_latest ? "{table}" : "{valid}", is_latest ? "d.{end} {open}" : "1 = 1") >
        0)
        revision_apply(&(Revision){load, dimension, landed->as_of, on_moved, landed, sql_text(sql, "{touched}")});
    if (!snapshots_include(load, dimension, landed->as_of))
        snapshots_add(load, dimension, landed->as_of, dimension->progress.high_key);
    else if (dimension->progress.revision > revision || landed->sifting.inserted > 0)
        snapshots_note_correction(load, dimension, landed->as_of);
}
