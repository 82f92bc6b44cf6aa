#include "staging/landing/sorter.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 96 * 1024 * 1024, PREFIX_WORDS = 2 };

/* Most comparisons are settled by the prefix: the key's first bytes, in a form that orders as the key does. */
typedef struct {
    guint64 prefix[PREFIX_WORDS];
    size_t offset;
} Entry;

typedef struct {
    Spool *spool;
    const Value *row; /* its next one */
} SortedRun;

struct Sorter {
    Producer producer;
    Typer *typer;
    Pool *pool;      /* its own, so that its files go as soon as it is closed */
    Spool *in_order; /* the rows of the first stream, unless the typer repeats them when they are needed */
    gint64 rows_in_order;
    GString *chunk; /* encoded rows that wait to be sorted */
    GArray *entries;
    GArray *runs; /* of SortedRun, by their next rows */
    Value *first, *second;
    size_t batches_taken;
    atomic_size_t batches_in_order;
    gboolean follows_twin, repeats;
};

static int compare_rows(const Sorter *sorter, const Value *a, const Value *b)
{
    return row_compare(a, b, sorter->typer->identity, sorter->typer->identity_count);
}

static void set_prefix(const Sorter *sorter, const Value *row, Entry *entry)
{
    char bytes[sizeof entry->prefix] = {0};
    size_t used = 0;
    for (size_t i = 0; i < sorter->typer->identity_count && used < sizeof bytes; i++) {
        const Value *key = &row[sorter->typer->identity[i]];
        const guint64 number = GUINT64_TO_BE((guint64)key->integer ^ (guint64)G_MININT64);
        if (key->kind == VALUE_INTEGER)
            memcpy(bytes + used, &number, MIN(sizeof number, sizeof bytes - used));
        else if (key->kind == VALUE_TEXT)
            memcpy(bytes + used, key->text, MIN(key->length, sizeof bytes - used));
        used += key->kind == VALUE_INTEGER ? sizeof number : key->kind == VALUE_TEXT ? key->length + 1 : sizeof bytes;
    }
    memcpy(entry->prefix, bytes, sizeof bytes);
    for (size_t i = 0; i < PREFIX_WORDS; i++)
        entry->prefix[i] = GUINT64_FROM_BE(entry->prefix[i]);
}

static int compare_entries(const void *left, const void *right, void *context)
{
    const Entry *a = left, *b = right;
    const Sorter *sorter = context;
    for (size_t i = 0; i < PREFIX_WORDS; i++)
        if (a->prefix[i] != b->prefix[i])
            return a->prefix[i] < b->prefix[i] ? -1 : 1;
    const size_t keys = sorter->typer->identity[sorter->typer->identity_count - 1] + 1;
    row_decode(sorter->chunk->str + a->offset, keys, sorter->first);
    row_decode(sorter->chunk->str + b->offset, keys, sorter->second);
    return compare_rows(sorter, sorter->first, sorter->second);
}

/* Moves a run's new next row to its place among the runs, or removes the run at its end. */
static gboolean advance(const Sorter *sorter, guint index, GError **error)
{
    SortedRun *runs = &g_array_index(sorter->runs, SortedRun, 0), run = runs[index];
    if (!(run.row = spool_next(run.spool, error))) {
        g_array_remove_index(sorter->runs, index);
        return !*error;
    }
    for (; index + 1 < sorter->runs->len && compare_rows(sorter, runs[index + 1].row, run.row) < 0; index++)
        runs[index] = runs[index + 1];
    runs[index] = run;
    return TRUE;
}

static gboolean add_run(const Sorter *sorter, Spool *spool, GError **error)
{
    const SortedRun run = {spool, NULL};
    g_array_prepend_val(sorter->runs, run);
    return spool_rewind(spool, error) && advance(sorter, 0, error);
}

static gboolean spill(Sorter *sorter, GError **error)
{
    enum { PREFETCHED = 8 };
    Spool *spool = spool_new(sorter->pool, sorter->producer.width);
    const guint count = sorter->entries->len;
    const Entry *entries = count ? &g_array_index(sorter->entries, Entry, 0) : NULL;
    if (count > 0)
        qsort_r(sorter->entries->data, count, sizeof(Entry), compare_entries, sorter);
    for (guint i = 0; i < count; i++) {
        __builtin_prefetch(sorter->chunk->str + entries[MIN(i + PREFETCHED, count - 1)].offset);
        row_decode(sorter->chunk->str + entries[i].offset, sorter->producer.width, sorter->first);
        if (!spool_add(spool, sorter->first, error))
            return FALSE;
    }
    g_array_set_size(sorter->entries, 0);
    g_string_truncate(sorter->chunk, 0);
    return add_run(sorter, spool, error);
}

static gboolean pass_on(Producer *producer, Batch *batch, GError **error)
{
    Sorter *sorter = (Sorter *)producer;
    if (!sorter->typer->producer.fill(&sorter->typer->producer, batch, error))
        return FALSE;
    if (!sorter->typer->is_ascending)
        return TRUE;
    sorter->rows_in_order += (gint64)batch->rows;
    for (size_t i = 0; i < batch->rows && !sorter->repeats; i++)
        if (!spool_add(sorter->in_order, batch_row(batch, i), error))
            return FALSE;
    sorter->batches_in_order++;
    return TRUE;
}

gboolean sorter_takes(Sorter *sorter, const Batch *batch, GError **error)
{
    if (sorter->producer.fill != pass_on || sorter->batches_taken++ < sorter->batches_in_order)
        return FALSE;
    for (size_t i = 0; i < batch->rows; i++) {
        const Value *row = batch_row(batch, i);
        Entry entry = {.offset = sorter->chunk->len};
        set_prefix(sorter, row, &entry);
        g_array_append_val(sorter->entries, entry);
        g_string_set_size(sorter->chunk, entry.offset + row_encoded_size(row, batch->width));
        row_encode(row, batch->width, sorter->chunk->str + entry.offset);
    }
    if (sorter->chunk->len >= CHUNK_BYTES)
        spill(sorter, error);
    return TRUE;
}

static void release_chunk(Sorter *sorter)
{
    if (sorter->chunk)
        g_string_free(g_steal_pointer(&sorter->chunk), TRUE);
    g_clear_pointer(&sorter->entries, g_array_unref);
}

static gboolean merge(Producer *producer, Batch *batch, GError **error)
{
    Sorter *sorter = (Sorter *)producer;

    while (sorter->runs->len > 0 && !batch_is_full(batch)) {
        batch_add(batch, g_array_index(sorter->runs, SortedRun, 0).row);
        if (!advance(sorter, 0, error))
            return FALSE;
        Value *row = batch_row(batch, batch->rows - 1);
        const gboolean precedes_twin =
            sorter->runs->len > 0 && compare_rows(sorter, row, g_array_index(sorter->runs, SortedRun, 0).row) == 0;
        if (precedes_twin || sorter->follows_twin)
            row[batch->width - 1].integer *= -1;
        sorter->follows_twin = precedes_twin;
    }
    return interrupt_check(error);
}

void sorter_close(Sorter *sorter)
{
    release_chunk(sorter);
    g_clear_pointer(&sorter->pool, pool_free);
}

Sorter *sorter_new(Typer *typer)
{
    Pool *owner = typer->extract->load->sql->pool, *pool = pool_new();
    const size_t width = typer->producer.width;
    Sorter *sorter = POOL_NEW(owner, Sorter, 1);
    *sorter = (Sorter){.producer = {width, pass_on},
                       .typer = typer,
                       .repeats = typer_can_repeat(typer),
                       .pool = pool,
                       .in_order = spool_new(pool, width),
                       .chunk = g_string_new(NULL),
                       .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
                       .runs = pool_items(pool, sizeof(SortedRun)),
                       .first = POOL_NEW(pool, Value, width),
                       .second = POOL_NEW(pool, Value, width)};
    return pool_own(owner, sorter, (GDestroyNotify)sorter_close);
}

Producer *sorter_producer(Sorter *sorter)
{
    return &sorter->producer;
}

void sorter_begin_again(Sorter *sorter, GError **error)
{
    if (!*error && spill(sorter, error) &&
        (!sorter->repeats || typer_repeat(sorter->typer, sorter->rows_in_order, sorter->in_order, error)))
        add_run(sorter, sorter->in_order, error);
    release_chunk(sorter);
    sorter->producer.fill = merge;
}
