/* An aggregate's step, and its check against a full recomputation. */
#ifndef FACTS_AGGREGATES_AGGREGATE_H
#define FACTS_AGGREGATES_AGGREGATE_H

#include "staging/load/load.h"
#include "warehouse/sql/checks.h"

void aggregate_load(Load *load);
void aggregate_verify(const Sql *sql, const Catalog *catalog, const Step *step, GPtrArray *findings);

#endif
