/* A table that changes from snapshots to events, or back. */
#ifndef STAGING_EVENTS_HANDOVER_H
#define STAGING_EVENTS_HANDOVER_H

#include "staging/load/load.h"

/* Makes the event log, with events for the table's rows `d` that meet `is_loaded`. */
Table *events_begin(const Load *load, Table *table, const char *is_loaded);
/* Drops the log, if the table has one. */
void events_forget(const Load *load, Table *table);

#endif
