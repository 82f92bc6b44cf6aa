#include "warehouse/sql/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

void file_locate(G_GNUC_UNUSED Pool *pool, G_GNUC_UNUSED const char *url, Home *home)
{
    home->schema = "main";
}

/* The lock belongs to the open file, so it goes when the process does, however that ends. */
static gboolean take_lock(WarehouseFile *file, GError **error)
{
    file->lock = open(file->lock_path, O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE);
    if (file->lock >= 0 && fcntl(file->lock, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0)
        return TRUE;
    if (file->lock >= 0 && (errno == EAGAIN || errno == EACCES))
        return warehouse_fail_locked(error);
    return FAIL(error, "cannot write the warehouse %s: %s; check that its folder exists and that you may write there",
                file->path, g_strerror(errno));
}

gboolean file_is_busy(Warehouse *warehouse)
{
    struct flock probe = {.l_type = F_WRLCK};
    const int lock = open(((WarehouseFile *)warehouse)->lock_path, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return FALSE;
    const gboolean held = fcntl(lock, F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
    close(lock);
    return held;
}

void file_note_made(const Warehouse *warehouse, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        array_add(warehouse->made, path);
}

void file_abandon(Warehouse *warehouse)
{
    FOR_EACH (const char, path, warehouse->made)
        unlink(path);
}

/* A link may point at where the file is to be made. */
static const char *follow_links(Pool *pool, const char *path)
{
    enum { MOST_LINKS = 40 };
    const char *target = NULL;
    for (int links = 0; links < MOST_LINKS && (target = pool_take(pool, g_file_read_link(path, NULL))); links++)
        path = *target == '/' ? target : pool_printf(pool, "%s/%s", pool_take(pool, g_path_get_dirname(path)), target);
    return path;
}

gboolean file_claim(WarehouseFile *file, const char *written, GError **error)
{
    Warehouse *warehouse = &file->base;
    Pool *pool = warehouse->pool;
    const Access access = warehouse->options.access;
    const char *path = pool_take(pool, g_canonicalize_filename(written, warehouse->options.folder));
    const char *real_path = pool_own(pool, realpath(path, NULL), free);
    file->path = real_path ? real_path : follow_links(pool, path);
    file->lock_path = pool_printf(pool, "%s-lock", file->path);
    file->lock = -1;
    warehouse->folder = pool_take(pool, g_path_get_dirname(path));
    warehouse->main_schema = warehouse->options.schema = "main";
    warehouse->work_schema = "temp";
    if (access == ACCESS_READ && !real_path)
        return FAIL_AS(error, ERROR_ABSENT, "there is no warehouse at %s yet; `starload run` makes it", path);
    file_note_made(warehouse, file->path);
    file_note_made(warehouse, file->lock_path);
    if ((access == ACCESS_WRITE || (access == ACCESS_TRIAL && real_path)) && !take_lock(file, error))
        return FALSE;
    /* Else a log may be left that is as read-only as the file, and that is still so after a chmod. */
    if (access != ACCESS_READ && real_path && eaccess(real_path, W_OK) != 0)
        return FAIL(error, "%s: %s; check that you may write the file and its folder", real_path, g_strerror(errno));
    return TRUE;
}

void file_release(const WarehouseFile *file)
{
    if (file->path && file->lock >= 0)
        close(file->lock);
}

/* Under another group, that group's rights would open it to other people. */
gboolean file_copy_permissions(const struct stat *model, const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return TRUE;
    const gboolean has_group = status.st_gid == model->st_gid || chown(path, (uid_t)-1, model->st_gid) == 0;
    const mode_t mode = model->st_mode & (has_group ? FILE_MODE : FILE_MODE & ~(mode_t)S_IRWXG);
    return chmod(path, mode) == 0 || (status.st_mode & FILE_MODE & ~mode) == 0 ||
           FAIL(error, "%s is open to more users than the warehouse is, and cannot be closed: %s; delete it", path,
                g_strerror(errno));
}
