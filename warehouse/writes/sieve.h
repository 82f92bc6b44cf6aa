/* A shortcut for a warehouse in this process. Rows in ascending key order are sifted as they are read: those that
 * equal what is stored are dropped, those with a key that the table has never had are inserted, as are
 * plain new versions, and only the rest land and meet the rules. */
#ifndef WAREHOUSE_WRITES_SIEVE_H
#define WAREHOUSE_WRITES_SIEVE_H

#include "warehouse/sql/sql.h"

typedef struct {
    const Column *column;
    size_t position;        /* in a row; for a lookup, of the first part of the business key */
    const Table *dimension; /* of a lookup */
    int at;                 /* the position of its time, or -1 */
} SieveColumn;

typedef struct {
    Table *table;
    GPtrArray *columns; /* of SieveColumn: the keys, then the values */
    size_t key_count;
    const char *is_current; /* whether the stored row `d` stays as it is when its values are sent again */
    /* By role, the literal for each other column of a new row. NULL if new rows must meet the rules too. */
    const char *const *literals;
    const Table *passed_over; /* if not NULL, gets the keys and surrogate keys of current rows that were not sent */
    /* If not NULL, a row that differs from the current one in versioned columns alone is inserted to start at the
     * literal `next_start`. This table gets the keys and the surrogate key of the version that is then due to end. */
    const Table *superseded;
    const char *next_start;
} SievePlan;

typedef struct {
    gint64 inserted;
    Instant latest; /* of the times of the inserted rows' lookups */
} Sifted;

typedef struct Sieve Sieve;

gboolean sieve_is_available(const Sql *sql);
/* It lives in the scope's pool, and its errors are the scope's. */
Sieve *sieve_open(const Sql *sql, const SievePlan *plan);
/* Whether the row has to land. Its key must be greater than the last one's. Its text must last until sieve_flush(). */
gboolean sieve_holds_back(Sieve *sieve, const Value *row);
/* A hint that the batch's rows from this one on come next. Gives how many it has made ready for. */
size_t sieve_expect(const Sieve *sieve, const Batch *batch, size_t first);
void sieve_flush(Sieve *sieve);
/* Takes back everything that was written since sieve_open(), by anyone, and starts again from the first key. */
void sieve_restart(Sieve *sieve);
Sifted sieve_finish(Sieve *sieve);

#endif
