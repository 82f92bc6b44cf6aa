#include "core/batch.h"

#include <string.h>

enum { BATCH_VALUES = 32 * 1024, BLOCK_BYTES = 64 * 1024, BATCH_BYTES = 2 * 1024 * 1024 };
/* A batch's memory was last read by another core, and each write would wait for it unless it is fetched ahead. */
enum { BYTES_AHEAD = 1024 };
#ifdef __x86_64__
#define FETCHES_TO_WRITE __attribute__((target("prfchw")))
#else
#define FETCHES_TO_WRITE
#endif

Batch *batch_new(size_t width)
{
    Batch *batch = g_new0(Batch, 1);
    batch->width = width;
    batch->capacity = BATCH_VALUES / width;
    batch->values = g_new(Value, BATCH_VALUES);
    batch->blocks = g_ptr_array_new_with_free_func(g_free);
    return batch;
}

void batch_free(Batch *batch)
{
    if (!batch)
        return;
    g_ptr_array_unref(batch->blocks);
    g_free(batch->values);
    g_free(batch);
}

void batch_clear(Batch *batch)
{
    g_ptr_array_set_size(batch->blocks, 0);
    batch->rows = batch->spare_size = batch->text_size = 0;
}

gboolean batch_is_full(const Batch *batch)
{
    return batch->rows == batch->capacity || batch->text_size >= BATCH_BYTES;
}

FETCHES_TO_WRITE static const char *keep_text(Batch *batch, const char *text, size_t length)
{
    if (length >= batch->spare_size) {
        batch->spare_size = MAX(length + 1, BLOCK_BYTES);
        batch->spare = g_malloc(batch->spare_size);
        batch->text_size += batch->spare_size;
        g_ptr_array_add(batch->blocks, batch->spare);
    }
    __builtin_prefetch(batch->spare + BYTES_AHEAD, 1);
    const char *kept = memcpy(batch->spare, text, length);
    batch->spare += length;
    batch->spare_size -= length;
    return kept;
}

FETCHES_TO_WRITE void batch_add(Batch *batch, const Value *row)
{
    Value *copy = batch_row(batch, batch->rows++);
    for (size_t i = 0; i < batch->width; i++) {
        __builtin_prefetch((char *)&copy[i] + BYTES_AHEAD, 1);
        copy[i] = row[i];
        if (row[i].kind >= VALUE_DECIMAL)
            copy[i].text = keep_text(batch, row[i].text, row[i].length);
    }
}

void batch_prefetch(const Batch *batch, size_t row)
{
    enum { ROWS_AHEAD = 48, CACHE_LINE = 64 };
    if (row + 2 * (size_t)ROWS_AHEAD >= batch->rows)
        return;
    const char *far = (const char *)batch_row(batch, row + 2 * (size_t)ROWS_AHEAD);
    for (size_t at = 0; at < batch->width * sizeof(Value); at += CACHE_LINE)
        __builtin_prefetch(far + at);
    const Value *near = batch_row(batch, row + ROWS_AHEAD);
    for (size_t i = 0; i < batch->width; i++)
        if (near[i].kind == VALUE_TEXT)
            __builtin_prefetch(near[i].text);
}

int row_compare(const Value *a, const Value *b, const size_t *positions, size_t count)
{
    int order = 0;
    for (size_t i = 0; i < count && order == 0; i++)
        order = value_compare(&a[positions[i]], &b[positions[i]]);
    return order;
}
