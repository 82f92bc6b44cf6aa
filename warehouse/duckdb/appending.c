/* Landing rows through DuckDB's appender, in DuckDB's own types. */
#include "core/instant.h"
#include "warehouse/duckdb/duckdb.h"

#include <string.h>

/* A decimal is an integer of the first size that has its digits. */
enum { DIGITS_IN_16_BITS = 4, DIGITS_IN_32_BITS = 9, DIGITS_IN_64_BITS = 18, DECIMAL_BASE = 10, HALF_BITS = 64 };

/* What the appender holds does not count towards `memory`, and the reader would have to wait while much is written. */
enum { MOST_BATCHES_HELD = 4 };

__extension__ typedef __int128 Wide;

typedef struct {
    guint64 lower;
    gint64 upper;
} Halves;

/* One column of a chunk. */
typedef struct {
    Type type;
    DuckVector *vector;
    gpointer data;
    guint64 *validity; /* NULL until it has a NULL */
} Filling;

struct Appending {
    char *table;
    TableKind kind;
    gint64 rows;
    int batches_held;
    DuckAppender *appender;
    DuckChunk *chunk;
};

static DuckChunk *chunk_for(const Duck *duck, const Table *table)
{
    static const DuckTypeKind kinds[] = {
        [TYPE_TEXT] = DUCK_VARCHAR,    [TYPE_INTEGER] = DUCK_BIGINT, [TYPE_FLOAT] = DUCK_DOUBLE,
        [TYPE_BOOLEAN] = DUCK_BOOLEAN, [TYPE_DATE] = DUCK_DATE,      [TYPE_TIMESTAMP] = DUCK_TIMESTAMP};
    const guint width = table->columns->len;
    g_autofree DuckType **types = g_new(DuckType *, width);
    for (guint i = 0; i < width; i++) {
        const Type type = ((const Column *)table->columns->pdata[i])->type;
        types[i] = type.kind == TYPE_DECIMAL ? duck->create_decimal_type((guint8)type.precision, (guint8)type.scale)
                                             : duck->create_logical_type(kinds[type.kind]);
    }
    DuckChunk *chunk = duck->create_data_chunk(types, width);
    for (guint i = 0; i < width; i++)
        duck->destroy_logical_type(&types[i]);
    return chunk;
}

/* The appender copies the text. */
static void put_text(DuckString *string, Slice text)
{
    *string = (DuckString){.inlined.length = (guint32)text.length};
    if (text.length <= DUCK_INLINED_BYTES) {
        memcpy(string->inlined.text, text.text, text.length);
        return;
    }
    memcpy(string->pointed.prefix, text.text, sizeof string->pointed.prefix);
    string->pointed.text = text.text;
}

/* FALSE unless it has just the type's fraction digits, and no more than its others. */
static gboolean put_decimal(gpointer data, size_t row, Type type, const Value *value)
{
    const char *at = value->text, *end = at + value->length, *point = memchr(at, '.', value->length);
    Wide number = 0;
    int digits = 0;
    for (; at < end && digits <= type.precision; at++) {
        if (*at < '0' || (number == 0 && *at == '0') || ++digits > type.precision)
            continue;
        number = number * DECIMAL_BASE + (*at - '0');
    }
    number = *value->text == '-' ? -number : number;
    if (type.precision <= DIGITS_IN_16_BITS)
        ((gint16 *)data)[row] = (gint16)number;
    else if (type.precision <= DIGITS_IN_32_BITS)
        ((gint32 *)data)[row] = (gint32)number;
    else if (type.precision <= DIGITS_IN_64_BITS)
        ((gint64 *)data)[row] = (gint64)number;
    else
        ((Halves *)data)[row] = (Halves){(guint64)number, (gint64)(number >> HALF_BITS)};
    return digits <= type.precision && (point ? end - point - 1 : 0) == type.scale;
}

static gboolean put_time(gpointer data, size_t row, TypeKind kind, const Value *value)
{
    Instant instant;
    if (!instant_read_stored((Slice){value->text, value->length}, &instant))
        return FALSE;
    if (kind == TYPE_DATE)
        ((gint32 *)data)[row] = (gint32)(instant_midnight(instant) / G_TIME_SPAN_DAY);
    else
        ((gint64 *)data)[row] = instant;
    return TRUE;
}

/* FALSE if the value is not in the form that the type's own have. */
static inline gboolean put(gpointer data, size_t row, Type type, const Value *value)
{
    switch (type.kind) {
    case TYPE_TEXT:
        if (value->kind >= VALUE_DECIMAL)
            put_text(&((DuckString *)data)[row], (Slice){value->text, value->length});
        return value->kind >= VALUE_DECIMAL;
    case TYPE_INTEGER:
        ((gint64 *)data)[row] = value->integer;
        return value->kind == VALUE_INTEGER;
    case TYPE_BOOLEAN:
        ((guint8 *)data)[row] = value->integer != 0;
        return value->kind == VALUE_INTEGER;
    case TYPE_FLOAT:
        ((double *)data)[row] = value->real;
        return value->kind == VALUE_REAL;
    case TYPE_DECIMAL:
        return value->kind == VALUE_DECIMAL && put_decimal(data, row, type, value);
    default:
        return value->kind == VALUE_TEXT && put_time(data, row, type.kind, value);
    }
}

/* As a server would read it. */
static gboolean put_by_text(Pool *pool, gpointer data, size_t row, const Column *column, const Value *value,
                            GError **error)
{
    const Spelling spelling = {.type = column->type};
    const Slice text = value_text(value, POOL_NEW(pool, ValueSpace, 1));
    ValueSpace space;
    Value typed;
    const ReadResult result = value_read(&spelling, text, &space, &typed);
    return (result < READ_MALFORMED && put(data, row, column->type, &typed)) ||
           FAIL(error, "%s cannot hold %s; this is a fault in starload", column->name, text_cite(pool, text));
}

static void put_null(const Duck *duck, Filling *filling, size_t row)
{
    if (!filling->validity) {
        duck->vector_ensure_validity_writable(filling->vector);
        filling->validity = duck->vector_get_validity(filling->vector);
    }
    filling->validity[row / DUCK_ROWS_PER_WORD] &= ~(G_GUINT64_CONSTANT(1) << row % DUCK_ROWS_PER_WORD);
}

static gboolean fill_chunk(const Duckdb *duckdb, Pool *pool, const Table *table, const Batch *part, GError **error)
{
    const Duck *duck = duckdb->session.duck;
    DuckChunk *chunk = duckdb->appending->chunk;
    const size_t width = part->width;
    Filling *fillings = POOL_NEW(pool, Filling, width);
    duck->data_chunk_reset(chunk);
    for (guint i = 0; i < width; i++) {
        DuckVector *vector = duck->data_chunk_get_vector(chunk, i);
        fillings[i] =
            (Filling){((const Column *)table->columns->pdata[i])->type, vector, duck->vector_get_data(vector), NULL};
    }
    const Value *value = part->values;
    for (size_t row = 0; row < part->rows; row++) {
        for (Filling *filling = fillings; filling < fillings + width; filling++, value++) {
            if (value->kind == VALUE_NULL)
                put_null(duck, filling, row);
            else if (!put(filling->data, row, filling->type, value) &&
                     !put_by_text(pool, filling->data, row, table->columns->pdata[filling - fillings], value, error))
                return FALSE;
        }
    }
    duck->data_chunk_set_size(chunk, part->rows);
    return TRUE;
}

static gboolean fail(Duckdb *duckdb, GError **error)
{
    duck_fail(duckdb->session.duck->appender_error(duckdb->appending->appender), error);
    return duckdb_explain(duckdb, error);
}

static gboolean start_appending(Duckdb *duckdb, const Table *table, GError **error)
{
    const Duck *duck = duckdb->session.duck;
    const gboolean is_staged = table->kind == TABLE_LANDING || table->kind == TABLE_STAGE;
    Destination to = {&duckdb->session, table->kind == TABLE_WORK ? "temp" : duckdb->catalog,
                      is_staged ? duckdb->file.base.options.staging : "main", table->name};
    if (!table->may_land_aside)
        duckdb_park(duckdb);
    else if (!aside_begin(duckdb, table, &to, error))
        return FALSE;
    duckdb->appending = g_new(Appending, 1);
    *duckdb->appending =
        (Appending){.table = g_strdup(table->name), .kind = table->kind, .chunk = chunk_for(duck, table)};
    return duck->appender_create_ext(to.session->connection, to.catalog, to.schema, to.table,
                                     &duckdb->appending->appender) == DUCK_SUCCESS ||
           fail(duckdb, error);
}

static gboolean write_held(Duckdb *duckdb, GError **error)
{
    duckdb->appending->batches_held = 0;
    return duckdb->session.duck->appender_flush(duckdb->appending->appender) == DUCK_SUCCESS || fail(duckdb, error);
}

gboolean duckdb_land(Warehouse *warehouse, const Table *table, const Batch *batch, GError **error)
{
    Duckdb *duckdb = (Duckdb *)warehouse;
    const Duck *duck = duckdb->session.duck;
    g_autoptr(Pool) pool = pool_new();
    const Appending *before = duckdb->appending;
    const gboolean goes_on = before && before->kind == table->kind && g_str_equal(before->table, table->name);
    if (!goes_on && !(duckdb_flush(warehouse, error) && start_appending(duckdb, table, error)))
        return FALSE;
    Appending *appending = duckdb->appending;
    for (size_t first = 0; first < batch->rows; first += duck->vector_size()) {
        const Batch part = {batch_row(batch, first), batch->width,
                            .rows = MIN(batch->rows - first, duck->vector_size())};
        if (!fill_chunk(duckdb, pool, table, &part, error))
            return FALSE;
        if (duck->append_data_chunk(appending->appender, appending->chunk) != DUCK_SUCCESS)
            return fail(duckdb, error);
    }
    appending->rows += (gint64)batch->rows;
    return ++appending->batches_held < MOST_BATCHES_HELD || write_held(duckdb, error);
}

void duckdb_stop_appending(Duckdb *duckdb)
{
    g_autofree Appending *appending = g_steal_pointer(&duckdb->appending);
    if (!appending)
        return;
    duckdb->session.duck->appender_destroy(&appending->appender);
    duckdb->session.duck->destroy_data_chunk(&appending->chunk);
    g_free(appending->table);
}

gboolean duckdb_flush(Warehouse *warehouse, GError **error)
{
    Duckdb *duckdb = (Duckdb *)warehouse;
    if (!duckdb->appending)
        return TRUE;
    const gint64 rows = duckdb->appending->rows;
    const gboolean is_written = write_held(duckdb, error);
    duckdb_stop_appending(duckdb);
    return is_written && aside_commit(duckdb, rows, error);
}
