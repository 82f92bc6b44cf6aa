/* max-changed: counts the current rows whose values a load changes, whichever way they are written. */
#include "staging/landing/landed.h"
#include "warehouse/writes/merge.h"

#include <math.h>

enum { ROWS_CITED = 3, COLUMNS_CITED = 5 };

struct ChangeWatch {
    const Table *table;
    GPtrArray *compared;     /* its values, but for those that this run has added */
    const char *has_changed; /* in any of them, from a stored row `d` to a sent one `s` */
    gint64 current, changed;
    GPtrArray *examples;
};

/* Most nights too few rows are left for the rules to exceed the limit, and a small part of the table proves that. */
static gboolean is_out_of_reach(const Landed *landed, Sql *sql)
{
    const Allowance limit = *landed->load->step->max_changed;
    if (landed->count == G_MAXINT64 || landed->table->progress.awaits_replay)
        return FALSE;
    const gint64 most = landed->count + landed->sifting.listed;
    if (!allowance_exceeded(limit, most, landed->sifting.unchanged))
        return TRUE;
    if (!limit.is_percentage || limit.amount == 0)
        return FALSE;
    sql_set_integer(sql, "enough", llround(fmin(ceil((double)most * 100 / limit.amount), G_MAXINT32)));
    sql_set_integer(sql, "run", landed->load->catalog->run);
    return !allowance_exceeded(
        limit, most,
        sql_integer(
            sql, "SELECT count(*) FROM (\n"
                 "  SELECT 1 AS one FROM {table} d WHERE {is_current}{run_id| AND d.@ <> {run}|} LIMIT {enough}) d"));
}

/* In a table that takes its source's shape, a column whose values have been shifted may come with another type. */
static const char *difference_of(Type was, Type now)
{
    return was.kind == now.kind || (type_is_number(was) && type_is_number(now))
               ? "d.@ {differs} s.@"
               : "CAST(d.@ AS {text}) {differs} CAST(s.@ AS {text})";
}

void changed_watch(const Landed *landed, const Table *table, const char *is_current)
{
    Load *load = landed->load;
    Sql *sql = sql_about(load->sql, table);
    sql_set_verbatim(sql, "is_current", is_current);
    if (!load->step->max_changed || load->force || (landed->presence.is_first && table == landed->table) ||
        table_is_new(table) || is_out_of_reach(landed, sql))
        return;
    load->watch = POOL_NEW(sql->pool, ChangeWatch, 1);
    *load->watch = (ChangeWatch){.table = table,
                                 .compared = pool_array(sql->pool),
                                 .current = sql_integer(sql, "SELECT count(*) FROM {table} d WHERE {is_current}") -
                                            landed->sifting.inserted,
                                 .examples = pool_array(sql->pool)};
    sql_set_list(sql, "differences", NULL);
    FOR_EACH (Column, column, table->columns) {
        const Column *sent = table_find(landed->table, column->name);
        if (column->role != ROLE_VALUE || column->retired || column->added_run == load->catalog->run || !sent)
            continue;
        g_ptr_array_add(load->watch->compared, column);
        sql_add(sql, "differences", column, difference_of(column->type, sent->type));
    }
    load->watch->has_changed = sql_text(sql, "{differences|#| OR }");
}

/* The keys, then each value that differs. */
static const char *cite_change(Pool *pool, const GPtrArray *columns, guint key_count, SqlRow *before, SqlRow *after)
{
    GPtrArray *keys = pool_array(pool), *values = pool_array(pool);
    for (guint i = 0; i < columns->len && values->len < COLUMNS_CITED; i++) {
        const char *name = ((const Column *)columns->pdata[i])->name, *was = text_cite(pool, slice_of(before[i]));
        if (i < key_count)
            array_add(keys, pool_printf(pool, "%s=%s", name, was));
        else if (g_strcmp0(before[i], after[i]) != 0)
            array_add(values, pool_printf(pool, "%s from %s to %s", name, was, text_cite(pool, slice_of(after[i]))));
    }
    return pool_printf(pool, "%s: %s", text_join(pool, keys, ", "), text_join(pool, values, ", "));
}

static void cite_first(const ChangeWatch *watch, Sql *sql)
{
    const GPtrArray *keys = table_columns(sql->pool, watch->table, ROLE_KEY);
    const GPtrArray *columns = array_concat(sql->pool, keys, watch->compared);
    sql_set_integer(sql, "wanted", ROWS_CITED - watch->examples->len);
    sql_set_list(sql, "cited", columns);
    sql_set(sql, "first",
            "SELECT {cited|d.@} FROM (SELECT * FROM {differing} ORDER BY {keys} LIMIT {wanted}) f {join}");
    sql_set(sql, "of_those", "d ON {keys|d.@ = f.@| AND } ORDER BY {keys|f.@}");
    const GPtrArray *before = sql_rows(sql, "{first} {stored} {of_those}"),
                    *after = sql_rows(sql, "{first} {sent} {of_those}");
    for (guint i = 0; i < MIN(before->len, after->len); i++)
        array_add(watch->examples, cite_change(sql->pool, columns, keys->len, before->pdata[i], after->pdata[i]));
}

void changed_note(const Load *load, const char *sent, const char *stored)
{
    ChangeWatch *watch = load->watch;
    if (!watch)
        return;
    Sql *sql = sql_about(load->sql, watch->table);
    sql_set_verbatim(sql, "sent", sent);
    sql_set_verbatim(sql, "stored", stored);
    sql_set_verbatim(sql, "has_changed", watch->has_changed);
    const gint64 count = sql_make(sql, "differing",
                                  "SELECT {keys|s.@} FROM {sent} s {join} {stored} d ON {keys|d.@ = s.@| AND }\n"
                                  "WHERE {has_changed}");
    watch->changed += count;
    if (count > 0 && watch->examples->len < ROWS_CITED &&
        allowance_exceeded(*load->step->max_changed, watch->changed, watch->current))
        cite_first(watch, sql);
}

void changed_check(Load *load)
{
    const ChangeWatch *watch = g_steal_pointer(&load->watch);
    Pool *pool = load->sql->pool;
    if (!watch || !sql_ok(load->sql) || !allowance_exceeded(*load->step->max_changed, watch->changed, watch->current))
        return;
    load->blame = load->step->place;
    sql_fail(load->sql,
             "%" G_GINT64_FORMAT " of the %" G_GINT64_FORMAT " current %s would change, and max-changed is %s:\n  %s\n"
             "Check that the source's columns are in their places, then run with --force or raise max-changed.",
             watch->changed, watch->current, table_is_dimension(watch->table) ? "members" : "rows",
             allowance_text(pool, *load->step->max_changed), text_join(pool, watch->examples, "\n  "));
}
