/* gzip, zstd and bzip2, which are known by their first bytes. */
#ifndef STAGING_CONTENT_PACKING_H
#define STAGING_CONTENT_PACKING_H

#include "staging/content/content.h"

/* The stream, unpacked if it is packed. */
Stream *packing_open(Pool *pool, Stream *stored, const char *shown, GError **error);
/* For a stream from packing_open(). */
gboolean packing_is_found(const Stream *stream);
/* The length of a name without its .gz, .zst or .bz2. */
size_t packing_stem_length(const char *name);
/* Fails once so many bytes have come of so few that they are unlikely to be data. */
gboolean packing_check_growth(const char *shown, gint64 packed, gint64 unpacked, GError **error);

#endif
