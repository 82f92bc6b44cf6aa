/* Histories built from change events, whatever order they come in. */
#include "tests/support/feed.h"

#define TYPE_2 CUSTOMER_FEED("scd='2'", "", "")
#define TYPE_1 CUSTOMER_FEED("scd='1'", "", "")
#define MEMBERS "SELECT CustomerKey, id, city, IsDeleted FROM Customer"
#define NOTES                                                                                                          \
    "<column name='latest' from='note' history='overwrite'/><column name='in_its_time' from='note' history='update'/>" \
    "<column name='original' from='note' history='fixed'/>"

CASE(events_are_dated_by_their_own_time)
{
    write_job(TYPE_2);
    deliver(1, "ann,Hull,2024-01-05 10:30:00.000001,U\nbob,York,2024-01-02,I\nann,Leeds,2024-01-01T02:00:00+02:00,I\n");
    expect_step("Customer", "read=3 inserted=3");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01                 | 2024-01-05 10:30:00.000001\n"
                          "ann | Hull  | 2024-01-05 10:30:00.000001 | NULL\n"
                          "bob | York  | 2024-01-02                 | NULL\n");
}

CASE(a_new_event_ends_the_open_version_and_writes_no_other_row)
{
    write_job(TYPE_2);
    deliver(1, "ann,Leeds,2024-01-01,I\nann,Hull,2024-01-03,U\nbob,York,2024-01-01,I\n");
    deliver(2, "ann,Bath,2024-01-05,U\nbob,York,2024-01-05,U\n");
    expect_step("Customer", "read=2 inserted=1 updated=0 expired=1 deleted=0");
    expect_rows(text("SELECT city FROM Customer WHERE RunId = %s", reported_run()), "Hull\nBath");
}

CASE(an_event_that_changed_nothing_is_remembered)
{
    write_job(TYPE_2);
    deliver(1, "ann,Oslo,2024-01-01,I\nann,Oslo,2024-01-09,U\n");
    expect_rows(KEYED_VERSIONS, "1 | ann | Oslo | 2024-01-01 | NULL");
    deliver(2, "ann,Bergen,2024-01-05,U\n");
    expect_rows(KEYED_VERSIONS, "1 | ann | Oslo   | 2024-01-01 | 2024-01-05\n"
                                "2 | ann | Bergen | 2024-01-05 | 2024-01-09\n"
                                "3 | ann | Oslo   | 2024-01-09 | NULL\n");
}

CASE(a_version_that_starts_earlier_keeps_its_key)
{
    write_job(TYPE_2);
    deliver(1, "ann,Leeds,2024-01-03,I\nann,Hull,2024-01-09,U\n");
    deliver(2, "ann,Hull,2024-01-06,U\nann,Leeds,2024-01-01,U\n");
    expect_rows(KEYED_VERSIONS, "1 | ann | Leeds | 2024-01-01 | 2024-01-06\n"
                                "2 | ann | Hull  | 2024-01-06 | NULL\n");
}

CASE(a_correction_merges_versions_and_their_keys_are_not_used_again)
{
    write_job(TYPE_2 SALES("", ""));
    sales(1, "1,2024-01-02,ann\n2,2024-01-06,ann\n3,2024-01-10,ann\n");
    deliver(1, "ann,Leeds,2024-01-01,I\nann,Hull,2024-01-05,U\nann,Leeds,2024-01-09,U\n");
    deliver(2, "ann,Leeds,2024-01-05,U\n");
    expect_step("Customer", "inserted=0 deleted=2 repointed=2");
    expect_rows("SELECT sale, CustomerKey FROM Sales", "1 | 1\n2 | 1\n3 | 1");
    deliver(3, "ann,Bath,2024-01-12,U\n");
    expect_rows(KEYED_VERSIONS, "1 | ann | Leeds | 2024-01-01 | 2024-01-12\n"
                                "4 | ann | Bath  | 2024-01-12 | NULL\n");
}

CASE(a_delete_ends_the_version_and_a_return_starts_another)
{
    write_job(TYPE_2 SALES("", ""));
    sales(1, "1,2024-01-05,ann\n2,2024-01-08,ann\n");
    deliver(1, "ann,Leeds,2024-01-01,I\nann,,2024-01-04,D\n");
    expect_rows(KEYED_VERSIONS, "1 | ann | Leeds | 2024-01-01 | 2024-01-04");
    deliver(2, "ann,Leeds,2024-01-07,I\n");
    expect_rows(KEYED_VERSIONS, "1 | ann | Leeds | 2024-01-01 | 2024-01-04\n"
                                "2 | ann | Leeds | 2024-01-07 | NULL\n");
    expect_rows("SELECT sale, CustomerKey FROM Sales", "1 | 1\n2 | 2");
}

CASE(a_delete_that_comes_first_adds_no_row_and_is_remembered)
{
    write_job(TYPE_2);
    deliver(1, "ann,,2024-01-08,D\n");
    expect_rows(VERSIONS, "");
    deliver(2, "ann,Leeds,2024-01-01,I\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-08");
}

CASE(events_that_come_again_change_no_row)
{
    const char *rows = "ann,Leeds,2024-01-01,I\nann,Hull,2024-01-05,U\nann,,2024-01-07,D\nann,Hull,2024-01-05,U\n";
    write_job(TYPE_2);
    deliver(1, rows);
    const char *before = rows_of("SELECT * FROM Customer");
    deliver(2, rows);
    expect_step("Customer", "read=4 inserted=0 updated=0 expired=0 deleted=0");
    load(23);
    expect_step("Customer", "read=0");
    load_with(24, "--full");
    expect_step("Customer", "read=8 inserted=0 updated=0 expired=0 deleted=0");
    expect_rows("SELECT * FROM Customer", before);
}

CASE(each_kind_of_history_follows_the_time_of_events_and_not_their_arrival)
{
    write_job(CUSTOMER_FEED("scd='2'", "", NOTES));
    deliver_with(1, ",note", "ann,Leeds,2024-01-03,U,c\nann,Hull,2024-01-07,U,e\n");
    deliver_with(2, ",note", "ann,Leeds,2024-01-01,I,a\nann,Leeds,2024-01-04,U,d\nann,Leeds,2024-01-02,U,b\n");
    expect_rows("SELECT city, StartDate, latest, in_its_time, original FROM Customer",
                "Leeds | 2024-01-01 | e | d | a\n"
                "Hull  | 2024-01-07 | e | e | a\n");
}

CASE(the_metadata_options_hold_when_the_first_version_changes)
{
    write_job(CUSTOMER_FEED("scd='2' start='Since' end='Till' current='IsNow' open-end='9999-12-31'"
                            " first-start='1900-01-01'",
                            "", ""));
    deliver(1, "ann,Hull,2024-01-05,U\nbob,York,1850-01-01,I\nbob,,2024-01-02,D\n");
    deliver(2, "ann,Leeds,2024-01-01,I\n");
    expect_rows("SELECT id, city, Since, Till, IsNow FROM Customer", "ann | Leeds | 1900-01-01 | 2024-01-05 | 0\n"
                                                                     "ann | Hull  | 2024-01-05 | 9999-12-31 | 1\n"
                                                                     "bob | York  | 1850-01-01 | 2024-01-02 | 0\n");
}

CASE(a_late_member_becomes_the_first_version)
{
    write_job(TYPE_2 SALES("", ""));
    sales(1, "1,2024-01-01,ann\n2,2024-01-06,ann\n");
    deliver(1, "");
    deliver(2, "ann,Hull,2024-01-05,U\nann,Leeds,2024-01-03,I\n");
    expect_step("Customer", "inserted=1 updated=1 repointed=1");
    expect_rows(KEYED_VERSIONS " WHERE NOT IsLateArriving", "1 | ann | Leeds | 2024-01-03 | 2024-01-05\n"
                                                            "2 | ann | Hull  | 2024-01-05 | NULL\n");
    expect_rows("SELECT sale, CustomerKey FROM Sales", "1 | 1\n2 | 2");
}

CASE(a_member_left_with_facts_and_no_version_is_late_again)
{
    write_job(TYPE_2 SALES("", ""));
    sales(1, "1,2024-01-02,ann\n2,2024-01-06,ann\n");
    deliver(1, "ann,Leeds,2024-01-01,I\nann,Hull,2024-01-05,U\nbob,York,2024-01-01,I\n");
    deliver(2, "ann,,2024-01-01,D\nann,,2024-01-05,D\nbob,,2024-01-01,D\n");
    expect_rows("SELECT id, city, EndDate, IsLateArriving FROM Customer", "ann | NULL | NULL | 1");
    expect_rows(SOLD_TO, "1 | ann | NULL\n2 | ann | NULL");
    deliver(3, "ann,Bath,2024-01-08,I\n");
    expect_rows(VERSIONS, "ann | Bath | 2024-01-08 | NULL");
    expect_rows(SOLD_TO, "1 | ann | Bath\n2 | ann | Bath");
}

CASE(a_late_event_moves_the_facts_of_other_jobs)
{
    write_job_as("customers.xml", TYPE_2);
    write_job("<include href='customers.xml' load='false'/>" SALES("", ""));
    events(1, "ann,Oslo,2024-01-01,I\nann,Oslo,2024-01-09,U\n");
    sales(1, "1,2024-01-02,ann\n2,2024-01-05,ann\n3,2024-01-09,ann\n");
    starload(0, "run customers.xml");
    load(10);
    remove_file("sales01.csv");
    events(2, "ann,Bergen,2024-01-05,U\n");
    starload(0, "run customers.xml --json");
    expect_step("Customer", "repointed=2");
    expect_rows("SELECT sale, CustomerKey FROM Sales", "1 | 1\n2 | 2\n3 | 3");
    verify();
}

CASE(an_outrigger_is_versioned_by_events)
{
    write_job("<dimension name='Tier' scd='1'><key name='tier'/></dimension>" CUSTOMER_FEED(
        "scd='2'", "nulls='keep'", "<lookup name='TierKey' dimension='Tier' from='tier'/>"));
    deliver_with(1, ",tier", "ann,Leeds,2024-01-01,I,\nann,Hull,2024-01-09,U,\n");
    deliver_with(2, ",tier", "ann,,2024-01-05,U,gold\n");
    expect_rows("SELECT city, StartDate, tier FROM Customer c JOIN Tier t ON t.TierKey = c.TierKey",
                "Leeds | 2024-01-01 | NULL\n"
                "Leeds | 2024-01-05 | gold\n"
                "Hull  | 2024-01-09 | gold\n");
}

CASE(a_dry_run_remembers_no_event)
{
    write_job(TYPE_2);
    deliver(1, "ann,Leeds,2024-01-01,I\n");
    events(2, "ann,Hull,2024-01-05,U\n");
    load_with(22, "--dry-run");
    expect_step("Customer", "inserted=1 expired=1");
    remove_file("events02.csv");
    deliver(3, "ann,Bath,2024-01-09,U\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-09\n"
                          "ann | Bath  | 2024-01-09 | NULL\n");
}

CASE(type_1_shows_the_last_event)
{
    write_job(TYPE_1);
    deliver(1, "ann,Hull,2024-01-05,U\nann,Leeds,2024-01-01,I\n");
    deliver(2, "ann,Bath,2024-01-03,U\nann,,2024-01-04,D\n");
    expect_step("Customer", "inserted=0 updated=0 deleted=0");
    expect_rows(MEMBERS, "1 | ann | Hull | 0");
}

CASE(a_deleted_type_1_member_keeps_its_row_and_last_values)
{
    write_job(TYPE_1);
    deliver(1, "ann,Leeds,2024-01-01,I\n");
    deliver(2, "ann,Nowhere,2024-01-05,D\nbob,,2024-01-05,D\n");
    expect_step("Customer", "deleted=1");
    expect_rows(MEMBERS, "1 | ann | Leeds | 1");
    deliver(3, "ann,Hull,2024-01-03,U\nbob,York,2024-01-01,I\n");
    expect_rows(MEMBERS, "1 | ann | Hull | 1\n2 | bob | York | 1");
    deliver(4, "ann,Bath,2024-01-07,I\n");
    expect_rows(MEMBERS, "1 | ann | Bath | 0\n2 | bob | York | 1");
}

CASE(a_type_1_feed_without_deletes_has_no_flag)
{
    write_job("<dimension name='Customer' scd='1'><files path='events*.csv'/><changes at='stamp'/>"
              "<key name='id'/><column name='city'/></dimension>");
    deliver(1, "ann,Hull,2024-01-05,\nann,Leeds,2024-01-01,\n");
    expect_rows("SELECT * FROM Customer", text("1 | ann | Hull | %s", reported_run()));
}

CASE(a_type_1_member_is_the_same_whether_its_delete_or_its_fact_came_first)
{
    write_job(TYPE_1 SALES("", ""));
    sales(1, "1,2024-01-02,ann\n");
    deliver(1, "bob,,2024-01-05,D\n");
    sales(2, "2,2024-01-02,bob\n");
    deliver(2, "ann,,2024-01-05,D\n");
    expect_rows("SELECT count(*) FROM Customer GROUP BY city, IsDeleted", "2");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
