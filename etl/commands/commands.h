/* The commands that look at a warehouse or a job, or look after it. */
#ifndef ETL_COMMANDS_COMMANDS_H
#define ETL_COMMANDS_COMMANDS_H

#include "etl/run/command.h"

void command_dim_show(Call *call);
void command_dim_history(Call *call);
void command_dim_late(Call *call);
void command_check(Call *call);
void command_verify(Call *call);
void command_query(Call *call);
void command_diff(Call *call);
void command_undo(Call *call);
void command_erase(Call *call);
void command_dim_snapshots(Call *call);
void command_dim_retract(Call *call);
void command_status(Call *call);
void command_rejects(Call *call);
void command_capture(Call *call);
void command_drop(Call *call);
void command_copy(Call *call);
void command_schedule(Call *call);

/* The dimension that the call's first argument names: as the job has it, and as it is loaded. NULL on an error. */
const Step *call_dimension_step(Call *call);
Table *call_dimension(Call *call, const Catalog *catalog);
/* The query of these Steps' bad rows in a run or, if `run` is 0, in the latest run that had any. */
const char *rejects_query(const Sql *sql, const GPtrArray *steps, gint64 run);
/* The oldest run whose changes to the table are kept. NULL if it is not loaded, or can have no past. */
const char *kept_from(const Visit *visit, const char *name);

typedef struct {
    GPtrArray *findings;
    GPtrArray *checks; /* for each step, an array of its CheckResults */
} Verdict;

/* What is wrong in the job's tables. It may order the steps anew, by what they read through views. */
Verdict verify_job(Job *job, const Visit *visit);

#endif
