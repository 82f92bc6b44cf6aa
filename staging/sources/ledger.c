/* The file ledger. It only grows: a path's latest entry tells what was loaded from it. */
#include "staging/sources/ledger.h"

#include "warehouse/writes/merge.h"

enum { AT_ENTRY, AT_FILE, AT_PATH, AT_HASH, AT_STAMP, AT_RUN, AT_AS_OF };

const char *ledger_stamp_part(Pool *pool, const char *stamp, StampPart part)
{
    g_auto(GStrv) parts = g_strsplit(stamp ? stamp : "", " ", -1);
    return part < g_strv_length(parts) ? pool_copy(pool, parts[part]) : "";
}

/* What makes a file the same one under another name. A dated snapshot is another one under another date. */
static const char *content_key(const Ledger *ledger, const Entry *entry, const char *as_of)
{
    Pool *pool = ledger->load->sql->pool;
    return pool_printf(pool, "%s %s %s", entry->hash, ledger_stamp_part(pool, entry->stamp, STAMP_WRITTEN),
                       ledger->load->step->source.files.dated ? as_of : "");
}

Ledger *ledger_read(const Load *load, const Table *table)
{
    Sql *sql = sql_scope(load->sql);
    Pool *pool = sql->pool;
    Ledger *ledger = POOL_NEW(pool, Ledger, 1);
    *ledger = (Ledger){.load = load,
                       .entries = pool_array(pool),
                       .by_path = pool_hash_table(pool, g_str_hash, g_str_equal),
                       .by_file = pool_hash_table(pool, g_int64_hash, g_int64_equal),
                       .by_content = pool_hash_table(pool, g_str_hash, g_str_equal),
                       .originals = pool_hash_table(pool, g_int64_hash, g_int64_equal),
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

static const char *ledger_path(const Sql *sql, const SourceFile *file)
{
    const char *path = warehouse_relative_path(sql->warehouse, file->path);
    return g_utf8_validate(path, -1, NULL) ? path : pool_take(sql->pool, g_strescape(path, NULL));
}

static const char *as_of_text(const Ledger *ledger, const SourceFile *file)
{
    return instant_text(ledger->load->sql->pool, file->dated == NO_INSTANT ? ledger->load->as_of : file->dated);
}

const Entry *ledger_entry_of(const Ledger *ledger, const SourceFile *file)
{
    return g_hash_table_lookup(ledger->by_path, ledger_path(ledger->load->sql, file));
}

const char *ledger_content_of(const Ledger *ledger, const SourceFile *file)
{
    return content_key(ledger, &(Entry){.hash = file->hash, .stamp = file->stamp}, as_of_text(ledger, file));
}

/* Until a file has settled, a further write may leave its stamp as it is. */
static const char *stored_stamp(Pool *pool, const SourceFile *file)
{
    return pool_printf(pool, "%s %s %s %s", ledger_stamp_part(pool, file->stamp, STAMP_SIZE),
                       ledger_stamp_part(pool, file->stamp, STAMP_WRITTEN),
                       file->is_settled ? ledger_stamp_part(pool, file->stamp, STAMP_CHANGED) : "-", file->inode);
}

void ledger_save(const Ledger *ledger, const Table *table)
{
    const Load *load = ledger->load;
    const Sql *sql = load->sql;
    gboolean has_news = FALSE;
    FOR_EACH (const SourceFile, file, ledger->noted)
        has_news |= !file->was_loaded || file->has_changed;
    /* A new stamp or name of a known file is no change that anyone would want to take back. */
    const Table *state = state_of(sql->pool, has_news ? table : NULL, STATE_FILES);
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
                             value_of_text(as_of_text(ledger, file)),
                             value_of_integer(load->catalog->run)};
        if (sql_ok(sql))
            spool_add(entries, row, sql->error);
    }
    rows_append(sql, load->catalog, state, entries);
}
