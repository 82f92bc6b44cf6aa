/* Source databases, through unixODBC. No call outlasts the connection's timeout or an interrupt, even if the driver
 * hangs. */
#ifndef DRIVERS_ODBC_H
#define DRIVERS_ODBC_H

#include "core/reader.h"

typedef struct Odbc Odbc;

typedef enum {
    ENGINE_OTHER,
    ENGINE_SQLITE,
    ENGINE_POSTGRESQL,
    ENGINE_MARIADB,
    ENGINE_SQL_SERVER,
    ENGINE_ORACLE,
    ENGINE_SNOWFLAKE,
    ENGINE_COUNT
} Engine;

typedef struct {
    const char *name; /* for messages */
    const char *address;
    GTimeSpan timeout; /* 0 for none */
} OdbcOptions;

/* Sets what drivers take from the process. Call before starting threads. */
void odbc_prepare_process(void);
/* The session is in UTC. It lives as long as the pool. */
Odbc *odbc_open(Pool *pool, const OdbcOptions *options, GError **error);
Engine odbc_engine(const Odbc *odbc);
const char *odbc_quote(const Odbc *odbc, Pool *pool, const char *name);

gboolean odbc_execute(Odbc *odbc, const char *sql, GError **error);
/* Streams a query's rows. Free the reader before the connection is used for anything else. */
Reader *odbc_query(Odbc *odbc, const char *sql, GError **error);
/* All rows of a small result, each an array of strings. NULL on an error. */
GPtrArray *odbc_rows(Odbc *odbc, Pool *pool, const char *sql, GError **error);

#endif
