/* Changes the `history` of a dimension's columns. */
#include "core/moment.h"
#include "dims/members/members.h"
#include "dims/migration/migration.h"
#include "warehouse/state/inputs.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/retention.h"
#include "warehouse/writes/sides.h"

/* Replayed under the new rule, old events would rewrite the history. So each gets the value that its version shows. */
static void align_events(const Load *load, const Table *dimension, Column *column)
{
    Pool *pool = load->sql->pool;
    Table *log = side_table(pool, load->catalog, dimension, SIDE_EVENTS);
    Sql *sql = sql_about(load->sql, dimension), *about_log = sql_about(sql, log);
    const GPtrArray *inputs = column_names(pool, input_columns(pool, load->catalog, dimension, column)),
                    *written = written_columns(pool, log);
    sql_set_list(sql, "stored", NULL);
    sql_set_verbatim(sql, "joins", inputs_list_stored(sql, "stored", load->catalog, dimension));
    sql_set(sql, "shown", "(SELECT {keys|d.@}, {stored|# AS @}{start|, d.@|}{end|, d.@|} FROM {table} d{joins})");
    sql_set(sql, "holds",
            "{keys|d.@ = e.@| AND }{start| AND d.@ <= e.starload_at|}{end| AND (d.@ {open} OR e.starload_at < d.@)|}");
    sql_set_verbatim(about_log, "has_value",
                     sql_text_for(sql, "d.@ IS NOT NULL", table_find(log, inputs->pdata[0]), NULL));
    sql_set_list(about_log, "aligned", NULL);
    FOR_EACH (const Column, logged, written)
        sql_add(about_log, "aligned", logged,
                name_index(inputs, logged->name) >= 0 ? "d.@"
                : name_equal(logged->name, told_flag(pool, dimension, column)->name)
                    ? "CASE WHEN {has_value} THEN {true} ELSE e.@ END"
                    : "e.@");
    rows_merge(sql, load->catalog, log,
               sql_text(about_log, "(SELECT {aligned|# AS @} FROM {table} e JOIN {shown} d ON {holds}\n"
                                   "WHERE NOT e.starload_deleted)"),
               NULL);
    const char *latest = sql_value(about_log, "SELECT max(starload_at) FROM {table}");
    if (latest)
        instant_parse(latest, &column->settled_at);
}

static gint64 share_values(const Load *load, Table *dimension, const Column *shared)
{
    Sql *sql = sql_about(load->sql, dimension);
    const GPtrArray *written = written_columns(sql->pool, dimension);
    sql_set_verbatim(sql, "column", sql_name(sql, shared->name));
    sql_set_verbatim(sql, "value", dimension_shared_value(sql, dimension, shared, sql_text(sql, "d.{start}")));
    sql_set_integer(sql, "position", table_position(dimension, shared));
    sql_set_list(sql, "row", NULL);
    FOR_EACH (const Column, column, written)
        sql_add(sql, "row", column, column == shared ? "starload_value" : "@");
    sql_make(sql, "changes",
             "SELECT 'U' AS starload_action, {row|# AS @}, {false} AS starload_restarts\n"
             "FROM (SELECT d.*, {value} AS starload_value FROM {table} d) d WHERE {column} {differs} starload_value");
    const gint64 count = changes_apply(sql, load->catalog, dimension, sql_text(sql, "{changes}")).updated;
    if (side_exists(load->catalog, dimension, SIDE_BLANKS))
        rows_delete(sql, load->catalog, side_table(sql->pool, load->catalog, dimension, SIDE_BLANKS),
                    sql_text(sql,
                             "starload_column = {position}\n"
                             "  AND starload_key IN (SELECT {surrogate} FROM {table} WHERE {column} IS NOT NULL)"));
    return count;
}

static void change_history(Load *load, Table *dimension, Column *column, History history)
{
    const Sql *sql = load->sql;
    Progress *progress = &dimension->progress;
    past_end_for_migration(sql, load->catalog, dimension);
    side_drop(sql, load->catalog, dimension, SIDE_OVERWRITTEN);
    progress->undoable_at = NO_INSTANT;
    if (progress->has_events && column->history != HISTORY_VERSION)
        align_events(load, dimension, column);
    progress->awaits_replay |= progress->has_events;
    column->history = history;
    const gint64 count = dimension->kind == TABLE_TYPE2 && column_is_shared(column) && !column->retired
                             ? share_values(load, dimension, column)
                             : 0;
    load->counts.updated += count;
    LOAD_TELL(load, "Gives %s history=\"%s\" from now on%s.", column->name, HISTORY_NAMES[history],
              count ? pool_printf(sql->pool, ", and so rewrites %s", text_count(sql->pool, count, "version")) : "");
}

History migration_history_of(const Step *step, const Column *column)
{
    const Column *wanted = table_find(step->table, column->name);
    const gboolean is_implied = step->excepted && name_index(step->excepted, column->name) < 0 && !column->dimension;
    if (column->role != ROLE_VALUE || column->is_orphaned || !(wanted || is_implied))
        return column->history;
    return wanted ? wanted->history : table_usual_history(step->table);
}

void migration_change_histories(Load *load, Table *dimension)
{
    FOR_EACH (Column, column, dimension->columns)
        if (column->history != migration_history_of(load->step, column))
            change_history(load, dimension, column, migration_history_of(load->step, column));
}

static gboolean may_tell_less(const Table *before, const Table *dimension)
{
    FOR_EACH (const Column, was, before->columns) {
        const Column *now = table_find(dimension, was->name);
        if (was->role == ROLE_VALUE && was->history == HISTORY_VERSION &&
            (now->history != was->history || now->form != was->form))
            return TRUE;
    }
    return FALSE;
}

void migration_keep_versions_apart(const Load *load, const Table *before, const Table *dimension)
{
    if (!may_tell_less(before, dimension))
        return;
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_list(sql, "versioned", NULL);
    FOR_EACH (const Column, column, dimension->columns)
        if (column->role == ROLE_VALUE && column->history == HISTORY_VERSION && !column->retired)
            sql_add(sql, "versioned", column,
                    log_has_told_flag(column) ? "coalesce(@ = lag(@) OVER member, {true})"
                                              : "@ {same} lag(@) OVER member");
    if (sql_make(sql, "pinned",
                 "SELECT {keys}, starload_at FROM (\n"
                 "  SELECT {keys}, {start} AS starload_at, lag({end}) OVER member AS starload_before,\n"
                 "    ({versioned|#| AND }) AS starload_repeats\n"
                 "  FROM {table} WINDOW member AS (PARTITION BY {keys|@{bytewise}} ORDER BY {start})) d\n"
                 "WHERE starload_before = starload_at AND starload_repeats") > 0)
        rows_merge(sql, load->catalog, side_provide(sql, load->catalog, dimension, SIDE_PINS),
                   sql_text(sql, "{pinned}"), NULL);
}
