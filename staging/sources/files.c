/* Finds a source's files. */
#include "core/address.h"
#include "core/time_format.h"
#include "staging/sources/listing.h"

#include <string.h>

typedef struct {
    SourceFile *file;
    GPtrArray *patterns; /* of an archive's members that are asked for */
} Candidate;

typedef struct {
    Listing listing;
    GPtrArray *candidates;
    GHashTable *by_path;
} Search;

static FileFormat format_of(const Load *load, const SourceFile *file)
{
    const Files *files = &file->source->files;
    if (path_is_archive(file->path) && !files->passes_over_others)
        sql_fail(load->sql, "%s is an archive within an archive; unpack the outer one first", file->shown);
    const FileFormat format = path_format_under(files, file->path);
    if (format != FORMAT_BY_EXTENSION)
        return format;
    if (files->passes_over_others)
        LOAD_WARN(load, "%s is not named as a CSV, JSON, XML, Excel or Parquet file, and is left out", file->shown);
    else if (g_regex_match_simple("\\.(xls|xlsb|ods)$", file->path, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        sql_fail(load->sql,
                 "%s is in a format that cannot be read; save it as .xlsx, or narrow the path to leave it out",
                 file->shown);
    else
        sql_fail(load->sql,
                 "the name of %s does not tell its format; add format=\"csv\", json, xml, xlsx, fixed or parquet to "
                 "<files>, or narrow its path to leave the file out%s",
                 file->shown, file->archive ? ", as in a.zip/*.csv" : "");
    return FORMAT_BY_EXTENSION;
}

/* Either a file in an archive has the date in its name, or the archive has. */
static Instant date_of(const Load *load, const SourceFile *file)
{
    const Source *source = file->source;
    const TimeFormat format = {source->files.dated, source->zone, .is_of_names = TRUE};
    Moment moment;
    if (!source->files.dated)
        return NO_INSTANT;
    if (time_format_read(&format, slice_of(path_name(file->path)), &moment) ||
        (file->archive && time_format_read(&format, slice_of(path_name(file->archive->path)), &moment)))
        return moment_instant(&moment, source->zone);
    sql_fail(load->sql, "the name of %s does not fit as-of=\"%s\"; rename the file, or narrow the path to leave it out",
             file->shown, source->files.dated);
    return NO_INSTANT;
}

static void add_candidate(const Search *search, SourceFile *file, const char *members)
{
    Pool *pool = search->listing.pool;
    Candidate *candidate = g_hash_table_lookup(search->by_path, file->path);
    if (!candidate) {
        candidate = POOL_NEW(pool, Candidate, 1);
        *candidate = (Candidate){file, pool_array(pool)};
        file->source = search->listing.source;
        g_ptr_array_add(search->candidates, candidate);
        g_hash_table_insert(search->by_path, (gpointer)file->path, candidate);
    }
    array_add(candidate->patterns, members);
}

static Found find(Search *search, const char *item)
{
    if (!sql_ok(search->listing.load->sql))
        return (Found){0};
    return address_kind(item) == ADDRESS_S3 ? objects_find(&search->listing, item) : local_find(&search->listing, item);
}

/* The ledger keeps no query, so it could not tell two such files apart. */
static void add_from_web(const Search *search, const char *item)
{
    const Listing *listing = &search->listing;
    const Found found = web_find(listing, item);
    const char *members = address_of_web(listing->pool, item).members;
    SourceFile *file = found.files ? found.files->pdata[0] : NULL;
    if (file && g_hash_table_contains(search->by_path, file->path))
        sql_fail(listing->load->sql,
                 "the path has %s twice, if perhaps with another query; give each a <files name=\"...\"> of its own",
                 file->shown);
    if (file)
        add_candidate(search, file, members ? members : "");
}

/* What comes before the members in a.zip/x.csv; NULL if there is no such part. */
static const char *archive_in(Pool *pool, const char *item)
{
    const char *extension = strcasestr(item, ".zip/");
    return extension ? pool_take(pool, g_strndup(item, (size_t)(extension - item) + strlen(".zip"))) : NULL;
}

/* FALSE if the item names one file or folder, and that is not there. A folder too may be called a.zip. */
static gboolean add_item(Search *search, const char *item)
{
    const char *archive = archive_in(search->listing.pool, item);
    const Found around = archive ? find(search, archive) : (Found){0};
    const gboolean is_packed = around.files && around.files->len > 0 && !around.is_folder;
    const Found found = is_packed ? around : find(search, item);
    for (guint i = 0; found.files && i < found.files->len; i++)
        add_candidate(search, found.files->pdata[i], is_packed ? item + strlen(archive) + 1 : "");
    return found.files != NULL;
}

static const char *in_folder(const Listing *listing, const char *item)
{
    return address_kind(item) == ADDRESS_LOCAL ? pool_printf(listing->pool, " in %s", listing->source->files.folder)
                                               : "";
}

static void add_listed(Search *search, const char *item)
{
    const Listing *listing = &search->listing;
    const Load *load = listing->load;
    const char *archive = archive_in(listing->pool, item);
    if (address_kind(item) == ADDRESS_WEB) {
        add_from_web(search, item);
        return;
    }
    if (address_kind(item) == ADDRESS_LOCAL)
        local_check_folder(listing, archive ? archive : item);
    if (add_item(search, item) || !sql_ok(load->sql))
        return;
    const char *subject = address_kind(item) == ADDRESS_S3 && strpbrk(item, WILDCARDS) ? "the folder of " : "";
    if (source_has_ledger(load->step, listing->source))
        LOAD_WARN(load, "%s%s does not exist, so nothing is loaded from it", subject, item);
    else
        sql_fail(load->sql, "%s%s does not exist%s; put it there, or correct the path", subject, item,
                 in_folder(listing, item));
}

static void add_file(const Load *load, SourceFile *file, GPtrArray *files)
{
    file->format = format_of(load, file);
    file->dated = date_of(load, file);
    if (file->format != FORMAT_BY_EXTENSION)
        g_ptr_array_add(files, file);
}

/* Where the files together are one snapshot, a part that is lacking would pass for rows that have gone. */
static void add_members(const Listing *listing, const Candidate *archive, GPtrArray *files)
{
    const Load *load = listing->load;
    const GPtrArray *members = archive_members(listing, archive->file, archive->patterns);
    FOR_EACH (SourceFile, member, members)
        add_file(load, member, files);
    GPtrArray *lacking = pool_array(listing->pool);
    FOR_EACH (const char, pattern, archive->patterns)
        if (archive_lacks(members, pattern))
            array_add(lacking, pattern);
    if (lacking->len == 0 || !sql_ok(load->sql))
        return;
    const char *wanted = text_join(listing->pool, lacking, ", ");
    if (source_files_are_deliveries(load->step, listing->source) || listing->source->files.passes_over_others)
        LOAD_WARN(load, "%s holds no file%s%s", archive->file->shown, *wanted ? " that matches " : "", wanted);
    else
        sql_fail(load->sql, "%s holds no file%s%s; pack it again, or correct the path", archive->file->shown,
                 *wanted ? " that matches " : "", wanted);
}

static int compare_files(gconstpointer a, gconstpointer b)
{
    const SourceFile *first = *(SourceFile *const *)a, *second = *(SourceFile *const *)b;
    if (first->dated != second->dated)
        return first->dated < second->dated ? -1 : 1;
    const int order = path_compare(first->path, second->path);
    return order ? order : strcmp(first->path, second->path);
}

static GPtrArray *gather(const Search *search)
{
    const Listing *listing = &search->listing;
    const Load *load = listing->load;
    GPtrArray *files = pool_array(listing->pool);
    FOR_EACH (const Candidate, candidate, search->candidates) {
        if (sql_ok(load->sql) && (path_is_archive(candidate->file->path) || candidate->file->is_nameless_archive))
            add_members(listing, candidate, files);
        else if (sql_ok(load->sql))
            add_file(load, candidate->file, files);
    }
    g_ptr_array_sort(files, compare_files);
    return commits_sift(listing, files);
}

GPtrArray *files_list(const Load *load, const Source *source, const Ledger *ledger)
{
    Pool *pool = load->sql->pool;
    const char *list = source->files.path;
    Search search = {{load, source, pool, ledger, stash_new(pool), NULL},
                     pool_array(pool),
                     pool_hash_table(pool, g_str_hash, g_str_equal)};
    /* A path that exists as written is one path, though it may hold a comma. */
    const gboolean is_one = strchr(list, ',') && !strpbrk(list, WILDCARDS) && !strstr(list, "://") &&
                            !archive_in(pool, list) && add_item(&search, list);
    const GPtrArray *items = address_split(pool, is_one ? "" : list);
    FOR_EACH (const char, item, items)
        if (sql_ok(load->sql))
            add_listed(&search, item);
    GPtrArray *files = gather(&search);
    if (files->len == 0 && !source_has_ledger(load->step, source))
        sql_fail(load->sql, "no file matches %s%s; put the files there, or correct the path", list,
                 in_folder(&search.listing, list));
    FOR_EACH (SourceFile, file, files)
        if (sql_ok(load->sql) && !file->is_remote && !file->archive && format_has_lines(file->format))
            local_await_writer(&search.listing, file);
    return files;
}
