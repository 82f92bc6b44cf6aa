/* A fact's step: merges rows by their grain. */
#include "facts/facts.h"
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

void fact_load(Load *load)
{
    Intake *intake = intake_open(load);
    for (Landed *landed; (landed = intake_next(intake));) {
        lookups_screen(landed);
        merge(landed, landed->rows, landed_missing(landed, "1 = 1"));
    }
    intake_close(intake);
}
