/* Copies tables, with their state, from another warehouse of any kind. */
#include "warehouse/writes/schema.h"
#include "warehouse/writes/write.h"

typedef struct {
    const Sql *sql;
    const Original *original;
    const Table *owner; /* the copy */
} Transfer;

/* The definition of an adopted table has only the columns that its step writes. */
static Table *as_it_stands(const Original *original, const Table *table)
{
    if (!table->adopted)
        return table_whole(original->sql->pool, table);
    const Sql *sql = sql_about(original->sql, table);
    const GPtrArray *headings = sql_headings(sql, sql_text(sql, "SELECT * FROM {table}"));
    Table *whole = table_new(sql->pool, table->name, table->kind);
    FOR_EACH (const Heading, heading, headings)
        table_add(sql->pool, whole, heading->name, heading->type, ROLE_VALUE);
    return whole;
}

static void create_copy(const Sql *sql, Catalog *catalog, const Original *original, const Table *table)
{
    if (table->adopted) {
        sql_create(sql, as_it_stands(original, table));
        array_add(catalog->existing, table->name);
    }
    Table *copy = catalog_create(sql, catalog, table);
    if (copy)
        copy->past = (Past){.keep = table->past.keep,
                            .is_replaced = table->past.is_replaced,
                            .oldest = catalog->run,
                            .start = PAST_COPIED,
                            .holds_erased = table->past.holds_erased};
}

void catalog_create_copies(const Sql *sql, Catalog *catalog, const Original *original, const GPtrArray *tables)
{
    FOR_EACH (const Table, table, tables)
        create_copy(sql, catalog, original, table);
}

/* A shared table has its owner's id, and the ledger has paths. */
static void rehome(const Transfer *transfer, const Table *part, Value *row)
{
    const Column *path = table_find(part, "path");
    row[0] = value_of_integer(transfer->owner->id);
    if (!path)
        return;
    Pool *pool = transfer->sql->pool;
    Value *value = &row[table_position(part, path) - 1];
    const char *stored = pool_take(pool, g_strndup(value->text, value->length));
    *value = value_of_text(warehouse_relative_path(
        transfer->sql->warehouse, warehouse_absolute_path(transfer->original->sql->warehouse, pool, stored)));
}

static gboolean read_row(const Transfer *transfer, const Table *part, const Reader *reader, Value *row,
                         ValueSpace *spaces)
{
    const Sql *sql = transfer->sql;
    Spelling spelling = {.decimal_digits = warehouse_dialect(sql->warehouse)->decimal_digits};
    for (guint i = 0; i < part->columns->len; i++) {
        const Column *column = part->columns->pdata[i];
        spelling.type = column->type;
        const ReadResult result = value_read(&spelling, reader->fields[i], &spaces[i], &row[i]);
        if (result == READ_OK)
            continue;
        sql_fail(
            sql, "%s of %s cannot be copied: %s", column->name, transfer->owner->name,
            value_explain(sql->pool, &spelling, reader->fields[i], result == READ_ROUNDED ? READ_TOO_PRECISE : result));
        return FALSE;
    }
    if (part->is_shared)
        rehome(transfer, part, row);
    return TRUE;
}

/* `from` and `to` have the same columns. */
static gint64 carry(const Transfer *transfer, const Table *from, const Table *to)
{
    const Sql *sql = transfer->sql, *reading = past_scope(transfer->original->sql, from);
    const guint width = to->columns->len;
    Value *row = POOL_NEW(sql->pool, Value, width);
    ValueSpace *spaces = POOL_NEW(sql->pool, ValueSpace, width);
    g_autoptr(Batch) batch = batch_new(width);
    g_autoptr(Reader) reader = sql_query(reading, "SELECT {columns} FROM {table} a WHERE {is_own}");
    gint64 count = 0;
    for (; sql_next(reading, reader) && read_row(transfer, to, reader, row, spaces); count++) {
        batch_add(batch, row);
        if (batch_is_full(batch)) {
            sql_land(sql, to, batch);
            batch_clear(batch);
        }
    }
    sql_land(sql, to, batch);
    return count;
}

gint64 catalog_fill_copy(const Sql *sql, const Catalog *catalog, const Original *original, const Table *table)
{
    Pool *pool = sql->pool;
    const Transfer transfer = {sql, original, catalog_find(catalog, table->name)};
    const Table *copy = transfer.owner;
    Table *whole = as_it_stands(original, table);
    whole->takes_typed_rows = TRUE;
    if (!sql_ok(sql))
        return 0;
    if (!copy->adopted)
        sql_suspend_keys(sql, copy);
    const gint64 count = carry(&transfer, whole, whole);
    if (!copy->adopted)
        sql_resume_keys(sql, copy);
    sql_analyze(sql, whole);
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (side_exists(original->catalog, table, side))
            carry(&transfer, side_table(pool, original->catalog, table, side), side_provide(sql, catalog, copy, side));
    for (State state = 0; state < STATE_COUNT; state++)
        if (state_is_owned(state))
            carry(&transfer, state_of(pool, table, state), state_of(pool, copy, state));
    return count;
}
