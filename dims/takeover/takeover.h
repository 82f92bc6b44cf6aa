/* A dimension that another tool has built becomes starload's. */
#ifndef DIMS_TAKEOVER_TAKEOVER_H
#define DIMS_TAKEOVER_TAKEOVER_H

#include "staging/initial.h"

/* `old` may be NULL. */
void dimension_take_over(const OldRows *old);

#endif
