/* What the fuzz targets of file formats share. */
#ifndef TESTS_FUZZ_FILES_H
#define TESTS_FUZZ_FILES_H

#include "staging/formats/formats.h"
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

static inline void close_stream(FILE *stream)
{
    (void)fclose(stream);
}

/* A file in memory, which messages call "input". */
static inline Content *content_of_bytes(Pool *pool, Slice bytes)
{
    const int file = memfd_create("input", 0);
    REQUIRE(file >= 0 && write(file, bytes.text, bytes.length) == (ssize_t)bytes.length);
    pool_own(pool, fdopen(file, "r"), (GDestroyNotify)close_stream);
    return content_of_path(pool, pool_printf(pool, "/proc/self/fd/%d", file), "input");
}

static inline Reader *open_bytes(Pool *pool, Slice bytes, const Files *files, const char *sought, GError **error)
{
    FileRequest *request = POOL_NEW(pool, FileRequest, 1);
    *request = (FileRequest){.content = content_of_bytes(pool, bytes),
                             .files = files,
                             .sought = text_split(pool, sought),
                             .takes_others = !*sought};
    return pool_own(pool, file_open(request, files->format, error), (GDestroyNotify)reader_free);
}

static inline void require_valid_text(const Reader *reader)
{
    for (guint i = 0; i < reader->headings->len && !reader->fault; i++)
        REQUIRE(!reader->fields[i].text || g_utf8_validate_len(reader->fields[i].text, reader->fields[i].length, NULL));
}

/* Rows are valid text and come in order; a refusal names the file. */
static inline void read_any(Pool *pool, Slice bytes, const Files *files, const char *sought)
{
    g_autoptr(GError) error = NULL;
    Reader *reader = open_bytes(pool, bytes, files, sought, &error);
    for (gint64 before = 0; reader && reader->next(reader, &error); before = reader->line) {
        REQUIRE(reader->line >= before);
        require_valid_text(reader);
    }
    REQUIRE(error ? g_str_has_prefix(error->message, "input") : reader != NULL);
}

/* The input as valid texts, which ~ separates. */
static inline char **texts_of(Pool *pool, Slice input)
{
    return pool_own(pool, g_strsplit(pool_take(pool, g_utf8_make_valid(input.text, (gssize)input.length)), "~", -1),
                    (GDestroyNotify)g_strfreev);
}

#endif
