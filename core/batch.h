/* A batch of typed rows that owns their text. Rows travel from sources to warehouses in batches. */
#ifndef CORE_BATCH_H
#define CORE_BATCH_H

#include "core/value.h"

typedef struct {
    Value *values; /* row after row */
    size_t width, rows, capacity;
    GPtrArray *blocks; /* of text */
    char *spare;
    size_t spare_size, text_size;
} Batch;

Batch *batch_new(size_t width);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

void batch_clear(Batch *batch);
gboolean batch_is_full(const Batch *batch);

static inline Value *batch_row(const Batch *batch, size_t row)
{
    return batch->values + row * batch->width;
}

/* For one who reads row after row of a batch that another core has filled. */
void batch_prefetch(const Batch *batch, size_t row);

/* Adds a row, copying its text. The batch must not be full. */
void batch_add(Batch *batch, const Value *row);

/* Orders two rows by the values at `positions`. */
int row_compare(const Value *a, const Value *b, const size_t *positions, size_t count);

#endif
