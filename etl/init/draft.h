/* A job file that `init` is writing. */
#ifndef ETL_INIT_DRAFT_H
#define ETL_INIT_DRAFT_H

#include "etl/run/command.h"

typedef struct {
    Call *call;
    Pool *pool;
    const char *folder; /* of the job file, absolute */
    const char *stem;   /* its name, made fit for naming other files */
    GString *text;
    GPtrArray *variables;       /* names of those that stand in for passwords */
    GPtrArray *steps, *columns; /* names taken in the job, and in the step being written */
} Draft;

/* ---- draft.c */

/* Adds a line of XML; its arguments are escaped. */
void draft_line(const Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
void draft_comment(const Draft *draft, const char *indent, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Text that is to read as itself in a job, even if it looks like a variable. */
const char *draft_literal(const Draft *draft, const char *text);
/* `name`, numbered if it is among `taken`, which it joins. */
const char *draft_unique(const Draft *draft, GPtrArray *taken, const char *name);
/* Begins a step whose table has the comma-separated `own_columns` anyway. */
void draft_begin_step(Draft *draft, const char *own_columns);
/* Adds a <key> or <column>, and gives its name. `further` is NULL, or more attributes as XML. */
const char *draft_column(const Draft *draft, const char *element, const Heading *heading, const char *further);
/* Adds the <warehouse>. */
void draft_warehouse(const Draft *draft);

/* These add the steps, and set the call's error. */
void draft_files(Draft *draft);
void draft_star(Draft *draft);

#endif
