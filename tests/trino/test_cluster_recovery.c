/* Trino has no transactions, so a step that was cut short is undone by the next run. */
#include "tests/support/interrupted.h"
#include "tests/support/server.h"

#include <signal.h>

/* Starts the second night, and returns as it sends a statement that writes the table. */
static Process *run_until_it_writes(const char *table)
{
    Process *run = process_start_line(SECOND_NIGHT " --show-sql");
    process_await_message(run, text("(INSERT INTO|MERGE INTO|UPDATE) \\S*%s\"\\.\"%s\"", case_id(), table));
    return run;
}

CASE(a_step_killed_after_some_of_its_writes_is_undone_and_done_again)
{
    write_job(NIGHT_STEPS);
    load_first_night();
    process_kill(run_until_it_writes("sales"));
    expect_rows("SELECT count(*) FROM Customer", "3");

    starload(0, SECOND_NIGHT " --wait 300");
    expect_step("Customer", "inserted=2 expired=1 repointed=1");
    expect_second_night();
    verify();
}

CASE(a_view_is_put_back_with_the_table_that_a_killed_step_had_widened)
{
    write_job(CUSTOMER("scd='2' current-view='Latest'", "<column name='n' from='city' type='integer'/>"));
    snapshot(1, "ann,1\n");
    edit_file("job.xml", "integer", "text");
    customers("ann,x\n");
    Process *run = process_start_line(SECOND_NIGHT " --show-sql --migrate");
    process_await_message(run, "COMMENT ON VIEW");
    process_kill(run);
    starload(1, SECOND_NIGHT " --wait 300");
    expect_message("--migrate");
    expect_rows("SELECT n + 1 FROM Latest", "2");
}

/* A statement can commit after its client has died. */
CASE(a_first_load_killed_in_mid_statement_is_done_again)
{
    write_job(CUSTOMER("scd='2'", ""));
    customers("ann,Leeds\n");
    Process *run = run_until_it_writes("customer");
    g_usleep(100 * G_TIME_SPAN_MILLISECOND);
    process_kill(run);

    starload(0, SECOND_NIGHT " --wait 300");
    expect_step("Customer", "inserted=1");
    expect_rows("SELECT CustomerKey, id, StartDate FROM Customer", "1 | ann | 2024-01-02");
}

CASE(a_live_run_turns_a_second_away_and_an_interrupt_cancels_its_query)
{
    const char *running = text("SELECT count(*) FROM system.runtime.queries "
                               "WHERE state NOT IN ('FINISHED', 'FAILED') AND query LIKE '%%%s' || '_endless%%'",
                               case_id());
    write_job(with_case_id("<fact name='F'><key name='id' type='integer'/><sql>SELECT max(orderkey) AS id "
                           "FROM tpch.sf100000.orders AS {t}_endless</sql></fact>"));
    Process *run = process_start_line("run job.xml --show-sql");
    process_await_message(run, "_endless");
    starload(3, "run job.xml");
    expect_message("another run | --wait");
    starload(3, text("run job.xml --warehouse %s/%s_other", g_getenv("STARLOAD_WAREHOUSE"), case_id()));
    expect_message("shares the staging schema");
    while (!process_has_ended(run) && g_str_equal(value_of(running), "0"))
        continue;

    expect_that(!process_has_ended(run));
    kill(run->pid, SIGINT);
    finish(1, run);
    expect_message("interrupt");
    expect_rows(running, "0");
    expect_no_table("F");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
