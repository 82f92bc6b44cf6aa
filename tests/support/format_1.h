/* Warehouses of format 1. STARLOAD_FORMAT_1 names the release that wrote it, from scripts/build-format-1.sh. */
#ifndef TESTS_SUPPORT_FORMAT_1_H
#define TESTS_SUPPORT_FORMAT_1_H

#include "tests/support/harness.h"

/* The SQLite warehouse that is kept in such a folder as tests/format-1/, with its job and sources. */
void restore_dump(const char *folder);
/* The warehouse of tests/format-1/: on SQLite as it is kept there, and on a server as that release writes it now. */
void restore_format_1(void);

/* From now on the case's commands are that release's, or again today's. The first skips the case if there is none. */
void use_format_1(void);
void use_todays_format(void);

#endif
