/* A job's connection to a source database. */
#ifndef STAGING_SOURCES_CONNECTION_H
#define STAGING_SOURCES_CONNECTION_H

#include "config/job.h"
#include "drivers/odbc.h"

/* It lives as long as the pool. NULL on an error. */
Odbc *connection_open(Pool *pool, const Connection *connection, GError **error);

#endif
