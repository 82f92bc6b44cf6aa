/* Landing through the warehouse's sieve, so that only the rows that need the rules land. */
#include "staging/landing/landed.h"
#include "staging/landing/sorter.h"
#include "warehouse/writes/images.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sieve.h"

typedef struct {
    Landed *landed;
    const Typer *typer;
    Sieve *sieve; /* NULL until the source has proved large */
    Batch *held_back;
    gboolean has_twins;
} Sifting;

gboolean sifting_applies(const Landed *landed)
{
    const Load *load = landed->load;
    return landed->easy_rows && load->shortcuts != SHORTCUTS_OFF && sieve_is_available(load->sql) &&
           !load->step->changes && !load->step->landing_is_read && !landed->table->adopted &&
           !extract_is_in_warehouse(landed->extract);
}

static int position_of(const Layout *layout, const char *input)
{
    for (guint i = 0; input && i < layout->fields->len; i++) {
        const Field *field = layout->fields->pdata[i];
        if (field->input && name_equal(field->input->name, input))
            return (int)i;
    }
    return -1;
}

static const Table *create_list(const Sql *sql, const char *name, const GPtrArray *columns)
{
    Table *table = sql_work_table(sql, name);
    table->columns = (GPtrArray *)columns;
    sql_create(sql, table);
    return table;
}

static Sieve *open_sieve(Landed *landed)
{
    const Load *load = landed->load;
    Sql *sql = sql_scope(load->sql);
    Table *table = landed->table;
    const GPtrArray *keys = table_columns(sql->pool, table, ROLE_KEY);
    const GPtrArray *columns = array_concat(sql->pool, keys, table_columns(sql->pool, table, ROLE_VALUE));
    EasyRows *easy = POOL_NEW(sql->pool, EasyRows, 1);
    landed->easy_rows(landed, easy);
    easy->literals[ROLE_RUN] = pool_printf(sql->pool, "%" G_GINT64_FORMAT, load->catalog->run);
    SievePlan plan = {.table = table,
                      .columns = pool_array(sql->pool),
                      .key_count = keys->len,
                      .is_current = easy->is_current,
                      .literals = table_keeps_images(sql, load->catalog, table) ? NULL : easy->literals};
    FOR_EACH (const Column, column, columns) {
        const Column *first = input_columns(sql->pool, load->catalog, table, column)->pdata[0];
        SieveColumn *sifted = POOL_NEW(sql->pool, SieveColumn, 1);
        *sifted = (SieveColumn){column, (size_t)position_of(landed->layout, first->name),
                                column->dimension ? catalog_find(load->catalog, column->dimension) : NULL,
                                position_of(landed->layout, column->at)};
        g_ptr_array_add(plan.columns, sifted);
    }
    const GPtrArray *noted = array_concat(sql->pool, keys, table_columns(sql->pool, table, ROLE_SURROGATE));
    if (load->step->removes_missing)
        landed->passed_over = plan.passed_over = create_list(sql, "passed_over", noted);
    if (plan.literals && easy->next_start) {
        plan.next_start = easy->next_start;
        landed->superseded = plan.superseded = create_list(sql, "superseded", noted);
    }
    return sieve_open(sql, &plan);
}

static void land_held_back(const Sifting *sifting)
{
    sql_land(sifting->landed->load->sql, sifting->landed->layout->landing, sifting->held_back);
    sifting->landed->count += (gint64)sifting->held_back->rows;
    batch_clear(sifting->held_back);
}

static void sift(Sifting *sifting, const Batch *batch)
{
    const Sql *sql = sifting->landed->load->sql;
    Batch *held_back = sifting->held_back;
    for (size_t i = 0, expected = 0; i < batch->rows && sql_ok(sql); i++) {
        if (i == expected && sifting->sieve)
            expected += sieve_expect(sifting->sieve, batch, i);
        const Value *row = batch_row(batch, i);
        const gboolean has_twin = row_has_twin(row, batch->width);
        if (!has_twin && sifting->sieve && !sieve_holds_back(sifting->sieve, row))
            continue;
        batch_add(held_back, row);
        if (has_twin)
            batch_row(held_back, held_back->rows - 1)[batch->width - 1].integer *= -1;
        sifting->has_twins |= has_twin;
        if (batch_is_full(held_back))
            land_held_back(sifting);
    }
    if (sifting->sieve)
        sieve_flush(sifting->sieve);
}

/* A source that fits one batch lands whole, where an analyst can look at it. */
static void sift_stream(Sifting *sifting, Sorter *sorter)
{
    const Load *load = sifting->landed->load;
    g_autoptr(Pipeline) pipeline = pipeline_start(sorter_producer(sorter), TRUE);
    for (const Batch *batch; sql_ok(load->sql) && (batch = pipeline_next(pipeline, load->sql->error));) {
        typer_report_progress(sifting->typer);
        if (sorter_takes(sorter, batch, load->sql->error))
            continue;
        if (!sifting->sieve && (load->shortcuts == SHORTCUTS_ON || batch_is_full(batch)))
            sifting->sieve = open_sieve(sifting->landed);
        sift(sifting, batch);
    }
}

void sift_rows(Landed *landed, Typer *typer)
{
    Load *load = landed->load;
    g_autoptr(Batch) held_back = batch_new(typer->producer.width);
    Sifting sifting = {.landed = landed, .typer = typer, .held_back = held_back};
    Sorter *sorter = sorter_new(typer);
    sift_stream(&sifting, sorter);
    if (sql_ok(load->sql) && !typer->is_ascending) {
        if (sifting.sieve)
            sieve_restart(sifting.sieve);
        batch_clear(held_back);
        landed->count = 0;
        LOAD_PHASE(load, "sorting");
        sorter_begin_again(sorter, load->sql->error);
        sift_stream(&sifting, sorter);
    }
    sorter_close(sorter);
    land_held_back(&sifting);
    landed->is_ascending = !sifting.has_twins;
    if (!sifting.sieve)
        return;
    const Sifted sifted = sieve_finish(sifting.sieve);
    Progress *progress = &landed->table->progress;
    landed->sifted_in = sifted.inserted;
    load->counts.inserted += sifted.inserted;
    progress->latest_fact = MAX(progress->latest_fact, sifted.latest);
    progress->high_key += table_is_dimension(landed->table) ? sifted.inserted : 0;
    if (sifted.inserted > 0)
        images_skip(landed->table);
}
