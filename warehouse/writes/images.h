/* Images: copies of a table's changed rows, from which aggregates learn which groups to refresh. They are kept only
 * while an aggregate has yet to read them. Private to warehouse/. */
#ifndef WAREHOUSE_WRITES_IMAGES_H
#define WAREHOUSE_WRITES_IMAGES_H

#include "warehouse/writes/sides.h"

typedef enum { IMAGE_BEFORE = -1, IMAGE_AFTER = 1 } ImageSign;

/* Adds the rows `a` of `from`, a FROM clause over the table, under the table's present revision. */
void images_keep(const Sql *sql, const Catalog *catalog, const Table *table, ImageSign sign, const char *from);
/* Starts a revision that has no images, after which aggregates compute all their groups. */
void images_skip(Table *table);
/* The same, and all the images so far go. */
void images_drop(const Sql *sql, const Catalog *catalog, Table *table);
/* Removes the images that no aggregate will read. The table must have a side table of them. */
void images_prune(const Sql *sql, const Catalog *catalog, Table *table);

#endif
