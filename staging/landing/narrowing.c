#include "staging/landing/refining.h"

/* Both kinds of row wait in spools, so that the warehouse is free for the sieve while they are typed. */
typedef struct {
    Rejoined base;
    Spool *raw, *refined;
} Spooled;

/* The narrow rows borrow their text from the whole ones. */
static void land_narrow(Typer *typer, Narrow columns, Spool *whole)
{
    const Sql *sql = typer->extract->load->sql;
    g_autoptr(Batch) narrow = batch_new(columns.table->columns->len);
    g_autoptr(Pipeline) pipeline = pipeline_new(&typer->producer, TRUE);
    for (const Batch *batch; sql_ok(sql) && (batch = pipeline_next(pipeline, sql->error));) {
        for (narrow->rows = 0; narrow->rows < batch->rows && sql_ok(sql); narrow->rows++) {
            const Value *row = batch_row(batch, narrow->rows);
            for (size_t column = 0; column < narrow->width; column++)
                batch_row(narrow, narrow->rows)[column] = row[columns.positions[column]];
            spool_add(whole, row, sql->error);
        }
        scratch_land(sql, columns.table, narrow);
        typer_report_progress(typer);
    }
}

static Spool *read_back(const Load *load, const Rejoining *rejoining)
{
    Sql *sql = sql_scope(load->sql);
    const size_t width = rejoining->reader->refined_width;
    Spool *spool = spool_new(sql->pool, width);
    Value *row = POOL_NEW(sql->pool, Value, width);
    sql_set_verbatim(sql, "query", rejoining->query);
    g_autoptr(Reader) reader = sql_query(sql, "{query}");
    while (sql_next(sql, reader)) {
        row[0] = value_of_integer(0);
        number_read_integer(reader->fields[0], NUMBERS_PLAIN, &row[0].integer);
        for (size_t i = 1; i < width; i++)
            row[i] = value_of_slice(reader->fields[i]);
        spool_add(spool, row, sql->error);
    }
    return spool;
}

static const Value *next_refined(Rejoined *rejoined, GError **error)
{
    return spool_next(((Spooled *)rejoined)->refined, error);
}

static const Value *next_raw(Rejoined *rejoined, GError **error)
{
    return spool_next(((Spooled *)rejoined)->raw, error);
}

Extract *narrowing_run(Landed *landed, Typer *raw)
{
    Load *load = landed->load;
    const Sql *sql = load->sql;
    const Narrow narrow = rejoining_narrow(load, raw->layout->landing);
    Spool *whole = spool_new(sql->pool, raw->producer.width);
    land_narrow(raw, narrow, whole);
    landed->count = raw->typed;
    load->blame = raw->blame;
    cleansing_run(landed, narrow.table);
    const Rejoining rejoining = rejoining_start(landed, raw->layout, sizeof(Spooled));
    Spooled *spooled = (Spooled *)rejoining.reader;
    spooled->base.next_refined = next_refined;
    spooled->base.next_raw = next_raw;
    spooled->raw = whole;
    spooled->refined = read_back(load, &rejoining);
    if (sql_ok(sql) && spool_rewind(whole, sql->error))
        spool_rewind(spooled->refined, sql->error);
    return rejoining.extract;
}
