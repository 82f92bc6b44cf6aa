/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "core/text.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                                             \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition), abort()))

/* Takes the input's first byte as a choice among `count`. */
static inline unsigned choose(Slice *input, unsigned count)
{
    if (input->length == 0)
        return 0;
    input->length--;
    return (guchar)*input->text++ % count;
}

/* The input up to its first NUL. */
static inline const char *string_of(Pool *pool, Slice input)
{
    return pool_take(pool, g_strndup(input.text, strnlen(input.text, input.length)));
}

static inline gboolean slice_equals(Slice slice, const char *text)
{
    return slice.text && slice.length == strlen(text) && memcmp(slice.text, text, slice.length) == 0;
}

#endif
