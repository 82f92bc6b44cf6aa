/* Revises a history of snapshots at one time: a correction, a back-fill or a retraction. Old snapshots are not kept, so
 * the versions are turned into events, those of that time are replaced, and the members are rebuilt. The next snapshot
 * gets events of its own, since it said what the versions show at its time. */
#include "dims/members/fill.h"
#include "dims/type2/type2.h"
#include "dims/type2/versions.h"
#include "warehouse/writes/blanks.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

static gboolean is_of_latest(const Revision *revision)
{
    return revision->time == revision->dimension->progress.snapshot_at;
}

/* The dimension as these events have it: a lookup is its surrogate key, and whatever was not told is lacking. */
static Table *as_told(Pool *pool, const Table *dimension)
{
    Table *told = table_copy(pool, dimension);
    FOR_EACH (Column, column, told->columns) {
        column->was_absent = log_has_told_flag(column);
        column->added_run = 0;
        column->dimension = NULL;
        column->is_chained = column->is_durable = FALSE;
    }
    told->progress.has_seeds = FALSE;
    return told;
}

/* Whether no snapshot but the one that is revised has told the column of the version `v`. */
static const char *is_untold(const Revision *revision, const Column *column)
{
    Sql *sql = dimension_scope(revision->load->sql, revision->dimension, revision->time);
    const gboolean is_unfilled = column->added_run && column->filled_at == NO_INSTANT;
    sql_set_verbatim(
        sql, "is_blank",
        fill_is_blank(revision->load, revision->dimension, column, revision->time, sql_text(sql, "v.{surrogate}")));
    sql_set_instant(sql, "filled_at", column->filled_at);
    return sql_text_for(sql,
                        column->added_run && is_of_latest(revision) && column->filled_at == revision->time ? "1 = 1"
                        : is_unfilled ? "v.@ IS NULL"
                        : column->added_run
                            ? "({is_blank} OR v.@ IS NULL AND coalesce(v.starload_end <= {filled_at}, {false}))"
                            : "{is_blank}",
                        column, NULL);
}

/* Adds the column to {stored}, what the version `v` tells, and to {sent}, what the source's row `s` does. */
static void list_column(const Revision *revision, Sql *sql, const Column *column, const Table *overwritten)
{
    const Column *flag = told_flag(sql->pool, revision->dimension, column);
    const gboolean is_gap = revision->landed && gaps_include(revision->landed, column);
    const char *former = !overwritten || !table_find(overwritten, column->name) ? "v.@"
                         : column->history == HISTORY_UPDATE
                             ? "CASE WHEN k.starload_key = v.{surrogate} THEN k.@ ELSE v.@ END"
                             : "CASE WHEN k.starload_key IS NULL THEN v.@ ELSE k.@ END";
    sql_set_verbatim(sql, "former", sql_text_for(sql, former, column, NULL));
    sql_add(sql, "sent", column, column->retired ? "{null}" : "s.@");
    if (!log_has_told_flag(column)) {
        sql_add(sql, "stored", column, "{former}");
        return;
    }
    sql_set_verbatim(sql, "is_untold", is_untold(revision, column));
    sql_add(sql, "stored", column, "CASE WHEN NOT ({is_untold}) THEN {former} END");
    sql_add(sql, "stored", flag, "(NOT ({is_untold}))");
    sql_add(sql, "sent", flag, column->retired ? "{false}" : is_gap ? "s.@" : "{true}");
}

/* Makes {versions}: those of the touched members, each with what it tells. */
static void gather_versions(const Revision *revision, Sql *sql)
{
    const Table *dimension = revision->dimension;
    const Table *overwritten = overwritten_at(revision->load, dimension, revision->time);
    sql_set(sql, "stored_rows",
            "(SELECT d.* FROM {touched} t {join} {table} d ON {keys|d.@ = t.@| AND } WHERE NOT d.{late})");
    sql_set_verbatim(sql, "own", chains_own(revision->load, dimension, sql_text(sql, "{stored_rows}")));
    sql_make(sql, "rows", "SELECT d.*, nullif(d.{end}, {open_end}) AS starload_end FROM {own} d");
    sql_set_verbatim(sql, "dated", sightings_date(revision->load, dimension, sql_text(sql, "{rows}")));
    sql_set_list(sql, "stored", NULL);
    sql_set_list(sql, "sent", NULL);
    FOR_EACH (const Column, column, dimension->columns)
        if (column->role == ROLE_VALUE)
            list_column(revision, sql, column, overwritten);
    sql_set(sql, "formers", "");
    if (overwritten) {
        sql_set_table(sql, "overwritten", overwritten);
        sql_make(sql, "last_kept",
                 "SELECT * FROM (\n"
                 "  SELECT {keys|v.@}, k.*, row_number() OVER (PARTITION BY {keys|v.@} ORDER BY v.{start} DESC) AS "
                 "starload_rank\n"
                 "  FROM {rows} v JOIN {overwritten} k ON k.starload_key = v.{surrogate} WHERE v.{start} < {now}) k\n"
                 "WHERE starload_rank = 1");
        sql_set(sql, "formers", " LEFT JOIN {last_kept} k ON {keys|k.@ = v.@| AND }");
    }
    sql_make(sql, "versions",
             "SELECT {keys|v.@}, v.starload_start, v.starload_end{stored|, # AS @|}\nFROM {dated} v{formers}");
}

/* Of the events of one instant an upsert comes last, and so stands. */
static void make_events(const Revision *revision, Sql *sql, Instant next)
{
    GPtrArray *queries = pool_array(sql->pool);
    sql_set(sql, "upsert", "'1' AS starload_order, {false} AS starload_deleted");
    sql_set(sql, "deletion", "'0', {true}{stored|, {null}|}");
    sql_set(sql, "is_apart", is_of_latest(revision) ? "< {now}" : "<> {now}");
    array_add(
        queries,
        sql_text(sql,
                 "SELECT {keys}, starload_start AS starload_at, {upsert}{stored|, @|}\n"
                 "FROM {versions} WHERE starload_start {is_apart}\n"
                 "UNION ALL SELECT {keys}, starload_end, {deletion} FROM {versions} WHERE starload_end {is_apart}"));
    if (revision->landed)
        array_add(queries,
                  sql_text(sql,
                           "SELECT {keys|s.@}, {now}, {upsert}{sent|, #|} FROM {touched} s WHERE s.starload_present\n"
                           "UNION ALL SELECT {keys}, {now}, {deletion} FROM {touched} WHERE NOT starload_present"));
    sql_set(sql, "closed",
            revision->load->step->removes_missing ? "{touched}" : "{versions} WHERE starload_end = {now}");
    if (next != NO_INSTANT)
        array_add(queries, sql_text(sql, "SELECT {keys}, {next}, {upsert}{stored|, @|} FROM {versions}\n"
                                         "WHERE starload_start < {next} AND coalesce(starload_end > {next}, {true})\n"
                                         "UNION ALL SELECT {keys}, {next}, {deletion} FROM {closed}"));
    sql_set_verbatim(sql, "all_events", text_join(sql->pool, queries, "\nUNION ALL "));
    sql_make(sql, "events", "SELECT e.*, CAST(NULL AS {timestamp}) AS starload_until FROM (\n{all_events}) e");
}

/* The change that a retracted snapshot had seen, and an erasure has hidden, is seen by the next. */
static void pass_on_pins(const Revision *revision, Sql *sql, Instant next)
{
    const Catalog *catalog = revision->load->catalog;
    if (next == NO_INSTANT || !side_exists(catalog, revision->dimension, SIDE_PINS) || revision->landed)
        return;
    Table *pins = side_table(sql->pool, catalog, revision->dimension, SIDE_PINS);
    sql_set_table(sql, "pins", pins);
    rows_merge(sql, catalog, pins,
               sql_text(sql, "(SELECT {keys|p.@}, {next} AS starload_at FROM {pins} p\n"
                             "  JOIN {versions} v ON {keys|v.@ = p.@| AND } AND v.starload_start = p.starload_at\n"
                             "  WHERE p.starload_at = {now} AND coalesce(v.starload_end > {next}, {true}))"),
               NULL);
}

/* The versions have been cut anew, so which of them are blank is worked out from the events. */
static void list_blanks(const Revision *revision, Sql *sql, const char *old)
{
    const Load *load = revision->load;
    Table *dimension = revision->dimension;
    sql_set_verbatim(sql, "old", old);
    if (old && side_exists(load->catalog, dimension, SIDE_BLANKS))
        rows_delete(
            sql, load->catalog, side_table(sql->pool, load->catalog, dimension, SIDE_BLANKS),
            sql_text(
                sql,
                "coalesce(starload_filled, {now}) = {now} AND starload_key IN (SELECT o.{surrogate} FROM {old} o)"));
    FOR_EACH (Column, column, dimension->columns) {
        if (!column->was_absent)
            continue;
        sql_set_verbatim(sql, "told", sql_name(sql, told_flag(sql->pool, dimension, column)->name));
        sql_set_verbatim(sql, "is_before_end", sql_precedes(sql, "e.starload_at", "d.{end}"));
        sql_set(sql, "within", column_is_shared(column) ? "" : " AND e.starload_at >= d.{start} AND {is_before_end}");
        blanks_list(sql, load->catalog, dimension, column,
                    "{touched} t {join} {table} d ON {keys|d.@ = t.@| AND }\n"
                    "LEFT JOIN {events} e ON {keys|e.@ = d.@| AND } AND e.{told}{within}\n"
                    "WHERE d.@ IS NULL AND e.starload_at IS NULL");
    }
}

/* No source has those versions any more. */
static void spare_old_history(const Revision *revision, Sql *sql)
{
    const Load *load = revision->load;
    const Table *dimension = revision->dimension;
    if (revision->time != dimension->progress.rewritable_at || !side_exists(load->catalog, dimension, SIDE_INITIAL) ||
        load->force)
        return;
    sql_set_table(sql, "initial", side_table(sql->pool, load->catalog, dimension, SIDE_INITIAL));
    const char *key =
        sql_value(sql, "SELECT min(i.starload_key) FROM {touched} t {join} {initial} i ON {keys|i.@ = t.@| AND }\n"
                       "WHERE i.starload_at = {now}");
    if (key)
        sql_fail(
            sql,
            "this would replace the version with the key %s, which was taken over and starts at the same time, %s; %s",
            key, instant_text(sql->pool, revision->time),
            revision->landed ? "give a later --as-of, or run with --force" : "`starload undo` the run in its place");
}

void revision_apply(const Revision *revision)
{
    Load *load = revision->load;
    Table *dimension = revision->dimension;
    Sql *sql = dimension_scope(load->sql, dimension, revision->time);
    const Table *told = as_told(sql->pool, dimension);
    const Instant next = snapshots_after(load, dimension, revision->time);
    const gboolean is_correction = revision->landed && is_of_latest(revision);
    sql_set_verbatim(sql, "touched", revision->touched);
    sql_set_instant(sql, "next", next);
    spare_old_history(revision, sql);
    gather_versions(revision, sql);
    make_events(revision, sql, next);
    pass_on_pins(revision, sql, next);
    Rewrite rewrite =
        members_rebuild(load, dimension, told, replay_events(load, told, revision->touched, sql_text(sql, "{events}")));
    rewrite.now = revision->time;
    rewrite.on_moved = revision->on_moved;
    if (is_correction)
        overwritten_keep(revision->landed, &rewrite);
    versions_write(&rewrite);
    sightings_list(
        load, dimension,
        sql_text(sql, "SELECT {keys|t.@}, min(e.starload_at) AS starload_at\n"
                      "FROM {touched} t LEFT JOIN {events} e ON {keys|e.@ = t.@| AND } AND NOT e.starload_deleted\n"
                      "GROUP BY {keys|t.@}"));
    if (!is_correction)
        list_blanks(revision, sql, rewrite.old);
}

void revision_check(const Load *load, const Table *dimension, Instant time)
{
    Pool *pool = load->sql->pool;
    if (time < dimension->progress.rewritable_at)
        sql_fail(
            load->sql,
            "the history of %s cannot be rewritten before %s, as it is not recorded which snapshots held each member "
            "until then; choose that time or a later one, or `starload drop` it and load all its snapshots in order",
            dimension->name, instant_text(pool, dimension->progress.rewritable_at));
}

/* Makes {touched}: the members in which the snapshot has changed anything. */
static gint64 find_changed(const Revision *revision, Sql *sql)
{
    const Load *load = revision->load;
    const Table *dimension = revision->dimension, *overwritten = overwritten_at(load, dimension, revision->time);
    sql_set_verbatim(sql, "dated",
                     sightings_date(load, dimension, chains_own(load, dimension, sql_text(sql, "{table}"))));
    sql_set_table(sql, "overwritten", overwritten ? overwritten : dimension);
    sql_set(sql, "or_overwritten", overwritten ? " OR v.{surrogate} IN (SELECT starload_key FROM {overwritten})" : "");
    sql_set_list(sql, "filled", NULL);
    FOR_EACH (const Column, column, dimension->columns)
        if (is_of_latest(revision) && log_has_told_flag(column))
            sql_add_verbatim(sql, "filled", column, is_untold(revision, column));
    return sql_make(
        sql, "touched",
        "SELECT DISTINCT {keys} FROM (SELECT v.*, nullif(v.{end}, {open_end}) AS starload_end FROM {dated} v) v\n"
        "WHERE v.{surrogate} > 0 AND NOT v.{late}\n"
        "  AND (v.starload_start = {now} OR v.starload_end = {now}{or_overwritten}{filled| OR #|})");
}

void type2_retract(Load *load, Table *dimension, Instant time, OnMoved on_moved)
{
    Sql *sql = dimension_scope(load->sql, dimension, time);
    Revision revision = {load, dimension, time, on_moved, NULL, NULL};
    const gboolean is_latest = is_of_latest(&revision);
    if (find_changed(&revision, sql) > 0) {
        revision.touched = sql_text(sql, "{touched}");
        revision_apply(&revision);
    }
    FOR_EACH (Column, column, dimension->columns)
        if (column->filled_at == time)
            column->filled_at = is_latest ? NO_INSTANT : snapshots_after(load, dimension, time);
    snapshots_remove(load, dimension, time);
}

void type2_check_retraction(const Load *load, const Table *dimension, Instant time)
{
    if (dimension->progress.has_events)
        sql_fail(load->sql,
                 "%s is loaded from changes, and not from snapshots; send an event that corrects it, or `starload "
                 "undo` the run",
                 dimension->name);
    revision_check(load, dimension, time);
    if (!snapshots_include(load, dimension, time))
        sql_fail(load->sql, "%s has no snapshot as of %s; `starload dim snapshots` lists them, with their full times",
                 dimension->name, instant_text(load->sql->pool, time));
}
