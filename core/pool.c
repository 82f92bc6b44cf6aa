#include "core/pool.h"

typedef struct {
    gpointer object;
    GDestroyNotify destroy;
} Owned;

struct Pool {
    GArray *owned;
};

Pool *pool_new(void)
{
    Pool *pool = g_new(Pool, 1);
    pool->owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    return pool;
}

void pool_free(Pool *pool)
{
    if (!pool)
        return;
    for (guint i = pool->owned->len; i > 0; i--) {
        const Owned *owned = &g_array_index(pool->owned, Owned, i - 1);
        owned->destroy(owned->object);
    }
    g_array_unref(pool->owned);
    g_free(pool);
}

gpointer pool_own(Pool *pool, gpointer object, GDestroyNotify destroy)
{
    const Owned owned = {object, destroy};
    if (object)
        g_array_append_val(pool->owned, owned);
    return object;
}

const char *pool_take(Pool *pool, char *text)
{
    return pool_own(pool, text, g_free);
}

const char *pool_copy(Pool *pool, const char *text)
{
    return pool_take(pool, g_strdup(text));
}

const char *pool_printf(Pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return pool_take(pool, text);
}

GPtrArray *pool_array(Pool *pool)
{
    return pool_own(pool, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GArray *pool_items(Pool *pool, guint item_size)
{
    return pool_own(pool, g_array_new(FALSE, TRUE, item_size), (GDestroyNotify)g_array_unref);
}

static void free_string(GString *string)
{
    g_string_free(string, TRUE);
}

GString *pool_string(Pool *pool)
{
    return pool_own(pool, g_string_new(NULL), (GDestroyNotify)free_string);
}

GHashTable *pool_hash_table(Pool *pool, GHashFunc hash, GEqualFunc equal)
{
    return pool_own(pool, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

GPtrArray *array_concat(Pool *pool, const GPtrArray *first, const GPtrArray *second)
{
    GPtrArray *both = pool_array(pool);
    g_ptr_array_extend(both, (GPtrArray *)first, NULL, NULL);
    g_ptr_array_extend(both, (GPtrArray *)second, NULL, NULL);
    return both;
}

void array_add(GPtrArray *array, gconstpointer item)
{
    g_ptr_array_add(array, (gpointer)item);
}
