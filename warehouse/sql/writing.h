/* The statements that write. Private to warehouse/: everyone else has warehouse/writes/. */
#ifndef WAREHOUSE_SQL_WRITING_H
#define WAREHOUSE_SQL_WRITING_H

#include "warehouse/sql/backend.h"
#include "warehouse/sql/sql.h"

/* ---- statements.c */

/* Gives the number of rows written. */
gint64 sql_run(const Sql *sql, const char *template);
/* To be called before a table is written. FALSE if the write is to be left out. */
gboolean sql_admit(const Sql *sql, const Table *table, Write write);
/* Runs a statement that writes the rows of `table`. */
gint64 sql_write(const Sql *sql, const Table *table, const char *template);
void sql_land(const Sql *sql, const Table *table, const Batch *batch);
void sql_land_row(const Sql *sql, const Table *table, const Value *row);
void sql_land_spool(const Sql *sql, const Table *table, Spool *spool);

/* ---- tables.c */

gboolean table_is_scratch(const Table *table);
/* The template of the words that start its definition. */
const char *table_creation(const Table *table);
/* A scratch table replaces any of its name. */
void sql_create(const Sql *sql, const Table *table);
void sql_drop(const Sql *sql, const Table *table);
/* Around the first rows of a table that no reader can see yet, where indexes are built faster afterwards. */
void sql_suspend_keys(const Sql *sql, const Table *table);
void sql_resume_keys(const Sql *sql, const Table *table);
void sql_add_column(const Sql *sql, const Table *table, const Column *column);
void sql_widen_column(const Sql *sql, const Table *table, const Column *column);
void sql_rename(const Sql *sql, const Renaming *renaming);
/* For a table whose business key, or whose kind, changes in place. */
void sql_drop_key(const Sql *sql, const Table *table);
void sql_add_key(const Sql *sql, const Table *table);
/* Drops and creates it, fills it from `query`, which may be NULL, and puts back what users had on it. */
void sql_remake(const Sql *sql, const Table *before, const Table *after, const char *query);
/* Gives an empty table other columns. What users have put on it stays, unless its column goes. */
void sql_reshape(const Sql *sql, const Table *before, const Table *after);
/* Adds the columns that the stored table lacks, and widens its decimals. */
void sql_conform(const Sql *sql, const Table *table);
/* Writes the description of the column or, if that is NULL, of the table. */
void sql_comment(const Sql *sql, const Table *table, const Column *column);

/* ---- conversion.c */

/* Where a column of a table's new shape comes from. */
typedef struct {
    const Column *was; /* NULL if it is new */
    const char *fill;  /* then its value, over the row `a` as it was; or NULL */
} Origin;

/* Gives a table with rows another shape, in which no column is lost. `origins` has one for each column of `after`. */
void sql_convert(const Sql *sql, const Table *before, const Table *after, const Origin *origins);
/* Creates it again from its definition, with its rows and what users have on it. */
void sql_make_anew(const Sql *sql, const Table *table);

typedef enum { VACANCY_FREE, VACANCY_EMPTIED, VACANCY_REFUSED } Vacancy;

/* Admits the making of {table}, and drops a scratch table of its name. That of the round before is only emptied, if the
 * query's rows can take the place of its own. */
Vacancy sql_make_way(const Sql *sql, const Table *table, const char *template);

#endif
