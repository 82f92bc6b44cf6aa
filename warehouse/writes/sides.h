/* Side tables: the state that belongs to one table and is too large for its definition. All follow their owner's edits,
 * and are dropped with it. */
#ifndef WAREHOUSE_WRITES_SIDES_H
#define WAREHOUSE_WRITES_SIDES_H

#include "warehouse/state/catalog.h"

typedef enum {
    SIDE_EVENTS,      /* every event ever received, typed, deletes too */
    SIDE_IMAGES,      /* changed rows that an aggregate has yet to read: the owner's columns, starload_revision, and
                         starload_sign, which is -1 before the change and 1 after */
    SIDE_OVERWRITTEN, /* by starload_key, the values that the latest snapshot replaced in place; in type 1, only for
                         `previous` */
    SIDE_BLANKS,      /* in a dimension of snapshots, the NULLs that no source has told: starload_column, a position,
                              starload_key, and starload_filled, the time of the snapshot that has since told it */
    SIDE_SIGHTINGS,   /* under first-start, by business key: starload_at, the first snapshot that held a member whose
                         surrogate key does not tell that */
    SIDE_PINS,        /* by business key, the times starload_at at which a version starts even if nothing differs */
    SIDE_ERASED,      /* by business key, the name of each erased column: starload_column */
    SIDE_INITIAL,     /* by business key, each starload_key that <initial> has brought, and the start that it pins, if
                         any: starload_at */
    SIDE_CUTS,        /* by business key, the times starload_at at which a version starts only because one that it looks
                         up does */
    SIDE_FORMER_PINS, /* the pins that an erasure, starload_erasure, needs if an undo brings older versions back */
    SIDE_COUNT,
} Side;

Table *side_table(Pool *pool, const Catalog *catalog, const Table *owner, Side side);
gboolean side_exists(const Catalog *catalog, const Table *owner, Side side);
/* Creates it if need be. */
Table *side_provide(const Sql *sql, const Catalog *catalog, const Table *owner, Side side);
void side_drop(const Sql *sql, const Catalog *catalog, const Table *owner, Side side);
/* Drops those that are part of the owner's past. */
void sides_drop_kept(const Sql *sql, const Catalog *catalog, const Table *owner);
/* The Tables that make up its past: itself, and then those side tables that exist, and its state. */
GPtrArray *table_parts(Pool *pool, const Catalog *catalog, const Table *owner);
/* The Tables that have this one. */
GPtrArray *side_owners(Pool *pool, const Catalog *catalog, Side side);
/* The Tables of all that exist, in the order of the enum. */
GPtrArray *sides_existing(Pool *pool, const Catalog *catalog, const Table *owner);
/* The condition that the member of the row `d` starts a version at `time` even if nothing differs. `joins` gets what
 * that needs: nothing, if no start is pinned. */
const char *sides_pin(const Sql *sql, const Catalog *catalog, const Table *dimension, const char *time,
                      const char **joins);
/* To be called when the owner has gained a column, or one has been widened. */
void sides_follow(const Sql *sql, const Catalog *catalog, const Table *owner);
/* Tells the warehouse what a load of this table usually writes. */
void table_expect_load(const Sql *sql, const Catalog *catalog, const Table *owner);

#endif
