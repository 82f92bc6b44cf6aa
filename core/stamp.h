/* Tells without reading a file that it may have changed. */
#ifndef CORE_STAMP_H
#define CORE_STAMP_H

#include <glib.h>
#include <sys/stat.h>

/* The size and the times of the last write and change, with spaces between. */
char *stamp_of(const struct stat *status);
/* The time since the last write. */
GTimeSpan stamp_age(const struct stat *status);
/* Whether the file is old enough that a further write would change its stamp. */
gboolean stamp_is_settled(const struct stat *status);
/* Whether the file still has this stamp. Safe on any thread. */
gboolean stamp_holds(const char *path, const char *stamp);

#endif
