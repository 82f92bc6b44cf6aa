/* What the nights of a drawn job should leave in its tables. */
#ifndef TESTS_JOBS_MODEL_H
#define TESTS_JOBS_MODEL_H

#include "tests/jobs/history.h"

typedef struct {
    Member members[KEYS + 1];
    bool is_loaded, has_events, has_deleted_flag;
    bool has_extra, extra_was_added;
    int extra_since, filled_at; /* the night that added it, and the time of the snapshot that filled it */
    int snapshot_time, watermark;
    int rejected;         /* by the latest night */
    bool rereads_in_part; /* a column came back, so the files from before it left may not count towards `rejected` */
} StepModel;

typedef struct {
    const Draw *draw;
    int night; /* the latest */
    StepModel steps[STEPS];
} Model;

/* The caller frees it. */
Model *model_new(const Draw *draw);
void model_run_night(Model *model);

/* The rows that a table with a watermark holds by that night. */
GArray *watermarked_rows(const Draw *draw, StepId id, int night);
/* The business key that a sale's lookup stands for, or 0 for the unknown member. */
int sale_customer(const Model *model, const int *values, FieldId lookup);

#endif
