/* A job file that `init` is writing. */
#ifndef ETL_INIT_DRAFT_H
#define ETL_INIT_DRAFT_H

#include "drivers/odbc.h"
#include "etl/run/command.h"

typedef struct {
    Call *call;
    Pool *pool;
    const char *folder; /* of the job file, absolute */
    const char *stem;   /* its name, made fit for naming other files */
    GString *text;
    Odbc *odbc;                 /* the source, if it is a database */
    GPtrArray *variables;       /* names of those that stand in for passwords */
    GPtrArray *steps, *columns; /* names taken in the job, and in the step being written */
    gboolean has_told_of_versions;
} Draft;

/* ---- draft.c */

/* Adds a line of XML; its arguments are escaped. */
void draft_line(const Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds a comment, wrapped. Its arguments may hold any text. */
void draft_comment(const Draft *draft, const char *indent, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Adds a comment within a step, unless there are no items. */
void draft_list(const Draft *draft, const char *title, const GPtrArray *items);
/* The items with spaces between, in lines of which all but the first start with `indent`. */
const char *draft_wrapped(const Draft *draft, const GPtrArray *items, const char *indent);
/* ` name="value"` as XML, or nothing if the value is NULL. */
const char *draft_attribute(const Draft *draft, const char *name, const char *value);
/* Adds a start tag with attributes from draft_attribute(). */
void draft_open(const Draft *draft, const char *indent, const char *element, const GPtrArray *attributes);
/* Text that is to read as itself in a job, even if it looks like a variable. */
const char *draft_literal(const Draft *draft, const char *text);
/* SQL as the text of an element. */
const char *draft_sql(const Draft *draft, const char *sql);
/* `name`, numbered if it is among `taken`, which it joins. */
const char *draft_unique(const Draft *draft, GPtrArray *taken, const char *name);
/* Begins a step whose table has the comma-separated `own_columns` anyway. */
void draft_begin_step(Draft *draft, const char *own_columns);
/* Adds a <key> or <column>. `further` is more attributes, from draft_attribute(). */
void draft_column(const Draft *draft, const char *element, const Heading *heading, const char *further);
void draft_named_column(const Draft *draft, const char *element, const char *name, const Heading *heading,
                        const char *further);
/* Whether no warehouse should get this column. If so, it joins `omitted` with the reason. `table` may be NULL. */
gboolean draft_omits(const Draft *draft, const Heading *heading, const char *table, GPtrArray *omitted);
/* Adds the <warehouse>. */
void draft_warehouse(const Draft *draft);

/* These add the steps, and set the call's error. */
void draft_files(Draft *draft);
void draft_star(Draft *draft);
void draft_lone_dimension(Draft *draft);

#endif
