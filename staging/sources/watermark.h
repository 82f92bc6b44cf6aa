/* Watermarks. They are kept in the source's own terms: a whole number, or a time as the source wrote it. */
#ifndef STAGING_SOURCES_WATERMARK_H
#define STAGING_SOURCES_WATERMARK_H

#include "drivers/odbc.h"
#include "staging/load/load.h"

typedef enum { MARK_NONE, MARK_NUMBER, MARK_DAY, MARK_TIME } MarkKind;

typedef struct {
    MarkKind kind;
    gint64 value; /* the number, or an Instant */
} Mark;

/* Raises the mark to a value of the watermark column, which may be NULL. FALSE if that is no such value. */
gboolean mark_raise(Mark *mark, Slice text);
const char *mark_text(Pool *pool, Mark mark);

/* The step's SQL, made to read only from the stored mark on. `odbc` is NULL for SQL that runs in the warehouse, and
 * `table` if it does not exist yet. */
const char *watermark_filter(const Load *load, const Table *table, const Odbc *odbc);
/* `column` is spelled as the source spells it. */
void watermark_save(const Load *load, Table *table, const char *column, Mark highest);

#endif
