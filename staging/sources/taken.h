/* What a step takes from its source. It is kept with the bookmark, since the rows behind that lack whatever is added.
 */
#ifndef STAGING_SOURCES_TAKEN_H
#define STAGING_SOURCES_TAKEN_H

#include "config/job.h"

/* `step` is as the survey has left it. The text is stored, so it is part of the format. */
const char *taken_describe(Pool *pool, const Step *step, const Source *source);

typedef struct {
    GPtrArray *columns;  /* the Mappings that are new */
    gboolean has_others; /* <columns> takes more */
} Additions;

/* Where `before` is NULL, the table's columns stand in for it. */
Additions taken_additions(Pool *pool, const Step *step, const Source *source, const char *before, const Table *table);

#endif
