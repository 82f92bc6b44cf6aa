/* A workbook's texts. Most are kept once, in a list that cells point into. */
#include "staging/formats/workbook.h"

enum { MOST_STRINGS = 20 * 1000 * 1000, MOST_BYTES = 1024 * 1024 * 1024 };
/* The first strings, which are the ones that repeat most, stay in memory. The rest go to a stash. */
enum { BYTES_IN_MEMORY = 32 * 1024 * 1024, STASHED_AT_ONCE = 256 * 1024 };

struct SharedStrings {
    XmlParser parser;
    RichText rich;
    GArray *ends; /* of each string, in all their bytes */
    guint32 size;
    GString *first, *later;
    Stash *stash;
};

void rich_text_open(RichText *rich, const char *name)
{
    rich->is_in_reading |= g_str_equal(name, "rPh");
    rich->is_in_text = !rich->is_in_reading && g_str_equal(name, "t");
}

void rich_text_add(RichText *rich, XmlParser *parser, Slice text)
{
    if (rich->is_in_text && g_string_append_len(rich->text, text.text, (gssize)text.length)->len > MAX_FIELD_BYTES)
        xml_stop(parser, FIELD_TOO_LONG);
}

void rich_text_close(RichText *rich, const char *name)
{
    rich->is_in_reading = rich->is_in_reading && !g_str_equal(name, "rPh");
    rich->is_in_text = FALSE;
}

static void on_open(XmlParser *parser, const XmlElement *element)
{
    rich_text_open(&((SharedStrings *)parser)->rich, element->name);
}

static void on_text(XmlParser *parser, Slice text)
{
    rich_text_add(&((SharedStrings *)parser)->rich, parser, text);
}

static void stash_later(SharedStrings *strings)
{
    if (strings->later->len > 0 && !strings->parser.failure)
        stash_append(strings->stash, (Slice){strings->later->str, strings->later->len}, &strings->parser.failure);
    g_string_truncate(strings->later, 0);
}

static void on_close(XmlParser *parser, const char *name)
{
    SharedStrings *strings = (SharedStrings *)parser;
    GString *text = strings->rich.text;
    rich_text_close(&strings->rich, name);
    if (g_str_equal(name, "si")) {
        cell_unescape(text);
        strings->size += (guint32)text->len;
        g_array_append_val(strings->ends, strings->size);
        g_string_append_len(strings->size < BYTES_IN_MEMORY ? strings->first : strings->later, text->str,
                            (gssize)text->len);
        g_string_truncate(text, 0);
    }
    if (strings->ends->len > MOST_STRINGS || strings->size > MOST_BYTES)
        xml_stop(parser, "the shared strings are over the limit of 20,000,000, or of 1 GiB; split the workbook, or "
                         "save the sheet as CSV");
    if (strings->later->len >= STASHED_AT_ONCE || parser->depth == 1)
        stash_later(strings);
}

gboolean strings_read(Workbook *book, Pool *pool, GError **error)
{
    SharedStrings *strings = book->strings = POOL_NEW(pool, SharedStrings, 1);
    g_autoptr(Pool) parsing = pool_new();
    *strings = (SharedStrings){.parser = {.open = on_open, .text = on_text, .close = on_close},
                               .rich.text = pool_string(pool),
                               .ends = pool_items(pool, sizeof(guint32)),
                               .first = pool_string(pool),
                               .later = pool_string(pool),
                               .stash = stash_new(pool)};
    return !book->strings_part || (workbook_start_part(book, parsing, book->strings_part, &strings->parser, error) &&
                                   xml_feed_all(&strings->parser, error));
}

guint strings_count(const SharedStrings *strings)
{
    return strings->ends->len;
}

gboolean strings_find(SharedStrings *strings, guint index, Slice *text, GError **error)
{
    const size_t start = index ? g_array_index(strings->ends, guint32, index - 1) : 0;
    const size_t length = g_array_index(strings->ends, guint32, index) - start;
    if (start + length <= strings->first->len) {
        *text = (Slice){strings->first->str + start, length};
        return TRUE;
    }
    *text = (Slice){g_string_set_size(strings->later, length)->str, length};
    return stash_read(strings->stash, (gint64)(start - strings->first->len), strings->later->str, length, error);
}
