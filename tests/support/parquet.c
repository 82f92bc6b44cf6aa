#include "tests/support/parquet.h"

#include "drivers/duckdb.h"
#include "tests/support/harness.h"

#include <dlfcn.h>
#include <unistd.h>

/* As in starload itself, a library from conda may need the C++ runtime beside it to be loaded first. */
void prepare_for_parquet(char **argv)
{
    g_autofree char *runtime = duck_missing_runtime();
    if (runtime && !g_getenv("LD_PRELOAD") && g_setenv("LD_PRELOAD", runtime, TRUE))
        execv(argv[0], argv);
    g_unsetenv("LD_PRELOAD");
}

static void *duckdb_library(void)
{
    static void *library;
    const char *path = g_getenv("STARLOAD_LIBDUCKDB");
    if (!library)
        library = dlopen(path ? path : "libduckdb.so", RTLD_NOW);
    if (!library && path)
        case_fail("STARLOAD_LIBDUCKDB: %s", dlerror());
    return library;
}

bool can_write_parquet(void)
{
    return duckdb_library();
}

static void *duckdb_function(const char *name)
{
    if (!can_write_parquet())
        case_skip("it needs libduckdb: export STARLOAD_LIBDUCKDB=$(scripts/find-duckdb.sh)");
    void *function = dlsym(duckdb_library(), name);
    expect_that(function);
    return function;
}

void write_parquet(const char *name, const char *select)
{
    enum { ROW_GROUP = 2048 };
    int (*const open_database)(const char *, void **) = duckdb_function("duckdb_open");
    int (*const connect_to)(void *, void **) = duckdb_function("duckdb_connect");
    int (*const query)(void *, const char *, void *) = duckdb_function("duckdb_query");
    void (*const disconnect)(void **) = duckdb_function("duckdb_disconnect");
    void (*const close_database)(void **) = duckdb_function("duckdb_close");
    void *database = NULL, *connection = NULL;
    write_file(name, ""); /* for its folder */
    expect_that(open_database(NULL, &database) == 0 && connect_to(database, &connection) == 0);
    const int status = query(connection,
                             text("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;"
                                  "COPY (%s) TO $$%s$$ (FORMAT parquet, ROW_GROUP_SIZE %d)",
                                  select, case_path(name), ROW_GROUP),
                             NULL);
    disconnect(&connection);
    close_database(&database);
    if (status != 0)
        case_fail("libduckdb cannot write %s", select);
}
