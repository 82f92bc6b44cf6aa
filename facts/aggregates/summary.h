/* An aggregate's definition, resolved against the stored tables. Private to facts/aggregates/. */
#ifndef FACTS_AGGREGATES_SUMMARY_H
#define FACTS_AGGREGATES_SUMMARY_H

#include "staging/load/load.h"

/* A table that the aggregate reads: the summarized one, or a dimension behind a lookup. */
typedef struct Hop Hop;
struct Hop {
    const Table *table;
    const Hop *from;
    const Column *lookup;
    const char *alias;
    GPtrArray *columns; /* those that are read */
};

typedef struct {
    Function function;
    const Column *output;
    const Hop *hop;
    const Column *input; /* NULL where rows are counted */
} Term;

typedef struct {
    const Step *step;
    const Catalog *catalog;
    Table *table; /* with its formula, and the present revision of each table that it reads */
    GPtrArray *hops, *terms;
    gboolean is_steady; /* a row that has not changed counts as it did */
} Plan;

/* NULL on an error. */
Plan *plan_new(const Sql *sql, const Catalog *catalog, const Step *step);

/* A relation with a row for each summarized row, which has each term's input under the name of its output.
 * With `seen`, the stored aggregate, it is over the images since, and has starload_sign too. */
const char *plan_inputs(const Sql *sql, const Plan *plan, const Table *seen);
/* The term's function as a pattern over #. */
const char *term_pattern(const Term *term);
/* The groups and measures, over all groups or, if `groups` is not NULL, over those in that relation. */
const char *plan_results(const Sql *sql, const Plan *plan, const char *groups);

#endif
