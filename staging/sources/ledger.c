/* The file ledger. It only grows: a path's latest entry tells what was loaded from it. */
#include "staging/formats/text_file.h"
#include "staging/sources/files.h"
#include "warehouse/writes/merge.h"

#include <string.h>
#include <xxhash.h>

enum { HASH_READ_BYTES = 256 * 1024 };
enum { AT_ENTRY, AT_FILE, AT_PATH, AT_HASH, AT_STAMP };

struct Ledger {
    const Load *load;
    GHashTable *latest; /* from a path to its row */
    gint64 last_entry, last_file;
    GPtrArray *noted; /* files that get a new entry */
};

Ledger *ledger_read(const Load *load, const Table *table)
{
    Sql *sql = sql_scope(load->sql);
    Ledger *ledger = POOL_NEW(sql->pool, Ledger, 1);
    ledger->load = load;
    ledger->noted = pool_array(sql->pool);
    ledger->latest = pool_own(sql->pool, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
    if (!table)
        return ledger;
    sql_set_integer(sql, "id", table->id);
    const GPtrArray *rows = sql_rows(
        sql, "SELECT entry, file, path, hash, stamp FROM {starload_files} WHERE table_id = {id} ORDER BY entry");
    FOR_EACH (SqlRow, row, rows) {
        g_hash_table_insert(ledger->latest, (gpointer)row[AT_PATH], row);
        ledger->last_entry = text_integer(row[AT_ENTRY]);
        ledger->last_file = MAX(ledger->last_file, text_integer(row[AT_FILE]));
    }
    return ledger;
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

static void look_up(Ledger *ledger, SourceFile *file)
{
    const Sql *sql = ledger->load->sql;
    SqlRow *entry = g_hash_table_lookup(ledger->latest, ledger_path(sql, file));
    file->was_loaded = entry != NULL;
    file->id = entry ? text_integer(entry[AT_FILE]) : ++ledger->last_file;
    if (entry && g_strcmp0(entry[AT_STAMP], file->stamp) == 0)
        return;
    file->hash = hash_content(sql, file);
    file->has_changed = entry && g_strcmp0(entry[AT_HASH], file->hash) != 0;
    if (!entry || file->has_changed || file->is_settled)
        g_ptr_array_add(ledger->noted, file);
}

/* Files get their ids as they are first loaded. */
static int by_id(gconstpointer a, gconstpointer b)
{
    const gint64 first = (*(SourceFile *const *)a)->id, second = (*(SourceFile *const *)b)->id;
    return (first > second) - (first < second);
}

GPtrArray *ledger_select(Ledger *ledger, const GPtrArray *files)
{
    const Load *load = ledger->load;
    const gboolean takes_all = load->full && load->step->mode != MODE_APPEND && !load->step->source.files.dated;
    g_autoptr(GHashTable) fresh_times = g_hash_table_new(g_int64_hash, g_int64_equal);
    FOR_EACH (SourceFile, file, files) {
        look_up(ledger, file);
        if (file->dated != NO_INSTANT && (!file->was_loaded || file->has_changed))
            g_hash_table_add(fresh_times, &file->dated);
    }
    /* The files of one time are one snapshot, and are read together. */
    GPtrArray *selected = pool_array(load->sql->pool);
    FOR_EACH (SourceFile, file, files)
        if (takes_all || !file->was_loaded || file->has_changed || g_hash_table_contains(fresh_times, &file->dated))
            g_ptr_array_add(selected, file);
    if (takes_all)
        g_ptr_array_sort(selected, by_id);
    return selected;
}

void ledger_save(const Ledger *ledger, const Table *table)
{
    const Load *load = ledger->load;
    const Sql *sql = load->sql;
    const Table *state = state_table(sql->pool, STATE_FILES);
    Spool *entries = spool_new(sql->pool, state->columns->len);
    gint64 entry = ledger->last_entry;
    FOR_EACH (const SourceFile, file, ledger->noted) {
        const Value row[] = {
            value_of_integer(table->id),
            value_of_integer(++entry),
            value_of_integer(file->id),
            value_of_text(ledger_path(sql, file)),
            value_of_text(file->hash),
            value_of_text(file->is_settled ? file->stamp : NULL),
            value_of_integer(load->catalog->run),
            value_of_text(instant_text(sql->pool, file->dated == NO_INSTANT ? load->as_of : file->dated))};
        if (sql_ok(sql))
            spool_add(entries, row, sql->error);
    }
    rows_append(sql, state, entries);
}
