/* What may be wrong with an old history. Private to dims/takeover/. */
#ifndef DIMS_TAKEOVER_FLAWS_H
#define DIMS_TAKEOVER_FLAWS_H

#include "staging/initial.h"

/* Leaves out the unknown member, makes open ends NULL, rejects the rows that cannot be versions, and fails on a
 * repeated surrogate key. */
void flaws_screen(const OldRows *old);
/* Fails with the rows that contradict each other, unless they are to be repaired. It then gives a relation of those
 * that change: their keys, starload_key, starload_place, starload_goes, and else the new starload_end. NULL if none
 * does. */
const char *flaws_find(const OldRows *old, const char *rows);

#endif
