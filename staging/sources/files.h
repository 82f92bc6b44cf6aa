/* The files of a source, and the ledger of those that have been loaded. */
#ifndef STAGING_SOURCES_FILES_H
#define STAGING_SOURCES_FILES_H

#include "staging/load/load.h"

typedef struct {
    const char *path;  /* absolute */
    const char *shown; /* relative to the job file, where it lies below it */
    FileFormat format;
    gint64 size;
    const char *stamp;   /* changes whenever the content may have */
    gboolean is_settled; /* it is old enough that a further write would change the stamp */
    Instant dated;       /* of a dated snapshot, else NO_INSTANT */

    GArray *has_heading; /* set by the survey: a byte for each of the extract's headings so far */

    /* Set by the ledger. */
    const char *hash;
    gint64 id;
    gboolean was_loaded, has_changed;
} SourceFile;

/* ---- files.c */

/* The SourceFiles in name order; dated snapshots oldest first. */
GPtrArray *files_list(const Load *load);

/* ---- ledger.c */

typedef struct Ledger Ledger;

/* `table` is NULL if it does not exist yet. */
Ledger *ledger_read(const Load *load, const Table *table);
/* The files that are new or have changed. */
GPtrArray *ledger_select(Ledger *ledger, const GPtrArray *files);
/* Records them as loaded. */
void ledger_save(const Ledger *ledger, const Table *table);

#endif
