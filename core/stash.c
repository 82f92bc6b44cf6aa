#include "core/stash.h"

#include "core/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

int temporary_open(void)
{
    g_autofree char *path = NULL;
    const int descriptor = g_file_open_tmp("starload-XXXXXX", &path, NULL);
    return descriptor >= 0 && g_unlink(path) == 0 ? descriptor : -1;
}

gboolean temporary_fail(GError **error)
{
    return FAIL(error, "cannot use a temporary file in %s: %s; make room there, or set TMPDIR to another folder",
                g_get_tmp_dir(), g_strerror(errno));
}

static void stash_free(Stash *stash)
{
    if (stash->descriptor >= 0)
        close(stash->descriptor);
    g_free(stash);
}

Stash *stash_new(Pool *pool)
{
    Stash *stash = pool_own(pool, g_new0(Stash, 1), (GDestroyNotify)stash_free);
    stash->descriptor = -1;
    return stash;
}

gboolean stash_append(Stash *stash, Slice bytes, GError **error)
{
    if (stash->descriptor < 0 && (stash->descriptor = temporary_open()) < 0)
        return temporary_fail(error);
    for (ssize_t count; bytes.length > 0; bytes = (Slice){bytes.text + count, bytes.length - (size_t)count}) {
        if ((count = pwrite(stash->descriptor, bytes.text, bytes.length, stash->size)) < 0)
            return temporary_fail(error);
        stash->size += count;
    }
    return TRUE;
}

gboolean stash_read(const Stash *stash, gint64 offset, char *bytes, size_t size, GError **error)
{
    return pread(stash->descriptor, bytes, size, offset) == (ssize_t)size || temporary_fail(error);
}
