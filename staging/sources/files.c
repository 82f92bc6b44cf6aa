/* Finds a source's files. */
#include "staging/sources/files.h"

#include "core/stamp.h"
#include "core/time_format.h"

#include <errno.h>
#include <glob.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const Load *load;
    const Source *source;
    GHashTable *found; /* the SourceFiles so far, by path */
} Listing;

static FileFormat format_by_extension(const char *path)
{
    static const char *const extensions[] = {"csv", "tsv", "txt", "json", "jsonl", "ndjson", "parquet", NULL};
    static const FileFormat formats[] = {FORMAT_CSV,  FORMAT_CSV,  FORMAT_CSV,    FORMAT_JSON,
                                         FORMAT_JSON, FORMAT_JSON, FORMAT_PARQUET};
    g_autofree char *name = g_ascii_strdown(strrchr(path, '/'), -1);
    if (g_str_has_suffix(name, ".gz"))
        *strrchr(name, '.') = '\0';
    const int index = strchr(name, '.') ? word_index(extensions, strrchr(name, '.') + 1) : -1;
    return index >= 0 ? formats[index] : FORMAT_BY_EXTENSION;
}

static FileFormat format_of(const Load *load, const SourceFile *file)
{
    const Files *files = &file->source->files;
    if (files->format != FORMAT_BY_EXTENSION)
        return files->format;
    if (format_by_extension(file->path) != FORMAT_BY_EXTENSION)
        return format_by_extension(file->path);
    if (!files->passes_over_others)
        sql_fail(
            load->sql,
            "the name of %s does not tell its format; add format=\"csv\", json or parquet to <files>, or narrow its "
            "path to leave the file out",
            file->shown);
    return FORMAT_BY_EXTENSION;
}

static Instant date_of(const Load *load, const SourceFile *file)
{
    const Source *source = file->source;
    const char *name = strrchr(file->path, '/') + 1;
    Moment moment;
    if (!source->files.dated)
        return NO_INSTANT;
    if (time_format_read(&(TimeFormat){source->files.dated, source->zone, .is_of_names = TRUE}, slice_of(name),
                         &moment))
        return moment_instant(&moment, source->zone);
    sql_fail(load->sql, "the name of %s does not fit as-of=\"%s\"; rename the file, or narrow the path to leave it out",
             file->shown, source->files.dated);
    return NO_INSTANT;
}

static void note_status(Pool *pool, SourceFile *file, const struct stat *status)
{
    file->size = status->st_size;
    file->stamp = pool_take(pool, stamp_of(status));
    file->is_settled = stamp_is_settled(status);
    file->inode = pool_printf(pool, "%ju", (uintmax_t)status->st_ino);
}

static void add_file(const Listing *listing, const char *path, const struct stat *status)
{
    const Load *load = listing->load;
    Pool *pool = load->sql->pool;
    const char *folder = listing->source->files.folder;
    SourceFile *file = POOL_NEW(pool, SourceFile, 1);
    file->source = listing->source;
    file->path = pool_take(pool, g_canonicalize_filename(path, "/"));
    file->shown = g_str_has_prefix(file->path, folder) && file->path[strlen(folder)] == '/'
                      ? file->path + strlen(folder) + 1
                      : file->path;
    note_status(pool, file, status);
    file->format = format_of(load, file);
    file->dated = date_of(load, file);
    if (!S_ISREG(status->st_mode))
        sql_fail(load->sql, "%s is not a plain file; copy its content into one", file->shown);
    if (file->format != FORMAT_BY_EXTENSION)
        g_hash_table_insert(listing->found, (gpointer)file->path, file);
    else if (sql_ok(load->sql))
        LOAD_WARN(load, "%s is not named as a CSV, JSON or Parquet file, and is left out", file->shown);
}

static const char *escape_pattern(Pool *pool, const char *path)
{
    GString *escaped = g_string_new(NULL);
    for (; *path; path++)
        g_string_append_c(strchr("*?[\\", *path) ? g_string_append_c(escaped, '\\') : escaped, *path);
    return pool_take(pool, g_string_free(escaped, FALSE));
}

/* What spreadsheets, desktops and data lakes leave beside their files. */
static gboolean is_litter(const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    return g_str_has_prefix(name, "~$") || commit_is_marker(name) || name_equal(name, "Thumbs.db") ||
           name_equal(name, "desktop.ini");
}

static int stops_search(G_GNUC_UNUSED const char *folder, int cause)
{
    return cause != ENOENT && cause != ENOTDIR;
}

static void add_matches(const Listing *listing, const char *pattern)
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
        else if (!S_ISDIR(status.st_mode) && !is_litter(matches.gl_pathv[i]))
            add_file(listing, matches.gl_pathv[i], &status);
    }
    globfree(&matches);
}

/* FALSE if the item names one file or folder, and that is not there. */
static gboolean add_item(const Listing *listing, const char *item)
{
    const Load *load = listing->load;
    Pool *pool = load->sql->pool;
    const char *folder = listing->source->files.folder;
    const char *path = pool_take(pool, g_canonicalize_filename(item, folder));
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        add_matches(listing, pool_printf(pool, "%s/*", escape_pattern(pool, path)));
    else if (stat(path, &status) == 0)
        add_file(listing, path, &status);
    else if (errno == EACCES)
        sql_fail(load->sql, "cannot read %s: %s", path, g_strerror(errno));
    else if (!strpbrk(item, "*?["))
        return FALSE;
    else if (g_str_has_prefix(path, folder)) /* the job's own folder is no pattern */
        add_matches(listing, pool_printf(pool, "%s%s", escape_pattern(pool, folder), path + strlen(folder)));
    else
        add_matches(listing, path);
    return TRUE;
}

/* A folder that has been moved, or is not mounted, must not pass for a night without files. A name that is not there
 * counts as a folder unless it has a file's extension. */
static void check_folder(const Load *load, const Files *files, const char *item)
{
    g_autofree char *whole = g_canonicalize_filename(item, files->folder);
    g_autofree char *written = g_strndup(item, strcspn(item, "*?["));
    const gboolean names_files = strlen(written) < strlen(item) || format_by_extension(whole) != FORMAT_BY_EXTENSION ||
                                 (files->format != FORMAT_BY_EXTENSION && strchr(strrchr(whole, '/'), '.'));
    g_autofree char *shown = names_files ? g_path_get_dirname(written) : g_strdup(written);
    g_autofree char *folder = g_canonicalize_filename(shown, files->folder);
    if (!g_file_test(whole, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        sql_fail(load->sql, "the folder %s does not exist in %s; make it, or correct the path", shown, files->folder);
}

/* As bytes, but with each row of digits by its value. */
static int compare_names(const char *a, const char *b)
{
    while (*a && *b) {
        if (!g_ascii_isdigit(*a) || !g_ascii_isdigit(*b)) {
            if (*a != *b)
                break;
            a++, b++;
            continue;
        }
        a += strspn(a, "0");
        b += strspn(b, "0");
        const size_t length = strspn(a, G_CSET_DIGITS), other = strspn(b, G_CSET_DIGITS);
        const int order = length != other ? (length < other ? -1 : 1) : strncmp(a, b, length);
        if (order)
            return order;
        a += length;
        b += length;
    }
    return (guchar)*a - (guchar)*b;
}

static int compare_files(gconstpointer a, gconstpointer b)
{
    const SourceFile *first = *(SourceFile *const *)a, *second = *(SourceFile *const *)b;
    if (first->dated != second->dated)
        return first->dated < second->dated ? -1 : 1;
    const int order = compare_names(first->path, second->path);
    return order ? order : strcmp(first->path, second->path);
}

static void await_writers(const Load *load, const GPtrArray *files)
{
    struct stat status;
    for (guint i = 0; i < files->len && sql_ok(load->sql); i++) {
        SourceFile *file = files->pdata[i];
        if (file->format == FORMAT_CSV && unfinished_await(file, load->sql->error) && stat(file->path, &status) == 0)
            note_status(load->sql->pool, file, &status);
    }
}

GPtrArray *files_list(const Load *load, const Source *source)
{
    Pool *pool = load->sql->pool;
    const char *list = source->files.path;
    const gboolean may_lack = source_has_ledger(load->step, source);
    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    const Listing *listing = &(Listing){load, source, found};
    /* A path that exists as written is one path, though it may hold a comma. */
    const gboolean is_one = strchr(list, ',') && !strpbrk(list, "*?[") && add_item(listing, list);
    const GPtrArray *items = text_split(pool, is_one ? NULL : list);
    FOR_EACH (const char, item, items) {
        check_folder(load, &source->files, item);
        if (add_item(listing, item) || !sql_ok(load->sql))
            continue;
        if (may_lack)
            LOAD_WARN(load, "%s does not exist, so nothing is loaded from it", item);
        else
            sql_fail(load->sql, "%s does not exist in %s; put it there, or correct the path", item,
                     source->files.folder);
    }
    GPtrArray *files = pool_array(pool);
    GHashTableIter iterator;
    gpointer file;
    for (g_hash_table_iter_init(&iterator, found); g_hash_table_iter_next(&iterator, NULL, &file);)
        g_ptr_array_add(files, file);
    g_ptr_array_sort(files, compare_files);
    files = commits_sift(load, files);
    if (files->len == 0 && !may_lack)
        sql_fail(load->sql, "no file matches %s in %s; put the files there, or correct the path", list,
                 source->files.folder);
    await_writers(load, files);
    return files;
}
