/* Finds what a full source no longer has. */
#include "staging/landing/landed.h"
#include "warehouse/writes/merge.h"

static void join_spared(const Landed *landed, Sql *sql)
{
    sql_set(sql, "spared_join", "");
    sql_set(sql, "not_spared", "");
    if (spool_count(landed->spared) == 0)
        return;
    Table *spared = sql_work_table(sql, "spared");
    spared->columns = table_columns(sql->pool, landed->table, ROLE_KEY);
    sql_create(sql, spared);
    sql_land_spool(sql, spared, landed->spared);
    sql_set_table(sql, "spared", spared);
    sql_set(sql, "spared_join", "\nLEFT JOIN {spared} r ON {keys|r.@ = d.@| AND }");
    sql_set(sql, "not_spared", " AND {keys|r.@ IS NULL| AND }");
}

static void guard(const Landed *landed, const Sql *sql, gint64 missing)
{
    const Load *load = landed->load;
    /* Counting is a pass over the table, and the source's rows that were stored already are a lower bound. */
    const gint64 at_least =
        missing + load->counts.read - load->counts.inserted - rejects_count(load->rejects) - landed->count;
    if (load->force || (landed->passed_over && !load->step->source.files.dated &&
                        !allowance_exceeded(load->step->max_missing, missing, at_least)))
        return;
    const gint64 current = sql_integer(sql, "SELECT count(*) FROM {table} d WHERE {is_current}") - landed->sifted_in;
    if (allowance_exceeded(load->step->max_missing, missing, current))
        sql_fail(sql,
                 "the source lacks %" G_GINT64_FORMAT " of the %" G_GINT64_FORMAT " current rows, and max-missing is "
                 "%s; check that it is whole, then run with --force or raise max-missing",
                 missing, current, allowance_text(sql->pool, load->step->max_missing));
}

const char *landed_missing(const Landed *landed, const char *is_current)
{
    const Load *load = landed->load;
    if (!load->step->removes_missing || table_is_new(landed->table) || !sql_ok(load->sql))
        return NULL;
    if (landed->has_unreadable_key) {
        LOAD_WARN(load, "a bad row's key cannot be read, so nothing counts as missing in this run");
        return NULL;
    }
    Sql *sql = sql_about(load->sql, landed->table);
    sql_set_verbatim(sql, "is_current", is_current);
    sql_set_verbatim(sql, "present", landed->present);
    join_spared(landed, sql);
    sql_set_table(sql, "candidates", landed->passed_over ? landed->passed_over : landed->table);
    sql_set(sql, "is_candidate", landed->passed_over ? "1 = 1" : "{is_current}");
    const gint64 missing = sql_make(sql, "missing",
                                    "SELECT {keys|d.@} FROM {candidates} d\n"
                                    "LEFT JOIN {present} s ON {keys|s.@ = d.@| AND }{spared_join}\n"
                                    "WHERE {is_candidate} AND {keys|s.@ IS NULL| AND }{not_spared}");
    if (missing == 0)
        return NULL;
    guard(landed, sql, missing);
    return sql_text(sql, "{missing}");
}
