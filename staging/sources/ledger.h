/* What the files of the ledger share. The rest of the program uses files.h. */
#ifndef STAGING_SOURCES_LEDGER_H
#define STAGING_SOURCES_LEDGER_H

#include "staging/sources/files.h"

/* The parts of a stored stamp. An object has its ETag as CHANGED. A file in an archive has the archive's, and then its
 * own time and the number of files with it. */
typedef enum { STAMP_SIZE, STAMP_WRITTEN, STAMP_CHANGED, STAMP_INODE, STAMP_PACKED, STAMP_MEMBERS } StampPart;

typedef struct {
    gint64 file;
    const char *path, *hash, *stamp, *run;
    gint64 since;                        /* the entry by which the path came to hold this file */
    const char *first_run, *first_as_of; /* that loaded this content; a later entry only has a new stamp or name */
} Entry;

/* What the ledgers of a step's sources have in common. */
typedef struct {
    gint64 last_entry, last_file;
    GHashTable *claimed; /* by path: the first Source that lists it */
} Register;

struct Ledger {
    const Load *load;
    const Source *source;
    Register *shared;
    GPtrArray *entries;
    GHashTable *by_path, *by_file; /* the latest Entry of each */
    GHashTable *by_content;
    GHashTable *members, *sighted, *sightings; /* for ledger_stamps.c */
    GHashTable *originals; /* by file: the Entry of the path that has held it longest, of those that are there */
    GPtrArray *noted;      /* files that get a new entry */
    GPtrArray *lost_runs;
};

typedef struct {
    const char *name;
    gint64 written;
} KnownMember;

/* What makes a file the same one under another name. A dated snapshot is another one under another date. */
typedef struct {
    const char *text;
    gboolean has_twin; /* it has been seen both in an archive and elsewhere */
} ContentKey;

/* The latest entry under the file's path, or NULL. */
const Entry *ledger_entry_of(const Ledger *ledger, const SourceFile *file);
/* Its key in `by_content`. */
ContentKey ledger_content_of(const Ledger *ledger, const SourceFile *file);

/* ---- ledger_stamps.c */

/* The path under which it is entered. */
const char *ledger_path(const Ledger *ledger, const SourceFile *file);
/* "" if the stamp lacks it. */
const char *ledger_stamp_part(Pool *pool, const char *stamp, StampPart part);
const char *ledger_stored_stamp(Pool *pool, const SourceFile *file);
/* Whether the entry, which may be NULL, shows that the file need not be opened. */
gboolean ledger_is_untouched(const Entry *entry, const SourceFile *file);
/* `stamp` is a stored one. */
ContentKey ledger_content_key(const Ledger *ledger, const char *path, const char *hash, const char *stamp,
                              const char *as_of);

/* Stamps one of the `count` files that `selection` picks in an archive. */
void ledger_stamp_member(Pool *pool, SourceFile *member, const char *selection, gint64 written, guint count);
/* Is told of each entry. */
void ledger_note_member(const Ledger *ledger, const Entry *entry);
/* The KnownMembers of an archive that is as it was when they were all entered; else NULL. */
GPtrArray *ledger_members(const Ledger *ledger, const SourceFile *archive, const char *selection);

#endif
