/* What `init --fact` has learnt of a source table and those around it. */
#ifndef ETL_INIT_STAR_H
#define ETL_INIT_STAR_H

#include "etl/init/draft_dimension.h"

/* One of the fact's foreign keys. */
typedef struct {
    const ForeignKey *key;
    const char *dimension; /* the step */
    const OldTable *old;   /* if the key is a surrogate key of a dimension that is taken over */
    const Heading *day;    /* if it leads to an old calendar: its date */
} Link;

/* A date that could say when a fact happened: its own, or that of a row that it refers to. */
typedef struct {
    const Heading *heading; /* NULL if there is none */
    const Link *through;
    gboolean has_nulls;
    gint64 first_year;
} When;

typedef struct {
    Draft *draft;
    const SourceTable *fact;
    GPtrArray *links;
    gboolean is_old; /* it is a star already, which another tool has built */
    When when;
    const char *calendar;
} Star;

/* ---- draft_fact.c */

void draft_fact(const Star *star);

#endif
