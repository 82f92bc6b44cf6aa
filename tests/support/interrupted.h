/* A night that a test cuts short: its Customer step ends a version, starts two, and then re-points a sale. */
#ifndef TESTS_SUPPORT_INTERRUPTED_H
#define TESTS_SUPPORT_INTERRUPTED_H

#include "tests/support/star.h"

#define NIGHT_STEPS CUSTOMER("scd='2'", "") SALES("", "")
#define SECOND_NIGHT "run job.xml Customer --as-of 2024-01-02 --json"

/* Loads the first night of job.xml, and puts the second night's file in place. */
void load_first_night(void);

/* Each compares both tables, surrogate keys included, with those of a night that nothing disturbed. */
void expect_first_night(void);
void expect_second_night(void);

#endif
