/* The columns of a dimension's erased members. They are never read from a source, so no table or reject gets them. */
#ifndef STAGING_TYPING_MASKS_H
#define STAGING_TYPING_MASKS_H

#include "staging/typing/layout.h"

/* What is left out of one member's rows. */
typedef struct {
    GPtrArray *columns; /* names */
    GPtrArray *sources; /* the names of the source columns that they come from */
    GPtrArray *unkept;  /* of those, the ones that no other column holds */
    GPtrArray *unread;  /* and of these, the ones that no other is computed from */
} Mask;

/* NULL if no member of the table is erased. */
const Masks *masks_read(const Load *load, const Table *table);
/* `keys` has a value for each of the dimension's keys. NULL if that member is not erased. Any thread may call it. */
const Mask *masks_find(const Masks *masks, const Value *keys);
gboolean mask_covers(const Mask *mask, const Field *field);

#endif
