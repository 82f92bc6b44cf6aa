/* Any bytes as an XML file; and values that are written out and read back. */
#include "tests/fuzz/files.h"

static void check_any_file(Pool *pool, Slice input)
{
    static const char *const roots[] = {NULL, "a", "a/b", "x:a/b/c"};
    static const char *const sought[] = {"", "@id, c", "., c/d, c/@id, c"};
    const Files files = {.format = FORMAT_XML, .root = roots[choose(&input, G_N_ELEMENTS(roots))]};
    const char *names = sought[choose(&input, G_N_ELEMENTS(sought))];
    read_any(pool, choose(&input, 2) ? slice_of(pool_printf(pool, "<a><b>%s</b></a>", string_of(pool, input))) : input,
             &files, names);
}

/* The bar keeps a value from passing for layout. */
static void check_round_trip(Pool *pool, Slice input)
{
    static const Files files = {.format = FORMAT_XML, .root = "a/b"};
    GString *xml = g_string_append(pool_string(pool), "<a>");
    char **values = texts_of(pool, input);
    for (char **value = values; *value; value++) {
        GString *written = g_string_append(pool_string(pool), "|");
        for (const char *at = *value; *at; at = g_utf8_next_char(at)) {
            const gunichar character = g_utf8_get_char(at);
            if ((character < ' ' && !strchr("\t\r\n", *at)) || character == 0xFFFE || character == 0xFFFF)
                return;
            g_string_append_printf(written, "&#%u;", character);
        }
        g_string_append_printf(xml, "<b id='%s'>\n<c>%s</c></b>", written->str, written->str);
    }
    GError *error = NULL;
    Reader *reader = open_bytes(pool, slice_of(g_string_append(xml, "</a>")->str), &files, "@id, c", &error);
    for (char **value = values; *value; value++) {
        const char *expected = pool_printf(pool, "|%s", *value);
        REQUIRE(reader->next(reader, &error) && reader->line == value - values + 1);
        REQUIRE(slice_equals(reader->fields[0], expected) && slice_equals(reader->fields[1], expected));
    }
    REQUIRE(!reader->next(reader, &error) && !error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Pool) pool = pool_new();
    Slice input = {(const char *)data, size};
    (choose(&input, 4) ? check_any_file : check_round_trip)(pool, input);
    return 0;
}
