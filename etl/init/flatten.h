/* Following a dimension's foreign keys, so that a snowflake becomes one table. */
#ifndef ETL_INIT_FLATTEN_H
#define ETL_INIT_FLATTEN_H

#include "etl/init/selection.h"

/* Joins the tables that the selection's own leads to, and takes their columns. `apart` has the SourceTables that are
 * steps of their own. Gives the keys that were not followed, for draft_list(). */
const GPtrArray *selection_flatten(Selection *selection, const GPtrArray *apart);

#endif
