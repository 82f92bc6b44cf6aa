/* One of a step's sources, as it is read tonight. */
#ifndef STAGING_SOURCES_TAP_H
#define STAGING_SOURCES_TAP_H

#include "staging/sources/capture.h"
#include "staging/sources/files.h"
#include "staging/sources/watermark.h"

typedef struct {
    const Source *source;
    GPtrArray *files; /* of SourceFile; NULL for a query */
    Ledger *ledger;   /* may be NULL */
    const char *query;
    Odbc *odbc;          /* NULL if the query runs in the warehouse */
    Reader *opened;      /* the query, started to learn its columns */
    guint part;          /* that of the query, in its extract */
    NumberStyle numbers; /* of the last part read */
    Bookmark bookmark;   /* as it was stored */
    Bookmark position;   /* that a feed will have reached; of a watermark, its column as the survey has found it */
    Recapture recapture;
    Marks marks;
} Tap;

/* Lists the files and looks them up, or starts the query. `table` is NULL if it does not exist yet. `before` is the
 * last ledger among the sources before it, or NULL. */
Tap *tap_start(const Load *load, const Source *source, const Table *table, const Ledger *before);
/* Its query starts again when it is read. */
void tap_close(Tap *tap);
/* Makes that read from `mark` on. The survey must have found the watermark column. */
void tap_start_from(const Load *load, Tap *tap, const char *mark);
/* Whether the surveyed step takes more than was taken from the rows that it passes over. */
gboolean tap_falls_short(const Load *load, const Tap *tap, const Table *table);
/* Records the files, the watermark or the position. */
void tap_finish(const Load *load, const Tap *tap, const Table *table);

#endif
