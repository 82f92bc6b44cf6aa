/* A dimension that looks up another of type 2 has a history of its own, which is stored cut at the other's starts. */
#ifndef WAREHOUSE_WRITES_CUTS_H
#define WAREHOUSE_WRITES_CUTS_H

#include "warehouse/state/catalog.h"

/* From a relation of all the rows of some members, one of their own versions: the first row of each, with the end of
 * its last. */
const char *cuts_take_back(const Sql *sql, const Catalog *catalog, const Table *dimension, const char *rows);

#endif
