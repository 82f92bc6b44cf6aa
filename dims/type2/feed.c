/* Type 2 from a change feed: rebuilds the history of each member that got an event, from all its events. */
#include "dims/members/lookups.h"
#include "dims/type2/type2.h"
#include "dims/type2/versions.h"
#include "warehouse/writes/merge.h"

/* Removed columns count too: no edit merges versions. */
static void list_versioned(const Load *load, Sql *sql, const Table *dimension)
{
    sql_set_list(sql, "unchanged", NULL);
    FOR_EACH (const Column, column, dimension->columns) {
        if (column->role != ROLE_VALUE || column->history != HISTORY_VERSION)
            continue;
        const GPtrArray *inputs = input_columns(sql->pool, load->catalog, dimension, column);
        FOR_EACH (const Column, input, inputs) {
            sql_set_verbatim(sql, "known", replay_known_flag(sql, input));
            sql_add(sql, "unchanged", input,
                    input->added_run ? "(NOT lag({known}) OVER member OR @ {same} lag(@) OVER member)"
                                     : "@ {same} lag(@) OVER member");
        }
    }
}

/* Each upsert is valid until the next event or its own end. One that goes on from the one before, with the same
 * versioned values, belongs to the same version; the last of a version gives its row. */
static void work_out_histories(const Load *load, Sql *sql, const Table *dimension)
{
    list_versioned(load, sql, dimension);
    replay_list_outcomes(sql, "outcomes", load->catalog, dimension);
    sql_set(sql, "member", "{keys|@{bytewise}}");
    sql_set_instant(sql, "earliest", dimension->first_start);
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
             "SELECT {keys}{outcomes|, @|}, starload_start, starload_end FROM (\n"
             "  SELECT {keys}{outcomes|, # AS @|}, max(starload_opens) OVER member AS starload_start, starload_end,\n"
             "    lead(starload_at) OVER member AS starload_later, lead(starload_opens) OVER member AS "
             "starload_later_opens\n"
             "  FROM {marked} e WINDOW member AS (PARTITION BY {member} ORDER BY starload_at)) e\n"
             "WHERE starload_later IS NULL OR starload_later_opens IS NOT NULL");
}

void type2_feed(Load *load, Table *dimension, const Replay *replay, OnMoved on_moved)
{
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_verbatim(sql, "shown", replay->shown);
    work_out_histories(load, sql, dimension);
    Rewrite rewrite = {load, dimension, load->as_of, on_moved, .since = NO_INSTANT};
    rewrite.wanted =
        lookups_resolve(load, dimension, sql_text(sql, "{histories}"), ", s.starload_start, s.starload_end");
    if (!table_is_new(dimension))
        rewrite.old = versions_gather(load, dimension, replay->touched);
    versions_write(&rewrite);
}
