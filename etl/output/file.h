/* Files that commands write. */
#ifndef ETL_OUTPUT_FILE_H
#define ETL_OUTPUT_FILE_H

#include "core/error.h"

/* A file that exists is written in place, so that it keeps its owner and permissions. */
gboolean file_write(const char *path, const char *content, GError **error);

#endif
