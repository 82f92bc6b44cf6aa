/* A run: its report, its options, and what a failed step does to the rest. */
#include "tests/support/star.h"

#include <string.h>

#define STAR CUSTOMER("scd='2'", "") SALES("", "")
#define DAYS "<calendar name='Days' from='2024-01-01' to='2024-01-03'/>"

static void first_night(void)
{
    write_job(STAR);
    sales(1, "1,2024-01-05,ann\n");
    snapshot(1, "ann,Leeds\n");
}

CASE(the_json_report_has_every_count)
{
    first_night();
    expect_step(NULL, "run=1 status=ok");
    expect_step("Sales", "status=ok read=1 inserted=1 updated=0 expired=0 deleted=0 late=0 repointed=0 rejected=0");
    expect_output("\"seconds\"");
    load(2);
    expect_step(NULL, "run=2");
}

CASE(a_run_ends_with_an_aligned_table)
{
    write_job(DAYS "<calendar name='DaysOfALongerName' from='2024-01-01' to='2024-12-31'/>");
    const char *printed = starload(0, "run job.xml")->out;
    const char *few = strstr(printed, " 3 ");
    const char *many = strstr(printed, " 366 ");
    const char *first_line = strstr(printed, "Days ");
    const char *second_line = strstr(printed, "DaysOfALongerName ");
    expect_that(few && many && first_line && second_line);
    expect_that(few + strlen(" 3") - first_line == many + strlen(" 366") - second_line);
}

CASE(a_failure_skips_its_dependents_and_the_rest_go_on)
{
    write_job(STAR "<calendar name='Later' from='2024-01-01' to='2024-01-01' after='Sales'/>" DAYS);
    customers(",Leeds\n");
    sales(1, "1,2024-01-01,ann\n");
    load_fails(1, "Customer");
    expect_step(NULL, "status=failed");
    expect_step("Customer", "status=failed inserted=0");
    expect_step("Sales", "status=skipped");
    expect_step("Later", "status=skipped");
    expect_step("Days", "status=ok");
    expect_rows("SELECT count(*) FROM Days", "3");
}

CASE(each_step_is_its_own_commit)
{
    first_night();
    customers("ann,Hull\n");
    sales(2, "2,2024-01-02,zoe\n3,2024-01-02,\n4,2024-01-02,ann\n4,2024-01-03,ann\n");
    load_fails(2, "Sales");
    expect_rows("SELECT id, city FROM Customer", "ann | Leeds\n"
                                                 "ann | Hull\n");
    expect_rows(SOLD_TO, "1 | ann | Hull");
    verify();
}

CASE(repeating_a_run_changes_no_row)
{
    first_night();
    sales(2, "2,2024-01-02,zoe\n3,2024-01-02,\n");
    snapshot(2, "ann,Hull\nbob,York\n");
    const char *members = rows_of("SELECT * FROM Customer");
    const char *facts = rows_of("SELECT * FROM Sales");
    load(2);
    load_with(2, "--full");
    expect_rows("SELECT * FROM Customer", members);
    expect_rows("SELECT * FROM Sales", facts);
}

CASE(only_the_named_steps_run_and_in_the_jobs_order)
{
    write_job(DAYS STAR);
    customers("ann,Leeds\n");
    load_with(1, "Sales Customer");
    expect_that(g_str_equal(reported_steps(), "Customer Sales"));
    expect_no_table("Days");
}

CASE(without_as_of_the_whole_run_has_one_instant_in_utc)
{
    write_job(STAR);
    customers("ann,Leeds\n");
    sales(1, "1,2024-01-01,zoe\n");
    const gint64 before = g_get_real_time() / G_USEC_PER_SEC;
    starload(0, "run job.xml");
    g_autoptr(GDateTime) start =
        g_date_time_new_from_iso8601(text("%sZ", value_of("SELECT DISTINCT StartDate FROM Customer")), NULL);
    expect_that(start && g_date_time_to_unix(start) >= before);
    expect_that(g_date_time_to_unix(start) <= g_get_real_time() / G_USEC_PER_SEC);
}

CASE(a_dry_run_counts_as_the_real_run_and_publishes_nothing)
{
    first_night();
    const char *members = rows_of("SELECT * FROM Customer");
    const char *facts = rows_of("SELECT * FROM Sales");
    customers("ann,Hull\n");
    sales(2, "2,2024-01-02,zoe\n");
    load_with(3, "--dry-run");
    expect_step("Customer", "read=1 inserted=1 expired=1 repointed=1");
    expect_step("Sales", "read=1 inserted=1 late=1");
    expect_rows("SELECT * FROM Customer", members);
    expect_rows("SELECT * FROM Sales", facts);

    /* It left no snapshot time, no ledger entry and no used-up key. */
    load(2);
    expect_step("Sales", "read=1 inserted=1 late=1");
    expect_rows("SELECT CustomerKey FROM Customer", "1\n2\n3");
}

CASE(a_dry_first_run_makes_no_table)
{
    write_job(STAR);
    customers("ann,Leeds\n");
    sales(1, "1,2024-01-01,ann\n");
    load_with(1, "--dry-run");
    expect_step("Sales", "inserted=1");
    expect_no_table("Customer");
    expect_no_table("Sales");
}

CASE(in_a_dry_run_a_step_sees_what_the_steps_before_it_would_load)
{
    skip_on_trino();
    first_night();
    customers("bob,York\n");
    sales(2, "2,2024-01-02,bob\n");
    load_with(2, "--dry-run");
    expect_step("Sales", "inserted=1 late=0");
}

CASE(a_dry_run_reports_every_bad_row_and_fails_as_the_real_run_would)
{
    first_night();
    sales(2, "2,never,ann\n3,2024-01-02,ann\n4,sometime,ann\n");
    sales(3, ",2024-01-02,ann\n");
    starload(1, "run job.xml --as-of 2024-01-02 --dry-run --json");
    expect_step("Sales", "status=failed rejected=3");
    expect_message("sales02.csv:2 | sales02.csv:4 | sales03.csv:2");
}

CASE(show_sql_prints_statements_and_leaves_the_json_whole)
{
    first_night();
    customers("ann,Hull\n");
    load_with(2, "--show-sql");
    expect_step("Customer", "inserted=1");
    expect_message("INSERT | Customer");
}

CASE(quiet_keeps_only_errors_on_standard_error)
{
    first_night();
    expect_that(!*starload(0, "run job.xml --as-of 2024-01-02 --quiet")->err);
    customers(",Hull\n");
    starload(1, "run job.xml --as-of 2024-01-03 --quiet");
    expect_message("customers.csv:2");
}

CASE(the_warehouse_option_replaces_the_jobs)
{
    skip_unless_sqlite();
    write_job(DAYS);
    load_with(1, "--warehouse sqlite:other.db");
    expect_that(file_exists("other.db") && !file_exists("warehouse.db"));
    starload(0, "query job.xml 'SELECT max(DateKey) FROM Days' --warehouse sqlite:other.db");
    expect_output("20240103");
}

CASE(a_table_that_starload_did_not_make_is_left_alone)
{
    skip_unless_sqlite();
    source_sql("CREATE TABLE customer (mine); INSERT INTO customer VALUES ('precious')");
    write_job(CUSTOMER("scd='1'", ""));
    customers("ann,Leeds\n");
    starload(1, "run job.xml --warehouse sqlite:source.db");
    expect_message("Customer");
    starload(0, "query job.xml 'SELECT * FROM customer' --warehouse sqlite:source.db");
    expect_output("precious");
    expect_unsaid("city");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
