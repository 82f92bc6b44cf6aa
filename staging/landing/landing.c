/* Brings an extract's rows into staging. Unless SQL refines them, that is one pass. If it does, the rows land raw,
 * are cleansed, and are then read again for their computed values, defaults and checks. */
#include "staging/landing/refining.h"
#include "staging/landing/traits.h"
#include "staging/landing/uuids.h"
#include "warehouse/writes/merge.h"

/* A source that fits one batch lands in staging, where an analyst can look at it, and so does one that SQL reads. */
static gboolean may_land_aside(const Typer *typer, const Batch *first)
{
    const Load *load = typer->extract->load;
    const Step *step = load->step;
    return typer->layout->landing->kind == TABLE_LANDING && !extract_is_in_warehouse(typer->extract) &&
           !step->landing_is_read_later && !step_refines_rows(step) && load_takes_shortcut(load, batch_is_full(first));
}

static void carry_rows(Landed *landed, Typer *typer)
{
    const Sql *sql = landed->load->sql;
    scratch_create(sql, typer->layout->landing);
    g_autoptr(Pipeline) pipeline = pipeline_new(&typer->producer, !extract_is_in_warehouse(typer->extract));
    landed->traits = typer->layout->is_final ? traits_start(landed) : NULL;
    gboolean is_first = TRUE;
    for (const Batch *batch; sql_ok(sql) && (batch = pipeline_next(pipeline, sql->error)); is_first = FALSE) {
        if (is_first)
            typer->layout->landing->may_land_aside = may_land_aside(typer, batch);
        if (landed->traits)
            traits_see(landed->traits, batch);
        scratch_land(sql, typer->layout->landing, batch);
        typer_report_progress(typer);
    }
}

/* Only SQL has made their keys those of erased members, or it has needed their values. */
static void forget_unmasked(const Landed *landed, const Typer *typer)
{
    const Sql *sql = landed->load->sql;
    if (typer->unmasked->len > 0)
        scratch_delete(sql, landed->first_landing,
                       pool_printf(sql->pool, "starload_place IN (%s)", text_join(sql->pool, typer->unmasked, ", ")));
}

static Typer *start_typer(const Landed *landed, Extract *extract, const Layout *layout)
{
    return typer_new(extract, layout, landed->layout, landed->presence.spared);
}

static void finish_typer(Landed *landed, Typer *typer)
{
    Load *load = landed->load;
    g_clear_pointer(&typer->reader, reader_free);
    load->counts.read += typer->extract->origin ? 0 : typer->read;
    load->counts.filtered += typer->ignored;
    landed->presence.has_unreadable_key |= typer->has_unreadable_key;
    typer_finish(typer);
    forget_unmasked(landed, typer);
}

static void land_by_typer(Landed *landed, Typer *typer)
{
    Load *load = landed->load;
    if (sql_ok(load->sql) && typer->layout->is_final && sifting_applies(landed, typer)) {
        sift_rows(landed, typer);
    } else if (sql_ok(load->sql)) {
        carry_rows(landed, typer);
        landed->count = typer->typed;
        landed->is_ascending = typer->is_ascending;
    }
    load->blame = typer->blame;
    finish_typer(landed, typer);
    scratch_analyze(load->sql, typer->layout->landing, landed->count);
}

static void land_final(Landed *landed, Typer *typer)
{
    land_by_typer(landed, typer);
    landed->traited_rows = landed->rows = layout_relation(landed->load, landed->layout, NULL, NULL);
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

static void check_raw_rows(Landed *landed, const Layout *raw)
{
    Load *load = landed->load;
    Sql *sql = sql_scope(load->sql);
    Readback readback = computing_describe(landed, raw, raw->landing->columns);
    sql_set_verbatim(sql, "refined", readback.relation);
    if (readback.columns->len > raw->landing->columns->len && in_place_is_possible(load)) {
        sql_make(sql, "refined", "SELECT * FROM {refined} s");
        readback.relation = sql_text(sql, "{refined}");
    }
    const char *is_bad = NULL, *rows = in_place_rows(landed->extract, raw, &readback, landed->layout, &is_bad);
    sql_set_verbatim(sql, "is_read", rows ? is_bad : "1 = 1");
    sql_set_list(sql, "read", readback.columns);
    Extract *again = extract_again(landed->extract, readback.headings);
    again->query = sql_text(sql, "SELECT {read} FROM {refined} s WHERE {is_read}");
    if (!rows) {
        land_final(landed, start_typer(landed, again, landed->layout));
        return;
    }
    /* Only bad rows leave the warehouse, to be told what is wrong with them. */
    Typer *typer = start_typer(landed, again, landed->layout);
    g_autoptr(Pipeline) pipeline = pipeline_new(&typer->producer, FALSE);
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
    landing->needs_its_name = !cleanses_are_all(load->step, "UPDATE|DELETE|INSERT|MERGE|WITH");
    return landing;
}

static GPtrArray *unmapped_to_land(const Extract *extract)
{
    static const Heading source_name = {.name = SOURCE_COLUMN};
    const Step *step = extract->load->step;
    GPtrArray *headings = pool_array(extract->load->sql->pool);
    FOR_EACH (const Heading, heading, extract->headings)
        if (step_lands_column(step, heading->name))
            array_add(headings, heading);
    if (((const Source *)step->sources->pdata[0])->name && name_index(step->sql_names, SOURCE_COLUMN) >= 0)
        array_add(headings, &source_name);
    return headings;
}

static void land_nothing(Landed *landed)
{
    scratch_create(landed->load->sql, landed->layout->landing);
    landed->rows = layout_relation(landed->load, landed->layout, NULL, NULL);
}

/* The rows that the sieve holds back take the raw ones' place in staging, with the watermark's column. */
static void land_rejoined(Landed *landed, Typer *raw)
{
    Load *load = landed->load;
    landed->layout = layout_final(load, landed->table, pool_array(load->sql->pool), landing_table(load));
    landed->first_landing = landed->layout->landing;
    Extract *streamed = streaming_start(landed, raw);
    Extract *rejoined = streamed || !sql_ok(load->sql) ? streamed : narrowing_run(landed, raw);
    if (!rejoined)
        return;
    Typer *typer = start_typer(landed, rejoined, landed->layout);
    typer->feeder = streamed ? raw : NULL;
    land_final(landed, typer);
    finish_typer(landed, raw);
    if (!streamed)
        return;
    load->blame = raw->blame;
    load->counts.filtered += raw->typed - typer->read;
}

/* A source that fits one batch lands whole, where an analyst can look at it. */
static void land_twice(Landed *landed, const Layout *raw, const char *query)
{
    Load *load = landed->load;
    Typer *typer = query ? NULL : start_typer(landed, landed->extract, raw);
    if (typer && sql_ok(load->sql) && rejoining_applies(landed) &&
        typer_has_rows(typer, load->shortcuts == SHORTCUTS_ON ? 1 : G_MAXSIZE, load->sql->error)) {
        land_rejoined(landed, typer);
        return;
    }
    landed->first_landing = raw->landing;
    if (load->masks)
        scratch_leave_no_trace(load->sql);
    if (typer)
        land_by_typer(landed, typer);
    else
        land_in_place(landed, raw, query);
    cleansing_run(landed, raw->landing);
    if (load->step->cleanses->len > 0)
        load->counts.filtered += in_place_ignore(landed->extract, raw);
    /* A file without rows may also be without the columns that an expression names. */
    if (landed->count > 0 || load->step->cleanses->len > 0 || query)
        check_raw_rows(landed, raw);
    else
        land_nothing(landed);
}

static Landed *land(Landed plan)
{
    Extract *extract = plan.extract;
    Load *load = plan.load = extract->load;
    const Sql *sql = load->sql;
    Landed *landed = POOL_NEW(sql->pool, Landed, 1);
    *landed = plan;
    landed->layout = layout_final(load, plan.table, NULL, sql_work_table(sql, "checked"));
    landed->gaps = gaps_find(landed);
    landed->presence.is_first = table_is_new(plan.table);
    if (load->step->removes_missing || extract_is_recaptured(extract))
        landed->presence.spared = spool_new(sql->pool, landed->layout->key_count);
    if (extract_parts(extract) == 0) {
        land_nothing(landed);
        landed->presence.landed = landed->rows;
        return landed;
    }
    const GPtrArray *others = unmapped_to_land(extract);
    const gboolean is_refined = step_refines_rows(load->step);
    const Layout *raw = is_refined || extract_is_in_warehouse(extract)
                            ? layout_raw(load, landed->layout, others, landing_table(load))
                            : NULL;
    const char *query = raw && extract_is_in_warehouse(extract) ? in_place_landing(extract, raw) : NULL;
    if (raw && (query || is_refined)) {
        land_twice(landed, raw, query);
    } else {
        landed->layout = layout_final(load, plan.table, others, landing_table(load));
        landed->first_landing = landed->layout->landing;
        land_final(landed, start_typer(landed, extract, landed->layout));
    }
    load->has_landed = TRUE;
    Traits keys;
    if (!traits_of(landed, landed->rows, table_columns(sql->pool, plan.table, ROLE_KEY), &keys) || keys.cases != 0)
        uuids_align_keys(landed, plan.table);
    landed->presence.landed = landed->rows;
    return landed;
}

Landed *land_extract(Extract *extract, Table *table, Instant as_of, DescribeEasyRows easy_rows)
{
    return land((Landed){.table = table, .extract = extract, .as_of = as_of, .easy_rows = easy_rows});
}

Landed *land_keys(Extract *extract, Table *table, const char *sought)
{
    return land((Landed){.table = table, .extract = extract, .as_of = LAST_INSTANT, .sought = sought});
}
