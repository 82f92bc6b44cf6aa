#include "staging/events/log.h"
#include "core/order.h"

#include "staging/events/handover.h"
#include "staging/events/recapture.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

/* A business key with a NULL in any part is the unknown member, so it is logged as all NULLs. `e` is the event as it
 * was delivered before, which keeps the columns that this delivery lacks. What an event itself leaves out is as in the
 * member's event before it, whatever an earlier delivery has said. */
static void list_logged(const Landed *landed, Sql *sql, const Column *column)
{
    const Column *flag = told_flag(sql->pool, landed->table, column);
    const gboolean is_gap = gaps_include(landed, column),
                   is_flagged = step_flags_told_values(landed->load->step) && !column->retired;
    const GPtrArray *parts = input_columns(sql->pool, landed->load->catalog, landed->table, column);
    sql_set_list(sql, "parts", parts);
    sql_set_verbatim(sql, "told", sql_name(sql, flag->name));
    sql_set(sql, "is_told", is_gap ? "s.{told}" : column->retired ? "1 = 0" : "1 = 1");
    sql_set_instant(sql, "settled", column->settled_at);
    sql_set(sql, "is_settled", "e.starload_at <= {settled} AND NOT e.starload_deleted AND NOT s.starload_deleted");
    FOR_EACH (const Column, part, parts) {
        sql_set_verbatim(sql, "sent",
                         sql_text_for(sql,
                                      parts->len > 1 ? "CASE WHEN {parts|s.@ IS NOT NULL| AND } THEN s.@ END" : "s.@",
                                      part, NULL));
        if (column->settled_at != NO_INSTANT)
            sql_set_verbatim(sql, "sent",
                             sql_text_for(sql, "CASE WHEN {is_settled} THEN e.@ ELSE {sent} END", part, NULL));
        sql_add(sql, "logged", part,
                column->retired ? "CASE WHEN NOT s.starload_deleted THEN e.@ END"
                : is_gap        ? "CASE WHEN s.{told} OR s.starload_deleted THEN {sent} ELSE e.@ END"
                                : "{sent}");
    }
    if (log_has_told_flag(column))
        sql_add(sql, "logged", flag,
                column->is_undone           ? "{null}"
                : is_flagged                ? "(s.{told} AND NOT s.starload_deleted)"
                : is_gap || column->retired ? "CASE WHEN s.starload_deleted THEN {false} WHEN {is_told} THEN {true}\n"
                                              "    WHEN e.starload_at IS NULL THEN {false} ELSE e.@ END"
                                            : "(NOT s.starload_deleted)");
}

static void log_rows(const Landed *landed, Table *log)
{
    const Load *load = landed->load;
    Sql *sql = sql_about(load->sql, log);
    gboolean lacks_any = landed->gaps->len > 0;
    sql_set_verbatim(sql, "rows", landed->rows);
    sql_set_list(sql, "logged", NULL);
    FOR_EACH (const Column, column, landed->table->columns) {
        if (column->role == ROLE_VALUE)
            list_logged(landed, sql, column);
        lacks_any |= column->retired || column->settled_at != NO_INSTANT;
    }
    sql_set(sql, "earlier", lacks_any ? " LEFT JOIN {table} e ON {keys|e.@ = s.@| AND }" : "");
    rows_merge(sql, load->catalog, log,
               sql_text(sql, "(SELECT {keys|s.@}, s.starload_deleted, s.starload_until{logged|, # AS @|}\n"
                             "FROM {rows} s{earlier})"),
               NULL);
}

/* A member with a later event was still there after the run's time. */
static const char *log_missing(const Landed *landed, Table *log, const char *missing)
{
    const Load *load = landed->load;
    Sql *sql = sql_about(load->sql, landed->table);
    sql_set_verbatim(sql, "missing", missing);
    sql_set_table(sql, "log", log);
    sql_set_instant(sql, "now", load->as_of);
    sql_make(sql, "unlisted",
             "SELECT {keys|m.@}, {now} AS starload_at, CAST('" LAST_ORDER
             "' AS {text}) AS starload_order FROM {missing} m\n"
             "LEFT JOIN {log} e ON {keys|e.@ = m.@| AND }\n"
             "  AND (e.starload_at > {now} OR e.starload_at = {now} AND e.starload_order = '" LAST_ORDER "')\n"
             "WHERE e.starload_at IS NULL");
    events_log_deletes(load, log, sql_text(sql, "{unlisted}"));
    return sql_text(sql, "{unlisted}");
}

const char *events_log(const Landed *landed, const char *is_loaded, const char *is_current)
{
    const Load *load = landed->load;
    Table *table = landed->table;
    const char *missing = landed_missing(landed, is_current);
    const gboolean is_recaptured = recapture_is_due(landed);
    if ((landed->count == 0 && !missing && !(is_recaptured && table->progress.has_events)) || !sql_ok(load->sql))
        return NULL;
    Sql *sql = sql_about(load->sql, table);
    LOAD_PHASE(load, "logging events");
    Table *log = landed->sifting.log ? landed->sifting.log : events_provide_log(load, table, is_loaded);
    table->progress.awaits_replay |= table_is_new(log) && table_is_new(table);
    const gint64 living = is_recaptured ? recapture_count_living(landed, log) : 0;
    log_rows(landed, log);
    const char *lacking = is_recaptured ? recapture_log_deletes(landed, log, living)
                          : missing     ? log_missing(landed, log, missing)
                                        : NULL;
    if (table->progress.awaits_replay)
        return NULL;
    sql_set_verbatim(sql, "rows", landed->rows);
    sql_set_verbatim(sql, "lacking", lacking);
    sql_make(sql, "touched",
             lacking ? "SELECT {keys} FROM {rows} s UNION SELECT {keys} FROM {lacking}"
                     : "SELECT DISTINCT {keys} FROM {rows} s");
    return sql_text(sql, "{touched}");
}
