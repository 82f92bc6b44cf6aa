/* A captured PostgreSQL table, {t}, and the dimension Part that reads its feed. */
#ifndef TESTS_SUPPORT_PARTS_H
#define TESTS_SUPPORT_PARTS_H

#include "tests/support/postgres.h"

#define CURRENT "SELECT id, kind FROM Part WHERE EndDate IS NULL"
#define ENDED "SELECT id, kind FROM Part WHERE EndDate IS NOT NULL"

void write_parts_job(const char *table, const char *columns);
void parts_capture(const char *options);
void parts_change(const char *statement);

/* Makes the table, gives it a saw and an axe, captures it and loads it. */
void parts_start(void);
void parts_start_with(const char *tables);

/* A transaction that stays open, and a further statement in it. */
PGconn *parts_begin(const char *statement);
void parts_within(PGconn *session, const char *statement);

#endif
