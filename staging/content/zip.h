/* The files in a zip archive, in the order in which they are stored. */
#ifndef STAGING_CONTENT_ZIP_H
#define STAGING_CONTENT_ZIP_H

#include "staging/content/content.h"

#define ZIP_MARK "PK\3\4"

typedef struct Zip Zip;

typedef struct {
    const char *name; /* valid UTF-8 */
    gint64 written;   /* in seconds since 1970 */
    Stream *stream;   /* until the next file is found */
} ZipFile;

/* It lives as long as the pool. `kind` is what messages call it. */
Zip *zip_begin(Pool *pool, Span span, const char *shown, const char *kind, GError **error);
/* Passes over folders. FALSE at the end, and on an error. */
gboolean zip_next(Zip *zip, ZipFile *file, GError **error);
/* Adds the file to the stash, unpacked also if it is itself gzip, zstd or bzip2. `shown` names it. */
gboolean zip_stash(Zip *zip, const char *shown, Stash *stash, Span *span, GError **error);

#endif
