/* What the parts of the DuckDB back end share. */
#ifndef WAREHOUSE_DUCKDB_DUCKDB_H
#define WAREHOUSE_DUCKDB_DUCKDB_H

#include "drivers/duckdb.h"
#include "warehouse/sql/file.h"

typedef struct Watch Watch;
typedef struct Cursor Cursor;
typedef struct Appending Appending;

typedef struct {
    DuckSession session; /* a second connection, once it is needed */
    guint databases;     /* attached in this transaction */
    const char *filling; /* the table that it has yet to commit, or NULL */
} Aside;

/* The names last as long as the process. */
typedef struct {
    const char *table;         /* NULL for none */
    const char *column, *name; /* as in a Renaming, if it is one */
} Alteration;

typedef struct {
    WarehouseFile file;
    DuckSession session;
    const char *catalog;     /* a writer's name for the file in SQL */
    const char *work_folder; /* for what spills, and for files in the making; or NULL */
    mode_t mask_before;      /* the process's umask */
    gboolean has_mask;
    gboolean is_shaken; /* a write has failed, so what DuckDB has in memory cannot be trusted */
    Watch *watch;
    Cursor *streaming;    /* the one whose rows the session is giving, or NULL */
    Appending *appending; /* or NULL */
    Aside aside;
    GPtrArray *unread_indexed; /* the names of the tables with an index that this session has yet to write */

    /* Since the transaction began. */
    GHashTable *histories; /* from a table's name to what has been done to it */
    const char *writing;   /* the table that the next statement is to write */
    Alteration altering;   /* what the next statement is to alter */
} Duckdb;

/* ---- files.c */

/* Opens the session on the file or, in a trial, on a copy of it. */
gboolean duckdb_open_file(Duckdb *duckdb, GError **error);
void duckdb_close_file(Duckdb *duckdb);
/* Replaces the file by one without any deleted value. The session can then only be closed. */
gboolean duckdb_rewrite_file(Duckdb *duckdb, GError **error);

/* ---- purging.c */

gboolean duckdb_copy_live_rows(Duckdb *duckdb, const char *path, GError **error);

/* ---- errors.c */

/* Turns DuckDB's own words, if `error` is not NULL, into starload's. Gives FALSE. */
gboolean duckdb_explain(Duckdb *duckdb, GError **error);

/* ---- watch.c: passes an interrupt on to the statement that is running */

Watch *watch_start(const DuckSession *session);
void watch_set(Watch *watch, gboolean may_interrupt);
void watch_stop(Watch *watch);

/* ---- rows.c */

/* Frees the session for another statement. */
void duckdb_park(Duckdb *duckdb);
gboolean duckdb_run_statement(Duckdb *duckdb, const char *sql, gint64 *changed, GError **error);
Reader *duckdb_query(Warehouse *warehouse, const char *sql, GError **error);

/* ---- appending.c */

gboolean duckdb_land(Warehouse *warehouse, const Table *table, const Batch *batch, GError **error);
gboolean duckdb_flush(Warehouse *warehouse, GError **error);
/* For a transaction that is about to be rolled back. */
void duckdb_stop_appending(Duckdb *duckdb);

/* ---- aside.c */

typedef struct {
    const DuckSession *session;
    const char *catalog, *schema, *table;
} Destination;

/* Makes another table take the place of an empty one in staging. */
gboolean aside_begin(Duckdb *duckdb, const Table *table, Destination *destination, GError **error);
/* To be called when it has got all its rows, of which there are this many. */
gboolean aside_commit(Duckdb *duckdb, gint64 rows, GError **error);
/* To be called before a table in staging is made anew, and when a transaction has ended. */
void aside_forget(Duckdb *duckdb, const Table *table);
void aside_clear(Duckdb *duckdb);

/* ---- altering.c */

gboolean duckdb_admit(Warehouse *warehouse, const Table *table, Write write, GError **error);
gboolean duckdb_admit_renaming(Warehouse *warehouse, const Renaming *renaming, GError **error);
/* Runs a statement, with what has to go around it if it alters a table. */
gboolean duckdb_execute(Warehouse *warehouse, const char *sql, gint64 *changed, GError **error);
void duckdb_forget_writes(Duckdb *duckdb);

extern const Backend DUCKDB_BACKEND;

#endif
