/* Taking runs back. */
#ifndef WAREHOUSE_PAST_UNDO_H
#define WAREHOUSE_PAST_UNDO_H

#include "core/counts.h"
#include "warehouse/past/travel.h"

typedef enum {
    RESTORE_NOTHING, /* the runs have only loaded it */
    RESTORE_FROM_PAST,
    RESTORE_BY_REFRESH, /* an aggregate whose past an erasure has cleared */
} Restoring;

/* What becomes of one table. */
typedef struct {
    Table *table;
    Restoring way;
    Recall recall;
    Counts counts;
    GTimeSpan took;
} Restoration;

typedef struct {
    GPtrArray *runs;         /* the RunRecords that are taken back, oldest first */
    GPtrArray *restorations; /* each dimension before the tables that look it up */
} Undo;

typedef struct {
    const char *job;
    gint64 run; /* 0 for the job's latest that has changed anything */
    gboolean cascades;
} UndoRequest;

/* ---- standing.c */

/* Writes nothing. Fails if it cannot be done. */
Undo undo_plan(const Sql *sql, const Catalog *catalog, UndoRequest request);

/* ---- restore.c */

/* Fills in the counts and times. Refreshing is left to the caller. */
void undo_apply(const Sql *sql, const Catalog *catalog, const Undo *undo);

#endif
