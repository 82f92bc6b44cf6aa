/* A dimension's business keys and versions in memory, for the sieve's lookups. Members are read one by one as they
 * are asked for; only when many are, all at once. Past a bound on memory, no more are kept. */
#ifndef WAREHOUSE_SQLITE_MEMBERS_H
#define WAREHOUSE_SQLITE_MEMBERS_H

#include "warehouse/sql/sql.h"

enum { MEMBERS_EXPECTED = 32 }; /* the most at once */

typedef struct Members Members;

/* It lives in the scope's pool. `target` is as in a SieveColumn, and `budget` is the memory, in bytes, that is left to
 * all that share it. */
Members *members_new(const Sql *sql, const Table *dimension, const char *target, gint64 expected_finds, size_t *budget);
/* `parts` is the business key, and `at` the time, or NULL for the last version. FALSE if the dimension
 * lacks the row. */
gboolean members_find(Members *members, const Value *parts, const Value *at, gint64 *surrogate);
/* Whether the version that was last found follows another, and starts after this time. */
gboolean members_change_after(const Members *members, const Value *time);
/* Starts fetching the memory that finding these keys will need. They lie `width` values apart. */
void members_expect(Members *members, const Value *parts, size_t width, size_t rows);
/* Whether all have been read, so that finding one reads no page. */
gboolean members_are_whole(const Members *members);
/* Gives the memory back. */
void members_close(Members *members);

#endif
