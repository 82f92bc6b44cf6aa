/* What a step's checks have found, as it is printed and as the run log keeps it. */
#ifndef WAREHOUSE_STATE_CHECK_RESULTS_H
#define WAREHOUSE_STATE_CHECK_RESULTS_H

#include "core/json.h"

typedef enum { CHECK_OK, CHECK_WARNED, CHECK_FAILED, CHECK_SKIPPED } CheckStatus;
extern const char *const CHECK_STATUS_NAMES[];

typedef struct {
    const char *name;
    CheckStatus status;
    gint64 rows;
} CheckResult;

/* Writes the key `checks`, and these CheckResults. */
void check_results_put(yajl_gen writer, const GPtrArray *results);
/* The stored text is NULL where there are none. */
const char *check_results_store(Pool *pool, const GPtrArray *results);
GPtrArray *check_results_read(Pool *pool, const char *stored);

#endif
