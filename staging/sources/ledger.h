/* What the three files of the ledger share. The rest of the program uses files.h. */
#ifndef STAGING_SOURCES_LEDGER_H
#define STAGING_SOURCES_LEDGER_H

#include "staging/sources/files.h"

/* The parts of a stored stamp. */
typedef enum { STAMP_SIZE, STAMP_WRITTEN, STAMP_CHANGED, STAMP_INODE } StampPart;

typedef struct {
    gint64 file;
    const char *path, *hash, *stamp, *run;
    gint64 since;            /* the entry by which the path came to hold this file */
    const char *first_as_of; /* of the run that first loaded this content there */
} Entry;

/* What the ledgers of a step's sources have in common. */
typedef struct {
    gint64 last_entry, last_file;
    GHashTable *claimed; /* the paths that earlier sources list */
} Register;

struct Ledger {
    const Load *load;
    const Source *source;
    Register *shared;
    GPtrArray *entries;
    GHashTable *by_path, *by_file; /* the latest Entry of each */
    GHashTable *by_content;
    GHashTable *originals; /* by file: the Entry of the path that has held it longest, of those that are there */
    GPtrArray *noted;      /* files that get a new entry */
    GPtrArray *lost_runs;
};

/* "" if the stamp lacks it. */
const char *ledger_stamp_part(Pool *pool, const char *stamp, StampPart part);
/* The latest entry under the file's path, or NULL. */
const Entry *ledger_entry_of(const Ledger *ledger, const SourceFile *file);
/* The path under which it is entered. */
const char *ledger_path(const Ledger *ledger, const SourceFile *file);
/* Its key in `by_content`. */
const char *ledger_content_of(const Ledger *ledger, const SourceFile *file);

#endif
