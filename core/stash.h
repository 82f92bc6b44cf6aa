/* Bytes that are kept in TMPDIR, in a file without a name, so that not even a kill leaves it behind. */
#ifndef CORE_STASH_H
#define CORE_STASH_H

#include "core/text.h"

typedef struct {
    int descriptor; /* -1 until the first write */
    gint64 size;    /* may be lowered, to write over the end */
} Stash;

/* It lives as long as the pool. */
Stash *stash_new(Pool *pool);
gboolean stash_append(Stash *stash, Slice bytes, GError **error);
gboolean stash_read(const Stash *stash, gint64 offset, char *bytes, size_t size, GError **error);

/* The descriptor of such a file, or -1. */
int temporary_open(void);
/* Explains errno. */
gboolean temporary_fail(GError **error);

#endif
