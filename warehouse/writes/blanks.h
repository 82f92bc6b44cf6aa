/* Blanks: a dimension's NULLs that no source has told, which the next value fills in place. */
#ifndef WAREHOUSE_WRITES_BLANKS_H
#define WAREHOUSE_WRITES_BLANKS_H

#include "warehouse/state/catalog.h"

/* Lists as blank in the column the dimension's rows `d` of `from`. That is a template of this scope, in which @ is the
 * column, and may end in a WHERE. */
void blanks_list(const Sql *sql, const Catalog *catalog, const Table *dimension, Column *column, const char *from);

#endif
