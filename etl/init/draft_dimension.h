/* A <dimension> from a table of the source. */
#ifndef ETL_INIT_DRAFT_DIMENSION_H
#define ETL_INIT_DRAFT_DIMENSION_H

#include "etl/init/draft_source.h"
#include "etl/init/study.h"

/* The start of first versions, and of time as far as a draft is concerned. */
enum { FIRST_YEAR = 1900 };

typedef struct {
    const SourceTable *table;
    const GPtrArray *keys;  /* the columns that facts refer to */
    const OldTable *old;    /* NULL unless it is a dimension already, which is taken over */
    const GPtrArray *apart; /* the SourceTables that are steps of their own */
} DimensionPlan;

/* Reads the table if its names suggest that it is such a dimension. NULL if it is none. */
const OldTable *draft_study(const Draft *draft, const SourceTable *table, Seek seek);
/* Gives the step's name. */
const char *draft_dimension(Draft *draft, const DimensionPlan *plan);

#endif
