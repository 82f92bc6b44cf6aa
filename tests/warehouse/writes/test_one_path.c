/* Outside warehouse/, a lasting table can be written only through merge.h. These cases read the project's own source.
 */
#include "tests/support/harness.h"
#include "warehouse/open.h"
#include "warehouse/sql/sql.h"

#include <string.h>
#include <sys/wait.h>

/* Runs a shell command in the case's folder, with the project's in $project. Gives what it printed. */
static const char *shell(const char *command, int status)
{
    const char *script = text("project=$PWD; cd '%s' && exec 2>&1 && %s", case_path("."), command);
    char *printed = NULL;
    int ended = 0;
    expect_that(g_spawn_sync(NULL, (char **)(const char *[]){"/bin/sh", "-c", script, NULL}, NULL, G_SPAWN_DEFAULT,
                             NULL, NULL, &printed, NULL, &ended, NULL));
    case_own(printed, g_free);
    if (!WIFEXITED(ended) || WEXITSTATUS(ended) != status)
        case_fail("%s:\n%s", command, printed);
    return printed;
}

CASE(no_code_outside_names_a_call_or_a_statement_that_writes)
{
    /* Capture writes in the source, and not in the warehouse. */
    shell(
        "cd \"$project\" && grep -rnE --include='*.[ch]' --exclude='capture*' --exclude='draft*' "
        "'\\b(sql_(run|write|admit|land[a-z_]*|create|drop|add_column|widen_column|conform)|warehouse_(execute|land|"
        "run|admit)|images_[a-z]+)\\(|"
        "\"(INSERT INTO|UPDATE |DELETE FROM|MERGE INTO|(CREATE|ALTER|DROP) TABLE)' core config staging dims facts etl",
        1);
}

static void expect_refusal(const char *file, const char *header, const char *words)
{
    shell(text("mkdir -p $(dirname %s) && echo '#include \"%s\"' >%s", file, header, file), 0);
    expect_that(strstr(shell("\"$project/scripts/check-folders.sh\"", 1), words));
    remove_file(file);
}

CASE(lint_refuses_an_include_that_breaks_the_table_of_folders)
{
    shell("mkdir docs && cp \"$project/docs/architecture.md\" docs && cp -r \"$project/warehouse\" . && "
          "\"$project/scripts/check-folders.sh\"",
          0);
    expect_refusal("core/upward.c", "config/job.h", "core/upward.c:1: core/ may not use config/job.h");
    expect_refusal("dims/type2/back.c", "dims/dims.h", "may not use");
    expect_refusal("staging/formats/beside.c", "staging/load/load.h", "may not use");
    expect_refusal("facts/past.c", "warehouse/sql/writing.h", "private to warehouse/");
    expect_refusal("facts/engine.c", "warehouse/sqlite/sqlite.h", "private to warehouse/");
    expect_refusal("extras/new.c", "core/pool.h", "not in the table");
}

static Sql *open_scope(GError **error)
{
    Pool *pool = case_own(pool_new(), (GDestroyNotify)pool_free);
    const WarehouseOptions options = {.url = "sqlite:warehouse.db", .folder = case_path("."), .access = ACCESS_WRITE};
    Warehouse *warehouse = case_own(warehouse_open(&options, error), (GDestroyNotify)warehouse_close);
    expect_that(warehouse);
    return sql_new(pool, warehouse, error);
}

static void expect_fault(GError **error, const char *words)
{
    expect_that(*error && strstr((*error)->message, words));
    g_clear_error(error);
}

CASE(the_public_calls_refuse_a_lasting_table)
{
    GError *error = NULL;
    Sql *sql = open_scope(&error);
    Table *fact = table_new(sql->pool, "Sales", TABLE_FACT);
    table_add(sql->pool, fact, "sale", TYPE(TYPE_INTEGER), ROLE_VALUE);
    scratch_create(sql, fact);
    expect_fault(&error, "past the one write path");
    sql_make_table(sql, fact, "SELECT 1");
    expect_fault(&error, "past the one write path");
    scratch_insert(sql, fact, fact->columns, "SELECT 1");
    expect_fault(&error, "past the one write path");
    scratch_delete(sql, fact, "1 = 1");
    expect_fault(&error, "past the one write path");
    sql_rows(sql, "CREATE TABLE Sales (sale)");
    expect_fault(&error, "read-only");
}

CASE(scopes_have_work_tables_of_their_own_and_hide_no_word)
{
    GError *error = NULL;
    Sql *outer = open_scope(&error), *inner = sql_scope(outer);
    sql_make(outer, "changes", "SELECT 1");
    sql_make(inner, "changes", "SELECT 2");
    expect_that(sql_integer(outer, "SELECT * FROM {changes}") == 1 &&
                sql_integer(inner, "SELECT * FROM {changes}") == 2);
    sql_set(inner, "version", "1");
    expect_fault(&error, "hides a word");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
