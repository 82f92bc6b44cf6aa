/* Tells without reading a file that it may have changed. */
#ifndef STAGING_SOURCES_STAMP_H
#define STAGING_SOURCES_STAMP_H

#include <glib.h>
#include <sys/stat.h>

char *stamp_of(const struct stat *status);
/* Whether the file is old enough that a further write would change its stamp. */
gboolean stamp_is_settled(const struct stat *status);
/* Fails if the file no longer has this stamp. Safe on any thread. */
gboolean stamp_check(const char *path, const char *shown, const char *stamp, GError **error);

#endif
