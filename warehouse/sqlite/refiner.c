/* The refiner: a connection to no file, in which a virtual table shows the batch as a stored table would. */
#include "warehouse/sqlite/sqlite.h"

#include <math.h>
#include <stdio.h>

/* From here on, a float is no longer stored as an integer. */
static const double BEYOND_INTEGERS = 0x1p63;

typedef struct {
    Refiner base;
    Sqlite aside;
    sqlite3_vtab vtab;
    const char *declaration;
    TypeKind *types;
    const size_t *positions;
    GPtrArray *statements; /* and then the query */
    Batch *batch;
    GArray *removed;     /* a byte for each row */
    GStringChunk *texts; /* that the statements have put into the batch */
    Value *results;
} SqliteRefiner;

typedef struct {
    sqlite3_vtab_cursor base;
    SqliteRefiner *refiner;
    size_t row;
} Scan;

static SqliteRefiner *refiner_of(sqlite3_vtab *vtab)
{
    return (SqliteRefiner *)((char *)vtab - G_STRUCT_OFFSET(SqliteRefiner, vtab));
}

static int connect_table(sqlite3 *db, void *context, G_GNUC_UNUSED int count, G_GNUC_UNUSED const char *const *words,
                         sqlite3_vtab **vtab, G_GNUC_UNUSED char **message)
{
    SqliteRefiner *refiner = context;
    *vtab = &refiner->vtab;
    return sqlite3_declare_vtab(db, refiner->declaration);
}

static int plan_scan(G_GNUC_UNUSED sqlite3_vtab *vtab, G_GNUC_UNUSED sqlite3_index_info *plan)
{
    return SQLITE_OK;
}

static int leave_table(G_GNUC_UNUSED sqlite3_vtab *vtab)
{
    return SQLITE_OK;
}

static int open_scan(sqlite3_vtab *vtab, sqlite3_vtab_cursor **cursor)
{
    Scan *scan = g_new0(Scan, 1);
    scan->refiner = refiner_of(vtab);
    *cursor = &scan->base;
    return SQLITE_OK;
}

static int close_scan(sqlite3_vtab_cursor *cursor)
{
    g_free(cursor);
    return SQLITE_OK;
}

static int has_ended(sqlite3_vtab_cursor *cursor)
{
    const Scan *scan = (const Scan *)cursor;
    return scan->row >= scan->refiner->batch->rows;
}

static int move_to(Scan *scan, size_t row)
{
    for (scan->row = row; !has_ended(&scan->base) && scan->refiner->removed->data[scan->row];)
        scan->row++;
    return SQLITE_OK;
}

static int start_scan(sqlite3_vtab_cursor *cursor, G_GNUC_UNUSED int plan, G_GNUC_UNUSED const char *plan_text,
                      G_GNUC_UNUSED int count, G_GNUC_UNUSED sqlite3_value **values)
{
    return move_to((Scan *)cursor, 0);
}

static int step_scan(sqlite3_vtab_cursor *cursor)
{
    return move_to((Scan *)cursor, ((Scan *)cursor)->row + 1);
}

/* A stored table keeps a number as its column's type would have it, and a virtual one has to do so itself. */
static int give_value(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
    const Scan *scan = (const Scan *)cursor;
    const Value *value = &batch_row(scan->refiner->batch, scan->row)[scan->refiner->positions[column]];
    const gboolean is_float = scan->refiner->types[column] == TYPE_FLOAT;
    if (value->kind == VALUE_NULL || sqlite3_vtab_nochange(context))
        return SQLITE_OK;
    if (value->kind == VALUE_TEXT)
        sqlite3_result_text(context, value->text, (int)value->length, SQLITE_STATIC);
    else if (value->kind == VALUE_INTEGER && !is_float)
        sqlite3_result_int64(context, value->integer);
    else if (!is_float && fabs(value->real) < BEYOND_INTEGERS && (double)(gint64)value->real == value->real)
        sqlite3_result_int64(context, (gint64)value->real);
    else
        sqlite3_result_double(context, value->kind == VALUE_INTEGER ? (double)value->integer : value->real);
    return SQLITE_OK;
}

static int give_row_number(sqlite3_vtab_cursor *cursor, sqlite3_int64 *number)
{
    *number = (sqlite3_int64)((const Scan *)cursor)->row;
    return SQLITE_OK;
}

static Value take_value(const SqliteRefiner *refiner, sqlite3_value *given, TypeKind type)
{
    const gboolean is_text = type == TYPE_TEXT || type_is_time(TYPE(type));
    const int storage = is_text ? sqlite3_value_type(given) : sqlite3_value_numeric_type(given);
    if (storage == SQLITE_NULL || (!is_text && (storage == SQLITE_INTEGER || storage == SQLITE_FLOAT)))
        return sqlite_value(given, TYPE(TYPE_INTEGER));
    const char *text = (const char *)sqlite3_value_text(given);
    const int length = sqlite3_value_bytes(given);
    return value_of_slice((Slice){g_string_chunk_insert_len(refiner->texts, text ? text : "", length), (size_t)length});
}

/* The values are the row's number and, unless it is deleted, that again and then its columns. */
static int write_row(sqlite3_vtab *vtab, int count, sqlite3_value **values, G_GNUC_UNUSED sqlite3_int64 *number)
{
    const SqliteRefiner *refiner = refiner_of(vtab);
    const size_t row = (size_t)sqlite3_value_int64(values[0]);
    refiner->removed->data[row] = (char)(count == 1);
    for (int column = 0; column + 2 < count; column++)
        if (!sqlite3_value_nochange(values[column + 2]))
            batch_row(refiner->batch, row)[refiner->positions[column]] =
                take_value(refiner, values[column + 2], refiner->types[column]);
    return SQLITE_OK;
}

static const sqlite3_module BATCH_MODULE = {.xCreate = connect_table,
                                            .xConnect = connect_table,
                                            .xBestIndex = plan_scan,
                                            .xDisconnect = leave_table,
                                            .xDestroy = leave_table,
                                            .xOpen = open_scan,
                                            .xClose = close_scan,
                                            .xFilter = start_scan,
                                            .xNext = step_scan,
                                            .xEof = has_ended,
                                            .xColumn = give_value,
                                            .xRowid = give_row_number,
                                            .xUpdate = write_row};

static gboolean take(Refiner *base, Batch *batch, GError **error)
{
    SqliteRefiner *refiner = (SqliteRefiner *)base;
    refiner->batch = batch;
    g_array_set_size(g_array_set_size(refiner->removed, 0), (guint)batch->rows);
    g_string_chunk_clear(refiner->texts);
    for (base->statement = 0; base->statement + 1 < refiner->statements->len; base->statement++) {
        sqlite3_stmt *statement = refiner->statements->pdata[base->statement];
        sqlite3_step(statement);
        if (sqlite3_reset(statement) != SQLITE_OK)
            return sqlite_fail(&refiner->aside, error);
    }
    sqlite3_reset(refiner->statements->pdata[base->statement]);
    return TRUE;
}

static const Value *next(Refiner *base, GError **error)
{
    const SqliteRefiner *refiner = (const SqliteRefiner *)base;
    sqlite3_stmt *query = refiner->statements->pdata[base->statement];
    if (!sqlite_step(&refiner->aside, query, error))
        return NULL;
    for (int i = sqlite3_column_count(query); i-- > 0;)
        refiner->results[i] = sqlite_column(query, i, TYPE(TYPE_INTEGER));
    return refiner->results;
}

static void close_refiner(SqliteRefiner *refiner)
{
    FOR_EACH (sqlite3_stmt, statement, refiner->statements)
        sqlite3_finalize(statement);
    sqlite3_close(refiner->aside.db);
    g_string_chunk_free(refiner->texts);
    g_array_unref(refiner->removed);
}

static void describe_table(SqliteRefiner *refiner, const Warehouse *warehouse, Pool *pool, const Table *table)
{
    GPtrArray *columns = pool_array(pool);
    FOR_EACH (const Column, column, table->columns) {
        refiner->types[columns->len] = column->type.kind;
        array_add(columns, pool_printf(pool, "%s %s", warehouse_quote(warehouse, pool, column->name),
                                       warehouse_type_name(warehouse, pool, column->type)));
    }
    refiner->declaration = pool_printf(pool, "CREATE TABLE batch (%s)", text_join(pool, columns, ", "));
}

static gboolean prepare(const SqliteRefiner *refiner, const Warehouse *warehouse, Pool *pool, const char *sql)
{
    sqlite3_stmt *statement = sqlite_prepare(&refiner->aside, sql, NULL);
    g_ptr_array_add(refiner->statements, statement);
    if (statement && warehouse->options.show_sql)
        warehouse->options.show_sql(pool_printf(pool, "-- For each batch of rows, as it is read:\n%s", sql));
    return statement != NULL;
}

Refiner *sqlite_open_refiner(const Warehouse *warehouse, Pool *pool, const RefinerPlan *plan)
{
    SqliteRefiner *refiner = POOL_NEW(pool, SqliteRefiner, 1);
    *refiner =
        (SqliteRefiner){.base = {take, next, 0},
                        .aside = {.file.path = ((const WarehouseFile *)warehouse)->path, .unlocked = pool_array(pool)},
                        .types = POOL_NEW(pool, TypeKind, plan->table->columns->len),
                        .positions = plan->positions,
                        .statements = pool_array(pool),
                        .removed = g_array_new(FALSE, TRUE, 1),
                        .texts = g_string_chunk_new(BUFSIZ)};
    pool_own(pool, refiner, (GDestroyNotify)close_refiner);
    describe_table(refiner, warehouse, pool, plan->table);
    const char *setting_up = pool_printf(pool, "ATTACH ':memory:' AS %s; CREATE VIRTUAL TABLE %s USING starload_batch",
                                         warehouse->staging_schema, warehouse_table_name(warehouse, pool, plan->table));
    if (sqlite3_open_v2(":memory:", &refiner->aside.db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
            SQLITE_OK ||
        sqlite3_create_module(refiner->aside.db, "starload_batch", &BATCH_MODULE, refiner) != SQLITE_OK ||
        sqlite3_exec(refiner->aside.db, setting_up, NULL, NULL, NULL) != SQLITE_OK)
        return NULL;
    sqlite_set_language(refiner->aside.db);
    FOR_EACH (const char, statement, plan->statements)
        if (!prepare(refiner, warehouse, pool, statement))
            return NULL;
    if (!prepare(refiner, warehouse, pool, plan->query))
        return NULL;
    refiner->results =
        POOL_NEW(pool, Value, (size_t)sqlite3_column_count(refiner->statements->pdata[plan->statements->len]));
    return &refiner->base;
}
