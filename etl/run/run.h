/* A run: a numbered call that writes the warehouse, in one commit for each of its parts. */
#ifndef ETL_RUN_RUN_H
#define ETL_RUN_RUN_H

#include "etl/run/command.h"
#include "staging/load/load.h"
#include "warehouse/sql/checks.h"
#include "warehouse/state/runlog.h"

typedef struct {
    Call *call;
    gint64 number;
    gint64 follows;       /* a run in another warehouse that its number must be above, or 0 */
    GPtrArray *outcomes;  /* the last is that of the present part */
    gboolean is_in_doubt; /* whether the present part's commit was made */
    gboolean has_failed_commit, has_started, is_interrupted, has_retried;
    Warehouse *warehouse;    /* NULL once the connection is lost */
    Pool *memory;            /* of the catalog */
    Catalog *catalog;        /* NULL after a rollback */
    const GPtrArray *undone; /* the RunRecords that an undo takes back; else NULL */
} Run;

/* What one commit does. Each kind of work is a struct that starts with this one. */
typedef struct Work Work;
struct Work {
    Sql *sql; /* from state_scope(); it is given the warehouse, and gets any error */
    Outcome *outcome;
    Rejects *rejects;    /* may be NULL */
    gboolean is_put_off; /* set by `perform` if it has done nothing, so that nothing is logged */
    /* Writes, and fills in the outcome. Any that it adds to the run are committed with it. */
    void (*perform)(Work *work, Catalog *catalog);
    gint64 began; /* by the monotonic clock */
    int reported; /* tables, by run_report_table() */
};

/* ---- commit.c */

/* Takes the warehouse, and then the time, which may load the call's job again. FALSE, with the call's error set, if it
 * cannot. Either way, end with run_close(). */
gboolean run_open(Run *run, Call *call);
/* Gives the run its number, and its entry in the log. FALSE on an error, which is the call's. */
gboolean run_start(Run *run, RunKind kind);
/* After a passing fault that `what` has met: warns, and waits before try number `retries` + 2. FALSE if it is told to
 * stop, which then is the error. */
gboolean run_pause(Run *run, const char *what, int retries, GError **error);
/* Adds the outcome of the next part. */
Outcome *run_add_outcome(Run *run, const char *name);
/* Performs the work, and commits it with its entry in the log; or else rolls it back. It may be tried again. */
void run_commit(Run *run, Work *work);
const View *view_of_step(Pool *pool, const Step *step);
double work_seconds(const Work *work);
/* Logs that the work has failed for good, with its rejects. */
void run_log_failure(Run *run, const Work *work, const char *message);
void run_close(Run *run, Status status);

/* ---- repair.c: a run that is one commit, and reports each table that it writes. */

/* run_open(), for a warehouse that must have been loaded. */
gboolean run_open_loaded(Run *run, Call *call);
/* Starts the run, and commits the work, of which only `perform` need be set. An error is the call's, and is logged
 * under `name`. It does nothing if the call has an error already. */
void run_alone(Run *run, RunKind kind, const char *name, Work *work);
/* For `perform`. */
void run_report_table(Run *run, Work *work, const Table *table, Counts counts);
/* Refreshes an aggregate within the work. FALSE if it is no step of the job. */
gboolean run_refresh(const Run *run, const Work *work, const Table *aggregate, Counts *counts);
/* Closes the run, and prints it. */
void run_end(Run *run);

/* ---- stored_sql.c */

typedef enum { VIEWS_PLAIN, VIEWS_MATERIALIZED_TOO } ViewChoice;

const StoredSql *stored_sql_new(const Sql *sql, ViewChoice views);
/* Makes the job's steps wait for what they read through views and functions. FALSE on an error, which is the call's. */
gboolean run_follow_stored_sql(Run *run);

/* ---- migration.c */

/* Does nothing without --migrate. */
void run_migrate(Load *load);

/* ---- checks.c */

/* A CheckResult for each of the step's checks, all skipped. */
GPtrArray *checks_unrun(Pool *pool, const Step *step);
/* Runs them once the rules have written. */
void checks_apply(Load *load);
/* Runs those that the published tables can answer, and adds a Finding for each that does not hold. */
GPtrArray *checks_verify(const Visit *visit, const Step *step, GPtrArray *findings);

/* ---- step.c */

/* A step's turn in a run. */
typedef struct Turn Turn;
struct Turn {
    const Step *step;
    const Turn *reader;   /* that is waiting for this stage, if it is loaded out of turn */
    int retries, refills; /* so far */
};

/* What the step's rules need, within a commit of this run. */
Load run_load(const Run *run, const Step *step, Sql *sql);
/* Loads one step, with retries. If it reads a stage that has to be loaded first, it does nothing but give that. */
const Step *run_step(Run *run, Turn *turn, Outcome *outcome);

/* ---- outcomes.c */

Colour status_colour(Status status);
/* Writes the members of the run's JSON. Without `may_quote`, it leaves out what may quote rows. */
void outcomes_put(yajl_gen writer, const Run *run, Status status, gboolean may_quote);
void outcomes_print(const Run *run, Status status);

/* ---- notify.c */

/* Posts to each <notify> that asks for a run like this. */
void run_notify(const Run *run, Status status);

/* ---- selection.c */

/* The Steps that the call's arguments and --exclude pick, in running order. A wrong name is the call's error. */
GPtrArray *steps_choose(Call *call);

/* ---- run.c */

void command_run(Call *call);
void command_dim_load(Call *call);

#endif
