/* Stands in for libduckdb, which starload loads by name, and is linked to it for all the calls that it does not count.
 */
#include "drivers/duckdb.h"
#include "tests/faults/shim.h"

#include <stdio.h>

enum { LABEL_SIZE = 120, DUCK_FAILURE = 1 };

int duckdb_open_ext(const char *path, DuckDatabase **database, DuckConfig *config, char **message);
void duckdb_close(DuckDatabase **database);
int duckdb_prepare(DuckConnection *connection, const char *sql, DuckStatement **statement);
void duckdb_destroy_prepare(DuckStatement **statement);
int duckdb_execute_prepared_streaming(DuckStatement *statement, DuckResult *result);
int duckdb_append_data_chunk(DuckAppender *appender, DuckChunk *chunk);
int duckdb_appender_flush(DuckAppender *appender);

/* A statement is prepared just before it runs. */
static _Thread_local DuckConnection *latest_connection;
static _Thread_local char latest_sql[LABEL_SIZE];

static bool fails(const char *label)
{
    return shim_count("duckdb", label) == ACTION_FAIL;
}

int duckdb_open_ext(const char *path, DuckDatabase **database, DuckConfig *config, char **message)
{
    return fails("open") ? DUCK_FAILURE : REAL(duckdb_open_ext)(path, database, config, message);
}

void duckdb_close(DuckDatabase **database)
{
    fails("close");
    REAL(duckdb_close)(database);
}

int duckdb_prepare(DuckConnection *connection, const char *sql, DuckStatement **statement)
{
    latest_connection = connection;
    snprintf(latest_sql, sizeof latest_sql, "%s", sql);
    return REAL(duckdb_prepare)(connection, sql, statement);
}

/* Another statement fails in its place, which spoils the transaction as a real fault would. */
int duckdb_execute_prepared_streaming(DuckStatement *statement, DuckResult *result)
{
    DuckStatement *failing = NULL;
    if (fails(latest_sql))
        REAL(duckdb_prepare)(latest_connection, "SELECT error('" FAULT_MESSAGE "')", &failing);
    const int status = REAL(duckdb_execute_prepared_streaming)(failing ? failing : statement, result);
    duckdb_destroy_prepare(&failing);
    return status;
}

int duckdb_append_data_chunk(DuckAppender *appender, DuckChunk *chunk)
{
    return fails("append") ? DUCK_FAILURE : REAL(duckdb_append_data_chunk)(appender, chunk);
}

int duckdb_appender_flush(DuckAppender *appender)
{
    return fails("flush") ? DUCK_FAILURE : REAL(duckdb_appender_flush)(appender);
}
