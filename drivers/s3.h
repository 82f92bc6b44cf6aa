/* Lists and downloads objects in S3, or a store that speaks its protocol. One thread at a time may use a client. */
#ifndef DRIVERS_S3_H
#define DRIVERS_S3_H

#include "core/stash.h"

typedef struct S3 S3;

typedef struct {
    const char *address; /* s3://bucket/key; that of a folder ends in a slash */
    const char *tag;     /* its ETag */
    gint64 size;
} S3Object;

/* All that it knows comes from the AWS_ variables. It lives as long as the pool. */
S3 *s3_new(Pool *pool, GError **error);
/* The S3Objects whose addresses start with `prefix`. Unless `is_deep`, those in a further folder give that instead. */
GPtrArray *s3_list(S3 *s3, Pool *pool, const char *prefix, gboolean is_deep, GError **error);
/* For users who may read an object but not list it. NULL if there is no answer. */
const S3Object *s3_describe(S3 *s3, Pool *pool, const char *address);
/* Appends the object to the stash, provided that it is still as described. */
gboolean s3_download(S3 *s3, const S3Object *object, Stash *stash, GError **error);

#endif
