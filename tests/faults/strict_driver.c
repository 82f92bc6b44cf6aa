/* An ODBC driver that calls itself SQL Server and takes every liberty that its drivers, or ODBC, are documented to
 * take. The rows come from the SQLite file that Database= names; a column's declared type stands for the server's.
 *
 *  - SQLGetData goes through the columns in ascending order, and starts after the last bound one.
 *  - Text of unbounded length has the size 0, and SQL_NO_TOTAL until its last piece.
 *  - A piece ends with a whole character, or a whole byte in hexadecimal, so it may not fill the buffer.
 *  - Under a name with "tds" in it, it gives UTF-8 only if ClientCharset asks for that.
 *  - Under "oracle", "snowflake", "mysql" or "db2" it calls itself that, and has that driver's traps. */
#include "tests/faults/strict_dialect.h"

#include <glib.h>
#include <sql.h>
#include <sqlext.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

enum { SS_UDT = -151, SS_TIME2 = -154, SS_TIMESTAMPOFFSET = -155 };

/* One structure serves for every kind of handle. */
typedef struct Handle {
    const char *state, *message;
    struct Handle *parent;
    sqlite3 *database;
    gboolean is_latin;
    const char *product;
    gboolean is_set_up; /* its session has been given UTC, and a point for numbers */
    sqlite3_stmt *query;
    int last_bound, column;
    char *value; /* of that column; NULL once it has all been given */
    size_t given;
} Handle;

typedef struct {
    const char *name;
    SQLSMALLINT code, size, scale;
} ServerType;

static const ServerType *type_of(const Handle *statement, int column)
{
    static const ServerType types[] = {{"nvarchar", SQL_WVARCHAR, 0, 0},
                                       {"int", SQL_INTEGER, 10, 0},
                                       {"bit", SQL_BIT, 1, 0},
                                       {"money", SQL_DECIMAL, 19, 4},
                                       {"decimal", SQL_DECIMAL, 12, 2},
                                       {"date", SQL_TYPE_DATE, 10, 0},
                                       {"datetime2", SQL_TYPE_TIMESTAMP, 27, 7},
                                       {"datetimeoffset", SS_TIMESTAMPOFFSET, 34, 7},
                                       {"time", SS_TIME2, 16, 7},
                                       {"uniqueidentifier", SQL_GUID, 36, 0},
                                       {"varbinary", SQL_VARBINARY, 0, 0},
                                       {"hierarchyid", SS_UDT, 892, 0},
                                       {"timestamp_ltz", SQL_TYPE_TIMESTAMP, 29, 9}};
    const char *declared = sqlite3_column_decltype(statement->query, column - 1);
    for (size_t i = 0; declared && i < G_N_ELEMENTS(types); i++)
        if (g_ascii_strncasecmp(declared, types[i].name, MAX(strcspn(declared, " "), strlen(types[i].name))) == 0)
            return &types[i];
    return &types[0];
}

static SQLRETURN report(Handle *handle, SQLRETURN result, const char *state, const char *message)
{
    handle->state = state;
    handle->message = g_intern_string(message);
    return result;
}

static SQLRETURN give(const char *text, SQLPOINTER buffer, SQLSMALLINT room, SQLSMALLINT *length)
{
    if (buffer)
        g_strlcpy(buffer, text, (size_t)room);
    if (length)
        *length = (SQLSMALLINT)strlen(text);
    return SQL_SUCCESS;
}

static void close_query(Handle *statement)
{
    sqlite3_finalize(g_steal_pointer(&statement->query));
    g_free(g_steal_pointer(&statement->value));
}

SQLRETURN SQLAllocHandle(SQLSMALLINT kind G_GNUC_UNUSED, SQLHANDLE parent, SQLHANDLE *made)
{
    *made = g_memdup2(&(Handle){.parent = parent}, sizeof(Handle));
    return SQL_SUCCESS;
}

SQLRETURN SQLFreeHandle(SQLSMALLINT kind G_GNUC_UNUSED, SQLHANDLE handle)
{
    close_query(handle);
    sqlite3_close(((Handle *)handle)->database);
    g_free(handle);
    return SQL_SUCCESS;
}

SQLRETURN SQLSetEnvAttr(SQLHENV environment G_GNUC_UNUSED, SQLINTEGER what G_GNUC_UNUSED,
                        SQLPOINTER value G_GNUC_UNUSED, SQLINTEGER length G_GNUC_UNUSED)
{
    return SQL_SUCCESS;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): ODBC fixes the signature */
SQLRETURN SQLDriverConnect(SQLHDBC handle, SQLHWND window G_GNUC_UNUSED, SQLCHAR *address,
                           SQLSMALLINT length G_GNUC_UNUSED, SQLCHAR *completed, SQLSMALLINT room,
                           SQLSMALLINT *completed_length, SQLUSMALLINT prompt G_GNUC_UNUSED)
{
    Handle *link = handle;
    const char *settings = (const char *)address, *database = strstr(settings, "Database=") + strlen("Database=");
    g_autofree char *path = g_strndup(database, strcspn(database, ";"));
    const char *language = g_getenv("NLS_LANG");
    link->product = strstr(settings, "/oracle.so")      ? "Oracle"
                    : strstr(settings, "/snowflake.so") ? "Snowflake"
                    : strstr(settings, "/mysql.so")     ? "MySQL"
                    : strstr(settings, "/db2.so")       ? "DB2/LINUXX8664"
                                                        : "Microsoft SQL Server";
    link->is_latin = (strstr(settings, "tds") && !strstr(settings, "ClientCharset=UTF-8")) ||
                     (*link->product == 'O' && !(language && g_str_has_suffix(language, ".AL32UTF8")));
    if (sqlite3_open_v2(path, &link->database, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK)
        return report(link, SQL_ERROR, "08001", "no such database");
    return give(settings, completed, room, completed_length);
}

SQLRETURN SQLDisconnect(SQLHDBC link G_GNUC_UNUSED)
{
    return SQL_SUCCESS;
}

SQLRETURN SQLGetInfo(SQLHDBC link, SQLUSMALLINT what, SQLPOINTER value, SQLSMALLINT room, SQLSMALLINT *length)
{
    const char *answer = what == SQL_DBMS_NAME               ? ((Handle *)link)->product
                         : what == SQL_IDENTIFIER_QUOTE_CHAR ? "\""
                         : what == SQL_DRIVER_ODBC_VER       ? "03.52"
                                                             : NULL;
    if (!answer)
        return report(link, SQL_ERROR, "HY096", "not a question that this driver knows");
    return give(answer, value, room, length);
}

static SQLRETURN start(Handle *statement, const SQLCHAR *sql)
{
    if (g_regex_match_simple("^(ALTER SESSION )?SET ", (const char *)sql, 0, 0)) {
        statement->parent->is_set_up =
            strstr((const char *)sql, "TIMEZONE = 'UTC'") || strstr((const char *)sql, "NLS_NUMERIC_CHARACTERS = '.,'");
        return SQL_SUCCESS;
    }
    const char *complaint = dialect_complaint((const char *)sql);
    g_autofree char *translated = dialect_translate((const char *)sql);
    if (statement->query)
        return report(statement, SQL_ERROR, "24000", "the last result is still open");
    if (!complaint && sqlite3_prepare_v2(statement->parent->database, translated, -1, &statement->query, NULL))
        complaint = sqlite3_errmsg(statement->parent->database);
    if (complaint)
        return report(statement, SQL_ERROR, "42000", complaint);
    return report(statement, SQL_SUCCESS_WITH_INFO, "01000", "a message that is no error");
}

SQLRETURN SQLExecDirect(SQLHSTMT statement, SQLCHAR *sql, SQLINTEGER length G_GNUC_UNUSED)
{
    return start(statement, sql);
}

SQLRETURN SQLPrepare(SQLHSTMT statement, SQLCHAR *sql, SQLINTEGER length G_GNUC_UNUSED)
{
    return start(statement, sql);
}

SQLRETURN SQLExecute(SQLHSTMT statement G_GNUC_UNUSED)
{
    return SQL_SUCCESS;
}

SQLRETURN SQLNumResultCols(SQLHSTMT statement, SQLSMALLINT *count)
{
    *count = (SQLSMALLINT)sqlite3_column_count(((Handle *)statement)->query);
    return SQL_SUCCESS;
}

SQLRETURN SQLDescribeCol(SQLHSTMT statement, SQLUSMALLINT column, SQLCHAR *name, SQLSMALLINT room, SQLSMALLINT *length,
                         SQLSMALLINT *code, SQLULEN *size, SQLSMALLINT *scale, SQLSMALLINT *nullable)
{
    const ServerType *type = type_of(statement, column);
    *code = type->code;
    *size = (SQLULEN)type->size;
    *scale = type->scale;
    *nullable = SQL_NULLABLE;
    return give(sqlite3_column_name(((Handle *)statement)->query, column - 1), name, room, length);
}

SQLRETURN SQLColAttribute(SQLHSTMT statement, SQLUSMALLINT column, SQLUSMALLINT what, SQLPOINTER text, SQLSMALLINT room,
                          SQLSMALLINT *length, SQLLEN *number)
{
    if (number)
        *number = 0;
    return give(what == SQL_DESC_TYPE_NAME ? type_of(statement, column)->name : "", text, room, length);
}

/* Nothing is ever put in a bound buffer; binding only bars SQLGetData. */
SQLRETURN SQLBindCol(SQLHSTMT handle, SQLUSMALLINT column, SQLSMALLINT type G_GNUC_UNUSED,
                     SQLPOINTER buffer G_GNUC_UNUSED, SQLLEN room G_GNUC_UNUSED, SQLLEN *length)
{
    Handle *statement = handle;
    statement->last_bound = MAX(statement->last_bound, column);
    *length = SQL_NO_TOTAL;
    return SQL_SUCCESS;
}

SQLRETURN SQLFetch(SQLHSTMT handle)
{
    Handle *statement = handle;
    const int result = sqlite3_step(statement->query);
    statement->column = 0;
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        return report(statement, SQL_ERROR, "22003", sqlite3_errmsg(statement->parent->database));
    return result == SQLITE_ROW ? SQL_SUCCESS : SQL_NO_DATA;
}

static char *spell(const Handle *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement->query, column - 1);
    const Handle *link = statement->parent;
    if (text && !link->is_set_up && *link->product == 'O' && type_of(statement, column)->code == SQL_DECIMAL)
        return g_strdelimit(g_strdup(text), ".", ',');
    if (text && !link->is_set_up && *link->product == 'S')
        return g_strdup("1999-12-31 16:00:00");
    return text && statement->parent->is_latin
               ? g_convert_with_fallback(text, -1, "ISO-8859-1", "UTF-8", "?", NULL, NULL, NULL)
               : g_strdup(text);
}

static SQLRETURN give_piece(Handle *statement, char *buffer, size_t room, SQLLEN *length)
{
    const ServerType *type = type_of(statement, statement->column);
    const char *rest = statement->value + statement->given;
    const size_t left = strlen(rest);
    size_t count = MIN(left, room - 1);
    if (count < left)
        count = type->code == SQL_WVARCHAR ? (size_t)(g_utf8_prev_char(rest + count + 1) - rest) : count - count % 2;
    *(char *)mempcpy(buffer, rest, count) = '\0';
    statement->given += count;
    *length = count < left && type->size == 0 ? SQL_NO_TOTAL : (SQLLEN)left;
    if (count < left)
        return report(statement, SQL_SUCCESS_WITH_INFO, "01004", "the value goes on");
    g_free(g_steal_pointer(&statement->value));
    return SQL_SUCCESS;
}

SQLRETURN SQLGetData(SQLHSTMT handle, SQLUSMALLINT column, SQLSMALLINT type, SQLPOINTER buffer, SQLLEN room,
                     SQLLEN *length)
{
    Handle *statement = handle;
    if (column < statement->column || column <= statement->last_bound)
        return report(statement, SQL_ERROR, "07009", "that column can no longer be read");
    if (type == SQL_C_BIT) {
        memset(buffer, sqlite3_column_int(statement->query, column - 1), (size_t)MIN(room, 1));
        return SQL_SUCCESS;
    }
    if (type != SQL_C_CHAR)
        return report(statement, SQL_ERROR, "07006", "this driver gives only text");
    if (column == statement->column && !statement->value)
        return SQL_NO_DATA;
    if (column > statement->column) {
        g_free(statement->value);
        statement->value = spell(statement, column);
        statement->column = column;
        statement->given = 0;
    }
    if (statement->value)
        return give_piece(statement, buffer, (size_t)room, length);
    *length = *statement->parent->product == 'D' ? (SQLLEN)G_MAXUINT32 : SQL_NULL_DATA;
    return SQL_SUCCESS;
}

SQLRETURN SQLFreeStmt(SQLHSTMT statement, SQLUSMALLINT what)
{
    if (what == SQL_CLOSE)
        close_query(statement);
    if (what == SQL_UNBIND)
        ((Handle *)statement)->last_bound = 0;
    return SQL_SUCCESS;
}

SQLRETURN SQLGetDiagRec(SQLSMALLINT kind G_GNUC_UNUSED, SQLHANDLE handle, SQLSMALLINT record, SQLCHAR *state,
                        SQLINTEGER *code, SQLCHAR *message, SQLSMALLINT room, SQLSMALLINT *length)
{
    const Handle *failed = handle;
    if (record > 1 || !failed->state)
        return SQL_NO_DATA;
    const char *number = strstr(failed->message, "[FreeTDS] ");
    *code = number ? (SQLINTEGER)g_ascii_strtoll(number + strlen("[FreeTDS] "), NULL, 10) : 0;
    give(failed->state, state, SQL_SQLSTATE_SIZE + 1, NULL);
    return give(failed->message, message, room, length);
}

/* The driver manager asks for records only if this function exists too. */
SQLRETURN SQLGetDiagField(SQLSMALLINT kind G_GNUC_UNUSED, SQLHANDLE handle G_GNUC_UNUSED,
                          SQLSMALLINT record G_GNUC_UNUSED, SQLSMALLINT what G_GNUC_UNUSED,
                          SQLPOINTER value G_GNUC_UNUSED, SQLSMALLINT room G_GNUC_UNUSED, SQLSMALLINT *length)
{
    if (length)
        *length = 0;
    return SQL_NO_DATA;
}
