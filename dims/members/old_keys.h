/* Lookups in the rows of an <initial>, which hold the surrogate keys of another tool. */
#ifndef DIMS_MEMBERS_OLD_KEYS_H
#define DIMS_MEMBERS_OLD_KEYS_H

#include "staging/initial.h"

/* Gives the landed rows with the table's keys and values, and each lookup as it should be. Those with a key that its
 * dimension never had are bad rows. `passed` is as for lookups_resolve(), and comes after starload_place. */
const char *old_keys_resolve(const OldRows *old, const char *passed);

#endif
