/* A table that changes from snapshots to events, or back. */
#ifndef STAGING_EVENTS_HANDOVER_H
#define STAGING_EVENTS_HANDOVER_H

#include "staging/load/load.h"

/* The event log. A table that has none gets one, with events for its rows `d` that meet `is_loaded`. */
Table *events_provide_log(const Load *load, Table *table, const char *is_loaded);
/* Drops the log, if the table has one. */
void events_forget(const Load *load, Table *table);
/* `deletes` is a relation of keys, starload_at and starload_order. */
void events_log_deletes(const Load *load, Table *log, const char *deletes);

#endif
