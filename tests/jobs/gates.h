/* Gates in a drawn job. The night's job and sources must have been written, and are so again afterwards. */
#ifndef TESTS_JOBS_GATES_H
#define TESTS_JOBS_GATES_H

#include "tests/jobs/files.h"

/* Sets each guard so low that it tells its counts, which must be the same with the shortcuts on and off. */
void compare_guards(const Draw *draw, int night, Form form);
/* Has a gate stop wrong rows in one step, and mends the night. */
void stop_a_bad_night(const Draw *draw, int night, Form form);

#endif
