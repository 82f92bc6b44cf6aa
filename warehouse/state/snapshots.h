/* The times of a type 2 dimension's snapshots. */
#ifndef WAREHOUSE_STATE_SNAPSHOTS_H
#define WAREHOUSE_STATE_SNAPSHOTS_H

#include "warehouse/state/catalog.h"

/* A query of as_of and run, in any format. */
const char *snapshots_query(const Sql *sql, const Catalog *catalog, const Table *dimension);

#endif
