/* The event log of a table that is loaded from changes. */
#ifndef STAGING_EVENTS_LOG_H
#define STAGING_EVENTS_LOG_H

#include "staging/landing/landed.h"

/* Logs the landed events, and gives what events_replay() takes as `touched`. A table that was loaded from snapshots
 * first gets events for its rows `d` that meet `is_loaded`. */
const char *events_log(const Landed *landed, const char *is_loaded);

#endif
