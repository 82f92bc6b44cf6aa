#include "staging/events/recapture.h"

#include "core/order.h"
#include "staging/events/handover.h"

/* sql_about() the table, and {living}: each key's last event, where that is no delete. */
static Sql *living_scope(const Landed *landed, const Table *log)
{
    Sql *sql = sql_about(landed->load->sql, landed->table);
    sql_set_table(sql, "log", log);
    sql_set(sql, "living",
            "(SELECT * FROM (\n"
            "  SELECT {keys}, starload_at, starload_order, starload_deleted, starload_run, row_number() OVER (\n"
            "    PARTITION BY {keys} ORDER BY starload_at DESC,\n"
            "      nullif(starload_order, '" SEEDED_ORDER "'){collation} DESC NULLS LAST) AS starload_rank\n"
            "  FROM {log}) e WHERE starload_rank = 1 AND NOT starload_deleted)");
    return sql;
}

gint64 recapture_count_living(const Landed *landed, const Table *log)
{
    return sql_integer(living_scope(landed, log), "SELECT count(*) FROM {living} d");
}

/* The key that holds the name of each row's source, or NULL. */
static const Mapping *find_source_key(const Step *step)
{
    FOR_EACH (const Mapping, mapping, step->mappings)
        if (mapping->column->role == ROLE_KEY && name_equal(mapping->from->pdata[0], SOURCE_COLUMN))
            return mapping;
    return NULL;
}

/* A <present> finds the deleted keys itself. */
gboolean recapture_is_due(const Landed *landed)
{
    const Load *load = landed->load;
    const Step *step = load->step;
    if (!extract_is_recaptured(landed->extract) || step->changes->deletes->len == 0 || step->present)
        return FALSE;
    if (step_only_source(step) || find_source_key(step))
        return TRUE;
    if (!load->force && landed->table->progress.has_events)
        sql_fail(load->sql, "a capture has begun anew, and with several sources it cannot be told which keys were "
                            "deleted in between; add a <present>, or run with --force to keep them all");
    return FALSE;
}

/* Where other sources load the table too, the keys that they, or other jobs, have logged are theirs. */
static void describe_own_keys(const Landed *landed, const Tap *tap, Sql *sql)
{
    const Step *step = landed->load->step;
    if (!step_only_source(step)) {
        const Column *key = find_source_key(step)->column;
        sql_set_string(sql, "name", text_form_of(sql->pool, key->form, tap->source->name));
        sql_set_verbatim(sql, "is_own", sql_text_for(sql, "CAST(d.@ AS {text}) = {name}", key, NULL));
        return;
    }
    sql_set_integer(sql, "id", landed->table->id);
    sql_set_string(sql, "job", landed->load->job->name);
    sql_set_string(sql, "source", tap->bookmark.source ? tap->bookmark.source : "");
    sql_set(sql, "is_own",
            sql_value(sql, "SELECT 1 FROM {starload_sources} WHERE table_id = {id} AND source <> {source} LIMIT 1")
                ? "d.starload_run NOT IN (SELECT run FROM {starload_runs} WHERE job <> {job})"
                : "1 = 1");
}

/* The delete is put just after the key's last event, where that is no earlier than the new recording. If the events'
 * time is a column of the table, a trigger would have recorded that very time too. */
static const char *select_lacking(const Landed *landed, const Tap *tap, Sql *sql)
{
    describe_own_keys(landed, tap, sql);
    sql_set_integer(sql, "earlier", tap->part * PLACES_PER_PART + tap->recapture.earlier_rows);
    sql_set_instant(sql, "began",
                    name_equal(landed->load->step->changes->at, "_commit_timestamp") ? tap->recapture.began
                                                                                     : NO_INSTANT);
    return sql_text(
        sql,
        "SELECT {keys|d.@}, CASE WHEN d.starload_at < {began} THEN {began} ELSE d.starload_at END AS starload_at,\n"
        "  d.starload_order || '0' AS starload_order\n"
        "FROM {living} d LEFT JOIN (SELECT DISTINCT {keys} FROM {landed} s\n"
        "  WHERE coalesce(starload_place > {earlier}, {true})) s ON {keys|s.@ = d.@| AND }{spared_join}\n"
        "WHERE {keys|s.@ IS NULL| AND }{not_spared} AND {is_own}");
}

const char *recapture_log_deletes(const Landed *landed, Table *log, gint64 living)
{
    const Load *load = landed->load;
    Sql *sql = living_scope(landed, log);
    if (landed->presence.has_unreadable_key && !load->force)
        sql_fail(sql, "the capture has begun anew, and a bad row's key cannot be read, so it cannot be told which rows "
                      "were deleted in between; correct that row, drop the capture and start it again, or run with "
                      "--force to take the key for deleted");
    missing_spare(landed, sql);
    sql_set_verbatim(sql, "landed", landed->presence.landed);
    GPtrArray *queries = pool_array(sql->pool);
    FOR_EACH (const Tap, tap, landed->extract->taps)
        if (tap->recapture.is_due)
            array_add(queries, select_lacking(landed, tap, sql));
    sql_set_verbatim(sql, "of_each", text_join(sql->pool, queries, "\nUNION ALL "));
    const gint64 count = sql_make(sql, "lacking", "{of_each}");
    if (count == 0)
        return NULL;
    if (living > 0)
        missing_guard(landed, sql_text(sql, "{lacking}"), count, living);
    events_log_deletes(load, log, sql_text(sql, "{lacking}"));
    return sql_text(sql, "{lacking}");
}
