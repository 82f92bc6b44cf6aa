#include "tests/support/server.h"

#include <sql.h>
#include <sqlext.h>

const char *server_connection(const char *server)
{
    const char *connection = g_getenv(server);
    if (!connection)
        case_fail("%s is not set: run this through `make test-servers` or `make test-trino`", server);
    return connection;
}

const char *with_case_id(const char *sql)
{
    GString *filled = g_string_new(sql);
    g_string_replace(filled, "{t}", case_id(), 0);
    return case_own(g_string_free(filled, FALSE), g_free);
}

static void expect_success(SQLRETURN result, SQLSMALLINT kind, SQLHANDLE handle)
{
    SQLCHAR state[6] = "";
    SQLCHAR message[1024] = "";
    if (SQL_SUCCEEDED(result) || result == SQL_NO_DATA)
        return;
    SQLGetDiagRec(kind, handle, 1, state, NULL, message, sizeof message, NULL);
    case_fail("on the server: %s %s", state, message);
}

void server_sql(const char *server, const char *statement)
{
    SQLHENV environment = NULL;
    SQLHDBC connection = NULL;
    SQLHSTMT handle = NULL;
    /* MariaDB's default, utf8, has no room for emoji. */
    const char *charset = g_str_equal(server, MARIADB) ? ";Charset=utf8mb4" : "";
    SQLCHAR *address = (SQLCHAR *)text("%s%s", server_connection(server), charset);

    SQLAllocHandle(SQL_HANDLE_ENV, SQL_NULL_HANDLE, &environment);
    SQLSetEnvAttr(environment, SQL_ATTR_ODBC_VERSION, (SQLPOINTER)SQL_OV_ODBC3, 0);
    SQLAllocHandle(SQL_HANDLE_DBC, environment, &connection);
    expect_success(SQLDriverConnect(connection, NULL, address, SQL_NTS, NULL, 0, NULL, SQL_DRIVER_NOPROMPT),
                   SQL_HANDLE_DBC, connection);
    SQLAllocHandle(SQL_HANDLE_STMT, connection, &handle);
    expect_success(SQLExecDirect(handle, (SQLCHAR *)with_case_id(statement), SQL_NTS), SQL_HANDLE_STMT, handle);

    SQLFreeHandle(SQL_HANDLE_STMT, handle);
    SQLDisconnect(connection);
    SQLFreeHandle(SQL_HANDLE_DBC, connection);
    SQLFreeHandle(SQL_HANDLE_ENV, environment);
}

void write_extract_job(const char *connection, const char *query_attributes, const char *sql, const char *columns)
{
    write_job(text("<connection name='shop' odbc='%s'/>\n"
                   "<fact name='Extracted'><key name='id' type='integer'/>%s"
                   "<query connection='shop' %s>%s</query></fact>",
                   connection, columns, query_attributes, with_case_id(sql)));
}
