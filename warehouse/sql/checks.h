/* Collects what `verify` finds. */
#ifndef WAREHOUSE_SQL_CHECKS_H
#define WAREHOUSE_SQL_CHECKS_H

#include "warehouse/sql/sql.h"

typedef struct {
    const char *table, *rule;
    gboolean is_fault; /* if not, it is a remark */
    gint64 count;
    GPtrArray *examples; /* the first rows, as text */
} Finding;

/* Adds a Finding if the query has any rows. Their columns should tell the analyst which rows they are. */
void check_none(const Sql *sql, GPtrArray *findings, const Table *table, const char *rule, const char *query);
void check_remark(const Sql *sql, GPtrArray *findings, const char *table, const char *remark);

#endif
