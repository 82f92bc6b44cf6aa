/* Dimensions: the only code that writes them, and that serves lookups in them. */
#ifndef DIMS_DIMS_H
#define DIMS_DIMS_H

#include "staging/intake.h"
#include "warehouse/sql/checks.h"

/* Members whose versions have changed, so that their facts may belong to others now. */
typedef struct {
    const Table *dimension;
    const char *rows; /* a relation of the surrogate and business keys that they had before */
    Instant since;    /* no earlier fact is affected; NO_INSTANT if any may be */
} Moved;

typedef void (*OnMoved)(Load *load, const Moved *moved);

void dimension_load(Load *load, OnMoved on_moved);
void calendar_load(Load *load);
void dimension_verify(const Sql *sql, const Table *dimension, GPtrArray *findings);

/* Rejects the rows whose lookups must not be late, and settles the rest. */
void lookups_screen(Landed *landed);
/* Adds the late and unknown members that a relation of inputs needs, and gives it with the table's keys and values in
 * their place. `passed` is "", or further columns such as ", s.x". */
const char *lookups_resolve(Load *load, const Table *table, const char *rows, const char *passed);
/* For the row `s` of `rows`: the surrogate key that the lookup `column` should hold, given the inputs `parts`. Appends
 * to `joins` what that needs. NULL in a part gives the unknown member, and an absent member NULL. */
const char *lookup_expression(const Sql *sql, const Table *table, const Column *column, const Table *dimension,
                              const char *rows, const GPtrArray *parts, GPtrArray *joins);

/* The condition that the row `d` is a member from the source: neither unknown nor flagged as late. */
const char *dimension_is_member(const Sql *sql, const Table *dimension);
/* The condition that the row `d` is a late member, flagged or not. */
const char *dimension_is_late(const Sql *sql, const Table *dimension);

#endif
