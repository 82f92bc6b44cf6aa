/* The run log: a row for each run, and one for each of its steps. */
#ifndef WAREHOUSE_STATE_RUNLOG_H
#define WAREHOUSE_STATE_RUNLOG_H

#include "core/counts.h"
#include "warehouse/state/catalog.h"
#include "warehouse/state/check_results.h"

typedef enum { STATUS_OK, STATUS_FAILED, STATUS_SKIPPED, STATUS_RUNNING, STATUS_KILLED, STATUS_UNDONE } Status;
extern const char *const STATUS_NAMES[];

typedef enum { RUN_LOAD, RUN_DROP, RUN_UNDO, RUN_RETRACT, RUN_ERASE, RUN_COPY } RunKind;
extern const char *const RUN_KIND_NAMES[];

typedef struct {
    const char *step;
    Status status;
    Counts counts;
    double seconds;
    const char *watermark, *message;
    GPtrArray *checks;   /* of CheckResult */
    GPtrArray *warnings; /* not logged. Only the lines after the first of each may quote rows. */
} Outcome;

typedef struct {
    gint64 run;
    const char *job, *as_of, *started, *ended;
    Status status;
    RunKind kind;
    GPtrArray *outcomes;
    gint64 undone_by; /* 0 unless it is undone */
} RunRecord;

/* Gives the new run's number, which is above `after` too. Runs that never ended are marked as killed. */
gint64 runlog_start(const Sql *sql, RunKind kind, const char *job, Instant as_of, gint64 after);
void runlog_step(const Sql *sql, gint64 run, int place, const Outcome *outcome);
/* The spool has rows of starload_rejects. */
void runlog_rejects(const Sql *sql, Spool *rejects);
/* Whether the step at this place has a row, and so was committed or has failed. */
gboolean runlog_has_step(const Sql *sql, gint64 run, int place);
/* What a step of this name inserted when it last succeeded, in any job, and was not undone; or -1. */
gint64 runlog_last_inserted(const Sql *sql, const char *step);
/* Whether the job's step has committed in a run with this as-of, and has not been undone or dropped since. */
gboolean runlog_has_loaded(const Sql *sql, const char *job, const char *step, Instant as_of);
gboolean runlog_last_was_format_1(const Sql *sql, const char *step);
gboolean runlog_is_format_1(const Sql *sql, gint64 run);
/* Notes that `undo` has taken back these RunRecords. */
void runlog_undo(const Sql *sql, gint64 undo, const GPtrArray *runs);
/* Clear what the step's messages may quote, and what its rejects may too. */
void runlog_clear_messages(const Sql *sql, const char *step);
void runlog_clear_quotes(const Sql *sql, const char *step);
/* Gives the step's entries and rejects its new name. */
void runlog_rename(const Sql *sql, const char *was, const char *name);
void runlog_end(const Sql *sql, gint64 run, Status status);

/* The latest RunRecords, newest first: of one job, or of all if `job` is NULL. */
GPtrArray *runlog_read(const Sql *sql, const Catalog *catalog, const char *job, int limit);
/* All RunRecords of a warehouse of the present format, newest first, without their outcomes. */
GPtrArray *runlog_list(const Sql *sql);
/* Sets `undone_by` in these RunRecords as it would be if the undos among the set `taken_back` were undone too. */
void runlog_mark_undone(const Sql *sql, const GPtrArray *runs, GHashTable *taken_back);
/* The number of the latest run, or 0. */
gint64 runlog_latest(const Sql *sql);
/* "run 3", or "runs 3, 4 and 7". */
const char *runlog_name_runs(Pool *pool, const GPtrArray *runs);

#endif
