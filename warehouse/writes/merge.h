/* Every write of a table's rows: change sets, and the keyed merge that is built on them.
 * All of these fill in RunId, and keep the images that aggregates need. */
#ifndef WAREHOUSE_WRITES_MERGE_H
#define WAREHOUSE_WRITES_MERGE_H

#include "warehouse/state/catalog.h"

/* Whether the table is known to have no rows. */
gboolean table_is_new(const Table *table);
/* Whether an aggregate needs images of the table's changes. */
gboolean table_keeps_images(const Sql *sql, const Catalog *catalog, const Table *table);
/* The columns in use, but RunId. */
GPtrArray *written_columns(Pool *pool, const Table *table);

/* Applies the work table {changes} of `sql`. It has the written columns and `starload_action`: I inserts, U updates,
 * E is an update that ends a version, and D deletes. Rows are matched by surrogate key, else by key. For a type 2
 * dimension, `starload_restarts` marks the updates that change a start. Only the counts of those four are set. */
Counts changes_apply(const Sql *sql, const Catalog *catalog, Table *table);

/* Inserts the rows of a query, which gives these columns in this order, and counts them. */
gint64 rows_insert(const Sql *sql, const Catalog *catalog, Table *table, const GPtrArray *columns, const char *query);

/* Deletes the rows that meet a condition, or all if it is NULL, and counts them. Aggregates then compute all their
 * groups. */
gint64 rows_delete(const Sql *sql, Table *table, const char *condition);

/* Makes the table agree with `rows`, a relation with the written columns and unique keys, and deletes the rows
 * whose keys are in the relation `gone`, if that is not NULL. */
Counts rows_merge(const Sql *sql, const Catalog *catalog, Table *table, const char *rows, const char *gone);

void counts_add(Counts *total, Counts more);

#endif
