/* The list of late members that their own rows do not flag: those of type 1, with the ones that the latest snapshot
 * has completed, in case it is corrected. `surrogates` is a query of one column. */
#ifndef DIMS_MEMBERS_LATE_H
#define DIMS_MEMBERS_LATE_H

#include "staging/load/load.h"

/* `completed_at` is NO_INSTANT for members that are still awaited. */
void late_list(const Load *load, const Table *dimension, const char *surrogates, Instant completed_at);
void late_complete(const Load *load, const Table *dimension, const char *surrogates, Instant now);
/* Removes those that were completed at another time than `now`. */
void late_expire(const Load *load, const Table *dimension, Instant now);
gboolean late_has_any(const Load *load, const Table *dimension);

#endif
