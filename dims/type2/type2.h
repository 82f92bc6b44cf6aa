/* Type 2: a row for each version of a member. */
#ifndef DIMS_TYPE2_TYPE2_H
#define DIMS_TYPE2_TYPE2_H

#include "dims/members/members.h"
#include "staging/events/replay.h"
#include "staging/landing/landed.h"

void type2_snapshot(Landed *landed, gboolean is_correction, OnMoved on_moved);
void type2_feed(Load *load, Table *dimension, const Replay *replay, OnMoved on_moved);

/* Whether a shortcut may list successors: in a snapshot that is no correction, a member that differs in versioned
 * columns alone then just gets a further version. */
gboolean versions_follow_plainly(const Landed *landed);

#endif
