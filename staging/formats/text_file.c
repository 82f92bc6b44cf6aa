#include "staging/formats/text_file.h"
#include "staging/content/zip.h"

#include "core/error.h"

#include <errno.h>
#include <string.h>

enum { READ_BYTES = 256 * 1024, LONGEST_CHARACTER = 4 };

static const char BYTE_ORDER_MARK[] = "\uFEFF";

gint64 count_line_ends(const char *start, const char *end)
{
    gint64 count = 0;
    for (const char *at = start; at < end; at++)
        count += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return count;
}

static void close_file(TextFile *file)
{
    if (file->encoding)
        g_iconv_close(file->decoder);
    g_byte_array_unref(file->raw);
    g_string_free(file->held, TRUE);
    g_free(file->buffer);
    g_free(file);
}

TextFile *text_file_open(Pool *pool, Content *content, const Files *files, GError **error)
{
    const char *encoding = files->encoding;
    Stream *stream = content_open(content, pool, error);
    if (!stream)
        return NULL;
    TextFile *file = pool_own(pool, g_new0(TextFile, 1), (GDestroyNotify)close_file);
    file->shown = content->shown;
    file->stream = stream;
    file->encoding = encoding;
    file->decoder = encoding ? g_iconv_open("UTF-8", encoding) : NULL;
    file->raw = g_byte_array_new();
    file->held = g_string_new(NULL);
    file->footer = MAX(files->footer, 0);
    file->blanks = pool_printf(pool, "%s \t,;|%c", files->delimiter ? files->delimiter : "", CONTROL_Z);
    return text_file_more(file, 1, error) ? file : NULL;
}

static void make_room(TextFile *file, size_t kept, size_t wanted)
{
    if (kept > 0)
        memmove(file->buffer, file->start, kept);
    if (kept + wanted >= file->capacity) {
        file->capacity = kept + wanted + 1;
        file->buffer = g_realloc(file->buffer, file->capacity);
    }
    file->start = file->buffer;
    file->end = file->buffer + kept;
}

/* Moves all whole characters of `raw` into the window. The few bytes of a cut character stay. */
static void decode(TextFile *file)
{
    char *in = (char *)file->raw->data, *const first = file->end;
    gsize left = file->raw->len, room = file->capacity - (size_t)(first - file->buffer) - 1;
    const char *valid_end = NULL;
    if (file->encoding) {
        file->is_cut = g_iconv(file->decoder, &in, &left, &file->end, &room) == (gsize)-1 && errno != EINVAL;
        file->is_cut |= !g_utf8_validate_len(first, (gsize)(file->end - first), &valid_end);
        file->is_at_nul = valid_end < file->end && !*valid_end;
        file->end = (char *)valid_end;
    } else {
        g_utf8_validate_len(in, left, &valid_end);
        file->end = mempcpy(first, in, (size_t)(valid_end - in));
        left -= (size_t)(valid_end - in);
        file->is_cut = left >= LONGEST_CHARACTER;
        file->is_at_nul = left > 0 && !*valid_end;
    }
    g_byte_array_remove_range(file->raw, 0, file->raw->len - (guint)left);
    *file->end = '\0';
}

/* A mark in another encoding than the declared one would be read as letters, and so would all the rest. */
static gboolean check_mark(const TextFile *file, GError **error)
{
    static const struct {
        const char *encoding;
        Slice bytes;
    } marks[] = {{"UTF-8", {"\xef\xbb\xbf", 3}},
                 {"UTF-32", {"\xff\xfe\0\0", 4}},
                 {"UTF-32", {"\0\0\xfe\xff", 4}},
                 {"UTF-16", {"\xff\xfe", 2}},
                 {"UTF-16", {"\xfe\xff", 2}}};
    for (size_t i = 0; file->encoding && i < G_N_ELEMENTS(marks); i++) {
        const Slice bytes = marks[i].bytes;
        if (file->raw->len < bytes.length || memcmp(file->raw->data, bytes.text, bytes.length) != 0)
            continue;
        gsize length = 0;
        g_autofree char *read =
            g_convert(bytes.text, (gssize)bytes.length, "UTF-8", file->encoding, NULL, &length, NULL);
        return (read && (length == 0 || slice_says((Slice){read, length}, BYTE_ORDER_MARK))) ||
               FAIL(error,
                    "%s:1: the file starts with the byte-order mark of %s, but <files> says encoding=\"%s\"; correct "
                    "that",
                    file->shown, marks[i].encoding, file->encoding);
    }
    return TRUE;
}

static gboolean refuse_zip(const TextFile *file, GError **error)
{
    return file->raw->len < sizeof ZIP_MARK || memcmp(file->raw->data, ZIP_MARK, strlen(ZIP_MARK)) != 0 ||
           FAIL(
               error,
               "%s:1: this is no text, but a zip archive or a workbook; end its name in .zip, or its address in #*, or "
               "add format=\"xlsx\" to <files>",
               file->shown);
}

static gboolean is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

/* Files that have been joined have each one's marks, at the start of a line. */
static void drop_marks(TextFile *file, char *first)
{
    const size_t length = (size_t)(file->end - first);
    if (!memchr(first, CONTROL_Z, length) && !memchr(first, *BYTE_ORDER_MARK, length))
        return;
    char *out = first;
    for (const char *at = first; at < file->end;) {
        const gboolean starts_line = out == first ? !file->is_in_line : is_line_end(out[-1]);
        if (starts_line && *at == CONTROL_Z)
            at++;
        else if (starts_line && strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            at += strlen(BYTE_ORDER_MARK);
        else
            *out++ = *at++;
    }
    *(file->end = out) = '\0';
}

/* Ends the window before what would be dropped if the file ended here. */
static void hold_back(TextFile *file, const char *first)
{
    const char *at = file->end;
    while (at > first && at[-1] == CONTROL_Z)
        at--;
    for (int lines = 0; lines < file->footer && at > first; lines++) {
        while (at > first && (is_line_end(at[-1]) || strchr(file->blanks, at[-1])))
            at--;
        while (at > first && !is_line_end(at[-1]))
            at--;
    }
    g_string_append_len(g_string_truncate(file->held, 0), at, file->end - at);
    file->is_in_line = at > first ? !is_line_end(at[-1]) : file->is_in_line;
    file->end -= file->held->len;
    *file->end = '\0';
}

gboolean text_file_more(TextFile *file, gint64 line, GError **error)
{
    if (file->is_cut && file->is_at_nul)
        return FAIL(error,
                    "%s:%" G_GINT64_FORMAT ": there is a NUL here, which text cannot hold; remove it or, if the file "
                    "is in another encoding, name that on <files>, such as encoding=\"UTF-16\"",
                    file->shown, line + count_line_ends(file->start, file->end));
    if (file->is_cut)
        return FAIL(
            error,
            "%s:%" G_GINT64_FORMAT ": the bytes here are not %s text; name the file's encoding on <files>, such "
            "as encoding=\"windows-1252\" or encoding=\"UTF-16\", or save it as UTF-8",
            file->shown, line + count_line_ends(file->start, file->end), file->encoding ? file->encoding : "UTF-8");
    /* Reading as much again as is kept bounds how often a long record is scanned. */
    const size_t kept = (size_t)(file->end - file->start), wanted = MAX(READ_BYTES, (kept + file->held->len) / 2);
    const guint carried = file->raw->len;
    g_byte_array_set_size(file->raw, carried + (guint)wanted);
    const gssize count = stream_read(file->stream, (char *)file->raw->data + carried, wanted, error);
    if (count < 0)
        return FALSE;
    g_byte_array_set_size(file->raw, carried + (guint)count);
    if (!file->has_started && (!check_mark(file, error) || !refuse_zip(file, error)))
        return FALSE;
    file->has_started = TRUE;
    make_room(file, kept, file->held->len + (size_t)file->raw->len * (file->encoding ? LONGEST_CHARACTER : 1));
    char *first = file->end;
    file->end = mempcpy(first, file->held->str, file->held->len);
    decode(file);
    file->is_cut |= (size_t)count < wanted && file->raw->len > 0;
    file->is_last = (size_t)count < wanted && !file->is_cut;
    drop_marks(file, first);
    if (!file->is_cut)
        hold_back(file, first);
    return file->held->len <= MAX_ROW_BYTES || FAIL(error, "%s:%" G_GINT64_FORMAT ": %s", file->shown,
                                                    line + count_line_ends(file->start, file->end), ROW_TOO_LONG);
}

typedef struct {
    Stream base;
    TextFile *file;
    gint64 line;
} TextStream;

static gssize read_text(Stream *stream, char *bytes, size_t size, GError **error)
{
    TextStream *own = (TextStream *)stream;
    TextFile *file = own->file;
    while (file->start == file->end && !file->is_last)
        if (!text_file_more(file, own->line, error))
            return -1;
    size = MIN(size, (size_t)(file->end - file->start));
    memcpy(bytes, file->start, size);
    own->line += count_line_ends(file->start, file->start + size);
    file->start += size;
    stream->position = text_file_position(file);
    return (gssize)size;
}

Stream *text_stream_open(Pool *pool, Content *content, const char *encoding, GError **error)
{
    TextStream *stream = POOL_NEW(pool, TextStream, 1);
    *stream =
        (TextStream){{.read = read_text}, text_file_open(pool, content, &(Files){.encoding = encoding}, error), 1};
    return stream->file ? &stream->base : NULL;
}
