/* What the parts of the Trino back end share. */
#ifndef WAREHOUSE_TRINO_TRINO_H
#define WAREHOUSE_TRINO_TRINO_H

#include "warehouse/sql/backend.h"

typedef struct {
    const char *server; /* scheme, host and port */
    const char *user, *password, *certificate, *catalog, *schema;
    GTimeSpan timeout;
    const char *tag; /* a comment that starts each statement */
} TrinoAddress;

/* ---- client.c: the HTTP protocol. One thread at a time may use a client. */

typedef struct TrinoClient TrinoClient;

/* It lives as long as the pool. The address must too. */
TrinoClient *trino_client_new(Pool *pool, const TrinoAddress *address);
Reader *trino_client_query(TrinoClient *client, const char *sql, GError **error);
/* `changed` may be NULL. */
gboolean trino_client_execute(TrinoClient *client, const char *sql, gint64 *changed, GError **error);
/* All rows, each an array of strings. NULL on an error. */
GPtrArray *trino_client_rows(TrinoClient *client, Pool *pool, const char *sql, GError **error);
/* Makes the client deaf to interrupts, for cleaning up after one. */
void trino_client_persist(TrinoClient *client);

/* ---- lock.c: the one row that says who may write, and holds that run's journal. */

typedef struct TrinoLock TrinoLock;

typedef struct {
    Warehouse base;
    TrinoAddress address, janitor_address;
    TrinoClient *client;
    TrinoClient *janitor;     /* keeps the lock and the journal, even after an interrupt */
    unsigned copies;          /* that a trial has made */
    const char *mark, *token; /* the tag is both: this warehouse's, and this run's */
    TrinoLock *lock;
    GPtrArray *journal;  /* NULL outside a step */
    GPtrArray *expected; /* the names of tables to be noted with the next one */
    gboolean has_journal_stored;
    gboolean has_state; /* every state table has been seen to exist */
    GString *pending;   /* rows that have yet to be sent, as JSON */
    char *pending_head;
} Trino;

/* `had_owner` says whether it was taken from a dead run. */
TrinoLock *trino_lock_take(Trino *trino, gboolean *had_owner, GError **error);
const char *trino_lock_journal(TrinoLock *lock, GError **error);
/* Stores the journal, or clears it with NULL. Fails if the lock has been lost. */
gboolean trino_lock_store(TrinoLock *lock, const char *journal, GError **error);
/* Fails if the lease may have run out. */
gboolean trino_lock_check(TrinoLock *lock, GError **error);
void trino_lock_release(TrinoLock *lock);
gboolean trino_is_locked(Warehouse *warehouse);
/* The same for another warehouse in the catalog. */
gboolean trino_is_locked_in(Trino *trino, const char *schema, GError **error);

/* ---- journal.c: all or nothing without transactions. */

gboolean trino_admit(Warehouse *warehouse, const Table *table, Write write, GError **error);
void trino_expect(Warehouse *warehouse, const Table *table);
gboolean trino_admit_renaming(Warehouse *warehouse, const Renaming *renaming, GError **error);
gboolean trino_begin(Warehouse *warehouse, GError **error);
gboolean trino_commit(Warehouse *warehouse, GError **error);
/* Stops the statements of any earlier run or step, and undoes what the stored journal lists. */
gboolean trino_recover(Trino *trino, GError **error);

extern const Backend TRINO_BACKEND;

/* ---- trial.c: what trino_admit() and trino_admit_renaming() do in a dry run. */

gboolean trino_trial_admit(Trino *trino, const Table *table, Write write, GError **error);
gboolean trino_trial_admit_renaming(Trino *trino, const Renaming *renaming, GError **error);

/* ---- sharing.c */

/* With the lock held. Fails with ERROR_LOCKED while another warehouse is using the staging schema. */
gboolean trino_take_staging(Trino *trino, GError **error);

#endif
