/* A pool owns many small allocations that share one lifetime: a job, a catalog, a statement's fragments. */
#ifndef CORE_POOL_H
#define CORE_POOL_H

#include <glib.h>

typedef struct Pool Pool;

Pool *pool_new(void);
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

/* Hands `object` to the pool, which releases it with `destroy`. Returns `object`, which may be NULL. */
gpointer pool_own(Pool *pool, gpointer object, GDestroyNotify destroy);
#define POOL_NEW(pool, Type, count) ((Type *)pool_own(pool, g_new0(Type, count), g_free))

/* Takes over a string from g_malloc. */
const char *pool_take(Pool *pool, char *text);
/* Copies a string; NULL stays NULL. */
const char *pool_copy(Pool *pool, const char *text);
const char *pool_printf(Pool *pool, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* An array that does not own its items. */
GPtrArray *pool_array(Pool *pool);
/* An array that holds the items themselves. New ones are zero. */
GArray *pool_items(Pool *pool, guint item_size);
GString *pool_string(Pool *pool);
/* A table that owns neither its keys nor its values. */
GHashTable *pool_hash_table(Pool *pool, GHashFunc hash, GEqualFunc equal);

/* Visits the items of a GPtrArray, which must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared here, not evaluated. */
#define FOR_EACH(Type, item, array)                                                                                    \
    for (Type **item##_at = (Type **)(array)->pdata, *item = NULL;                                                     \
         item##_at && item##_at < (Type **)(array)->pdata + (array)->len && (item = *item##_at, TRUE); item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Adds a read-only item to a GPtrArray. */
void array_add(GPtrArray *array, gconstpointer item);
/* A new array with the items of both. */
GPtrArray *array_concat(Pool *pool, const GPtrArray *first, const GPtrArray *second);

#endif
