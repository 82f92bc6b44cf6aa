/* Servers of one case's own, each on a socket in a folder of its own. They end with the case. */
#ifndef TESTS_SUPPORT_OWN_SERVER_H
#define TESTS_SUPPORT_OWN_SERVER_H

#include "tests/support/postgres.h"

typedef struct {
    const char *url, *odbc;
} OwnServer;

/* A new cluster, or a standby of `primary`. */
const OwnServer *own_postgres(const OwnServer *primary);
/* PgBouncer in this mode, before the shared server, for the role of postgres_make_role(). */
const OwnServer *own_pooler(const char *mode);
PGconn *own_session(const OwnServer *server);

/* Runs a shell command in the case's folder, and expects success. */
void own_command(const char *command);

#endif
