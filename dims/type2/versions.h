/* Writes the history that members should have. Private to dims/type2/. */
#ifndef DIMS_TYPE2_VERSIONS_H
#define DIMS_TYPE2_VERSIONS_H

#include "dims/members/members.h"
#include "staging/events/replay.h"
#include "staging/landing/landed.h"

typedef struct {
    Load *load;
    Table *dimension;
    Instant now;
    OnMoved on_moved;
    const char *old;    /* from versions_gather(); not needed in a table without rows */
    const char *wanted; /* a relation of keys, values, starload_start and starload_end */
    const char *rank;   /* of a row `w` of `wanted` by its keys, if that takes no sorting; or NULL */
    /* If versions only end and begin at this time, `wanted` also has starload_old, the key of the row that each goes
     * on in, unless it is cut. With NO_INSTANT anything may have changed, and a member may have no version left. */
    Instant since;
    gboolean is_derived; /* no source has said anything: the step neither counts nor guards what is written */
    const Moved *cause;  /* if it is that which the dimension follows */
} Rewrite;

/* ---- versions.c */

/* A relation of every row of the members whose keys are in `touched`. It has the surrogate, keys and values, and
 * starload_start, starload_end (NULL if open) and starload_late. */
const char *versions_gather(const Load *load, const Table *dimension, const char *touched);
/* The same of a relation with the table's columns. */
const char *versions_of_rows(const Load *load, const Table *dimension, const char *rows);
/* Makes the old rows into the wanted ones, with their cuts, previous values and durable keys. */
Counts versions_write(const Rewrite *rewrite);
/* Writes the successors that a shortcut has listed, having ended the versions before them and, in the same pass, those
 * of the members in `missing`, which may be NULL. */
void versions_follow(const Landed *landed, const char *missing, OnMoved on_moved);

/* ---- chains.c */

/* From a relation of all the rows of some members, one with the same columns of their own versions. */
const char *chains_own(const Load *load, const Table *dimension, const char *rows);
/* The wanted versions as they are stored. It lists the cuts. */
const char *chains_cut(const Rewrite *rewrite);

/* ---- sifting.c */

/* Does for landed rows what the sieve does as they are read, where one full join is quicker than two outer ones. */
void sift_by_join(Landed *landed);

/* ---- rebuild.c */

/* Works out what is wanted. `told` is the dimension as the events have it. `on_moved` is left to the caller. */
Rewrite members_rebuild(Load *load, Table *dimension, const Table *told, const Replay *replay);

/* ---- revision.c */

/* What a snapshot that is not later than the last one now says. */
typedef struct {
    Load *load;
    Table *dimension;
    Instant time;
    OnMoved on_moved;
    const Landed *landed; /* NULL if it is retracted */
    /* A relation of the members that this may change: their keys and, of a landed snapshot, its values, fill_flags()
     * and starload_present. */
    const char *touched;
} Revision;

/* Fails if too little is known of that time. */
void revision_check(const Load *load, const Table *dimension, Instant time);
void revision_apply(const Revision *revision);

/* ---- overwritten.c */

/* To be called before the latest snapshot is written. */
void overwritten_keep(const Landed *landed, const Rewrite *rewrite);
/* The side table, if it has what the snapshot of this time has overwritten; else NULL. */
const Table *overwritten_at(const Load *load, const Table *dimension, Instant time);

/* ---- sightings.c */

gboolean snapshots_include(const Load *load, const Table *dimension, Instant time);
/* NO_INSTANT if there is none. */
Instant snapshots_after(const Load *load, const Table *dimension, Instant time);
/* The members that have got their first surrogate key since `key_before` were first held by this one. */
void snapshots_add(const Load *load, const Table *dimension, Instant time, gint64 key_before);
void snapshots_note_correction(const Load *load, const Table *dimension, Instant time);
void snapshots_remove(const Load *load, Table *dimension, Instant time);
/* A relation of the dimension's rows with starload_start too: the start as it would be without first-start. */
const char *sightings_date(const Load *load, const Table *dimension, const char *versions);
/* `members` is a query of keys and starload_at, the first snapshot to hold each, or NULL if none does. */
void sightings_list(const Load *load, const Table *dimension, const char *members);

#endif
