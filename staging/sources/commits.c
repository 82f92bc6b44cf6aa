/* The markers that Spark and Hadoop leave beside the parts that they write. On Databricks a write has a number, which
 * its parts have after tid-; _started_N begins it, and _committed_N lists the parts that it has added and removed. */
#include "core/address.h"
#include "core/json.h"
#include "staging/sources/listing.h"

#include <string.h>

enum { PIECE_BYTES = 4096, LARGEST_MARKER = 64 * 1024 * 1024 };

typedef struct {
    const char *path, *shown;
    GHashTable *started, *committed; /* the numbers of writes */
    GHashTable *added, *removed;     /* the names of parts */
    gboolean is_being_written;
    GHashTable *named_markers;
} Folder;

static void note_names(GHashTable *names, yajl_val list)
{
    for (size_t i = 0; i < json_length(list); i++)
        if (YAJL_IS_STRING(list->u.array.values[i]))
            g_hash_table_add(names, list->u.array.values[i]->u.string);
}

/* A marker that is no JSON is still being written. */
static void read_commit(const Listing *listing, const Folder *folder, const SourceFile *marker)
{
    g_autoptr(Pool) reading = pool_new();
    const Sql *sql = listing->load->sql;
    GString *text = pool_string(reading);
    Stream *stream = sql_ok(sql) ? content_open(marker->content, reading, sql->error) : NULL;
    char piece[PIECE_BYTES];
    for (gssize count;
         stream && text->len < LARGEST_MARKER && (count = stream_read(stream, piece, sizeof piece, sql->error)) > 0;)
        g_string_append_len(text, piece, count);
    yajl_val commit = json_parse(listing->pool, text->str);
    if (!YAJL_IS_OBJECT(commit))
        return;
    g_hash_table_add(folder->committed, (gpointer)(strrchr(marker->path, '_') + 1));
    note_names(folder->added, json_member(commit, "added"));
    note_names(folder->removed, json_member(commit, "removed"));
}

static GHashTable *new_set(Pool *pool)
{
    return pool_hash_table(pool, g_str_hash, g_str_equal);
}

static const GPtrArray *markers_around(const Listing *listing, const char *path, const SourceFile *file)
{
    if (file->archive)
        return file->archive->markers;
    return address_kind(path) == ADDRESS_S3 ? objects_markers(listing, path)
           : file->is_remote                ? pool_array(listing->pool)
                                            : local_markers(listing, path);
}

static const Folder *read_folder(const Listing *listing, const char *path, const SourceFile *file)
{
    Pool *pool = listing->pool;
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
    const GPtrArray *markers = markers_around(listing, path, file);
    const char *start = pool_printf(pool, "%s/", path);
    FOR_EACH (const SourceFile, marker, markers) {
        const char *name = g_str_has_prefix(marker->path, start) ? marker->path + strlen(start) : "";
        if (g_str_has_prefix(name, "_started_"))
            g_hash_table_add(folder->started, (gpointer)(strrchr(name, '_') + 1));
        if (g_str_has_prefix(name, "_committed_"))
            read_commit(listing, folder, marker);
        folder->is_being_written |= g_str_equal(name, "_temporary") || g_str_equal(name, "_temporary/");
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

GPtrArray *commits_sift(const Listing *listing, const GPtrArray *files)
{
    GHashTable *folders = new_set(listing->pool);
    GPtrArray *committed = pool_array(listing->pool);
    FOR_EACH (SourceFile, file, files) {
        const char *name = path_name(file->path);
        const gboolean is_part = g_str_has_prefix(name, "part-") || strstr(name, "tid-");
        g_autofree char *path = g_strndup(file->path, (size_t)(name - 1 - file->path));
        const Folder *folder = g_hash_table_lookup(folders, path);
        if (is_part && !folder) {
            folder = read_folder(listing, path, file);
            g_hash_table_insert(folders, (gpointer)folder->path, (gpointer)folder);
        }
        if (!is_part || is_committed(listing->load, folder, name))
            g_ptr_array_add(committed, file);
    }
    return committed;
}
