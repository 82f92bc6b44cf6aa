/* ${NAME} and ${NAME:-default} in a job's attribute values and SQL. */
#ifndef CONFIG_VARIABLES_H
#define CONFIG_VARIABLES_H

#include "config/job.h"

typedef struct {
    const char *text;
    const char *steady; /* with passwords and the built-in names left as they are written */
    const char *masked; /* with *** for each secret variable */
    const char *unset;  /* the first variable that has no value; it is left in the text as written */
    gboolean malformed;
} Expansion;

/* Values come from the settings, the built-in names, then the environment. They are not expanded again. */
Expansion variables_expand(Pool *pool, const char *text, const JobOptions *options, const char *job_folder,
                           gboolean is_odbc);

#endif
