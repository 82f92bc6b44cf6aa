/* Rows set aside in a nameless temporary file, so that memory stays bounded however many there are. */
#ifndef CORE_SPOOL_H
#define CORE_SPOOL_H

#include "core/value.h"

typedef struct Spool Spool;

/* The spool lives as long as the pool. Its file is made when the first rows are written out. */
Spool *spool_new(Pool *pool, size_t width);
gboolean spool_add(Spool *spool, const Value *row, GError **error);
gint64 spool_count(const Spool *spool);

/* Starts reading, from the first row. No row may be added afterwards. */
gboolean spool_rewind(Spool *spool, GError **error);
/* The next row, valid until the next call; NULL at the end and on an error. */
const Value *spool_next(Spool *spool, GError **error);

/* The form that rows have in a spool. A decoded row points into the bytes. */
size_t row_encoded_size(const Value *row, size_t width);
void row_encode(const Value *row, size_t width, char *bytes);
void row_decode(const char *bytes, size_t width, Value *row);

#endif
