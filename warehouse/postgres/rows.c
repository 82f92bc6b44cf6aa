/* The PostgreSQL back end: statements, and rows going in and out. */
#include "core/sql_text.h"
#include "warehouse/postgres/copy.h"
#include "warehouse/postgres/postgres.h"

#include <string.h>

enum { FETCHED_ROWS = 2000 };

/* From the server's pg_type.h. */
enum {
    OID_BOOL = 16,
    OID_INT8 = 20,
    OID_INT2 = 21,
    OID_INT4 = 23,
    OID_TEXT = 25,
    OID_FLOAT4 = 700,
    OID_FLOAT8 = 701,
    OID_VARCHAR = 1043,
    OID_DATE = 1082,
    OID_TIMESTAMP = 1114,
    OID_TIMESTAMPTZ = 1184,
    OID_NUMERIC = 1700,
    TYPMOD_OFFSET = 4,
    TYPMOD_SHIFT = 16,
};

static const char *remedy_for(const char *state, const char *said, const char *detail, const char *hint)
{
    static const struct {
        const char *state, *words, *remedy;
    } remedies[] = {
        {"42501", "", "Grant that privilege to the warehouse's role, or make it the owner."},
        {"57014", "", "Raise the timeout on <warehouse>, or the server's."},
        {"54000", "8160",
         "A row of a PostgreSQL table holds 8,160 bytes, and a number or a short text takes up to 32 of them; give the "
         "step fewer columns, or split it into two."},
        {"54000", "index", "A key or a group holds 2,704 bytes in PostgreSQL; shorten it, or use a hash of it."},
        {"0A000", "_RETURN",
         "That view is in the way of the column's new type; drop the view, run, and create it again."},
        {"2BP01", "view", "That view is in the way; drop the view, run, and create it again."}};
    for (size_t i = 0; i < G_N_ELEMENTS(remedies); i++)
        if (g_str_equal(state, remedies[i].state) &&
            (strstr(said, remedies[i].words) || (detail && strstr(detail, remedies[i].words))))
            return remedies[i].remedy;
    return hint;
}

static gboolean fail(const Postgres *postgres, const PGresult *result, GError **error)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL),
               *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);
    g_autofree char *said =
        g_strstrip(g_strdelimit(g_strdup(primary ? primary : PQerrorMessage(postgres->link)), "\n\t", ' '));
    if (!interrupt_check(error))
        return FALSE;
    if (postgres->is_given_up)
        return FAIL_AS(
            error, ERROR_PASSING,
            "the warehouse has not answered within its timeout of %g seconds; check the server, and run again",
            (double)postgres->base.options.timeout / G_TIME_SPAN_SECOND);
    if (!state || PQstatus(postgres->link) != CONNECTION_OK || g_str_has_prefix(state, "57P") ||
        g_str_has_prefix(state, "08"))
        return FAIL_AS(error, ERROR_PASSING,
                       "the connection to the warehouse was lost: %s; run again when the server is up", said);
    const char *remedy = remedy_for(state, said, detail, hint);
    return FAIL_AS(error, g_str_has_prefix(state, "40") ? ERROR_PASSING : ERROR_FAILED, "PostgreSQL says: %s.%s%s%s%s",
                   said, detail ? " " : "", detail ? detail : "", remedy ? " " : "", remedy ? remedy : "");
}

static PGresult *next_result(Postgres *postgres)
{
    return postgres_wait(postgres, TRUE) ? PQgetResult(postgres->link) : NULL;
}

static PGresult *collect_result(Postgres *postgres, GError **error)
{
    g_autoptr(PGresult) result = next_result(postgres);
    const ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COPY_IN)
        return g_steal_pointer(&result);
    for (PGresult *rest; result && status != PGRES_COPY_OUT && (rest = next_result(postgres));)
        PQclear(rest);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK)
        return g_steal_pointer(&result);
    fail(postgres, result, error);
    return NULL;
}

static gboolean send_statement(const Postgres *postgres, const char *sql, GError **error)
{
    return PQsendQueryParams(postgres->link, sql, 0, NULL, NULL, NULL, NULL, 0) || fail(postgres, NULL, error);
}

PGresult *postgres_run(Postgres *postgres, const char *sql, GError **error)
{
    return send_statement(postgres, sql, error) ? collect_result(postgres, error) : NULL;
}

gboolean postgres_execute(Warehouse *warehouse, const char *sql, gint64 *changed, GError **error)
{
    g_autoptr(PGresult) result = postgres_run((Postgres *)warehouse, sql, error);
    *changed = result ? text_integer(PQcmdTuples(result)) : 0;
    return result != NULL;
}

gboolean postgres_has_shape(Warehouse *warehouse, const char *table, const char *query, GError **error)
{
    Postgres *postgres = (Postgres *)warehouse;
    g_autoptr(Pool) pool = pool_new();
    g_autoptr(PGresult) columns =
        postgres_run(postgres,
                     pool_printf(pool,
                                 "SELECT attname, atttypid, atttypmod FROM pg_attribute\n"
                                 "WHERE attrelid = to_regclass(%s) AND attnum > 0 ORDER BY attnum",
                                 text_quote(pool, table, '\'')),
                     error);
    if (!columns || PQntuples(columns) == 0)
        return FALSE;
    g_autoptr(PGresult) wanted =
        postgres_run(postgres, pool_printf(pool, "SELECT * FROM (\n%s\n) q LIMIT 0", query), error);
    gboolean has_shape = wanted && PQnfields(wanted) == PQntuples(columns);
    for (int i = 0; has_shape && i < PQnfields(wanted); i++)
        has_shape = g_str_equal(PQgetvalue(columns, i, 0), PQfname(wanted, i)) &&
                    text_integer(PQgetvalue(columns, i, 1)) == PQftype(wanted, i) &&
                    text_integer(PQgetvalue(columns, i, 2)) == PQfmod(wanted, i);
    return has_shape;
}

gboolean postgres_land(Warehouse *warehouse, const Table *table, const Batch *batch, GError **error)
{
    Postgres *postgres = (Postgres *)warehouse;
    g_autoptr(Pool) pool = pool_new();
    const char *name = warehouse_table_name(warehouse, pool, table);
    GString *out = g_string_truncate(postgres->copy_buffer, 0);
    const gboolean is_typed = table->kind == TABLE_LANDING || table->takes_typed_rows;
    if (g_strcmp0(name, postgres->copying) != 0) {
        /* Frozen rows are quicker to read. That needs a table of this transaction, and no open cursor. */
        const char *options = !is_typed                     ? ""
                              : postgres->open_cursors == 0 ? " (FORMAT binary, FREEZE)"
                                                            : " (FORMAT binary)";
        if (!postgres_flush(warehouse, error) ||
            !warehouse_run(warehouse, error, "COPY %s FROM STDIN%s", name, options))
            return FALSE;
        postgres->copying = g_strdup(name);
        if (is_typed)
            copy_begin_binary(out);
    }
    if (is_typed)
        copy_append_binary(out, batch, table->columns);
    else
        copy_append_text(out, batch);
    return (PQputCopyData(postgres->link, out->str, (int)out->len) == 1 && postgres_wait(postgres, FALSE)) ||
           fail(postgres, NULL, error);
}

gboolean postgres_flush(Warehouse *warehouse, GError **error)
{
    Postgres *postgres = (Postgres *)warehouse;
    if (!postgres->copying)
        return TRUE;
    g_clear_pointer(&postgres->copying, g_free);
    PQputCopyEnd(postgres->link, NULL);
    g_autoptr(PGresult) result = collect_result(postgres, error);
    return result != NULL;
}

typedef struct {
    Reader base;
    Postgres *postgres;
    unsigned number;
    PGresult *rows;
    int next;
    gboolean has_asked; /* for the rows after those */
    ValueSpace *spaces;
} Cursor;

static void add_heading(Reader *reader, const PGresult *result, int column)
{
    static const struct {
        Oid oid;
        TypeKind kind;
    } exact[] = {{OID_BOOL, TYPE_BOOLEAN},         {OID_INT2, TYPE_INTEGER}, {OID_INT4, TYPE_INTEGER},
                 {OID_INT8, TYPE_INTEGER},         {OID_TEXT, TYPE_TEXT},    {OID_VARCHAR, TYPE_TEXT},
                 {OID_FLOAT8, TYPE_FLOAT},         {OID_DATE, TYPE_DATE},    {OID_TIMESTAMP, TYPE_TIMESTAMP},
                 {OID_TIMESTAMPTZ, TYPE_TIMESTAMP}};
    const Oid oid = PQftype(result, column);
    Heading *heading = reader_add_heading(reader, slice_of(PQfname(result, column)),
                                          TYPE(oid == OID_FLOAT4 ? TYPE_FLOAT : TYPE_TEXT), TYPING_LOOSE);
    heading->is_utc = oid == OID_TIMESTAMPTZ;
    for (size_t i = 0; i < G_N_ELEMENTS(exact); i++) {
        if (exact[i].oid == oid) {
            heading->type = TYPE(exact[i].kind);
            heading->typing = TYPING_EXACT;
        }
    }
    if (oid != OID_NUMERIC)
        return;
    const int size = MAX(PQfmod(result, column) - TYPMOD_OFFSET, 0);
    heading->type = (Type){TYPE_DECIMAL, size >> TYPMOD_SHIFT, size & G_MAXUINT16};
    heading->typing =
        size > 0 && heading->type.precision <= MAX_DECIMAL_PRECISION && heading->type.scale <= heading->type.precision
            ? TYPING_EXACT
            : TYPING_NONE;
}

static gboolean ask_for_rows(Cursor *cursor, GError **error)
{
    g_autofree char *sql = g_strdup_printf("FETCH %d FROM starload_%u", FETCHED_ROWS, cursor->number);
    cursor->has_asked = postgres_flush(&cursor->postgres->base, error) && send_statement(cursor->postgres, sql, error);
    return cursor->has_asked;
}

static gboolean fetch(Cursor *cursor, GError **error)
{
    g_clear_pointer(&cursor->rows, PQclear);
    cursor->next = 0;
    if (!cursor->has_asked && !ask_for_rows(cursor, error))
        return FALSE;
    cursor->has_asked = FALSE;
    cursor->rows = collect_result(cursor->postgres, error);
    return cursor->rows &&
           (!cursor->base.may_read_ahead || PQntuples(cursor->rows) < FETCHED_ROWS || ask_for_rows(cursor, error));
}

static gboolean next_row(Reader *reader, GError **error)
{
    Cursor *cursor = (Cursor *)reader;
    if ((cursor->next == FETCHED_ROWS && !fetch(cursor, error)) || cursor->next == PQntuples(cursor->rows))
        return FALSE;
    for (int i = 0; i < (int)reader->headings->len; i++) {
        const TypeKind kind = ((const Heading *)reader->headings->pdata[i])->type.kind;
        const Slice text = {PQgetvalue(cursor->rows, cursor->next, i),
                            (size_t)PQgetlength(cursor->rows, cursor->next, i)};
        reader->fields[i] =
            PQgetisnull(cursor->rows, cursor->next, i) ? (Slice){0} : value_respell(kind, text, &cursor->spaces[i]);
    }
    cursor->next++;
    reader->line++;
    return TRUE;
}

/* An error of an open COPY must not be lost here, so then the cursor is left to the end of the transaction. */
static void close_cursor(Reader *reader)
{
    Cursor *cursor = (Cursor *)reader;
    PQclear(cursor->rows);
    if (cursor->has_asked)
        PQclear(collect_result(cursor->postgres, NULL));
    if (!cursor->postgres->copying && PQtransactionStatus(cursor->postgres->link) != PQTRANS_INERROR &&
        warehouse_run(&cursor->postgres->base, NULL, "CLOSE starload_%u", cursor->number))
        cursor->postgres->open_cursors--;
}

Reader *postgres_query(Warehouse *warehouse, const char *sql, GError **error)
{
    Postgres *postgres = (Postgres *)warehouse;
    if (!sql_starts_with(sql, "SELECT|WITH|VALUES|TABLE")) {
        warehouse_fail_not_a_query(error);
        return NULL;
    }
    if (!warehouse_run(warehouse, error, "DECLARE starload_%u NO SCROLL CURSOR %s FOR\n%s", ++postgres->cursors,
                       PQtransactionStatus(postgres->link) == PQTRANS_IDLE ? "WITH HOLD" : "", sql))
        return NULL;
    g_autoptr(Reader) reader = reader_new(sizeof(Cursor));
    Cursor *cursor = (Cursor *)reader;
    cursor->postgres = postgres;
    cursor->number = postgres->cursors;
    postgres->open_cursors++;
    reader->close = close_cursor;
    if (!fetch(cursor, error))
        return NULL;
    for (int i = 0; i < PQnfields(cursor->rows); i++)
        add_heading(reader, cursor->rows, i);
    reader_allot_fields(reader);
    cursor->spaces = POOL_NEW(reader->pool, ValueSpace, reader->headings->len + 1);
    reader->is_utf8 = TRUE;
    reader->next = next_row;
    return g_steal_pointer(&reader);
}

gboolean postgres_is_true(Postgres *postgres, const char *sql, GError **error)
{
    g_autoptr(PGresult) result = postgres_run(postgres, sql, error);
    return result && PQntuples(result) > 0 && *PQgetvalue(result, 0, 0) == 't';
}
