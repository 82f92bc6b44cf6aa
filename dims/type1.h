/* Type 1: one row for each member. */
#ifndef DIMS_TYPE1_H
#define DIMS_TYPE1_H

#include "staging/events/replay.h"
#include "staging/landing/landed.h"

void type1_snapshot(Landed *landed);
void type1_feed(Load *load, Table *dimension, const Replay *replay);

#endif
