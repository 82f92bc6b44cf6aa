/* Rebuilds members' histories from all their events: those of a change feed, or ones made from their versions. */
#include "dims/members/lookups.h"
#include "dims/type2/type2.h"
#include "dims/type2/versions.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

/* Lists as {steady} and {unchanged} that each versioned input goes on from the event before: for certain, and as far
 * as is known. Removed columns count too: no edit merges versions. A version that begins while a column is absent is
 * blank in it, and takes the next value that is told. */
static void list_versioned(const Load *load, Sql *sql, const Table *dimension, const Column *column)
{
    const Telling telling = replay_telling(load, dimension, column);
    const GPtrArray *inputs = input_columns(sql->pool, load->catalog, dimension, column);
    const char *blank = pool_printf(sql->pool, "starload_blank_%u", table_position(dimension, column));
    sql_set_verbatim(sql, "told_at", telling.told_at);
    sql_set_verbatim(sql, "lacks", telling.lacks);
    sql_set_verbatim(sql, "blank", blank);
    sql_set(sql, "is_first", telling.told_at ? "lag({told_at}) OVER member IS NULL OR " : "");
    sql_set(sql, "or_lacked", telling.lacks ? " OR lag({lacks}) OVER member" : "");
    sql_set(sql, "or_was_blank", telling.lacks ? " OR lag({blank}) OVER member" : "");
    if (telling.told_at && inputs->len > 0)
        sql_add(sql, "told_ats", column_new(sql->pool, telling.told_at, TYPE(TYPE_TIMESTAMP), ROLE_VALUE), "@");
    if (telling.lacks && inputs->len > 0)
        sql_add(sql, "blanks", column_new(sql->pool, blank, TYPE(TYPE_BOOLEAN), ROLE_VALUE),
                "({lacks} AND coalesce({told_at} < max(starload_breaks) OVER member, {true}))");
    FOR_EACH (const Column, input, inputs) {
        sql_add(sql, "known", input,
                telling.lacks && !column_is_shared(column) ? "CASE WHEN NOT {blank} THEN @ END" : "@");
        if (column->history != HISTORY_VERSION)
            continue;
        sql_add(sql, "steady", input, "({is_first}@ {same} {lag}(@) OVER member{or_lacked})");
        sql_add(sql, "unchanged", input, "({is_first}@ {same} {lag}(@) OVER member{or_was_blank})");
    }
}

/* A pinned event starts a version even if nothing differs. */
static void mark_pinned(const Load *load, Sql *sql, const Table *dimension)
{
    static const Column pinned = {.name = "starload_pinned", .type = {.kind = TYPE_BOOLEAN}};
    const char *joins = NULL;
    sql_set_verbatim(sql, "is_pinned", sides_pin(sql, load->catalog, dimension, "d.starload_at", &joins));
    if (!*joins)
        return;
    sql_set_verbatim(sql, "pins", joins);
    sql_set(sql, "shown", "(SELECT d.*, {is_pinned} AS starload_pinned FROM {shown} d{pins})");
    sql_add(sql, "steady", &pinned, "NOT @");
    sql_add(sql, "unchanged", &pinned, "NOT @");
}

/* Sets {spans}: each upsert, valid until the next event or its own end. */
static void find_spans(const Load *load, Sql *sql, const Table *dimension)
{
    static const char *const lists[] = {"steady", "unchanged", "blanks", "known", "told_ats"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        sql_set_list(sql, lists[i], NULL);
    FOR_EACH (const Column, column, dimension->columns)
        if (column->role == ROLE_VALUE)
            list_versioned(load, sql, dimension, column);
    mark_pinned(load, sql, dimension);
    sql_set(sql, "spans",
            "(SELECT e.*, CASE WHEN starload_until >= {open_end} THEN starload_next\n"
            "    WHEN starload_until < starload_next OR starload_next IS NULL THEN starload_until\n"
            "    ELSE starload_next END AS starload_end\n"
            "FROM {shown} e\n"
            "WHERE NOT starload_deleted AND (starload_until IS NULL OR starload_until > starload_at))");
    if (*sql_text(sql, "{blanks}"))
        sql_set(sql, "spans",
                "(SELECT e.*, {blanks|# AS @} FROM (\n"
                "  SELECT e.*, CASE WHEN lag(starload_end) OVER member = starload_at AND {steady|#| AND } THEN NULL\n"
                "    ELSE starload_at END AS starload_breaks\n"
                "  FROM {spans} e {by_member}) e {by_member})");
}

/* An upsert that goes on from the one before, with the same versioned values, belongs to the same version. The last
 * of a version gives its row. */
static void work_out_histories(const Load *load, Sql *sql, const Table *dimension)
{
    sql_set(sql, "by_member", "WINDOW member AS (PARTITION BY {keys|@{bytewise}} ORDER BY starload_at)");
    sql_set_instant(sql, "earliest", dimension->first_start);
    find_spans(load, sql, dimension);
    replay_list_outcomes(sql, "outcomes", load, dimension);
    sql_set(sql, "marked",
            "(SELECT {keys}{known|, # AS @|}{told_ats|, @|}, starload_at, starload_end,\n"
            "  CASE WHEN lag(starload_end) OVER member = starload_at AND {unchanged|#| AND } THEN NULL\n"
            "    WHEN lag(starload_at) OVER member IS NULL AND {earliest} < starload_at THEN {earliest}\n"
            "    ELSE starload_at END AS starload_opens\n"
            "FROM {spans} e {by_member})");
    sql_make(sql, "histories",
             "SELECT {keys}{outcomes|, @|}, starload_start, starload_end FROM (\n"
             "  SELECT {keys}{outcomes|, # AS @|}, max(starload_opens) OVER member AS starload_start, starload_end,\n"
             "    lead(starload_at) OVER member AS starload_later,\n"
             "    lead(starload_opens) OVER member AS starload_later_opens\n"
             "  FROM {marked} e {by_member}) e\n"
             "WHERE starload_later IS NULL OR starload_later_opens IS NOT NULL");
}

Rewrite members_rebuild(Load *load, Table *dimension, const Table *told, const Replay *replay)
{
    Sql *sql = sql_about(load->sql, told);
    sql_set_verbatim(sql, "shown", replay->shown);
    work_out_histories(load, sql, told);
    Rewrite rewrite = {load, dimension, load->as_of, .since = NO_INSTANT};
    rewrite.wanted = lookups_resolve(load, told, sql_text(sql, "{histories}"), ", s.starload_start, s.starload_end");
    if (!table_is_new(dimension))
        rewrite.old = versions_gather(load, dimension, replay->touched);
    return rewrite;
}

void type2_feed(Load *load, Table *dimension, const Replay *replay, OnMoved on_moved)
{
    Rewrite rewrite = members_rebuild(load, dimension, dimension, replay);
    rewrite.on_moved = on_moved;
    versions_write(&rewrite);
}
