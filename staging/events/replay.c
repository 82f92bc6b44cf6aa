#include "staging/events/replay.h"

#include "warehouse/writes/sides.h"

const char *replay_known_flag(const Sql *sql, const Column *input)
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
                       sql_name(sql, input->name), "starload_edition", input->added_run,
                       input->retired ? input->retired_run - 1 : G_MAXINT64);
}

/* Each event that tells a value, and each delete, starts a stretch in which the others take its value. */
static void carry_values(const Load *load, Sql *sql, const Table *table)
{
    const GPtrArray *inputs = table_inputs(sql->pool, load->catalog, table, INPUTS_ALL);
    guint stretches = 0;
    sql_set_list(sql, "counters", NULL);
    sql_set_list(sql, "carried", NULL);
    FOR_EACH (const Column, input, inputs) {
        const char *test = tells(sql, load->step->changes, input), *flag = replay_known_flag(sql, input);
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
    sql_set(sql, "member", "{keys|@{bytewise}}");
    sql_set(sql, "sequence", "starload_at, starload_order{collation}");
    carry_values(load, sql, table);
    table->progress.awaits_replay = FALSE;
    LOAD_PHASE(load, "replaying events");
    Replay *replay = POOL_NEW(sql->pool, Replay, 1);
    *replay = (Replay){sql_text(sql, "{touched}"), sql_text(sql, "{shown}")};
    return replay;
}

void replay_list_outcomes(Sql *sql, const char *name, const Catalog *catalog, const Table *table)
{
    Sql *about = sql_about(sql, table);
    const GPtrArray *inputs = table_inputs(sql->pool, catalog, table, INPUTS_IN_USE);
    sql_set_list(sql, name, NULL);
    FOR_EACH (const Column, input, inputs) {
        const char *flag = replay_known_flag(sql, input);
        sql_set_verbatim(about, "known_first", flag ? pool_printf(sql->pool, "%s DESC, ", flag) : "");
        const char *pattern =
            input->history == HISTORY_FIXED
                ? "first_value(@) OVER (PARTITION BY {keys|@{bytewise}} ORDER BY {known_first}starload_at)"
            : input->history == HISTORY_OVERWRITE && table->kind == TABLE_TYPE2
                ? "first_value(@) OVER (PARTITION BY {keys|@{bytewise}} ORDER BY starload_at DESC)"
                : "@";
        sql_add_verbatim(sql, name, input, sql_text_for(about, pattern, input, NULL));
    }
}
