/* The sieve's writer of an event log. Its errors are the scope's. */
#ifndef WAREHOUSE_SQLITE_LOGGER_H
#define WAREHOUSE_SQLITE_LOGGER_H

#include "warehouse/writes/sieve.h"

typedef struct Logger Logger;

/* No more than `most_held` events may be added between two flushes. */
Logger *logger_new(const Sql *sql, const SievePlan *plan, size_t most_held);
void logger_free(Logger *logger);
/* Whether the log had an event of the member with these keys before. */
gboolean logger_knows(const Logger *logger, const Value *keys);
/* The row's text must last until the flush. */
void logger_add(Logger *logger, const Value *row);
void logger_flush(Logger *logger);

#endif
