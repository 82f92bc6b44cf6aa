/* The markers that Spark and Hadoop leave beside the parts that they write. On Databricks a write has a number, which
 * its parts have after tid-; _started_N begins it, and _committed_N lists the parts that it has added and removed. */
#include "core/json.h"
#include "staging/sources/files.h"

#include <string.h>

typedef struct {
    const char *path, *shown;
    GHashTable *started, *committed; /* the numbers of writes */
    GHashTable *added, *removed;     /* the names of parts */
    gboolean is_being_written;
    GHashTable *named_markers;
} Folder;

gboolean commit_is_marker(const char *name)
{
    return *name == '_' && g_regex_match_simple("^_(SUCCESS|(common_)?metadata|(started|committed)_(vacuum)?-?\\d+)$",
                                                name, G_REGEX_RAW, 0);
}

static void note_names(GHashTable *names, yajl_val list)
{
    for (size_t i = 0; i < json_length(list); i++)
        if (YAJL_IS_STRING(list->u.array.values[i]))
            g_hash_table_add(names, list->u.array.values[i]->u.string);
}

/* A marker that cannot be read is still being written. */
static void read_commit(Pool *pool, const Folder *folder, const char *name)
{
    g_autofree char *text = NULL;
    g_file_get_contents(pool_printf(pool, "%s/%s", folder->path, name), &text, NULL, NULL);
    yajl_val commit = text ? json_parse(pool, text) : NULL;
    if (!YAJL_IS_OBJECT(commit))
        return;
    g_hash_table_add(folder->committed, (gpointer)(strrchr(name, '_') + 1));
    note_names(folder->added, json_member(commit, "added"));
    note_names(folder->removed, json_member(commit, "removed"));
}

static GHashTable *new_set(Pool *pool)
{
    return pool_hash_table(pool, g_str_hash, g_str_equal);
}

static const Folder *read_folder(Pool *pool, const char *path, const SourceFile *file)
{
    Folder *folder = POOL_NEW(pool, Folder, 1);
    *folder = (Folder){pool_copy(pool, path),
                       pool_take(pool, g_path_get_dirname(file->shown)),
                       new_set(pool),
                       new_set(pool),
                       new_set(pool),
                       new_set(pool),
                       FALSE,
                       new_set(pool)};
    gboolean has_succeeded = FALSE;
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (g_str_has_prefix(name, "_started_"))
            g_hash_table_add(folder->started, (gpointer)pool_copy(pool, strrchr(name, '_') + 1));
        if (g_str_has_prefix(name, "_committed_"))
            read_commit(pool, folder, pool_copy(pool, name));
        folder->is_being_written |= g_str_equal(name, "_temporary");
        has_succeeded |= g_str_equal(name, "_SUCCESS");
    }
    folder->is_being_written &= !has_succeeded;
    return folder;
}

static gboolean is_committed(const Load *load, const Folder *folder, const char *name)
{
    Pool *pool = load->sql->pool;
    const char *tid = strstr(name, "tid-");
    g_autofree char *write =
        tid ? g_strndup(tid + strlen("tid-"), strspn(tid + strlen("tid-"), G_CSET_DIGITS)) : g_strdup("");
    if (g_hash_table_contains(folder->removed, name))
        return FALSE;
    if (g_hash_table_contains(folder->committed, write))
        return g_hash_table_contains(folder->added, name);
    const char *marker = g_hash_table_contains(folder->started, write) ? pool_printf(pool, "_started_%s", write)
                         : folder->is_being_written && g_str_has_prefix(name, "part-") ? "_temporary"
                                                                                       : NULL;
    if (marker && g_hash_table_add(folder->named_markers, (gpointer)marker))
        LOAD_WARN(
            load,
            "the write that left %s/%s has not committed, so its parts are not loaded; let it finish, or remove them",
            folder->shown, marker);
    return !marker;
}

GPtrArray *commits_sift(const Load *load, const GPtrArray *files)
{
    Pool *pool = load->sql->pool;
    GHashTable *folders = new_set(pool);
    GPtrArray *committed = pool_array(pool);
    FOR_EACH (SourceFile, file, files) {
        g_autofree char *path = g_path_get_dirname(file->path);
        const Folder *folder = g_hash_table_lookup(folders, path);
        if (!folder) {
            folder = read_folder(pool, path, file);
            g_hash_table_insert(folders, (gpointer)folder->path, (gpointer)folder);
        }
        if (is_committed(load, folder, strrchr(file->path, '/') + 1))
            g_ptr_array_add(committed, file);
    }
    return committed;
}
