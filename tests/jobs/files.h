/* Writes a drawn job, and what its sources hold on a night, into the case's folder. */
#ifndef TESTS_JOBS_FILES_H
#define TESTS_JOBS_FILES_H

#include "tests/jobs/model.h"

/* The same job in another form, which must give the same tables. */
typedef struct {
    bool has_idle_cleanse;
    bool splits_files;
} Form;

/* ---- job_file.c */

void write_drawn_job(const Draw *draw, int night, Form form);

/* ---- sources.c */

/* A night may come in two runs. The first then has only the first file of each ledger. */
typedef enum { FIRST_HALF = 1, SECOND_HALF = 2, WHOLE_NIGHT = FIRST_HALF | SECOND_HALF } Share;
void write_sources(const Draw *draw, int night, Form form, Share share);

/* The folder or table that a step reads. */
const char *source_name(const Draw *draw, StepId id, int night);
bool has_own_format(const StepDraw *step, const Phase *phase);
const char *spell_time(int hours, const char *format);
/* As the warehouse shows it. */
const char *spell_value(FieldId field, int value);

/* ---- expected.c */

void expect_model(const Model *model);

#endif
