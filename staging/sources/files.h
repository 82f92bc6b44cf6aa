/* The files of a source, and the ledger of those that have been loaded. */
#ifndef STAGING_SOURCES_FILES_H
#define STAGING_SOURCES_FILES_H

#include "staging/content/content.h"
#include "staging/load/load.h"

typedef struct SourceFile SourceFile;
typedef struct Ledger Ledger;

struct SourceFile {
    const Source *source;
    const char *path;  /* absolute, or an address without its secrets */
    const char *shown; /* relative to the job file, where it lies below it */
    Content *content;
    gboolean is_remote;
    FileFormat format;
    gint64 size;
    const char *stamp;       /* changes whenever the content may have */
    gboolean is_settled;     /* it is old enough that a further write would change the stamp */
    gboolean has_given_time; /* as a copy gets after it is written */
    const char *inode;
    Instant dated; /* of a dated snapshot, else NO_INSTANT */

    const SourceFile *archive;    /* the zip archive that it is in, or NULL */
    const char *packing;          /* in one: the further parts of its stored stamp */
    gboolean is_nameless_archive; /* it is one, whatever its name says */
    GPtrArray *markers;           /* of one: the commit markers in it */

    /* Set by the survey. */
    gboolean is_headless;

    /* Set by the ledger. */
    const char *hash;
    gint64 id;
    gint64 loaded_by; /* the run that first loaded its present content, or 0 */
    gboolean was_loaded, has_changed;
    gboolean came_tonight;      /* its present content was first loaded at this very as-of */
    gboolean is_spare;          /* a copy of an earlier version of a file, or of a new one */
    gboolean precedes_gone;     /* it is read again, and a later file is no longer there */
    const char *lost_successor; /* of a file that is read again: a later one that cannot be; or NULL */
};

/* ---- files.c */

/* The SourceFiles in name order, with digits by value; dated snapshots oldest first. An archive that the ledger knows
 * as it is, is not opened; that may be NULL. */
GPtrArray *files_list(const Load *load, const Source *source, const Ledger *ledger);

/* ---- ledger*.c */

/* What one of the step's sources has loaded. `table` is NULL if it does not exist yet. `before` is the ledger of the
 * source before, whose files have been looked up; or NULL. */
Ledger *ledger_read(const Load *load, const Source *source, const Table *table, const Ledger *before);
gboolean ledger_is_empty(const Ledger *ledger);
/* Finds out which of the files have been loaded, under whatever names. */
void ledger_look_up(Ledger *ledger, const GPtrArray *files);
/* The files to read, in the order of their deliveries: those that are new or have changed, and the known ones from the
 * id `again_from` on. */
GPtrArray *ledger_select(Ledger *ledger, const GPtrArray *files, gint64 again_from);
/* Orders an array of SourceFiles as they were first loaded. */
int files_by_id(gconstpointer a, gconstpointer b);
/* The numbers of the runs that loaded a lost successor, as text. */
const GPtrArray *ledger_lost_runs(const Ledger *ledger);
/* Records them as loaded. */
void ledger_save(const Ledger *ledger, const Table *table);

#endif
