/* The event log of a table that is loaded from changes. */
#ifndef STAGING_EVENTS_LOG_H
#define STAGING_EVENTS_LOG_H

#include "staging/landing/landed.h"

/* Logs the landed events, and gives what events_replay() takes as `touched`. A table that was loaded from snapshots
 * first gets events for its rows `d` that meet `is_loaded`. Those that meet `is_current`, and that <present> lacks,
 * get a delete. */
const char *events_log(const Landed *landed, const char *is_loaded, const char *is_current);

#endif
