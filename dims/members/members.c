#include "dims/members/members.h"

#include "core/moment.h"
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
    if (dimension->kind != TABLE_TYPE2)
        return dimension_is_current(outer, dimension);
    Sql *sql = dimension_scope(outer, dimension, now);
    /* What it looks up may have changed later than now. */
    sql_set(sql, "is_last",
            table_is_chained(dimension)
                ? "\n  AND NOT EXISTS (SELECT 1 FROM {table} n WHERE {keys|n.@ = d.@| AND } AND n.{start} = d.{end})"
                : "");
    return sql_text(sql, "d.{surrogate} > 0 AND NOT d.{late} AND (d.{end} {open} OR d.{end} > {now}{is_last})");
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
            if (!column->retired || dimension->kind == TABLE_TYPE1 || column->is_durable)
                sql_add(sql, "references", column,
                        column->is_durable ? "d.{durable} IN (SELECT f.@ FROM {referrer} f)"
                                           : "d.{surrogate} IN (SELECT f.@ FROM {referrer} f)");
    }
    return sql_text(sql, "({references|#| OR })");
}

static gboolean is_passed_through(const Catalog *catalog, const Table *dimension, const Column *lookup)
{
    FOR_EACH (const Table, table, catalog->tables)
        FOR_EACH (const Column, column, table->columns)
            for (guint i = 0; column->path && !column->retired && i < column->path->len; i++) {
                const Waypoint *waypoint = column->path->pdata[i];
                if (name_equal(waypoint->table, dimension->name) && name_equal(waypoint->column, lookup->name))
                    return TRUE;
            }
    return FALSE;
}

const char *dimension_find_relinked(const Load *load, const Table *dimension, const char *changes)
{
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_verbatim(sql, "changes", changes);
    sql_set_list(sql, "passed", NULL);
    FOR_EACH (const Column, column, dimension->columns)
        if (column->dimension && !column->retired && is_passed_through(load->catalog, dimension, column))
            sql_add(sql, "passed", column, "@");
    return *sql_text(sql, "{passed}") &&
                   sql_make(sql, "relinked",
                            "SELECT d.{surrogate} FROM {changes} c {join} {table} d ON d.{surrogate} = c.{surrogate}\n"
                            "WHERE c.starload_action IN ('U', 'E') AND ({passed|c.@ {differs} d.@| OR })") > 0
               ? sql_text(sql, "SELECT r.{surrogate} FROM {relinked} r")
               : NULL;
}

void dimension_spare_times(const Sql *sql, Table *dimension)
{
    Progress *progress = &dimension->progress;
    const char *last =
        dimension->day_zone
            ? sql_value(sql_about(sql, dimension),
                        "SELECT max(coalesce(nullif({end}, {open_end}), {start})) FROM {table} WHERE NOT {late}")
            : NULL;
    if (last && instant_parse(last, &progress->by_day_after))
        progress->by_day_after = MAX(progress->by_day_after, progress->snapshot_at);
}

const char *member_label(const Sql *sql, const Column *column)
{
    return sql_literal(sql, column->type, column->label);
}

void members_relabel(Load *load, Table *dimension)
{
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_verbatim(sql, "is_late", dimension_is_late(sql, dimension));
    sql_set_list(sql, "labels", NULL);
    FOR_EACH (const Column, column, dimension->columns)
        if (column->is_relabelled)
            sql_add_verbatim(sql, "labels", column, member_label(sql, column));
    if (*sql_text(sql, "{labels}"))
        rows_update(sql, load->catalog, dimension, sql_text(sql, "{labels|@ = #}"),
                    sql_text(sql, "{surrogate} IN (SELECT d.{surrogate} FROM {table} d\n"
                                  "  WHERE (d.{surrogate} = -1 OR {is_late}) AND ({labels|d.@ {differs} #| OR }))"));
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

/* Lists as {row} the columns that have a label, or a pattern for their role. */
static GPtrArray *list_row(Sql *sql, const Table *dimension, const char *const *patterns)
{
    GPtrArray *columns = pool_array(sql->pool);
    sql_set_list(sql, "row", NULL);
    FOR_EACH (const Column, column, dimension->columns) {
        if (column->retired || !(column->label || patterns[column->role]))
            continue;
        array_add(columns, column);
        sql_add_verbatim(sql, "row", column,
                         column->label ? member_label(sql, column)
                                       : sql_text_for(sql, patterns[column->role], column, NULL));
    }
    return columns;
}

void members_add_unknown(Load *load, Table *dimension)
{
    static const char *const values[ROLE_FILE] = {
        [ROLE_SURROGATE] = "-1", [ROLE_DURABLE] = "-1", [ROLE_LATE] = "{false}"};
    Sql *sql = sql_about(load->sql, dimension);
    const GPtrArray *columns = list_row(sql, dimension, values);
    if (!sql_value(sql, "SELECT 1 FROM {table} WHERE {surrogate} = -1"))
        rows_insert(sql, load->catalog, dimension, columns, sql_text(sql, "SELECT {row|# AS @}"));
}

static void add_late_members(Load *load, const char *absent, Table *dimension)
{
    static const char *const values[ROLE_FILE] = {[ROLE_KEY] = "@",
                                                  [ROLE_SURROGATE] = "{new_key}",
                                                  [ROLE_DURABLE] = "{new_key}",
                                                  [ROLE_START] = "{first_start}",
                                                  [ROLE_END] = "{open_end}",
                                                  [ROLE_LATE] = "{true}",
                                                  [ROLE_CURRENT] = "{true}",
                                                  [ROLE_DELETED] = "{false}"};
    Sql *sql = dimension_scope(load->sql, dimension, load->as_of);
    sql_set(sql, "new_key", "{high_key} + row_number() OVER (ORDER BY {keys|@{bytewise}})");
    sql_set_verbatim(sql, "absent", absent);
    const GPtrArray *columns = list_row(sql, dimension, values);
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
    const GPtrArray *needs = sql_rows(sql, "SELECT count(CASE WHEN {has_key} THEN 1 END), count(*) FROM {absent}");
    FOR_EACH (SqlRow, row, needs) {
        const gint64 keyed = text_integer(row[0]), all = text_integer(row[1]);
        if (all > keyed)
            members_add_unknown(load, dimension);
        if (keyed > 0 && dimension->kind == TABLE_CALENDAR)
            calendar_add_days(load, dimension, sql_rows(sql, "SELECT {keys} FROM {absent} WHERE {has_key}"));
        else if (keyed > 0)
            add_late_members(load, sql_text(sql, "(SELECT {keys} FROM {absent} WHERE {has_key})"), dimension);
    }
}
