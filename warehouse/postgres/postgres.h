/* What the parts of the PostgreSQL back end share. */
#ifndef WAREHOUSE_POSTGRES_POSTGRES_H
#define WAREHOUSE_POSTGRES_POSTGRES_H

#include "warehouse/sql/backend.h"

#include <libpq-fe.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

typedef struct {
    Warehouse base;
    PGconn *link;
    int session;          /* its process in the server */
    PGconn *watcher;      /* a second session, that asks what the first is waiting for; or NULL */
    gboolean is_given_up; /* the server has gone silent */
    gboolean has_publications;
    char *copying; /* the table that an open COPY goes to */
    GString *copy_buffer;
    unsigned cursors, open_cursors;
    GPtrArray *stand_ins; /* of a trial, oldest first */
    guint stand_ins_kept; /* those of the steps before this one */
} Postgres;

/* ---- link.c */

/* Check the status of the result, and free it. `seconds` bounds the wait, or is 0. */
PGconn *postgres_connect(const Postgres *postgres, int seconds);
/* Sends what is pending and, if `needs_answer`, waits until a result can be taken. FALSE if the link is given up, after
 * the timeout or an interrupt. */
gboolean postgres_wait(Postgres *postgres, gboolean needs_answer);
/* The process of the session that was last given up, or 0. */
int postgres_abandoned_session(void);
/* Whether a pooler may send each transaction to another session. */
gboolean postgres_shares_sessions(const Postgres *postgres);

/* ---- rows.c */

/* Runs one statement. An interrupt cancels it. */
PGresult *postgres_run(Postgres *postgres, const char *sql, GError **error);
gboolean postgres_execute(Warehouse *warehouse, const char *sql, gint64 *changed, GError **error);
Reader *postgres_query(Warehouse *warehouse, const char *sql, GError **error);
gboolean postgres_land(Warehouse *warehouse, const Table *table, const Batch *batch, GError **error);
gboolean postgres_has_shape(Warehouse *warehouse, const char *table, const char *query, GError **error);
gboolean postgres_flush(Warehouse *warehouse, GError **error);

/* Whether the query's first value is true. */
gboolean postgres_is_true(Postgres *postgres, const char *sql, GError **error);

/* ---- trial.c */

gboolean postgres_admit(Warehouse *warehouse, const Table *table, Write write, GError **error);
gboolean postgres_admit_renaming(Warehouse *warehouse, const Renaming *renaming, GError **error);
const char *postgres_redirect(const Warehouse *warehouse, Pool *pool, const char *statement, GError **error);
/* To be called before a step commits, and when it is rolled back. */
gboolean postgres_check_copies(Postgres *postgres, GError **error);
void postgres_forget_stand_ins(Postgres *postgres);

extern const Backend POSTGRES_BACKEND;

#endif
