/* Changes to the warehouse behind starload's back. */
#ifndef TESTS_SUPPORT_BY_HAND_H
#define TESTS_SUPPORT_BY_HAND_H

/* Runs statements in the warehouse of write_job(). On Trino it skips the case. */
void by_hand(const char *script);
/* For a case that plays many rounds on PostgreSQL. */
void drop_case_schemas(void);

#endif
