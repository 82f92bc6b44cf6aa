/* Recording a source table's changes by triggers, and reading them as a feed. */
#ifndef STAGING_SOURCES_CAPTURE_H
#define STAGING_SOURCES_CAPTURE_H

#include "drivers/odbc.h"
#include "staging/sources/bookmark.h"

typedef struct CaptureEngine CaptureEngine;
typedef struct Recording Recording;

typedef struct {
    Pool *pool;
    Odbc *odbc;
    GError **error; /* never NULL; after the first error nothing more is done */
    const CaptureEngine *engine;
    const char *name;            /* as the source spells it */
    const char *table, *changes; /* ready for SQL */
    GPtrArray *columns;          /* of names */
    const char *id;              /* NULL if its changes are not being recorded */
    const char *first_name;      /* that it had when the recording began */
    Recording *recording;        /* the engine's own */

    /* Set by the engine's `inspect`. */
    GPtrArray *untold;    /* the columns with values that no change has told */
    gboolean is_outdated; /* its triggers may miss a change, but have not so far */
} Capture;

/* Finds the table in the source. NULL on an error. */
Capture *capture_find(Pool *pool, Odbc *odbc, const char *table, GError **error);
/* Starts recording, or renews the triggers of a recording that is going on. */
gboolean capture_start(Capture *capture);
gboolean capture_stop(Capture *capture);
/* The query of all recorded changes, in order. NULL on an error. */
const char *capture_listing(Capture *capture);

/* A capture that began anew has recorded all the table's rows, so keys that it lacks were deleted in between. */
typedef struct {
    gboolean is_due;
    gint64 earlier_rows; /* of the query, which has those from before it began first */
    Instant began;
} Recapture;

/* The query of the changes that the step has not read, with how far it had got and will have got. The measure names one
 * recording: a new one starts from the beginning. */
const char *feed_query(const Load *load, const Source *source, Odbc *odbc, const Table *table, Bookmark *before,
                       Bookmark *after, Recapture *recapture);

/* ---- For the engines */

struct CaptureEngine {
    void (*find)(Capture *capture, const char *table);
    void (*start)(Capture *capture);
    void (*stop)(Capture *capture);
    /* Fails if changes are not being recorded. */
    void (*inspect)(Capture *capture);
    const char *(*position)(const Capture *capture);
    /* The condition on the change `c` for those after the position `from`, which may be NULL, up to `to`. `has_gap`
     * says whether some of those are known to have been pruned, or earlier ones to have been taken back. */
    const char *(*between)(const Capture *capture, const char *from, const char *to, gboolean *has_gap);
    /* The changes that meet a condition. An update that changes one of the columns `keys` begins with a delete,
     * unless its version is among those of the query `taken_over`. */
    const char *(*select)(const Capture *capture, const char *condition, const GPtrArray *keys, const char *taken_over);
    /* That the change `c` is none, but marks where the recording began anew. */
    const char *is_restart;
    /* To be called before those changes are selected. It may add to the untold columns, and may be NULL. */
    void (*learn_names)(Capture *capture, const char *condition);
};

extern const CaptureEngine SQLITE_CAPTURE, POSTGRES_CAPTURE;

void capture_run(const Capture *capture, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* No rows on an error. */
GPtrArray *capture_rows(const Capture *capture, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The first value of the first row, or NULL. */
const char *capture_value(const Capture *capture, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *capture_literal(const Capture *capture, const char *text);
/* The pattern for each name, with the quoted name for each @. */
const char *capture_list(const Capture *capture, const GPtrArray *names, const char *pattern, const char *separator);

/* ---- capture_conflicts.c */

/* The columns that tell a SQLite table's rows apart, which may be _rowid_. */
GPtrArray *sqlite_row_identity(const Capture *capture);
/* For that and each unique index, the condition that a stored row stands in the way of a trigger's NEW. */
GPtrArray *sqlite_conflicts(const Capture *capture);

#endif
