/* Any bytes as a fixed-width file; its fields against a slow model; and cells that are written out and read back. */
#include "staging/formats/cells.h"
#include "tests/fuzz/files.h"

enum { FIELDS = 3, WIDEST = 5 };

static Files draw_files(Pool *pool, Slice *input)
{
    GArray *widths = pool_items(pool, sizeof(int));
    for (int i = 0; i < FIELDS; i++)
        g_array_append_vals(widths, &(int){(int)choose(input, WIDEST) + 1}, 1);
    return (Files){.format = FORMAT_FIXED, .widths = widths, .columns = text_split(pool, "a, b, c")};
}

static void check_any_file(Pool *pool, Slice input)
{
    Files files = draw_files(pool, &input);
    files.footer = (int)choose(&input, 4) - 1;
    files.skip = (int)choose(&input, 4) - 1;
    files.encoding = choose(&input, 4) == 1 ? "UTF-16LE" : NULL;
    read_any(pool, input, &files, "");
}

static void check_fields(Pool *pool, Slice input)
{
    const Files files = draw_files(pool, &input);
    const char *line = pool_printf(pool, "x%s", pool_take(pool, g_utf8_make_valid(input.text, (gssize)input.length)));
    if (strpbrk(line, "\r\n\x1a") || strstr(line, "\uFEFF"))
        return;
    GError *error = NULL;
    Reader *reader = open_bytes(pool, slice_of(line), &files, "", &error);
    REQUIRE(reader && reader->next(reader, &error));
    for (guint i = 0; i < FIELDS; i++) {
        const char *end =
            g_utf8_offset_to_pointer(line, MIN(g_array_index(files.widths, int, i), g_utf8_strlen(line, -1)));
        const Slice field = slice_trim((Slice){line, (size_t)(end - line)});
        REQUIRE(reader->fault ||
                (field.length ? slice_equals(reader->fields[i], string_of(pool, field)) : !reader->fields[i].text));
        line = end;
    }
    REQUIRE(!reader->fault == (slice_trim(slice_of(line)).length == 0));
}

static void check_cell(Pool *pool, Slice input)
{
    const FieldMark mark = (FieldMark)choose(&input, FIELD_NO_DAY + 1);
    const char *value = string_of(pool, input);
    GString *line = pool_string(pool);
    cell_write(line, slice_of(value), mark);
    REQUIRE(!strpbrk(line->str, (const char[]){'\r', '\n', CELL_SEPARATOR, '\0'}));
    char *space = POOL_NEW(pool, char, line->len + 1);
    FieldMark found;
    REQUIRE(slice_equals(cell_read((Slice){line->str, line->len}, &found, &space), value) && found == mark);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const checks[])(Pool *, Slice) = {check_any_file, check_fields, check_cell};
    g_autoptr(Pool) pool = pool_new();
    Slice input = {(const char *)data, size};
    const unsigned check = choose(&input, G_N_ELEMENTS(checks));
    checks[check](pool, input);
    return 0;
}
