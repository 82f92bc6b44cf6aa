#include "staging/content/packing.h"

#include <archive.h>
#include <string.h>
#include <zlib.h>

enum { INPUT_BYTES = 64 * 1024, LONGEST_MARK = 14, GZIP_ONLY = 16 };
enum { FREE_GROWTH = 256 * 1024 * 1024, MOST_GROWTH = 500 };

typedef enum { PACKING_GZIP, PACKING_ZSTD, PACKING_BZIP2, PACKING_NONE } Packing;

static const struct {
    const char *name, *extension;
} PACKINGS[] = {{"gzip", ".gz"}, {"zstd", ".zst"}, {"bzip2", ".bz2"}};

typedef struct {
    Stream base;
    Stream *stored;
    const char *shown;
    Packing packing;
    char *input;
    Slice unread; /* of the input */
    gint64 taken, given;
    z_stream gzip;
    gboolean is_between_members;
    struct archive *archive;
    GError *failure; /* of the stored stream, while libarchive reads that */
} Unpacker;

static Packing packing_by_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    Packing packing = 0;
    while (packing < PACKING_NONE && !name_equal(dot, PACKINGS[packing].extension))
        packing++;
    return packing;
}

size_t packing_stem_length(const char *name)
{
    return packing_by_name(name) == PACKING_NONE ? strlen(name) : (size_t)(strrchr(name, '.') - name);
}

/* The input is filled up with zeros. A text may well start with BZh. */
static Packing packing_by_mark(const char *start)
{
    if (g_str_has_prefix(start, "\x1f\x8b"))
        return PACKING_GZIP;
    if (g_str_has_prefix(start, "\x28\xb5\x2f\xfd") || g_str_has_prefix(start, "P*M\x18"))
        return PACKING_ZSTD;
    const char *block = start + strlen("BZh9");
    return g_str_has_prefix(start, "BZh") && (g_str_has_prefix(block, "1AY&SY") || g_str_has_prefix(block, "\x17rE8P"))
               ? PACKING_BZIP2
               : PACKING_NONE;
}

gboolean packing_check_growth(const char *shown, gint64 packed, gint64 unpacked, GError **error)
{
    return unpacked <= FREE_GROWTH || unpacked / MOST_GROWTH <= packed ||
           FAIL(error,
                "%s unpacks to more than the limit of 256 MiB and %d times its size; if it really is data, unpack it "
                "first",
                shown, MOST_GROWTH);
}

static gssize fail(Unpacker *unpacker, const char *state, GError **error)
{
    if (unpacker->failure)
        g_propagate_error(error, g_steal_pointer(&unpacker->failure));
    else
        error_set(error, ERROR_FAILED, "%s: the %s file is %s; get a whole copy of it", unpacker->shown,
                  PACKINGS[unpacker->packing].name, state);
    return -1;
}

/* Leaves nothing unread only at the end. */
static gboolean refill(Unpacker *unpacker, size_t size, GError **error)
{
    if (unpacker->unread.length > 0)
        return TRUE;
    const gssize count = stream_read(unpacker->stored, unpacker->input, size, error);
    unpacker->unread = (Slice){unpacker->input, (size_t)MAX(count, 0)};
    unpacker->taken += MAX(count, 0);
    return count >= 0;
}

static void take(Unpacker *unpacker, size_t count)
{
    unpacker->unread = (Slice){unpacker->unread.text + count, unpacker->unread.length - count};
}

static gssize read_plain(Unpacker *unpacker, char *bytes, size_t size, GError **error)
{
    if (unpacker->unread.length == 0)
        return unpacker->stored->read(unpacker->stored, bytes, size, error);
    size = MIN(size, unpacker->unread.length);
    memcpy(bytes, unpacker->unread.text, size);
    take(unpacker, size);
    return (gssize)size;
}

/* zlib does this, as libarchive does not check a gzip file's sum. Zeros may pad the end. */
static gssize read_gzip(Unpacker *unpacker, char *bytes, size_t size, GError **error)
{
    z_stream *gzip = &unpacker->gzip;
    gzip->next_out = (Bytef *)bytes;
    gzip->avail_out = (uInt)size;
    while (gzip->avail_out == size) {
        if (!refill(unpacker, INPUT_BYTES, error))
            return -1;
        if (unpacker->unread.length == 0)
            return unpacker->is_between_members ? 0 : fail(unpacker, "truncated", error);
        if (unpacker->is_between_members && !*unpacker->unread.text) {
            take(unpacker, 1);
            continue;
        }
        gzip->next_in = (Bytef *)unpacker->unread.text;
        gzip->avail_in = (uInt)unpacker->unread.length;
        const int result = inflate(gzip, Z_NO_FLUSH);
        take(unpacker, unpacker->unread.length - gzip->avail_in);
        if (result != Z_OK && result != Z_STREAM_END)
            return fail(unpacker, "damaged", error);
        if ((unpacker->is_between_members = result == Z_STREAM_END))
            inflateReset(gzip);
    }
    return (gssize)(size - gzip->avail_out);
}

static la_ssize_t feed_archive(G_GNUC_UNUSED struct archive *archive, void *context, const void **bytes)
{
    Unpacker *unpacker = context;
    if (unpacker->failure || !refill(unpacker, INPUT_BYTES, &unpacker->failure))
        return -1;
    const size_t count = unpacker->unread.length;
    *bytes = unpacker->unread.text;
    take(unpacker, count);
    return (la_ssize_t)count;
}

static const char CUT_OR_DAMAGED[] = "truncated or damaged";

/* libarchive ends in silence where one of several joined files starts wrongly. */
static gssize read_archive(Unpacker *unpacker, char *bytes, size_t size, GError **error)
{
    const la_ssize_t count = unpacker->is_between_members ? 0 : archive_read_data(unpacker->archive, bytes, size);
    if (count > 0)
        return count;
    const gboolean is_whole = count == 0 && refill(unpacker, INPUT_BYTES, &unpacker->failure) &&
                              archive_filter_bytes(unpacker->archive, -1) == unpacker->taken;
    unpacker->is_between_members = TRUE;
    return is_whole ? 0 : fail(unpacker, CUT_OR_DAMAGED, error);
}

static gboolean start_archive(Unpacker *unpacker, GError **error)
{
    struct archive *archive = unpacker->archive = archive_read_new();
    struct archive_entry *entry;
    (unpacker->packing == PACKING_ZSTD ? archive_read_support_filter_zstd : archive_read_support_filter_bzip2)(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    const int result = archive_read_open(archive, unpacker, NULL, feed_archive, NULL) == ARCHIVE_OK
                           ? archive_read_next_header(archive, &entry)
                           : ARCHIVE_FATAL;
    unpacker->is_between_members = result == ARCHIVE_EOF;
    return (result >= ARCHIVE_OK && archive_filter_count(archive) > 1) || fail(unpacker, CUT_OR_DAMAGED, error) == 0;
}

static gssize read_unpacked(Stream *stream, char *bytes, size_t size, GError **error)
{
    Unpacker *unpacker = (Unpacker *)stream;
    const gssize count = (unpacker->packing == PACKING_NONE   ? read_plain
                          : unpacker->packing == PACKING_GZIP ? read_gzip
                                                              : read_archive)(unpacker, bytes, size, error);
    stream->position = unpacker->stored->position;
    unpacker->given += count;
    return count <= 0 || packing_check_growth(unpacker->shown, stream->position, unpacker->given, error) ? count : -1;
}

static void free_unpacker(Unpacker *unpacker)
{
    inflateEnd(&unpacker->gzip);
    archive_read_free(unpacker->archive);
    g_clear_error(&unpacker->failure);
    g_free(unpacker->input);
    g_free(unpacker);
}

Stream *packing_open(Pool *pool, Stream *stored, const char *shown, GError **error)
{
    Unpacker *unpacker = pool_own(pool, g_new(Unpacker, 1), (GDestroyNotify)free_unpacker);
    *unpacker = (Unpacker){{.read = read_unpacked}, stored, shown, .input = g_malloc(INPUT_BYTES)};
    memset(unpacker->input, 0, LONGEST_MARK + 1);
    if (!refill(unpacker, LONGEST_MARK, error))
        return NULL;
    unpacker->packing = packing_by_mark(unpacker->input);
    /* A browser may have unpacked a file and left it its name, but a few bytes are a file that was cut in its mark. */
    if (unpacker->packing == PACKING_NONE && unpacker->taken < LONGEST_MARK && strchr("\x1f(PB", *unpacker->input) &&
        !strchr(unpacker->input, '\n') && (unpacker->packing = packing_by_name(shown)) != PACKING_NONE) {
        fail(unpacker, "truncated", error);
        return NULL;
    }
    if (unpacker->packing == PACKING_GZIP)
        inflateInit2(&unpacker->gzip, MAX_WBITS + GZIP_ONLY);
    else if (unpacker->packing != PACKING_NONE && !start_archive(unpacker, error))
        return NULL;
    return &unpacker->base;
}

gboolean packing_is_found(const Stream *stream)
{
    return ((const Unpacker *)stream)->packing != PACKING_NONE;
}
