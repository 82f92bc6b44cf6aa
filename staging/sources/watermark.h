/* Watermarks. They are kept in the source's own terms: a whole number, or a time as the source wrote it. */
#ifndef STAGING_SOURCES_WATERMARK_H
#define STAGING_SOURCES_WATERMARK_H

#include "drivers/odbc.h"
#include "staging/sources/bookmark.h"

typedef enum { MARK_NONE, MARK_NUMBER, MARK_DAY, MARK_TIME } MarkKind;

/* Reads a value of the watermark column as NULL, a number or an Instant, and widens `kind` to cover it. FALSE if it is
 * no such value, or of another kind. */
gboolean mark_read(MarkKind *kind, Slice text, Value *value);

/* The watermark column's values in the rows that a run has loaded. */
typedef struct {
    MarkKind kind;
    Instant limit;      /* a time beyond it is too far ahead of the clock to raise the watermark */
    Value highest, due; /* of all, and of those up to the limit */
} Marks;

Marks marks_start(const Source *source);
/* `value` is from mark_read(). */
void marks_see(Marks *marks, const Value *value);

/* The source's SQL, made to read only from the stored mark on. `odbc` is NULL for SQL that runs in the warehouse. */
const char *watermark_filter(const Load *load, const Source *source, const Bookmark *bookmark, const Odbc *odbc);
/* The watermark to keep, or NULL. */
const char *watermark_raise(const Load *load, const Source *source, const Bookmark *bookmark, const Marks *marks);

#endif
