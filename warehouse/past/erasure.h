/* Clearing members' personal columns, wherever starload has them. */
#ifndef WAREHOUSE_PAST_ERASURE_H
#define WAREHOUSE_PAST_ERASURE_H

#include "warehouse/state/catalog.h"

typedef struct {
    Table *dimension;
    const GPtrArray *columns; /* of the dimension */
    const char *members;      /* a relation of distinct business keys, as the dimension spells them */
} Erasure;

/* A relation of every business key that the dimension, its events or its past have. */
const char *erasure_known_keys(const Sql *sql, const Catalog *catalog, const Table *dimension);
/* Gives the number of the dimension's rows that it has changed. Its aggregates are left to the caller. */
gint64 erasure_apply(const Sql *sql, const Catalog *catalog, const Erasure *erasure);
/* For a table that is back at the end of that run: keeps the versions apart that a later erasure has left alike. */
void erasure_pin_restored(const Sql *sql, const Catalog *catalog, const Table *dimension, gint64 run);

#endif
