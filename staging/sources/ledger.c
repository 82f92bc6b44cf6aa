/* The file ledger. It only grows: a path's latest entry tells what was loaded from it. */
#include "staging/sources/ledger.h"

#include "warehouse/writes/merge.h"

enum { AT_ENTRY, AT_FILE, AT_PATH, AT_HASH, AT_STAMP, AT_RUN, AT_AS_OF, AT_SOURCE, AT_PART };

/* What it reads of each file; NULL if it does not say. */
static const char *part_of(const Source *source)
{
    return source->files.sheet ? source->files.sheet : source->files.root;
}

/* Entries from before the source had its name, or from another job, belong to the source that reads their sheet or
 * root, or else to the first that lists the path. Those of a sheet that had no name may be any sheet's. So no edit of
 * the names loads a file twice. */
static gboolean is_own(const Ledger *ledger, SqlRow *row)
{
    const char *part = part_of(ledger->source);
    const gboolean is_same_part = part && name_equal(part, row[AT_PART]);
    gboolean is_others_part = FALSE;
    FOR_EACH (const Source, source, ledger->load->step->sources) {
        if (source->name && name_equal(source->name, row[AT_SOURCE]))
            return source == ledger->source;
        is_others_part |= !is_same_part && row[AT_PART] && name_equal(part_of(source), row[AT_PART]);
    }
    const Source *first = g_hash_table_lookup(ledger->shared->claimed, row[AT_PATH]);
    if (is_others_part || !first)
        return !is_others_part;
    return (is_same_part || (ledger->source->files.sheet && !row[AT_PART])) && !name_equal(part_of(first), part);
}

static void add_entry(Ledger *ledger, SqlRow *row)
{
    Entry *entry = POOL_NEW(ledger->load->sql->pool, Entry, 1);
    const Entry *earlier = g_hash_table_lookup(ledger->by_path, row[AT_PATH]);
    *entry = (Entry){text_integer(row[AT_FILE]),  row[AT_PATH], row[AT_HASH], row[AT_STAMP], row[AT_RUN],
                     text_integer(row[AT_ENTRY]), row[AT_RUN],  row[AT_AS_OF]};
    const Entry *same_file = g_hash_table_lookup(ledger->by_file, &entry->file);
    if (earlier && earlier->file == entry->file)
        entry->since = earlier->since;
    if (same_file && g_strcmp0(same_file->hash, entry->hash) == 0) {
        entry->first_run = same_file->first_run;
        entry->first_as_of = same_file->first_as_of;
    }
    g_ptr_array_add(ledger->entries, entry);
    g_hash_table_insert(ledger->by_path, (gpointer)entry->path, entry);
    g_hash_table_insert(ledger->by_file, &entry->file, entry);
    g_hash_table_insert(
        ledger->by_content,
        (gpointer)ledger_content_key(ledger, entry->path, entry->hash, entry->stamp, row[AT_AS_OF]).text, entry);
    ledger_note_member(ledger, entry);
}

Ledger *ledger_read(const Load *load, const Source *source, const Table *table, const Ledger *before)
{
    Sql *sql = sql_scope(load->sql);
    Pool *pool = sql->pool;
    Ledger *ledger = POOL_NEW(pool, Ledger, 1);
    *ledger = (Ledger){.load = load,
                       .source = source,
                       .shared = before ? before->shared : POOL_NEW(pool, Register, 1),
                       .entries = pool_array(pool),
                       .by_path = pool_hash_table(pool, g_str_hash, g_str_equal),
                       .by_file = pool_hash_table(pool, g_int64_hash, g_int64_equal),
                       .by_content = pool_hash_table(pool, g_str_hash, g_str_equal),
                       .members = pool_hash_table(pool, g_str_hash, g_str_equal),
                       .sighted = pool_hash_table(pool, g_str_hash, g_str_equal),
                       .sightings = pool_hash_table(pool, g_str_hash, g_str_equal),
                       .originals = pool_hash_table(pool, g_int64_hash, g_int64_equal),
                       .noted = pool_array(pool),
                       .lost_runs = pool_array(pool)};
    Register *shared = ledger->shared;
    if (!before)
        shared->claimed = pool_hash_table(pool, g_str_hash, g_str_equal);
    if (!table)
        return ledger;
    sql_set_integer(sql, "id", table->id);
    const GPtrArray *rows =
        sql_rows(sql, "SELECT entry, file, path, hash, stamp, run, as_of, source, part FROM {starload_files}\n"
                      "WHERE table_id = {id} ORDER BY entry");
    FOR_EACH (SqlRow, row, rows) {
        if (is_own(ledger, row))
            add_entry(ledger, row);
        shared->last_entry = text_integer(row[AT_ENTRY]);
        shared->last_file = MAX(shared->last_file, text_integer(row[AT_FILE]));
    }
    return ledger;
}

gboolean ledger_is_empty(const Ledger *ledger)
{
    return ledger->entries->len == 0;
}

static const char *as_of_text(const Ledger *ledger, const SourceFile *file)
{
    return instant_text(ledger->load->sql->pool, file->dated == NO_INSTANT ? ledger->load->as_of : file->dated);
}

const Entry *ledger_entry_of(const Ledger *ledger, const SourceFile *file)
{
    return g_hash_table_lookup(ledger->by_path, ledger_path(ledger, file));
}

ContentKey ledger_content_of(const Ledger *ledger, const SourceFile *file)
{
    return ledger_content_key(ledger, ledger_path(ledger, file), file->hash,
                              ledger_stored_stamp(ledger->load->sql->pool, file), as_of_text(ledger, file));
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
    FOR_EACH (const SourceFile, file, ledger->noted) {
        const Value row[] = {value_of_integer(table->id),
                             value_of_integer(++ledger->shared->last_entry),
                             value_of_integer(file->id),
                             value_of_text(ledger_path(ledger, file)),
                             value_of_text(file->hash),
                             value_of_text(ledger_stored_stamp(sql->pool, file)),
                             value_of_integer(load->catalog->run),
                             value_of_text(as_of_text(ledger, file)),
                             value_of_text(ledger->source->name),
                             value_of_text(part_of(ledger->source)),
                             value_of_integer(load->catalog->run)};
        if (sql_ok(sql))
            spool_add(entries, row, sql->error);
    }
    rows_append(sql, load->catalog, state, entries);
}
