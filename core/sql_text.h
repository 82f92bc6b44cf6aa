/* The little that starload needs to know of SQL that users write. */
#ifndef CORE_SQL_TEXT_H
#define CORE_SQL_TEXT_H

#include "core/pool.h"

/* Without surrounding blanks and a closing semicolon. */
const char *sql_bare(Pool *pool, const char *statement);
/* Whether its first word, after any comments and brackets, is among `words`, such as "SELECT|WITH". */
gboolean sql_starts_with(const char *statement, const char *words);
/* Replaces `:name` outside strings, quoted names and comments. NULL if there is none. */
const char *sql_bind(Pool *pool, const char *statement, const char *name, const char *literal);

/* Without comments, and without blanks that mean nothing. */
const char *sql_compact(Pool *pool, const char *statement);
/* Makes `schema.name` stand for another table, under its old name as an alias. */
const char *sql_replace_table(Pool *pool, const char *statement, const char *schema, const char *name,
                              const char *other);
/* Whether the name stands anywhere in the code without a schema. */
gboolean sql_has_bare_name(Pool *pool, const char *statement, const char *name);

typedef struct {
    const char *before, *inside, *after;
} Subquery;

/* Splits a query for a SELECT to be put around it. SQL Server takes WITH and OPTION only outside a subquery, and no
 * ORDER BY unless it picks the rows; one that does not is left out. */
Subquery sql_server_subquery(Pool *pool, const char *query);

#endif
