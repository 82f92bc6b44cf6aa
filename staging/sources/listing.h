/* What the files that find a source's files share. The rest of the program uses files.h. */
#ifndef STAGING_SOURCES_LISTING_H
#define STAGING_SOURCES_LISTING_H

#include "drivers/s3.h"
#include "staging/sources/files.h"

typedef struct {
    const Load *load;
    const Source *source;
    Pool *pool;
    const Ledger *ledger; /* may be NULL */
    Stash *stash;         /* what has been downloaded or unpacked */
    S3 *s3;               /* once it is needed */
} Listing;

/* The SourceFiles that these find have neither a format nor a date yet. */
typedef struct {
    GPtrArray *files; /* NULL if the item names one file or folder, and that is not there */
    gboolean is_folder;
} Found;

/* ---- listing_names.c */

#define WILDCARDS "*?["

const char *path_name(const char *path);
FileFormat path_format(const char *path);
/* The one that is stated, or else that of the name. */
FileFormat path_format_under(const Files *files, const char *path);
/* Such a file does not show by itself that it has been cut. */
gboolean format_has_lines(FileFormat format);
gboolean path_is_archive(const char *path);
/* What spreadsheets, desktops and data lakes leave beside their files. */
gboolean path_is_litter(const char *path);
/* The same of a file that a glob has matched: a hidden one matches only a glob that asks for it. */
gboolean path_is_matched_litter(const char *path);
gboolean path_is_marker(const char *path);
/* As bytes, but with each row of digits by its value. */
int path_compare(const char *a, const char *b);

/* ---- listing_local.c */

Found local_find(const Listing *listing, const char *item);
void local_check_folder(const Listing *listing, const char *item);
/* What is in the folder and has a name that starts with an underscore. */
GPtrArray *local_markers(const Listing *listing, const char *folder);
void local_await_writer(const Listing *listing, SourceFile *file);

/* ---- listing_remote.c */

Found objects_find(Listing *listing, const char *item);
GPtrArray *objects_markers(const Listing *listing, const char *folder);
/* Downloads the file. */
Found web_find(const Listing *listing, const char *item);

/* ---- listing_archive.c */

/* The files in a zip archive that fit any of the patterns, of which "" takes all. Sets the archive's markers. */
GPtrArray *archive_members(const Listing *listing, SourceFile *archive, const GPtrArray *patterns);
/* Whether the pattern names a file or folder that none of these members is, or is in. */
gboolean archive_lacks(const GPtrArray *members, const char *pattern);

/* ---- commits.c */

/* The files, without the parts of writes that have not committed, or have been replaced. */
GPtrArray *commits_sift(const Listing *listing, const GPtrArray *files);

/* ---- unfinished.c */

/* Waits while the file's last line may be unfinished. TRUE if it has waited. */
gboolean unfinished_await(const SourceFile *file, GError **error);

#endif
