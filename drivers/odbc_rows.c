/* Starting a source's query, and streaming its rows. */
#include "core/sql_text.h"
#include "core/sql_tokens.h"
#include "drivers/odbc_session.h"

#include <string.h>

/* psqlodbc holds a whole result in memory, and its own cursor mode crashes when the connection drops. */
static const char FETCH_MORE[] = "FETCH 4000 FROM starload", CLOSE_CURSOR[] = "CLOSE starload";

static gboolean begin_rows(Odbc *odbc, GError **error)
{
    odbc->ring = POOL_NEW(odbc->pool, Ring, 1);
    sem_init(&odbc->ring->filled, 0, 0);
    sem_init(&odbc->ring->free, 0, RING_BATCHES);
    odbc->row = POOL_NEW(odbc->pool, Value, odbc->columns->len);
    odbc->ended = FALSE;
    odbc->rows_of_fetch = 0;
    return odbc_bind_columns(odbc, error);
}

/* psqlodbc takes a ? for a parameter, unless it stands within dollar quotes. */
static const char *cursor_statement(Pool *pool, const char *sql)
{
    gboolean has_mark = FALSE;
    for (const Token *token = strchr(sql, '?') ? sql_tokens(pool, sql) : &(Token){0}; token_exists(token); token++)
        has_mark |= token_is(token, "?");
    if (!has_mark)
        return pool_printf(pool, "DECLARE starload NO SCROLL CURSOR FOR\n%s", sql);
    const char *tag = pool_take(pool, g_compute_checksum_for_string(G_CHECKSUM_MD5, sql, -1));
    return pool_printf(
        pool,
        "DO $a%s$ DECLARE rows refcursor := 'starload';\nBEGIN OPEN rows NO SCROLL FOR EXECUTE $b%s$%s$b%s$; END $a%s$",
        tag, tag, sql, tag, tag);
}

static gboolean start_in_postgres(Odbc *odbc, GError **error)
{
    return (odbc->is_in_transaction || odbc_send(odbc, odbc->is_read_only ? "BEGIN READ ONLY" : "BEGIN", error)) &&
           odbc_send(odbc, cursor_statement(odbc->pool, odbc->sql), error) && odbc_send(odbc, FETCH_MORE, error) &&
           odbc_describe_columns(odbc, error);
}

static gboolean prepare(const Odbc *odbc, GError **error)
{
    SQLFreeStmt(odbc->statement, SQL_CLOSE);
    return odbc_check(odbc, SQLPrepare(odbc->statement, (SQLCHAR *)odbc->sql, SQL_NTS), error);
}

static gboolean start_in_sqlite(Odbc *odbc, GError **error)
{
    if (!sql_starts_with(odbc->sql, "SELECT|WITH|VALUES"))
        return odbc_send(odbc, odbc->sql, error) && odbc_describe_columns(odbc, error);
    /* The driver runs a query row by row only if it starts with SELECT. */
    return prepare(odbc, error) && odbc_describe_columns(odbc, error) &&
           odbc_send(odbc, pool_printf(odbc->pool, "SELECT * FROM (%s)", odbc_sqlite_query(odbc)), error);
}

/* Passes over the row counts of a batch or a procedure, as far as the next rows. FALSE if there are none. */
static gboolean find_rows(const Odbc *odbc, gboolean leaves_result, GError **error)
{
    SQLUSMALLINT can_go_on = SQL_FALSE;
    SQLSMALLINT columns = 0;
    SQLGetFunctions(odbc->link, SQL_API_SQLMORERESULTS, &can_go_on);
    for (; columns == 0; leaves_result = TRUE) {
        const SQLRETURN result = (SQLRETURN)(!leaves_result ? SQL_SUCCESS
                                             : can_go_on    ? SQLMoreResults(odbc->statement)
                                                            : SQL_NO_DATA);
        if (result == SQL_NO_DATA || !odbc_check(odbc, result, error) ||
            !odbc_check(odbc, SQLNumResultCols(odbc->statement, &columns), error))
            return FALSE;
    }
    return TRUE;
}

static gboolean start_elsewhere(Odbc *odbc, GError **error)
{
    /* Only a prepared statement gets all the digits of MariaDB's FLOAT. */
    if (odbc->engine == ENGINE_MARIADB ? !prepare(odbc, error) || !odbc_check(odbc, SQLExecute(odbc->statement), error)
                                       : !odbc_send(odbc, odbc->sql, error))
        return FALSE;
    if (!find_rows(odbc, FALSE, error))
        return !*error && FAIL(error, NO_RESULT);
    odbc->may_have_more = TRUE;
    return odbc_describe_columns(odbc, error);
}

static gboolean start_query(Odbc *odbc, GError **error)
{
    odbc->in_cursor = odbc->engine == ENGINE_POSTGRESQL;
    odbc->may_have_more = FALSE;
    SQLFreeStmt(odbc->statement, SQL_UNBIND);
    return (odbc->in_cursor                 ? start_in_postgres
            : odbc->engine == ENGINE_SQLITE ? start_in_sqlite
                                            : start_elsewhere)(odbc, error) &&
           begin_rows(odbc, error);
}

static gboolean get_row(Odbc *odbc, Batch *batch, GError **error)
{
    size_t size = 0;
    for (SQLUSMALLINT number = 1; number <= (SQLUSMALLINT)odbc->columns->len; number++) {
        if (!odbc_get_value(odbc, number, &odbc->row[number - 1], error))
            return FALSE;
        if ((size += odbc->row[number - 1].length) > MAX_ROW_BYTES)
            return FAIL(error, ROW_TOO_LONG);
    }
    batch_add(batch, odbc->row);
    odbc->rows_of_fetch++;
    atomic_fetch_add_explicit(&odbc->heartbeat, 1, memory_order_relaxed);
    return TRUE;
}

static gboolean fetch_batch(Odbc *odbc, Batch *batch, GError **error)
{
    batch_clear(batch);
    while (!odbc->ended && !batch_is_full(batch)) {
        const SQLRETURN result = SQLFetch(odbc->statement);
        if (result != SQL_NO_DATA) {
            if (!odbc_check(odbc, result, error) || !get_row(odbc, batch, error))
                return FALSE;
            continue;
        }
        odbc->ended = !odbc->in_cursor || odbc->rows_of_fetch == 0;
        odbc->rows_of_fetch = 0;
        if (odbc->in_cursor && !odbc_send(odbc,
                                          !odbc->ended              ? FETCH_MORE
                                          : odbc->is_in_transaction ? CLOSE_CURSOR
                                                                    : "COMMIT",
                                          error))
            return FALSE;
    }
    if (odbc->ended && odbc->may_have_more && find_rows(odbc, TRUE, error))
        error_set(error, ERROR_FAILED, "the SQL gives more than one set of rows; make it give one, as with UNION ALL");
    if (odbc->ended)
        SQLFreeStmt(odbc->statement, SQL_CLOSE);
    odbc->may_have_more &= !odbc->ended;
    return !*error;
}

static gboolean fetch_batches(Odbc *odbc, GError **error)
{
    Ring *ring = odbc->ring;
    for (size_t turn = 0;; turn = (turn + 1) % RING_BATCHES) {
        while (sem_wait(&ring->free) != 0)
            continue;
        if (ring->is_stopping)
            return TRUE;
        if (!ring->batches[turn])
            ring->batches[turn] = pool_own(odbc->pool, batch_new(odbc->columns->len), (GDestroyNotify)batch_free);
        const gboolean is_last = ring->is_last[turn] = !fetch_batch(odbc, ring->batches[turn], error) || odbc->ended;
        sem_post(&ring->filled);
        if (is_last)
            return !*error;
    }
}

typedef struct {
    Reader base;
    Odbc *odbc;
    Ring *ring;
    const Batch *rows;
    size_t next, taken;
} Result;

static gboolean take_batch(Result *result, GError **error)
{
    Odbc *odbc = result->odbc;
    Ring *ring = result->ring;
    if (result->taken == 0)
        odbc_begin_call(odbc, fetch_batches);
    else if (!odbc->is_calling)
        return FALSE;
    else
        sem_post(&ring->free);
    const size_t turn = result->taken++ % RING_BATCHES;
    if (!odbc_await_batch(odbc, error) || (ring->is_last[turn] && !odbc_end_call(odbc, error)))
        return FALSE;
    result->rows = ring->batches[turn];
    result->next = 0;
    return result->rows->rows > 0;
}

static gboolean next_row(Reader *reader, GError **error)
{
    Result *result = (Result *)reader;
    if ((!result->rows || result->next == result->rows->rows) && !take_batch(result, error))
        return FALSE;
    batch_prefetch(result->rows, result->next);
    const Value *row = batch_row(result->rows, result->next++);
    for (guint i = 0; i < reader->headings->len; i++)
        reader->fields[i] = (Slice){row[i].text, row[i].length};
    reader->line++;
    return TRUE;
}

static gboolean drop_result(Odbc *odbc, GError **error)
{
    SQLFreeStmt(odbc->statement, SQL_CLOSE);
    return !odbc->in_cursor || odbc_send(odbc, odbc->is_in_transaction ? CLOSE_CURSOR : "ROLLBACK", error);
}

static void close_result(Reader *reader)
{
    Odbc *odbc = ((Result *)reader)->odbc;
    Ring *ring = ((Result *)reader)->ring;
    ring->is_stopping = TRUE;
    sem_post(&ring->free);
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
    ((Result *)reader)->ring = odbc->ring;
    FOR_EACH (const OdbcColumn, column, odbc->columns) {
        Heading *heading =
            reader_add_heading(reader, slice_of(column->heading.name), column->heading.type, column->heading.typing);
        const char *name = heading->name;
        *heading = column->heading;
        heading->name = name;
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
    odbc->in_cursor = odbc->may_have_more = FALSE;
    SQLFreeStmt(odbc->statement, SQL_CLOSE);
    return odbc->question(odbc, error) && odbc_describe_columns(odbc, error) && begin_rows(odbc, error);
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
