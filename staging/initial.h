/* The rows of a step's <initial>. They land as those of a stage would, with the step's keys and columns. Those of a
 * dimension have five more: starload_key, starload_start, starload_end, starload_late and starload_deleted. A lookup is
 * its old key. */
#ifndef STAGING_INITIAL_H
#define STAGING_INITIAL_H

#include "staging/landing/landed.h"

typedef struct {
    Load *load;     /* the step's */
    Table *table;   /* that takes them over */
    Table *told;    /* a copy of it, in which the columns that they lack are retired */
    Landed *landed; /* it has a Load of its own */
} OldRows;

/* Whether the table would take over an <initial>. */
gboolean initial_is_due(const Table *table);
/* Lands them, if they are due; else gives NULL, as on an error. `everyday` is the step's own source, or NULL. */
OldRows *initial_open(Load *load, Table *table, Extract *everyday);
/* To be called when they have been written. `what` says how many, as in "3 rows". */
void initial_close(const OldRows *old, const char *what);

#endif
