/* A dimension's key that is shaped like a uuid is one key in any letter case, and keeps the spelling that it has. */
#ifndef STAGING_LANDING_UUIDS_H
#define STAGING_LANDING_UUIDS_H

#include "staging/landing/landed.h"

/* A relation that holds keys of a dimension. */
typedef struct {
    const Table *dimension;
    const char *rows;
    const GPtrArray *columns, *parts; /* all of its Columns, and those with the dimension's keys, in their order */
    const char *passed;               /* "", or further columns such as ", s.x" */
    const char
        *suspects; /* if not NULL, a smaller relation under the keys' own names, with all that may be misspelled */
} KeyedRows;

/* The rows with each key as the dimension spells it, or as the first of them does. The same pointer if none differs. */
const char *uuids_respell(const Load *load, const KeyedRows *keyed);
/* Does that to the landed rows: for the keys of a dimension that is being loaded, and for those of a lookup. */
void uuids_align_keys(Landed *landed, const Table *table);
void uuids_align_lookup(Landed *landed, const Column *lookup);

typedef enum { UUIDS_LOWER = 1, UUIDS_UPPER = 2 } LetterCases;

/* The letter cases in a value that is a uuid, and among those in a batch's first `key_count` columns. */
unsigned uuids_cases_of(const Value *value);
unsigned uuids_cases_in(const Batch *batch, size_t key_count);
/* Whether keys in these letter cases may be spelled otherwise in the dimension, or among themselves. */
gboolean uuids_may_differ(const Load *load, const Table *dimension, unsigned cases);

#endif
