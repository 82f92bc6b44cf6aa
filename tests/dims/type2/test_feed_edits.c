/* Editing the job of a dimension that is, or becomes, a feed. */
#include "tests/support/feed.h"

#define PLAIN CUSTOMER_FEED("scd='2'", "", "")
#define TIERED CUSTOMER_FEED("scd='2'", "", "<column name='tier'/>")
#define TIERS "SELECT city, tier, StartDate, EndDate FROM Customer"

CASE(the_first_value_of_a_new_column_fills_the_version_it_falls_in)
{
    write_job(PLAIN);
    deliver(1, "ann,Leeds,2024-01-01,I\nann,Hull,2024-01-03,U\n");
    write_job(TIERED);
    deliver_with(2, ",tier", "ann,Hull,2024-01-05,U,tin\n");
    expect_step("Customer", "inserted=0 updated=1 expired=0");
    deliver_with(3, ",tier", "ann,Hull,2024-01-07,U,gold\n");
    expect_rows(TIERS, "Leeds | NULL | 2024-01-01 | 2024-01-03\n"
                       "Hull  | tin  | 2024-01-03 | 2024-01-07\n"
                       "Hull  | gold | 2024-01-07 | NULL\n");
}

CASE(a_full_run_fills_a_new_column_from_the_old_files)
{
    write_job(PLAIN);
    deliver_with(1, ",tier", "ann,Leeds,2024-01-01,I,tin\nann,Hull,2024-01-03,U,gold\n");
    write_job(TIERED);
    load_with(22, "--full");
    expect_rows(TIERS, "Leeds | tin  | 2024-01-01 | 2024-01-03\n"
                       "Hull  | gold | 2024-01-03 | NULL\n");
    verify();
}

CASE(a_removed_column_stays_and_merges_no_versions)
{
    write_job(TIERED);
    deliver_with(1, ",tier", "ann,Leeds,2024-01-01,I,tin\nann,Leeds,2024-01-03,U,gold\n");
    write_job(PLAIN);
    deliver(2, "ann,Leeds,2024-01-05,U\nann,Hull,2024-01-07,U\n");
    expect_rows(TIERS, "Leeds | tin  | 2024-01-01 | 2024-01-03\n"
                       "Leeds | gold | 2024-01-03 | 2024-01-07\n"
                       "Hull  | NULL | 2024-01-07 | NULL\n");
}

CASE(a_widened_decimal_holds_in_remembered_events)
{
    write_job(CUSTOMER_FEED("scd='2'", "", "<column name='tier' type='decimal(3,1)'/>"));
    deliver_with(1, ",tier", "ann,Leeds,2024-01-01,I,1.5\n");
    write_job(CUSTOMER_FEED("scd='2'", "", "<column name='tier' type='decimal(9,1)'/>"));
    deliver_with(2, ",tier", "ann,Leeds,2024-01-05,U,12345.5\n");
    deliver_with(3, ",tier", "ann,Leeds,2024-01-03,U,1.5\n");
    expect_rows(TIERS, "Leeds | 1.5     | 2024-01-01 | 2024-01-05\n"
                       "Leeds | 12345.5 | 2024-01-05 | NULL\n");
}

CASE(a_history_from_snapshots_goes_on_as_a_feed)
{
    write_job(CUSTOMER("scd='2' missing='close'", "") SALES("", ""));
    sales(1, "1,2024-01-02,ann\n2,2024-01-04,ann\n3,2024-01-10,ann\n4,2024-01-01,cat\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    snapshot(5, "ann,Hull\n");
    const char *hull = value_of("SELECT CustomerKey FROM Customer WHERE city = 'Hull'");
    write_job(PLAIN SALES("", ""));
    deliver(1, "ann,Bath,2024-01-09,U\nann,Rye,2024-01-03,U\nbob,York,2024-01-07,I\ncat,Ely,2024-01-08,I\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-03\n"
                          "ann | Rye   | 2024-01-03 | 2024-01-05\n"
                          "ann | Hull  | 2024-01-05 | 2024-01-09\n"
                          "ann | Bath  | 2024-01-09 | NULL\n"
                          "bob | York  | 2024-01-01 | 2024-01-05\n"
                          "bob | York  | 2024-01-07 | NULL\n"
                          "cat | Ely   | 2024-01-08 | NULL\n");
    expect_rows("SELECT CustomerKey FROM Customer WHERE city = 'Hull'", hull);
    expect_rows(SOLD_TO, "1 | ann | Leeds\n2 | ann | Rye\n3 | ann | Bath\n4 | cat | Ely");
}

CASE(a_type_1_dimension_from_snapshots_goes_on_as_a_feed)
{
    write_job(CUSTOMER("scd='1' missing='close'", "<column name='tier' default='tin' optional='true'/>"));
    snapshot(1, "ann,Leeds\nbob,York\ncat,Ely\n");
    write_job(CUSTOMER_FEED("scd='1'", "nulls='keep'", "<column name='tier'/>"));
    deliver_with(1, ",tier", "ann,,2024-01-05,U,gold\nbob,,2024-01-05,D,\n");
    expect_rows("SELECT id, city, tier, IsDeleted FROM Customer", "ann | Leeds | gold | 0\n"
                                                                  "bob | York  | tin  | 1\n"
                                                                  "cat | Ely   | tin  | 0\n");
}

CASE(a_feed_goes_on_as_snapshots_that_are_not_older)
{
    write_job(PLAIN);
    deliver(1, "ann,Leeds,2024-01-01,I\nann,Hull,2024-01-05,U\n");
    write_job(CUSTOMER("scd='2'", ""));
    customers("ann,Bath\n");
    load_fails(4, "2024-01-05");
    load(7);
    write_job(PLAIN);
    deliver(2, "ann,Rye,2024-01-06,U\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-05\n"
                          "ann | Hull  | 2024-01-05 | 2024-01-06\n"
                          "ann | Rye   | 2024-01-06 | 2024-01-07\n"
                          "ann | Bath  | 2024-01-07 | NULL\n");
}

CASE(adding_an_order_lets_new_events_follow_old_ones)
{
    write_job(PLAIN);
    deliver(1, "ann,Leeds,2024-01-01,I\n");
    write_job(CUSTOMER_FEED("scd='2'", "order='seq'", ""));
    deliver_with(2, ",seq", "ann,Hull,2024-01-01,U,1\n");
    expect_rows(KEYED_VERSIONS, "1 | ann | Hull | 2024-01-01 | NULL");
}

CASE(a_change_of_history_is_refused)
{
    write_job(TIERED);
    deliver_with(1, ",tier", "ann,Leeds,2024-01-01,I,tin\n");
    write_job(CUSTOMER_FEED("scd='2'", "", "<column name='tier' history='overwrite'/>"));
    load_fails(22, "tier|history");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
