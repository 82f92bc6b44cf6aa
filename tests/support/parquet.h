/* Parquet files, written by libduckdb. */
#ifndef TESTS_SUPPORT_PARQUET_H
#define TESTS_SUPPORT_PARQUET_H

#include "tests/support/duckdb.h"

/* Call it first in main(). It may start the program again. */
void prepare_for_parquet(char **argv);

/* Without the library it skips the case. */
void write_parquet(const char *name, const char *select);

#endif
