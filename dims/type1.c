/* Type 1: one row for each member. */
#include "dims/writers.h"

static void fill_new_table(Load *load, const Sql *sql, Table *dimension)
{
    Pool *pool = sql->pool;
    GPtrArray *columns = table_columns(pool, dimension, ROLE_SURROGATE);
    columns = array_concat(pool, columns, table_columns(pool, dimension, ROLE_KEY));
    columns = array_concat(pool, columns, table_columns(pool, dimension, ROLE_VALUE));
    columns = array_concat(pool, columns, table_columns(pool, dimension, ROLE_DELETED));
    const gint64 count =
        rows_insert(sql, load->catalog, dimension, columns,
                    "SELECT {high_key} + row_number() OVER (ORDER BY {keys|s.@{bytewise}}) AS {surrogate},\n"
                    "  {keys|s.@}{values|, s.@|}{deleted|, {is_deleted} AS @|}\n"
                    "FROM {wanted} s");
    load->counts.inserted += count;
    dimension->progress.high_key += count;
}

/* A completion is remembered until the next snapshot, in case this one is corrected. */
static void note_completions(const Sql *sql)
{
    const Table *late = state_table(sql->pool, STATE_LATE);
    if (sql_integer(sql, "SELECT count(*) FROM {starload_late} WHERE table_id = {id}") == 0)
        return;
    sql_write(sql, late, "DELETE FROM {starload_late} WHERE table_id = {id} AND completed_at <> {now}");
    sql_write(
        sql, late,
        "UPDATE {starload_late} SET completed_at = {now}\n"
        "WHERE table_id = {id} AND surrogate IN (SELECT c.{surrogate} FROM {changes} c WHERE c.starload_completes)");
}

/* `sql` has {wanted}, the list {next} of the values to store, {is_deleted}, and {others}: further changes, or nothing.
 */
static Counts write_members(Load *load, Sql *sql, Table *dimension)
{
    if (table_is_new(dimension)) {
        fill_new_table(load, sql, dimension);
        return (Counts){0};
    }
    sql_set(sql, "is_late", "(l.surrogate IS NOT NULL AND l.completed_at IS NULL)");
    if (sql_make(sql, "changes",
                 "SELECT CASE WHEN d.{surrogate} IS NULL THEN 'I' ELSE 'U' END AS starload_action,\n"
                 "  coalesce(d.{surrogate}, {high_key} +\n"
                 "    row_number() OVER (PARTITION BY d.{surrogate} IS NULL ORDER BY {keys|s.@{bytewise}})) AS "
                 "{surrogate},\n"
                 "  {keys|s.@}{next|, # AS @|}{deleted|, {is_deleted} AS @|}, {is_late} AS starload_completes\n"
                 "FROM {wanted} s\n"
                 "LEFT JOIN {table} d ON {keys|d.@ = s.@| AND }\n"
                 "LEFT JOIN {starload_late} l ON l.table_id = {id} AND l.surrogate = d.{surrogate}\n"
                 "WHERE d.{surrogate} IS NULL OR {is_late} OR {next|d.@ {differs} #| OR }"
                 "{deleted| OR d.@ {differs} {is_deleted}|}{others}") == 0)
        return (Counts){0};
    const Counts counts = changes_apply(sql, load->catalog, dimension);
    dimension->progress.high_key += counts.inserted;
    if (counts.updated > 0)
        note_completions(sql);
    return counts;
}

static const char *next_value(const Landed *landed, const Column *column)
{
    if (column->history != HISTORY_FIXED || column_fill(landed, column) == FILL_ALL)
        return "s.@";
    return column_fill(landed, column) == FILL_NULLS ? "CASE WHEN {is_first} OR d.@ IS NULL THEN s.@ ELSE d.@ END"
                                                     : "CASE WHEN {is_first} THEN s.@ ELSE d.@ END";
}

void type1_snapshot(Landed *landed)
{
    Load *load = landed->load;
    Table *dimension = landed->table;
    const char *missing = landed_missing(landed, dimension_is_current(load->sql, dimension));
    const char *wanted = lookups_resolve(load, dimension, landed->rows, "");
    Sql *sql = dimension_scope(load, dimension, landed->as_of);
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
        sql_add(sql, "next", column, next_value(landed, column));
    const Counts counts = write_members(load, sql, dimension);
    counts_add(&load->counts,
               (Counts){.inserted = counts.inserted, .updated = counts.updated, .deleted = counts.expired});
}
