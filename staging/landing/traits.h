/* What is noticed about keys and lookups as the rows land. Most nights it spares the warehouse the passes that would
 * look for the rare cases. */
#ifndef STAGING_LANDING_TRAITS_H
#define STAGING_LANDING_TRAITS_H

#include "staging/landing/landed.h"

typedef struct {
    gboolean has_null;
    gboolean may_be_blank;
    unsigned cases;                 /* of its uuids */
    size_t bytes;                   /* no row has more */
    char latest[INSTANT_TEXT_SIZE]; /* of a time; empty if there is none */
} Traits;

/* For rows that land in their final layout. NULL if the shortcuts are off. */
TraitList *traits_start(const Landed *landed);
void traits_see(TraitList *list, const Batch *batch);
/* Those of these inputs together. FALSE if they are not known, as when `rows` are no longer those that landed. */
gboolean traits_of(const Landed *landed, const char *rows, const GPtrArray *inputs, Traits *traits);
/* An expression that numbers `rows` from 1 in the order of landing. NULL unless their places follow without a gap. */
const char *traits_row_number(const Landed *landed, const char *rows);

#endif
