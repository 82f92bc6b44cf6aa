/* The black-box harness: write a job and its sources, run starload, compare whole tables.
 *
 * Nothing here opens the warehouse except through starload, so a case runs unchanged on every kind of warehouse as
 * long as its own SQL is plain. Any expectation that does not hold ends the case. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include "tests/support/case.h"
#include "tests/support/process.h"
#include "tests/support/warehouse_kind.h"

/* ---- Input (input.c) */

/* A connection named "source" to the database that source_sql fills. It takes one line of the job. */
#define SOURCE "<connection name='source' odbc='Driver=SQLite3;Database=${job_dir}/source.db'/>\n"

/* Makes folders as needed. */
void write_file(const char *name, const char *content);
const char *read_file(const char *name);
void remove_file(const char *name);
void rename_file(const char *name, const char *other);
/* Writes a file that was last written on that day of January 2024. */
void write_file_on(int day, const char *name, const char *content);
bool file_exists(const char *name);

/* Writes job.xml, or another job for the same warehouse. `steps` starts on line 3. */
void write_job(const char *steps);
void write_job_as(const char *name, const char *steps);

/* Replaces each match of a regular expression in a file. */
void edit_file(const char *name, const char *pattern, const char *replacement);

/* The options of `copy` that name the warehouse of write_job(). */
const char *copy_options(void);

/* Writes job.xml with these attributes on its <warehouse>, and the steps as they are. */
void write_job_for(const char *warehouse, const char *steps);

/* Runs statements in the SQLite source. */
void source_sql(const char *script);

/* Keeps every reader of the source waiting, and with it any run that reads it. */
typedef struct sqlite3 SourceLock;
SourceLock *source_lock(void);
void source_unlock(SourceLock *lock);

/* ---- Commands (commands.c). A `day` is a day of January 2024; lists of words are separated by "|". */

/* Runs any command line and expects this exit status. */
const Process *starload(int status, const char *line);

/* The same for a command that process_start began. */
const Process *finish(int status, Process *process);

/* Runs job.xml as of that day, with --json, and expects success. */
void load(int day);
void load_with(int day, const char *arguments);

/* Expects exit status 1 and these words on standard error. */
void load_fails(int day, const char *words);

/* Expects `starload verify` to find no fault. */
void verify(void);

const Process *latest_command(void);

/* These look at the latest command above. Words match in any letter case. */
void expect_output(const char *words);
void expect_message(const char *words);
void expect_unsaid(const char *words); /* on neither stream */

/* Fields of a step in the latest --json report, such as "status=ok inserted=2". A NULL step means the run itself. */
void expect_step(const char *step, const char *fields);

/* The names of the report's steps, in order, separated by spaces. */
const char *reported_steps(void);
const char *reported_run(void);

/* ---- Tables (tables.c)
 *
 * A table is written one row a line, in any order, with "|" between cells. NULL is NULL; text that is empty, has
 * spaces at an end or reads NULL goes in single quotes; a line break in a value is \n and a bar is \x7c. Booleans
 * are 0 and 1. Trailing zeros of a fraction and a time of midnight do not count. */

/* The query, run through job.xml, gives exactly these rows. */
void expect_rows(const char *sql, const char *table);

/* The same with --run. */
void expect_rows_at(int run, const char *sql, const char *table);
void expect_same_rows(const char *found, const char *expected);

/* The latest command printed JSON with exactly these rows, in the comma-separated columns. */
void expect_printed_rows(const char *columns, const char *table);

/* The query's result in the form that expect_rows takes. */
const char *rows_of(const char *sql);
/* The same of what the latest command printed as JSON. */
const char *printed_table(void);
/* A table's columns, quoted and with commas between, but for those in the list `left_out`. */
const char *columns_of(const char *table, const char *left_out);

/* The only value of the query, as starload printed it. */
const char *value_of(const char *sql);

void expect_no_table(const char *name);

#endif
