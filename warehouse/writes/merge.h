/* The one path by which the rows of a lasting table are written, be it a user's table or state; only the run log and
 * the rejects go another way. Each call fills in RunId, raises the highest surrogate key, and keeps the past and the
 * images that aggregates need. Queries, relations and conditions are complete SQL. */
#ifndef WAREHOUSE_WRITES_MERGE_H
#define WAREHOUSE_WRITES_MERGE_H

#include "core/counts.h"
#include "warehouse/writes/sieve.h"

/* From here on, the rows cost more than a further statement. */
enum { MANY_ROWS = 10000 };

/* Whether the table is known to have no rows. */
gboolean table_is_new(const Table *table);
/* Whether it is left, without rows, from a run that was undone. `table` may be NULL. */
gboolean table_is_unloaded(const Table *table);
/* Whether its own step has brought it rows, or a snapshot. */
gboolean table_was_loaded(const Table *table);
/* The columns in use, but RunId. */
GPtrArray *written_columns(Pool *pool, const Table *table);

/* ---- Rows (merge.c). Each gives the number that it wrote. */

/* The query gives these columns, in this order. A dimension's rows are numbered from the key after its highest. */
gint64 rows_insert(const Sql *sql, const Catalog *catalog, Table *table, const GPtrArray *columns, const char *query);
/* For a table of state: the spool has a value for each of its columns. */
void rows_append(const Sql *sql, const Catalog *catalog, const Table *table, Spool *rows);
/* `assignments` is what follows SET, and leaves the keys alone. */
gint64 rows_update(const Sql *sql, const Catalog *catalog, Table *table, const char *assignments,
                   const char *condition);
/* A NULL condition means all rows. In a table without a key it picks whole files. Aggregates then compute all their
 * groups. */
gint64 rows_delete(const Sql *sql, const Catalog *catalog, Table *table, const char *condition);

typedef enum { SIEVE_NONE, SIEVE_OF_DIGESTS, SIEVE_IN_PROCESS } SieveKind;
SieveKind sieve_kind(const Sql *sql);
/* Opens the warehouse's sieve, which may insert new rows as it meets them. */
Sieve *rows_sift(const Sql *sql, const Catalog *catalog, SievePlan plan);
Sifted rows_sifted(const Catalog *catalog, Sieve *sieve);

/* ---- Change sets (changes.c) */

/* Applies the relation `rows`. It has the written columns and `starload_action`: I inserts, U updates, E is an update
 * that ends a version, and D deletes. Rows are matched by surrogate key, else by key. For a type 2 dimension,
 * `starload_restarts` marks the updates that change a start. Only the counts of those four are set. */
Counts changes_apply(const Sql *sql, const Catalog *catalog, Table *table, const char *rows);

/* The same in two halves, for a dimension. Between them the rows that will go are still there, ended, and
 * facts can move off them. So a user's foreign key, and a unique index on current versions, hold at every statement. */
typedef struct ChangeSet ChangeSet;
ChangeSet *changes_begin(const Sql *sql, const Catalog *catalog, Table *table, const char *rows);
/* A query of the surrogate keys that will go, or NULL if none will. */
const char *changes_leaving(const ChangeSet *changes);
Counts changes_finish(const ChangeSet *changes);

/* Makes the table agree with `rows`, a relation with the written columns and unique keys, and deletes the rows
 * whose keys are in the relation `gone`, if that is not NULL. */
Counts rows_merge(const Sql *sql, const Catalog *catalog, Table *table, const char *rows, const char *gone);

/* The change set that would do so, for changes_apply(); or NULL if nothing differs. */
const char *rows_compare(const Sql *sql, const Catalog *catalog, const Table *table, const char *rows,
                         const char *gone);

/* ---- replace.c */

/* Leaves a plain table with just `rows`, a relation with the written columns, and writes no more than its past needs.
 * It counts all the old rows as deleted, and all the new ones as inserted. */
Counts rows_replace(const Sql *sql, const Catalog *catalog, Table *table, const char *rows);

#endif
