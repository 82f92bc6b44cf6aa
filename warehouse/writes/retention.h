/* How much of a table's past stays. */
#ifndef WAREHOUSE_WRITES_RETENTION_H
#define WAREHOUSE_WRITES_RETENTION_H

#include "warehouse/state/catalog.h"

/* To be called before a step's rules, with the table as its job describes it. */
void past_note_load(const Catalog *catalog, const Table *wanted);
/* Lets go of what is older than the table's `keep`. */
void past_trim(const Sql *sql, const Catalog *catalog, Table *table);
/* Lets go of the changes up to the end of this run. */
void past_end(const Sql *sql, const Catalog *catalog, Table *table, gint64 run);
/* For an empty table: it counts as made by the present run. */
void past_begin_again(const Sql *sql, const Catalog *catalog, Table *table);
/* For an aggregate that has read erased values. While it still holds some, its next refresh has to do this again. */
void past_clear_erased(const Sql *sql, const Catalog *catalog, Table *aggregate, gboolean holds_some);
/* For a table whose rows are about to mean something else. */
void past_end_for_migration(const Sql *sql, const Catalog *catalog, Table *table);
/* The Table under each shape before the present one that still has a past. */
GPtrArray *past_former_shapes(Pool *pool, const Catalog *catalog, const Table *table);
/* For a table that is being dropped. */
void past_drop(const Sql *sql, const Catalog *catalog, const Table *table);

#endif
