/* Jobs that `init` drafts, as job.xml. */
#ifndef TESTS_SUPPORT_DRAFTS_H
#define TESTS_SUPPORT_DRAFTS_H

#include "tests/support/harness.h"

/* Command lines that lack only the table's name. */
#define FROM_SOURCE "init -o job.xml --odbc 'Driver=SQLite3;Database=source.db' --fact "
#define DIMENSION_FROM_SOURCE "init -o job.xml --odbc 'Driver=SQLite3;Database=source.db' --dimension "

/* Drafts with this command line, loads on day 20, and verifies. */
void run_draft(const char *arguments);
/* The last two, for a draft that has been made. */
void load_draft(const char *arguments);

/* These take any run of white space in the draft for one space. */
void expect_drafted(const char *part);
void expect_not_drafted(const char *part);

#endif
