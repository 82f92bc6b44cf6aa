/* Queries that show a dimension to people. */
#ifndef DIMS_LISTING_H
#define DIMS_LISTING_H

#include "dims/dims.h"

typedef struct {
    gint64 members; /* that are current */
    gint64 versions, late;
} Census;

Census dimension_census(const Sql *sql, const Table *dimension);
/* These two have the columns in use. `key` has a text, as it is stored, for each of the dimension's keys. */
const char *members_query(const Sql *sql, const Table *dimension, Instant as_of);
const char *history_query(const Sql *sql, const Table *dimension, const GPtrArray *key);
/* With the number of rows, in any table, that point at each. */
const char *late_members_query(const Sql *sql, const Catalog *catalog, const Table *dimension);

#endif
