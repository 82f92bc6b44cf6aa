#include "staging/sources/connection.h"

Odbc *connection_open(Pool *pool, const Connection *connection, GError **error)
{
    return odbc_open(pool, &(OdbcOptions){connection->name, connection->odbc, connection->timeout}, error);
}
