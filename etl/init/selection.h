/* A SELECT on the source that a draft puts together: a table, LEFT JOINs, and columns under unique names. */
#ifndef ETL_INIT_SELECTION_H
#define ETL_INIT_SELECTION_H

#include "etl/init/draft_source.h"

/* A Heading as the result has it, with the SQL that gives it. */
typedef struct {
    Heading heading;
    const char *sql;
    const char *column; /* its name in the source; NULL if it is computed */
    const char *alias;  /* of its table */
} Field;

typedef struct {
    const Draft *draft;
    const SourceTable *table;
    const char *alias;
    GPtrArray *fields;
    GPtrArray *joins;           /* of SQL */
    GPtrArray *joined;          /* the names of their tables */
    GPtrArray *names, *aliases; /* those that are taken */
    GPtrArray *omitted;         /* for draft_list() */
} Selection;

/* Has no fields yet. The step has the comma-separated `own_columns` anyway. */
Selection *selection_new(const Draft *draft, const SourceTable *table, const char *own_columns);
/* Adds the table's columns. Those among `keys` are taken whatever they hold. */
void selection_take_table(Selection *selection, const GPtrArray *keys);
/* Adds a column of the table with that alias, under `name` or a numbered one. */
const Field *selection_take(Selection *selection, const char *alias, const Heading *heading, const char *name);
const Field *selection_compute(Selection *selection, const char *sql, const Heading *heading);
/* The field of one of the table's own columns, or NULL. */
const Field *selection_find(const Selection *selection, const char *column);
/* Joins the target of a key of the table with that alias, and gives the target's alias. */
const char *selection_join(Selection *selection, const char *alias, const ForeignKey *key);
/* Adds a test to the latest join. */
void selection_narrow_join(const Selection *selection, const char *test);
const char *selection_column(const Selection *selection, const char *alias, const char *column);

/* The FROM clause, for a <query> at this indent. */
const char *selection_from(const Selection *selection, const char *indent);
/* The query of these fields. `tests` may be NULL. */
const char *selection_sql(const Selection *selection, const char *indent, const GPtrArray *fields,
                          const GPtrArray *tests);
/* Adds the <query> of all fields, with a watermark if one is safe, and else with a comment that offers it. */
void selection_draft(const Selection *selection, const GPtrArray *tests);

#endif
