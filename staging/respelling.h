/* A key that comes in another spelling than it was loaded in would start a second member beside the first. */
#ifndef STAGING_RESPELLING_H
#define STAGING_RESPELLING_H

#include "staging/sources/extract.h"

/* Fails if the job has given a key a `case` or a type under which a stored key would be spelled otherwise. */
void respelling_check_keys(const Load *load, const Table *stored, const Table *wanted);
/* Fails if the step was last loaded in format 1, and tells its rows apart by a column that is now spelled otherwise. */
void respelling_check_source(const Extract *extract);

#endif
