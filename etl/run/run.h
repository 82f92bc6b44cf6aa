/* A run of a job's steps. Private to the files that make up `run`. */
#ifndef ETL_RUN_RUN_H
#define ETL_RUN_RUN_H

#include "etl/run/command.h"
#include "staging/load/load.h"
#include "warehouse/state/runlog.h"

typedef struct {
    Call *call;
    gint64 number;
    GPtrArray *steps, *outcomes; /* alike in order */
    Shortcuts shortcuts;
    gboolean is_in_doubt; /* whether the present step's commit was made */
    gboolean is_interrupted;

    Warehouse *warehouse; /* NULL once the connection is lost */
    Pool *memory;         /* of the catalog */
    Catalog *catalog;     /* NULL after a rollback */
} Run;

/* Opens the warehouse and reads its catalog, where that is not done. */
gboolean run_connect(Run *run, GError **error);
void run_disconnect(Run *run);
/* Loads one step in one commit, with retries, and logs its outcome. */
void run_step(Run *run, const Step *step, Outcome *outcome);

/* ---- outcomes.c */

enum { COUNT_COLUMNS = 8 };
extern const char *const COUNT_NAMES[COUNT_COLUMNS];
void counts_list(const Counts *counts, gint64 list[COUNT_COLUMNS]);
Colour status_colour(Status status);
void outcomes_print(const Run *run, Status status);

#endif
