/* Most of the cost of SQL on landed rows is in landing them and reading them back. So only the columns that it names
 * land. The whole rows wait in a spool, and are joined again with what the SQL has left, in the order of their places.
 */
#include "staging/landing/landed.h"
#include "warehouse/writes/merge.h"

struct Narrowing {
    const Landed *landed;
    const Layout *raw;
    Table *table;
    size_t *positions; /* of its columns, in a raw row */
    Batch *narrowed;
    Spool *whole;
};

typedef struct {
    Reader base;
    Spool *whole, *refined;
    size_t raw_width, refined_width;
    size_t *positions; /* of a refined row's fields among the reader's; the first is the place */
    ValueSpace *spaces;
} Rejoined;

/* Any other statement may add rows, or need the columns without naming them. */
gboolean narrowing_applies(const Landed *landed)
{
    const Load *load = landed->load;
    const Step *step = load->step;
    FOR_EACH (const Cleanse, statement, step->cleanses)
        if (sql_assigns(load->sql->pool, statement->sql, PLACE_COLUMN.name))
            return FALSE;
    return load->shortcuts != SHORTCUTS_OFF && sieve_is_available(load->sql) &&
           cleanses_are_all(step, "UPDATE|DELETE") && !step->landing_is_read_later && !step->landing_is_read_whole &&
           !load->masks && !extract_is_in_warehouse(landed->extract);
}

Narrowing *narrowing_start(const Landed *landed, const Layout *raw)
{
    const Sql *sql = landed->load->sql;
    const GPtrArray *columns = raw->landing->columns;
    Narrowing *narrowing = POOL_NEW(sql->pool, Narrowing, 1);
    *narrowing = (Narrowing){landed,
                             raw,
                             table_new(sql->pool, raw->landing->name, raw->landing->kind),
                             POOL_NEW(sql->pool, size_t, columns->len),
                             NULL,
                             spool_new(sql->pool, columns->len)};
    GPtrArray *named = narrowing->table->columns;
    for (guint i = 0; i < columns->len; i++) {
        Column *column = columns->pdata[i];
        if (i + 1 < columns->len && name_index(landed->load->step->sql_names, column->name) < 0)
            continue;
        narrowing->positions[named->len] = i;
        g_ptr_array_add(named, column);
    }
    narrowing->narrowed = pool_own(sql->pool, batch_new(named->len), (GDestroyNotify)batch_free);
    scratch_create(sql, narrowing->table);
    return narrowing;
}

/* The narrow rows borrow their text from the batch. */
void narrowing_land(const Narrowing *narrowing, const Batch *batch)
{
    const Sql *sql = narrowing->landed->load->sql;
    Batch *narrowed = narrowing->narrowed;
    for (size_t i = 0; i < batch->rows && sql_ok(sql); i++) {
        const Value *row = batch_row(batch, i);
        for (size_t column = 0; column < narrowed->width; column++)
            batch_row(narrowed, i)[column] = row[narrowing->positions[column]];
        spool_add(narrowing->whole, row, sql->error);
    }
    narrowed->rows = batch->rows;
    scratch_land(sql, narrowing->table, narrowed);
}

/* The place, and the columns that a <cleanse> sets. */
static GPtrArray *columns_to_read_back(const Narrowing *narrowing)
{
    const Load *load = narrowing->landed->load;
    GPtrArray *columns = pool_array(load->sql->pool);
    g_ptr_array_add(columns, table_find(narrowing->table, PLACE_COLUMN.name));
    FOR_EACH (Column, column, narrowing->table->columns)
        FOR_EACH (const Cleanse, statement, load->step->cleanses)
            if (sql_assigns(load->sql->pool, statement->sql, column->name) && !g_ptr_array_find(columns, column, NULL))
                g_ptr_array_add(columns, column);
    return columns;
}

/* Through a spool, so that the warehouse is free for the sieve while the rows are typed. */
static Spool *read_back(const Load *load, const Readback *readback)
{
    Sql *sql = sql_scope(load->sql);
    const size_t width = readback->columns->len;
    Spool *spool = spool_new(sql->pool, width);
    Value *row = POOL_NEW(sql->pool, Value, width);
    sql_set_verbatim(sql, "refined", readback->relation);
    sql_set_list(sql, "read", readback->columns);
    g_autoptr(Reader) reader = sql_query(sql, "SELECT {read} FROM {refined} s");
    while (sql_next(sql, reader)) {
        row[0] = value_of_integer(0);
        number_read_integer(reader->fields[0], NUMBERS_PLAIN, &row[0].integer);
        for (size_t i = 1; i < width; i++)
            row[i] = value_of_slice(reader->fields[i]);
        spool_add(spool, row, sql->error);
    }
    if (sql_ok(sql))
        spool_rewind(spool, sql->error);
    return spool;
}

static gboolean next_row(Reader *reader, GError **error)
{
    const Rejoined *rejoined = (const Rejoined *)reader;
    const Value *refined = spool_next(rejoined->refined, error);
    if (!refined)
        return FALSE;
    do
        reader->values = spool_next(rejoined->whole, error);
    while (reader->values && reader->values[rejoined->raw_width - 1].integer != refined[0].integer);
    if (!reader->values)
        return !*error && FAIL(error, "the cleansed rows have come back out of order; this is a fault in starload");
    for (size_t i = 0; i < rejoined->raw_width; i++)
        reader->fields[i] = value_text(&reader->values[i], &rejoined->spaces[i]);
    for (size_t i = 1; i < rejoined->refined_width; i++)
        reader->fields[rejoined->positions[i]] = value_text(&refined[i], NULL);
    return TRUE;
}

Extract *narrowing_rejoin(const Narrowing *narrowing, const Layout *final)
{
    const Landed *landed = narrowing->landed;
    const Sql *sql = landed->load->sql;
    const Table *whole = narrowing->raw->landing;
    const GPtrArray *columns = columns_to_read_back(narrowing);
    const Readback readback = computing_describe(landed, narrowing->raw, columns);
    Extract *extract = extract_again(landed->extract, layout_headings(sql->pool, narrowing->raw));
    Reader *reader = extract->reader = reader_new(sizeof(Rejoined));
    Rejoined *rejoined = (Rejoined *)reader;
    rejoined->whole = narrowing->whole;
    rejoined->refined = read_back(landed->load, &readback);
    rejoined->raw_width = whole->columns->len;
    rejoined->refined_width = readback.columns->len;
    rejoined->positions = POOL_NEW(reader->pool, size_t, readback.columns->len);
    rejoined->spaces = POOL_NEW(reader->pool, ValueSpace, whole->columns->len);
    for (guint i = 0; i < readback.columns->len; i++) {
        rejoined->positions[i] =
            i < columns->len ? table_position(whole, columns->pdata[i]) - 1 : extract->headings->len;
        if (i >= columns->len)
            g_ptr_array_add(extract->headings, readback.headings->pdata[i]);
    }
    reader->headings = extract->headings;
    reader->next = next_row;
    reader_allot_fields(reader);
    layout_find_unchanged(final, narrowing->raw, column_names(sql->pool, columns));
    if (sql_ok(sql))
        spool_rewind(narrowing->whole, sql->error);
    return extract;
}
