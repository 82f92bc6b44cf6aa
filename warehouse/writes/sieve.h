/* A shortcut. Rows in ascending key order are sifted as they are read: those that equal what is stored are dropped,
 * plainly new ones are inserted or listed, and only the rest land and meet the rules. merge.h opens and finishes it. */
#ifndef WAREHOUSE_WRITES_SIEVE_H
#define WAREHOUSE_WRITES_SIEVE_H

#include "warehouse/state/catalog.h"

typedef struct {
    const Column *column;
    size_t position;        /* in a row; for a lookup, of the first part of the business key */
    const Table *dimension; /* of a lookup */
    int at;                 /* the position of its time, or -1 */
    const char *target; /* what it holds, over the dimension's row `d`. A `through` is a further lookup of its first. */
} SieveColumn;

/* Where the rows are events, each of them its member's only one in this load. Only that of a member without a row or
 * an earlier event is taken: it is logged, and gives the row. */
typedef struct {
    Table *log;
    GPtrArray *columns; /* of SieveColumn, in the order of the log; several in a row are the parts of one text */
    size_t at;          /* the position of the event's time */
} SieveEvents;

typedef struct {
    Table *table;
    const Table *landing;
    SieveEvents events; /* its log is NULL where rows are no events */
    GPtrArray *columns; /* of SieveColumn: the keys, the values, and those with `through` */
    size_t key_count;
    gint64 expected_rows;                /* a guess; 0 if there is none */
    const char *is_current;              /* whether the stored row `d` can be missing */
    const char *stays;                   /* whether it is current, and stays as it is when its values are sent again */
    const char *literals[ROLE_FILE + 1]; /* by role, for the other columns of a new key's row; ? is an event's time */
    /* If not NULL, it gets the keys and surrogate keys of the current rows that were not sent. It may get those of the
     * rows that land too. */
    const Table *passed_over;
    /* If not NULL, it gets the rows with a new key, and those that differ from the current one in versioned columns
     * alone: their keys and values, the surrogate key of that current row, and their number from 1. */
    const Table *successors;
    const Table *images; /* if not NULL, it gets the inserted rows too, as of the table's next revision */
    Instant start;       /* of a new key's version, unless its event is earlier */
    gboolean inserts;    /* the rows with a new key; merge.c clears it where they cannot be */
} SievePlan;

typedef struct {
    gint64 inserted, listed, unchanged;
    gint64 unknown;      /* of those, the rows that have the unknown member */
    gboolean has_images; /* FALSE also where the rows proved so many that an aggregate had better start afresh */
    Instant latest;      /* of the times of the inserted rows' lookups */
} Sifted;

typedef struct SieveCalls SieveCalls;

/* A back end's sieve is a struct that starts with this one. It lives in the scope's pool, and its errors are the
 * scope's. */
typedef struct {
    const SieveCalls *calls;
    SievePlan plan;
} Sieve;

struct SieveCalls {
    Sieve *(*open)(const Sql *sql, const SievePlan *plan);
    /* A hint that the batch's rows from this one on come next. Gives how many it has made ready for. */
    size_t (*expect)(const Sieve *sieve, const Batch *batch, size_t first);
    /* Whether the row has to land. Its key must be greater than the last one's. Its text must last until `flush`. */
    gboolean (*holds_back)(Sieve *sieve, const Value *row);
    void (*flush)(Sieve *sieve);
    /* Takes back all that has been written or has landed since `open`, and starts again from the first key. */
    void (*restart)(Sieve *sieve);
    Sifted (*finish)(Sieve *sieve);
};

/* A server's, which only drops rows. It takes no lookups or events, and no more current rows than this (digests.c). */
enum { MOST_DIGESTS = 4000000 };
extern const SieveCalls DIGEST_SIEVE;

#endif
