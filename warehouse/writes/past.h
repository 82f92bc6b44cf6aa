/* The past of a table: its rows as they were before a run wrote them, with that run in starload_ended. Private to
 * warehouse/.
 *
 * RunId tells when a row began. A table without it also lists, as starload_absent, the keys that were inserted, and has
 * the order of its writes in starload_revision. If it has no key, all the rows of one file count as one; and if it has
 * no files either, all of its rows do. */
#ifndef WAREHOUSE_WRITES_PAST_H
#define WAREHOUSE_WRITES_PAST_H

#include "warehouse/state/catalog.h"

Table *past_table(Pool *pool, const Table *table);
gboolean past_exists(Pool *pool, const Catalog *catalog, const Table *table);
/* Whether what is written to the table, or to this state of its owner, is kept. */
gboolean past_is_kept(const Sql *sql, const Catalog *catalog, const Table *table);

/* sql_about(), and {past}; {is_own}, that the row `a` of shared state is its owner's; the list {identity}; {match},
 * that the rows `a` and `b` have one identity; and {live}, the table with those columns. */
Sql *past_scope(const Sql *outer, const Table *table);

/* To be called before the rows `a` of `from`, a FROM clause over the table, are updated or deleted. */
void past_keep(const Sql *sql, const Catalog *catalog, const Table *table, const char *from);
/* To be called before the rows of a query, which gives these columns, are inserted. */
void past_before_insert(const Sql *sql, const Catalog *catalog, Table *table, const GPtrArray *columns,
                        const char *query);

#endif
