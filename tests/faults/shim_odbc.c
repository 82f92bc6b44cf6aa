/* Calls of the ODBC driver manager. A failure is reported as a broken connection. */
#include "tests/faults/shim.h"

#include <sql.h>
#include <sqlext.h>
#include <stdio.h>

static _Thread_local bool has_failed;

static bool fails(const char *function)
{
    has_failed = shim_count("odbc", function) == ACTION_FAIL;
    return has_failed;
}

#define CALL(function, ...) (SQLRETURN)(fails(#function) ? SQL_ERROR : REAL(function)(__VA_ARGS__))

SQLRETURN SQLDriverConnect(SQLHDBC link, SQLHWND window, SQLCHAR *address, SQLSMALLINT length, SQLCHAR *completed,
                           SQLSMALLINT room, SQLSMALLINT *completed_length, SQLUSMALLINT prompt)
{
    return CALL(SQLDriverConnect, link, window, address, length, completed, room, completed_length, prompt);
}

SQLRETURN SQLGetInfo(SQLHDBC link, SQLUSMALLINT what, SQLPOINTER value, SQLSMALLINT room, SQLSMALLINT *length)
{
    return CALL(SQLGetInfo, link, what, value, room, length);
}

SQLRETURN SQLExecDirect(SQLHSTMT statement, SQLCHAR *sql, SQLINTEGER length)
{
    return CALL(SQLExecDirect, statement, sql, length);
}

SQLRETURN SQLNumResultCols(SQLHSTMT statement, SQLSMALLINT *count)
{
    return CALL(SQLNumResultCols, statement, count);
}

SQLRETURN SQLDescribeCol(SQLHSTMT statement, SQLUSMALLINT column, SQLCHAR *name, SQLSMALLINT room, SQLSMALLINT *length,
                         SQLSMALLINT *type, SQLULEN *size, SQLSMALLINT *scale, SQLSMALLINT *nullable)
{
    return CALL(SQLDescribeCol, statement, column, name, room, length, type, size, scale, nullable);
}

SQLRETURN SQLColAttribute(SQLHSTMT statement, SQLUSMALLINT column, SQLUSMALLINT what, SQLPOINTER text, SQLSMALLINT room,
                          SQLSMALLINT *length, SQLLEN *number)
{
    return CALL(SQLColAttribute, statement, column, what, text, room, length, number);
}

SQLRETURN SQLFetch(SQLHSTMT statement)
{
    return CALL(SQLFetch, statement);
}

SQLRETURN SQLGetData(SQLHSTMT statement, SQLUSMALLINT column, SQLSMALLINT type, SQLPOINTER value, SQLLEN room,
                     SQLLEN *length)
{
    return CALL(SQLGetData, statement, column, type, value, room, length);
}

SQLRETURN SQLGetDiagRec(SQLSMALLINT kind, SQLHANDLE handle, SQLSMALLINT record, SQLCHAR *state, SQLINTEGER *code,
                        SQLCHAR *message, SQLSMALLINT room, SQLSMALLINT *length)
{
    if (!has_failed)
        return REAL(SQLGetDiagRec)(kind, handle, record, state, code, message, room, length);
    snprintf((char *)state, SQL_SQLSTATE_SIZE + 1, "08S01");
    snprintf((char *)message, (size_t)room, FAULT_MESSAGE);
    return record == 1 ? SQL_SUCCESS : SQL_NO_DATA;
}
