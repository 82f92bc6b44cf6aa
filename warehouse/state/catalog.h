/* The tables that starload keeps in a warehouse, whichever job made them. */
#ifndef WAREHOUSE_STATE_CATALOG_H
#define WAREHOUSE_STATE_CATALOG_H

#include "warehouse/state/state.h"

typedef struct {
    const char *name, *query, *description;
    gint64 table_id; /* of the dimension whose current view it is; else 0 */
} View;

/* It lives in the pool of the scope that read it. After a rollback, read it again. */
typedef struct {
    Pool *pool;
    GPtrArray *tables;          /* of Table; changes to them are written by catalog_save() */
    GPtrArray *existing;        /* names of all tables in the schema */
    GHashTable *saved;          /* from a Table to its definition as stored */
    GHashTable *settled;        /* from a Table to how catalog_move() left it */
    int format;                 /* 0 if nothing was ever loaded here */
    gint64 run;                 /* the run that is writing */
    int place;                  /* of the present commit in that run */
    GPtrArray *touches;         /* what that commit has done so far; see touches.h */
    const GPtrArray *job_views; /* the Views as that commit's job has them */
} Catalog;

/* `sql` must descend from state_scope(), here and wherever a catalog is passed. It migrates nothing. */
Catalog *catalog_read(const Sql *sql);

/* The catalog as last saved, in another pool: changes leave it pointing into that of the scope that made them. The old
 * one must not be used again. */
Catalog *catalog_move(Pool *pool, Catalog *catalog);
/* Whether the table is surely as it was after that. */
gboolean catalog_is_untouched(const Catalog *catalog, const Table *table);

/* NULL if starload does not keep such a table, or if it has been dropped behind its back. */
Table *catalog_find(const Catalog *catalog, const char *name);
/* The same, but also one that has been dropped. */
Table *catalog_entry(const Catalog *catalog, const char *name);
gboolean catalog_exists(const Catalog *catalog, const char *name);
/* The dimension of one of the table's lookups. It fails, and gives NULL, if that has been dropped. */
Table *catalog_looked_up(const Sql *sql, const Catalog *catalog, const Table *table, const Column *lookup);
/* The tables that have a lookup of this dimension. */
GPtrArray *catalog_referrers(Pool *pool, const Catalog *catalog, const Table *dimension);
/* The Columns of a table, retired ones too, that hold keys of this dimension. */
GPtrArray *catalog_key_holders(Pool *pool, const Catalog *catalog, const Table *table, const Table *dimension);
/* The aggregates that read this table. */
GPtrArray *catalog_watchers(Pool *pool, const Catalog *catalog, const Table *table);
void catalog_forget_existence(const Catalog *catalog, const char *name);

/* For a table of state that not every warehouse has: creates it if need be, and drops it if it is there. */
Table *catalog_provide(const Sql *sql, const Catalog *catalog, Table *state);
void catalog_discard(const Sql *sql, const Catalog *catalog, const Table *state);

#endif
