/* What a step reads tonight: its sources' new files, and their queries from the watermarks on. Each file, and each
 * query, is a part. */
#ifndef STAGING_SOURCES_EXTRACT_H
#define STAGING_SOURCES_EXTRACT_H

#include "staging/sources/tap.h"

/* A row's place is its part and its line or number there, in one integer that sorts in the order of reading. */
#define PLACES_PER_PART ((gint64)1 << 40)

typedef struct {
    Tap *tap;
    SourceFile *file;    /* NULL for a query */
    GArray *has_heading; /* set by the survey: a byte for each of the extract's headings so far */
} Part;

typedef struct Extract Extract;
struct Extract {
    Load *load;
    GPtrArray *taps, *parts;
    GPtrArray *sought; /* names of the source columns that the step is known to read */
    GPtrArray *needed; /* those of them that may not be absent */
    gboolean takes_others;
    GPtrArray *headings; /* set by survey_source() */
    GPtrArray *surveyed; /* their names, once they are all known */

    /* Rows that are read back after they have landed are one part, and keep their places. */
    const Extract *origin;
    const char *query;
    Reader *reader; /* that gives them, if no query does */
};

/* `table` is NULL if it does not exist yet. */
Extract *extract_start(Load *load, const Table *table);
/* `file` is NULL for the query. */
void extract_add_part(const Extract *extract, Tap *tap, SourceFile *file);
/* The same extract with only these of its Parts, which are files. */
Extract *extract_of_parts(const Extract *extract, GPtrArray *parts);
/* Whether the surveyed step takes more than was taken from the rows that this extract passes over. If so, it is closed.
 */
gboolean extract_falls_short(const Extract *extract, const Table *table);
/* For surveyed sources that have to wait: their queries start again when they are read, from `mark` on if given. */
void extract_put_off(const Extract *extract, const char *mark);
/* Landed rows, whose columns are known. The caller sets the query or the reader. */
Extract *extract_again(const Extract *origin, GPtrArray *headings);
/* Records the files, watermarks and positions. */
void extract_finish(const Extract *extract, const Table *table);

guint extract_parts(const Extract *extract);
Part *extract_part(const Extract *extract, guint part);
/* That of a row's place; NULL for a row that a <cleanse> has added. */
const Part *extract_part_at(const Extract *extract, gint64 place);
/* Sets {place_part}, the part of a row. An alias may stand before it, as before a column. */
void extract_define_part(Sql *sql);
gboolean extract_ends_delivery(const Extract *extract, guint part);
/* Whether the survey has found the part to be without this column. */
gboolean extract_lacks(const Extract *extract, guint part, const char *column);
/* Whether any part is a query in the warehouse. */
gboolean extract_is_in_warehouse(const Extract *extract);
gboolean extract_is_recaptured(const Extract *extract);
/* Unless the extract is in the warehouse, these may be called on another thread. */
Reader *extract_open(Extract *extract, guint part, GError **error);
gboolean extract_check_part(const Extract *extract, guint part, GError **error);
/* A file's name, a source's, or "the query". */
const char *extract_part_name(const Extract *extract, guint part);
/* `file:line`, or `row N`. */
const char *extract_place(const Extract *extract, Pool *pool, gint64 place);

#endif
