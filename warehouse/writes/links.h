/* The index and the foreign key of a lookup with foreign-key="true". They are made at the end of the commit, so that a
 * first load does not keep them up row by row. */
#ifndef WAREHOUSE_WRITES_LINKS_H
#define WAREHOUSE_WRITES_LINKS_H

#include "warehouse/state/catalog.h"

/* Makes those that the definition has, and drops the others that starload has made. */
void links_apply(const Sql *sql, const Catalog *catalog, Table *table);
/* For a table that is about to get other columns. */
void links_drop(const Sql *sql, const Catalog *catalog, Table *table);
/* The names of the lookups that should have them, and do not. */
GPtrArray *links_lacking(const Sql *sql, const Table *table);

#endif
