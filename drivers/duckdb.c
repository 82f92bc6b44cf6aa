#include "drivers/duckdb.h"

#include "core/error.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

static const char RUNTIME[] = "libstdc++.so.6";

#define ENTRY(name)                                                                                                    \
    {                                                                                                                  \
        "duckdb_" #name, offsetof(Duck, name)                                                                          \
    }

static const struct {
    const char *symbol;
    size_t offset;
} ENTRIES[] = {ENTRY(create_config),
               ENTRY(set_config),
               ENTRY(destroy_config),
               ENTRY(open_ext),
               ENTRY(close),
               ENTRY(connect),
               ENTRY(disconnect),
               ENTRY(prepare),
               ENTRY(prepare_error),
               ENTRY(destroy_prepare),
               ENTRY(execute_prepared_streaming),
               ENTRY(result_error),
               ENTRY(destroy_result),
               ENTRY(fetch_chunk),
               ENTRY(destroy_data_chunk),
               ENTRY(data_chunk_get_size),
               ENTRY(data_chunk_get_vector),
               ENTRY(vector_get_data),
               ENTRY(vector_get_validity)};

char *duck_missing_runtime(void)
{
    const char *path = g_getenv("STARLOAD_LIBDUCKDB");
    g_autofree char *folder = g_path_get_dirname(path ? path : "");
    g_autofree char *runtime = g_build_filename(folder, RUNTIME, NULL);
    const gboolean is_missing = path && *path && g_file_test(runtime, G_FILE_TEST_EXISTS) &&
                                !dlopen(path, RTLD_NOW | RTLD_LOCAL) && strstr(dlerror(), RUNTIME);
    return is_missing ? g_steal_pointer(&runtime) : NULL;
}

const Duck *duck_load(GError **error)
{
    static Duck duck;
    static gboolean is_loaded;
    if (is_loaded)
        return &duck;
    const char *path = g_getenv("STARLOAD_LIBDUCKDB");
    gpointer library = dlopen(path && *path ? path : "libduckdb.so", RTLD_NOW | RTLD_LOCAL);
    is_loaded = library != NULL;
    for (size_t i = 0; is_loaded && i < G_N_ELEMENTS(ENTRIES); i++) {
        gpointer function = dlsym(library, ENTRIES[i].symbol);
        memcpy((char *)&duck + ENTRIES[i].offset, &function, sizeof function);
        is_loaded = function != NULL;
    }
    if (!is_loaded)
        error_set(
            error, ERROR_FAILED,
            "reading Parquet needs DuckDB's library, libduckdb (%s); install conda-forge's libduckdb or DuckDB's own "
            "download, and put it on the library path or set STARLOAD_LIBDUCKDB to the file",
            dlerror());
    return is_loaded ? &duck : NULL;
}
