/* What a user's SQL reads. */
#ifndef CORE_SQL_READS_H
#define CORE_SQL_READS_H

#include "core/pool.h"

/* The parts that are not written are NULL. */
typedef struct {
    const char *catalog, *schema, *name;
    gboolean is_written;
    const char *start, *end; /* in the statement; NULL within a text that it runs */
    gboolean lacks_alias;    /* and could have one */
} TableName;

/* The TableNames that a statement reads or writes. They are in its order, and those of its own WITH are left out. */
GPtrArray *sql_tables(Pool *pool, const char *statement);
/* Whether it runs a text as a query, or takes one for a table's name. */
gboolean sql_runs_text(Pool *pool, const char *statement);
/* Every word and quoted name in it, among which are the columns that it names. */
GPtrArray *sql_names(Pool *pool, const char *statement);
/* The names that a bracket follows, among which are the functions that it calls. */
GPtrArray *sql_calls(Pool *pool, const char *statement);
/* Whether a SET in it gives this column a value. */
gboolean sql_assigns(Pool *pool, const char *statement, const char *column);
/* Whether it may read columns of the table without naming them, as by `*` or in a procedure. */
gboolean sql_reads_unnamed(Pool *pool, const char *statement, const char *table);
/* Whether a condition is known to depend on nothing but its row. */
gboolean sql_is_steady(Pool *pool, const char *condition);
/* Whether an expression, or an UPDATE or DELETE of a table in a named schema, gives the same for any part of its
 * table as for the whole. */
gboolean sql_is_row_by_row(Pool *pool, const char *statement);
/* Puts `other` for the schema of this table. Without a catalog of its own, the table is in any that is written. */
const char *sql_move_table(Pool *pool, const char *statement, TableName table, const char *other);

#endif
