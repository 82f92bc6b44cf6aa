/* The DuckDB back end's files. A new file, a trial's copy and the file that `erase` writes are all made in a folder of
 * work, which no one else may enter and which the next run clears. */
#include "warehouse/duckdb/duckdb.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { SIGNATURE_AT = 8, OPEN_FOLDERS = 4, OPEN_TRIES = 10 };
static const char SIGNATURE[] = "DUCK";
static const double SECONDS_BETWEEN_TRIES = 0.1;
static const gint64 USUAL_MEMORY = 1000000000, MEMORY_PER_THREAD = 250000000;

static gboolean fail(const char *path, GError **error)
{
    return FAIL(error, "%s: %s; check that you may use the warehouse and its folder, and that the disk has room", path,
                g_strerror(errno));
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

static void remove_folder(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* The one beside the file belongs to whoever has the lock. */
static gboolean make_work_folder(Duckdb *duckdb, GError **error)
{
    Pool *pool = duckdb->file.base.pool;
    const gboolean has_lock = duckdb->file.lock >= 0;
    char *path = has_lock ? g_strconcat(duckdb->file.path, "-starload-work", NULL)
                          : g_build_filename(g_get_tmp_dir(), "starload-XXXXXX", NULL);
    pool_take(pool, path);
    if (has_lock)
        remove_folder(path);
    if (has_lock ? mkdir(path, S_IRWXU) != 0 : !g_mkdtemp(path))
        return fail(path, error);
    duckdb->work_folder = path;
    return TRUE;
}

/* It has the warehouse's name, which is also that of its catalog in SQL. */
static const char *path_in_work(const Duckdb *duckdb)
{
    return pool_printf(duckdb->file.base.pool, "%s%s", duckdb->work_folder, strrchr(duckdb->file.path, '/'));
}

static const char *log_of(const Duckdb *duckdb, const char *path)
{
    return pool_printf(duckdb->file.base.pool, "%s.wal", path);
}

/* Each thread needs memory of its own, which cannot spill. */
static gboolean open_session(Duckdb *duckdb, DuckSession *session, const char *path, const char *mode, GError **error)
{
    const WarehouseOptions *options = &duckdb->file.base.options;
    g_autoptr(Pool) pool = pool_new();
    const gint64 memory = options->memory ? options->memory : USUAL_MEMORY;
    const gint64 threads = CLAMP(memory / MEMORY_PER_THREAD, 1, g_get_num_processors());
    /* clang-format off */
    const char *const settings[] = {
        "access_mode", mode,
        "memory_limit", pool_printf(pool, "%" G_GINT64_FORMAT " bytes", memory),
        "threads", pool_printf(pool, "%" G_GINT64_FORMAT, threads),
        "temp_directory", pool_printf(pool, "%s/spilled.d", duckdb->work_folder),
        NULL};
    /* clang-format on */
    return duck_open(session, path, settings, error) || duckdb_explain(duckdb, error);
}

/* A command that only looks in must not cost a run its night. */
static gboolean open_when_free(Duckdb *duckdb, DuckSession *session, const char *mode, GError **error)
{
    for (int tries = 1; !open_session(duckdb, session, duckdb->file.path, mode, error); tries++) {
        if (!error_is(*error, ERROR_LOCKED) || duckdb->file.lock < 0 || tries == OPEN_TRIES)
            return FALSE;
        g_clear_error(error);
        if (!interrupt_sleep(SECONDS_BETWEEN_TRIES, error))
            return FALSE;
    }
    return TRUE;
}

/* DuckDB would take a CSV or Parquet file for a database in memory, and seek an extension for one of SQLite. */
static gboolean check_signature(const char *path, GError **error)
{
    char found[sizeof SIGNATURE] = "";
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const gboolean is_read =
        (file >= 0 && pread(file, found, strlen(SIGNATURE), SIGNATURE_AT) >= 0) || fail(path, error);
    if (file >= 0)
        close(file);
    return is_read &&
           (g_str_equal(found, SIGNATURE) ||
            FAIL(error, "%s is not a DuckDB file; correct the warehouse's url, or move the file away", path));
}

/* Where the file system can, the two share their blocks. */
static gboolean copy_file(const char *path, const char *copy, GError **error)
{
    enum { BYTES_AT_ONCE = 64 * 1024 * 1024 };
    const int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return errno == ENOENT || fail(path, error);
    const int to = open(copy, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    ssize_t copied = to;
    while (copied >= 0 && interrupt_check(error) && (copied = copy_file_range(from, NULL, to, NULL, BYTES_AT_ONCE, 0)))
        continue;
    if (copied < 0)
        error_set(error, ERROR_FAILED,
                  "a dry run works on a copy of the warehouse, and %s cannot be written: %s; make room for it", copy,
                  g_strerror(errno));
    if (to >= 0)
        close(to);
    close(from);
    return !*error;
}

/* A session that reads keeps other programs from writing. Its lock goes when this process closes the file anywhere, so
 * the log is copied first. */
static gboolean copy_for_trial(Duckdb *duckdb, GError **error)
{
    DuckSession reading = {.duck = duckdb->session.duck};
    const char *path = duckdb->file.path, *copy = path_in_work(duckdb);
    const gboolean is_copied = open_when_free(duckdb, &reading, "READ_ONLY", error) &&
                               copy_file(log_of(duckdb, path), log_of(duckdb, copy), error) &&
                               copy_file(path, copy, error);
    duck_close(&reading);
    return is_copied;
}

/* Puts the file that was made in the folder of work in the warehouse's place, for the same users. */
static gboolean publish(const Duckdb *duckdb, GError **error)
{
    const char *path = duckdb->file.path, *made = path_in_work(duckdb);
    struct stat model;
    if (stat(path, &model) == 0) {
        if (chown(made, model.st_uid, (gid_t)-1) != 0 && errno != EPERM)
            return fail(made, error);
        if (!file_copy_permissions(&model, made, error))
            return FALSE;
    }
    if ((unlink(log_of(duckdb, path)) != 0 && errno != ENOENT) || rename(made, path) != 0)
        return fail(path, error);
    g_autofree char *name = g_path_get_dirname(path);
    const int folder = open(name, O_RDONLY | O_CLOEXEC);
    const gboolean is_kept = (folder >= 0 && fsync(folder) == 0) || fail(name, error);
    if (folder >= 0)
        close(folder);
    return is_kept;
}

/* A run that is killed while DuckDB writes the first blocks must leave no half of a file. */
static gboolean create_file(Duckdb *duckdb, GError **error)
{
    DuckSession making = {.duck = duckdb->session.duck};
    const gboolean is_made = open_session(duckdb, &making, path_in_work(duckdb), "READ_WRITE", error);
    duck_close(&making);
    return is_made && publish(duckdb, error);
}

/* DuckDB makes its log, which holds rows too, as open as the umask lets it be. */
static void protect_log(Duckdb *duckdb)
{
    struct stat model;
    if (stat(duckdb->file.path, &model) != 0)
        return;
    const mode_t closed = ~model.st_mode | (model.st_gid == getegid() ? 0 : S_IRWXG);
    duckdb->mask_before = umask(S_IRWXG | S_IRWXO);
    duckdb->has_mask = TRUE;
    umask(duckdb->mask_before | (closed & (S_IRWXG | S_IRWXO)));
}

/* DuckDB's own lock does not keep one process from opening a file twice. */
static const Duckdb *reading_here;

gboolean duckdb_open_file(Duckdb *duckdb, GError **error)
{
    const char *path = duckdb->file.path;
    const Access access = duckdb->file.base.options.access;
    struct stat status;
    const gboolean exists = stat(path, &status) == 0 && status.st_size > 0;
    if (strchr(path, '?'))
        return FAIL(error, "DuckDB misreads the ? in %s; give the file and its folders names without one", path);
    if (reading_here && g_str_equal(reading_here->file.path, path))
        return FAIL(error, "%s is the warehouse that is being read; name another", path);
    if (access == ACCESS_READ && !exists)
        return FAIL_AS(error, ERROR_ABSENT, "the file %s is empty; `starload run` makes a warehouse of it", path);
    if ((exists && !check_signature(path, error)) || !make_work_folder(duckdb, error))
        return FALSE;
    if (access == ACCESS_TRIAL)
        return (!exists || copy_for_trial(duckdb, error)) &&
               open_session(duckdb, &duckdb->session, path_in_work(duckdb), "READ_WRITE", error);
    if (access == ACCESS_READ) {
        reading_here = duckdb;
        return open_when_free(duckdb, &duckdb->session, "READ_ONLY", error);
    }
    if (!exists && !create_file(duckdb, error))
        return FALSE;
    protect_log(duckdb);
    return open_when_free(duckdb, &duckdb->session, "READ_WRITE", error);
}

void duckdb_close_file(Duckdb *duckdb)
{
    /* Else closing would write it to the file, with blocks marked as free that are not. The log has all that counts. */
    if (duckdb->is_shaken)
        duck_run(&duckdb->session, "PRAGMA disable_checkpoint_on_shutdown", NULL);
    duckdb->is_shaken = FALSE;
    duck_close(&duckdb->session);
    if (duckdb->work_folder)
        remove_folder(g_steal_pointer(&duckdb->work_folder));
    if (duckdb->has_mask)
        umask(duckdb->mask_before);
    if (reading_here == duckdb)
        reading_here = NULL;
}

gboolean duckdb_rewrite_file(Duckdb *duckdb, GError **error)
{
    return duckdb_copy_live_rows(duckdb, path_in_work(duckdb), error) && publish(duckdb, error);
}
