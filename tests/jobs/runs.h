/* Runs a drawn night. `arguments` starts with the job. */
#ifndef TESTS_JOBS_RUNS_H
#define TESTS_JOBS_RUNS_H

#include "tests/jobs/draw.h"

const char *run_line(const Night *night, const char *arguments);
/* Gives the counts. */
const char *run_night(int status, const Night *night, const char *arguments);
/* An edited file may disagree with a later one. Then the step must fail, and --full go on. */
void run_after_an_edit(const Night *night, const char *arguments, const char *step);
void expect_counts(const char *found, const char *expected, const char *whose);

#endif
