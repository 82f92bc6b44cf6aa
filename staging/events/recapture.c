#include "staging/events/recapture.h"

#include "core/order.h"
#include "warehouse/writes/merge.h"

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

/* Where other sources load the table too, the keys that other jobs have logged are theirs. */
static void describe_own_keys(const Landed *landed, Sql *sql)
{
    sql_set_integer(sql, "id", landed->table->id);
    sql_set_string(sql, "job", landed->load->job->name);
    sql_set_string(sql, "source", landed->extract->bookmark.source ? landed->extract->bookmark.source : "");
    sql_set(sql, "is_own",
            sql_value(sql, "SELECT 1 FROM {starload_sources} WHERE table_id = {id} AND source <> {source} LIMIT 1")
                ? "d.starload_run NOT IN (SELECT run FROM {starload_runs} WHERE job <> {job})"
                : "1 = 1");
}

/* The delete is put just after the key's last event, where that is no earlier than the new recording. If the events'
 * time is a column of the table, a trigger would have recorded that very time too. */
const char *recapture_log_deletes(const Landed *landed, Table *log, gint64 living)
{
    const Load *load = landed->load;
    const Recapture *recapture = &landed->extract->recapture;
    Sql *sql = living_scope(landed, log);
    if (landed->presence.has_unreadable_key && !load->force)
        sql_fail(sql, "the capture has begun anew, and a bad row's key cannot be read, so it cannot be told which rows "
                      "were deleted in "
                      "between; correct that row, drop the capture and start it again, or run with --force to take the "
                      "key for deleted");
    describe_own_keys(landed, sql);
    missing_spare(landed, sql);
    sql_set_verbatim(sql, "landed", landed->presence.landed);
    sql_set_integer(sql, "earlier", recapture->earlier_rows);
    sql_set_instant(sql, "began",
                    name_equal(load->step->changes->at, "_commit_timestamp") ? recapture->began : NO_INSTANT);
    const gint64 count = sql_make(
        sql, "lacking",
        "SELECT {keys|d.@}, CASE WHEN d.starload_at < {began} THEN {began} ELSE d.starload_at END AS starload_at,\n"
        "  d.starload_order || '0' AS starload_order\n"
        "FROM {living} d LEFT JOIN (SELECT DISTINCT {keys} FROM {landed} s\n"
        "  WHERE coalesce(starload_place > {earlier}, {true})) s ON {keys|s.@ = d.@| AND }{spared_join}\n"
        "WHERE {keys|s.@ IS NULL| AND }{not_spared} AND {is_own}");
    if (count == 0)
        return NULL;
    if (living > 0)
        missing_guard(load, count, living);
    GPtrArray *columns = table_columns(sql->pool, log, ROLE_KEY);
    array_add(columns, table_find(log, EVENT_COLUMNS[EVENT_DELETED].name));
    rows_insert(sql, load->catalog, log, columns,
                sql_text(sql, "SELECT {keys}, starload_at, starload_order, {true} AS starload_deleted FROM {lacking}"));
    return sql_text(sql, "{lacking}");
}
