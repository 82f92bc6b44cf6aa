/* Two nights of a job that has every kind of step. The second also edits the job. */
#ifndef TESTS_FAULTS_NIGHTS_H
#define TESTS_FAULTS_NIGHTS_H

/* Each writes job.xml and the sources for its night; they are called in this order. */
void prepare_first_night(void);
void prepare_second_night(void);

void load_two_nights(void);

/* Looks at the report of the second night: every rule must have had work to do. */
void expect_a_busy_night(void);

#endif
