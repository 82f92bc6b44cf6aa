/* A text file that ends in the middle of a line may still be being written. */
#include "core/stamp.h"
#include "staging/content/packing.h"
#include "staging/formats/text_file.h"
#include "staging/sources/listing.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_CHARACTER = 4, GZIP_MARK = 0x1f };

static const GTimeSpan QUIET = 2 * G_TIME_SPAN_SECOND, LONGEST_WAIT = G_TIME_SPAN_MINUTE;
static const double SECONDS_BETWEEN_LOOKS = 0.1;

/* In UTF-16 a NUL may follow the line end. A packed file tells by itself whether it is whole. */
static gboolean looks_whole(const SourceFile *file)
{
    FILE *stream = fopen(file->path, "rbe");
    if (!stream)
        return TRUE;
    int last = 0;
    const gboolean is_packed = fgetc(stream) == GZIP_MARK || packing_stem_length(file->path) < strlen(file->path);
    if (fseek(stream, -(long)MIN(file->size, LONGEST_CHARACTER), SEEK_END) == 0)
        for (int byte; (byte = fgetc(stream)) != EOF;)
            last = byte ? byte : last;
    (void)fclose(stream);
    return is_packed || last == '\n' || last == '\r' || last == CONTROL_Z;
}

/* A time that lies ahead, on a server whose clock differs, tells nothing. */
static GTimeSpan quiet_so_far(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? MAX(0, stamp_age(&status)) : QUIET;
}

gboolean unfinished_await(const SourceFile *file, GError **error)
{
    const gint64 began = g_get_monotonic_time();
    gint64 changed = began - quiet_so_far(file->path);
    if (began - changed >= QUIET || looks_whole(file))
        return FALSE;
    g_autofree char *stamp = g_strdup(file->stamp);
    for (struct stat status; stat(file->path, &status) == 0;) {
        const gint64 now = g_get_monotonic_time();
        if (!stamp_holds(file->path, stamp)) {
            g_free(stamp);
            stamp = stamp_of(&status);
            changed = now;
        }
        if (now - changed >= QUIET)
            break;
        if (now - began >= LONGEST_WAIT)
            return FAIL_AS(error, ERROR_PASSING,
                           "%s is still being written; run again when it is whole, and have its writer use another "
                           "name until then",
                           file->shown);
        if (!interrupt_sleep(SECONDS_BETWEEN_LOOKS, error))
            return FALSE;
    }
    return TRUE;
}
