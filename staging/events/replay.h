/* What the logged events of some members come to. */
#ifndef STAGING_EVENTS_REPLAY_H
#define STAGING_EVENTS_REPLAY_H

#include "staging/load/load.h"
#include "warehouse/state/inputs.h"

typedef struct {
    const char *touched; /* a relation of their keys */
    /* A relation of their events: keys and inputs, with what an event does not tell filled in from those before it,
     * the columns of a Telling, and starload_next, the time of the next event. */
    const char *events;
    const char *shown; /* the same, of only the last event of each instant, or day under a resolution */
} Replay;

/* `touched` is a relation of keys, or NULL. A table that awaits it is replayed whole. NULL if none is replayed. */
const Replay *events_replay(Load *load, Table *table, const char *touched);
/* The same from a relation like the log, with all the events of those members. Their times stay as they are. */
const Replay *replay_events(Load *load, const Table *table, const char *touched, const char *events);

/* The names of two further columns of the events, for a column that not all of them tell. */
typedef struct {
    const char *told_at; /* the time of the latest event so far that has told it; NULL if every event does */
    const char *lacks;   /* whether this instant's events came without it; NULL if the column was never absent */
} Telling;
Telling replay_telling(const Load *load, const Table *table, const Column *column);

/* Sets the list `name` to the inputs that an event gets from all its member's, given each column's history. */
void replay_list_outcomes(Sql *sql, const char *name, const Load *load, const Table *table);

#endif
