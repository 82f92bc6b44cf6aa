#include "staging/events/log.h"

#include "core/moment.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

/* Lists as {stored} the inputs of the table's row `d`, and sets the {joins} that they need. */
static void list_stored_inputs(const Load *load, Sql *sql, const Table *table)
{
    GPtrArray *joins = pool_array(sql->pool);
    sql_set_list(sql, "stored", NULL);
    FOR_EACH (const Column, column, table->columns) {
        const Table *dimension = column->dimension ? catalog_find(load->catalog, column->dimension) : NULL;
        if (column->role == ROLE_VALUE && !column->dimension)
            sql_add(sql, "stored", column, "d.@");
        if (!dimension)
            continue;
        Sql *member = sql_about(sql, dimension);
        const GPtrArray *parts = input_columns(sql->pool, load->catalog, table, column),
                        *keys = table_columns(sql->pool, dimension, ROLE_KEY);
        sql_set_verbatim(member, "alias", pool_printf(sql->pool, "m%u", joins->len + 1));
        array_add(joins,
                  sql_text_for(member, "\nLEFT JOIN {table} {alias} ON {alias}.{surrogate} = d.@", column, NULL));
        for (guint i = 0; i < parts->len; i++)
            sql_add_verbatim(sql, "stored", parts->pdata[i], sql_text_for(member, "{alias}.@", keys->pdata[i], NULL));
    }
    sql_set_verbatim(sql, "joins", text_join(sql->pool, joins, ""));
}

static void seed_with(const Load *load, Sql *sql, Table *log, const GPtrArray *inputs, const char *query)
{
    GPtrArray *columns = table_columns(sql->pool, log, ROLE_KEY);
    array_add(columns, table_find(log, "starload_deleted"));
    array_add(columns, table_find(log, "starload_edition"));
    FOR_EACH (const Column, input, inputs)
        array_add(columns, table_find(log, input->name));
    rows_insert(sql, load->catalog, log, columns, sql_text(sql, query));
}

/* A version becomes an upsert at its start, and a delete at its end unless another starts then. A row without
 * versions becomes an upsert before all other events. */
static void seed(const Load *load, const Table *table, Table *log, const char *is_loaded)
{
    Sql *sql = sql_about(load->sql, table);
    list_stored_inputs(load, sql, table);
    sql_set_verbatim(sql, "is_loaded", is_loaded);
    sql_set_integer(sql, "edition", load->catalog->run - 1);
    sql_set_instant(sql, "dawn", FIRST_INSTANT);
    sql_set_instant(sql, "after_dawn", FIRST_INSTANT + G_TIME_SPAN_SECOND);
    sql_set(sql, "began", table->kind == TABLE_TYPE2 ? "d.{start}" : "{dawn}");
    seed_with(load, sql, log, table_inputs(sql->pool, load->catalog, table, INPUTS_ALL),
              "SELECT {keys|d.@}, {began} AS starload_at, '' AS starload_order, {false} AS starload_deleted, {edition} "
              "AS starload_edition{stored|, # AS @|}\n"
              "FROM {table} d{joins}\nWHERE {is_loaded}");
    if (table->kind == TABLE_TYPE2)
        seed_with(load, sql, log, pool_array(sql->pool),
                  "SELECT {keys|d.@}, d.{end} AS starload_at, '' AS starload_order, {true} AS starload_deleted, "
                  "{edition} AS starload_edition\n"
                  "FROM {table} d LEFT JOIN {table} n ON {keys|n.@ = d.@| AND } AND n.{start} = d.{end}\n"
                  "WHERE {is_loaded} AND d.{end} {differs} {open_end} AND n.{surrogate} IS NULL");
    if (table_role(table, ROLE_DELETED))
        seed_with(load, sql, log, pool_array(sql->pool),
                  "SELECT {keys|d.@}, {after_dawn} AS starload_at, '' AS starload_order, {true} AS starload_deleted, "
                  "{edition} AS starload_edition FROM {table} d\n"
                  "WHERE {is_loaded} AND d.{deleted}");
}

/* A business key with a NULL in any part is the unknown member, so it is logged as all NULLs. */
static void log_rows(const Landed *landed, Sql *sql, Table *log)
{
    const Load *load = landed->load;
    gint64 edition = 0;
    sql_set_list(sql, "logged", NULL);
    FOR_EACH (const Column, column, landed->table->columns) {
        edition = MAX(edition, MAX(column->added_run, column->retired_run));
        if (column->role != ROLE_VALUE || column->retired)
            continue;
        const GPtrArray *parts = input_columns(sql->pool, load->catalog, landed->table, column);
        sql_set_list(sql, "parts", parts);
        FOR_EACH (const Column, part, parts)
            sql_add(sql, "logged", part, parts->len > 1 ? "CASE WHEN {parts|@ IS NOT NULL| AND } THEN @ END" : "@");
    }
    sql_set_integer(sql, "edition", edition);
    sql_set(sql, "received",
            "(SELECT {keys}, starload_at, starload_order, starload_deleted, starload_until,\n"
            "  {edition} AS starload_edition{logged|, # AS @|} FROM {rows} s)");
    rows_merge(sql, load->catalog, log, sql_text(sql, "{received}"), NULL);
}

const char *events_log(const Landed *landed, const char *is_loaded)
{
    const Load *load = landed->load;
    Table *table = landed->table;
    if (landed->count == 0 || !sql_ok(load->sql))
        return NULL;
    Sql *sql = sql_about(load->sql, table);
    LOAD_PHASE(load, "logging events");
    Table *log = table->progress.has_events ? side_table(sql->pool, load->catalog, table, SIDE_EVENTS)
                                            : side_provide(sql, load->catalog, table, SIDE_EVENTS);
    if (!table->progress.has_events && !table_is_new(table))
        seed(load, table, log, is_loaded);
    table->progress.has_events = TRUE;
    table->progress.awaits_replay |= table_is_new(log) && table_is_new(table);
    sql_set_verbatim(sql, "rows", landed->rows);
    log_rows(landed, sql, log);
    if (table->progress.awaits_replay)
        return NULL;
    sql_make(sql, "touched", "SELECT DISTINCT {keys} FROM {rows} s");
    return sql_text(sql, "{touched}");
}

void events_forget(const Load *load, Table *table)
{
    if (!table->progress.has_events)
        return;
    const Table *log = side_table(load->sql->pool, load->catalog, table, SIDE_EVENTS);
    const char *latest = sql_value(sql_about(load->sql, log), "SELECT max(starload_at) FROM {table}");
    Instant instant;
    /* A snapshot must come after the history that the events gave, and is no correction of it. */
    if (table->kind == TABLE_TYPE2 && latest && instant_parse(latest, &instant))
        table->progress.snapshot_at = MAX(table->progress.snapshot_at, instant);
    table->progress.key_before = table->progress.high_key;
    table->progress.undoable_at = NO_INSTANT;
    table->progress.has_events = FALSE;
    FOR_EACH (Column, column, table->columns)
        if (column->added_run && column->added_run < load->catalog->run)
            column->filled_at = FIRST_INSTANT;
    side_drop(load->sql, load->catalog, table, SIDE_EVENTS);
}
