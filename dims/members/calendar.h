/* The calendar: a row for every day. */
#ifndef DIMS_MEMBERS_CALENDAR_H
#define DIMS_MEMBERS_CALENDAR_H

#include "staging/load/load.h"

void calendar_load(Load *load);
/* `days` are rows of one date. */
void calendar_add_days(Load *load, Table *calendar, const GPtrArray *days);

#endif
