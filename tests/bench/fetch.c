/* usage: fetch CONNECTION QUERY
 * The least that reading a query over ODBC can cost: gets every value as text, and only counts the bytes. */
#include <sql.h>
#include <sqlext.h>
#include <stdio.h>

enum { VALUE_SIZE = 256 };

int main(int count, char **words)
{
    SQLHANDLE environment, link, statement;
    SQLSMALLINT columns;
    if (count != 3 || !SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_ENV, SQL_NULL_HANDLE, &environment)) ||
        !SQL_SUCCEEDED(SQLSetEnvAttr(environment, SQL_ATTR_ODBC_VERSION, (SQLPOINTER)SQL_OV_ODBC3, 0)) ||
        !SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_DBC, environment, &link)) ||
        !SQL_SUCCEEDED(
            SQLDriverConnect(link, NULL, (SQLCHAR *)words[1], SQL_NTS, NULL, 0, NULL, SQL_DRIVER_NOPROMPT)) ||
        !SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_STMT, link, &statement)) ||
        !SQL_SUCCEEDED(SQLExecDirect(statement, (SQLCHAR *)words[2], SQL_NTS)) ||
        !SQL_SUCCEEDED(SQLNumResultCols(statement, &columns))) {
        fputs("usage: fetch CONNECTION QUERY, both of which must work\n", stderr);
        return 1;
    }
    char value[VALUE_SIZE];
    SQLLEN length, bytes = 0;
    SQLRETURN result;
    while (SQL_SUCCEEDED(result = SQLFetch(statement)))
        for (SQLUSMALLINT column = 1; column <= columns; column++)
            if (SQL_SUCCEEDED(SQLGetData(statement, column, SQL_C_CHAR, value, sizeof value, &length)))
                bytes += length;
    printf("%ld\n", (long)bytes);
    return result != SQL_NO_DATA;
}
