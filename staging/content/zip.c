#include "staging/content/zip.h"

#include "staging/content/packing.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <unistd.h>

enum { INPUT_BYTES = 32 * 1024 };

struct Zip {
    Stream file; /* the present one */
    Span span;
    const char *shown, *kind;
    struct archive *archive;
    struct archive_entry *entry;
    char *name;
    gint64 offset, taken, given, stashed;
    int cause; /* the errno of a failed read */
    char input[INPUT_BYTES];
};

/* What comes of the present file in the end, which counts against the whole archive's size too. */
typedef struct {
    Stream base;
    Stream *unpacked;
    Zip *zip;
} Counted;

static gboolean fail(const Zip *zip, GError **error)
{
    const char *said = archive_error_string(zip->archive);
    if (zip->cause)
        return FAIL(error, "cannot read %s: %s", zip->shown, g_strerror(zip->cause));
    if (zip->entry && archive_entry_is_encrypted(zip->entry))
        return FAIL(error, "%s is locked with a password; save it without one", zip->shown);
    if (said && g_str_has_prefix(said, "Unsupported ZIP compression"))
        return FAIL(error,
                    "%s is packed by a method that cannot be read, such as Deflate64; pack it again with Deflate",
                    zip->shown);
    return FAIL(error, "%s is truncated or damaged, or is no %s; get a whole copy of it", zip->shown, zip->kind);
}

static la_ssize_t feed(G_GNUC_UNUSED struct archive *archive, void *context, const void **bytes)
{
    Zip *zip = context;
    const size_t size = (size_t)CLAMP(zip->span.size - zip->offset, 0, INPUT_BYTES);
    const ssize_t count = size ? pread(zip->span.descriptor, zip->input, size, zip->span.offset + zip->offset) : 0;
    zip->cause = count < 0 ? errno : zip->cause;
    zip->offset += MAX(count, 0);
    zip->taken = MIN(zip->taken + MAX(count, 0), zip->span.size);
    *bytes = zip->input;
    return count;
}

static la_int64_t seek(G_GNUC_UNUSED struct archive *archive, void *context, la_int64_t offset, int from)
{
    Zip *zip = context;
    const gint64 base = from == SEEK_SET ? 0 : from == SEEK_CUR ? zip->offset : zip->span.size;
    return offset < -base || offset > zip->span.size - base ? ARCHIVE_FATAL : (zip->offset = base + offset);
}

static gssize read_file(Stream *stream, char *bytes, size_t size, GError **error)
{
    Zip *zip = (Zip *)stream;
    const la_ssize_t count = archive_read_data(zip->archive, bytes, size);
    stream->position = zip->taken;
    const gboolean is_read =
        count < 0 ? fail(zip, error) : packing_check_growth(zip->shown, zip->taken, zip->given += count, error);
    return is_read ? count : -1;
}

static void free_zip(Zip *zip)
{
    archive_read_free(zip->archive);
    g_free(zip->name);
    g_free(zip);
}

/* Only the reader that starts from the directory at the end sees that an archive was cut between two files. */
Zip *zip_begin(Pool *pool, Span span, const char *shown, const char *kind, GError **error)
{
    Zip *zip = pool_own(pool, g_new(Zip, 1), (GDestroyNotify)free_zip);
    *zip = (Zip){{.read = read_file}, span, shown, kind, .archive = archive_read_new()};
    archive_read_support_format_zip_seekable(zip->archive);
    archive_read_set_seek_callback(zip->archive, seek);
    return archive_read_open(zip->archive, zip, NULL, feed, NULL) == ARCHIVE_OK || fail(zip, error) ? zip : NULL;
}

gboolean zip_next(Zip *zip, ZipFile *file, GError **error)
{
    do {
        const int result = archive_read_next_header(zip->archive, &zip->entry);
        if (result == ARCHIVE_EOF)
            return FALSE;
        if (result < ARCHIVE_WARN || !archive_entry_pathname(zip->entry))
            return fail(zip, error);
    } while (archive_entry_filetype(zip->entry) == AE_IFDIR);
    const char *name = archive_entry_pathname(zip->entry);
    name += g_str_has_prefix(name, "./") ? strlen("./") : 0;
    g_free(zip->name);
    zip->name = g_utf8_validate(name, -1, NULL) ? g_strdup(name) : g_strescape(name, NULL);
    *file = (ZipFile){zip->name, archive_entry_mtime(zip->entry), &zip->file};
    return TRUE;
}

static gssize read_counted(Stream *stream, char *bytes, size_t size, GError **error)
{
    const Counted *counted = (Counted *)stream;
    Zip *zip = counted->zip;
    const gssize count = counted->unpacked->read(counted->unpacked, bytes, size, error);
    return count < 0 || packing_check_growth(zip->shown, zip->taken, zip->stashed += count, error) ? count : -1;
}

gboolean zip_stash(Zip *zip, const char *shown, Stash *stash, Span *span, GError **error)
{
    if (archive_entry_filetype(zip->entry) != AE_IFREG)
        return FAIL(error, "%s is a link; pack the file that it points to", shown);
    g_autoptr(Pool) pool = pool_new();
    Counted counted = {{.read = read_counted}, packing_open(pool, &zip->file, shown, error), zip};
    return counted.unpacked && stream_stash(&counted.base, stash, span, error);
}
