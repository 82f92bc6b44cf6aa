/* A fact's step: merges rows by their grain. */
#include "core/moment.h"
#include "facts/facts.h"
#include "staging/adoption.h"
#include "staging/events/events.h"
#include "warehouse/writes/merge.h"

/* A snapshot that is later than every fact then need not look for facts to re-point. */
static void note_latest_time(const Landed *landed, const char *rows)
{
    Sql *sql = sql_scope(landed->load->sql);
    GPtrArray *times = pool_array(sql->pool);
    FOR_EACH (const Column, column, landed->table->columns)
        if (column->at && !column->retired && !g_ptr_array_find(times, table_find(landed->table, column->at), NULL))
            g_ptr_array_add(times, table_find(landed->table, column->at));
    sql_set_list(sql, "times", times);
    sql_set_verbatim(sql, "rows", rows);
    const GPtrArray *latest = times->len ? sql_rows(sql, "SELECT {times|max(@)} FROM {rows} s") : times;
    Instant instant;
    FOR_EACH (SqlRow, row, latest)
        for (guint i = 0; i < times->len; i++)
            if (row[i] && instant_parse(row[i], &instant))
                landed->table->progress.latest_fact = MAX(landed->table->progress.latest_fact, instant);
}

static void merge(Landed *landed, const char *rows, const char *gone)
{
    Load *load = landed->load;
    note_latest_time(landed, rows);
    Sql *sql = sql_scope(load->sql);
    sql_set_verbatim(sql, "resolved",
                     adoption_convert(load, landed->table, lookups_resolve(load, landed->table, rows, "")));
    sql_set_verbatim(sql, "removed", gone);
    LOAD_PHASE(load, "writing");
    counts_add(&load->counts, rows_merge(sql, load->catalog, landed->table, "{resolved}", gone ? "{removed}" : NULL));
}

static void apply_events(Landed *landed)
{
    Sql *sql = events_replay(landed, "1 = 1");
    if (!sql)
        return;
    sql_make(sql, "outcome", "SELECT {keys}{inputs|, @|}, starload_deleted FROM {shown} e WHERE starload_next IS NULL");
    merge(landed, sql_text(sql, "(SELECT * FROM {outcome} WHERE NOT starload_deleted)"),
          sql_text(sql, "(SELECT {keys} FROM {outcome} WHERE starload_deleted)"));
}

static void describe_easy_rows(G_GNUC_UNUSED const Landed *landed, EasyRows *easy)
{
    easy->is_current = "1 = 1";
}

void fact_load(Load *load)
{
    Intake *intake = intake_open(load);
    for (Landed *landed; (landed = intake_next(intake, describe_easy_rows));) {
        lookups_screen(landed);
        if (load->step->changes)
            apply_events(landed);
        else
            merge(landed, landed->rows, landed_missing(landed, "1 = 1"));
    }
    intake_close(intake);
}
