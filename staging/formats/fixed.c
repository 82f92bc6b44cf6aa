/* Reads a file whose fields have fixed widths. */
#include "staging/formats/cells.h"
#include "staging/formats/formats.h"

#include <string.h>

enum { LINES_BYTES = 64 * 1024 };

typedef struct {
    Content base;
    Content *original;
    const Files *files;
} Fixed;

typedef struct {
    Stream base;
    TextFile *file;
    const GArray *widths;
    gint64 line;
    GString *lines;
    size_t given;
} Splitter;

/* What follows the last field becomes a cell too many. */
static void split_line(const Splitter *splitter, const char *at, const char *end)
{
    for (guint i = 0; i <= splitter->widths->len && at < end; i++) {
        const char *start = at;
        for (int left = i < splitter->widths->len ? g_array_index(splitter->widths, int, i) : G_MAXINT;
             left > 0 && at < end; left--)
            at = g_utf8_next_char(at);
        if (i > 0)
            g_string_append_c(splitter->lines, CELL_SEPARATOR);
        cell_write(splitter->lines, slice_trim((Slice){start, (size_t)(at - start)}), FIELD_PLAIN);
    }
    g_string_append_c(splitter->lines, '\n');
}

static gboolean split_more(Splitter *splitter, GError **error)
{
    TextFile *file = splitter->file;
    g_string_truncate(splitter->lines, 0);
    splitter->given = 0;
    while (splitter->lines->len < LINES_BYTES && (file->start < file->end || !file->is_last)) {
        char *end = file->start + strcspn(file->start, "\r\n");
        if (end - file->start > MAX_ROW_BYTES)
            return FAIL(error, "%s:%" G_GINT64_FORMAT ": %s", file->shown, splitter->line, ROW_TOO_LONG);
        if (file->is_last || end + (*end == '\r') < file->end) {
            split_line(splitter, file->start, end);
            file->start = end + (end < file->end) + (*end == '\r' && end[1] == '\n');
            splitter->line++;
        } else if (!text_file_more(file, splitter->line, error)) {
            return FALSE;
        }
    }
    splitter->base.position = text_file_position(file);
    return TRUE;
}

static gssize read_cells(Stream *stream, char *bytes, size_t size, GError **error)
{
    Splitter *splitter = (Splitter *)stream;
    if (splitter->given == splitter->lines->len && !split_more(splitter, error))
        return -1;
    return cells_give(splitter->lines, &splitter->given, bytes, size);
}

static Stream *convert(Content *content, Pool *pool, GError **error)
{
    const Fixed *fixed = (Fixed *)content;
    Splitter *splitter = POOL_NEW(pool, Splitter, 1);
    *splitter =
        (Splitter){.base.read = read_cells,
                   .file = text_file_open(pool, fixed->original, &(Files){.encoding = fixed->files->encoding}, error),
                   .widths = fixed->files->widths,
                   .line = 1,
                   .lines = pool_string(pool)};
    return splitter->file ? &splitter->base : NULL;
}

Reader *fixed_open(const FileRequest *request, GError **error)
{
    Pool *pool = pool_new();
    Fixed *fixed = POOL_NEW(pool, Fixed, 1);
    *fixed = (Fixed){{.shown = request->content->shown, .convert = convert}, request->content, request->files};
    return csv_open_cells(request, pool, &fixed->base,
                          "the line is longer than its widths; correct it or them, or add a last field that takes the "
                          "rest",
                          error);
}
