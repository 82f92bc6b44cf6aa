/* Records read the same wherever the end of the read buffer falls in them. */
#include "staging/formats/formats.h"
#include "tests/support/bytes.h"

#include <string.h>

enum { READ_BYTES = 256 * 1024 }; /* as in staging/formats/text_file.c; the first case checks that */

typedef struct {
    Reader *(*open)(const FileRequest *request, GError **error);
    const char *encoding, *root;
    const char *before; /* ends in a value, which is padded to move what follows */
    const char *after;
    const char *rows; /* those after the padded one, each as `line: id, word` */
} Sample;

static char *read_rows(const Sample *sample)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) sought = g_ptr_array_new();
    array_add(sought, "id");
    array_add(sought, "word");
    const Files files = {.encoding = sample->encoding, .root = sample->root, .quote = '"', .skip = -1};
    g_autoptr(Pool) pool = pool_new();
    const FileRequest request = {
        .content = content_of_path(pool, case_path("sample"), "sample"), .files = &files, .sought = sought};
    g_autoptr(Reader) reader = sample->open(&request, &error);
    GString *rows = g_string_new(NULL);
    for (bool is_padded = true; reader && reader->next(reader, &error); is_padded = false) {
        const Slice id = reader->fields[0], word = reader->fields[1].text ? reader->fields[1] : slice_of("NULL");
        if (reader->fault)
            g_string_append_printf(rows, "%d: bad\n", (int)reader->line);
        else if (!is_padded)
            g_string_append_printf(rows, "%d: %.*s, %.*s\n", (int)reader->line, (int)id.length, id.text,
                                   (int)word.length, word.text);
    }
    if (error)
        g_string_append_printf(rows, "%.*s", (int)strcspn(error->message, " "), error->message);
    return g_string_free(rows, FALSE);
}

static GBytes *encode(const Sample *sample, const char *content)
{
    gsize size = strlen(content);
    char *bytes =
        sample->encoding ? g_convert(content, -1, sample->encoding, "UTF-8", NULL, &size, NULL) : g_strdup(content);
    return case_own(g_bytes_new_take(bytes, size), (GDestroyNotify)g_bytes_unref);
}

static void expect_same_at_edge(const Sample *sample, size_t edge)
{
    GBytes *before = encode(sample, sample->before), *after = encode(sample, sample->after);
    const size_t unit = g_bytes_get_size(encode(sample, "x"));
    const char *padding = g_bytes_get_data(encode(sample, repeated("x", edge / unit)), NULL);
    g_autoptr(GString) file = g_string_new(NULL);
    for (size_t offset = 0; offset <= g_bytes_get_size(after) + unit; offset += unit) {
        g_string_truncate(file, 0);
        g_string_append_len(file, g_bytes_get_data(before, NULL), (gssize)g_bytes_get_size(before));
        g_string_append_len(file, padding, (gssize)(edge - file->len - offset));
        g_string_append_len(file, g_bytes_get_data(after, NULL), (gssize)g_bytes_get_size(after));
        write_bytes("sample", file->str, file->len);
        const char *rows = case_own(read_rows(sample), g_free);
        if (!g_str_equal(rows, sample->rows))
            case_fail("with byte %zu of the file %zu bytes into the records:\n%.1000s", edge, offset, rows);
    }
}

/* The search for a CSV header reads ahead, so the second edge is the first that a row meets. */
static void expect_same_at_every_offset(const Sample *sample)
{
    expect_same_at_edge(sample, READ_BYTES);
    expect_same_at_edge(sample, 2 * (size_t)READ_BYTES);
}

CASE(the_edges_are_where_these_cases_put_them)
{
    Pool *pool = case_own(pool_new(), (GDestroyNotify)pool_free);
    write_file("sample", repeated("x", 3 * (size_t)READ_BYTES));
    TextFile *file = text_file_open(pool, content_of_path(pool, case_path("sample"), "sample"), &DEFAULT_FILES, NULL);
    expect_that(file && file->end - file->start == READ_BYTES);
    expect_that(text_file_more(file, 1, NULL) && (file->end - file->start) / 2 == READ_BYTES);
}

static const Sample CSV = {.open = csv_open,
                           .before = "\uFEFFid,word\n0,",
                           .after = "\r\n1,\"a\"\"\r\n,\"\"\"\r\n\r\n2,é€😀\uFEFF\r3, \"\" \n4,\r\n5,\"a\"b\n6,\"z\"",
                           .rows = "3: 1, a\"\r\n,\"\n6: 2, é€😀\uFEFF\n7: 3, \n8: 4, NULL\n9: bad\n10: 6, z\n"};

CASE(csv_in_utf8)
{
    expect_same_at_every_offset(&CSV);
}

CASE(csv_in_utf16)
{
    Sample sample = CSV;
    sample.encoding = "UTF-16LE";
    expect_same_at_every_offset(&sample);
}

CASE(a_csv_fault_keeps_its_line)
{
    expect_same_at_every_offset(&(Sample){.open = csv_open,
                                          .before = "id,word\n0,",
                                          .after = "\r\n1,a\r\n2,\"b\r\nc\xE2\x82\"\r\n3,d\r\n",
                                          .rows = "3: 1, a\nsample:5:"});
    expect_same_at_every_offset(&(Sample){
        .open = csv_open, .before = "id,word\n0,", .after = "\r\n1,a\r\n2,\"b\r\n", .rows = "3: 1, a\nsample:4:"});
}

static const Sample JSON = {.open = json_open,
                            .before = "{\"word\": \"",
                            .after = "\"}\r\n{\"id\": -1.50e3, \"word\": \"é😀\\ud83d\\ude00\\\\ud83d\\\"\"}\r\n\r\n"
                                     "{\"word\": {\"a\": [true, 12]},\r\"id\": false}\n78\n{\"id\": 4, \"word\": null}",
                            .rows = "2: -1.50e3, é😀😀\\ud83d\"\n4: false, {\"a\":[true,12]}\n6: bad\n7: 4, NULL\n"};

CASE(json_objects_in_utf8)
{
    expect_same_at_every_offset(&JSON);
}

CASE(json_objects_in_utf16)
{
    Sample sample = JSON;
    sample.encoding = "UTF-16BE";
    expect_same_at_edge(&sample, READ_BYTES);
}

CASE(json_under_a_root)
{
    expect_same_at_edge(&(Sample){.open = json_open,
                                  .root = "data.rows",
                                  .before = "{\"note\": \"",
                                  .after = "\", \"data\": {\"rows\": [{},\n{\"id\": 1, \"word\": [[]]}], \"id\": 2}}\n",
                                  .rows = "2: 1, [[]]\n"},
                        READ_BYTES);
}

CASE(half_a_surrogate_pair_is_seen_wherever_it_falls)
{
    expect_same_at_edge(&(Sample){.open = json_open,
                                  .before = "{\"word\": \"",
                                  .after = "\"}\n{\"id\": 1, \"word\": \"\\ud83d\\u0041\"}\n{\"id\": 2}",
                                  .rows = "2: bad\n3: 2, NULL\n"},
                        READ_BYTES);
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
