/* Sessions of a test's own on the PostgreSQL that tests/with-servers.sh starts. */
#ifndef TESTS_SUPPORT_POSTGRES_H
#define TESTS_SUPPORT_POSTGRES_H

#include "tests/support/server.h"

#include <libpq-fe.h>

/* The superuser's session, which lasts until the case ends. */
PGconn *postgres_admin(void);

/* Runs statements and returns the last one's first value, or "". Here and below, {t} stands for the case's id. */
const char *postgres_sql(PGconn *session, const char *script);

/* Waits until the query gives true. */
void postgres_await(const char *query);
void postgres_await_in(PGconn *session, const char *query);

/* Makes a role {t} that owns the schemas {t} and {t}_staging, and may do nothing else but connect. */
void postgres_make_role(void);
#define ROLE_PASSWORD "w4rehouse-secret"

/* The server's URL for that role; `password` may be NULL. */
const char *postgres_url(const char *password);

/* Attributes for a <warehouse> in that role's schemas: all that it needs, or all but the URL. */
const char *postgres_warehouse(void);
const char *postgres_schemas(void);

#endif
