#include "tests/support/parquet.h"

#include "tests/support/duckdb.h"
#include "tests/support/harness.h"

/* starload has to find the C++ runtime by itself, but for where every command of a case would start twice. */
void prepare_for_parquet(char **argv)
{
    duck_prepare_process(argv, TRUE);
    if (warehouse_kind() != ON_DUCKDB)
        g_unsetenv("LD_PRELOAD");
}

void write_parquet(const char *name, const char *select)
{
    enum { ROW_GROUP = 2048 };
    DuckSession *session = duckdb_hold(NULL, true);
    write_file(name, ""); /* for its folder */
    duckdb_run(session, text("COPY (%s) TO '%s' (FORMAT parquet, ROW_GROUP_SIZE %d)", select,
                             text_replace(case_own(pool_new(), (GDestroyNotify)pool_free), case_path(name), "'", "''"),
                             ROW_GROUP));
    duck_close(session);
}
