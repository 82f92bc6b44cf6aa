/* A dimension's step. */
#include "dims/writers.h"

Sql *dimension_scope(const Sql *outer, const Table *dimension, Instant now)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set_integer(sql, "id", dimension->id);
    sql_set_instant(sql, "now", now);
    sql_set_instant(sql, "first_start", dimension->first_start == NO_INSTANT ? now : MIN(now, dimension->first_start));
    sql_set_integer(sql, "high_key", dimension->progress.high_key);
    sql_set_integer(sql, "key_before", dimension->progress.key_before);
    sql_set(sql, "numbering", "ORDER BY {keys|w.@{bytewise}}, w.starload_start");
    return sql;
}

Fill column_fill(const Landed *landed, const Column *column)
{
    if (!column->added_run || (column->filled_at != NO_INSTANT && column->filled_at != landed->as_of))
        return FILL_NONE;
    return landed->load->step->source.watermark ? FILL_NULLS : FILL_ALL;
}

static void check_time(const Landed *landed)
{
    const Load *load = landed->load;
    Pool *pool = load->sql->pool;
    const Table *table = landed->table;
    const char *what = load->step->source.files.dated ? extract_part_name(landed->extract, 0) : "this snapshot";
    if (landed->as_of < table->progress.snapshot_at)
        sql_fail(load->sql,
                 "%s is as of %s, older than the last one, of %s; history cannot be rewritten from snapshots, so %s",
                 what, instant_text(pool, landed->as_of), instant_text(pool, table->progress.snapshot_at),
                 load->step->source.files.dated ? "move the file away" : "give a later --as-of");
    if (table->open_end != NO_INSTANT && landed->as_of >= table->open_end)
        sql_fail(load->sql, "%s is as of %s, which is not before the dimension's open-end; give an earlier time", what,
                 instant_text(pool, landed->as_of));
}

static void load_snapshot(Landed *landed, gint64 high_key, OnMoved on_moved)
{
    Table *table = landed->table;
    const gboolean is_correction = landed->as_of == table->progress.snapshot_at;
    check_time(landed);
    table->progress.snapshot_at = landed->as_of;
    if (!is_correction)
        table->progress.key_before = high_key;
    if (table->kind == TABLE_TYPE1)
        type1_snapshot(landed);
    else
        type2_snapshot(landed, is_correction, on_moved);
    FOR_EACH (Column, column, table->columns)
        if (column_fill(landed, column) == FILL_ALL ||
            (column_fill(landed, column) == FILL_NULLS && landed->load->full))
            column->filled_at = landed->as_of;
}

static void describe_easy_rows(const Landed *landed, EasyRows *easy)
{
    const Sql *sql = dimension_scope(landed->load->sql, landed->table, landed->as_of);
    *easy = (EasyRows){dimension_is_current(sql, landed->table),
                       {[ROLE_START] = sql_text(sql, "{first_start}"),
                        [ROLE_END] = sql_text(sql, "{open_end}"),
                        [ROLE_LATE] = sql_text(sql, "{false}"),
                        [ROLE_CURRENT] = sql_text(sql, "{true}"),
                        [ROLE_DELETED] = sql_text(sql, "{false}")},
                       landed->as_of > landed->table->progress.snapshot_at && versions_follow_plainly(landed)
                           ? sql_text(sql, "{now}")
                           : NULL};
}

void dimension_load(Load *load, OnMoved on_moved)
{
    if (load->step->table->junk) {
        catalog_declare(load->sql, load->catalog, load->step->table);
        return;
    }
    Intake *intake = intake_open(load);
    while (intake->table) {
        const gint64 high_key = intake->table->progress.high_key;
        Landed *landed = intake_next(intake, describe_easy_rows);
        if (!landed)
            break;
        lookups_screen(landed);
        if (!load->step->changes)
            load_snapshot(landed, high_key, on_moved);
        else if (intake->table->kind == TABLE_TYPE1)
            type1_feed(landed);
        else
            type2_feed(landed, on_moved);
    }
    intake_close(intake);
}
