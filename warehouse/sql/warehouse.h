/* One interface to every kind of warehouse. The rules reach it through the SQL builder in sql.h. */
#ifndef WAREHOUSE_SQL_WAREHOUSE_H
#define WAREHOUSE_SQL_WAREHOUSE_H

#include "core/batch.h"
#include "core/reader.h"
#include "core/table.h"

typedef struct Warehouse Warehouse;

typedef enum {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_TRIAL, /* writes are seen by later steps, and never published */
} Access;

typedef struct {
    const char *url;
    const char *folder; /* what a path in the URL is relative to */
    const char *schema, *staging, *password, *certificate;
    GTimeSpan timeout;       /* of one statement; 0 for the warehouse's default */
    gboolean is_replacement; /* the URL is not the one that those options were written for */
    Access access;
    void (*show_sql)(const char *sql);
} WarehouseOptions;

/* What a kind of warehouse can do, and how it spells things. */
typedef struct {
    const char *name;
    const char *const *words; /* pairs of a fragment's name and its template; words.c has the defaults */
    const char *types[TYPE_TIMESTAMP + 1];
    gboolean folds_names, enforces_keys, enforces_types, keeps_comments;
    int decimal_digits;  /* significant digits kept exactly, or 0 for all */
    size_t longest_name; /* in bytes */
} Dialect;

/* Checks the URL and the options that go with it, without connecting. Fails with ERROR_USAGE. */
gboolean warehouse_check(const WarehouseOptions *options, GError **error);
/* Any access but reading takes the warehouse's lock, or fails with ERROR_LOCKED. The options' strings must outlive
 * the warehouse. */
Warehouse *warehouse_open(const WarehouseOptions *options, GError **error);
void warehouse_close(Warehouse *warehouse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Warehouse, warehouse_close)

const Dialect *warehouse_dialect(const Warehouse *warehouse);
Access warehouse_access(const Warehouse *warehouse);
/* The name of the schema that holds the tables. */
const char *warehouse_schema(const Warehouse *warehouse);
/* The folder of a warehouse that is a file, else NULL. */
const char *warehouse_folder(const Warehouse *warehouse);
/* Whether a run holds the lock now. */
gboolean warehouse_is_busy(Warehouse *warehouse);

/* All that is written between begin and commit takes effect together. */
gboolean warehouse_begin(Warehouse *warehouse, GError **error);
gboolean warehouse_commit(Warehouse *warehouse, GError **error);
/* FALSE if the connection is of no further use. What was begun is then undone when the warehouse is next opened. */
gboolean warehouse_rollback(Warehouse *warehouse);

typedef enum { WRITE_ROWS, WRITE_COLUMNS, WRITE_CREATE, WRITE_DROP } Write;

/* To be called before a table is written. FALSE, with no error, means that the write is to be left out. */
gboolean warehouse_admit(Warehouse *warehouse, const Table *table, Write write, GError **error);

/* Runs one statement. `changed` gets the number of rows written, or -1 if the warehouse does not say. */
gboolean warehouse_execute(Warehouse *warehouse, const char *sql, gint64 *changed, GError **error);
/* Streams the rows of one statement that cannot write. Values come in their stored spelling; booleans are 1 or 0. */
Reader *warehouse_query(Warehouse *warehouse, const char *sql, GError **error);
/* Appends rows that have a value for each of the table's columns. They may be held back, and an error with them, until
 * the next call. */
gboolean warehouse_land(Warehouse *warehouse, const Table *table, const Batch *batch, GError **error);
gboolean warehouse_flush(Warehouse *warehouse, GError **error);

const char *warehouse_quote(const Warehouse *warehouse, Pool *pool, const char *name);
const char *warehouse_table_name(const Warehouse *warehouse, Pool *pool, const Table *table);
const char *warehouse_type_name(const Warehouse *warehouse, Pool *pool, Type type);
/* The template of one of the dialect's fragments, or NULL. */
const char *warehouse_word(const Warehouse *warehouse, const char *name);

#endif
