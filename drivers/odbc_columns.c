/* What a result's columns are, and how each has to be fetched. Columns are read in order and unbound, as the strictest
 * drivers demand, unless the driver is known to read a bound column again when its value was cut. */
#include "drivers/odbc_session.h"

enum { NAME_SIZE = 1024, FIRST_TEXT_SIZE = 256 };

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

/* The driver guesses the type of an expression from its first row, and spells a blob as a literal. */
static void adapt_to_sqlite(const Odbc *odbc, SQLUSMALLINT number, OdbcColumn *column)
{
    char table[NAME_SIZE] = "";
    SQLSMALLINT length;
    if (SQL_SUCCEEDED(
            SQLColAttribute(odbc->statement, number, SQL_DESC_TABLE_NAME, table, sizeof table, &length, NULL)) &&
        !*table) {
        column->heading.type = TYPE(TYPE_TEXT);
        column->heading.typing = TYPING_NONE;
    }
    column->is_computed = !*table;
    column->heading.former = column->heading.is_binary                 ? "nullif(quote(#), 'NULL')"
                             : column->heading.type.kind == TYPE_FLOAT ? "CAST(# AS TEXT)"
                                                                       : NULL;
    column->fetch = FETCH_MARKED;
}

/* Only its values tell whether an unsigned number of 64 bits fits an integer. */
static void adapt_to_mariadb(const Odbc *odbc, SQLUSMALLINT number, OdbcColumn *column, SQLSMALLINT code,
                             const char *declared)
{
    Heading *heading = &column->heading;
    SQLLEN is_unsigned = SQL_FALSE;
    if (code == SQL_BIGINT)
        SQLColAttribute(odbc->statement, number, SQL_DESC_UNSIGNED, NULL, 0, NULL, &is_unsigned);
    heading->is_utc = name_equal(declared, "timestamp");
    heading->is_binary &= !name_equal(declared, "json");
    heading->former = heading->is_binary ? "CAST(# AS CHAR)" : NULL;
    column->fetch = code == SQL_BIT               ? FETCH_BIT
                    : name_equal(declared, "bit") ? FETCH_BITS
                    : heading->is_binary          ? FETCH_BYTES
                    : code == SQL_REAL            ? FETCH_REAL
                                                  : FETCH_TEXT;
    if (column->fetch == FETCH_BITS || is_unsigned) {
        heading->type = TYPE(TYPE_INTEGER);
        heading->typing = TYPING_NONE;
        heading->is_binary = FALSE;
    }
}

static gboolean describe_column(Odbc *odbc, SQLUSMALLINT number, GError **error)
{
    char name[NAME_SIZE] = "", declared[NAME_SIZE] = "";
    SQLSMALLINT length, code, scale, nullable;
    SQLULEN size = 0;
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
    Heading *heading = &column->heading;
    heading->name = pool_take(odbc->pool, g_utf8_make_valid(name, -1));
    heading->typing =
        type_column(odbc, code, declared, (Type){TYPE_DECIMAL, (int)MIN(size, G_MAXINT), scale}, &heading->type);
    heading->is_binary = code == SQL_BINARY || code == SQL_VARBINARY || code == SQL_LONGVARBINARY;
    column->text = g_string_set_size(pool_string(odbc->pool), FIRST_TEXT_SIZE);
    if (odbc->engine == ENGINE_SQLITE)
        adapt_to_sqlite(odbc, number, column);
    else if (odbc->engine == ENGINE_MARIADB)
        adapt_to_mariadb(odbc, number, column, code, declared);
    else
        heading->is_utc = g_regex_match_simple("^timestamp(_?l?tz|.* with local time zone)$", declared,
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (odbc->engine == ENGINE_POSTGRESQL && name_equal(declared, "money"))
        column->fetch = FETCH_MONEY;
    column->is_bound =
        odbc->engine == ENGINE_SQLITE || (odbc->engine == ENGINE_POSTGRESQL && column->fetch == FETCH_TEXT);
    g_ptr_array_add(odbc->columns, column);
    return TRUE;
}

gboolean odbc_describe_columns(Odbc *odbc, GError **error)
{
    SQLSMALLINT count = 0;
    if (!odbc_check(odbc, SQLNumResultCols(odbc->statement, &count), error))
        return FALSE;
    if (count == 0 || count > MAX_COLUMNS)
        return FAIL(error, count ? "the query has more than 1,000 columns; select fewer" : NO_RESULT);
    odbc->columns = pool_array(odbc->pool);
    for (SQLUSMALLINT number = 1; number <= count; number++)
        if (!describe_column(odbc, number, error))
            return FALSE;
    return TRUE;
}

gboolean odbc_bind_columns(const Odbc *odbc, GError **error)
{
    SQLUSMALLINT number = 0;
    SQLFreeStmt(odbc->statement, SQL_UNBIND);
    FOR_EACH (OdbcColumn, column, odbc->columns) {
        number++;
        if (column->is_bound && !odbc_check(odbc,
                                            SQLBindCol(odbc->statement, number, SQL_C_CHAR, column->bound,
                                                       sizeof column->bound, &column->bound_length),
                                            error))
            return FALSE;
    }
    return TRUE;
}
