/* Runs a step's <cleanse> statements on its landed rows. */
#include "staging/landing/landed.h"

static void cleanse(Load *load)
{
    const Place before = load->blame;
    FOR_EACH (const Cleanse, statement, load->step->cleanses) {
        if (!sql_ok(load->sql))
            return;
        const Sql *sql = load->sql;
        LOAD_PHASE(load, "cleansing");
        load->blame = statement->place;
        if (!sql_starts_with(statement->sql,
                             "UPDATE|DELETE|INSERT|MERGE|REPLACE|WITH|SELECT|CALL|DO|CREATE|DROP|ANALYZE"))
            sql_fail(sql, "a <cleanse> runs inside the step's commit; make it one UPDATE, DELETE or INSERT");
        scratch_cleanse(sql, sql_bare(sql->pool, statement->sql));
    }
    if (sql_ok(load->sql))
        load->blame = before;
}

gboolean cleanses_are_all(const Step *step, const char *verbs)
{
    FOR_EACH (const Cleanse, statement, step->cleanses)
        if (!sql_starts_with(statement->sql, verbs))
            return FALSE;
    return TRUE;
}

/* A row that was removed counts as filtered, unless one has been added for it. */
static void count_filtered(Landed *landed, const Table *landing)
{
    Load *load = landed->load;
    const GPtrArray *counts =
        sql_rows(sql_about(load->sql, landing),
                 cleanses_are_all(load->step, "UPDATE|DELETE")
                     ? "SELECT count(*), 0 FROM {table}"
                     : "SELECT count(DISTINCT starload_place), count(*) - count(starload_place) FROM {table}");
    FOR_EACH (SqlRow, row, counts) {
        load->counts.filtered += MAX(0, landed->count - text_integer(row[0]) - text_integer(row[1]));
        landed->cleansing.has_added_rows = text_integer(row[1]) > 0;
    }
}

void cleansing_run(Landed *landed, const Table *landing)
{
    Load *load = landed->load;
    const Step *step = load->step;
    if (!cleanses_are_all(step, "UPDATE|DELETE") && step_only_source(step) && step_has_watermark(step))
        landed->cleansing = (Cleansing){.marks = marks_landed(landed), .rejects = rejects_count(load->rejects)};
    cleanse(load);
    if (!cleanses_are_all(step, "UPDATE"))
        count_filtered(landed, landing);
}
