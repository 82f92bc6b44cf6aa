/* Facts loaded from change events. */
#include "tests/support/star.h"

#define SALES_FEED(changes)                                                                                            \
    CUSTOMER("scd='2'", "")                                                                                            \
    SALES("", "<changes at='stamp' op='op' delete='D' " changes "/><column name='amount' type='integer'/>")
#define AMOUNTS                                                                                                        \
    "SELECT s.sale, s.amount, c.id, c.city FROM Sales s LEFT JOIN Customer c ON c.CustomerKey = s.CustomerKey"

static void write_events(int number, const char *rows)
{
    write_file(text("sales%02d.csv", number), text("sale,sold,id,amount,stamp,op,seq\n%s", rows));
}

static void deliver(int day, const char *rows)
{
    write_events(day, rows);
    snapshot(day, day < 5 ? "ann,Leeds\nbob,York\n" : "ann,Hull\nbob,York\n");
    verify();
}

CASE(the_last_event_of_a_grain_wins)
{
    write_job(SALES_FEED("order='seq'"));
    deliver(1, "1,2024-01-01,ann,30,2024-01-03,U,10\n1,2024-01-01,bob,20,2024-01-03,U,9\n");
    deliver(2, "1,2024-01-01,bob,10,2024-01-01,I,99\n");
    expect_step("Sales", "inserted=0 updated=0");
    expect_rows(AMOUNTS, "1 | 30 | ann | Leeds");
    deliver(3, "1,2024-01-01,bob,40,2024-01-04,U,1\n");
    expect_step("Sales", "inserted=0 updated=1");
    expect_rows(AMOUNTS, "1 | 40 | bob | York");
}

CASE(a_delete_removes_the_row_and_an_older_event_does_not_bring_it_back)
{
    write_job(SALES_FEED(""));
    deliver(1, "1,2024-01-01,ann,10,2024-01-01,I,\n2,,,,2024-01-05,D,\n");
    deliver(2, "1,,,,2024-01-05,D,\n2,2024-01-01,bob,20,2024-01-01,I,\n");
    expect_step("Sales", "inserted=0 deleted=1 rejected=0");
    deliver(3, "1,2024-01-01,ann,11,2024-01-04,U,\n");
    expect_rows(AMOUNTS, "");
    deliver(4, "1,2024-01-01,ann,12,2024-01-06,I,\n");
    expect_rows(AMOUNTS, "1 | 12 | ann | Leeds");
}

CASE(a_delete_adds_no_member)
{
    write_job(SALES_FEED(""));
    deliver(1, "1,,,,2024-01-05,D,\n2,2024-01-01,zed,1,2024-01-05,D,\n");
    expect_rows("SELECT id FROM Customer", "ann\nbob");
}

CASE(kept_nulls_cover_lookups_at_the_new_time)
{
    write_job(SALES_FEED("nulls='keep'"));
    deliver(1, "1,2024-01-02,ann,10,2024-01-01,I,\n2,2024-01-02,ann,20,2024-01-01,I,\n");
    deliver(5, "1,2024-01-07,,,2024-01-03,U,\n2,2024-01-02,,21,2024-01-03,U,\n");
    expect_rows(AMOUNTS, "1 | 10 | ann | Hull\n2 | 21 | ann | Leeds");
    deliver(6, "1,,,,2024-01-02,D,\n2,2024-01-02,bob,,2024-01-02,U,\n");
    expect_rows(AMOUNTS, "1 | NULL | NULL | NULL\n2 | 21 | bob | York");
}

CASE(an_old_event_does_not_undo_repointing)
{
    write_job(SALES_FEED(""));
    deliver(1, "1,2024-01-07,ann,10,2024-01-03,I,\n");
    deliver(5, "1,2024-01-07,ann,9,2024-01-01,I,\n");
    expect_step("Customer", "repointed=1");
    expect_step("Sales", "updated=0");
    expect_rows(AMOUNTS, "1 | 10 | ann | Hull");
}

CASE(a_tie_fails_the_step)
{
    write_job(SALES_FEED(""));
    deliver(1, "1,2024-01-01,ann,10,2024-01-01,I,\n");
    write_events(2, "1,2024-01-01,ann,11,2024-01-02,U,\n1,2024-01-01,bob,11,2024-01-02,U,\n");
    load_fails(2, "sales02.csv:2|sales02.csv:3|order");
    expect_rows(AMOUNTS, "1 | 10 | ann | Leeds");
}

CASE(an_event_for_a_rejected_member_is_not_remembered)
{
    write_job(CUSTOMER("scd='1'", "") "<fact name='Sales' max-rejects='1'><files path='sales*.csv'/>"
                                      "<changes at='stamp' op='op' delete='D'/><key name='sale' type='integer'/>"
                                      "<column name='amount' type='integer'/>"
                                      "<lookup name='CustomerKey' dimension='Customer' from='id' late='reject'/>"
                                      "</fact>");
    deliver(1, "1,,zed,30,2024-01-09,U,\n2,,zed,,2024-01-09,D,\n");
    expect_step("Sales", "inserted=0 rejected=1");
    deliver(2, "1,,ann,10,2024-01-01,I,\n");
    expect_rows(AMOUNTS, "1 | 10 | ann | Leeds");
}

CASE(a_merge_table_takes_events_as_a_fact_does)
{
    write_job("<table name='Sales' mode='merge'><files path='sales*.csv'/><changes at='stamp' op='op' delete='D'/>"
              "<key name='sale' type='integer'/><column name='amount' type='integer'/></table>");
    deliver(1, "1,,,30,2024-01-03,U,\n2,,,,2024-01-03,D,\n3,,,5,2024-01-01,I,\n");
    deliver(2, "1,,,10,2024-01-01,I,\n2,,,20,2024-01-01,I,\n3,,,,2024-01-02,D,\n");
    expect_rows("SELECT sale, amount FROM Sales", "1 | 30");
}

CASE(a_loaded_fact_goes_on_as_a_feed)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", "<column name='amount' type='integer'/>"));
    deliver(1, "1,2024-01-01,ann,10,,,\n2,2024-01-01,bob,20,,,\n3,2024-01-01,bob,30,,,\n");
    write_job(SALES_FEED("nulls='keep'"));
    deliver(2, "1,2024-01-01,,11,2024-01-02,U,\n2,,,,2024-01-02,D,\n");
    expect_rows(AMOUNTS, "1 | 11 | ann | Leeds\n3 | 30 | bob | York");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
