#include "staging/events/events.h"

#include "core/moment.h"
#include "warehouse/writes/merge.h"

/* The run of the latest edit to the table's columns when the event was logged. It tells a NULL that the source sent
 * from a column that the job did not have. */
static const char EDITION[] = "starload_edition";

static GPtrArray *inputs_of(const Load *load, const Table *table, gboolean with_retired)
{
    GPtrArray *inputs = pool_array(load->sql->pool);
    FOR_EACH (const Column, column, table->columns)
        if (column->role == ROLE_VALUE && (with_retired || !column->retired))
            g_ptr_array_extend(inputs, input_columns(load->sql->pool, load->catalog, table, column), NULL, NULL);
    return inputs;
}

static Table *describe_log(const Load *load, const Table *table)
{
    Pool *pool = load->sql->pool;
    Table *log = catalog_side_table(pool, table, "events");
    const GPtrArray *keys = table_columns(pool, table, ROLE_KEY), *inputs = inputs_of(load, table, TRUE);
    FOR_EACH (const Column, key, keys)
        table_add(pool, log, key->name, key->type, ROLE_KEY);
    for (size_t i = 0; i < EVENT_WIDTH; i++)
        table_add(pool, log, EVENT_COLUMNS[i].name, EVENT_COLUMNS[i].type, i <= EVENT_ORDER ? ROLE_KEY : ROLE_VALUE);
    table_add(pool, log, EDITION, TYPE(TYPE_INTEGER), ROLE_VALUE);
    table_add(pool, log, "starload_run", TYPE(TYPE_INTEGER), ROLE_RUN);
    FOR_EACH (const Column, input, inputs)
        table_add(pool, log, input->name, input->type, ROLE_VALUE)->retired = input->retired;
    log->progress.revision = table->progress.has_events;
    return log;
}

static void follow_edits(const Sql *sql, const Table *log)
{
    const GPtrArray *stored = sql_headings(sql, sql_text(sql_about(sql, log), "SELECT * FROM {table}"));
    FOR_EACH (const Column, column, log->columns) {
        const int index = heading_index(stored, column->name);
        if (index < 0)
            sql_add_column(sql, log, column);
        else if (column->type.kind == TYPE_DECIMAL &&
                 !type_equal(((const Heading *)stored->pdata[index])->type, column->type))
            sql_widen_column(sql, log, column);
    }
}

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

/* A version becomes an upsert at its start, and a delete at its end unless another starts then. A row without
 * versions becomes an upsert before all other events. */
static void seed(const Load *load, const Sql *outer, const Table *table, Table *log, const char *is_loaded)
{
    Sql *sql = sql_scope(outer);
    list_stored_inputs(load, sql, table);
    sql_set_verbatim(sql, "is_loaded", is_loaded);
    sql_set_integer(sql, "edition", load->catalog->run - 1);
    sql_set_instant(sql, "dawn", FIRST_INSTANT);
    sql_set_instant(sql, "after_dawn", FIRST_INSTANT + G_TIME_SPAN_SECOND);
    sql_set(sql, "head", "INSERT INTO {log} ({keys}, starload_at, starload_order, starload_deleted, starload_edition");
    sql_set(sql, "began", table->kind == TABLE_TYPE2 ? "d.{start}" : "{dawn}");
    sql_write(sql, log,
              "{head}{stored|, @|})\nSELECT {keys|d.@}, {began}, '', {false}, {edition}{stored|, #|}\n"
              "FROM {table} d{joins}\nWHERE {is_loaded}");
    if (table->kind == TABLE_TYPE2)
        sql_write(sql, log,
                  "{head})\nSELECT {keys|d.@}, d.{end}, '', {true}, {edition}\n"
                  "FROM {table} d LEFT JOIN {table} n ON {keys|n.@ = d.@| AND } AND n.{start} = d.{end}\n"
                  "WHERE {is_loaded} AND d.{end} {differs} {open_end} AND n.{surrogate} IS NULL");
    if (table_role(table, ROLE_DELETED))
        sql_write(sql, log,
                  "{head})\nSELECT {keys|d.@}, {after_dawn}, '', {true}, {edition} FROM {table} d\n"
                  "WHERE {is_loaded} AND d.{deleted}");
    log->progress.revision = 1;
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
    rows_merge(sql, load->catalog, log, "{received}", NULL);
}

const char *events_known_flag(const Sql *sql, const Column *input)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, input->name, -1);
    return input->added_run ? pool_printf(sql->pool, "starload_known_%.12s", digest) : NULL;
}

/* Whether the event `e` tells this input's value; NULL if every event does. */
static const char *tells(const Sql *sql, const Changes *changes, const Column *input)
{
    if (changes->keep_nulls)
        return sql_text_for(sql, "e.@ IS NOT NULL", input, NULL);
    if (!input->added_run && !input->retired)
        return NULL;
    return pool_printf(sql->pool, "(e.%s IS NOT NULL OR e.%s BETWEEN %" G_GINT64_FORMAT " AND %" G_GINT64_FORMAT ")",
                       sql_name(sql, input->name), EDITION, input->added_run,
                       input->retired ? input->retired_run - 1 : G_MAXINT64);
}

/* Each event that tells a value, and each delete, starts a stretch in which the others take its value. */
static void carry_values(const Landed *landed, Sql *sql)
{
    const GPtrArray *inputs = inputs_of(landed->load, landed->table, TRUE);
    guint stretches = 0;
    sql_set_list(sql, "counters", NULL);
    sql_set_list(sql, "carried", NULL);
    FOR_EACH (const Column, input, inputs) {
        const char *test = tells(sql, landed->load->step->changes, input), *flag = events_known_flag(sql, input);
        if (!test) {
            sql_add(sql, "carried", input, "@");
            continue;
        }
        const Column *stretch = column_new(sql->pool, pool_printf(sql->pool, "starload_stretch_%u", ++stretches),
                                           TYPE(TYPE_INTEGER), ROLE_VALUE);
        sql_set_verbatim(sql, "tells", test);
        sql_set_verbatim(sql, "stretch", stretch->name);
        sql_add(sql, "counters", stretch, "count(CASE WHEN e.starload_deleted OR {tells} THEN 1 END) OVER history");
        sql_add(sql, "carried", input, "first_value(@) OVER (PARTITION BY {member}, {stretch} ORDER BY {sequence})");
        if (!flag)
            continue;
        const Column *known = column_new(sql->pool, flag, TYPE(TYPE_BOOLEAN), ROLE_VALUE);
        sql_add(sql, "counters", known,
                "count(CASE WHEN NOT e.starload_deleted AND {tells} THEN 1 END) OVER history > 0");
        sql_add(sql, "carried", known, "@");
    }
    sql_set(sql, "shown",
            "(SELECT {keys}, starload_at, starload_deleted, starload_until, starload_next{carried|, @|} FROM (\n"
            "  SELECT {keys}, starload_at, starload_deleted, starload_until, starload_next{carried|, # AS @|} FROM (\n"
            "    SELECT e.*, lead(starload_at) OVER history AS starload_next{counters|,\n      # AS @|}\n"
            "    FROM {events} e WINDOW history AS (PARTITION BY {member} ORDER BY {sequence})) e) e\n"
            "WHERE starload_next IS NULL OR starload_next > starload_at)");
}

Sql *events_replay(Landed *landed, const char *is_loaded)
{
    const Load *load = landed->load;
    Table *table = landed->table;
    if (landed->count == 0 || !sql_ok(load->sql))
        return NULL;
    Sql *sql = sql_about(load->sql, table);
    Table *log = describe_log(load, table);
    sql_set_table(sql, "log", log);
    sql_set_verbatim(sql, "rows", landed->rows);
    sql_set_list(sql, "inputs", inputs_of(load, table, FALSE));
    sql_set(sql, "member", "{keys|@{bytewise}}");
    sql_set(sql, "sequence", "starload_at, starload_order{collation}");
    LOAD_PHASE(landed->load, "logging events");
    if (table->progress.has_events) {
        follow_edits(sql, log);
    } else {
        sql_create(sql, log);
        if (!table_is_new(table))
            seed(load, sql, table, log, is_loaded);
    }
    table->progress.has_events = TRUE;
    const gboolean is_first = table_is_new(log) && table_is_new(table);
    log_rows(landed, sql, log);
    if (!is_first)
        sql_make(sql, "touched", "SELECT DISTINCT {keys} FROM {rows} s");
    sql_set(sql, "events",
            is_first ? "{log}" : "(SELECT e.* FROM {touched} t {join} {log} e ON {keys|e.@ = t.@| AND })");
    carry_values(landed, sql);
    LOAD_PHASE(landed->load, "replaying events");
    return sql;
}

void events_forget(const Load *load, Table *table)
{
    if (!table->progress.has_events)
        return;
    const Table *log = catalog_side_table(load->sql->pool, table, "events");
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
    sql_drop(load->sql, log);
}
