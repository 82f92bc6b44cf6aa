/* The run log: a row for each run, and one for each of its steps. */
#ifndef WAREHOUSE_STATE_RUNLOG_H
#define WAREHOUSE_STATE_RUNLOG_H

#include "core/counts.h"
#include "warehouse/state/catalog.h"

typedef enum { STATUS_OK, STATUS_FAILED, STATUS_SKIPPED, STATUS_RUNNING, STATUS_KILLED } Status;
extern const char *const STATUS_NAMES[];

typedef enum { RUN_LOAD, RUN_DROP } RunKind;

typedef struct {
    const char *step;
    Status status;
    Counts counts;
    double seconds;
    const char *watermark, *message;
} Outcome;

typedef struct {
    gint64 run;
    const char *job, *as_of, *started, *ended;
    Status status;
    RunKind kind;
    GPtrArray *outcomes;
} RunRecord;

/* Gives the new run's number. Runs that never ended are marked as killed. */
gint64 runlog_start(const Sql *sql, RunKind kind, const char *job, Instant as_of);
void runlog_step(const Sql *sql, gint64 run, int place, const Outcome *outcome);
/* The spool has rows of starload_rejects. */
void runlog_rejects(const Sql *sql, Spool *rejects);
/* Whether the step at this place has a row, and so was committed or has failed. */
gboolean runlog_has_step(const Sql *sql, gint64 run, int place);
/* What a step of this name inserted when it last succeeded, in any job; or -1. */
gint64 runlog_last_inserted(const Sql *sql, const char *step);
gboolean runlog_last_was_format_1(const Sql *sql, const char *step);
void runlog_end(const Sql *sql, gint64 run, Status status);

/* The latest RunRecords, newest first: of one job, or of all if `job` is NULL. */
GPtrArray *runlog_read(const Sql *sql, const Catalog *catalog, const char *job, int limit);

#endif
