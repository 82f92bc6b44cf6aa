/* The checks of landed rows that need the warehouse, before any rule sees them. */
#ifndef DIMS_MEMBERS_SCREENING_H
#define DIMS_MEMBERS_SCREENING_H

#include "staging/events/replay.h"
#include "staging/intake.h"

/* Makes blank business keys NULL, rejects the rows that cannot be loaded, counts those that get the unknown member, and
 * settles them. */
void screen_rows(Landed *landed);
/* Lands and screens a step's events, logs them, and replays their members. The conditions are as for events_log(). */
const Replay *screen_events(Intake *intake, const char *is_loaded, const char *is_current);

#endif
