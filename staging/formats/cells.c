#include "staging/formats/cells.h"

#include <string.h>

/* A time ends in a blank, so that it still looks like one to the search for the header. */
enum { ESCAPE = '\x1e', ENDS_TIME = '\t', FIRST_MARK = '0', ESCAPED_CONTROL = 'A' };

Files cells_options(const Files *files)
{
    static const char separator[] = {CELL_SEPARATOR, '\0'};
    Files options = *files;
    options.delimiter = separator;
    options.quote = options.escape = '\0';
    options.encoding = NULL;
    options.numbers = files_numbers(files);
    return options;
}

void cell_write(GString *line, Slice text, FieldMark mark)
{
    const char *start = text.text, *const end = start + text.length;
    if (mark > FIELD_TIME)
        g_string_append_c(g_string_append_c(line, ESCAPE), (char)(FIRST_MARK + mark));
    for (const char *at = start; at < end; at++) {
        if ((guchar)*at >= ' ' || (*at == ENDS_TIME && at + 1 < end))
            continue;
        g_string_append_len(line, start, at - start);
        g_string_append_c(g_string_append_c(line, ESCAPE), (char)(ESCAPED_CONTROL + *at));
        start = at + 1;
    }
    g_string_append_len(line, start, end - start);
    if (mark == FIELD_TIME)
        g_string_append_c(line, ENDS_TIME);
}

Slice cell_read(Slice written, FieldMark *mark, char **space)
{
    *mark = written.length > 0 && written.text[written.length - 1] == ENDS_TIME ? FIELD_TIME : FIELD_PLAIN;
    written.length -= *mark == FIELD_TIME;
    if (!memchr(written.text, ESCAPE, written.length))
        return written;
    const char *start = *space;
    for (const char *at = written.text; at < written.text + written.length; at++) {
        if (*at != ESCAPE)
            *(*space)++ = *at;
        else if (*++at >= ESCAPED_CONTROL)
            *(*space)++ = (char)(*at - ESCAPED_CONTROL);
        else
            *mark = (FieldMark)(*at - FIRST_MARK);
    }
    return (Slice){start, (size_t)(*space - start)};
}

gssize cells_give(const GString *lines, size_t *given, char *bytes, size_t size)
{
    size = MIN(size, lines->len - *given);
    memcpy(bytes, lines->str + *given, size);
    *given += size;
    return (gssize)size;
}
