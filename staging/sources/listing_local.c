/* Finds files on this machine. */
#include "core/stamp.h"
#include "staging/sources/listing.h"

#include <errno.h>
#include <glob.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

static void note_status(Pool *pool, SourceFile *file, const struct stat *status)
{
    file->size = status->st_size;
    file->stamp = pool_take(pool, stamp_of(status));
    file->is_settled = stamp_is_settled(status);
    file->has_given_time =
        status->st_mtim.tv_sec != status->st_ctim.tv_sec || status->st_mtim.tv_nsec != status->st_ctim.tv_nsec;
    file->inode = pool_printf(pool, "%ju", (uintmax_t)status->st_ino);
}

static SourceFile *new_file(const Listing *listing, const char *path)
{
    const char *folder = listing->source->files.folder;
    SourceFile *file = POOL_NEW(listing->pool, SourceFile, 1);
    file->path = pool_take(listing->pool, g_canonicalize_filename(path, "/"));
    file->shown = g_str_has_prefix(file->path, folder) && file->path[strlen(folder)] == '/'
                      ? file->path + strlen(folder) + 1
                      : file->path;
    file->content = content_of_path(listing->pool, file->path, file->shown);
    return file;
}

static void add_file(const Listing *listing, const char *path, const struct stat *status, GPtrArray *files)
{
    SourceFile *file = new_file(listing, path);
    note_status(listing->pool, file, status);
    if (!S_ISREG(status->st_mode))
        sql_fail(listing->load->sql, "%s is not a plain file; copy its content into one", file->shown);
    g_ptr_array_add(files, file);
}

static const char *escape_pattern(Pool *pool, const char *path)
{
    GString *escaped = g_string_new(NULL);
    for (; *path; path++)
        g_string_append_c(strchr(WILDCARDS "\\", *path) ? g_string_append_c(escaped, '\\') : escaped, *path);
    return pool_take(pool, g_string_free(escaped, FALSE));
}

static int stops_search(G_GNUC_UNUSED const char *folder, int cause)
{
    return cause != ENOENT && cause != ENOTDIR;
}

static void add_matches(const Listing *listing, const char *pattern, GPtrArray *files)
{
    const Load *load = listing->load;
    glob_t matches = {0};
    const int result = glob(pattern, GLOB_NOSORT, stops_search, &matches);
    if (result != 0 && result != GLOB_NOMATCH)
        sql_fail(load->sql, "cannot list %s: %s", pattern, g_strerror(errno));
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        struct stat status;
        if (stat(matches.gl_pathv[i], &status) != 0)
            sql_fail(load->sql, "cannot read %s: %s", matches.gl_pathv[i], g_strerror(errno));
        else if (!S_ISDIR(status.st_mode) && !path_is_matched_litter(matches.gl_pathv[i]))
            add_file(listing, matches.gl_pathv[i], &status, files);
    }
    globfree(&matches);
}

Found local_find(const Listing *listing, const char *item)
{
    Pool *pool = listing->pool;
    const char *folder = listing->source->files.folder;
    const char *path = pool_take(pool, g_canonicalize_filename(item, folder));
    struct stat status;
    const gboolean exists = stat(path, &status) == 0;
    const int cause = errno;
    const Found found = {pool_array(pool), exists && S_ISDIR(status.st_mode)};
    if (found.is_folder)
        add_matches(listing, pool_printf(pool, "%s/*", escape_pattern(pool, path)), found.files);
    else if (exists)
        add_file(listing, path, &status, found.files);
    else if (cause == EACCES)
        sql_fail(listing->load->sql, "cannot read %s: %s", path, g_strerror(cause));
    else if (!strpbrk(item, WILDCARDS))
        return (Found){0};
    else if (g_str_has_prefix(path, folder)) /* the job's own folder is no pattern */
        add_matches(listing, pool_printf(pool, "%s%s", escape_pattern(pool, folder), path + strlen(folder)),
                    found.files);
    else
        add_matches(listing, path, found.files);
    return found;
}

/* A folder that has been moved, or is not mounted, must not pass for a night without files. A name that is not there
 * counts as a folder unless it has a file's extension. */
void local_check_folder(const Listing *listing, const char *item)
{
    const Files *files = &listing->source->files;
    g_autofree char *whole = g_canonicalize_filename(item, files->folder);
    g_autofree char *written = g_strndup(item, strcspn(item, WILDCARDS));
    const gboolean names_files = strlen(written) < strlen(item) || path_format(whole) != FORMAT_BY_EXTENSION ||
                                 path_is_archive(whole) ||
                                 (files->format != FORMAT_BY_EXTENSION && strchr(strrchr(whole, '/'), '.'));
    g_autofree char *shown = names_files ? g_path_get_dirname(written) : g_strdup(written);
    g_autofree char *folder = g_canonicalize_filename(shown, files->folder);
    if (!g_file_test(whole, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        sql_fail(listing->load->sql, "the folder %s does not exist in %s; make it, or correct the path", shown,
                 files->folder);
}

GPtrArray *local_markers(const Listing *listing, const char *folder)
{
    GPtrArray *markers = pool_array(listing->pool);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (*name == '_')
            g_ptr_array_add(markers, new_file(listing, pool_printf(listing->pool, "%s/%s", folder, name)));
    return markers;
}

void local_await_writer(const Listing *listing, SourceFile *file)
{
    struct stat status;
    if (unfinished_await(file, listing->load->sql->error) && stat(file->path, &status) == 0)
        note_status(listing->pool, file, &status);
}
