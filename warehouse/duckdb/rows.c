/* The DuckDB back end: statements, and the rows of queries. */
#include "core/spool.h"
#include "core/sql_text.h"
#include "warehouse/duckdb/duckdb.h"

/* Rows come from the session until another statement needs it. The rest is then set aside. */
struct Cursor {
    Reader base;
    Duckdb *duckdb;
    DuckRows rows;
    Spool *rest;
    GError *error; /* that came of setting them aside */
    ValueSpace *spaces;
};

/* Calls duck_execute() or duck_advance(), so that an interrupt ends it. */
static gboolean watched(const Duckdb *duckdb, gboolean (*call)(DuckRows *, GError **), DuckRows *rows, GError **error)
{
    watch_set(duckdb->watch, TRUE);
    const gboolean is_done = call(rows, error);
    watch_set(duckdb->watch, FALSE);
    return is_done;
}

static gboolean advance(Cursor *cursor, GError **error)
{
    DuckRows *rows = &cursor->rows;
    if (rows->next < rows->size ? duck_advance(rows, error) : watched(cursor->duckdb, duck_advance, rows, error))
        return TRUE;
    cursor->duckdb->streaming = NULL;
    return *error && duckdb_explain(cursor->duckdb, error);
}

/* The row that is being read has to outlive its chunk. */
static void keep_fields(const Cursor *cursor)
{
    const Reader *reader = &cursor->base;
    for (guint i = 0; reader->line > 0 && i < reader->headings->len; i++)
        if (reader->fields[i].length > 0)
            reader->fields[i].text =
                pool_own(reader->pool, g_memdup2(reader->fields[i].text, reader->fields[i].length), g_free);
}

void duckdb_park(Duckdb *duckdb)
{
    Cursor *cursor = g_steal_pointer(&duckdb->streaming);
    if (!cursor)
        return;
    const guint width = cursor->base.headings->len;
    g_autofree Value *row = g_new(Value, width);
    keep_fields(cursor);
    cursor->rest = spool_new(cursor->base.pool, width);
    while (!cursor->error && advance(cursor, &cursor->error)) {
        for (guint i = 0; i < width; i++)
            row[i] = value_of_slice(duck_field(&cursor->rows, i));
        spool_add(cursor->rest, row, &cursor->error);
    }
    if (!cursor->error)
        spool_rewind(cursor->rest, &cursor->error);
    duck_end(&cursor->rows);
}

static gboolean next_row(Reader *reader, GError **error)
{
    Cursor *cursor = (Cursor *)reader;
    const Value *row = NULL;
    if (cursor->rest ? cursor->error || !(row = spool_next(cursor->rest, &cursor->error))
                     : cursor->duckdb->streaming != cursor || !advance(cursor, &cursor->error)) {
        if (cursor->error)
            g_propagate_error(error, g_error_copy(cursor->error));
        return FALSE;
    }
    for (guint i = 0; i < reader->headings->len; i++) {
        const Slice text = row ? (Slice){row[i].text, row[i].length} : duck_field(&cursor->rows, i);
        reader->fields[i] =
            (row ? row[i].kind == VALUE_NULL : !text.text)
                ? (Slice){0}
                : value_respell(((const Heading *)reader->headings->pdata[i])->type.kind, text, &cursor->spaces[i]);
    }
    reader->line++;
    return TRUE;
}

static void close_cursor(Reader *reader)
{
    Cursor *cursor = (Cursor *)reader;
    if (cursor->duckdb->streaming == cursor)
        cursor->duckdb->streaming = NULL;
    duck_end(&cursor->rows);
    g_clear_error(&cursor->error);
}

static Heading heading_of(const Duck *duck, DuckType *type)
{
    const DuckTypeKind kind = duck->get_type_id(type);
    switch (kind) {
    case DUCK_VARCHAR:
        return (Heading){.type = TYPE(TYPE_TEXT), .typing = TYPING_EXACT};
    case DUCK_BOOLEAN:
        return (Heading){.type = TYPE(TYPE_BOOLEAN), .typing = TYPING_EXACT};
    case DUCK_DECIMAL:
        return (Heading){.type = {TYPE_DECIMAL, duck->decimal_width(type), duck->decimal_scale(type)},
                         .typing = TYPING_EXACT};
    case DUCK_UBIGINT:
    case DUCK_HUGEINT: /* a sum of integers */
    case DUCK_UHUGEINT:
        return (Heading){.type = {TYPE_DECIMAL, MAX_DECIMAL_PRECISION, 0}, .typing = TYPING_NONE};
    case DUCK_FLOAT:
    case DUCK_DOUBLE:
        return (Heading){.type = TYPE(TYPE_FLOAT), .typing = kind == DUCK_DOUBLE ? TYPING_EXACT : TYPING_LOOSE};
    case DUCK_DATE:
        return (Heading){.type = TYPE(TYPE_DATE), .typing = TYPING_EXACT};
    case DUCK_TIMESTAMP:
    case DUCK_TIMESTAMP_S:
    case DUCK_TIMESTAMP_MS:
    case DUCK_TIMESTAMP_NS:
    case DUCK_TIMESTAMP_TZ:
        return (Heading){.type = TYPE(TYPE_TIMESTAMP),
                         .typing = kind == DUCK_TIMESTAMP_NS ? TYPING_LOOSE : TYPING_EXACT,
                         .is_utc = kind == DUCK_TIMESTAMP_TZ};
    default:
        return kind >= DUCK_TINYINT && kind <= DUCK_UINTEGER
                   ? (Heading){.type = TYPE(TYPE_INTEGER), .typing = TYPING_EXACT}
                   : (Heading){.type = TYPE(TYPE_TEXT), .typing = TYPING_LOOSE};
    }
}

/* Gives the query with every column as text. DuckDB writes no 0 before the point of a decimal that has no room for it.
 */
static const char *add_headings(Cursor *cursor, const char *sql)
{
    Reader *reader = &cursor->base;
    const Duck *duck = cursor->duckdb->session.duck;
    DuckStatement *statement = cursor->rows.statement;
    GPtrArray *texts = pool_array(reader->pool);
    for (guint i = 0; i < duck->prepared_statement_column_count(statement); i++) {
        char *name = duck->prepared_statement_column_name(statement, i);
        DuckType *type = duck->prepared_statement_column_logical_type(statement, i);
        const Heading like = heading_of(duck, type);
        reader_add_heading(reader, slice_of(name), like.type, like.typing)->is_utc = like.is_utc;
        const gboolean is_fraction = like.type.kind == TYPE_DECIMAL && like.type.scale == like.type.precision;
        array_add(texts, pool_printf(reader->pool,
                                     is_fraction ? "replace(CAST(#%u AS VARCHAR), '.', '0.')" : "CAST(#%u AS VARCHAR)",
                                     i + 1));
        duck->destroy_logical_type(&type);
        duck->free(name);
    }
    return pool_printf(reader->pool, "SELECT %s FROM (\n%s\n)", text_join(reader->pool, texts, ", "),
                       sql_bare(reader->pool, sql));
}

Reader *duckdb_query(Warehouse *warehouse, const char *sql, GError **error)
{
    Duckdb *duckdb = (Duckdb *)warehouse;
    duckdb_park(duckdb);
    g_autoptr(Reader) reader = reader_new(sizeof(Cursor));
    Cursor *cursor = (Cursor *)reader;
    cursor->duckdb = duckdb;
    cursor->rows.session = &duckdb->session;
    reader->close = close_cursor;
    const gboolean is_query =
        sql_starts_with(sql, "SELECT|WITH|VALUES|TABLE|FROM|SHOW|DESCRIBE|SUMMARIZE|(?:UN)?PIVOT");
    const gboolean is_prepared = is_query && duck_prepare(&cursor->rows, sql, error);
    if (!is_query ||
        (is_prepared && duckdb->session.duck->prepared_statement_type(cursor->rows.statement) != DUCK_SELECT)) {
        warehouse_fail_not_a_query(error);
        return NULL;
    }
    if (!is_prepared || !duck_prepare(&cursor->rows, add_headings(cursor, sql), error) ||
        !watched(duckdb, duck_execute, &cursor->rows, error)) {
        duckdb_explain(duckdb, error);
        return NULL;
    }
    reader_allot_fields(reader);
    cursor->spaces = POOL_NEW(reader->pool, ValueSpace, reader->headings->len);
    reader->is_utf8 = TRUE;
    reader->next = next_row;
    duckdb->streaming = cursor;
    return g_steal_pointer(&reader);
}

static gboolean ends_transaction(const char *sql)
{
    return g_str_equal(sql, "COMMIT") || g_str_equal(sql, "ROLLBACK");
}

gboolean duckdb_run_statement(Duckdb *duckdb, const char *sql, gint64 *changed, GError **error)
{
    const Duck *duck = duckdb->session.duck;
    g_auto(DuckRows) rows = {.session = &duckdb->session};
    g_autoptr(GError) failure = NULL;
    duckdb_park(duckdb);
    if (duck_prepare(&rows, sql, &failure) &&
        (ends_transaction(sql) ? duck_execute(&rows, &failure) : watched(duckdb, duck_execute, &rows, &failure))) {
        const DuckStatementKind kind = duck->prepared_statement_type(rows.statement);
        *changed = g_str_has_prefix(sql, "CREATE") ? -1 : (gint64)duck->rows_changed(&rows.result);
        while (kind == DUCK_SELECT && watched(duckdb, duck_advance, &rows, &failure))
            rows.next = rows.size;
        if (!failure)
            return TRUE;
    }
    g_propagate_error(error, g_steal_pointer(&failure));
    return duckdb_explain(duckdb, error);
}
