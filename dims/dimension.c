/* A dimension's step. */
#include "dims/dims.h"
#include "dims/members/fill.h"
#include "dims/members/screening.h"
#include "dims/takeover/takeover.h"
#include "dims/type1.h"
#include "dims/type2/type2.h"
#include "warehouse/writes/schema.h"
#include "warehouse/writes/views.h"

static void check_time(const Landed *landed)
{
    const Load *load = landed->load;
    Pool *pool = load->sql->pool;
    const Table *table = landed->table;
    const gboolean is_dated = step_has_dated_snapshots(load->step);
    const char *what = is_dated ? extract_part_name(landed->extract, 0) : "this snapshot";
    if (landed->as_of < table->progress.snapshot_at && !(load->backfills && table->kind == TABLE_TYPE2))
        sql_fail(load->sql, "%s is as of %s, older than the last one, of %s; %s, or %s", what,
                 instant_text(pool, landed->as_of), instant_text(pool, table->progress.snapshot_at),
                 is_dated ? "move the file away" : "give a later --as-of",
                 table->kind == TABLE_TYPE2
                     ? "run with --backfill to put it into the history"
                     : "leave this step out, as --backfill is only for a dimension with scd=\"2\"");
    if (landed->as_of > g_get_real_time() + G_TIME_SPAN_DAY && !load->force)
        sql_fail(load->sql,
                 "%s is as of %s, over a day ahead of the clock, and would keep out every snapshot until then; "
                 "correct %s, or run with --force",
                 what, instant_text(pool, landed->as_of), is_dated ? "its name" : "--as-of");
    if (table->open_end != NO_INSTANT && landed->as_of >= table->open_end)
        sql_fail(load->sql, "%s is as of %s, which is not before the dimension's open-end; give an earlier time", what,
                 instant_text(pool, landed->as_of));
}

static void load_snapshot(Landed *landed, gint64 high_key, OnMoved on_moved)
{
    Table *table = landed->table;
    const gboolean is_correction = landed->as_of == table->progress.snapshot_at;
    check_time(landed);
    if (!sql_ok(landed->load->sql))
        return;
    if (landed->as_of < table->progress.snapshot_at) {
        type2_revise(landed, on_moved);
        return;
    }
    table->progress.snapshot_at = landed->as_of;
    if (table->kind == TABLE_TYPE1 && table->progress.first_snapshot == NO_INSTANT)
        table->progress.first_snapshot = landed->as_of;
    if (!is_correction)
        table->progress.key_before = high_key;
    fill_begin(landed);
    if (table->kind == TABLE_TYPE1)
        type1_snapshot(landed, on_moved);
    else
        (is_correction ? type2_revise : type2_snapshot)(landed, on_moved);
    fill_end(landed, is_correction);
}

static void describe_easy_rows(const Landed *landed, EasyRows *easy)
{
    const Sql *sql = dimension_scope(landed->load->sql, landed->table, landed->as_of);
    *easy = (EasyRows){
        .is_current = dimension_is_standing(sql, landed->table, landed->as_of),
        .stays =
            pool_printf(sql->pool, "%s AND %s", dimension_is_current(sql, landed->table), fill_is_complete(landed)),
        .lists_successors = landed->as_of > landed->table->progress.snapshot_at && versions_follow_plainly(landed)};
    dimension_describe_new_row(sql, landed->table, sql_text(sql, "{first_start}"), easy->literals);
}

static void load_snapshots(Intake *intake, OnMoved on_moved)
{
    for (;;) {
        const gint64 high_key = intake->table->progress.high_key;
        Landed *landed = intake_next(intake, describe_easy_rows);
        if (!landed)
            return;
        screen_rows(landed);
        changed_watch(landed, landed->table, dimension_is_standing(landed->load->sql, landed->table, landed->as_of));
        load_snapshot(landed, high_key, on_moved);
        changed_check(landed->load);
    }
}

static void load_events(Intake *intake, OnMoved on_moved)
{
    Load *load = intake->load;
    Table *table = intake->table;
    const Replay *replay = screen_events(intake, dimension_is_delivered(load->sql, table),
                                         dimension_is_standing(load->sql, table, load->as_of));
    if (replay && table->kind == TABLE_TYPE1)
        type1_feed(load, table, replay, on_moved);
    else if (replay)
        type2_feed(load, table, replay, on_moved);
    changed_check(load);
}

/* What an edit of the job, or a take-over, has left to be worked out. */
static void derive(Load *load, Table *dimension, gboolean is_taken_over, OnMoved on_moved)
{
    gboolean is_due = is_taken_over && (table_is_chained(dimension) || table_role(dimension, ROLE_PREVIOUS));
    FOR_EACH (const Column, column, dimension->columns)
        is_due |= column->is_fresh;
    members_relabel(load, dimension);
    if (dimension->kind == TABLE_TYPE1 && !is_taken_over)
        type1_start_previous(load, dimension);
    else if (dimension->kind == TABLE_TYPE2 && is_due)
        type2_derive_all(load, dimension, on_moved);
}

void dimension_load(Load *load, OnMoved on_moved)
{
    if (load->step->table->junk) {
        dimension_take_over(initial_open(load, catalog_declare(load->sql, load->catalog, load->step->table), NULL));
        return;
    }
    Intake *intake = intake_open(load);
    const OldRows *old = initial_open(load, intake->table, intake->extract);
    dimension_take_over(old);
    if (intake->table) {
        derive(load, intake->table, old != NULL, on_moved);
        (load->step->changes ? load_events : load_snapshots)(intake, on_moved);
    }
    intake_close(intake);
    if (intake->table && intake->table->kind == TABLE_TYPE2)
        view_keep_current(load->sql, load->catalog, intake->table, load->step->current_view);
}
