#include "etl/output/file.h"

#include <errno.h>
#include <stdio.h>

gboolean file_write(const char *path, const char *content, GError **error)
{
    FILE *stream = fopen(path, "we");
    const gboolean is_written = stream && fputs(content, stream) >= 0;
    return (stream && fclose(stream) == 0 && is_written) ||
           FAIL(error, "cannot write %s: %s; give -o a place that you may write in", path, g_strerror(errno));
}
