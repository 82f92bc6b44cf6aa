#include "staging/events/handover.h"

#include "core/moment.h"
#include "core/order.h"
#include "warehouse/sql/days.h"
#include "warehouse/state/inputs.h"
#include "warehouse/writes/blanks.h"
#include "warehouse/writes/cuts.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

/* A column that has been added and not filled yet counts as added after these events. */
static void list_stored_flags(const Load *load, Sql *sql, const Table *table)
{
    const gboolean has_blanks = side_exists(load->catalog, table, SIDE_BLANKS);
    sql_set_table(sql, "blanks", side_table(sql->pool, load->catalog, table, SIDE_BLANKS));
    FOR_EACH (const Column, column, table->columns) {
        if (!log_has_told_flag(column))
            continue;
        const gboolean is_unfilled = table_is_dimension(table) ? column->added_run && column->filled_at == NO_INSTANT
                                                               : column->added_run == load->catalog->run;
        sql_set_integer(sql, "position", table_position(table, column));
        sql_add(sql, "stored", told_flag(sql->pool, table, column),
                is_unfilled  ? "{null}"
                : has_blanks ? "(d.{surrogate} NOT IN (SELECT starload_key FROM {blanks}\n"
                               "    WHERE starload_column = {position} AND starload_filled IS NULL))"
                             : "{true}");
    }
}

static void seed_with(const Load *load, Sql *sql, Table *log, const GPtrArray *further, const char *query)
{
    GPtrArray *columns = table_columns(sql->pool, log, ROLE_KEY);
    array_add(columns, table_find(log, EVENT_COLUMNS[EVENT_DELETED].name));
    rows_insert(sql, load->catalog, log, array_concat(sql->pool, columns, further), sql_text(sql, query));
}

void events_log_deletes(const Load *load, Table *log, const char *deletes)
{
    Sql *sql = sql_about(load->sql, log);
    sql_set_verbatim(sql, "deletes", deletes);
    seed_with(load, sql, log, pool_array(sql->pool), "SELECT {keys}, {true} AS starload_deleted FROM {deletes}");
}

/* A version becomes an upsert at its start, and a delete at its end unless another starts then. An end that no snapshot
 * has reached came from an `until`, and stays one. A row without versions is an upsert before all other events. */
static void seed(const Load *load, const Table *table, Table *log, const char *is_loaded)
{
    Sql *sql = sql_about(load->sql, table);
    GPtrArray *told = pool_array(sql->pool);
    FOR_EACH (const Column, column, log->columns)
        if (column->role == ROLE_VALUE && !name_equal(column->name, EVENT_COLUMNS[EVENT_DELETED].name))
            array_add(told, column);
    sql_set_verbatim(sql, "is_loaded", is_loaded);
    sql_set_verbatim(sql, "own", cuts_take_back(sql, load->catalog, table, sql_text(sql, "{table}")));
    sql_set_instant(sql, "dawn", FIRST_INSTANT);
    sql_set_instant(sql, "after_dawn", FIRST_INSTANT + G_TIME_SPAN_SECOND);
    sql_set_instant(sql, "last", table->progress.snapshot_at);
    sql_set(sql, "began", table->kind == TABLE_TYPE2 ? "d.{start}" : "{dawn}");
    sql_set(sql, "seeded", "'" SEEDED_ORDER "' AS starload_order");
    sql_set_list(sql, "stored", NULL);
    sql_add(sql, "stored", &EVENT_COLUMNS[EVENT_UNTIL],
            table->kind == TABLE_TYPE2 ? "CASE WHEN d.{end} > {last} THEN nullif(d.{end}, {open_end}) END" : "{null}");
    sql_set_verbatim(sql, "joins", inputs_list_stored(sql, "stored", load->catalog, table));
    list_stored_flags(load, sql, table);
    seed_with(load, sql, log, told,
              "SELECT {keys|d.@}, {began} AS starload_at, {seeded}, {false} AS starload_deleted, {stored|# AS @}\n"
              "FROM {own} d{joins}\nWHERE {is_loaded}");
    if (table->kind == TABLE_TYPE2)
        seed_with(load, sql, log, pool_array(sql->pool),
                  "SELECT {keys|d.@}, d.{end} AS starload_at, {seeded}, {true} AS starload_deleted\n"
                  "FROM {table} d LEFT JOIN {table} n ON {keys|n.@ = d.@| AND } AND n.{start} = d.{end}\n"
                  "WHERE {is_loaded} AND d.{end} <= {last} AND n.{surrogate} IS NULL");
    if (table_role(table, ROLE_DELETED))
        seed_with(load, sql, log, pool_array(sql->pool),
                  "SELECT {keys|d.@}, {after_dawn} AS starload_at, {seeded}, {true} AS starload_deleted\n"
                  "FROM {table} d WHERE {is_loaded} AND d.{deleted}");
}

static void clear_side(const Load *load, const Table *table, Side side)
{
    if (side_exists(load->catalog, table, side))
        rows_delete(load->sql, load->catalog, side_table(load->sql->pool, load->catalog, table, side), NULL);
}

Table *events_provide_log(const Load *load, Table *table, const char *is_loaded)
{
    Table *log = side_provide(load->sql, load->catalog, table, SIDE_EVENTS);
    if (table->progress.has_events)
        return log;
    table->progress.has_events = TRUE;
    table->progress.has_seeds = !table_is_new(table);
    if (table->progress.has_seeds)
        seed(load, table, log, is_loaded);
    clear_side(load, table, SIDE_BLANKS);
    clear_side(load, table, SIDE_OVERWRITTEN);
    table->progress.undoable_at = NO_INSTANT;
    return log;
}

/* The NULLs that no event has told. */
static void list_blanks(const Load *load, Sql *sql, const Table *dimension, Column *column)
{
    sql_set_verbatim(sql, "tells", log_tells(sql, dimension, column));
    sql_set(sql, "since", column->history == HISTORY_VERSION ? " AND e.starload_at >= d.{start}" : "");
    blanks_list(sql, load->catalog, dimension, column,
                "{table} d LEFT JOIN {log} e ON {keys|e.@ = d.@| AND }{since}\n"
                "  AND NOT e.starload_deleted AND {tells}\n"
                "WHERE d.{surrogate} > 0 AND d.@ IS NULL AND e.starload_at IS NULL");
}

/* Events may have come before the snapshot that first held a member, so no earlier snapshot dates it any more. */
static void forget_sightings(const Load *load, Sql *sql, const Table *dimension)
{
    clear_side(load, dimension, SIDE_SIGHTINGS);
    rows_update(sql, load->catalog, state_of(sql->pool, dimension, STATE_SNAPSHOTS), "key_after = key_before",
                sql_text(sql, "table_id = {id} AND key_after > key_before"));
}

void events_forget(const Load *load, Table *table)
{
    Progress *progress = &table->progress;
    if (!progress->has_events)
        return;
    Sql *sql = sql_about(load->sql, table);
    sql_set_table(sql, "log", side_table(sql->pool, load->catalog, table, SIDE_EVENTS));
    sql_set_integer(sql, "id", table->id);
    const char *latest =
        sql_value(sql, "SELECT max(starload_at) FROM {log} WHERE coalesce(starload_at < {open_end}, {true})");
    Instant instant;
    /* A snapshot may not come before the events. One at the instant of the last overrules only that instant's. */
    if (table->kind == TABLE_TYPE2 && latest && instant_parse(latest, &instant))
        progress->snapshot_at = MAX(progress->snapshot_at, days_cut(sql, table, instant));
    progress->rewritable_at = progress->snapshot_at;
    progress->key_before = progress->high_key;
    progress->undoable_at = NO_INSTANT;
    if (table->kind == TABLE_TYPE2 && table->first_start != NO_INSTANT)
        forget_sightings(load, sql, table);
    rows_delete(sql, load->catalog, state_of(sql->pool, table, STATE_LATE),
                sql_text(sql, "table_id = {id} AND completed_at IS NOT NULL"));
    FOR_EACH (Column, column, table->columns) {
        column->settled_at = NO_INSTANT;
        if (column->added_run && column->added_run < load->catalog->run)
            column->filled_at = FIRST_INSTANT;
        if (log_has_told_flag(column) && table_is_dimension(table))
            list_blanks(load, sql, table, column);
    }
    progress->has_events = progress->has_seeds = progress->awaits_replay = FALSE;
    clear_side(load, table, SIDE_EVENTS);
}
