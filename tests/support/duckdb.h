/* DuckDB files, opened as another program would. Without libduckdb the case is skipped. */
#ifndef TESTS_SUPPORT_DUCKDB_H
#define TESTS_SUPPORT_DUCKDB_H

#include "drivers/duckdb.h"

#include <stdbool.h>

bool has_duckdb(void);

/* It is closed when the case ends, if duck_close() has not been called before. A NULL name is a database in memory. */
DuckSession *duckdb_hold(const char *name, bool may_write);
void duckdb_run(const DuckSession *session, const char *script);

/* As SQLite's callback. */
typedef int (*OnRow)(void *context, int count, char **values, char **names);
void duckdb_list(const DuckSession *session, const char *query, OnRow on_row, void *context);

#endif
