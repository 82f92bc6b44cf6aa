/* A dimension that changes from snapshots to events, or back. */
#include "tests/support/feed.h"

static void after_a_future_end(const char *attributes)
{
    write_job(CUSTOMER_FEED("scd='2'", "until='last'", ""));
    events_with(
        1, ",last",
        "ann,Leeds,2024-01-01,I,2024-01-20\nbob,York,2024-01-01,I,2024-01-20\ncat,Bath,2024-01-01,I,2024-01-20\n");
    load(2);
    write_job(text(CUSTOMER("scd='2' %s", ""), attributes));
    snapshot(5, "ann,Hull\nbob,York\n");
}

CASE(a_snapshot_overrules_an_end_that_lies_ahead)
{
    after_a_future_end("missing='close'");
    expect_step("Customer", "inserted=1 updated=1 expired=2");
    verify();
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-05\nann | Hull | 2024-01-05 | NULL\n"
                          "bob | York | 2024-01-01 | NULL\ncat | Bath | 2024-01-01 | 2024-01-05");
}

CASE(an_end_that_lies_ahead_does_not_cut_a_later_event_short)
{
    after_a_future_end("");
    verify();
    write_job(CUSTOMER_FEED("scd='2'", "", ""));
    deliver(2, "cat,Ely,2024-01-09,U\n");
    expect_rows(VERSIONS " WHERE id = 'cat'", "cat | Bath | 2024-01-01 | 2024-01-09\ncat | Ely | 2024-01-09 | NULL");
}

CASE(an_event_on_a_snapshots_instant_comes_after_it)
{
    write_job(CUSTOMER("scd='2'", "<column name='tier'/>"));
    write_file("customers.csv", "id,city,tier\nann,Leeds,gold\n");
    load(1);
    write_file("customers.csv", "id,city,tier\nann,Hull,\n");
    load(2);
    write_job(CUSTOMER_FEED("scd='2'", "nulls='keep'", "<column name='tier'/>"));
    deliver_with(1, ",tier", "ann,,2024-01-02,U,\nann,,2024-01-01,U,iron\n");
    expect_rows("SELECT city, tier, StartDate, EndDate FROM Customer",
                "Leeds | iron | 2024-01-01 | 2024-01-02\nHull | NULL | 2024-01-02 | NULL");
}

CASE(a_snapshot_on_the_last_events_instant_keeps_the_versions_before_it)
{
    const char *snapshots = CUSTOMER("scd='2' first-start='1900-01-01'", "") SALES("", "");
    sales(1, "1,2024-01-01,zed\n");
    write_job(snapshots);
    snapshot(1, "ann,Leeds\n");
    snapshot(5, "zed,Ely\n");
    write_job(CUSTOMER_FEED("scd='2' first-start='1900-01-01'", "", "") SALES("", ""));
    deliver(1, "zed,Rye,2024-01-03,U\nzed,Hull,2024-01-05,U\n");
    write_job(snapshots);
    snapshot(5, "zed,York\n");
    expect_rows(
        VERSIONS " WHERE id = 'zed'",
        "zed | Ely | 1900-01-01 | 2024-01-03\nzed | Rye | 2024-01-03 | 2024-01-05\nzed | York | 2024-01-05 | NULL");
    verify();
}

CASE(and_those_that_events_have_put_before_a_members_first_snapshot)
{
    const char *snapshots = CUSTOMER("scd='2' first-start='1900-01-01'", "");
    write_job(snapshots);
    snapshot(3, "ann,Leeds\n");
    write_job(CUSTOMER_FEED("scd='2' first-start='1900-01-01'", "", ""));
    deliver(1, "ann,Rye,2024-01-02,U\nann,Hull,2024-01-05,U\n");
    write_job(snapshots);
    snapshot(5, "ann,York\n");
    expect_rows(
        VERSIONS,
        "ann | Leeds | 1900-01-01 | 2024-01-02\nann | Rye | 2024-01-02 | 2024-01-05\nann | York | 2024-01-05 | NULL");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
