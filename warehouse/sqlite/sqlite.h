/* What the parts of the SQLite back end share. */
#ifndef WAREHOUSE_SQLITE_SQLITE_H
#define WAREHOUSE_SQLITE_SQLITE_H

#include "warehouse/sql/file.h"
#include "warehouse/sqlite/writeback.h"

#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

typedef struct Inserter Inserter;

/* A file that is read without locks. What was read counts only if it still has its stamp. */
typedef struct {
    const char *path, *stamp;
} UnlockedFile;

typedef struct {
    WarehouseFile file;
    sqlite3 *db;
    Writeback *writeback;      /* from the first transaction that writes */
    gboolean may_fail_halfway; /* an INSERT need not be able to take itself back */
    GPtrArray *unlocked;       /* of UnlockedFile */
    Inserter *landing;
    char *landing_table;
} Sqlite;

/* INSERT, in its quickest form that does the same. */
const char *sqlite_insert_verb(const Sqlite *sqlite);
/* Sets the error from the connection's, and gives FALSE. */
gboolean sqlite_fail(const Sqlite *sqlite, GError **error);
/* Prepares exactly one statement. */
sqlite3_stmt *sqlite_prepare(const Sqlite *sqlite, const char *sql, GError **error);
/* TRUE if there is a row; FALSE at the end and on an error. */
gboolean sqlite_step(const Sqlite *sqlite, sqlite3_stmt *statement, GError **error);
/* The value's text is not copied. */
void sqlite_bind(sqlite3_stmt *statement, int position, const Value *value);

/* A stored value of a column of this type; a decimal comes as a real. Its text lasts until the next step. */
static inline Value sqlite_value(sqlite3_value *stored, Type type)
{
    const int storage = sqlite3_value_type(stored);
    if (storage == SQLITE_NULL)
        return NULL_VALUE;
    if (storage == SQLITE_FLOAT || (storage == SQLITE_INTEGER && type.kind == TYPE_DECIMAL))
        return (Value){.kind = VALUE_REAL, .real = sqlite3_value_double(stored)};
    if (storage == SQLITE_INTEGER)
        return value_of_integer(sqlite3_value_int64(stored));
    const char *text = (const char *)sqlite3_value_text(stored);
    return value_of_slice((Slice){text, (size_t)sqlite3_value_bytes(stored)});
}

static inline Value sqlite_column(sqlite3_stmt *statement, int column, Type type)
{
    return sqlite_value(sqlite3_column_value(statement, column), type);
}

/* Adds starload_sum(value, scale) and starload_average(value, scale), which add decimals exactly, and
 * starload_decimal(value). */
void sqlite_add_sums(sqlite3 *db);
void sqlite_add_windows(sqlite3 *db);
void sqlite_add_key_filter(sqlite3 *db);

/* Makes a new connection read SQL as the others do. */
void sqlite_set_language(sqlite3 *db);

Refiner *sqlite_open_refiner(const Warehouse *warehouse, Pool *pool, const RefinerPlan *plan);
Reader *sqlite_query(Warehouse *warehouse, const char *sql, GError **error);

/* Inserts many rows with each statement. `row` is one row of VALUES, with `width` parameters. */
Inserter *inserter_new(const Sqlite *sqlite, const char *into, const char *row, size_t width);
void inserter_free(Inserter *inserter);
gboolean inserter_write(Inserter *inserter, const Value *values, size_t rows, GError **error);

extern const SieveCalls SQLITE_SIEVE;
extern const Backend SQLITE_BACKEND;

#endif
