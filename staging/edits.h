/* The edits of a job that come before a step's rules, whatever its kind. */
#ifndef STAGING_EDITS_H
#define STAGING_EDITS_H

#include "staging/load/load.h"

/* Does what `was` says, in the step and in those whose tables it may write or read. */
void edits_rename(Load *load);
/* The step's table, if --migrate may change it; else NULL. */
Table *edits_find_migrant(const Load *load);
/* Gives it the job's wider types and further keys. */
void edits_widen(Load *load, Table *stored);

#endif
