/* Collects the rows that break a rule, for `verify` and for gates. */
#ifndef WAREHOUSE_SQL_CHECKS_H
#define WAREHOUSE_SQL_CHECKS_H

#include "warehouse/sql/sql.h"

typedef struct {
    const char *table, *rule;
    gboolean is_fault; /* if not, it is a remark */
    gint64 count;
    GPtrArray *examples; /* the first rows, as text */
} Finding;

/* The count of a query's rows, and the first of them. */
Finding *check_find(const Sql *sql, const char *query);
/* The same for a user's query, as it is written. It cannot write. */
Finding *check_find_as_written(const Sql *sql, const char *query);
/* Those rows, each on an indented line of its own. */
const char *check_cite(Pool *pool, const Finding *finding);
/* Adds a Finding if the query has any rows. Their columns should tell the analyst which rows they are. */
void check_none(const Sql *sql, GPtrArray *findings, const Table *table, const char *rule, const char *query);
void check_remark(const Sql *sql, GPtrArray *findings, const char *table, const char *remark);

#endif
