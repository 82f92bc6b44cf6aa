/* Source files that are not plain UTF-8 text. */
#ifndef TESTS_SUPPORT_BYTES_H
#define TESTS_SUPPORT_BYTES_H

#include "tests/support/harness.h"

void write_bytes(const char *name, const char *bytes, size_t size);
void write_encoded(const char *name, const char *encoding, const char *content);
void write_gzip(const char *name, const char *content);
/* Compresses a file under the name that it has. */
void pack_file(const char *name);

/* The case owns them. */
char *read_bytes(const char *name, size_t *size);
size_t file_size(const char *name);
void truncate_file(const char *name, size_t size);
/* Inverts every bit of `count` bytes. */
void damage_file(const char *name, size_t offset, size_t count);

/* `piece`, that many times over. */
const char *repeated(const char *piece, size_t times);

#endif
