/* What the names of a source's tables and columns suggest, and new names in their style. */
#ifndef ETL_INIT_NAMES_H
#define ETL_INIT_NAMES_H

#include "core/reader.h"

typedef enum {
    MEANS_PASSWORD,
    MEANS_CHANGE_TIME, /* when the row was last written */
    MEANS_CHANGE_NOTE, /* who wrote it, or how often */
    MEANS_NO_EVENT,    /* a date that does not say when a fact happened */
    MEANS_LITTLE,      /* without its table's name */
    MEANS_START,
    MEANS_END,
    MEANS_VALIDITY,
    MEANS_VERSIONING, /* a start or end that only a type 2 dimension has */
    MEANS_CURRENT,
    MEANS_INFERRED,
    MEANS_DELETED,
    MEANS_BOOKKEEPING,
    MEANS_SURROGATE,
    MEANS_ROW_NUMBER,
    MEANS_NATURAL_KEY,
    MEANS_IDENTIFIER,
    MEANS_DIMENSION,
    MEANS_FACT,
    MEANS_CALENDAR,
    MEANS_ADDRESS,
} Meaning;

/* `last_update`, `LastUpdate` and `lastupdate` mean the same. */
gboolean name_means(const char *name, Meaning meaning);
/* Whether the column changes whenever anything in its row is written. */
gboolean heading_tracks_changes(const Heading *heading);
/* The column that best says when a row was last written, or NULL. */
const Heading *headings_change_time(const GPtrArray *headings);

/* `name` with a capital, between the other two. */
const char *name_titled(Pool *pool, const char *prefix, const char *name, const char *suffix);
/* `customer` for `customer_id` or `CustomerKey`. */
const char *name_without_id(Pool *pool, const char *name);
/* `store_name` for `store` and `name`, or for `store` and `store_name`. */
const char *name_within(Pool *pool, const char *owner, const char *name);

#endif
