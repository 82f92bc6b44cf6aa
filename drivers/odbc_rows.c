/* Fetching a source's rows as text. No reported size is trusted. Columns are read in order and unbound, as the
 * strictest drivers demand, unless the driver is known to read a bound column again when its value was cut. */
#include "drivers/odbc_session.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 1024, FIRST_TEXT_SIZE = 256, LONGEST_CHARACTER = 4 };

/* psqlodbc holds a whole result in memory, and its own cursor mode crashes when the connection drops. */
static const char FETCH_MORE[] = "FETCH 4000 FROM starload";

static void free_text(GString *text)
{
    g_string_free(text, TRUE);
}

static Typing type_column(const Odbc *odbc, SQLSMALLINT code, const char *declared, Type decimal, Type *type)
{
    *type = TYPE(TYPE_TEXT);
    if (odbc->engine == ENGINE_SQLITE)
        return type_from_declaration(declared, type) ? TYPING_LOOSE : TYPING_NONE;
    if (code == SQL_BIT || name_equal(declared, "bool"))
        *type = TYPE(TYPE_BOOLEAN);
    else if (name_equal(declared, "money"))
        *type = (Type){TYPE_DECIMAL, 19, 4};
    else if (code == SQL_TINYINT || code == SQL_SMALLINT || code == SQL_INTEGER || code == SQL_BIGINT)
        *type = TYPE(TYPE_INTEGER);
    else if (code == SQL_REAL || code == SQL_FLOAT || code == SQL_DOUBLE)
        *type = TYPE(TYPE_FLOAT);
    else if (code == SQL_DECIMAL || code == SQL_NUMERIC)
        *type = decimal;
    else if (code == SQL_TYPE_DATE)
        *type = TYPE(TYPE_DATE);
    else if (code == SQL_TYPE_TIMESTAMP || name_equal(declared, "datetimeoffset"))
        *type = TYPE(TYPE_TIMESTAMP);
    return type->kind == TYPE_DECIMAL && (type->precision < 1 || type->precision > MAX_DECIMAL_PRECISION ||
                                          type->scale < 0 || type->scale > type->precision)
               ? TYPING_NONE
               : TYPING_EXACT;
}

static gboolean describe_column(Odbc *odbc, SQLUSMALLINT number, GError **error)
{
    char name[NAME_SIZE] = "", declared[NAME_SIZE] = "";
    SQLSMALLINT length, code, scale, nullable;
    SQLULEN size;
    if (!odbc_check(odbc,
                    SQLDescribeCol(odbc->statement, number, (SQLCHAR *)name, sizeof name, &length, &code, &size, &scale,
                                   &nullable),
                    error) ||
        !odbc_check(
            odbc,
            SQLColAttribute(odbc->statement, number, SQL_DESC_TYPE_NAME, declared, sizeof declared, &length, NULL),
            error))
        return FALSE;
    OdbcColumn *column = POOL_NEW(odbc->pool, OdbcColumn, 1);
    column->heading.name = pool_take(odbc->pool, g_utf8_make_valid(name, -1));
    column->heading.typing =
        type_column(odbc, code, declared, (Type){TYPE_DECIMAL, (int)MIN(size, G_MAXINT), scale}, &column->heading.type);
    /* The SQLite driver guesses the type of an expression from its first row. */
    if (odbc->engine == ENGINE_SQLITE &&
        SQL_SUCCEEDED(
            SQLColAttribute(odbc->statement, number, SQL_DESC_TABLE_NAME, name, sizeof name, &length, NULL)) &&
        !*name)
        column->heading.typing = TYPING_NONE;
    column->heading.is_utc = name_equal(declared, odbc->engine == ENGINE_MARIADB ? "timestamp" : "timestamptz") &&
                             odbc->engine != ENGINE_SQLITE;
    column->heading.is_binary = code == SQL_BINARY || code == SQL_VARBINARY || code == SQL_LONGVARBINARY;
    column->text = pool_own(odbc->pool, g_string_sized_new(FIRST_TEXT_SIZE), (GDestroyNotify)free_text);
    if (odbc->engine == ENGINE_MARIADB)
        column->fetch = code == SQL_BIT ? FETCH_BIT : code == SQL_REAL ? FETCH_REAL : FETCH_TEXT;
    if (odbc->engine == ENGINE_POSTGRESQL && name_equal(declared, "money"))
        column->fetch = FETCH_MONEY;
    column->is_bound =
        column->fetch == FETCH_TEXT && (odbc->engine == ENGINE_SQLITE || odbc->engine == ENGINE_POSTGRESQL);
    g_ptr_array_add(odbc->columns, column);
    return !column->is_bound || odbc_check(odbc,
                                           SQLBindCol(odbc->statement, number, SQL_C_CHAR, column->bound,
                                                      sizeof column->bound, &column->bound_length),
                                           error);
}

static gboolean describe_result(Odbc *odbc, GError **error)
{
    SQLSMALLINT count = 0;
    if (!odbc_check(odbc, SQLNumResultCols(odbc->statement, &count), error))
        return FALSE;
    if (count == 0 || count > MAX_COLUMNS)
        return FAIL(error, count ? "the query has more than 1,000 columns; select fewer"
                                 : "the SQL gives no result; it must be one SELECT");
    odbc->columns = pool_array(odbc->pool);
    SQLFreeStmt(odbc->statement, SQL_UNBIND);
    for (SQLUSMALLINT number = 1; number <= count; number++)
        if (!describe_column(odbc, number, error))
            return FALSE;
    odbc->batch = pool_own(odbc->pool, batch_new((size_t)count), (GDestroyNotify)batch_free);
    odbc->spare_batch = pool_own(odbc->pool, batch_new((size_t)count), (GDestroyNotify)batch_free);
    odbc->row = POOL_NEW(odbc->pool, Value, (size_t)count);
    odbc->ended = FALSE;
    odbc->rows_of_fetch = 0;
    return TRUE;
}

static gboolean start_query(Odbc *odbc, GError **error)
{
    odbc->in_cursor = odbc->engine == ENGINE_POSTGRESQL;
    if (odbc->in_cursor)
        return odbc_send(odbc, "BEGIN", error) &&
               odbc_send(odbc, pool_printf(odbc->pool, "DECLARE starload NO SCROLL CURSOR FOR\n%s", odbc->sql),
                         error) &&
               odbc_send(odbc, FETCH_MORE, error) && describe_result(odbc, error);
    if (odbc->engine != ENGINE_MARIADB)
        return odbc_send(odbc, odbc->sql, error) && describe_result(odbc, error);
    /* Only a prepared statement gets all the digits of a FLOAT. */
    SQLFreeStmt(odbc->statement, SQL_CLOSE);
    return odbc_check(odbc, SQLPrepare(odbc->statement, (SQLCHAR *)odbc->sql, SQL_NTS), error) &&
           odbc_check(odbc, SQLExecute(odbc->statement), error) && describe_result(odbc, error);
}

static gboolean get_text(const Odbc *odbc, SQLUSMALLINT number, const OdbcColumn *column, Value *value, GError **error)
{
    GString *text = column->text;
    const SQLLEN bound = column->bound_length;
    if (column->is_bound && (bound == SQL_NULL_DATA || (bound >= 0 && bound < BOUND_SIZE))) {
        *value = bound == SQL_NULL_DATA ? NULL_VALUE : value_of_slice((Slice){column->bound, (size_t)bound});
        return TRUE;
    }
    for (size_t length = 0;;) {
        const size_t room = text->allocated_len - length;
        char *piece = text->str + length;
        SQLLEN size = 0;
        /* A driver may stop short so as not to split a character. The last NUL then shows where. */
        memset(piece + room - LONGEST_CHARACTER, ' ', LONGEST_CHARACTER);
        const SQLRETURN result = SQLGetData(odbc->statement, number, SQL_C_CHAR, piece, (SQLLEN)room, &size);
        if (!odbc_check(odbc, result, error))
            return FALSE;
        const gboolean is_cut = result != SQL_NO_DATA && (size == SQL_NO_TOTAL || size >= (SQLLEN)room);
        const char *end = is_cut ? memrchr(piece + room - LONGEST_CHARACTER, '\0', LONGEST_CHARACTER) : NULL;
        length += end ? (size_t)(end - piece) : is_cut ? room - 1 : (size_t)MAX(size, 0);
        if (length > MAX_FIELD_BYTES)
            return FAIL(error, "a value of %s is over the limit of 16 MiB; shorten it in the query, or leave it out",
                        column->heading.name);
        if (!is_cut) {
            *value = value_of_slice((Slice){size == SQL_NULL_DATA ? NULL : text->str, length});
            return TRUE;
        }
        g_string_set_size(text, text->allocated_len);
    }
}

static gboolean get_number(const Odbc *odbc, SQLUSMALLINT number, const OdbcColumn *column, Value *value,
                           GError **error)
{
    unsigned char bit = 0;
    float real = 0;
    SQLLEN size = 0;
    const gboolean is_bit = column->fetch == FETCH_BIT;
    if (!odbc_check(odbc,
                    SQLGetData(odbc->statement, number, is_bit ? SQL_C_BIT : SQL_C_FLOAT,
                               is_bit ? (SQLPOINTER)&bit : &real, 0, &size),
                    error))
        return FALSE;
    g_string_assign(column->text, bit ? "1" : "0");
    for (int digits = FLT_DIG;
         column->fetch == FETCH_REAL && strtof(column->text->str, NULL) != real && digits <= FLT_DECIMAL_DIG; digits++)
        g_string_printf(column->text, "%.*g", digits, (double)real);
    *value = value_of_text(size == SQL_NULL_DATA ? NULL : column->text->str);
    return TRUE;
}

static void strip_currency(GString *text, Value *value)
{
    guint32 kept = 0;
    for (guint32 i = 0; i < value->length; i++)
        if (text->str[i] != '$' && text->str[i] != ',')
            text->str[kept++] = text->str[i];
    value->length = kept;
}

static gboolean get_row(Odbc *odbc, GError **error)
{
    for (SQLUSMALLINT number = 1; number <= (SQLUSMALLINT)odbc->columns->len; number++) {
        const OdbcColumn *column = odbc->columns->pdata[number - 1];
        Value *value = &odbc->row[number - 1];
        const gboolean is_number = column->fetch == FETCH_BIT || column->fetch == FETCH_REAL;
        if (!(is_number ? get_number : get_text)(odbc, number, column, value, error))
            return FALSE;
        if (column->fetch == FETCH_MONEY)
            strip_currency(column->text, value);
    }
    batch_add(odbc->batch, odbc->row);
    odbc->rows_of_fetch++;
    atomic_fetch_add_explicit(&odbc->heartbeat, 1, memory_order_relaxed);
    return TRUE;
}

static gboolean fetch_batch(Odbc *odbc, GError **error)
{
    batch_clear(odbc->batch);
    while (!odbc->ended && !batch_is_full(odbc->batch)) {
        const SQLRETURN result = SQLFetch(odbc->statement);
        if (result != SQL_NO_DATA) {
            if (!odbc_check(odbc, result, error) || !get_row(odbc, error))
                return FALSE;
            continue;
        }
        odbc->ended = !odbc->in_cursor || odbc->rows_of_fetch == 0;
        odbc->rows_of_fetch = 0;
        if (odbc->in_cursor && !odbc_send(odbc, odbc->ended ? "COMMIT" : FETCH_MORE, error))
            return FALSE;
    }
    if (odbc->ended)
        SQLFreeStmt(odbc->statement, SQL_CLOSE);
    return TRUE;
}

typedef struct {
    Reader base;
    Odbc *odbc;
    const Batch *rows;
    size_t next;
} Result;

static gboolean take_batch(Result *result, GError **error)
{
    Odbc *odbc = result->odbc;
    if (!odbc->is_calling)
        odbc_begin_call(odbc, fetch_batch);
    if (!odbc_end_call(odbc, error))
        return FALSE;
    Batch *fetched = odbc->batch;
    odbc->batch = odbc->spare_batch;
    result->rows = odbc->spare_batch = fetched;
    result->next = 0;
    if (!odbc->ended)
        odbc_begin_call(odbc, fetch_batch);
    return fetched->rows > 0;
}

static gboolean next_row(Reader *reader, GError **error)
{
    Result *result = (Result *)reader;
    if ((!result->rows || result->next == result->rows->rows) && !take_batch(result, error))
        return FALSE;
    const Value *row = batch_row(result->rows, result->next++);
    for (guint i = 0; i < reader->headings->len; i++)
        reader->fields[i] = (Slice){row[i].text, row[i].length};
    reader->line++;
    return TRUE;
}

static gboolean drop_result(Odbc *odbc, GError **error)
{
    SQLFreeStmt(odbc->statement, SQL_CLOSE);
    return !odbc->in_cursor || odbc_send(odbc, "ROLLBACK", error);
}

static void close_result(Reader *reader)
{
    Odbc *odbc = ((Result *)reader)->odbc;
    if (odbc->is_calling)
        odbc_end_call(odbc, NULL);
    if (!odbc->abandoned && !odbc->ended)
        odbc_guard(odbc, drop_result, NULL);
}

static Reader *open_result(Odbc *odbc, OdbcCall start, GError **error)
{
    if (!odbc_guard(odbc, start, error))
        return NULL;
    Reader *reader = reader_new(sizeof(Result));
    ((Result *)reader)->odbc = odbc;
    FOR_EACH (const OdbcColumn, column, odbc->columns) {
        Heading *heading =
            reader_add_heading(reader, slice_of(column->heading.name), column->heading.type, column->heading.typing);
        heading->is_utc = column->heading.is_utc;
        heading->is_binary = column->heading.is_binary;
    }
    reader_allot_fields(reader);
    reader->next = next_row;
    reader->close = close_result;
    return reader;
}

Reader *odbc_query(Odbc *odbc, const char *sql, GError **error)
{
    if (!odbc->abandoned)
        odbc->sql = pool_copy(odbc->pool, sql);
    return open_result(odbc, start_query, error);
}

static gboolean start_question(Odbc *odbc, GError **error)
{
    odbc->in_cursor = FALSE;
    SQLFreeStmt(odbc->statement, SQL_CLOSE);
    return odbc->question(odbc, error) && describe_result(odbc, error);
}

Reader *odbc_ask(Odbc *odbc, OdbcCall question, GError **error)
{
    odbc->question = question;
    return open_result(odbc, start_question, error);
}

GPtrArray *odbc_rows(Odbc *odbc, Pool *pool, const char *sql, GError **error)
{
    g_autoptr(Reader) reader = odbc_query(odbc, sql, error);
    return reader ? reader_rows(reader, pool, error) : NULL;
}
