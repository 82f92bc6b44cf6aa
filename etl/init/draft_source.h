/* The database that `init --odbc` drafts from. Errors are the call's. */
#ifndef ETL_INIT_DRAFT_SOURCE_H
#define ETL_INIT_DRAFT_SOURCE_H

#include "drivers/odbc_schema.h"
#include "etl/init/draft.h"

/* Opens the source, adds its <connection>, and finds the table. NULL on an error. */
const SourceTable *draft_connect(Draft *draft, const char *table);
/* Warns of those that cannot be followed. */
const GPtrArray *draft_foreign_keys(const Draft *draft, const SourceTable *table);
/* The query's first row; NULL if it has none, or on an error. */
const char *const *draft_ask(const Draft *draft, const char *query);
const char *draft_quote(const Draft *draft, const char *name);
/* Adds a <query>, whose further lines bring their own indent. `watermark` may be NULL. */
void draft_query(const Draft *draft, const char *indent, const char *watermark, const char *query);

#endif
