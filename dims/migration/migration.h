/* What --migrate does to a dimension. */
#ifndef DIMS_MIGRATION_MIGRATION_H
#define DIMS_MIGRATION_MIGRATION_H

#include "staging/load/load.h"

/* ---- own_columns.c: those that starload adds. */

/* It comes before any other change. */
void migration_rename_own(Load *load, Table *dimension);
/* From type 1 to type 2, but for the facts. */
void migration_add_versions(Load *load, Table *dimension);
/* The current flag, the durable key, the open end and the resolution, of type 2. */
void migration_rewrite_own(Load *load, Table *dimension);
/* For the lookups of type 2 that have left the job. The step then takes back their cuts. */
void migration_unchain(Load *load, Table *dimension);

/* ---- histories.c */

/* The one that the step gives a stored column; its own, if the step does not have it. */
History migration_history_of(const Step *step, const Column *column);
/* Gives each column the job's `history`, from now on. */
void migration_change_histories(Load *load, Table *dimension);
/* Pins the starts that nothing tells from the version before any more. */
void migration_keep_versions_apart(const Load *load, const Table *before, const Table *dimension);

#endif
