/* Bad rows. They are set aside outside the warehouse, so that they outlast a step that is rolled back. */
#ifndef STAGING_LOAD_REJECTS_H
#define STAGING_LOAD_REJECTS_H

#include "warehouse/state/state.h"

typedef struct Rejects Rejects;

typedef struct {
    const char *place, *cause, *content;
} Reject;

/* `earlier` counts those that the step has had in this run, as a stage may be loaded twice. */
Rejects *rejects_new(Pool *pool, gint64 run, const char *step, gint64 earlier);
/* One thread at a time may add. */
gboolean rejects_add(Rejects *rejects, Reject reject, GError **error);
gint64 rejects_count(const Rejects *rejects);
/* The places and causes of the first few, each on an indented line of its own. */
const char *rejects_summary(const Rejects *rejects);

/* No more may be added after these. */
void rejects_save(const Sql *sql, Rejects *rejects);
void rejects_visit(Rejects *rejects, void (*visit)(Slice place, Slice cause));

#endif
