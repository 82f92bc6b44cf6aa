/* Finds the files in a zip archive. Each has its own place in the ledger, under the archive's path. They are unpacked
 * together, in one pass, when the first is needed. */
#include "staging/content/zip.h"
#include "staging/sources/ledger.h"
#include "staging/sources/listing.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    const char *name;
    gint64 written;
    Span span;
} Unpacked;

typedef struct {
    const SourceFile *file;
    const GPtrArray *patterns;
    gboolean takes_any_name;
    Stash *stash;
    Pool *pool; /* its own, as another thread may unpack it */
    GPtrArray *members, *markers;
    GHashTable *by_name; /* NULL until it is unpacked */
} Archive;

typedef struct {
    Content base;
    Archive *archive;
    const char *name;
} Member;

/* As in a folder, a glob takes no subfolders. */
static gboolean fits(const char *pattern, const char *name)
{
    const gboolean is_folder = !strpbrk(pattern, WILDCARDS);
    const size_t length = strlen(pattern) - (size_t)g_str_has_suffix(pattern, "/");
    return !*pattern || g_str_equal(pattern, name) ||
           (is_folder ? strncmp(pattern, name, length) == 0 && name[length] == '/'
                      : fnmatch(pattern, name, FNM_PATHNAME) == 0);
}

gboolean archive_lacks(const GPtrArray *members, const char *pattern)
{
    const char *wildcard = strpbrk(pattern, WILDCARDS);
    const char *slash = wildcard ? memrchr(pattern, '/', (size_t)(wildcard - pattern)) : NULL;
    g_autofree char *named = g_strndup(pattern, slash ? (size_t)(slash - pattern) : wildcard ? 0 : strlen(pattern));
    FOR_EACH (const SourceFile, member, members)
        if (fits(named, member->path + strlen(member->archive->path) + 1))
            return FALSE;
    return TRUE;
}

static gboolean is_wanted(const Archive *archive, const char *name)
{
    if (path_is_litter(name) || g_regex_match_simple("(^|/)(\\.[^./]|__MACOSX/)", name, G_REGEX_RAW, 0))
        return FALSE;
    FOR_EACH (const char, pattern, archive->patterns)
        if (fits(pattern, name))
            return TRUE;
    return FALSE;
}

/* How much of the name ends in a folder of unfinished writes; 0 if it is in none. */
static size_t unfinished_length(const char *name)
{
    g_autofree char *rooted = g_strconcat("/", name, NULL);
    const char *folder = strstr(rooted, "/_temporary/");
    return folder ? (size_t)(folder - rooted) + strlen("_temporary") : 0;
}

static gboolean add_unpacked(Archive *archive, GHashTable *by_name, Zip *zip, const ZipFile *file, GError **error)
{
    const size_t unfinished = unfinished_length(file->name), length = unfinished ? unfinished : strlen(file->name);
    const gboolean is_marker = unfinished || path_is_marker(file->name);
    if (!is_marker && !is_wanted(archive, file->name))
        return TRUE;
    Unpacked *unpacked = POOL_NEW(archive->pool, Unpacked, 1);
    *unpacked = (Unpacked){pool_take(archive->pool, g_strndup(file->name, length)), file->written, {.is_part = TRUE}};
    g_autofree char *shown = g_strjoin("/", archive->file->shown, file->name, NULL);
    if (!g_hash_table_insert(by_name, (gpointer)unpacked->name, unpacked) && !is_marker)
        return FAIL(error, "%s is in its archive twice; pack it again with one of the two", shown);
    g_ptr_array_add(is_marker ? archive->markers : archive->members, unpacked);
    const gboolean is_read =
        is_marker ? !unfinished : archive->takes_any_name || path_format(file->name) != FORMAT_BY_EXTENSION;
    return !is_read || zip_stash(zip, shown, archive->stash, &unpacked->span, error);
}

static gboolean unpack(Archive *archive, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    Content *content = archive->file->content;
    GHashTable *by_name = pool_hash_table(archive->pool, g_str_hash, g_str_equal);
    GError *failure = NULL;
    Span span;
    ZipFile file;
    Zip *zip = content->locate(content, pool, &span, &failure)
                   ? zip_begin(pool, span, content->shown, "zip archive", &failure)
                   : NULL;
    while (zip && zip_next(zip, &file, &failure) && add_unpacked(archive, by_name, zip, &file, &failure))
        continue;
    archive->by_name = failure ? NULL : by_name;
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static gboolean locate(Content *content, G_GNUC_UNUSED Pool *pool, Span *span, GError **error)
{
    const Member *member = (Member *)content;
    if (!member->archive->by_name && !unpack(member->archive, error))
        return FALSE;
    const Unpacked *unpacked = g_hash_table_lookup(member->archive->by_name, member->name);
    if (unpacked)
        *span = unpacked->span;
    return unpacked || FAIL_AS(error, ERROR_PASSING, "%s has gone while it was being read; run again", content->shown);
}

static SourceFile *new_member(Pool *pool, Archive *archive, const char *name)
{
    SourceFile *file = POOL_NEW(pool, SourceFile, 1);
    Member *member = POOL_NEW(pool, Member, 1);
    *file = *archive->file;
    file->archive = archive->file;
    file->path = pool_printf(pool, "%s/%s", file->path, name);
    file->shown = pool_printf(pool, "%s/%s", file->shown, name);
    file->content = &member->base;
    *member = (Member){{.shown = file->shown, .locate = locate}, archive, pool_copy(pool, name)};
    return file;
}

GPtrArray *archive_members(const Listing *listing, SourceFile *file, const GPtrArray *patterns)
{
    Pool *pool = listing->pool;
    Archive *archive = POOL_NEW(pool, Archive, 1);
    Pool *own = pool_own(pool, pool_new(), (GDestroyNotify)pool_free);
    *archive = (Archive){file,
                         patterns,
                         listing->source->files.format != FORMAT_BY_EXTENSION,
                         listing->stash,
                         own,
                         pool_array(own),
                         pool_array(own),
                         NULL};
    const char *selection = text_join(pool, patterns, ", ");
    const GPtrArray *known = listing->ledger ? ledger_members(listing->ledger, file, selection) : NULL;
    GPtrArray *members = pool_array(pool);
    file->markers = pool_array(pool);
    for (guint i = 0; known && i < known->len; i++) {
        const KnownMember *loaded = known->pdata[i];
        SourceFile *member = new_member(pool, archive, loaded->name);
        member->size = file->size / known->len;
        ledger_stamp_member(pool, member, selection, loaded->written, known->len);
        g_ptr_array_add(members, member);
    }
    if (known || !unpack(archive, listing->load->sql->error))
        return members;
    FOR_EACH (const Unpacked, unpacked, archive->members) {
        SourceFile *member = new_member(pool, archive, unpacked->name);
        member->size = unpacked->span.size;
        ledger_stamp_member(pool, member, selection, unpacked->written, archive->members->len);
        g_ptr_array_add(members, member);
    }
    FOR_EACH (const Unpacked, unpacked, archive->markers)
        g_ptr_array_add(file->markers, new_member(pool, archive, unpacked->name));
    return members;
}
