/* Type 2 from a change feed: rebuilds the history of each member that got an event, from all its events. */
#include "dims/writers.h"

void feed_list_outcomes(const Landed *landed, Sql *sql)
{
    const GPtrArray *values = table_columns(sql->pool, landed->table, ROLE_VALUE);
    sql_set_list(sql, "outcomes", NULL);
    FOR_EACH (const Column, column, values) {
        const GPtrArray *inputs = input_columns(sql->pool, landed->load->catalog, landed->table, column);
        FOR_EACH (const Column, input, inputs) {
            const char *flag = events_known_flag(sql, input);
            sql_set_verbatim(sql, "known_first", flag ? pool_printf(sql->pool, "%s DESC, ", flag) : "");
            sql_add(sql, "outcomes", input,
                    column->history == HISTORY_FIXED
                        ? "first_value(@) OVER (PARTITION BY {member} ORDER BY {known_first}starload_at)"
                    : column->history == HISTORY_OVERWRITE && landed->table->kind == TABLE_TYPE2
                        ? "first_value(@) OVER (PARTITION BY {member} ORDER BY starload_at DESC)"
                        : "@");
        }
    }
}

/* Removed columns count too: no edit merges versions. */
static void list_versioned(const Landed *landed, Sql *sql)
{
    sql_set_list(sql, "unchanged", NULL);
    FOR_EACH (const Column, column, landed->table->columns) {
        if (column->role != ROLE_VALUE || column->history != HISTORY_VERSION)
            continue;
        const GPtrArray *inputs = input_columns(sql->pool, landed->load->catalog, landed->table, column);
        FOR_EACH (const Column, input, inputs) {
            sql_set_verbatim(sql, "known", events_known_flag(sql, input));
            sql_add(sql, "unchanged", input,
                    input->added_run ? "(NOT lag({known}) OVER member OR @ {same} lag(@) OVER member)"
                                     : "@ {same} lag(@) OVER member");
        }
    }
}

/* Each upsert is valid until the next event or its own end. One that goes on from the one before, with the same
 * versioned values, belongs to the same version; the last of a version gives its row. */
static void work_out_histories(const Landed *landed, Sql *sql)
{
    list_versioned(landed, sql);
    feed_list_outcomes(landed, sql);
    sql_set_instant(sql, "earliest", landed->table->first_start);
    sql_set(sql, "spans",
            "(SELECT e.*, CASE WHEN starload_until >= {open_end} THEN starload_next\n"
            "    WHEN starload_until < starload_next OR starload_next IS NULL THEN starload_until\n"
            "    ELSE starload_next END AS starload_end\n"
            "FROM {shown} e\n"
            "WHERE NOT starload_deleted AND (starload_until IS NULL OR starload_until > starload_at))");
    sql_set(sql, "marked",
            "(SELECT e.*, CASE WHEN lag(starload_end) OVER member = starload_at AND {unchanged|#| AND } THEN NULL\n"
            "    WHEN lag(starload_at) OVER member IS NULL AND {earliest} < starload_at THEN {earliest}\n"
            "    ELSE starload_at END AS starload_opens\n"
            "FROM {spans} e WINDOW member AS (PARTITION BY {member} ORDER BY starload_at))");
    sql_make(sql, "histories",
             "SELECT {keys}{inputs|, @|}, starload_start, starload_end FROM (\n"
             "  SELECT {keys}{outcomes|, # AS @|}, max(starload_opens) OVER member AS starload_start, starload_end,\n"
             "    lead(starload_at) OVER member AS starload_later, lead(starload_opens) OVER member AS "
             "starload_later_opens\n"
             "  FROM {marked} e WINDOW member AS (PARTITION BY {member} ORDER BY starload_at)) e\n"
             "WHERE starload_later IS NULL OR starload_later_opens IS NOT NULL");
}

void type2_feed(Landed *landed, OnMoved on_moved)
{
    Load *load = landed->load;
    Table *dimension = landed->table;
    Sql *events = events_replay(landed, dimension_is_member(load->sql, dimension));
    if (!events)
        return;
    work_out_histories(landed, events);
    const char *wanted =
        lookups_resolve(load, dimension, sql_text(events, "{histories}"), ", s.starload_start, s.starload_end");
    Sql *sql = dimension_scope(events, dimension, load->as_of);
    sql_set_verbatim(sql, "wanted", wanted);
    if (!table_is_new(dimension))
        versions_gather(sql);
    versions_write(load, sql, dimension, NO_INSTANT, on_moved);
}
