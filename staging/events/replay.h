/* What the logged events of some members come to. */
#ifndef STAGING_EVENTS_REPLAY_H
#define STAGING_EVENTS_REPLAY_H

#include "staging/load/load.h"
#include "warehouse/state/inputs.h"

typedef struct {
    const char *touched; /* a relation of their keys */
    /* A relation of the last event of each instant: its keys and inputs, with kept NULLs filled in, starload_at,
     * starload_deleted, starload_until, and starload_next, the time of the next one. */
    const char *shown;
} Replay;

/* `touched` is a relation of keys, or NULL. A table that awaits it is replayed whole. NULL if there is nothing to do.
 */
const Replay *events_replay(Load *load, Table *table, const char *touched);

/* For an input of a column that a job edit added, the column of `shown` that says whether any event so far has told
 * its value; else NULL. */
const char *replay_known_flag(const Sql *sql, const Column *input);
/* Sets the list `name` to the inputs that an event gets from all its member's, given each column's history. */
void replay_list_outcomes(Sql *sql, const char *name, const Catalog *catalog, const Table *table);

#endif
