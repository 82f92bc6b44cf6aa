/* One interface to every kind of warehouse. The rules reach it through the SQL builder in sql.h. */
#ifndef WAREHOUSE_SQL_WAREHOUSE_H
#define WAREHOUSE_SQL_WAREHOUSE_H

#include "core/batch.h"
#include "core/home.h"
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
    gint64 memory;           /* in bytes; 0 for the warehouse's default */
    gboolean is_replacement; /* the URL is not the one that those options were written for */
    Access access;
    void (*show_sql)(const char *sql);
    void (*warn)(const char *format, ...) G_GNUC_PRINTF(1, 2); /* may be NULL */
} WarehouseOptions;

/* What a kind of warehouse can do, and how it spells things. */
typedef struct {
    const char *name;
    const char *const *words; /* pairs of a fragment's name and its template; words.c has the defaults */
    const char *types[TYPE_TIMESTAMP + 1];
    gboolean folds_names, enforces_keys, enforces_types, keeps_comments;
    gboolean reads_one_instant;      /* a reader sees all tables as of the same commit */
    gboolean has_transactions;       /* so a trial writes all that a run would */
    gboolean fixes_scale;            /* a decimal column can gain digits only before its point */
    int decimal_digits;              /* significant digits kept exactly, or 0 for all */
    size_t longest_name;             /* in bytes */
    int longest_key;                 /* the bytes of an index entry, or 0 for any */
    const char *const *system_names; /* of the columns that every table has; may be NULL */
} Dialect;

void warehouse_close(Warehouse *warehouse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Warehouse, warehouse_close)

const Dialect *warehouse_dialect(const Warehouse *warehouse);
Access warehouse_access(const Warehouse *warehouse);
/* The names of the schema that holds the tables, and of the staging schema. */
const char *warehouse_schema(const Warehouse *warehouse);
const char *warehouse_staging(const Warehouse *warehouse);
/* A path is stored relative to a warehouse that is a file, so that the two can be moved together. */
const char *warehouse_relative_path(const Warehouse *warehouse, const char *path);
const char *warehouse_absolute_path(const Warehouse *warehouse, Pool *pool, const char *path);
/* For one that holds no table: removes the files or schemas that opening it has made. It can then only be closed. */
void warehouse_abandon(Warehouse *warehouse);
/* Whether a run holds the lock now. */
gboolean warehouse_is_busy(Warehouse *warehouse);

/* All that is written between begin and commit takes effect together. */
gboolean warehouse_begin(Warehouse *warehouse, GError **error);
gboolean warehouse_commit(Warehouse *warehouse, GError **error);
/* FALSE if the connection is of no further use. What was begun is then undone when the warehouse is next opened. */
gboolean warehouse_rollback(Warehouse *warehouse);
/* Between commits: leaves no byte of deleted values in files that starload writes itself. */
gboolean warehouse_purge(Warehouse *warehouse, GError **error);

/* A user's statement, made to read what a trial has written to copies. It is left as it is on an error. */
const char *warehouse_redirect(const Warehouse *warehouse, Pool *pool, const char *statement, GError **error);
/* Streams the rows of one statement that cannot write. Values come in their stored spelling; booleans are 1 or 0. */
Reader *warehouse_query(Warehouse *warehouse, const char *sql, GError **error);

const char *warehouse_quote(const Warehouse *warehouse, Pool *pool, const char *name);
const char *warehouse_table_name(const Warehouse *warehouse, Pool *pool, const Table *table);
const char *warehouse_type_name(const Warehouse *warehouse, Pool *pool, Type type);
/* The template of one of the dialect's fragments, or NULL. */
const char *warehouse_word(const Warehouse *warehouse, const char *name);

#endif
