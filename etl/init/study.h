/* Reading a table that may be another tool's dimension, to learn what its names do not tell. */
#ifndef ETL_INIT_STUDY_H
#define ETL_INIT_STUDY_H

#include "etl/init/old_table.h"

typedef enum {
    SEEK_EVIDENT,       /* type 2, if more says so than two dates, which any contract has */
    SEEK_EVIDENT_PARTS, /* the same in several files, unless they repeat each other */
    SEEK_TYPE_2,
    SEEK_TYPE_1,
} Seek;

typedef struct Study Study;

/* NULL if the names alone rule it out. */
Study *study_begin(Pool *pool, const SourceTable *table, Seek seek, Instant now);
/* The names of the columns that the rows must have. */
const GPtrArray *study_columns(const Study *study);
void study_read(Study *study, Reader *reader, GError **error);
/* NULL if the rows rule it out. */
const OldTable *study_finish(Study *study);

#endif
