/* A fact's step: merges rows by their grain. */
#include "facts/facts.h"
#include "staging/events.h"
#include "warehouse/merge.h"

static void merge(Landed *landed, const char *rows, const char *gone)
{
    Load *load = landed->load;
    Sql *sql = sql_scope(load->sql);
    sql_set_verbatim(sql, "resolved", lookups_resolve(load, landed->table, rows, ""));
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

void fact_load(Load *load)
{
    Intake *intake = intake_open(load);
    for (Landed *landed; (landed = intake_next(intake));) {
        lookups_screen(landed);
        if (load->step->changes)
            apply_events(landed);
        else
            merge(landed, landed->rows, landed_missing(landed, "1 = 1"));
    }
    intake_close(intake);
}
