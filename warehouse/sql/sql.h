/* Builds statements from templates, and runs them.
 *
 *   {name}                    a fragment: one set in this scope or around it, a type's name, or a word of the dialect
 *   {list}                    the quoted names of a list's columns, with commas
 *   {list|pattern|separator}  the pattern for each item; the separator is ", " unless given. An empty list under
 *                             " AND " is true, and under " OR " false.
 *
 * In a pattern, @ is the item's quoted name, # its expression and {n} its number; {type}, {scale}, {null}, {zero} and
 * {bytewise} follow its type. What has been filled in is never read again, so users' text stays text.
 *
 * A file uses only the fragments that it sets and those of sql_about() and its like. Between files, SQL is passed as
 * complete text. No fragment may hide a word of the dialect.
 *
 * Errors stick: after the first, every call does nothing and gives 0, NULL or no rows. */
#ifndef WAREHOUSE_SQL_SQL_H
#define WAREHOUSE_SQL_SQL_H

#include "core/error.h"
#include "core/spool.h"
#include "core/sql_text.h"
#include "warehouse/sql/warehouse.h"

/* SQLite joins at most 64 tables in one query. */
enum { MOST_JOINS = 60 };

typedef struct Sql Sql;
struct Sql {
    Pool *pool; /* holds every scope, and all that they give out */
    Warehouse *warehouse;
    GError **error; /* never NULL */
    const Sql *outer;
    GHashTable *fragments;
    GHashTable *work_names; /* how often each has been given out; shared with the scopes within */
    gboolean is_repeated;   /* within a round that is not the first */
};

Sql *sql_new(Pool *pool, Warehouse *warehouse, GError **error);
Sql *sql_scope(const Sql *outer);
/* A scope for one of many rounds of the same work, in a pool that may go before the outer one. The work tables so far
 * are done with, and its own may replace them. */
Sql *sql_round(const Sql *outer, Pool *pool, gboolean is_repeated);
/* A scope that has {table}, {columns}, {open_end}, the test {open} for an end, and a list for each role: {keys},
 * {values}, {surrogate}, {start}, {end}, {late}, {current}, {durable}, {deleted}, {previous}, {throughs}, {run_id} and
 * {file}. Retired columns are in none of them. */
Sql *sql_about(const Sql *outer, const Table *table);
/* Sets the list {identity}, and {match}: that the rows `a` and `b` agree in it. */
void sql_set_identity(Sql *sql, const GPtrArray *columns, gboolean may_be_null);

static inline gboolean sql_ok(const Sql *sql)
{
    return *sql->error == NULL;
}

void sql_fail(const Sql *sql, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* ---- Fragments (sql.c) */

const char *sql_text(const Sql *sql, const char *template);
/* Fills in a pattern for one column, whose expression is `expression`. */
const char *sql_text_for(const Sql *sql, const char *pattern, const Column *column, const char *expression);
const char *sql_name(const Sql *sql, const char *name);
/* `text`, which may be NULL, is in its stored spelling. */
const char *sql_literal(const Sql *sql, Type type, const char *text);
/* An expression of a date or timestamp type, as a timestamp. */
const char *sql_as_timestamp(const Sql *sql, const char *expression, Type type);
/* That one timestamp is before another, or either is NULL, in a form that suits a join. Both are templates. */
const char *sql_precedes(const Sql *sql, const char *earlier, const char *later);
/* That a lookup's value is among the surrogate keys of a query, in a form that suits a pass over a large table. Both
 * are complete SQL. */
const char *sql_points_into(const Sql *sql, const char *lookup, const char *query);
/* The same, but false wherever the warehouse cannot tell at next to no cost. */
const char *sql_plainly_points_into(const Sql *sql, const char *lookup, const char *query);
/* Whether the dialect has this statement shape. */
gboolean sql_has(const Sql *sql, const char *word);

void sql_set(Sql *sql, const char *name, const char *template);
/* For SQL that is complete already. */
void sql_set_verbatim(Sql *sql, const char *name, const char *text);
void sql_set_table(Sql *sql, const char *name, const Table *table);
void sql_set_string(Sql *sql, const char *name, const char *text);
void sql_set_integer(Sql *sql, const char *name, gint64 integer);
/* NO_INSTANT is NULL. */
void sql_set_instant(Sql *sql, const char *name, Instant instant);
/* NULL starts an empty list. */
void sql_set_list(Sql *sql, const char *name, const GPtrArray *columns);
/* Adds to a list of this scope. The item's expression is `pattern`, filled in for the column. */
void sql_add(Sql *sql, const char *list, const Column *column, const char *pattern);
void sql_add_verbatim(Sql *sql, const char *list, const Column *column, const char *expression);

/* ---- Statements (statements.c) */

Reader *sql_query(const Sql *sql, const char *template);
/* Whether it has that many; it counts no further. */
gboolean sql_has_rows(const Sql *sql, const char *relation, gint64 least);
/* A hint: whether the statements from now on go straight through their tables, and need no page twice. */
void sql_go_straight(const Sql *sql, gboolean does);
/* The same hint for writes in the order of the table's keys, unless another index would scatter them. */
void sql_write_straight(const Sql *sql, const Table *table);
gboolean sql_next(const Sql *sql, Reader *reader);
/* All rows of a small result, each an array of strings. */
typedef const char *SqlRow;
GPtrArray *sql_rows(const Sql *sql, const char *template);
/* The first value of each row, but for NULLs. */
GPtrArray *sql_first_values(Pool *pool, const GPtrArray *rows);
GPtrArray *sql_values(const Sql *sql, const char *template);
/* The first value of the first row, or NULL. */
const char *sql_value(const Sql *sql, const char *template);
gint64 sql_integer(const Sql *sql, const char *template);
/* The Headings of a query that is complete already, without running it. */
GPtrArray *sql_headings(const Sql *sql, const char *query);

/* Begins statements that may fail without harm, in a scope with an error of its own. The second call takes them back if
 * they have, and then gives the message. A failure that is not theirs, such as a lost connection, is passed on. */
Sql *sql_try(const Sql *outer);
const char *sql_end_try(const Sql *attempt);

/* ---- Scratch tables: work tables, landed rows and stages (scratch.c). These calls refuse any other. */

/* A table that no other scope has. */
Table *sql_work_table(const Sql *sql, const char *name);
/* Keeps a query's rows in a work table, which becomes the fragment `name`, and counts them. CAST a computed number that
 * will be joined on: SQLite indexes it only if it has a type. */
gint64 sql_make(Sql *sql, const char *name, const char *template);
/* A work table of the spool's rows, which becomes the fragment `name`. */
void sql_make_from_spool(Sql *sql, const char *name, const GPtrArray *columns, Spool *spool);
/* These two replace any table of that name. */
gint64 sql_make_table(const Sql *sql, const Table *table, const char *template);
void scratch_create(const Sql *sql, const Table *table);
/* sql_analyze(), unless the rows are few and this is done again and again. */
void scratch_analyze(const Sql *sql, const Table *table, gint64 rows);
void scratch_drop(const Sql *sql, const Table *table);
void scratch_land(const Sql *sql, const Table *table, const Batch *batch);
/* These two take complete SQL, and count the rows. The query gives the columns that are listed. */
gint64 scratch_insert(const Sql *sql, const Table *table, const GPtrArray *columns, const char *query);
gint64 scratch_delete(const Sql *sql, const Table *table, const char *condition);
/* From now on, what is deleted from staging is written over, where the warehouse can. */
void scratch_leave_no_trace(const Sql *sql);
/* Runs a user's <cleanse> as it is written. */
void scratch_cleanse(const Sql *sql, const char *statement);

/* ---- Tables (tables.c) */

/* To be called when a table has taken many rows. */
void sql_analyze(const Sql *sql, const Table *table);
/* Whether the warehouse can keep this name whole. */
gboolean sql_name_fits(const Sql *sql, const char *name);
/* Whether it gives every table a column of this name itself. */
gboolean sql_name_is_system(const Sql *sql, const char *name);

#endif
