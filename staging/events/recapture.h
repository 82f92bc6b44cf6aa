/* The deletes that a capture has missed before it began anew. */
#ifndef STAGING_EVENTS_RECAPTURE_H
#define STAGING_EVENTS_RECAPTURE_H

#include "staging/landing/landed.h"

/* Whether there are such deletes to be found. Fails if they cannot be. */
gboolean recapture_is_due(const Landed *landed);
/* How many keys the log's last events leave in the table. */
gint64 recapture_count_living(const Landed *landed, const Table *log);
/* Once the landed events are logged: logs a delete for each living key that the new recording lacks, under
 * max-missing, and gives a relation of those keys, or NULL. `living` is the count from before. */
const char *recapture_log_deletes(const Landed *landed, Table *log, gint64 living);

#endif
