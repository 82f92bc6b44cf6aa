/* A fact's step: merges rows by their grain. */
#include "core/moment.h"
#include "dims/members/lookups.h"
#include "dims/members/old_keys.h"
#include "dims/members/screening.h"
#include "facts/facts.h"
#include "staging/adoption.h"
#include "staging/events/handover.h"
#include "staging/landing/traits.h"
#include "warehouse/writes/merge.h"

static GPtrArray *times_of(Pool *pool, const Table *fact)
{
    GPtrArray *times = pool_array(pool);
    FOR_EACH (const Column, column, fact->columns)
        if (column->at && !column->retired && !g_ptr_array_find(times, table_find(fact, column->at), NULL))
            g_ptr_array_add(times, table_find(fact, column->at));
    return times;
}

static void note_time(Table *fact, const char *text)
{
    Instant instant;
    if (text && instant_parse(text, &instant))
        fact->progress.latest_fact = MAX(fact->progress.latest_fact, instant);
}

void fact_note_latest_time(const Load *load, Table *fact, const char *rows)
{
    Sql *sql = sql_scope(load->sql);
    const GPtrArray *times = times_of(sql->pool, fact);
    sql_set_list(sql, "times", times);
    sql_set_verbatim(sql, "rows", rows);
    const GPtrArray *latest = times->len ? sql_rows(sql, "SELECT {times|max(@)} FROM {rows} s") : times;
    FOR_EACH (SqlRow, row, latest)
        for (guint i = 0; i < times->len; i++)
            note_time(fact, row[i]);
}

static Counts merge_watched(Load *load, Table *fact, const char *rows, const char *gone)
{
    Sql *sql = sql_about(load->sql, fact);
    const char *changes = rows_compare(sql, load->catalog, fact, rows, gone);
    if (!changes)
        return (Counts){0};
    sql_set_verbatim(sql, "changes", changes);
    changed_note(load, sql_text(sql, "(SELECT * FROM {changes} WHERE starload_action = 'U')"),
                 sql_text(sql, "{table}"));
    changed_check(load);
    return changes_apply(sql, load->catalog, fact, changes);
}

static const char *with_throughs(Load *load, const Table *fact, const char *rows)
{
    if (!table_role(fact, ROLE_THROUGH))
        return rows;
    Sql *sql = sql_about(load->sql, fact);
    sql_set_verbatim(sql, "rows", throughs_add(sql, load->catalog, fact, rows));
    sql_make(sql, "followed", "SELECT {keys}{values|, @|}, {throughs} FROM {rows} s");
    throughs_add_unknown(load, fact, sql_text(sql, "{followed}"));
    return sql_text(sql, "{followed}");
}

static void merge(Load *load, Table *fact, const char *rows, const char *gone)
{
    const char *resolved =
        adoption_convert(load, fact, with_throughs(load, fact, lookups_resolve(load, fact, rows, "")));
    LOAD_PHASE(load, "writing");
    counts_add(&load->counts, load->watch ? merge_watched(load, fact, resolved, gone)
                                          : rows_merge(load->sql, load->catalog, fact, resolved, gone));
}

static void apply_events(Load *load, Table *fact, const Replay *replay)
{
    if (!replay)
        return;
    Sql *sql = sql_about(load->sql, fact);
    sql_set_verbatim(sql, "shown", replay->shown);
    sql_set_list(sql, "inputs", table_inputs(sql->pool, load->catalog, fact, INPUTS_IN_USE));
    sql_make(sql, "outcome", "SELECT {keys}{inputs|, @|}, starload_deleted FROM {shown} e WHERE starload_next IS NULL");
    const char *rows = sql_text(sql, "(SELECT * FROM {outcome} WHERE NOT starload_deleted)");
    fact_note_latest_time(load, fact, rows);
    merge(load, fact, rows, sql_text(sql, "(SELECT {keys} FROM {outcome} WHERE starload_deleted)"));
}

static void describe_easy_rows(G_GNUC_UNUSED const Landed *landed, EasyRows *easy)
{
    easy->is_current = easy->stays = "1 = 1";
}

static void apply_rows(Landed *landed)
{
    if (!landed)
        return;
    screen_rows(landed);
    changed_watch(landed, landed->table, "1 = 1");
    const char *gone = landed_missing(landed, "1 = 1");
    const char *whole = gaps_fill(landed), *rows = facts_sift(landed, whole);
    Traits traits;
    if (traits_of(landed, whole, times_of(landed->load->sql->pool, landed->table), &traits))
        note_time(landed->table, traits.latest);
    else
        fact_note_latest_time(landed->load, landed->table, rows);
    merge(landed->load, landed->table, rows, gone);
}

static void take_over(const OldRows *old)
{
    if (!old)
        return;
    Load *load = old->load;
    Sql *sql = sql_about(load->sql, old->table);
    landed_settle(old->landed);
    const char *rows = with_throughs(load, old->table, old_keys_resolve(old, ""));
    LOAD_PHASE(load, "writing");
    const gint64 count = rows_merge(sql, load->catalog, old->table, rows, NULL).inserted;
    load->counts.inserted += count;
    fact_note_latest_time(load, old->table, sql_text(sql, "{table}"));
    if (load->step->changes)
        events_provide_log(load, old->table, "1 = 1");
    initial_close(old, text_count(sql->pool, count, "row"));
}

static void start_throughs(Load *load, Table *fact)
{
    gboolean has_fresh = FALSE;
    throughs_check(load->sql, load->catalog, fact);
    FOR_EACH (const Column, column, fact->columns)
        has_fresh |= column->is_fresh;
    if (has_fresh)
        facts_follow_all(load, fact);
}

void fact_load(Load *load)
{
    Intake *intake = intake_open(load);
    if (intake->table)
        start_throughs(load, intake->table);
    take_over(initial_open(load, intake->table, intake->extract));
    if (intake->table && load->step->changes)
        apply_events(load, intake->table, screen_events(intake, "1 = 1", "1 = 1"));
    else
        apply_rows(intake_next(intake, describe_easy_rows));
    intake_close(intake);
}
