/* Finds a source's files. */
#include "staging/sources/files.h"

#include "core/moment.h"
#include "core/stamp.h"

#include <errno.h>
#include <glob.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

static FileFormat format_of(const Load *load, const SourceFile *file)
{
    static const char *const extensions[] = {"csv", "tsv", "txt", "json", "jsonl", "ndjson", "parquet", NULL};
    static const FileFormat formats[] = {FORMAT_CSV,  FORMAT_CSV,  FORMAT_CSV,    FORMAT_JSON,
                                         FORMAT_JSON, FORMAT_JSON, FORMAT_PARQUET};
    if (load->step->source.files.format != FORMAT_BY_EXTENSION)
        return load->step->source.files.format;
    g_autofree char *name = g_ascii_strdown(strrchr(file->path, '/'), -1);
    if (g_str_has_suffix(name, ".gz"))
        *strrchr(name, '.') = '\0';
    const int index = strchr(name, '.') ? word_index(extensions, strrchr(name, '.') + 1) : -1;
    if (index >= 0)
        return formats[index];
    if (!load->step->source.files.passes_over_others)
        sql_fail(
            load->sql,
            "the name of %s does not tell its format; add format=\"csv\", json or parquet to <files>, or narrow its "
            "path to leave the file out",
            file->shown);
    return FORMAT_BY_EXTENSION;
}

static Instant date_of(const Load *load, const SourceFile *file)
{
    const Source *source = &load->step->source;
    const char *name = strrchr(file->path, '/') + 1;
    Moment moment;
    if (!source->files.dated)
        return NO_INSTANT;
    if (moment_read(slice_of(name), source->files.dated, &moment) == MOMENT_OK)
        return moment_instant(&moment, source->zone);
    sql_fail(load->sql, "the name of %s does not fit as-of=\"%s\"; rename the file, or narrow the path to leave it out",
             file->shown, source->files.dated);
    return NO_INSTANT;
}

static void add_file(const Load *load, GHashTable *found, const char *path, const struct stat *status)
{
    Pool *pool = load->sql->pool;
    const char *folder = load->step->source.files.folder;
    SourceFile *file = POOL_NEW(pool, SourceFile, 1);
    file->path = pool_take(pool, g_canonicalize_filename(path, "/"));
    file->shown = g_str_has_prefix(file->path, folder) && file->path[strlen(folder)] == '/'
                      ? file->path + strlen(folder) + 1
                      : file->path;
    file->size = status->st_size;
    file->stamp = pool_take(pool, stamp_of(status));
    file->is_settled = stamp_is_settled(status);
    file->format = format_of(load, file);
    file->dated = date_of(load, file);
    if (!S_ISREG(status->st_mode))
        sql_fail(load->sql, "%s is not a plain file; copy its content into one", file->shown);
    if (file->format != FORMAT_BY_EXTENSION)
        g_hash_table_insert(found, (gpointer)file->path, file);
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
    return g_str_has_prefix(name, "~$") || strcmp(name, "_SUCCESS") == 0 || name_equal(name, "Thumbs.db") ||
           name_equal(name, "desktop.ini");
}

static int stops_search(G_GNUC_UNUSED const char *folder, int cause)
{
    return cause != ENOENT && cause != ENOTDIR;
}

static void add_matches(const Load *load, GHashTable *found, const char *pattern)
{
    glob_t matches = {0};
    const int result = glob(pattern, GLOB_NOSORT, stops_search, &matches);
    if (result != 0 && result != GLOB_NOMATCH)
        sql_fail(load->sql, "cannot list %s: %s", pattern, g_strerror(errno));
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        struct stat status;
        if (stat(matches.gl_pathv[i], &status) != 0)
            sql_fail(load->sql, "cannot read %s: %s", matches.gl_pathv[i], g_strerror(errno));
        else if (!S_ISDIR(status.st_mode) && !is_litter(matches.gl_pathv[i]))
            add_file(load, found, matches.gl_pathv[i], &status);
    }
    globfree(&matches);
}

/* FALSE if the item names one file or folder, and that is not there. */
static gboolean add_item(const Load *load, GHashTable *found, const char *item)
{
    Pool *pool = load->sql->pool;
    const char *folder = load->step->source.files.folder;
    const char *path = pool_take(pool, g_canonicalize_filename(item, folder));
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        add_matches(load, found, pool_printf(pool, "%s/*", escape_pattern(pool, path)));
    else if (stat(path, &status) == 0)
        add_file(load, found, path, &status);
    else if (errno == EACCES)
        sql_fail(load->sql, "cannot read %s: %s", path, g_strerror(errno));
    else if (!strpbrk(item, "*?["))
        return FALSE;
    else if (g_str_has_prefix(path, folder)) /* the job's own folder is no pattern */
        add_matches(load, found, pool_printf(pool, "%s%s", escape_pattern(pool, folder), path + strlen(folder)));
    else
        add_matches(load, found, path);
    return TRUE;
}

static int compare_files(gconstpointer a, gconstpointer b)
{
    const SourceFile *first = *(SourceFile *const *)a, *second = *(SourceFile *const *)b;
    return first->dated != second->dated ? (first->dated < second->dated ? -1 : 1) : strcmp(first->path, second->path);
}

GPtrArray *files_list(const Load *load)
{
    Pool *pool = load->sql->pool;
    const char *list = load->step->source.files.path;
    const gboolean may_lack = step_has_ledger(load->step);
    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    /* A path that exists as written is one path, though it may hold a comma. */
    const gboolean is_one = strchr(list, ',') && !strpbrk(list, "*?[") && add_item(load, found, list);
    const GPtrArray *items = text_split(pool, is_one ? NULL : list);
    FOR_EACH (const char, item, items) {
        if (add_item(load, found, item))
            continue;
        if (may_lack)
            LOAD_WARN(load, "%s does not exist, so nothing is loaded from it", item);
        else
            sql_fail(load->sql, "%s does not exist in %s; put it there, or correct the path", item,
                     load->step->source.files.folder);
    }
    if (g_hash_table_size(found) == 0 && !may_lack)
        sql_fail(load->sql, "no file matches %s in %s; put the files there, or correct the path", list,
                 load->step->source.files.folder);
    GPtrArray *files = pool_array(pool);
    GHashTableIter iterator;
    gpointer file;
    for (g_hash_table_iter_init(&iterator, found); g_hash_table_iter_next(&iterator, NULL, &file);)
        g_ptr_array_add(files, file);
    g_ptr_array_sort(files, compare_files);
    return files;
}
