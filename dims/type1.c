#include "dims/type1.h"

#include "dims/members/fill.h"
#include "dims/members/late.h"
#include "dims/members/lookups.h"
#include "warehouse/writes/merge.h"

static void fill_new_table(Load *load, const Sql *sql, Table *dimension)
{
    Pool *pool = sql->pool;
    GPtrArray *columns = table_columns(pool, dimension, ROLE_SURROGATE);
    columns = array_concat(pool, columns, table_columns(pool, dimension, ROLE_KEY));
    columns = array_concat(pool, columns, table_columns(pool, dimension, ROLE_VALUE));
    columns = array_concat(pool, columns, table_columns(pool, dimension, ROLE_DELETED));
    load->counts.inserted += rows_insert(
        sql, load->catalog, dimension, columns,
        sql_text(sql, "SELECT {high_key} + row_number() OVER (ORDER BY {keys|s.@{bytewise}}) AS {surrogate},\n"
                      "  {keys|s.@}{values|, s.@|}{deleted|, {is_deleted} AS @|}\n"
                      "FROM {wanted} s"));
}

/* `sql` has {wanted}, the list {next} of the values to store, {is_deleted}, and {others}: further changes, or nothing.
 */
static void write_members(Load *load, Sql *sql, Table *dimension, Instant now)
{
    if (table_is_new(dimension)) {
        fill_new_table(load, sql, dimension);
        return;
    }
    sql_set(sql, "is_late", "(l.surrogate IS NOT NULL AND l.completed_at IS NULL)");
    if (sql_make(sql, "changes",
                 "SELECT CASE WHEN d.{surrogate} IS NULL THEN 'I'{deleted| WHEN {is_deleted} AND NOT d.@ THEN 'E'|}\n"
                 "    ELSE 'U' END AS starload_action,\n"
                 "  coalesce(d.{surrogate}, {high_key} +\n"
                 "    row_number() OVER (PARTITION BY d.{surrogate} IS NULL ORDER BY {keys|s.@{bytewise}})) AS "
                 "{surrogate},\n"
                 "  {keys|s.@}{next|, # AS @|}{deleted|, {is_deleted} AS @|}, {is_late} AS starload_completes\n"
                 "FROM {wanted} s\n"
                 "LEFT JOIN {table} d ON {keys|d.@ = s.@| AND }\n"
                 "LEFT JOIN {starload_late} l ON l.table_id = {id} AND l.surrogate = d.{surrogate}\n"
                 "WHERE d.{surrogate} IS NULL OR {is_late} OR {next|d.@ {differs} #| OR }"
                 "{deleted| OR d.@ {differs} {is_deleted}|}{others}") == 0)
        return;
    sql_set_verbatim(sql, "is_current", dimension_is_current(sql, dimension));
    changed_note(load, sql_text(sql, "(SELECT * FROM {changes} WHERE starload_action = 'U')"),
                 sql_text(sql, "(SELECT * FROM {table} d WHERE {is_current})"));
    const Counts counts = changes_apply(sql, load->catalog, dimension, sql_text(sql, "{changes}"));
    /* A completion is remembered until the next snapshot, in case this one is corrected. */
    if (counts.updated + counts.expired > 0 && late_has_any(load, dimension)) {
        late_expire(load, dimension, now);
        late_complete(load, dimension,
                      sql_text(sql, "SELECT c.{surrogate} FROM {changes} c WHERE c.starload_completes"), now);
    }
    counts_add(
        &load->counts,
        (Counts){.inserted = counts.inserted, .updated = counts.updated, .deleted = counts.expired + counts.deleted});
}

static void list_next_value(const Landed *landed, Sql *sql, const Column *column)
{
    const gboolean was_absent = fill_describe(landed, sql, column, sql_text(sql, "d.{surrogate}"));
    const gboolean is_fixed = column->history == HISTORY_FIXED && !column_is_new(landed, column);
    sql_set(sql, "takes", is_fixed ? "{is_first}" : "1 = 1");
    if (was_absent)
        sql_set(sql, "takes", "{is_told} AND ({takes} OR {is_blank})");
    sql_add(sql, "next", column, is_fixed || was_absent ? "CASE WHEN {takes} THEN s.@ ELSE d.@ END" : "s.@");
}

void type1_snapshot(Landed *landed)
{
    Load *load = landed->load;
    Table *dimension = landed->table;
    const char *missing = landed_missing(landed, dimension_is_current(load->sql, dimension));
    const char *wanted = lookups_resolve(load, dimension, landed->rows, fill_flags(landed));
    Sql *sql = dimension_scope(load->sql, dimension, landed->as_of);
    sql_set_verbatim(sql, "wanted", wanted);
    sql_set_verbatim(sql, "missing", missing);
    sql_set(sql, "is_deleted", "{false}");
    sql_set(sql, "is_first",
            "d.{surrogate} IS NULL OR d.{surrogate} > {key_before} OR "
            "(l.surrogate IS NOT NULL AND coalesce(l.completed_at, {now}) = {now})");
    sql_set(sql, "others",
            missing ? "\nUNION ALL SELECT 'E', d.{surrogate}, {keys|d.@}{values|, d.@|}, {true}, {false}\n"
                      "FROM {missing} m {join} {table} d ON {keys|d.@ = m.@| AND }"
                    : "");
    sql_set_list(sql, "next", NULL);
    const GPtrArray *values = table_columns(sql->pool, dimension, ROLE_VALUE);
    FOR_EACH (const Column, column, values)
        list_next_value(landed, sql, column);
    write_members(load, sql, dimension, landed->as_of);
}

/* A member whose events no longer give it a row loses that row, or is late again if anything points at it. */
static gboolean find_orphans(const Load *load, Sql *sql, const Table *dimension)
{
    sql_set_verbatim(sql, "was_late", dimension_is_late(sql, dimension));
    sql_set_verbatim(sql, "is_referenced", dimension_is_referenced(load, dimension));
    if (table_is_new(dimension) || load->step->changes->deletes->len == 0 ||
        sql_make(sql, "orphans",
                 "SELECT d.{surrogate}, {keys|d.@} FROM {touched} t {join} {table} d ON {keys|d.@ = t.@| AND }\n"
                 "LEFT JOIN {outcome} s ON {keys|s.@ = t.@| AND }\n"
                 "WHERE s.starload_deleted IS NULL AND NOT ({was_late})") == 0)
        return FALSE;
    sql_set(sql, "others",
            "\nUNION ALL SELECT CASE WHEN {is_referenced} THEN 'U' ELSE 'D' END, d.{surrogate}, {keys|d.@}{values|, "
            "{null}|},\n"
            "  {false}, {false} FROM {orphans} d");
    return TRUE;
}

void type1_feed(Load *load, Table *dimension, const Replay *replay)
{
    Sql *events = sql_about(load->sql, dimension);
    sql_set_verbatim(events, "shown", replay->shown);
    sql_set_verbatim(events, "touched", replay->touched);
    replay_list_outcomes(events, "outcomes", load, dimension);
    /* Only a delete can follow a member's last upsert. */
    sql_make(events, "outcome",
             "SELECT {keys}{outcomes|, @|}, starload_deleted FROM (\n"
             "  SELECT {keys}{outcomes|, # AS @|}, starload_next IS NOT NULL AS starload_deleted,\n"
             "    lead(starload_at) OVER member AS starload_later\n"
             "  FROM {shown} e WHERE NOT e.starload_deleted\n"
             "  WINDOW member AS (PARTITION BY {keys|@{bytewise}} ORDER BY starload_at)) e\n"
             "WHERE starload_later IS NULL");
    const char *wanted = lookups_resolve(load, dimension, sql_text(events, "{outcome}"), ", s.starload_deleted");
    Sql *sql = dimension_scope(events, dimension, load->as_of);
    sql_set_verbatim(sql, "wanted", wanted);
    sql_set(sql, "is_deleted", "s.starload_deleted");
    sql_set(sql, "others", "");
    sql_set_list(sql, "next", NULL);
    const GPtrArray *values = table_columns(sql->pool, dimension, ROLE_VALUE);
    FOR_EACH (const Column, column, values)
        sql_add(sql, "next", column, "s.@");
    const gboolean has_orphans = find_orphans(load, sql, dimension);
    write_members(load, sql, dimension, load->as_of);
    if (has_orphans)
        late_list(
            load, dimension,
            sql_text(sql, "SELECT d.{surrogate} FROM {orphans} o {join} {table} d ON d.{surrogate} = o.{surrogate}"),
            NO_INSTANT);
}
