/* Type 3: the columns that hold another's value from before its last change. */
#ifndef DIMS_MEMBERS_PREVIOUS_H
#define DIMS_MEMBERS_PREVIOUS_H

#include "warehouse/sql/sql.h"

/* Adds those columns to a relation of members' successive states, which the column `time` orders. For the nth, it also
 * gets starload_changes_n: how often the other has changed so far. */
const char *previous_derive(const Sql *sql, const Table *dimension, const char *states, const char *time);

#endif
