/* The event log of a table that is loaded from changes: every event ever received, typed, deletes too. */
#ifndef STAGING_EVENTS_EVENTS_H
#define STAGING_EVENTS_EVENTS_H

#include "staging/landing/landed.h"

/* Logs the landed events. NULL if there are none; else a scope about the table that also has:
 *
 *   {touched}  the keys that they are about
 *   {shown}    for those keys, the last event of each instant: its keys and inputs, with kept NULLs filled in,
 *              starload_at, starload_deleted, starload_until, and starload_next, the time of the next one
 *   {inputs}   the inputs of the columns in use
 *   {member}   what to partition by
 *
 * A table that was loaded from snapshots first gets events for its rows `d` that meet `is_loaded`. */
Sql *events_replay(Landed *landed, const char *is_loaded);

/* For an input of a column that a job edit added, the column of {shown} that says whether any event so far has told
 * its value; else NULL. */
const char *events_known_flag(const Sql *sql, const Column *input);

/* Drops the log of a table that goes back to snapshots. */
void events_forget(const Load *load, Table *table);

#endif
