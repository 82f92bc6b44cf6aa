#include "dims/members/members.h"

#include "dims/members/calendar.h"
#include "dims/members/late.h"
#include "warehouse/state/inputs.h"
#include "warehouse/writes/merge.h"

Sql *dimension_scope(const Sql *outer, const Table *dimension, Instant now)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set_integer(sql, "id", dimension->id);
    sql_set_instant(sql, "now", now);
    sql_set_instant(sql, "first_start", dimension->first_start == NO_INSTANT ? now : MIN(now, dimension->first_start));
    sql_set_integer(sql, "high_key", dimension->progress.high_key);
    sql_set_integer(sql, "key_before", dimension->progress.key_before);
    return sql;
}

const char *dimension_is_member(const Sql *sql, const Table *dimension)
{
    return sql_text(sql_about(sql, dimension), "d.{surrogate} > 0{late| AND NOT d.@|}");
}

/* Type 1 has no flag, so its late members are listed in a state table. */
const char *dimension_is_late(const Sql *outer, const Table *dimension)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set_integer(sql, "id", dimension->id);
    return sql_text(sql, dimension->kind == TABLE_TYPE2
                             ? "d.{late}"
                             : "d.{surrogate} IN (SELECT l.surrogate FROM {starload_late} l\n"
                               "  WHERE l.table_id = {id} AND l.completed_at IS NULL)");
}

const char *dimension_is_delivered(const Sql *sql, const Table *dimension)
{
    return pool_printf(sql->pool, "%s AND NOT (%s)", dimension_is_member(sql, dimension),
                       dimension_is_late(sql, dimension));
}

const char *dimension_is_current(const Sql *outer, const Table *dimension)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set_verbatim(sql, "is_late", dimension_is_late(sql, dimension));
    return sql_text(sql, "d.{surrogate} > 0 AND NOT ({is_late}){deleted| AND NOT d.@|}{end| AND d.@ {open}|}");
}

const char *dimension_is_standing(const Sql *outer, const Table *dimension, Instant now)
{
    return dimension->kind == TABLE_TYPE2
               ? sql_text(dimension_scope(outer, dimension, now),
                          "d.{surrogate} > 0 AND NOT d.{late} AND (d.{end} {open} OR d.{end} > {now})")
               : dimension_is_current(outer, dimension);
}

/* A removed lookup of a type 1 dimension may come back, with the keys that it holds. */
const char *dimension_is_referenced(const Load *load, const Table *dimension)
{
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_list(sql, "references", NULL);
    FOR_EACH (const Table, referrer, load->catalog->tables) {
        const GPtrArray *holders = catalog_key_holders(sql->pool, load->catalog, referrer, dimension);
        sql_set_table(sql, "referrer", referrer);
        FOR_EACH (const Column, column, holders)
            if (!column->retired || dimension->kind == TABLE_TYPE1)
                sql_add(sql, "references", column, "SELECT f.@ FROM {referrer} f");
    }
    return sql_text(sql, "({references|d.{surrogate} IN (#)| OR })");
}

/* Where the column may have been untold, a NULL says nothing. */
const char *dimension_shared_value(const Sql *outer, const Table *dimension, const Column *column, const char *start)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set_verbatim(sql, "sequence",
                     pool_printf(sql->pool, "%s%s%s",
                                 sql_text_for(sql, log_has_told_flag(column) ? "(d.@ IS NULL), " : "", column, NULL),
                                 start, column->history == HISTORY_OVERWRITE ? " DESC" : ""));
    return sql_text_for(sql, "first_value(d.@) OVER (PARTITION BY {keys|d.@{bytewise}} ORDER BY {sequence})", column,
                        NULL);
}

void dimension_describe_new_row(const Sql *sql, const Table *dimension, const char *start, const char **literals)
{
    literals[ROLE_START] = start;
    literals[ROLE_END] = sql_text(sql_about(sql, dimension), "{open_end}");
    literals[ROLE_LATE] = literals[ROLE_DELETED] = sql_text(sql, "{false}");
    literals[ROLE_CURRENT] = sql_text(sql, "{true}");
}

static GPtrArray *columns_but(Pool *pool, const Table *table, unsigned left_out_roles)
{
    GPtrArray *columns = pool_array(pool);
    FOR_EACH (const Column, column, table->columns)
        if (!column->retired && !(left_out_roles & 1U << column->role))
            array_add(columns, column);
    return columns;
}

static void add_unknown_member(const Load *load, Table *dimension)
{
    Sql *sql = sql_about(load->sql, dimension);
    const GPtrArray *columns = array_concat(sql->pool, table_columns(sql->pool, dimension, ROLE_SURROGATE),
                                            table_columns(sql->pool, dimension, ROLE_LATE));
    rows_insert(sql, load->catalog, dimension, columns,
                sql_text(sql, "SELECT -1 AS {surrogate}{late|, {false} AS @|}"));
}

static void add_late_members(Load *load, const char *absent, Table *dimension)
{
    static const char *const values[ROLE_FILE] = {[ROLE_KEY] = "@",
                                                  [ROLE_SURROGATE] =
                                                      "{high_key} + row_number() OVER (ORDER BY {keys|@{bytewise}})",
                                                  [ROLE_START] = "{first_start}",
                                                  [ROLE_END] = "{open_end}",
                                                  [ROLE_LATE] = "{true}",
                                                  [ROLE_CURRENT] = "{true}",
                                                  [ROLE_DELETED] = "{false}"};
    Sql *sql = dimension_scope(load->sql, dimension, load->as_of);
    const GPtrArray *columns = columns_but(sql->pool, dimension, 1U << ROLE_VALUE | 1U << ROLE_RUN);
    sql_set_verbatim(sql, "absent", absent);
    sql_set_list(sql, "row", NULL);
    FOR_EACH (const Column, column, columns)
        sql_add(sql, "row", column, values[column->role]);
    const gint64 count =
        rows_insert(sql, load->catalog, dimension, columns, sql_text(sql, "SELECT {row|# AS @}\nFROM {absent} s"));
    if (dimension->junk)
        return;
    load->counts.late += count;
    if (dimension->kind == TABLE_TYPE1)
        late_list(load, dimension,
                  sql_text(sql, "SELECT d.{surrogate} FROM {table} d WHERE d.{surrogate} > {high_key}"), NO_INSTANT);
}

void members_add(Load *load, Table *dimension, const char *absent)
{
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_verbatim(sql, "absent", absent);
    sql_set(sql, "has_key", "{keys|@ IS NOT NULL| AND }");
    const GPtrArray *needs = sql_rows(sql, "SELECT count(CASE WHEN {has_key} THEN 1 END), count(*),\n"
                                           "  (SELECT count(*) FROM {table} d WHERE d.{surrogate} = -1)\n"
                                           "FROM {absent}");
    FOR_EACH (SqlRow, row, needs) {
        const gint64 keyed = text_integer(row[0]), all = text_integer(row[1]), unknown_members = text_integer(row[2]);
        if (all > keyed && unknown_members == 0)
            add_unknown_member(load, dimension);
        if (keyed > 0 && dimension->kind == TABLE_CALENDAR)
            calendar_add_days(load, dimension, sql_rows(sql, "SELECT {keys} FROM {absent} WHERE {has_key}"));
        else if (keyed > 0)
            add_late_members(load, sql_text(sql, "(SELECT {keys} FROM {absent} WHERE {has_key})"), dimension);
    }
}
