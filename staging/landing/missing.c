/* Finds what a full source no longer has. */
#include "staging/landing/landed.h"
#include "staging/landing/uuids.h"
#include "warehouse/writes/merge.h"

void missing_spare(const Landed *landed, Sql *sql)
{
    sql_set(sql, "spared_join", "");
    sql_set(sql, "not_spared", "");
    if (spool_count(landed->presence.spared) == 0)
        return;
    const GPtrArray *keys = table_columns(sql->pool, landed->table, ROLE_KEY);
    sql_make_from_spool(sql, "spared", keys, landed->presence.spared);
    sql_set_verbatim(
        sql, "spared",
        uuids_respell(landed->load, &(KeyedRows){landed->table, sql_text(sql, "{spared}"), keys, keys, "", NULL}));
    sql_set(sql, "spared_join", "\nLEFT JOIN {spared} r ON {keys|r.@ = d.@| AND }");
    sql_set(sql, "not_spared", " AND {keys|r.@ IS NULL| AND }");
}

void missing_guard(const Load *load, gint64 missing, gint64 current)
{
    if (!load->force && allowance_exceeded(load->step->max_missing, missing, current))
        sql_fail(load->sql,
                 "the source lacks %" G_GINT64_FORMAT " of the %" G_GINT64_FORMAT " current rows, and max-missing is "
                 "%s; check that it is whole, then run with --force or raise max-missing",
                 missing, current, allowance_text(load->sql->pool, load->step->max_missing));
}

/* Counting is a pass over the table, and the source's rows that were stored already are a lower bound. */
static void guard(const Landed *landed, const Sql *sql, gint64 missing)
{
    const Load *load = landed->load;
    if (!load->force && allowance_exceeded(load->step->max_missing, missing, missing + landed->sifting.unchanged))
        missing_guard(load, missing,
                      sql_integer(sql, "SELECT count(*) FROM {table} d WHERE {is_current}") - landed->sifting.inserted);
}

const char *landed_missing(const Landed *landed, const char *is_current)
{
    const Load *load = landed->load;
    if (!load->step->removes_missing || table_is_new(landed->table) || !sql_ok(load->sql))
        return NULL;
    if (landed->presence.has_unreadable_key) {
        LOAD_WARN(load, "a bad row's key cannot be read, so nothing counts as missing in this run");
        return NULL;
    }
    Sql *sql = sql_about(load->sql, landed->table);
    sql_set_verbatim(sql, "is_current", is_current);
    sql_set_verbatim(sql, "present", landed->presence.landed);
    missing_spare(landed, sql);
    const char *passed_over = landed->sifting.passed_over;
    sql_set_verbatim(sql, "candidates", passed_over ? passed_over : sql_text(sql, "{table}"));
    sql_set(sql, "is_candidate", passed_over ? "1 = 1" : "{is_current}");
    const gint64 missing = sql_make(sql, "missing",
                                    "SELECT {keys|d.@} FROM {candidates} d\n"
                                    "LEFT JOIN {present} s ON {keys|s.@ = d.@| AND }{spared_join}\n"
                                    "WHERE {is_candidate} AND {keys|s.@ IS NULL| AND }{not_spared}");
    if (missing == 0)
        return NULL;
    guard(landed, sql, missing);
    return sql_text(sql, "{missing}");
}
