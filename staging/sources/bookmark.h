/* How far a step's source has been read: its watermark, or its position in a feed. Each source has its own.
 * That of a ledger only says what was taken. */
#ifndef STAGING_SOURCES_BOOKMARK_H
#define STAGING_SOURCES_BOOKMARK_H

#include "staging/load/load.h"

typedef struct {
    const char *source;  /* what it is stored under; NULL if it is not stored */
    const char *measure; /* the column as the source spells it, or the capture */
    const char *reached; /* NULL if nothing has been read */
    const char *taken;   /* as in taken.h; NULL if it is not known */
} Bookmark;

/* `table` is NULL if it does not exist yet. Warns if the table has only been read from other sources. */
Bookmark bookmark_read(const Load *load, const Source *source, const Table *table, const char *measure);
/* Of `after`, only the measure and what was reached count. */
void bookmark_save(const Load *load, const Source *source, const Table *table, const Bookmark *before, Bookmark after);

#endif
