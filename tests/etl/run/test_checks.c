/* <check>: inside the commit, and in `verify`. */
#include "tests/support/by_hand.h"
#include "tests/support/star.h"

#define NO_HULL(attributes)                                                                                            \
    "<check name='no Hull' " attributes ">SELECT id, city FROM Customer WHERE city = 'Hull';</check>"
#define RESULT(name, status, rows) "{\"name\":\"" name "\",\"status\":\"" status "\",\"rows\":" #rows "}"

CASE(a_failed_check_takes_back_the_step_with_the_facts_that_it_moved)
{
    write_job(CUSTOMER("scd='2'", NO_HULL("")) SALES("", "<check name='idle'>SELECT 1 FROM Sales WHERE 1 = 0</check>"));
    sales(1, "1,2024-01-05,ann\n");
    snapshot(1, "ann,Leeds\n");
    customers("ann,Hull\n");
    load_fails(2,
               "job.xml:3: Customer | \"no Hull\" expects no rows, and finds 1 | id=\"ann\", city=\"Hull\" | severity");
    expect_output(RESULT("no Hull", "failed", 1) " | " RESULT("idle", "skipped", 0));
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | NULL");
    expect_rows(SOLD_TO, "1 | ann | Leeds");
    snapshot(2, "ann,York\n");
    expect_output(RESULT("no Hull", "ok", 0));
    expect_rows(SOLD_TO, "1 | ann | York");
}

CASE(force_passes_no_check_and_each_that_fails_is_told)
{
    write_job(CUSTOMER("scd='1'", NO_HULL("") "<check name='none'>SELECT id FROM Customer</check>"));
    customers("a,Hull\nb,\nc,\nd,\ne,\nf,\ng,\n");
    starload(1, "run job.xml --force");
    expect_message("no Hull | \"none\" expects no rows, and finds 7 | and 2 more");
    expect_no_table("Customer");
}

CASE(a_warning_commits_and_verify_shows_it_without_failing)
{
    write_job(CUSTOMER("scd='1'", NO_HULL("severity='warn'")));
    snapshot(1, "ann,Hull\n");
    expect_output(RESULT("no Hull", "warned", 1) " | \"warnings\":[\"the check");
    expect_message("warning: | city=\"Hull\"");
    starload(0, "verify job.xml");
    expect_output("no Hull | city=\"Hull\"");
    write_job(CUSTOMER("scd='1'", NO_HULL("")));
    starload(1, "verify job.xml --json");
    expect_output(RESULT("no Hull", "failed", 1));
}

CASE(a_secret_that_a_check_selects_is_hidden)
{
    write_job(CUSTOMER("scd='1'", "<check name='c' severity='warn'>SELECT '${MY_TOKEN:-hunter2}' AS t</check>"));
    snapshot(1, "ann,Leeds\n");
    expect_unsaid("hunter2");
    starload(0, "verify job.xml --json");
    expect_unsaid("hunter2");
}

CASE(a_check_waits_for_its_stage_and_verify_skips_it)
{
    write_job("<table name='Stock'><files path='stock.csv'/><check name='total'>"
              "SELECT total FROM staging.Control WHERE total != (SELECT sum(units) FROM Stock)</check></table>"
              "<stage name='Control'><files path='control.csv'/></stage>");
    write_file("stock.csv", "units\n1\n2\n");
    write_file("control.csv", "total\n3\n");
    load(1);
    expect_that(g_str_equal(reported_steps(), "Control Stock"));
    write_file("control.csv", "total\n4\n");
    starload(1, "run job.xml Stock --as-of 2024-01-02");
    expect_message("total=\"4\"");
    starload(0, "verify job.xml");
    expect_output("\"total\" is skipped");
}

CASE(a_check_that_closes_a_circle_leaves_the_order_of_the_rows_as_it_was)
{
    write_job("<table name='Cities'><sql>SELECT city FROM Customer</sql></table>" CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    edit_file("job.xml", "</dimension>", "<check name='c'>SELECT 1 FROM Cities WHERE city IS NULL</check>\\0");
    snapshot(2, "ann,Hull\n");
    expect_rows("SELECT city FROM Cities", "Hull");
}

CASE(an_erasure_clears_what_another_steps_check_has_quoted)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", NO_HULL("")));
    customers("ann,Hull\n");
    load_fails(1, "Sales | city=\"Hull\"");
    starload(0, "erase job.xml Customer ann --force");
    starload(0, "status job.xml --json");
    expect_unsaid("Hull");
}

CASE(a_check_sees_all_the_landed_rows_and_is_skipped_when_there_are_none)
{
    write_job(CUSTOMER("scd='2'", "") SALES(
        "", "<check name='landed'>SELECT n FROM (SELECT count(*) AS n FROM staging.Sales) s WHERE n != 2</check>"));
    sales(1, "1,2024-01-01,ann\n2,2024-01-01,ann\n");
    snapshot(1, "ann,Leeds\n");
    expect_output(RESULT("landed", "ok", 0));
    load(2);
    expect_output(RESULT("landed", "skipped", 0));
}

CASE(every_kind_of_step_takes_a_check)
{
    static const char *const steps[] = {
        "<calendar name='T' from='2024-01-01' to='2024-01-01'><check name='c'>SELECT 1 FROM T</check></calendar>",
        "<stage name='T'><files path='customers.csv'/><check name='c'>SELECT 1 FROM staging.T</check></stage>",
        CUSTOMER("scd='1'", "") "<aggregate name='T' from='Customer'><group name='city'/>"
                                "<check name='c'>SELECT 1 FROM T</check></aggregate>"};
    customers("ann,Leeds\n");
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        write_job(steps[i]);
        load_fails(1, "T: the check \"c\" expects no rows");
        expect_no_table("T");
    }
}

CASE(a_check_cannot_write_and_one_that_is_wrong_fails_even_as_a_warning)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    write_job(CUSTOMER("scd='1'", "<check name='c'>DELETE FROM Customer</check>"));
    load_fails(2, "\"c\" cannot be run | read-only");
    write_job(
        CUSTOMER("scd='1'", "\n<check name='c' severity='warn'>SELECT nothing_ FROM Customer</check>" NO_HULL("")));
    load_fails(2, "job.xml:4 | \"c\" cannot be run | nothing_");
    starload(1, "verify job.xml");
    expect_output("\"c\" cannot be run | \"no Hull\" holds");
    expect_rows("SELECT id FROM Customer", "ann");
}

CASE(nor_through_a_function)
{
    if (!is_on_server())
        case_skip("it needs PostgreSQL as the warehouse: make test-servers");
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    by_hand("CREATE FUNCTION wipe() RETURNS boolean LANGUAGE sql AS 'DELETE FROM Customer RETURNING false'");
    write_job(CUSTOMER("scd='1'", "<check name='c'>SELECT 1 WHERE wipe()</check>"));
    load_fails(2, "read-only");
    expect_rows("SELECT id FROM Customer", "ann");
}

CASE(a_dry_run_checks_what_it_would_publish_where_there_are_transactions)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    write_job(CUSTOMER(
        "scd='1'",
        "<column name='town' from='city'/><check name='c'>SELECT 1 FROM Customer WHERE town = 'Hull'</check>"));
    customers("ann,Hull\n");
    const bool is_on_trino = warehouse_kind() == ON_TRINO;
    starload(is_on_trino ? 0 : 1, "run job.xml --dry-run --json");
    expect_output(is_on_trino ? RESULT("c", "skipped", 0) : RESULT("c", "failed", 1));
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
