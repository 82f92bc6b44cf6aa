/* The past of a drawn job, held against copies that were taken as its nights ended. */
#ifndef TESTS_JOBS_PAST_H
#define TESTS_JOBS_PAST_H

#include "tests/jobs/files.h"

typedef struct Copy Copy;

/* Of the job's tables and their state, as they are now. It belongs to the case. */
const Copy *copy_take(void);

/* `query --run` and `diff` give each copy; undoing run by run does, and so does undoing those undos. */
void expect_past(const Copy *const *copies, int count);

/* In the place of the night's job and sources, which must have been written: wrong rows, and perhaps a further column.
 */
void write_a_bad_night(const Draw *draw, int night, Form form);
void mend_the_night(const Draw *draw, int night, Form form);
/* Loads those at a wrong time, undoes that, and mends the night. */
void undo_a_bad_night(const Draw *draw, int night, Form form);

#endif
