/* How a snapshot treats a column that a job edit has added. */
#ifndef DIMS_MEMBERS_FILL_H
#define DIMS_MEMBERS_FILL_H

#include "staging/landing/landed.h"

typedef enum {
    FILL_NONE,
    FILL_ALL,   /* this snapshot brings its first values */
    FILL_NULLS, /* the source is read in parts, so a NULL may be a value that has yet to come */
} Fill;
Fill column_fill(const Landed *landed, const Column *column);

#endif
