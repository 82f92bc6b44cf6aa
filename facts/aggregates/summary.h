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

/* `seen` is the stored aggregate, here and below. */
gboolean plan_has_images(const Table *table, const Table *seen);
/* A scope about the hop's table, with its {images}, the revision {seen}, and the list {read}. */
Sql *hop_scope(const Sql *sql, const Plan *plan, const Hop *hop, const Table *seen);
/* A relation of the rows of the summarized table, or of its images, that meet `where`. */
const char *plan_filter(const Sql *sql, const Plan *plan, const Table *source);
/* A query of what has changed: each term's input under the name of its output, and starload_sign. The images count with
 * the dimensions as they were seen. The rows `moved`, which may be NULL, then go from those to the present ones. NULL
 * if nothing has changed. */
const char *plan_changes(const Sql *sql, const Plan *plan, const Table *seen, const char *moved);
/* The term's function as a pattern over #. */
const char *term_pattern(const Term *term);
/* The groups and measures, over all groups or, if `groups` is not NULL, over those in that relation. */
const char *plan_results(const Sql *sql, const Plan *plan, const char *groups);

#endif
