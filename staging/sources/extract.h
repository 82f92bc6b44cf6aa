/* What a step reads tonight: its new files, or its query from the watermark on. Each file, or the query, is a part. */
#ifndef STAGING_SOURCES_EXTRACT_H
#define STAGING_SOURCES_EXTRACT_H

#include "staging/sources/capture.h"
#include "staging/sources/files.h"
#include "staging/sources/watermark.h"

/* A row's place is its part and its line or number there, in one integer that sorts in the order of reading. */
#define PLACES_PER_PART ((gint64)1 << 40)

typedef struct Extract Extract;
struct Extract {
    Load *load;
    GPtrArray *files; /* of SourceFile; NULL for a query */
    const char *query;
    Odbc *odbc;        /* NULL if the query runs in the warehouse */
    Reader *opened;    /* a source's query, started to learn its columns */
    GPtrArray *sought; /* names of the source columns that the step is known to read */
    gboolean takes_others;
    GPtrArray *headings; /* set by survey_source() */
    GPtrArray *surveyed; /* their names, once they are all known */
    NumberStyle numbers; /* of the last part read */
    Ledger *ledger;
    Bookmark bookmark; /* as it was stored */
    Bookmark position; /* that a feed will have reached */
    Recapture recapture;
    Marks marks;
    const Extract *origin; /* of rows that are read back from staging, whose places they keep */
};

/* `table` is NULL if it does not exist yet. */
Extract *extract_start(Load *load, const Table *table);
/* Whether the surveyed step takes more than was taken from the rows that this extract passes over. If so, it is closed.
 */
gboolean extract_falls_short(Extract *extract, const Table *table);
/* For a surveyed source that has to wait: its query starts again when it is read, from `mark` on if given. */
void extract_put_off(Extract *extract, const char *mark);
/* Reads the result of a query over landed rows, whose columns are known. */
Extract *extract_again(const Extract *origin, const char *query, GPtrArray *headings);
/* Records the files or the watermark. */
void extract_finish(const Extract *extract, const Table *table);

guint extract_parts(const Extract *extract);
/* Whether the survey has found the part to be without this column. */
gboolean extract_lacks(const Extract *extract, guint part, const char *column);
gboolean extract_is_in_warehouse(const Extract *extract);
/* Unless the extract is in the warehouse, these may be called on another thread. */
Reader *extract_open(Extract *extract, guint part, GError **error);
gboolean extract_check_part(const Extract *extract, guint part, GError **error);
/* "the query", or a file's name. */
const char *extract_part_name(const Extract *extract, guint part);
/* `file:line`, or `row N`. */
const char *extract_place(const Extract *extract, Pool *pool, gint64 place);

#endif
