/* Type 2: a row for each version of a member. */
#ifndef DIMS_TYPE2_TYPE2_H
#define DIMS_TYPE2_TYPE2_H

#include "dims/members/members.h"
#include "staging/events/replay.h"
#include "staging/landing/landed.h"

/* A snapshot that is later than the last. */
void type2_snapshot(Landed *landed, OnMoved on_moved);
/* One that is not: it corrects the one of its time, or goes in between. */
void type2_revise(Landed *landed, OnMoved on_moved);
/* The time under which a snapshot of this one is listed. */
Instant type2_snapshot_at(const Load *load, const Table *dimension, Instant time);
/* The first fails if the second cannot be done, and writes nothing. */
void type2_check_retraction(const Load *load, const Table *dimension, Instant time);
void type2_retract(Load *load, Table *dimension, Instant time, OnMoved on_moved);
void type2_feed(Load *load, Table *dimension, const Replay *replay, OnMoved on_moved);

/* Cuts the versions anew of the members that look up moved ones. */
void type2_follow(Load *load, Table *dimension, const Moved *moved, OnMoved on_moved);
/* Works out the cuts and the previous values of all members anew. */
void type2_derive_all(Load *load, Table *dimension, OnMoved on_moved);
/* A query of the versions that do not point, all their time, at the right one of those that this lookup is of. */
const char *chains_astray(const Sql *sql, const Catalog *catalog, const Table *dimension, const Column *chain);

/* Whether a shortcut may list successors: in a snapshot that is no correction, a member that differs in versioned
 * columns alone then just gets a further version. */
gboolean versions_follow_plainly(const Landed *landed);

#endif
