/* The bytes of a source file, wherever it is and however it is packed. */
#ifndef STAGING_CONTENT_CONTENT_H
#define STAGING_CONTENT_CONTENT_H

#include "core/error.h"
#include "core/stash.h"

/* Each kind of stream is a struct that starts with this one. */
typedef struct Stream Stream;
struct Stream {
    /* Gives the number of bytes, which may be fewer than `size`; 0 at the end; or -1. */
    gssize (*read)(Stream *stream, char *bytes, size_t size, GError **error);
    gint64 position; /* in the file as it is stored */
};

/* Where bytes are on this machine. */
typedef struct {
    int descriptor;
    gint64 offset, size;
    gboolean is_part; /* of a file that holds others too */
} Span;

/* Each kind of content is a struct that starts with this one, and has one of the two functions. What they give lasts
 * as long as the pool. */
typedef struct Content Content;
struct Content {
    const char *shown;
    /* The first call may download or unpack it. One thread at a time may call. */
    gboolean (*locate)(Content *content, Pool *pool, Span *span, GError **error);
    /* For what is made from another content as it is read. */
    Stream *(*convert)(Content *content, Pool *pool, GError **error);
};

Content *content_of_path(Pool *pool, const char *path, const char *shown);
/* Its bytes, unpacked. */
Stream *content_open(Content *content, Pool *pool, GError **error);
/* The same as a file of their own, for readers that seek. */
gboolean content_as_file(Content *content, Pool *pool, Span *span, GError **error);

/* Fewer than `size` bytes come only at the end. */
gssize stream_read(Stream *stream, char *bytes, size_t size, GError **error);
/* Appends the rest of the stream, and tells where that is. */
gboolean stream_stash(Stream *stream, Stash *stash, Span *span, GError **error);
/* What has been appended since the stash had that size. */
Span span_since(const Stash *stash, gint64 offset);

#endif
