/* The days of a dimension with resolution="day". Not every warehouse knows time zones, and those that do may disagree,
 * so the SQL spells out the offsets. `span` is a query of the first and the last time at which it has to be exact. */
#ifndef WAREHOUSE_SQL_DAYS_H
#define WAREHOUSE_SQL_DAYS_H

#include "warehouse/sql/sql.h"

/* Whether it has that resolution, with other midnights than those of UTC. */
gboolean days_are_local(const Table *dimension);
/* The time as the dimension takes it: the midnight before it, or without a resolution itself. */
Instant days_cut(const Sql *sql, const Table *dimension, Instant time);
/* That midnight for a timestamp expression. */
const char *days_cut_sql(const Sql *sql, const Table *dimension, const char *timestamp, const char *span);
/* The midnight at which the day of a date expression begins. */
const char *days_begin_sql(const Sql *sql, const Table *dimension, const char *date, const char *span);

#endif
