/* Type 1: one row for each member. */
#ifndef DIMS_TYPE1_H
#define DIMS_TYPE1_H

#include "dims/members/members.h"
#include "staging/events/replay.h"
#include "staging/landing/landed.h"

void type1_snapshot(Landed *landed, OnMoved on_moved);
/* For the columns with `previous` that the job has just added or changed. Only events tell what came before. */
void type1_start_previous(const Load *load, Table *dimension);
void type1_feed(Load *load, Table *dimension, const Replay *replay, OnMoved on_moved);

#endif
