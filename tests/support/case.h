/* Test cases, each in a scratch folder of its own.
 *
 *   STARLOAD            the program to test; default build/starload
 *   STARLOAD_CASES      comma-separated globs over "folder/program/case" or the case's name: only those cases run
 *   STARLOAD_WAREHOUSE  duckdb, or a postgresql://… or trino://user@host:port/catalog URL to load in place of SQLite
 *
 * A test program also takes such globs as arguments. A case that fails prints the commands that it ran and leaves
 * its folder behind. */
#ifndef TESTS_SUPPORT_CASE_H
#define TESTS_SUPPORT_CASE_H

#include <glib.h>
#include <stdbool.h>

/* Defines a case and adds it to the program, so that none can be forgotten in a list. */
#define CASE(name)                                                                                                     \
    static void name(void);                                                                                            \
    __attribute__((constructor)) static void register_##name(void)                                                     \
    {                                                                                                                  \
        case_register(__FILE__, __LINE__, #name, name);                                                                \
    }                                                                                                                  \
    static void name(void)

void case_register(const char *file, int line, const char *name, void (*body)(void));

/* Runs the chosen cases through cmocka, in file order. Returns the program's exit status. */
int cases_run(int argc, char **argv);

/* Ends the case as failed, or as skipped. */
G_NORETURN void case_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
G_NORETURN void case_skip(const char *reason);

#define expect_that(condition) ((condition) ? (void)0 : case_fail("line %d: not true: %s", __LINE__, #condition))

/* Adds a line to what a failure prints. */
void case_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Drops those lines, between the rounds of a long case. */
void case_forget_notes(void);

/* Gives the case an empty folder and a new id, and releases all that it owns. */
void case_begin_again(void);

/* Gives it a new id alone, and so other schemas. */
void case_renew_id(void);

/* Releases `thing` when the case ends, however it ends, and returns it. */
void *case_own(void *thing, GDestroyNotify release);

/* Formats a string that lives until the case ends, as do all strings that the harness returns. */
const char *text(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Sets a variable for every later command of the case. NULL unsets it. */
void case_setenv(const char *name, const char *value);

/* The full path of a file in the case's folder. */
const char *case_path(const char *name);

/* A lower-case identifier that no other case has, for schemas and tables on a shared server. */
const char *case_id(void);

#endif
