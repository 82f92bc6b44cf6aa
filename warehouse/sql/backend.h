/* What a back end provides. Private to warehouse/. */
#ifndef WAREHOUSE_SQL_BACKEND_H
#define WAREHOUSE_SQL_BACKEND_H

#include "core/error.h"
#include "warehouse/sql/refiner.h"

typedef enum { WRITE_ROWS, WRITE_COLUMNS, WRITE_CREATE, WRITE_DROP } Write;

/* To be called before a table is written. FALSE, with no error, means that the write is to be left out. */
gboolean warehouse_admit(Warehouse *warehouse, const Table *table, Write write, GError **error);

/* A hint that the present commit will write the rows of this table, which exists. */
void warehouse_expect(Warehouse *warehouse, const Table *table);
/* FALSE if this work table surely does not exist. */
gboolean warehouse_has_work(const Warehouse *warehouse, const Table *table);

typedef struct {
    const Table *table;
    const char *column; /* NULL for the table itself */
    const char *name;
} Renaming;

/* In place of that, before a table or column is renamed. A table is renamed before the commit writes anything to it. */
gboolean warehouse_admit_renaming(Warehouse *warehouse, const Renaming *renaming, GError **error);

/* Runs one statement. `changed` gets the number of rows written, or -1 if the warehouse does not say. */
gboolean warehouse_execute(Warehouse *warehouse, const char *sql, gint64 *changed, GError **error);
/* Appends rows that have a value for each of the table's columns. They may be held back, and an error with them, until
 * the next call. */
gboolean warehouse_land(Warehouse *warehouse, const Table *table, const Batch *batch, GError **error);
gboolean warehouse_flush(Warehouse *warehouse, GError **error);

typedef struct SieveCalls SieveCalls;

/* The warehouse_ function of each name says what the call must do. `admit`, `expect`, `admit_renaming`, `flush`,
 * `redirect`, `purge`, `has_shape`, `open_refiner` and `sieve` may be NULL. */
typedef struct {
    const char *const *prefixes; /* of its URLs */
    gboolean is_file;            /* whose path follows the one prefix */
    size_t size;                 /* of its struct, which starts with a Warehouse */
    Dialect dialect;
    gboolean (*check)(const WarehouseOptions *options, GError **error);
    void (*locate)(Pool *pool, const char *url, Home *home);
    gboolean (*open)(Warehouse *warehouse, GError **error);
    void (*close)(Warehouse *warehouse);
    void (*abandon)(Warehouse *warehouse);
    gboolean (*is_busy)(Warehouse *warehouse);
    gboolean (*begin)(Warehouse *warehouse, GError **error);
    gboolean (*commit)(Warehouse *warehouse, GError **error);
    gboolean (*rollback)(Warehouse *warehouse);
    gboolean (*admit)(Warehouse *warehouse, const Table *table, Write write, GError **error);
    void (*expect)(Warehouse *warehouse, const Table *table);
    gboolean (*admit_renaming)(Warehouse *warehouse, const Renaming *renaming, GError **error);
    gboolean (*execute)(Warehouse *warehouse, const char *sql, gint64 *changed, GError **error);
    Reader *(*query)(Warehouse *warehouse, const char *sql, GError **error);
    gboolean (*land)(Warehouse *warehouse, const Table *table, const Batch *batch, GError **error);
    gboolean (*flush)(Warehouse *warehouse, GError **error); /* finishes what `land` has held back */
    const char *(*redirect)(const Warehouse *warehouse, Pool *pool, const char *statement, GError **error);
    gboolean (*purge)(Warehouse *warehouse, GError **error);
    /* Whether the table exists, with the columns that the query gives. For a warehouse that holds a lock on each table
     * that a transaction has made or dropped, and has only so many. */
    gboolean (*has_shape)(Warehouse *warehouse, const char *table, const char *query, GError **error);
    Refiner *(*open_refiner)(const Warehouse *warehouse, Pool *pool, const RefinerPlan *plan);
    const SieveCalls *sieve;
} Backend;

struct Warehouse {
    const Backend *backend;
    Pool *pool;
    WarehouseOptions options;
    const char *folder;
    const char *main_schema, *staging_schema, *work_schema; /* quoted */
    GHashTable *stand_ins;                                  /* in a trial: from a table's name to that of its copy */
    GPtrArray *made;                                        /* the files or schemas that opening it has made */
    GHashTable *work_tables;                                /* names of those that may exist */
};

extern const char *const STANDARD_WORDS[];

/* The table of this name in the main schema, and never a trial's copy of it. */
const char *warehouse_lasting_name(const Warehouse *warehouse, Pool *pool, const char *table);
/* Fails with ERROR_LOCKED. */
gboolean warehouse_fail_locked(GError **error);
/* Fails with ERROR_USAGE if one of the comma-separated options is set. */
gboolean warehouse_refuse_options(const WarehouseOptions *options, const char *names, const char *kind, GError **error);
/* Runs a statement of the back end's own. */
gboolean warehouse_run(Warehouse *warehouse, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
gboolean warehouse_fail_not_a_query(GError **error);
/* For a warehouse with transactions. A trial is one that is never committed, with a savepoint for each step. */
gboolean warehouse_begin_in_sql(Warehouse *warehouse, GError **error);
gboolean warehouse_commit_in_sql(Warehouse *warehouse, GError **error);
gboolean warehouse_rollback_in_sql(Warehouse *warehouse);
/* Drops every work table. */
gboolean warehouse_drop_work(Warehouse *warehouse, GError **error);

#endif
