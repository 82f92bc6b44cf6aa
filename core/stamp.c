#include "core/stamp.h"

#include "core/instant.h"

#include <stdint.h>

enum { NANOSECONDS_PER_MICROSECOND = 1000 };

char *stamp_of(const struct stat *status)
{
    return g_strdup_printf("%jd %jd.%09ld %jd.%09ld", (intmax_t)status->st_size, (intmax_t)status->st_mtim.tv_sec,
                           status->st_mtim.tv_nsec, (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

GTimeSpan stamp_age(const struct stat *status)
{
    return g_get_real_time() - status->st_mtim.tv_sec * G_TIME_SPAN_SECOND -
           status->st_mtim.tv_nsec / NANOSECONDS_PER_MICROSECOND;
}

/* File times move in ticks: a few milliseconds, or up to two seconds where they have no fraction. */
gboolean stamp_is_settled(const struct stat *status)
{
    const Instant changed =
        status->st_ctim.tv_sec * G_TIME_SPAN_SECOND + status->st_ctim.tv_nsec / NANOSECONDS_PER_MICROSECOND;
    return g_get_real_time() - changed >
           (status->st_ctim.tv_nsec ? 20 * G_TIME_SPAN_MILLISECOND : 2 * G_TIME_SPAN_SECOND);
}

gboolean stamp_holds(const char *path, const char *stamp)
{
    struct stat status;
    g_autofree char *now = stat(path, &status) == 0 ? stamp_of(&status) : NULL;
    return g_strcmp0(now, stamp) == 0;
}
