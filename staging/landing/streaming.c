#include "staging/landing/refining.h"
#include "warehouse/sql/refiner.h"

typedef struct {
    Rejoined base;
    Typer *typer;
    Refiner *refiner;
    Batch *batch;
    size_t next_row;
} Streamed;

static gboolean is_row_by_row(Pool *pool, const Step *step)
{
    gboolean is_all = TRUE;
    FOR_EACH (const Cleanse, statement, step->cleanses)
        is_all = is_all && sql_is_row_by_row(pool, statement->sql);
    FOR_EACH (const RowRule, rule, step->rules)
        is_all = is_all && sql_is_row_by_row(pool, rule->condition);
    FOR_EACH (const Mapping, mapping, step->mappings)
        is_all = is_all && (!mapping->value || sql_is_row_by_row(pool, mapping->value));
    return is_all;
}

static gboolean take_batch(Streamed *streamed, GError **error)
{
    Typer *typer = streamed->typer;
    Refiner *refiner = streamed->refiner;
    batch_clear(streamed->batch);
    streamed->next_row = 0;
    if (!typer->producer.fill(&typer->producer, streamed->batch, error) || streamed->batch->rows == 0)
        return FALSE;
    if (refiner->take(refiner, streamed->batch, error))
        return TRUE;
    typer->blame = ((const Cleanse *)typer->extract->load->step->cleanses->pdata[refiner->statement])->place;
    return FALSE;
}

static const Value *next_refined(Rejoined *rejoined, GError **error)
{
    Streamed *streamed = (Streamed *)rejoined;
    for (;;) {
        const Value *row = streamed->batch->rows > 0 ? streamed->refiner->next(streamed->refiner, error) : NULL;
        if (row || *error || !take_batch(streamed, error))
            return row;
    }
}

static const Value *next_raw(Rejoined *rejoined, G_GNUC_UNUSED GError **error)
{
    Streamed *streamed = (Streamed *)rejoined;
    return streamed->next_row < streamed->batch->rows ? batch_row(streamed->batch, streamed->next_row++) : NULL;
}

Extract *streaming_start(const Landed *landed, Typer *raw)
{
    const Load *load = landed->load;
    const Sql *sql = load->sql;
    if (!is_row_by_row(sql->pool, load->step))
        return NULL;
    GPtrArray *statements = pool_array(sql->pool);
    FOR_EACH (const Cleanse, statement, load->step->cleanses)
        array_add(statements, sql_bare(sql->pool, statement->sql));
    const Narrow narrow = rejoining_narrow(load, raw->layout->landing);
    const Rejoining rejoining = rejoining_start(landed, raw->layout, sizeof(Streamed));
    Streamed *streamed = (Streamed *)rejoining.reader;
    Pool *pool = streamed->base.base.pool;
    streamed->base.next_refined = next_refined;
    streamed->base.next_raw = next_raw;
    streamed->typer = raw;
    streamed->batch = pool_own(pool, batch_new(raw->producer.width), (GDestroyNotify)batch_free);
    streamed->refiner =
        sql_ok(sql)
            ? warehouse_open_refiner(sql->warehouse, pool,
                                     &(RefinerPlan){narrow.table, narrow.positions, statements, rejoining.query})
            : NULL;
    return streamed->refiner ? rejoining.extract : NULL;
}
