/* The summarized rows whose inputs have changed because something that they look up has. */
#ifndef FACTS_AGGREGATES_MOVERS_H
#define FACTS_AGGREGATES_MOVERS_H

#include "facts/aggregates/summary.h"
#include "staging/load/load.h"

typedef struct {
    const char *rows;  /* a relation of them; NULL if there are none */
    gboolean are_many; /* so many that all groups are quicker to compute; they are then not listed */
} Movers;

/* Since the refresh that left the aggregate `seen`. */
Movers movers_find(const Load *load, const Plan *plan, const Table *seen);

#endif
