/* Finds what the source no longer has. */
#include "staging/landing/landed.h"
#include "staging/landing/uuids.h"
#include "warehouse/sql/checks.h"

enum { KEYS_CITED = 5 };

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

void missing_guard(const Landed *landed, const char *missing, gint64 count, gint64 current)
{
    const Load *load = landed->load;
    if (load->force || !allowance_exceeded(load->step->max_missing, count, current))
        return;
    Sql *sql = sql_about(load->sql, landed->table);
    sql_set_verbatim(sql, "missing", missing);
    sql_set_integer(sql, "cited", KEYS_CITED);
    const Finding *first = check_find(sql, "SELECT {keys} FROM {missing} m ORDER BY {keys} LIMIT {cited}");
    sql_fail(sql,
             "%s lacks %" G_GINT64_FORMAT " of the %" G_GINT64_FORMAT " %s, and max-missing is %s; check that it is "
             "whole, then run with --force or raise max-missing. The first of them:%s",
             load->step->present ? "<present>" : "the source", count, current,
             load->step->scope ? "rows in scope" : "current rows", allowance_text(sql->pool, load->step->max_missing),
             check_cite(sql->pool, first));
}

/* Counting is a pass over the table, and the listed rows that were stored already are a lower bound. */
static void guard(const Landed *landed, const Sql *sql, gint64 count, gint64 unchanged)
{
    const Load *load = landed->load;
    if (!load->force && allowance_exceeded(load->step->max_missing, count, count + unchanged))
        missing_guard(landed, sql_text(sql, "{missing}"), count,
                      sql_integer(sql, "SELECT count(*) FROM {stored} d WHERE {is_current}") -
                          landed->sifting.inserted);
}

/* Sets {stored} to the rows that meet the step's scope, which may name the table. */
static void narrow_to_scope(Load *load, Sql *sql)
{
    const Place before = load->blame;
    sql_set_verbatim(sql, "step", sql_name(sql, load->step->name));
    sql_set_verbatim(sql, "scope", warehouse_redirect(sql->warehouse, sql->pool, load->step->scope, sql->error));
    load->blame = load->step->place;
    sql_make(sql, "stored", "SELECT {keys} FROM {table} AS {step} WHERE (\n{scope}\n)");
    if (sql_ok(sql))
        load->blame = before;
    else if (error_is(*sql->error, ERROR_FAILED))
        g_prefix_error(sql->error, "scope must be a condition on the table's own columns: ");
}

/* Sets {known}: the keys of the rows that have landed, were sifted out, or are listed. */
static void gather_keys(const Landed *landed, const Landed *listed, Sql *sql)
{
    Spool *sifted = landed->presence.sifted;
    sql_set_verbatim(sql, "known", landed->presence.landed);
    if (sifted && spool_count(sifted) > 0) {
        sql_make_from_spool(sql, "sifted", table_columns(sql->pool, landed->table, ROLE_KEY), sifted);
        sql_set(sql, "known", "(SELECT {keys} FROM {known} s UNION ALL SELECT {keys} FROM {sifted})");
    }
    sql_set_verbatim(sql, "listed", listed ? listed->rows : NULL);
    if (listed)
        sql_set(sql, "known", "(SELECT {keys} FROM {known} s UNION ALL SELECT {keys} FROM {listed} s)");
}

const char *landed_missing(const Landed *landed, const char *is_current)
{
    Load *load = landed->load;
    const Step *step = load->step;
    if (!step->removes_missing || !sql_ok(load->sql))
        return NULL;
    const Landed *listed = step->present ? present_land(landed, is_current) : NULL;
    if (landed->presence.is_first || (step->present && !listed))
        return NULL;
    /* A list tells of that row too. */
    if (landed->presence.has_unreadable_key && !listed) {
        LOAD_WARN(load, "a bad row's key cannot be read, so nothing counts as missing in this run");
        return NULL;
    }
    Sql *sql = sql_about(load->sql, landed->table);
    const Sifting *sifting = listed && listed->sifting.passed_over ? &listed->sifting : &landed->sifting;
    sql_set_verbatim(sql, "is_current", is_current);
    sql_set(sql, "stored", "{table}");
    if (step->scope && sql_ok(sql))
        narrow_to_scope(load, sql);
    gather_keys(landed, listed, sql);
    missing_spare(landed, sql);
    sql_set_verbatim(sql, "candidates", sifting->passed_over ? sifting->passed_over : sql_text(sql, "{stored}"));
    sql_set(sql, "is_candidate", sifting->passed_over ? "1 = 1" : "{is_current}");
    const gint64 count = sql_make(sql, "missing",
                                  "SELECT {keys|d.@}{surrogate|, d.@|} FROM {candidates} d\n"
                                  "LEFT JOIN {known} s ON {keys|s.@ = d.@| AND }{spared_join}\n"
                                  "WHERE {is_candidate} AND {keys|s.@ IS NULL| AND }{not_spared}");
    if (count == 0)
        return NULL;
    guard(landed, sql, count, step_reads_whole_table(step) ? sifting->unchanged : 0);
    return sql_text(sql, "{missing}");
}
