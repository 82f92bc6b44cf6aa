/* Finding and loading the library. */
#include "drivers/duckdb.h"

#include "core/error.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

static const char LIBRARY[] = "libduckdb.so", RUNTIME[] = "libstdc++.so.6";
static const char HOW_TO_GET_IT[] =
    "install it with `micromamba create -y -p ~/.local/share/starload/duckdb -c conda-forge libduckdb=1.5.1`, or take "
    "DuckDB's own download and set STARLOAD_LIBDUCKDB to the file";

/* Before 1.5, a transaction cannot drop a table that it has written. */
static const struct {
    const char *purpose, *oldest;
} USES[] = {[DUCK_FOR_PARQUET] = {"reading Parquet", "v1.3"}, [DUCK_FOR_A_WAREHOUSE] = {"a DuckDB warehouse", "v1.5"}};

/* clang-format off */
#define ENTRY(name, use) {"duckdb_" #name, offsetof(Duck, name), use}
#define ALWAYS(name) ENTRY(name, DUCK_FOR_PARQUET)
#define TO_KEEP(name) ENTRY(name, DUCK_FOR_A_WAREHOUSE)

static const struct {
    const char *symbol;
    size_t offset;
    DuckUse use;
} ENTRIES[] = {
    ALWAYS(library_version), ALWAYS(free), ALWAYS(create_config), ALWAYS(set_config), ALWAYS(destroy_config),
    ALWAYS(open_ext), ALWAYS(close), ALWAYS(connect), ALWAYS(disconnect), ALWAYS(prepare), ALWAYS(prepare_error),
    ALWAYS(destroy_prepare), ALWAYS(execute_prepared_streaming), ALWAYS(result_error), ALWAYS(destroy_result),
    ALWAYS(fetch_chunk), ALWAYS(destroy_data_chunk), ALWAYS(data_chunk_get_size), ALWAYS(data_chunk_get_vector),
    ALWAYS(vector_get_data), ALWAYS(vector_get_validity),
    TO_KEEP(interrupt), TO_KEEP(prepared_statement_type), TO_KEEP(prepared_statement_column_count),
    TO_KEEP(prepared_statement_column_name), TO_KEEP(prepared_statement_column_logical_type), TO_KEEP(rows_changed),
    TO_KEEP(create_logical_type), TO_KEEP(create_decimal_type), TO_KEEP(get_type_id), TO_KEEP(decimal_width),
    TO_KEEP(decimal_scale), TO_KEEP(destroy_logical_type), TO_KEEP(vector_size), TO_KEEP(create_data_chunk),
    TO_KEEP(data_chunk_reset), TO_KEEP(data_chunk_set_size), TO_KEEP(vector_ensure_validity_writable),
    TO_KEEP(appender_create_ext), TO_KEEP(append_data_chunk), TO_KEEP(appender_flush), TO_KEEP(appender_error),
    TO_KEEP(appender_destroy),
};
/* clang-format on */

static char **command; /* to start the process again with */

/* A bare name is sought on the library path. */
static char *find_library(void)
{
    const char *named = g_getenv("STARLOAD_LIBDUCKDB");
    if (named && *named)
        return g_strdup(named);
    g_autofree char *installed = g_build_filename(g_get_home_dir(), ".local/share/starload/duckdb/lib", LIBRARY, NULL);
    return g_strdup(g_file_test(installed, G_FILE_TEST_EXISTS) ? installed : LIBRARY);
}

static void restart_with_runtime(const char *library)
{
    const char *preloaded = g_getenv("LD_PRELOAD");
    g_autofree char *folder = g_path_get_dirname(library);
    g_autofree char *runtime = g_build_filename(folder, RUNTIME, NULL);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    if (!command || !program || !strchr(library, '/') || (preloaded && strstr(preloaded, runtime)) ||
        !g_file_test(runtime, G_FILE_TEST_EXISTS) || dlopen(library, RTLD_LAZY | RTLD_LOCAL) ||
        !strstr(dlerror(), RUNTIME))
        return;
    g_autofree char *list = g_strjoin(":", runtime, preloaded, NULL);
    g_setenv("LD_PRELOAD", list, TRUE);
    execv(program, command);
}

void duck_prepare_process(char **words, gboolean is_now)
{
    command = g_strdupv(words);
    if (!is_now)
        return;
    g_autofree char *library = find_library();
    restart_with_runtime(library);
    g_clear_pointer(&command, g_strfreev);
}

/* Gives the first that the library lacks, or NULL. */
static const char *find_functions(gpointer library, DuckUse use, Duck *duck)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ENTRIES) && ENTRIES[i].use <= use; i++) {
        gpointer function = dlsym(library, ENTRIES[i].symbol);
        if (!function)
            return ENTRIES[i].symbol;
        memcpy((char *)duck + ENTRIES[i].offset, &function, sizeof function);
    }
    return NULL;
}

const Duck *duck_load(DuckUse use, GError **error)
{
    static Duck ducks[G_N_ELEMENTS(USES)];
    static gboolean is_loaded[G_N_ELEMENTS(USES)];
    Duck *duck = &ducks[use];
    if (is_loaded[use])
        return duck;
    g_autofree char *path = find_library();
    restart_with_runtime(path);
    gpointer library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const char *lacking = library ? find_functions(library, use, duck) : dlerror();
    if (duck->library_version && strverscmp(duck->library_version(), USES[use].oldest) < 0)
        error_set(error, ERROR_FAILED, "%s needs libduckdb %s or later, and %s is %s; %s", USES[use].purpose,
                  USES[use].oldest, path, duck->library_version(), HOW_TO_GET_IT);
    else if (lacking)
        error_set(error, ERROR_FAILED, "%s needs DuckDB's library, libduckdb (%s%s%s); %s", USES[use].purpose,
                  library ? path : "", library ? " has no " : "", lacking, HOW_TO_GET_IT);
    else
        is_loaded[use] = TRUE;
    return is_loaded[use] ? duck : NULL;
}
