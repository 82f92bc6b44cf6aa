/* The commands around `run`, and wrong calls. */
#include "tests/support/json.h"
#include "tests/support/star.h"

static void two_nights(void)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, "1,2024-01-01,ann\n");
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Hull\n");
}

CASE(version_and_help_need_no_job)
{
    starload(0, "--version");
    expect_output("starload");
    starload(0, "--help");
    expect_output("run | dim | check | verify | query | status | rejects");
    starload(0, "run --help");
    expect_output("--as-of | --dry-run | --full | --force | --show-sql | --wait");

    const char *const commands[] = {"run", "dim load", "check", "verify", "query", "status", "rejects"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        starload(0, text("%s --help", commands[i]));
        expect_output(text("%s | JOB | --set | --warehouse | --json | --quiet", commands[i]));
    }
}

CASE(a_wrong_call_exits_with_2_and_names_the_word)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    const char *const calls[][2] = {
        {"lode job.xml", "lode"},
        {"run", "JOB"},
        {"run job.xml --fast", "--fast"},
        {"run job.xml Custmer", "Custmer"},
        {"run job.xml --as-of teatime", "teatime"},
        {"run job.xml --set NOVALUE", "NOVALUE"},
        {"run job.xml --warehouse abacus:beads", "warehouse"},
        {"dim load job.xml Sales", "Sales"},
        {"query job.xml", "SQL"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        starload(2, calls[i][0]);
        expect_message(calls[i][1]);
    }
    starload(2, "");
}

CASE(run_prints_json_even_for_a_wrong_job)
{
    write_job("<nonsense/>");
    starload(2, "run job.xml --json");
    expect_step(NULL, "status=failed");
}

CASE(dim_load_runs_one_dimension_with_runs_options)
{
    two_nights();
    customers("ann,York\n");
    starload(0, "dim load job.xml customer --as-of 2024-01-03 --dry-run --json");
    expect_that(g_str_equal(reported_steps(), "Customer"));
    expect_step("Customer", "inserted=1 expired=1");
    expect_rows("SELECT city FROM Customer", "Leeds\nHull");
}

CASE(query_prints_a_table_or_json_with_column_names)
{
    two_nights();
    starload(0, "query job.xml 'SELECT city AS town FROM Customer'");
    expect_output("town | Leeds | Hull");
    starload(0, "query job.xml 'SELECT city AS town FROM Customer WHERE 1 = 0' --json");
    expect_output("\"columns\" | \"town\" | \"rows\"");
}

CASE(query_cannot_write_and_says_what_is_wrong)
{
    two_nights();
    starload(1, "query job.xml 'DELETE FROM Sales'");
    expect_rows("SELECT sale FROM Sales", "1");
    starload(1, "query job.xml 'SELECT nonesuch FROM Sales'");
    expect_message("nonesuch");
}

CASE(status_shows_good_and_failed_runs)
{
    two_nights();
    customers(",York\n");
    load_fails(3, "Customer");
    starload(0, "status job.xml");
    expect_output("Customer | Sales | ok | failed");
}

CASE(every_command_prints_json_on_request)
{
    write_job(CUSTOMER("scd='2' max-rejects='1'", ""));
    snapshot(1, "ann,Leeds\n,\"quote \"\" and \\\"\n");
    const char *const commands[] = {"check", "verify", "status", "rejects"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printed_json(starload(0, text("%s job.xml --json", commands[i]))->out);
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
