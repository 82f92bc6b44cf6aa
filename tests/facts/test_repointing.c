/* Loaded facts follow a change in their dimension's history. */
#include "tests/support/star.h"

#define BORROWED "<include href='customers.xml' load='false'/>"

CASE(only_facts_whose_version_changed_are_moved_and_without_their_source)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, "1,2024-01-02,ann\n2,2024-01-03,ann\n3,2024-01-09,ann\n4,2024-01-09,bob\n5,2024-01-09,\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    const char *first = reported_run();
    remove_file("sales01.csv");
    customers("ann,Hull\nbob,York\n");
    starload(0, "dim load job.xml Customer --as-of 2024-01-03 --json");
    expect_step("Customer", "repointed=2");
    expect_rows(SOLD_TO, "1 | ann  | Leeds\n"
                         "2 | ann  | Hull\n"
                         "3 | ann  | Hull\n"
                         "4 | bob  | York\n"
                         "5 | NULL | NULL\n");
    expect_rows(text("SELECT sale FROM Sales WHERE RunId <> %s", first), "2\n3");
    verify();
}

CASE(facts_stay_on_a_closed_member_until_it_returns)
{
    write_job(CUSTOMER("scd='2' missing='close' max-missing='100%'", "") SALES("", ""));
    sales(1, "1,2024-01-03,ann\n2,2024-01-09,ann\n");
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "");
    expect_step("Customer", "expired=1 repointed=0");
    snapshot(5, "ann,Hull\n");
    expect_rows(SOLD_TO, "1 | ann | Leeds\n"
                         "2 | ann | Hull\n");
    verify();
}

CASE(a_feed_looks_at_facts_only_from_its_earliest_new_version_on)
{
    case_setenv("STARLOAD_SHORTCUTS", NULL);
    write_job(CUSTOMER("scd='2'", "<changes at='at'/>") SALES("", ""));
    sales(1, "1,2024-01-01,ann\n2,2024-01-04,ann\n3,2024-01-05,ann\n4,2024-01-05,bob\n");
    write_file("customers.csv", "id,city,at\nann,Leeds,2024-01-03\nbob,York,2024-01-03\n");
    load(10);
    write_file("customers.csv", "id,city,at\nann,Oslo,2024-01-06\n");
    starload(0, "run job.xml --as-of 2024-01-11 --show-sql");
    expect_unsaid("starload_work_affected");
    write_file("customers.csv", "id,city,at\nann,Hull,2024-01-05\nbob,Rome,2024-01-07\n");
    load(12);
    expect_rows(SOLD_TO, "1 | ann | Leeds\n2 | ann | Leeds\n3 | ann | Hull\n4 | bob | York");
    /* A new first version also takes the facts before it. */
    write_file("customers.csv", "id,city,at\nann,Bath,2024-01-02\nbob,Bonn,2024-01-08\n");
    load(13);
    expect_rows(SOLD_TO, "1 | ann | Bath\n2 | ann | Leeds\n3 | ann | Hull\n4 | bob | York");
    verify();
}

CASE(a_job_moves_facts_that_it_has_never_heard_of)
{
    write_job_as("customers.xml", CUSTOMER("scd='2'", ""));
    write_job(BORROWED SALES("", ""));
    write_job_as("calls.xml", BORROWED "<fact name='Calls'><files path='calls.csv'/><key name='rang' type='date'/>"
                                       "<lookup name='Caller' dimension='Customer' from='who' at='rang'/></fact>");
    customers("ann,Leeds\n");
    sales(1, "1,2024-01-01,ann\n2,2024-01-05,ann\n");
    write_file("calls.csv", "rang,who\n2024-01-02,ann\n2024-01-03,ann\n");
    starload(0, "run customers.xml --as-of 2024-01-01");
    starload(0, "run calls.xml --as-of 2024-01-05");
    load(5);

    customers("ann,Hull\n");
    starload(0, "run customers.xml --as-of 2024-01-03 --json");
    expect_step("Customer", "repointed=2");
    expect_rows(SOLD_TO, "1 | ann | Leeds\n"
                         "2 | ann | Hull\n");
    expect_rows("SELECT rang, city FROM Calls JOIN Customer ON CustomerKey = Caller", "2024-01-02 | Leeds\n"
                                                                                      "2024-01-03 | Hull\n");
    verify();
    starload(0, "verify calls.xml");
}

CASE(a_row_moved_in_two_roles_counts_once)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", "<lookup name='PayerKey' dimension='Customer' from='id'/>"));
    sales(1, "1,2024-01-05,ann\n");
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Hull\n");
    expect_rows("SELECT CustomerKey, PayerKey FROM Sales", "2 | 2");
    expect_step("Customer", "repointed=1");
}

CASE(a_moved_fact_equals_its_source_row_read_again)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, "1,2024-01-05,ann\n");
    snapshot(1, "ann,Leeds\n");
    customers("ann,Hull\n");
    load_with(2, "--full");
    expect_step("Customer", "repointed=1");
    expect_step("Sales", "read=1 inserted=0 updated=0");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
