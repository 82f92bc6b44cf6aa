/* Picks the files to read tonight, and notes which later ones cannot be read with them. */
#include "staging/sources/ledger.h"

int files_by_id(gconstpointer a, gconstpointer b)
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
    if (load->step->mode == MODE_APPEND || ledger->source->files.dated)
        return select_once(ledger, files);
    GPtrArray *selected = pool_array(load->sql->pool);
    FOR_EACH (SourceFile, file, files)
        if (is_fresh(file) || (!file->is_spare && file->id >= again_from))
            g_ptr_array_add(selected, file);
    g_ptr_array_sort(selected, files_by_id);
    if (selected->len > 0 && load->extent != EXTENT_FULL)
        find_lost_successors(ledger, selected);
    return selected;
}

const GPtrArray *ledger_lost_runs(const Ledger *ledger)
{
    return ledger->lost_runs;
}
