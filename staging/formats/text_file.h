/* A file's content as valid UTF-8: decoded from its declared encoding, without its footer and the marks
 * that start and end files. */
#ifndef STAGING_FORMATS_TEXT_FILE_H
#define STAGING_FORMATS_TEXT_FILE_H

#include "config/job.h"
#include "staging/content/content.h"

#define CONTROL_Z '\x1a'

/* A window on the text. Take from `start`; text_file_more() keeps what is left, and may move it. */
typedef struct {
    char *start, *end;  /* *end is NUL */
    gboolean is_last;   /* no text follows */
    gboolean is_cut;    /* what follows is not in the encoding */
    gboolean is_at_nul; /* what cut it is a NUL */
    const char *shown;

    Stream *stream;
    const char *encoding;
    int footer;
    const char *blanks;  /* what an empty line may hold */
    GString *held;       /* the end of the text so far, which may turn out to be the footer or a mark */
    gboolean is_in_line; /* that starts after text of its own line */
    GIConv decoder;
    GByteArray *raw;
    char *buffer;
    size_t capacity;
    gboolean has_started;
} TextFile;

/* Reads the first window. The file lives as long as the pool. */
TextFile *text_file_open(Pool *pool, Content *content, const Files *files, GError **error);
/* Adds text to the window, unless it is the last. `line` is that of `start`, for the place of a fault. */
gboolean text_file_more(TextFile *file, gint64 line, GError **error);
/* How much of the file on disk has been read. */
static inline gint64 text_file_position(const TextFile *file)
{
    return file->stream->position;
}

/* The same text as a stream. */
Stream *text_stream_open(Pool *pool, Content *content, const char *encoding, GError **error);

/* Counts LF, CR LF and CR alike. */
gint64 count_line_ends(const char *start, const char *end);

#endif
