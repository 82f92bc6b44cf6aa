/* A shortcut for a warehouse in this process. SQL that looks at one row at a time runs over each batch as it is read,
 * away from the warehouse, and so on any thread. */
#ifndef WAREHOUSE_SQL_REFINER_H
#define WAREHOUSE_SQL_REFINER_H

#include "warehouse/sql/warehouse.h"

typedef struct {
    const Table *table;          /* that a batch stands for */
    const size_t *positions;     /* of its columns, in a row of the batch */
    const GPtrArray *statements; /* each an UPDATE or DELETE of it */
    const char *query;           /* over it, in the order of its rows */
} RefinerPlan;

/* A back end's refiner is a struct that starts with this one. */
typedef struct Refiner Refiner;
struct Refiner {
    /* Runs the statements, which may change the batch's values, and starts the query. */
    gboolean (*take)(Refiner *refiner, Batch *batch, GError **error);
    /* The query's next row, valid until the next call; NULL at the end and on an error. */
    const Value *(*next)(Refiner *refiner, GError **error);
    guint statement; /* the one that is running; their count, for the query */
};

/* It lives as long as the pool. NULL if the warehouse has none, or the SQL needs more than that table. */
Refiner *warehouse_open_refiner(const Warehouse *warehouse, Pool *pool, const RefinerPlan *plan);

#endif
