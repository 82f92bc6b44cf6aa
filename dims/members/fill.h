/* How a snapshot treats a column that is new, or that has been absent. A column is new once. After that, a NULL that no
 * source has told is a blank: it is listed in a side table, and the next value that is told fills it in place. */
#ifndef DIMS_MEMBERS_FILL_H
#define DIMS_MEMBERS_FILL_H

#include "staging/landing/landed.h"

/* Whether this snapshot, or one that it corrects, brings the first values of a column that an edit has added. */
gboolean column_is_new(const Landed *landed, const Column *column);

/* The told flags of the settled rows, as further columns such as ", s.x". */
const char *fill_flags(const Landed *landed);
/* Sets {is_told}, whether the row `s` tells the column, and {is_blank}, whether the stored row with the surrogate key
 * `key` is blank in it. FALSE if that is so of every `s` and of no stored row. */
gboolean fill_describe(const Landed *landed, Sql *sql, const Column *column, const char *key);
/* That second condition alone, for a snapshot of the time `now`. */
const char *fill_is_blank(const Load *load, const Table *dimension, const Column *column, Instant now, const char *key);
/* The condition that the row `d` has no blank for this snapshot to fill. */
const char *fill_is_complete(const Landed *landed);

/* To be called before and after the snapshot's rules. */
void fill_begin(const Landed *landed);
void fill_end(const Landed *landed, gboolean is_correction);

#endif
