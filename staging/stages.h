/* Which run's rows a stage holds, or a step's landed rows that other SQL reads. SQL may read only this run's. */
#ifndef STAGING_STAGES_H
#define STAGING_STAGES_H

#include "staging/load/load.h"

/* A stage that has to be loaded before the step can be, or NULL. Fails if it reads something stale that cannot be. */
const Step *stages_find_stale(const Load *load);
/* Runs the step's rules, and notes what they leave in staging. */
void stages_note_filling(Load *load, void (*rules)(Load *load));

#endif
