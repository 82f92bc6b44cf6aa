/* What the parts of the PostgreSQL back end share. */
#ifndef WAREHOUSE_POSTGRES_POSTGRES_H
#define WAREHOUSE_POSTGRES_POSTGRES_H

#include "warehouse/sql/backend.h"

#include <libpq-fe.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

typedef struct {
    Warehouse base;
    PGconn *link;
    char *copying; /* the table that an open COPY goes to */
    GString *copy_buffer;
    unsigned cursors, open_cursors;
    GPtrArray *stand_ins; /* of a trial, oldest first */
    guint stand_ins_kept; /* those of the steps before this one */
} Postgres;

/* Runs one statement. An interrupt cancels it. */
PGresult *postgres_run(Postgres *postgres, const char *sql, GError **error);
gboolean postgres_execute(Warehouse *warehouse, const char *sql, gint64 *changed, GError **error);
Reader *postgres_query(Warehouse *warehouse, const char *sql, GError **error);
gboolean postgres_land(Warehouse *warehouse, const Table *table, const Batch *batch, GError **error);
gboolean postgres_flush(Warehouse *warehouse, GError **error);

/* Whether the query's first value is true. */
gboolean postgres_is_true(Postgres *postgres, const char *sql, GError **error);

/* ---- trial.c */

gboolean postgres_admit(Warehouse *warehouse, const Table *table, Write write, GError **error);
const char *postgres_redirect(const Warehouse *warehouse, Pool *pool, const char *statement, GError **error);
/* To be called before a step commits, and when it is rolled back. */
gboolean postgres_check_copies(Postgres *postgres, GError **error);
void postgres_forget_stand_ins(Postgres *postgres);

extern const Backend POSTGRES_BACKEND;

#endif
