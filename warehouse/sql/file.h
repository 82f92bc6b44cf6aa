/* What the warehouses that are one file have in common: its path, the lock beside it, and who may read it. */
#ifndef WAREHOUSE_SQL_FILE_H
#define WAREHOUSE_SQL_FILE_H

#include "warehouse/sql/backend.h"

#include <sys/stat.h>

enum { FILE_MODE = 0666 };

/* The struct of such a back end starts with this one. */
typedef struct {
    Warehouse base;
    const char *path, *lock_path;
    int lock; /* a file descriptor, or -1 */
} WarehouseFile;

/* These three are a back end's calls, or the first part of them. */
void file_locate(Pool *pool, const char *url, Home *home);
gboolean file_is_busy(Warehouse *warehouse);
void file_abandon(Warehouse *warehouse);

/* Finds the file at `written`, and takes the lock if the access needs it. */
gboolean file_claim(WarehouseFile *file, const char *written, GError **error);
void file_release(const WarehouseFile *file);
/* To be called before a file may be made. */
void file_note_made(const Warehouse *warehouse, const char *path);
/* Opens `path`, if it exists, to no more users than `model` is open to. */
gboolean file_copy_permissions(const struct stat *model, const char *path, GError **error);

#endif
