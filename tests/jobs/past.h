/* The past of a drawn job, held against copies that were taken as its nights ended. */
#ifndef TESTS_JOBS_PAST_H
#define TESTS_JOBS_PAST_H

#include "tests/jobs/files.h"

typedef struct Copy Copy;

/* Of the job's tables and their state, as they are now. It belongs to the case. */
const Copy *copy_take(void);

/* `query --run` and `diff` give each copy; undoing run by run does, and so does undoing those undos. */
void expect_past(const Copy *const *copies, int count);

/* Loads wrong rows at a wrong time, perhaps with a further column, and undoes that. The night's sources must have been
 * written, and are so again afterwards. */
void undo_a_bad_night(const Draw *draw, int night, Form form);

#endif
