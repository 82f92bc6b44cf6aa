/* Loading a table that the user made. */
#ifndef STAGING_ADOPTION_H
#define STAGING_ADOPTION_H

#include "staging/load/load.h"

/* The user's table as it is now, if the step adopts it; else NULL. `stored` is its entry in the catalog, if any. */
const Table *adoption_find(const Load *load, const Table *stored);
/* The step, with that table's types for the columns that state none. */
const Step *adoption_fit(Load *load, const Table *adopted);

/* The relation `rows`, with text converted for the table's columns of types that a job cannot name, such as uuid. */
const char *adoption_convert(const Load *load, const Table *table, const char *rows);

#endif
