/* The file ledger. It only grows: a path's latest entry tells what was loaded from it. */
#include "staging/formats/text_file.h"
#include "staging/sources/files.h"
#include "warehouse/writes/merge.h"

#include <string.h>
#include <xxhash.h>

enum { HASH_READ_BYTES = 256 * 1024 };
enum { AT_ENTRY, AT_FILE, AT_PATH, AT_HASH, AT_STAMP, AT_RUN, AT_AS_OF };
/* The parts of a stored stamp. */
enum { STAMP_SIZE, STAMP_WRITTEN, STAMP_CHANGED, STAMP_INODE };

typedef struct {
    gint64 file;
    const char *path, *hash, *stamp, *run;
    gint64 since; /* the entry by which the path came to hold this file */
} Entry;

struct Ledger {
    const Load *load;
    GPtrArray *entries;
    GHashTable *by_path, *by_file; /* the latest Entry of each */
    GHashTable *by_content;
    GHashTable *originals; /* by file: the Entry of the path that has held it longest, of those that are there */
    gint64 last_entry, last_file;
    GPtrArray *noted; /* files that get a new entry */
    GPtrArray *lost_runs;
};

static const char *stamp_part(Pool *pool, const char *stamp, guint part)
{
    g_auto(GStrv) parts = g_strsplit(stamp ? stamp : "", " ", -1);
    return part < g_strv_length(parts) ? pool_copy(pool, parts[part]) : "";
}

/* What makes a file the same one under another name. A dated snapshot is another one under another date. */
static const char *content_key(const Ledger *ledger, const Entry *entry, const char *as_of)
{
    Pool *pool = ledger->load->sql->pool;
    return pool_printf(pool, "%s %s %s", entry->hash, stamp_part(pool, entry->stamp, STAMP_WRITTEN),
                       ledger->load->step->source.files.dated ? as_of : "");
}

static GHashTable *index_new(Pool *pool, GHashFunc hash, GEqualFunc equal)
{
    return pool_own(pool, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

Ledger *ledger_read(const Load *load, const Table *table)
{
    Sql *sql = sql_scope(load->sql);
    Pool *pool = sql->pool;
    Ledger *ledger = POOL_NEW(pool, Ledger, 1);
    *ledger = (Ledger){.load = load,
                       .entries = pool_array(pool),
                       .by_path = index_new(pool, g_str_hash, g_str_equal),
                       .by_file = index_new(pool, g_int64_hash, g_int64_equal),
                       .by_content = index_new(pool, g_str_hash, g_str_equal),
                       .originals = index_new(pool, g_int64_hash, g_int64_equal),
                       .noted = pool_array(pool),
                       .lost_runs = pool_array(pool)};
    if (!table)
        return ledger;
    sql_set_integer(sql, "id", table->id);
    const GPtrArray *rows = sql_rows(sql, "SELECT entry, file, path, hash, stamp, run, as_of FROM {starload_files}\n"
                                          "WHERE table_id = {id} ORDER BY entry");
    FOR_EACH (SqlRow, row, rows) {
        Entry *entry = POOL_NEW(pool, Entry, 1);
        const Entry *earlier = g_hash_table_lookup(ledger->by_path, row[AT_PATH]);
        *entry = (Entry){text_integer(row[AT_FILE]), row[AT_PATH], row[AT_HASH], row[AT_STAMP], row[AT_RUN], 0};
        entry->since = earlier && earlier->file == entry->file ? earlier->since : text_integer(row[AT_ENTRY]);
        g_ptr_array_add(ledger->entries, entry);
        g_hash_table_insert(ledger->by_path, (gpointer)entry->path, entry);
        g_hash_table_insert(ledger->by_file, &entry->file, entry);
        g_hash_table_insert(ledger->by_content, (gpointer)content_key(ledger, entry, row[AT_AS_OF]), entry);
        ledger->last_entry = text_integer(row[AT_ENTRY]);
        ledger->last_file = MAX(ledger->last_file, entry->file);
    }
    return ledger;
}

gboolean ledger_is_empty(const Ledger *ledger)
{
    return ledger->entries->len == 0;
}

/* Relative to a warehouse that is a file, so that the two can be moved together. */
static const char *ledger_path(const Sql *sql, const SourceFile *file)
{
    const char *folder = warehouse_folder(sql->warehouse), *path = file->path;
    if (folder && g_str_has_prefix(path, folder) && path[strlen(folder)] == '/')
        path += strlen(folder) + 1;
    return g_utf8_validate(path, -1, NULL) ? path : pool_take(sql->pool, g_strescape(path, NULL));
}

static const char *hash_content(const Sql *sql, const SourceFile *file)
{
    g_autoptr(Pool) pool = pool_new();
    g_autofree char *bytes = g_malloc(HASH_READ_BYTES);
    gzFile packed = sql_ok(sql) ? gzip_open(pool, file->path, file->shown, sql->error) : NULL;
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    for (gssize count; packed && (count = gzip_read(packed, file->shown, bytes, HASH_READ_BYTES, sql->error)) > 0;)
        XXH3_128bits_update(state, bytes, (size_t)count);
    const XXH128_hash_t hash = XXH3_128bits_digest(state);
    XXH3_freeState(state);
    return pool_printf(sql->pool, "%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64, hash.low64);
}

static const char *as_of_text(const Ledger *ledger, const SourceFile *file)
{
    return instant_text(ledger->load->sql->pool, file->dated == NO_INSTANT ? ledger->load->as_of : file->dated);
}

static const Entry *own_entry(const Ledger *ledger, const SourceFile *file)
{
    return g_hash_table_lookup(ledger->by_path, ledger_path(ledger->load->sql, file));
}

static const char *key_of(const Ledger *ledger, const SourceFile *file)
{
    return content_key(ledger, &(Entry){.hash = file->hash, .stamp = file->stamp}, as_of_text(ledger, file));
}

static void find_originals(Ledger *ledger, const GPtrArray *files)
{
    FOR_EACH (const SourceFile, file, files) {
        const Entry *own = own_entry(ledger, file);
        const Entry *other = own ? g_hash_table_lookup(ledger->originals, &own->file) : NULL;
        if (own && (!other || own->since < other->since))
            g_hash_table_insert(ledger->originals, (gpointer)&own->file, (gpointer)own);
    }
}

/* What happens to a copy does not change the file. */
static gboolean is_original(const Ledger *ledger, const Entry *own)
{
    return own && g_hash_table_lookup(ledger->originals, &own->file) == own;
}

static gboolean is_latest(const Ledger *ledger, gint64 id, const char *hash)
{
    return g_strcmp0(((const Entry *)g_hash_table_lookup(ledger->by_file, &id))->hash, hash) == 0;
}

/* Sets `was_loaded` if the file's content has been loaded as this file's. A file that has been put back to an earlier
 * version has changed again. */
static void recognize(Ledger *ledger, SourceFile *file)
{
    const Sql *sql = ledger->load->sql;
    const Entry *own = own_entry(ledger, file);
    const gboolean is_untouched = own && own->stamp && g_str_has_prefix(own->stamp, file->stamp);
    file->hash = is_untouched ? own->hash : hash_content(sql, file);
    const gboolean is_own = own && g_strcmp0(own->hash, file->hash) == 0;
    const Entry *known = is_own ? own : g_hash_table_lookup(ledger->by_content, key_of(ledger, file));
    if (!known)
        return;
    const gboolean is_outdated = !is_latest(ledger, known->file, file->hash);
    const gboolean is_put_back = !is_own && is_outdated && is_original(ledger, own) && known->file == own->file;
    if (is_put_back && ledger->load->step->on_changed != CHANGED_ADD)
        return;
    file->id = known->file;
    file->loaded_by = text_integer(known->run);
    file->was_loaded = TRUE;
    if (!is_untouched && (file->is_settled || !is_own) && !is_outdated)
        g_ptr_array_add(ledger->noted, file);
}

/* Whether what was loaded from this entry's path has been renamed, so that another file has the name now. */
static gboolean has_moved(const Ledger *ledger, const Entry *entry, const GPtrArray *files)
{
    const char *inode = stamp_part(ledger->load->sql->pool, entry->stamp, STAMP_INODE);
    FOR_EACH (const SourceFile, file, files)
        if (file->was_loaded && file->id == entry->file && g_str_equal(file->inode, inode))
            return TRUE;
    return FALSE;
}

/* For a file whose content is new to the ledger. An `append` table's rows keep their file's id under any `changed`. */
static void admit(Ledger *ledger, SourceFile *file, const GPtrArray *files)
{
    const Step *step = ledger->load->step;
    const Entry *own = own_entry(ledger, file);
    g_ptr_array_add(ledger->noted, file);
    file->has_changed = file->was_loaded = is_original(ledger, own) && !has_moved(ledger, own, files) &&
                                           (step->on_changed != CHANGED_ADD || step->mode == MODE_APPEND);
    file->id = file->has_changed ? own->file : ++ledger->last_file;
    Entry *entry = POOL_NEW(ledger->load->sql->pool, Entry, 1);
    *entry = (Entry){.file = file->id, .hash = file->hash};
    g_hash_table_insert(ledger->by_file, &entry->file, entry);
}

/* A copy is given its time after it is written. Two files that were merely written in one tick are two deliveries. */
static gboolean has_given_time(Pool *pool, const SourceFile *file)
{
    return !g_str_equal(stamp_part(pool, file->stamp, STAMP_WRITTEN), stamp_part(pool, file->stamp, STAMP_CHANGED));
}

/* Of files that come together with one content and time: one whose name is known, or else the one made first. */
static gboolean is_source_of(const Ledger *ledger, const SourceFile *file, const SourceFile *twin)
{
    Pool *pool = ledger->load->sql->pool;
    const gboolean is_known = is_original(ledger, own_entry(ledger, file));
    if (is_known != is_original(ledger, own_entry(ledger, twin)))
        return is_known;
    if (has_given_time(pool, file) != has_given_time(pool, twin))
        return has_given_time(pool, twin);
    return strcmp(stamp_part(pool, file->stamp, STAMP_CHANGED), stamp_part(pool, twin->stamp, STAMP_CHANGED)) < 0;
}

/* A copy is no delivery, whether it comes with its file or a night later. */
static void admit_unknown(Ledger *ledger, const GPtrArray *files)
{
    Pool *pool = ledger->load->sql->pool;
    GHashTable *sources = index_new(pool, g_str_hash, g_str_equal);
    GPtrArray *unknown = pool_array(pool), *copies = pool_array(pool);
    FOR_EACH (SourceFile, file, files)
        if (!file->was_loaded)
            g_ptr_array_add(unknown, file);
    FOR_EACH (SourceFile, file, unknown) {
        const SourceFile *twin = g_hash_table_lookup(sources, key_of(ledger, file));
        if (!twin || is_source_of(ledger, file, twin))
            g_hash_table_insert(sources, (gpointer)key_of(ledger, file), file);
    }
    FOR_EACH (SourceFile, file, unknown) {
        if (g_hash_table_lookup(sources, key_of(ledger, file)) != file && has_given_time(pool, file) &&
            !is_original(ledger, own_entry(ledger, file)))
            g_ptr_array_add(copies, file);
        else
            admit(ledger, file, files);
    }
    FOR_EACH (SourceFile, copy, copies) {
        copy->id = ((const SourceFile *)g_hash_table_lookup(sources, key_of(ledger, copy)))->id;
        copy->was_loaded = copy->is_spare = TRUE;
        g_ptr_array_add(ledger->noted, copy);
    }
}

void ledger_look_up(Ledger *ledger, const GPtrArray *files)
{
    find_originals(ledger, files);
    FOR_EACH (SourceFile, file, files)
        recognize(ledger, file);
    admit_unknown(ledger, files);
    FOR_EACH (SourceFile, file, files)
        file->is_spare |= !is_latest(ledger, file->id, file->hash);
}

/* Files get their ids as they are first loaded. */
static int by_id(gconstpointer a, gconstpointer b)
{
    const gint64 first = (*(SourceFile *const *)a)->id, second = (*(SourceFile *const *)b)->id;
    return (first > second) - (first < second);
}

static gboolean is_fresh(const SourceFile *file)
{
    return !file->was_loaded || file->has_changed;
}

/* The files of one time are one snapshot, and are read together. */
static GPtrArray *select_once(const Ledger *ledger, const GPtrArray *files)
{
    g_autoptr(GHashTable) fresh_times = g_hash_table_new(g_int64_hash, g_int64_equal);
    GPtrArray *selected = pool_array(ledger->load->sql->pool);
    FOR_EACH (SourceFile, file, files)
        if (file->dated != NO_INSTANT && is_fresh(file))
            g_hash_table_add(fresh_times, &file->dated);
    FOR_EACH (SourceFile, file, files)
        if (is_fresh(file) || (!file->is_spare && g_hash_table_contains(fresh_times, &file->dated)))
            g_ptr_array_add(selected, file);
    return selected;
}

/* An unchanged file must not overrule anything later. A changed one is judged by the later files as they are now. */
static void find_lost_successors(const Ledger *ledger, const GPtrArray *selected)
{
    g_autoptr(GHashTable) read = g_hash_table_new(g_int64_hash, g_int64_equal);
    const Entry *gone = NULL, *outdated = NULL;
    const char *last_run = NULL;
    FOR_EACH (SourceFile, file, selected)
        g_hash_table_insert(read, &file->id, file);
    FOR_EACH (const Entry, entry, ledger->entries) {
        const SourceFile *file = g_hash_table_lookup(read, &entry->file);
        if (entry->file <= ((const SourceFile *)selected->pdata[0])->id ||
            (file && g_str_equal(file->hash, entry->hash)))
            continue;
        outdated = outdated && outdated->file > entry->file ? outdated : entry;
        if (file)
            continue;
        gone = gone && gone->file > entry->file ? gone : entry;
        if (g_strcmp0(entry->run, last_run) != 0)
            array_add(ledger->lost_runs, entry->run);
        last_run = entry->run;
    }
    FOR_EACH (SourceFile, file, selected) {
        const Entry *lost = file->has_changed ? gone : outdated;
        file->precedes_gone = file->was_loaded && gone && gone->file > file->id;
        file->lost_successor = file->was_loaded && lost && lost->file > file->id ? lost->path : NULL;
    }
}

GPtrArray *ledger_select(Ledger *ledger, const GPtrArray *files, gint64 again_from)
{
    const Load *load = ledger->load;
    if (load->step->mode == MODE_APPEND || load->step->source.files.dated)
        return select_once(ledger, files);
    GPtrArray *selected = pool_array(load->sql->pool);
    FOR_EACH (const SourceFile, file, files)
        again_from = file->has_changed ? MIN(again_from, file->id) : again_from;
    FOR_EACH (SourceFile, file, files)
        if (is_fresh(file) || (!file->is_spare && file->id >= again_from))
            g_ptr_array_add(selected, file);
    g_ptr_array_sort(selected, by_id);
    if (selected->len > 0 && load->extent != EXTENT_FULL)
        find_lost_successors(ledger, selected);
    return selected;
}

const char *ledger_lost_runs(const Ledger *ledger)
{
    return text_join(ledger->load->sql->pool, ledger->lost_runs, ", ");
}

/* Until a file has settled, a further write may leave its stamp as it is. */
static const char *stored_stamp(Pool *pool, const SourceFile *file)
{
    return pool_printf(pool, "%s %s %s %s", stamp_part(pool, file->stamp, STAMP_SIZE),
                       stamp_part(pool, file->stamp, STAMP_WRITTEN),
                       file->is_settled ? stamp_part(pool, file->stamp, STAMP_CHANGED) : "-", file->inode);
}

void ledger_save(const Ledger *ledger, const Table *table)
{
    const Load *load = ledger->load;
    const Sql *sql = load->sql;
    const Table *state = state_table(sql->pool, STATE_FILES);
    Spool *entries = spool_new(sql->pool, state->columns->len);
    gint64 entry = ledger->last_entry;
    FOR_EACH (const SourceFile, file, ledger->noted) {
        const Value row[] = {value_of_integer(table->id),
                             value_of_integer(++entry),
                             value_of_integer(file->id),
                             value_of_text(ledger_path(sql, file)),
                             value_of_text(file->hash),
                             value_of_text(stored_stamp(sql->pool, file)),
                             value_of_integer(load->catalog->run),
                             value_of_text(as_of_text(ledger, file))};
        if (sql_ok(sql))
            spool_add(entries, row, sql->error);
    }
    rows_append(sql, state, entries);
}
