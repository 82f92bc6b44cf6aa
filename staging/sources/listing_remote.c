/* Finds objects in S3, and files on the web. One download of each is kept, so all passes see the same bytes. */
#include "core/address.h"
#include "drivers/download.h"
#include "staging/content/zip.h"
#include "staging/sources/listing.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    Content base;
    S3 *s3;
    const S3Object *object;
    Stash *stash;
    gboolean is_fetched;
    Span span;
} Download;

static gboolean locate(Content *content, G_GNUC_UNUSED Pool *pool, Span *span, GError **error)
{
    Download *download = (Download *)content;
    const gint64 start = download->stash->size;
    if (!download->is_fetched) {
        download->is_fetched = s3_download(download->s3, download->object, download->stash, error);
        download->span = span_since(download->stash, start);
    }
    *span = download->span;
    return download->is_fetched;
}

/* A server gives each copy a new time, so no time could tell a copy from a delivery: the present one stands in. */
static SourceFile *new_file(const Listing *listing, const char *address, gint64 size, const char *version)
{
    Pool *pool = listing->pool;
    const gint64 now = g_get_real_time();
    Download *download = POOL_NEW(pool, Download, 1);
    SourceFile *file = POOL_NEW(pool, SourceFile, 1);
    *download = (Download){{.shown = address, .locate = locate}, listing->s3, .stash = listing->stash};
    *file =
        (SourceFile){.path = address,
                     .shown = address,
                     .content = &download->base,
                     .is_remote = TRUE,
                     .size = size,
                     .stamp = pool_printf(pool, "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT ".%06" G_GINT64_FORMAT " %s",
                                          size, now / G_USEC_PER_SEC, now % G_USEC_PER_SEC,
                                          *version ? pool_take(pool, g_uri_escape_string(version, "\"", FALSE)) : "?"),
                     .is_settled = *version != '\0',
                     .inode = "-"};
    return file;
}

static void add_object(const Listing *listing, const S3Object *object, GPtrArray *files)
{
    SourceFile *file = new_file(listing, object->address, object->size, object->tag);
    ((Download *)file->content)->object = object;
    g_ptr_array_add(files, file);
}

static gboolean is_folder(const S3Object *object)
{
    return g_str_has_suffix(object->address, "/");
}

static const GPtrArray *list(const Listing *listing, const char *prefix, gboolean is_deep)
{
    const Sql *sql = listing->load->sql;
    const GPtrArray *objects = sql_ok(sql) ? s3_list(listing->s3, listing->pool, prefix, is_deep, sql->error) : NULL;
    return objects ? objects : pool_array(listing->pool);
}

/* A folder is there only while something is in it. */
static Found find_in_folder(const Listing *listing, const char *folder)
{
    const GPtrArray *objects = list(listing, folder, FALSE);
    const Found found = {objects->len > 0 ? pool_array(listing->pool) : NULL, TRUE};
    FOR_EACH (const S3Object, object, objects)
        if (!is_folder(object) && !path_is_litter(object->address))
            add_object(listing, object, found.files);
    return found;
}

static Found find_one(const Listing *listing, const S3Object *object)
{
    const Found found = {pool_array(listing->pool), FALSE};
    add_object(listing, object, found.files);
    return found;
}

/* Whether there is the folder that a glob starts in. */
static gboolean has_folder(const Listing *listing, const char *glob, const GPtrArray *objects)
{
    const int length = (int)((const char *)memrchr(glob, '/', strcspn(glob, WILDCARDS)) + 1 - glob);
    const char *folder = pool_printf(listing->pool, "%.*s", length, glob);
    const gboolean is_bucket = strchr(folder + strlen("s3://"), '/')[1] == '\0';
    return objects->len > 0 || is_bucket || (!strchr(WILDCARDS, glob[length]) && list(listing, folder, FALSE)->len > 0);
}

static Found find_among(const Listing *listing, const char *item, const GPtrArray *objects)
{
    const char *folder = pool_printf(listing->pool, "%s/", item);
    /* Some programs leave an empty object in the name of a folder. */
    FOR_EACH (const S3Object, object, objects)
        if (g_str_has_prefix(object->address, folder))
            return find_in_folder(listing, folder);
    FOR_EACH (const S3Object, object, objects)
        if (g_str_equal(object->address, item))
            return find_one(listing, object);
    const Found found = {
        strpbrk(item, WILDCARDS) && has_folder(listing, item, objects) ? pool_array(listing->pool) : NULL, FALSE};
    FOR_EACH (const S3Object, object, objects)
        if (found.files && !is_folder(object) && fnmatch(item, object->address, FNM_PATHNAME | FNM_PERIOD) == 0 &&
            !path_is_matched_litter(object->address))
            add_object(listing, object, found.files);
    return found;
}

Found objects_find(Listing *listing, const char *written)
{
    const Sql *sql = listing->load->sql;
    Pool *pool = listing->pool;
    const char *place = written + strlen("s3://");
    const char *item = pool_printf(pool, "s3://%s%s", place, strchr(place, '/') ? "" : "/");
    if (!listing->s3 && !(listing->s3 = s3_new(pool, sql->error)))
        return (Found){0};
    if (g_str_has_suffix(item, "/"))
        return strpbrk(item, WILDCARDS) ? objects_find(listing, pool_printf(pool, "%s*", item))
                                        : find_in_folder(listing, item);
    const char *wildcard = item + strcspn(item, WILDCARDS);
    const GPtrArray *objects =
        list(listing, pool_printf(pool, "%.*s", (int)(wildcard - item), item), strchr(wildcard, '/') != NULL);
    const S3Object *unlisted =
        error_is(*sql->error, ERROR_FAILED) && !*wildcard ? s3_describe(listing->s3, pool, item) : NULL;
    if (!unlisted)
        return find_among(listing, item, objects);
    g_clear_error(sql->error);
    return find_one(listing, unlisted);
}

GPtrArray *objects_markers(const Listing *listing, const char *folder)
{
    const GPtrArray *objects = list(listing, pool_printf(listing->pool, "%s/_", folder), FALSE);
    GPtrArray *markers = pool_array(listing->pool);
    FOR_EACH (const S3Object, object, objects)
        add_object(listing, object, markers);
    return markers;
}

/* The ledger's name for it. It must not change with a password that happens to be a word of the address. */
static const char *name_on_web(const Listing *listing, const char *item)
{
    Pool *pool = listing->pool;
    const Files *files = &listing->source->files;
    const GPtrArray *items = address_split(pool, files->path);
    const GPtrArray *masked = address_split(pool, files->masked_path ? files->masked_path : files->path);
    for (guint i = 0; masked->len == items->len && i < items->len; i++)
        if (g_str_equal(items->pdata[i], item) && address_kind(masked->pdata[i]) == ADDRESS_WEB)
            return address_of_web(pool, masked->pdata[i]).shown;
    return pool_take(pool, text_scrub(address_of_web(pool, item).shown));
}

/* Servers' times and tags are often only good to the second, so the content alone tells whether it has changed. */
Found web_find(const Listing *listing, const char *item)
{
    Pool *pool = listing->pool;
    const WebAddress address = address_of_web(pool, item);
    const char *shown = name_on_web(listing, item);
    const FileFormat format = path_format_under(&listing->source->files, shown);
    const gint64 start = listing->stash->size;
    char mark[sizeof ZIP_MARK] = "";
    if (!download_file(address.url, shown, format_has_lines(format), listing->stash, listing->load->sql->error))
        return (Found){0};
    const Found found = {pool_array(pool), FALSE};
    SourceFile *file = new_file(listing, shown, listing->stash->size - start, "");
    Download *download = (Download *)file->content;
    download->span = span_since(listing->stash, start);
    download->is_fetched = TRUE;
    file->is_nameless_archive = address.members && format != FORMAT_XLSX && file->size >= (gint64)strlen(ZIP_MARK) &&
                                stash_read(listing->stash, start, mark, strlen(ZIP_MARK), listing->load->sql->error) &&
                                g_str_equal(mark, ZIP_MARK);
    g_ptr_array_add(found.files, file);
    return found;
}
