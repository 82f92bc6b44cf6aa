/* The tables that look up a dimension which goes from type 1 to type 2. Each member has one version so far, so their
 * rows stay put. */
#include "facts/facts.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/retention.h"

/* NULL on an error. */
static const Column *time_of(const Load *load, const Table *fact, const Column *lookup)
{
    const Step *step = job_step(load->job, fact->name, NULL);
    const Column *wanted = step ? table_find(step->table, lookup->name) : NULL;
    const Column *time = wanted && wanted->at ? table_find(fact, wanted->at) : NULL;
    if (!wanted || !wanted->at)
        sql_fail(load->sql,
                 "%s of %s looks up %s, and so needs a time now; migrate from a job that loads the dimension and "
                 "has that fact too, with the lookup and an \"at\"",
                 lookup->name, fact->name, lookup->dimension);
    else if (!time || time->retired || !type_is_time(time->type))
        sql_fail(load->sql, "%s has no loaded times in %s; load that column first, while %s is still type 1",
                 fact->name, wanted->at, lookup->dimension);
    return sql_ok(load->sql) ? time : NULL;
}

/* A row without a time has the unknown member of a type 2 dimension. */
static void let_go_of_timeless(Load *load, Table *fact, const Column *lookup, Table *dimension)
{
    Sql *sql = sql_about(load->sql, fact);
    sql_set_verbatim(sql, "lookup", sql_name(sql, lookup->name));
    sql_set_verbatim(sql, "time", sql_name(sql, lookup->at));
    sql_set(sql, "is_timeless", "{time} IS NULL AND {lookup} <> -1");
    const gint64 count = sql_integer(sql, "SELECT count(*) FROM {table} WHERE {is_timeless}");
    if (count == 0)
        return;
    if (!load->force)
        sql_fail(sql,
                 "%s of %s would lose the member in %s, for lack of a time in %s; fill that in, or run with --force",
                 text_count(sql->pool, count, "row"), fact->name, lookup->name, lookup->at);
    members_add_unknown(load, dimension);
    load->counts.repointed +=
        rows_update(sql, load->catalog, fact, sql_text(sql, "{lookup} = -1"), sql_text(sql, "{is_timeless}"));
    facts_follow_all(load, fact);
}

static void chain_up(Load *load, const Table *referrer, Column *lookup)
{
    const Step *step = job_step(load->job, referrer->name, NULL);
    const Column *wanted = step ? table_find(step->table, lookup->name) : NULL;
    gboolean fits = wanted && wanted->is_chained && referrer->kind == TABLE_TYPE2 && lookup->history == HISTORY_VERSION;
    FOR_EACH (const Column, column, referrer->columns)
        fits &= column->retired || column->role != ROLE_VALUE || column->history != HISTORY_UPDATE;
    if (!fits)
        sql_fail(
            load->sql,
            "%s of %s looks up %s, and so would have to follow its versions; first load %s as type 2, with "
            "history=\"version\" on that lookup and no history=\"update\", and then migrate from a job that has both",
            lookup->name, referrer->name, lookup->dimension, referrer->name);
    lookup->is_chained = TRUE;
    LOAD_TELL(load, "%s now gets a version wherever %s does.", referrer->name, lookup->dimension);
}

void facts_take_times(Load *load, Table *dimension)
{
    const GPtrArray *facts = catalog_referrers(load->sql->pool, load->catalog, dimension);
    FOR_EACH (Table, fact, facts) {
        past_end_for_migration(load->sql, load->catalog, fact);
        FOR_EACH (Column, lookup, fact->columns) {
            if (!column_looks_up(lookup, dimension) || lookup->role != ROLE_VALUE)
                continue;
            if (fact->kind != TABLE_FACT)
                chain_up(load, fact, lookup);
            const Column *time = fact->kind == TABLE_FACT ? time_of(load, fact, lookup) : NULL;
            if (!time)
                continue;
            lookup->at = time->name;
            let_go_of_timeless(load, fact, lookup, dimension);
            LOAD_TELL(load, "%s of %s now picks the version by %s.", lookup->name, fact->name, time->name);
        }
        fact_note_latest_time(load, fact, sql_text(sql_about(load->sql, fact), "{table}"));
    }
}
