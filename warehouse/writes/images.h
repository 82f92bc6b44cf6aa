/* Images: copies of a table's changed rows, before and after, from which aggregates learn which groups to refresh.
 * Each has the table's columns and `starload_revision`, and `starload_sign`: -1 before and 1 after.
 * They are kept only while an aggregate has yet to read them. */
#ifndef WAREHOUSE_WRITES_IMAGES_H
#define WAREHOUSE_WRITES_IMAGES_H

#include "warehouse/state/catalog.h"

Table *images_table(Pool *pool, const Table *table);
/* Adds the rows `a` of `from`, a FROM clause over the table, under the table's present revision. */
typedef enum { IMAGE_BEFORE = -1, IMAGE_AFTER = 1 } ImageSign;
void images_keep(const Sql *sql, Table *table, ImageSign sign, const char *from);
/* Starts a revision that has no images, after which aggregates compute all their groups. */
void images_skip(Table *table);
/* The same, when the table's columns change. */
void images_discard(const Sql *sql, Table *table);
/* Removes the images that every aggregate has read. */
void images_prune(const Sql *sql, const Catalog *catalog, const Table *table);

#endif
