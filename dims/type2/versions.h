/* Writes the history that members should have. Private to dims/type2/. */
#ifndef DIMS_TYPE2_VERSIONS_H
#define DIMS_TYPE2_VERSIONS_H

#include "dims/members/members.h"
#include "staging/landing/landed.h"

typedef struct {
    Load *load;
    Table *dimension;
    Instant now;
    OnMoved on_moved;
    const char *old;          /* from versions_gather(); not needed in a table without rows */
    const char *wanted;       /* a relation of keys, values, starload_start and starload_end */
    gboolean is_in_key_order; /* `wanted` is rows as they landed, in that order */
    /* If versions only end and begin at this time, `wanted` also has starload_old, the key of the row that each goes
     * on in. With NO_INSTANT anything may have changed, and a member may have no version left. */
    Instant since;
} Rewrite;

/* ---- versions.c */

/* A relation of every row of the members whose keys are in `touched`. It has the surrogate, keys and values, and
 * starload_start, starload_end (NULL if open) and starload_late. */
const char *versions_gather(const Load *load, const Table *dimension, const char *touched);
/* Makes the old rows into the wanted ones. */
void versions_write(const Rewrite *rewrite);
/* Writes the successors that a shortcut has listed, having ended the versions before them and, in the same pass, those
 * of the members in `missing`, which may be NULL. */
void versions_follow(const Landed *landed, const char *missing, OnMoved on_moved);

/* ---- sifting.c */

/* Does for landed rows what the sieve does as they are read, where one full join is quicker than two outer ones. */
void sift_by_join(Landed *landed);

/* ---- corrections.c */

/* A relation like `old`, of the versions as they were before any snapshot at this instant. */
const char *corrections_take_back(const Landed *landed, const char *old);
/* Keeps what a correction would need, and the table will no longer show once it is rewritten. */
void corrections_prepare(const Landed *landed, const Rewrite *rewrite);

#endif
