#include "tests/support/bytes.h"

#include <zlib.h>

void write_bytes(const char *name, const char *bytes, size_t size)
{
    write_file(name, "");
    expect_that(g_file_set_contents_full(case_path(name), bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

void write_encoded(const char *name, const char *encoding, const char *content)
{
    gsize size = 0;
    const char *bytes = case_own(g_convert(content, -1, encoding, "UTF-8", NULL, &size, NULL), g_free);
    expect_that(bytes);
    write_bytes(name, bytes, size);
}

char *read_bytes(const char *name, size_t *size)
{
    char *bytes = NULL;
    expect_that(g_file_get_contents(case_path(name), &bytes, size, NULL));
    return case_own(bytes, g_free);
}

void pack_file(const char *name)
{
    gsize size = 0;
    const char *bytes = read_bytes(name, &size);
    gzFile file = gzopen(case_path(name), "wb");
    expect_that(file && gzfwrite(bytes, 1, size, file) == size);
    expect_that(gzclose(file) == Z_OK);
}

void write_gzip(const char *name, const char *content)
{
    write_file(name, content);
    pack_file(name);
}

size_t file_size(const char *name)
{
    gsize size = 0;
    read_bytes(name, &size);
    return size;
}

void truncate_file(const char *name, size_t size)
{
    gsize whole = 0;
    const char *bytes = read_bytes(name, &whole);
    expect_that(size < whole);
    write_bytes(name, bytes, size);
}

void damage_file(const char *name, size_t offset, size_t count)
{
    gsize size = 0;
    char *bytes = read_bytes(name, &size);
    expect_that(offset + count <= size);
    for (size_t i = offset; i < offset + count; i++)
        bytes[i] = (char)~bytes[i];
    write_bytes(name, bytes, size);
}

const char *repeated(const char *piece, size_t times)
{
    GString *whole = g_string_new(NULL);
    for (size_t i = 0; i < times; i++)
        g_string_append(whole, piece);
    return case_own(g_string_free(whole, FALSE), g_free);
}
