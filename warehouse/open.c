#include "warehouse/open.h"

#include "core/error.h"
#include "warehouse/duckdb/duckdb.h"
#include "warehouse/postgres/postgres.h"
#include "warehouse/sqlite/sqlite.h"
#include "warehouse/trino/trino.h"

#include <string.h>

static const Backend *const BACKENDS[] = {&SQLITE_BACKEND, &DUCKDB_BACKEND, &POSTGRES_BACKEND, &TRINO_BACKEND};

static const Backend *backend_of(const char *url)
{
    for (size_t i = 0; i < G_N_ELEMENTS(BACKENDS); i++)
        for (const char *const *prefix = BACKENDS[i]->prefixes; *prefix; prefix++)
            if (g_str_has_prefix(url, *prefix))
                return BACKENDS[i];
    return NULL;
}

void warehouse_locate(Pool *pool, const char *url, Home *home)
{
    if (backend_of(url))
        backend_of(url)->locate(pool, url, home);
}

const char *warehouse_file_of(const char *url)
{
    return backend_of(url) && backend_of(url)->is_file ? url + strlen(*backend_of(url)->prefixes) : NULL;
}

static const Backend *find_backend(const WarehouseOptions *options, GError **error)
{
    const Backend *backend = backend_of(options->url);
    if (backend)
        return backend->check(options, error) ? backend : NULL;
    error_set(error, ERROR_USAGE,
              "the warehouse's url must start with sqlite:, duckdb:, postgresql://, trino:// or trinos://");
    return NULL;
}

gboolean warehouse_check(const WarehouseOptions *options, GError **error)
{
    if (options->staging && (!*options->staging || name_equal(options->staging, options->schema)))
        return FAIL_AS(error, ERROR_USAGE, "staging needs a schema of its own; give it another name");
    const Backend *backend = find_backend(options, error);
    /* Cut short, the names of the two schemas could be the same. */
    if (backend &&
        MAX(slice_of(options->schema).length, slice_of(options->staging).length) > backend->dialect.longest_name)
        return FAIL_AS(error, ERROR_USAGE,
                       "a schema's name is longer than the %zu bytes that %s keeps; choose a shorter one",
                       backend->dialect.longest_name, backend->dialect.name);
    return backend != NULL;
}

Warehouse *warehouse_open(const WarehouseOptions *options, GError **error)
{
    const Backend *backend = find_backend(options, error);
    if (!backend)
        return NULL;
    g_autoptr(Warehouse) warehouse = g_malloc0(backend->size);
    *warehouse = (Warehouse){.backend = backend,
                             .pool = pool_new(),
                             .options = *options,
                             .stand_ins = g_hash_table_new(g_str_hash, g_str_equal),
                             .work_tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    warehouse->made = pool_array(warehouse->pool);
    if (!options->staging)
        warehouse->options.staging = "staging";
    warehouse->staging_schema = warehouse_quote(warehouse, warehouse->pool, warehouse->options.staging);
    warehouse->work_schema = warehouse->staging_schema;
    warehouse->options.show_sql = NULL; /* setting up the session is of no interest */
    if (!backend->open(warehouse, error))
        return NULL;
    warehouse->options.show_sql = options->show_sql;
    return g_steal_pointer(&warehouse);
}
