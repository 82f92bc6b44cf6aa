#include "staging/content/content.h"

#include "staging/content/packing.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COPY_BYTES = 256 * 1024 };

typedef struct {
    Content base;
    const char *path;
} LocalFile;

typedef struct {
    Stream base;
    Span span;
    const char *shown;
} SpanStream;

static void close_descriptor(int *descriptor)
{
    close(*descriptor);
    g_free(descriptor);
}

static gboolean locate_file(Content *content, Pool *pool, Span *span, GError **error)
{
    struct stat status;
    const int descriptor = open(((const LocalFile *)content)->path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0)
        pool_own(pool, g_memdup2(&descriptor, sizeof descriptor), (GDestroyNotify)close_descriptor);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return FAIL(error, "cannot read %s: %s", content->shown, g_strerror(errno));
    *span = (Span){descriptor, 0, status.st_size, FALSE};
    return TRUE;
}

Content *content_of_path(Pool *pool, const char *path, const char *shown)
{
    LocalFile *file = POOL_NEW(pool, LocalFile, 1);
    *file = (LocalFile){{.shown = shown, .locate = locate_file}, path};
    return &file->base;
}

/* A whole file may be a pipe. */
static gssize read_span(Stream *stream, char *bytes, size_t size, GError **error)
{
    const SpanStream *own = (SpanStream *)stream;
    const Span span = own->span;
    if (span.is_part && (size = MIN(size, (size_t)(span.size - stream->position))) == 0)
        return 0;
    const gssize count = span.is_part ? pread(span.descriptor, bytes, size, span.offset + stream->position)
                                      : read(span.descriptor, bytes, size);
    if (count < 0)
        error_set(error, ERROR_FAILED, "cannot read %s: %s", own->shown, g_strerror(errno));
    stream->position += MAX(count, 0);
    return count;
}

static Stream *open_located(Content *content, Pool *pool, Span *span, GError **error)
{
    if (!content->locate(content, pool, span, error))
        return NULL;
    SpanStream *stored = POOL_NEW(pool, SpanStream, 1);
    *stored = (SpanStream){{.read = read_span}, *span, content->shown};
    return packing_open(pool, &stored->base, content->shown, error);
}

Stream *content_open(Content *content, Pool *pool, GError **error)
{
    Span span;
    return content->convert ? content->convert(content, pool, error) : open_located(content, pool, &span, error);
}

gboolean content_as_file(Content *content, Pool *pool, Span *span, GError **error)
{
    Stream *stream = open_located(content, pool, span, error);
    if (!stream || (!span->is_part && !packing_is_found(stream)))
        return stream != NULL;
    Stash *copy = stash_new(pool);
    if (!stream_stash(stream, copy, span, error))
        return FALSE;
    span->is_part = FALSE;
    return TRUE;
}

gboolean stream_stash(Stream *stream, Stash *stash, Span *span, GError **error)
{
    g_autofree char *bytes = g_malloc(COPY_BYTES);
    const gint64 offset = stash->size;
    for (gssize count = COPY_BYTES; count == COPY_BYTES;)
        if ((count = stream_read(stream, bytes, COPY_BYTES, error)) < 0 ||
            !stash_append(stash, (Slice){bytes, (size_t)count}, error))
            return FALSE;
    *span = span_since(stash, offset);
    return TRUE;
}

Span span_since(const Stash *stash, gint64 offset)
{
    return (Span){stash->descriptor, offset, stash->size - offset, TRUE};
}
