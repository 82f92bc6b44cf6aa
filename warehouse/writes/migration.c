/* Brings a warehouse to the present format. It is one commit, which writes the version last: one that was cut short is
 * rolled back, on Trino by the next run, and is then done again. */
#include "core/json.h"
#include "core/moment.h"
#include "core/order.h"
#include "warehouse/sql/writing.h"
#include "warehouse/state/inputs.h"
#include "warehouse/state/runlog.h"
#include "warehouse/state/snapshots.h"
#include "warehouse/writes/blanks.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/schema.h"
#include "warehouse/writes/sides.h"

#include <string.h>

static yajl_val old_definition(const Sql *sql, const Catalog *catalog, const Table *table)
{
    return json_parse(sql->pool, g_hash_table_lookup(catalog->saved, table));
}

/* Format 1 kept one watermark for a table, whoever had read it. A feed's position names its own capture. */
static void move_watermark(const Sql *outer, const Catalog *catalog, const Table *table)
{
    Sql *sql = sql_scope(outer);
    yajl_val definition = old_definition(sql, catalog, table);
    const char *measure = json_text(definition, "watermarked");
    if (!measure)
        return;
    GPtrArray *jobs = pool_array(sql->pool);
    const GPtrArray *loads =
        sql_rows(sql, "SELECT DISTINCT s.step, r.job FROM {starload_steps} s JOIN {starload_runs} r ON r.run = s.run\n"
                      "WHERE s.status = 'ok'");
    FOR_EACH (SqlRow, row, loads)
        if (name_equal(row[0], table->name) && !g_ptr_array_find_with_equal_func(jobs, row[1], g_str_equal, NULL))
            array_add(jobs, row[1]);
    const gboolean is_feed = table->progress.has_events && g_str_has_prefix(measure, "capture ");
    sql_set_integer(sql, "id", table->id);
    sql_set_string(sql, "source",
                   jobs->len == 1 && !is_feed ? pool_printf(sql->pool, SOURCE_OF_JOB "%s", (const char *)jobs->pdata[0])
                                              : SOURCE_OF_ANY_JOB);
    sql_set_string(sql, "measure", jobs->len == 1 || is_feed ? measure : NULL);
    sql_set_string(sql, "reached", json_text(definition, "watermark"));
    rows_merge(sql, catalog, state_table(sql->pool, STATE_SOURCES),
               sql_text(sql,
                        "(SELECT {id} AS table_id, {source} AS source, {measure} AS measure, {reached} AS reached,\n"
                        "  CAST(NULL AS {text}) AS taken)"),
               NULL);
}

/* A dimension is made before the tables that look it up, unless the lookup was added to them. */
static void find_orphans(const Catalog *catalog, const Table *table)
{
    FOR_EACH (Column, column, table->columns) {
        const Table *dimension =
            column->retired && column->dimension ? catalog_find(catalog, column->dimension) : table;
        column->is_orphaned = !dimension || (dimension->id > table->id && !column->added_run);
    }
}

/* Format 1 told from the run of the latest edit whether the job had a column when an event came. */
static void flag_told_values(Sql *sql, const Table *table, const Table *log)
{
    FOR_EACH (const Column, column, table->columns) {
        if (!log_has_told_flag(column))
            continue;
        sql_set_verbatim(sql, "flag", sql_name(sql, told_flag(sql->pool, table, column)->name));
        sql_set_integer(sql, "added", column->added_run);
        sql_set_integer(sql, "retired", column->retired ? column->retired_run : G_MAXINT32);
        sql_write(sql, log,
                  "UPDATE {table} SET {flag} = (starload_edition < {retired}) WHERE starload_edition >= {added}");
    }
}

/* Makes {orders}, each as it was and as it is now. FALSE if none differs. */
static gboolean list_new_orders(Sql *sql)
{
    Table *orders = table_new(sql->pool, "orders", TABLE_WORK);
    table_add(sql->pool, orders, "was", TYPE(TYPE_TEXT), ROLE_VALUE);
    table_add(sql->pool, orders, "becomes", TYPE(TYPE_TEXT), ROLE_VALUE);
    Spool *spool = spool_new(sql->pool, orders->columns->len);
    Reader *reader = sql_query(sql, "SELECT DISTINCT starload_order FROM {table}\n"
                                    "WHERE starload_order LIKE '%.%' OR starload_order LIKE '%/%'\n"
                                    "  OR starload_order LIKE '%,%' OR lower(starload_order) LIKE '%e_%'");
    while (sql_next(sql, reader)) {
        g_autofree char *was = g_strndup(reader->fields[0].text, reader->fields[0].length);
        g_autofree char *becomes = order_renew(was);
        if (strcmp(was, becomes) != 0)
            spool_add(spool, (const Value[]){value_of_text(was), value_of_text(becomes)}, sql->error);
    }
    reader_free(reader);
    if (spool_count(spool) > 0)
        sql_make_from_spool(sql, "orders", orders->columns, spool);
    return spool_count(spool) > 0;
}

/* Two orders such as 9 and 9.0 are now one, and of those events the later delivery stays. */
static void renew_orders(Sql *sql, Table *table, const Table *log)
{
    if (!list_new_orders(sql))
        return;
    sql_set_list(sql, "member", table_columns(sql->pool, table, ROLE_KEY));
    sql_set_list(sql, "all", log->columns);
    sql_set_list(sql, "renewed", NULL);
    FOR_EACH (const Column, column, log->columns)
        sql_add(sql, "renewed", column,
                name_equal(column->name, EVENT_COLUMNS[EVENT_ORDER].name) ? "o.becomes" : "e.@");
    sql_make(sql, "affected", "SELECT was, becomes FROM {orders} UNION SELECT becomes, becomes FROM {orders}");
    sql_make(sql, "events",
             "SELECT {renewed|# AS @}, row_number() OVER (PARTITION BY {member|e.@}, e.starload_at, o.becomes\n"
             "  ORDER BY e.starload_run DESC, o.was{collation} DESC) AS starload_rank\n"
             "FROM {table} e JOIN {affected} o ON o.was = e.starload_order");
    sql_write(sql, log, "DELETE FROM {table} WHERE starload_order IN (SELECT was FROM {affected})");
    sql_write(sql, log, "INSERT INTO {table} ({all})\nSELECT {all} FROM {events} WHERE starload_rank = 1");
    table->progress.awaits_replay |=
        sql_value(sql, "SELECT 1 FROM (SELECT {member}, starload_at FROM {table}\n"
                       "  UNION ALL SELECT {member}, starload_at FROM {events} WHERE starload_rank > 1) e\n"
                       "GROUP BY {member}, starload_at HAVING count(*) > 1 LIMIT 1") != NULL;
}

/* Where the old rules may have given a wrong history, the table's next load works it out again. */
static void renew_events(const Sql *outer, const Catalog *catalog, Table *table)
{
    const Table *log = side_table(outer->pool, catalog, table, SIDE_EVENTS);
    Sql *sql = sql_about(outer, log);
    flag_told_values(sql, table, log);
    if (sql_value(sql, "SELECT 1 FROM {table} WHERE starload_run IS NULL LIMIT 1")) {
        sql_write(sql, log, "UPDATE {table} SET starload_order = '" SEEDED_ORDER "' WHERE starload_run IS NULL");
        table->progress.has_seeds = TRUE;
    }
    renew_orders(sql, table, log);
    sql_set_instant(sql, "limit", table->open_end);
    if (table->open_end != NO_INSTANT && sql_value(sql, "SELECT 1 FROM {table} WHERE starload_at >= {limit} LIMIT 1"))
        table->progress.awaits_replay = TRUE;
}

/* Format 1 did not list the rows begun in a column's absence, but they are among those written since. Behind a
 * watermark it took every NULL of an added column for one. */
static void list_blanks(const Sql *outer, const Catalog *catalog, const Table *dimension)
{
    Sql *sql = sql_about(outer, dimension);
    const gboolean has_watermark = json_text(old_definition(sql, catalog, dimension), "watermarked") != NULL;
    FOR_EACH (Column, column, dimension->columns) {
        const gboolean is_filling = has_watermark && column->added_run && column->filled_at == NO_INSTANT;
        if (has_watermark && column->added_run)
            column->filled_at = FIRST_INSTANT;
        if (!column->retired && !is_filling)
            continue;
        column->was_absent = TRUE;

        sql_set_integer(sql, "since", is_filling ? 0 : column->retired_run);
        sql_set(sql, "is_standing", column_is_shared(column) ? "" : "{end| AND @ {open}|}");
        blanks_list(sql, catalog, dimension, column, "{table} d WHERE @ IS NULL AND {run_id} >= {since}{is_standing}");
    }
}

/* Format 1 listed the late members that the latest snapshot had completed, and knew no earlier first sighting. */
static void move_sightings(Sql *sql, const Catalog *catalog, Table *dimension)
{
    dimension->progress.rewritable_at = dimension->progress.snapshot_at;
    if (sql_make(sql, "sighted",
                 "SELECT {keys|d.@}, l.completed_at AS starload_at\n"
                 "FROM {starload_late} l JOIN {table} d ON d.{surrogate} = l.surrogate\n"
                 "WHERE l.table_id = {id} AND l.completed_at = {last}") > 0)
        rows_merge(sql, catalog, side_provide(sql, catalog, dimension, SIDE_SIGHTINGS), sql_text(sql, "{sighted}"),
                   NULL);
    rows_delete(sql, catalog, state_table(sql->pool, STATE_LATE), sql_text(sql, "table_id = {id}"));
}

/* A version that begins or ends at no known snapshot is from events, or from a run whose log was deleted. */
static void list_snapshots(const Sql *outer, const Catalog *catalog, Table *dimension)
{
    Sql *sql = sql_about(outer, dimension);
    Table *list = state_table(sql->pool, STATE_SNAPSHOTS);
    sql_set_integer(sql, "id", dimension->id);
    sql_set_instant(sql, "last", dimension->progress.snapshot_at);
    sql_set_integer(sql, "key_before", dimension->progress.key_before);
    sql_set_integer(sql, "high_key", dimension->progress.high_key);
    sql_set_verbatim(sql, "snapshots", snapshots_query(sql, catalog, dimension));
    rows_insert(sql, catalog, list, written_columns(sql->pool, list),
                sql_text(sql,
                         "SELECT {id} AS table_id, as_of, run, {key_before} AS key_before,\n"
                         "  CASE WHEN as_of = {last} THEN {high_key} ELSE 0 END AS key_after FROM ({snapshots}) s"));
    if (dimension->first_start != NO_INSTANT) {
        move_sightings(sql, catalog, dimension);
        return;
    }
    const char *unknown =
        sql_value(sql, "SELECT max(starload_at) FROM (SELECT {start} AS starload_at FROM {table} WHERE NOT {late}\n"
                       "  UNION SELECT {end} FROM {table}) v\n"
                       "WHERE starload_at <= {last}\n"
                       "  AND starload_at NOT IN (SELECT as_of FROM {starload_snapshots} WHERE table_id = {id})");
    if (unknown)
        instant_parse(unknown, &dimension->progress.rewritable_at);
}

/* Format 1 has written rows without their run, so the past starts here. */
static void start_past(const Sql *outer, const Catalog *catalog, Table *table, gint64 latest_run)
{
    Sql *sql = sql_scope(outer);
    sql_set_integer(sql, "id", table->id);
    table->past.oldest = latest_run;
    if (table_find(table, "starload_file"))
        table->progress.high_key = sql_integer(sql, "SELECT max(file) FROM {starload_files} WHERE table_id = {id}");
    if (table->kind == TABLE_TYPE2 && !table->progress.has_events)
        list_snapshots(sql, catalog, table);
    sql_set_verbatim(sql, "snapshots", snapshots_query(sql, catalog, table));
    const char *first = table->kind == TABLE_TYPE1 ? sql_value(sql, "SELECT min(as_of) FROM ({snapshots}) s") : NULL;
    if (first)
        instant_parse(first, &table->progress.first_snapshot);
}

static void migrate_from_1(const Sql *sql, const Catalog *catalog)
{
    static const State widened[] = {STATE_RUNS, STATE_STEPS, STATE_FILES, STATE_LATE};
    for (size_t i = 0; i < G_N_ELEMENTS(widened); i++)
        sql_conform(sql, state_table(sql->pool, widened[i]));
    const gint64 latest_run = runlog_latest(sql);
    FOR_EACH (const Table, table, catalog->tables)
        find_orphans(catalog, table);
    FOR_EACH (Table, table, catalog->tables) {
        if (!catalog_exists(catalog, table->name))
            continue;
        move_watermark(sql, catalog, table);
        sides_follow(sql, catalog, table);
        start_past(sql, catalog, table, latest_run);
        if (side_exists(catalog, table, SIDE_EVENTS))
            renew_events(sql, catalog, table);
        else if (table->kind == TABLE_TYPE1 || table->kind == TABLE_TYPE2)
            list_blanks(sql, catalog, table);
    }
}

Catalog *catalog_open(const Sql *outer)
{
    Sql *sql = sql_scope(outer);
    Catalog *catalog = catalog_read(sql);
    if (catalog->format == FORMAT_VERSION || !sql_ok(sql) || !warehouse_begin(sql->warehouse, sql->error))
        return catalog;
    for (State state = 0; state < STATE_COUNT; state++)
        if (name_index(catalog->existing, state_table(sql->pool, state)->name) < 0)
            sql_create(sql, state_table(sql->pool, state));
    if (catalog->format == 1)
        migrate_from_1(sql, catalog);
    catalog_save(sql, catalog);
    sql_set_integer(sql, "format", FORMAT_VERSION);
    sql_write(sql, state_table(sql->pool, STATE_FORMAT),
              catalog->format ? "UPDATE {starload_format} SET version = {format}"
                              : "INSERT INTO {starload_format} VALUES ({format})");
    if (sql_ok(sql) && warehouse_commit(sql->warehouse, sql->error))
        catalog->format = FORMAT_VERSION;
    return catalog;
}

gboolean catalog_take_back(const Sql *outer, gint64 run)
{
    Sql *sql = sql_scope(outer);
    sql_set_integer(sql, "run", run);
    if (sql_value(sql, "SELECT id FROM {starload_tables} UNION ALL SELECT run FROM {starload_runs} WHERE run <> {run}\n"
                       "LIMIT 1") ||
        !sql_ok(sql) || !warehouse_begin(sql->warehouse, sql->error))
        return FALSE;
    for (State state = 0; state < STATE_COUNT; state++)
        sql_drop(sql, state_table(sql->pool, state));
    return sql_ok(sql) && warehouse_commit(sql->warehouse, sql->error);
}
