#include "staging/events/replay.h"

#include "core/order.h"
#include "warehouse/sql/days.h"
#include "warehouse/writes/sides.h"

Telling replay_telling(const Load *load, const Table *table, const Column *column)
{
    Pool *pool = load->sql->pool;
    const guint position = table_position(table, column);
    const gboolean may_lack = column->was_absent && !step_carries_values(load->step);
    /* Where any event may leave a column out, what none has told yet is NULL, and is not filled in later. */
    const gboolean awaits_telling =
        step_flags_told_values(load->step) ? column->added_run != 0 : log_has_told_flag(column);
    return (Telling){awaits_telling ? pool_printf(pool, "starload_told_at_%u", position) : NULL,
                     may_lack ? pool_printf(pool, "starload_lacks_%u", position) : NULL};
}

/* Sets {tells}: whether the event `e` gives this column a value, be it NULL. And {knows}: whether it
 * may be the first to. A NULL that means "as before" may, except in a column that an edit has named. */
static void describe_telling(const Load *load, Sql *sql, const Table *table, const Column *column, const Column *input)
{
    sql_set_verbatim(sql, "input", sql_name(sql, input->name));
    sql_set_verbatim(sql, "has_column", log_tells(sql, table, column));
    sql_set(sql, "knows", "(e.{input} IS NOT NULL OR {has_column})");
    sql_set(sql, "is_whole_row", table->progress.has_seeds ? "e.starload_order = '" SEEDED_ORDER "'" : "1 = 0");
    sql_set(sql, "tells",
            load->step->changes && load->step->changes->nulls == NULLS_KEEP
                ? "(e.{input} IS NOT NULL OR {is_whole_row} AND {has_column})"
                : "{knows}");
    if (column->added_run && !column->is_implied)
        sql_set(sql, "knows", "{tells}");
}

static void add_counter(Sql *sql, const char *name, const char *pattern)
{
    sql_add(sql, "counters", column_new(sql->pool, name, TYPE(TYPE_INTEGER), ROLE_VALUE), pattern);
}

/* Each input takes its value from the last event that meets {starts}, or else from the first. */
static void carry_inputs(Sql *sql, const GPtrArray *inputs, guint position)
{
    const gboolean is_built_in = sql_has(sql, "last_where");
    sql_set_verbatim(sql, "carrier", pool_printf(sql->pool, "starload_carrier_%u", position));
    if (!is_built_in)
        add_counter(sql, sql_text(sql, "{carrier}"), "max(CASE WHEN {starts} THEN starload_number END) OVER history");
    for (guint i = 0; i < inputs->len; i++) {
        const Column *input = inputs->pdata[i];
        const char *carried = pool_printf(sql->pool, "starload_carried_%u_%u", position, i + 1);
        if (is_built_in)
            sql_add_verbatim(sql, "counters", column_new(sql->pool, carried, input->type, ROLE_VALUE),
                             sql_text_for(sql, "{last_where}({starts}, e.@) OVER history", input, NULL));
        sql_add(sql, "carried", input,
                is_built_in ? carried
                            : "lag(@, CAST(starload_number - coalesce({carrier}, 1) AS integer)) OVER history");
    }
}

/* An event that does not tell a value takes that of the last one that has, unless a delete has come since. */
static void carry_column(const Load *load, Sql *sql, const Table *table, const Column *column)
{
    const GPtrArray *inputs = input_columns(sql->pool, load->catalog, table, column);
    const Telling telling = replay_telling(load, table, column);
    if (inputs->len == 0 || !(telling.told_at || step_carries_values(load->step))) {
        FOR_EACH (const Column, input, inputs)
            sql_add(sql, "carried", input, "@");
        return;
    }
    describe_telling(load, sql, table, column, inputs->pdata[0]);
    sql_set_verbatim(sql, "lacks", log_lacks(sql, table, column));
    /* A deleted member keeps its row, and a source without the column leaves that alone. */
    sql_set(sql, "starts",
            !step_carries_values(load->step) && table_is_dimension(table) ? "NOT e.starload_deleted AND {tells}"
                                                                          : "e.starload_deleted OR {tells}");
    carry_inputs(sql, inputs, table_position(table, column));
    if (!telling.told_at)
        return;
    if (telling.lacks)
        add_counter(sql, telling.lacks, "{lacks}");
    add_counter(sql, telling.told_at,
                "max(CASE WHEN NOT e.starload_deleted AND {knows} THEN e.starload_at END) OVER history");
    sql_add(sql, "carried", column_new(sql->pool, telling.told_at, TYPE(TYPE_TIMESTAMP), ROLE_VALUE), "@");
    sql_set_verbatim(sql, "told_at", telling.told_at);
    if (telling.lacks)
        sql_add(sql, "carried", column_new(sql->pool, telling.lacks, TYPE(TYPE_BOOLEAN), ROLE_VALUE),
                "(@ AND {told_at} {differs} starload_at)");
}

static const char *carry_values(const Load *load, Sql *sql, const Table *table)
{
    sql_set_list(sql, "counters", NULL);
    sql_set_list(sql, "carried", NULL);
    FOR_EACH (const Column, column, table->columns)
        if (column->role == ROLE_VALUE)
            carry_column(load, sql, table, column);
    sql_set(sql, "history", " WINDOW history AS (PARTITION BY {member} ORDER BY {sequence})");
    const gboolean looks_back = *sql_text(sql, "{counters}") && !sql_has(sql, "last_where");
    sql_set(sql, "numbered",
            looks_back ? "(SELECT e.*, row_number() OVER history AS starload_number FROM {events} e{history})"
                       : "{events}");
    sql_set(sql, "again", looks_back ? "{history}" : "");
    return sql_text(sql, "(SELECT {keys}, starload_at, starload_order, starload_deleted, starload_until,\n"
                         "  starload_next{carried|, # AS @|} FROM (\n"
                         "    SELECT e.*, lead(starload_at) OVER history AS starload_next{counters|,\n      # AS @|}\n"
                         "    FROM {numbered} e{history}) e{again})");
}

/* Sets {timed}. A version from before the events keeps its times, and no event that follows it comes before it. */
static void cut_to_days(Sql *sql, const Table *table)
{
    sql_set(sql, "is_seeded", "starload_order = '" SEEDED_ORDER "'");
    sql_set_instant(sql, "year_9999", YEAR_9999);
    sql_set(sql, "times", "SELECT min(starload_at), max(starload_at) FROM {events} e WHERE NOT {is_seeded}");
    sql_set(sql, "ends",
            "SELECT min(starload_until), max(starload_until) FROM {events} e\n"
            "WHERE starload_until < coalesce({open_end}, {year_9999})");
    sql_set_verbatim(sql, "day", days_cut_sql(sql, table, "starload_at", sql_text(sql, "{times}")));
    sql_set_verbatim(sql, "last_day", days_cut_sql(sql, table, "starload_until", sql_text(sql, "{ends}")));
    sql_set(sql, "by_member", "WINDOW history AS (PARTITION BY {member} ORDER BY {sequence})");
    if (table->progress.has_seeds)
        sql_set(sql, "day", "max(CASE WHEN {is_seeded} THEN starload_at ELSE {day} END) OVER history");
    sql_set(sql, "timed",
            "(SELECT {keys}, starload_day AS starload_at, starload_deleted, starload_next_day AS starload_next,\n"
            "  CASE WHEN {is_seeded} OR starload_until >= {open_end} THEN starload_until\n"
            "    ELSE {last_day} END AS starload_until{carried|, @|}\n"
            "FROM (SELECT e.*, lead(starload_day) OVER history AS starload_next_day\n"
            "  FROM (SELECT e.*, {day} AS starload_day FROM {replayed} e {by_member}) e {by_member}) e)");
}

typedef enum { TIMES_AS_THEY_ARE, TIMES_BY_DAY } Times;

static const Replay *replay_with(Load *load, const Table *table, const char *touched, const char *events, Times times)
{
    Sql *sql = sql_about(load->sql, table);
    sql_set_verbatim(sql, "events", events);
    sql_set(sql, "member", "{keys|@{bytewise}}");
    sql_set(sql, "sequence",
            table->progress.has_seeds ? "starload_at, nullif(starload_order, '" SEEDED_ORDER "'){collation} NULLS FIRST"
                                      : "starload_at, starload_order{collation}");
    sql_set_verbatim(sql, "replayed", carry_values(load, sql, table));
    sql_set(sql, "timed", "{replayed}");
    if (times == TIMES_BY_DAY)
        cut_to_days(sql, table);
    LOAD_PHASE(load, "replaying events");
    Replay *replay = POOL_NEW(sql->pool, Replay, 1);
    *replay = (Replay){
        touched, sql_text(sql, "{replayed}"),
        sql_text(sql, "(SELECT * FROM {timed} e\nWHERE starload_next IS NULL OR starload_next > starload_at)")};
    return replay;
}

const Replay *replay_events(Load *load, const Table *table, const char *touched, const char *events)
{
    return replay_with(load, table, touched, events, TIMES_AS_THEY_ARE);
}

const Replay *events_replay(Load *load, Table *table, const char *touched)
{
    const gboolean is_whole = table->progress.awaits_replay;
    if (!(touched || is_whole) || !sql_ok(load->sql))
        return NULL;
    Sql *sql = sql_about(load->sql, table);
    sql_set_table(sql, "log", side_table(sql->pool, load->catalog, table, SIDE_EVENTS));
    sql_set_verbatim(sql, "touched", is_whole ? sql_text(sql, "(SELECT DISTINCT {keys} FROM {log})") : touched);
    sql_set(sql, "events",
            is_whole ? "{log}" : "(SELECT e.* FROM {touched} t {join} {log} e ON {keys|e.@ = t.@| AND })");
    /* Format 1 has logged events that are now bad rows. */
    if (table->open_end != NO_INSTANT)
        sql_set(sql, "events", "(SELECT * FROM {events} e WHERE starload_at < {open_end})");
    table->progress.awaits_replay = FALSE;
    return replay_with(load, table, sql_text(sql, "{touched}"), sql_text(sql, "{events}"),
                       table->day_zone ? TIMES_BY_DAY : TIMES_AS_THEY_ARE);
}

void replay_list_outcomes(Sql *sql, const char *name, const Load *load, const Table *table)
{
    Sql *about = sql_about(sql, table);
    const GPtrArray *values = table_columns(sql->pool, table, ROLE_VALUE);
    sql_set_list(sql, name, NULL);
    FOR_EACH (const Column, column, values) {
        const char *told_at = replay_telling(load, table, column).told_at;
        const GPtrArray *inputs = input_columns(sql->pool, load->catalog, table, column);
        sql_set_verbatim(about, "told_first", told_at ? pool_printf(sql->pool, "(%s IS NULL), ", told_at) : "");
        const char *pattern =
            column->history == HISTORY_FIXED
                ? "first_value(@) OVER (PARTITION BY {keys|@{bytewise}} ORDER BY {told_first}starload_at)"
            : column->history == HISTORY_OVERWRITE && table->kind == TABLE_TYPE2
                ? "first_value(@) OVER (PARTITION BY {keys|@{bytewise}} ORDER BY starload_at DESC)"
                : "@";
        FOR_EACH (const Column, input, inputs)
            sql_add_verbatim(sql, name, input, sql_text_for(about, pattern, input, NULL));
    }
}
