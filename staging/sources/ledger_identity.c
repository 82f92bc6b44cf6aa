/* Tells which loaded file, if any, a file is: by its path, or by its content and time under another. */
#include "core/address.h"
#include "staging/sources/ledger.h"

#include <string.h>
#include <xxhash.h>

enum { HASH_READ_BYTES = 256 * 1024 };

static const char *hash_content(const Sql *sql, const SourceFile *file)
{
    g_autoptr(Pool) pool = pool_new();
    g_autofree char *bytes = g_malloc(HASH_READ_BYTES);
    Stream *stream = sql_ok(sql) ? content_open(file->content, pool, sql->error) : NULL;
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    for (gssize count; stream && (count = stream_read(stream, bytes, HASH_READ_BYTES, sql->error)) > 0;)
        XXH3_128bits_update(state, bytes, (size_t)count);
    const XXH128_hash_t hash = XXH3_128bits_digest(state);
    XXH3_freeState(state);
    return pool_printf(sql->pool, "%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64, hash.low64);
}

static void find_originals(Ledger *ledger, const GPtrArray *files)
{
    FOR_EACH (const SourceFile, file, files) {
        const Entry *own = ledger_entry_of(ledger, file);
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

/* A file on the web has no time to tell a new delivery from an earlier day's that is asked for again. */
static const Entry *find_appended(const Ledger *ledger, const SourceFile *file)
{
    if (address_kind(file->path) == ADDRESS_WEB && ledger->source->on_changed == CHANGED_ADD &&
        ledger->load->step->mode == MODE_APPEND)
        FOR_EACH (const Entry, entry, ledger->entries)
            if (g_strcmp0(entry->hash, file->hash) == 0 && g_str_equal(entry->path, file->path))
                return entry;
    return NULL;
}

/* Sets `was_loaded` if the file's content has been loaded as this file's. A file that has been put back to an earlier
 * version has changed again. */
static void recognize(Ledger *ledger, SourceFile *file)
{
    const Sql *sql = ledger->load->sql;
    const Entry *own = ledger_entry_of(ledger, file);
    const gboolean is_untouched = ledger_is_untouched(own, file);
    file->hash = is_untouched ? own->hash : hash_content(sql, file);
    const gboolean is_own = own && g_strcmp0(own->hash, file->hash) == 0;
    const Entry *known = is_own ? own : g_hash_table_lookup(ledger->by_content, ledger_content_of(ledger, file).text);
    if (!known && !(known = find_appended(ledger, file)))
        return;
    const gboolean is_outdated = !is_latest(ledger, known->file, file->hash);
    const gboolean is_put_back = !is_own && is_outdated && is_original(ledger, own) && known->file == own->file;
    if (is_put_back && ledger->source->on_changed != CHANGED_ADD)
        return;
    file->id = known->file;
    file->loaded_by = text_integer(known->first_run);
    file->was_loaded = TRUE;
    file->came_tonight = g_strcmp0(known->first_as_of, instant_text(sql->pool, ledger->load->as_of)) == 0;
    if (!is_untouched && (file->is_settled || !is_own) && !is_outdated)
        g_ptr_array_add(ledger->noted, file);
}

/* Whether what was loaded from this entry's path has been renamed, so that another file has the name now. */
static gboolean has_moved(const Ledger *ledger, const Entry *entry, const GPtrArray *files)
{
    const char *inode = ledger_stamp_part(ledger->load->sql->pool, entry->stamp, STAMP_INODE);
    FOR_EACH (const SourceFile, file, files)
        if (file->was_loaded && file->id == entry->file && g_str_equal(file->inode, inode))
            return TRUE;
    return FALSE;
}

/* For a file whose content is new to the ledger. An `append` table's rows keep their file's id under any `changed`. */
static void admit(Ledger *ledger, SourceFile *file, const GPtrArray *files)
{
    const Step *step = ledger->load->step;
    const Entry *own = ledger_entry_of(ledger, file);
    g_ptr_array_add(ledger->noted, file);
    file->has_changed = file->was_loaded = is_original(ledger, own) && !has_moved(ledger, own, files) &&
                                           (ledger->source->on_changed != CHANGED_ADD || step->mode == MODE_APPEND);
    file->id = file->has_changed ? own->file : ++ledger->shared->last_file;
    Entry *entry = POOL_NEW(ledger->load->sql->pool, Entry, 1);
    *entry = (Entry){.file = file->id, .hash = file->hash};
    g_hash_table_insert(ledger->by_file, &entry->file, entry);
}

/* A copy is given its time after it is written. Two files that were merely written in one tick are two deliveries. */
static gboolean has_given_time(const Ledger *ledger, const SourceFile *file)
{
    return file->has_given_time || (file->archive && ledger_content_of(ledger, file).has_twin);
}

/* Of files that come together with one content and time: one whose name is known, or else the one made first. */
static gboolean is_source_of(const Ledger *ledger, const SourceFile *file, const SourceFile *twin)
{
    Pool *pool = ledger->load->sql->pool;
    const gboolean is_known = is_original(ledger, ledger_entry_of(ledger, file));
    if (is_known != is_original(ledger, ledger_entry_of(ledger, twin)))
        return is_known;
    if (has_given_time(ledger, file) != has_given_time(ledger, twin))
        return has_given_time(ledger, twin);
    return strcmp(ledger_stamp_part(pool, file->stamp, STAMP_CHANGED),
                  ledger_stamp_part(pool, twin->stamp, STAMP_CHANGED)) < 0;
}

/* A copy is no delivery, whether it comes with its file or a night later. */
static void admit_unknown(Ledger *ledger, const GPtrArray *files)
{
    Pool *pool = ledger->load->sql->pool;
    GHashTable *sources = pool_hash_table(pool, g_str_hash, g_str_equal);
    GPtrArray *unknown = pool_array(pool), *copies = pool_array(pool);
    FOR_EACH (SourceFile, file, files)
        if (!file->was_loaded)
            g_ptr_array_add(unknown, file);
    FOR_EACH (SourceFile, file, unknown) {
        const SourceFile *twin = g_hash_table_lookup(sources, ledger_content_of(ledger, file).text);
        if (!twin || is_source_of(ledger, file, twin))
            g_hash_table_insert(sources, (gpointer)ledger_content_of(ledger, file).text, file);
    }
    FOR_EACH (SourceFile, file, unknown) {
        if (g_hash_table_lookup(sources, ledger_content_of(ledger, file).text) != file &&
            has_given_time(ledger, file) && !is_original(ledger, ledger_entry_of(ledger, file)))
            g_ptr_array_add(copies, file);
        else
            admit(ledger, file, files);
    }
    FOR_EACH (SourceFile, copy, copies) {
        copy->id = ((const SourceFile *)g_hash_table_lookup(sources, ledger_content_of(ledger, copy).text))->id;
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
    FOR_EACH (SourceFile, file, files) {
        file->is_spare |= !is_latest(ledger, file->id, file->hash);
        const char *path = ledger_path(ledger, file);
        if (!g_hash_table_contains(ledger->shared->claimed, path))
            g_hash_table_insert(ledger->shared->claimed, (gpointer)path, (gpointer)ledger->source);
    }
}
