/* The case's warehouse, SQLite, DuckDB or PostgreSQL, opened without starload so that a sweep is quick. */
#ifndef TESTS_FAULTS_STORE_H
#define TESTS_FAULTS_STORE_H

typedef struct Store Store;

/* Keeps a copy of the warehouse and its staging as they are now. The result belongs to the case. */
Store *store_save(void);
void store_restore(const Store *store);

/* The first column of a query's rows, separated by spaces. */
const char *store_words(const Store *store, const char *sql);

typedef enum {
    DUMP_LOADED, /* the tables that steps load */
    DUMP_ALL,    /* with watermarks, ledger, events and all other state but the log of runs */
} Dump;

/* A line for each table and for each row, sorted, without the numbers of runs. The caller frees it. */
char *store_dump(const Store *store, Dump extent);

#endif
