/* Brings an extract's rows into staging. Without a <cleanse> that is one pass. With one, the rows land raw, are
 * cleansed, and are then read again for their defaults and checks. */
#include "staging/landing/landed.h"
#include "staging/landing/uuids.h"

static void carry_rows(Typer *typer)
{
    const Sql *sql = typer->extract->load->sql;
    g_autoptr(Pipeline) pipeline = pipeline_start(&typer->producer, !extract_is_in_warehouse(typer->extract));
    for (const Batch *batch; sql_ok(sql) && (batch = pipeline_next(pipeline, sql->error));) {
        scratch_land(sql, typer->layout->landing, batch);
        typer_report_progress(typer);
    }
}

/* Only a <cleanse> has made their keys those of erased members. */
static void forget_unmasked(const Landed *landed, const Typer *typer)
{
    const Sql *sql = landed->load->sql;
    if (typer->unmasked->len > 0)
        scratch_delete(sql, landed->first_landing,
                       pool_printf(sql->pool, "starload_place IN (%s)", text_join(sql->pool, typer->unmasked, ", ")));
}

static void land_by_typer(Landed *landed, Extract *extract, const Layout *layout)
{
    Load *load = landed->load;
    Typer *typer = typer_new(extract, layout, landed->layout, landed->presence.spared);
    scratch_create(load->sql, layout->landing);
    if (sql_ok(load->sql) && layout->is_final && !extract->origin && sifting_applies(landed)) {
        sift_rows(landed, typer);
    } else if (sql_ok(load->sql)) {
        carry_rows(typer);
        landed->count = typer->typed;
        landed->is_ascending = typer->is_ascending;
    }
    g_clear_pointer(&typer->reader, reader_free);
    load->blame = typer->blame;
    load->counts.read += extract->origin ? 0 : typer->read;
    load->counts.filtered += typer->ignored;
    landed->presence.has_unreadable_key |= typer->has_unreadable_key;
    typer_finish(typer);
    forget_unmasked(landed, typer);
    sql_analyze(load->sql, layout->landing);
}

static void land_final(Landed *landed, Extract *extract)
{
    land_by_typer(landed, extract, landed->layout);
    landed->rows = layout_relation(landed->load, landed->layout, NULL, NULL);
}

static void land_in_place(Landed *landed, const Layout *raw, const char *query)
{
    Load *load = landed->load;
    Sql *sql = sql_about(load->sql, raw->landing);
    sql_set_verbatim(sql, "selection", query);
    LOAD_PHASE(load, "landing");
    landed->count = sql_make_table(sql, raw->landing, "{selection}");
    load->counts.read += landed->count;
    const gint64 ignored = in_place_ignore(landed->extract, raw);
    load->counts.filtered += ignored;
    landed->count -= ignored;
}

static void cleanse(Load *load)
{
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
        load->blame = load->step->source.place;
}

/* A row that was removed counts as filtered, unless one has been added for it. */
static void cleanse_and_count(Landed *landed, const Layout *raw)
{
    Load *load = landed->load;
    gboolean may_remove = FALSE;
    FOR_EACH (const Cleanse, statement, load->step->cleanses)
        may_remove |= !sql_starts_with(statement->sql, "UPDATE");
    if (may_remove && load->step->source.watermark)
        landed->cleansing = (Cleansing){.marks = marks_landed(landed), .rejects = rejects_count(load->rejects)};
    cleanse(load);
    const GPtrArray *counts =
        may_remove ? sql_rows(sql_about(load->sql, raw->landing),
                              "SELECT count(DISTINCT starload_place), count(*) - count(starload_place) FROM {table}")
                   : pool_array(load->sql->pool);
    FOR_EACH (SqlRow, row, counts) {
        load->counts.filtered += MAX(0, landed->count - text_integer(row[0]) - text_integer(row[1]));
        landed->cleansing.has_added_rows = text_integer(row[1]) > 0;
    }
    if (load->step->cleanses->len > 0)
        load->counts.filtered += in_place_ignore(landed->extract, raw);
}

static void check_raw_rows(Landed *landed, const Layout *raw)
{
    Load *load = landed->load;
    Sql *sql = sql_about(load->sql, raw->landing);
    const char *is_bad = NULL, *rows = in_place_rows(landed->extract, raw, landed->layout, &is_bad);
    sql_set_verbatim(sql, "is_read", rows ? is_bad : "1 = 1");
    Extract *again = extract_again(landed->extract, sql_text(sql, "SELECT {columns} FROM {table} WHERE {is_read}"),
                                   layout_headings(sql->pool, raw));
    if (!rows) {
        land_final(landed, again);
        return;
    }
    /* Only bad rows leave the warehouse, to be told what is wrong with them. */
    Typer *typer = typer_new(again, landed->layout, landed->layout, landed->presence.spared);
    g_autoptr(Pipeline) pipeline = pipeline_start(&typer->producer, FALSE);
    if (sql_ok(sql) && pipeline_next(pipeline, sql->error))
        sql_fail(sql, "a row that the warehouse finds bad reads well; this is a fault in starload");
    g_clear_pointer(&typer->reader, reader_free);
    landed->presence.has_unreadable_key |= typer->has_unreadable_key;
    landed->rows = rows;
    landed->count = load->step->cleanses->len > 0 ? G_MAXINT64 : landed->count;
}

/* A stage's own name is taken by its result, unless a <cleanse> needs it first. */
static Table *landing_table(const Load *load)
{
    if (load->step->table->kind == TABLE_STAGE && load->step->cleanses->len == 0)
        return sql_work_table(load->sql, "landing");
    Table *landing = table_new(load->sql->pool, load->step->name, TABLE_LANDING);
    FOR_EACH (const Cleanse, statement, load->step->cleanses)
        landing->needs_its_name |= !sql_starts_with(statement->sql, "UPDATE|DELETE|INSERT|MERGE|WITH");
    return landing;
}

static GPtrArray *unmapped_to_land(const Extract *extract)
{
    GPtrArray *headings = pool_array(extract->load->sql->pool);
    FOR_EACH (const Heading, heading, extract->headings)
        if (step_lands_column(extract->load->step, heading->name))
            array_add(headings, heading);
    return headings;
}

Landed *land_extract(Extract *extract, Table *table, Instant as_of, DescribeEasyRows easy_rows)
{
    Load *load = extract->load;
    const Sql *sql = load->sql;
    Landed *landed = POOL_NEW(sql->pool, Landed, 1);
    *landed = (Landed){.load = load, .table = table, .extract = extract, .as_of = as_of, .easy_rows = easy_rows};
    landed->layout = layout_final(load, table, NULL, sql_work_table(sql, "checked"));
    landed->gaps = gaps_find(landed);
    if (load->step->removes_missing || extract->recapture.is_due)
        landed->presence.spared = spool_new(sql->pool, landed->layout->key_count);

    const GPtrArray *others = unmapped_to_land(extract);
    const gboolean is_two_pass = load->step->cleanses->len > 0 || extract_is_in_warehouse(extract);
    const Layout *raw = is_two_pass ? layout_raw(load, landed->layout, others, landing_table(load)) : NULL;
    const char *query = raw && extract_is_in_warehouse(extract) ? in_place_landing(extract, raw) : NULL;
    if (!raw || (!query && load->step->cleanses->len == 0)) {
        landed->layout = layout_final(load, table, others, landing_table(load));
        landed->first_landing = landed->layout->landing;
        land_final(landed, extract);
    } else {
        landed->first_landing = raw->landing;
        if (load->masks)
            scratch_leave_no_trace(sql);
        if (query)
            land_in_place(landed, raw, query);
        else
            land_by_typer(landed, extract, raw);
        cleanse_and_count(landed, raw);
        check_raw_rows(landed, raw);
    }
    load->has_landed = TRUE;
    uuids_align_keys(landed, table);
    landed->presence.landed = landed->rows;
    return landed;
}
