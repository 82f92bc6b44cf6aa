/* Sources on the servers that tests/with-servers.sh starts. */
#ifndef TESTS_SUPPORT_SERVER_H
#define TESTS_SUPPORT_SERVER_H

#include "tests/support/harness.h"

/* Each is the environment variable that holds the server's connection string. */
#define POSTGRES "STARLOAD_TEST_POSTGRES_ODBC"
#define MARIADB "STARLOAD_TEST_MARIADB_ODBC"

/* The value of a variable that tests/with-servers.sh or tests/with-trino.sh sets. */
const char *server_connection(const char *server);

/* Puts the case's id in place of each {t}. */
const char *with_case_id(const char *sql);

/* Runs one statement. Here and in the job below, {t} is a table name that belongs to the case. */
void server_sql(const char *server, const char *statement);

/* Writes a job whose fact, Extracted, has an integer key id and these columns. The step is on line 4. */
void write_extract_job(const char *connection, const char *query_attributes, const char *sql, const char *columns);

#endif
