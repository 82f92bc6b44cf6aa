/* Inputs: what a source says of a table's row, under the names that the rules see and the event log keeps. A key or
 * column has its own name, and a lookup is the parts of a business key. */
#ifndef WAREHOUSE_STATE_INPUTS_H
#define WAREHOUSE_STATE_INPUTS_H

#include "warehouse/state/catalog.h"

/* The further inputs of an event. */
enum { EVENT_AT, EVENT_ORDER, EVENT_DELETED, EVENT_UNTIL, EVENT_WIDTH };
extern const Column EVENT_COLUMNS[EVENT_WIDTH];

/* The inputs that stand for one of a table's columns. Their names stay the same through job edits. */
GPtrArray *input_columns(Pool *pool, const Catalog *catalog, const Table *table, const Column *column);

typedef enum { INPUTS_IN_USE, INPUTS_ALL } InputChoice;
/* Those of all the table's values. */
GPtrArray *table_inputs(Pool *pool, const Catalog *catalog, const Table *table, InputChoice choice);

/* Whether the lookup's time is a date, which stands for another midnight than that of UTC. */
gboolean lookup_has_local_date(const Catalog *catalog, const Table *table, const Column *lookup);
/* sql_about() the dimension, and {targets}: a relation of its keys, and of {target}, which the lookup holds and which
 * is unique in it. */
Sql *targets_scope(const Sql *outer, const Table *dimension, const Column *lookup);
/* Adds to a list those inputs, as the table's row `d` has them, and gives the joins that they need. */
const char *inputs_list_stored(Sql *sql, const char *list, const Catalog *catalog, const Table *table);

/* Where a column may be absent, a further input says whether the source has told its value. In the event log, NULL
 * there means that the event is older than the flag. */
const Column *told_flag(Pool *pool, const Table *table, const Column *column);
gboolean log_has_told_flag(const Column *column);

/* Conditions on the logged event `e`: it has told the column; it came from a source without it. An event from before
 * the job named the column meets neither. */
const char *log_tells(const Sql *sql, const Table *table, const Column *column);
const char *log_lacks(const Sql *sql, const Table *table, const Column *column);

#endif
