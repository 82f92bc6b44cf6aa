/* Writes a drawn job, and what its sources hold on a night, into the case's folder. */
#ifndef TESTS_JOBS_FILES_H
#define TESTS_JOBS_FILES_H

#include "tests/jobs/model.h"

/* The same job in another form, which must give the same tables. */
typedef struct {
    bool has_idle_cleanse;
    bool splits_files;
    bool runs_steps_alone;
    bool spreads_rows; /* by their keys, over two sources */
    bool lists_keys;   /* a query that is read whole gets a watermark and a <present> instead */
    bool computes;     /* `value`, <reject> and `scope` say what the job says otherwise; its gates all pass */
    const char *gate;  /* an attribute or a <check> that `gated_step` gets; or NULL */
    StepId gated_step;
    bool leaves_captures;   /* write_sources() does not change their tables */
    const char *keep;       /* of each step, or NULL */
    bool fails;             /* in the night's failing_step */
    bool leaves_dimensions; /* to the included job */
} Form;

/* ---- job_file.c */

void write_drawn_job(const Draw *draw, int night, Form form);

/* The statement that makes the table of a step that adopts it. */
const char *adopted_table(const StepDraw *step, StepId id);

/* The names of a type 2 dimension's own columns. */
typedef struct {
    const char *surrogate, *start, *end, *late;
} OwnColumns;
OwnColumns own_columns(const StepDraw *step);

/* ---- sources.c */

/* A night may come in two runs. The first then has only the first file of each ledger. */
typedef enum { FIRST_HALF = 1, SECOND_HALF = 2, WHOLE_NIGHT = FIRST_HALF | SECOND_HALF } Share;
void write_sources(const Draw *draw, int night, Form form, Share share);

/* Whether the form makes such a difference to the step. */
bool is_spread(const Phase *phase, Form form);
bool is_listed(const Phase *phase, Form form);
/* The folder or table that a step reads. */
const char *source_name(const Draw *draw, StepId id, int night);
bool reads_parquet(const StepDraw *step, const Phase *phase);
/* As `format` spells it. */
const char *file_format(const StepDraw *step, const Phase *phase);
bool has_format(const StepDraw *step, const Phase *phase, const char *format);
const char *extension_of(const StepDraw *step, const Phase *phase);
/* As a job spells it, and SQL too. */
const char *type_of(FieldId field);
/* Whether every value reaches the step as the text that was written. */
bool is_untyped(const StepDraw *step, const Phase *phase);
bool says_unchanged(const StepDraw *step, const Phase *phase);
const char *delimiter_of(const StepDraw *step);
bool has_own_format(const StepDraw *step, const Phase *phase);
const char *spell_time(int hours, const char *format);
/* As the warehouse shows it. */
const char *spell_value(FieldId field, int value);

/* ---- expected.c */

void expect_model(const Model *model);

#endif
