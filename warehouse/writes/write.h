/* What the parts of the write path share. Private to warehouse/. */
#ifndef WAREHOUSE_WRITES_WRITE_H
#define WAREHOUSE_WRITES_WRITE_H

#include "warehouse/sql/writing.h"
#include "warehouse/state/touches.h"
#include "warehouse/writes/images.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/past.h"

/* sql_about(), and {run}, the lists {written} and {identity}, {match}: that the rows `a` and `b` are one, and {absent}:
 * that an outer join has found no stored row `a`. */
Sql *write_scope(const Sql *outer, const Catalog *catalog, const Table *table, const GPtrArray *written);
/* Starts the table's next revision, and says whether it is to have images. */
gboolean write_revise(const Sql *sql, const Catalog *catalog, Table *table);
/* To be called for the rows that have been inserted with a business key. */
void write_raise_key(Table *table, gint64 inserted);
/* changes_begin() for rows that go back to what they were, and so may trade their starts or business keys.
 * `starload_revalues` marks the updates that change a value. */
ChangeSet *changes_begin_restoring(const Sql *sql, const Catalog *catalog, Table *table, const char *rows);

#endif
