/* How another tool has kept a dimension. */
#ifndef ETL_INIT_OLD_TABLE_H
#define ETL_INIT_OLD_TABLE_H

#include "core/instant.h"
#include "drivers/odbc_schema.h"

/* Each name is NULL if the table has no such column. Without `start` and `end`, it is of type 1. */
typedef struct {
    const GPtrArray *headings;
    const char *surrogate, *start, *end, *current, *late, *deleted;
    GPtrArray *keys;           /* the names of the business key */
    gboolean is_key_declared;  /* else it is a guess */
    gboolean has_overlaps;     /* under that key */
    GPtrArray *unknown;        /* the surrogate keys below 1, as text */
    Instant open_end;          /* a far time that stands for "no end" */
    const char *open_text;     /* as the table spells it; NULL if it has none */
    const char *end_inclusive; /* the duration from an end to the next start, or NULL */
} OldTable;

/* As far as its names and its primary key tell. */
OldTable old_table_from_names(Pool *pool, const SourceTable *table, gboolean is_versioned);
/* Whether it has a column that only a type 2 dimension has. */
gboolean old_table_is_marked(const OldTable *old);

/* Whether starload goes on filling this column of the old tool's. */
gboolean old_table_keeps_name(const OldTable *old, const char *column);
/* Whether the old tool added this column, so that no everyday source has it. */
gboolean old_table_added(const OldTable *old, const char *column);
/* The other ones of `headings`. */
GPtrArray *old_table_content(Pool *pool, const OldTable *old, const GPtrArray *headings);
/* SQL tests: that `end` has the far time, and that a flag in text is true. */
const char *old_table_is_far(Pool *pool, const OldTable *old, const char *end);
const char *old_table_is_set(Pool *pool, const char *flag);

#endif
