/* resolution="day". */
#include "tests/support/feed.h"

#define DAILY(zone)                                                                                                    \
    "<dimension name='Customer' scd='2' resolution='day'><files path='events*.csv' timezone='" zone "'/>"              \
    "<changes at='stamp' op='op' delete='D' until='until'/><key name='id'/><column name='city'/></dimension>"          \
    "<fact name='Sales' at='sold'><files path='sales*.csv'/><key name='sale' type='integer'/>"                         \
    "<column name='sold' type='date'/><lookup name='CustomerKey' dimension='Customer' from='id'/></fact>"

CASE(days_of_23_and_25_hours_begin_at_their_own_midnights)
{
    write_job(DAILY("America/New_York"));
    sales(1, "1,2023-03-11,ann\n2,2023-03-12,ann\n3,2023-03-13,ann\n4,2023-11-05,ann\n5,2023-11-06,ann\n");
    deliver_with(
        1, ",until",
        "ann,Leeds,2023-01-01 12:00,U,\nann,Hull,2023-03-12 23:59:59.999999,U,\nann,York,2023-03-13 00:00,U,\n");
    deliver_with(
        2, ",until",
        "ann,Ely,2023-11-06 00:30,U,2023-12-24 18:00\nann,Bath,2023-11-05 23:30,U,\nann,Rye,2023-11-05 08:00,U,\n");
    expect_rows(VERSIONS, "ann | Leeds | 2023-01-01 05:00:00 | 2023-03-12 05:00:00\n"
                          "ann | Hull  | 2023-03-12 05:00:00 | 2023-03-13 04:00:00\n"
                          "ann | York  | 2023-03-13 04:00:00 | 2023-11-05 04:00:00\n"
                          "ann | Bath  | 2023-11-05 04:00:00 | 2023-11-06 05:00:00\n"
                          "ann | Ely   | 2023-11-06 05:00:00 | 2023-12-24 05:00:00\n");
    expect_rows(SOLD_TO, "1 | ann | Leeds\n2 | ann | Hull\n3 | ann | York\n4 | ann | Bath\n5 | ann | Ely\n");
}

CASE(the_ends_of_the_calendar_stay_where_they_are)
{
    write_job(DAILY("Europe/Oslo"));
    sales(1, "1,0001-01-01,ann\n2,9999-12-31,ann\n");
    deliver_with(1, ",until", "ann,Leeds,0001-01-01T00:00Z,U,\nann,Hull,2024-01-02 08:00,U,9999-12-31T23:00Z\n");
    expect_rows(
        VERSIONS,
        "ann | Leeds | 0001-01-01 | 2024-01-01 23:00:00\nann | Hull | 2024-01-01 23:00:00 | 9999-12-31 23:00:00\n");
    expect_rows(SOLD_TO, "1 | ann | Leeds\n2 | ann | Hull\n");
}

CASE(a_member_that_comes_and_goes_within_a_day_has_no_version)
{
    write_job(DAILY("UTC"));
    deliver_with(1, ",until", "ann,Leeds,2024-01-01 09:00,U,\nbob,York,2024-01-01 09:00,U,\n");
    deliver_with(2, ",until", "ann,,2024-01-01 17:00,D,\n");
    expect_rows(VERSIONS, "bob | York | 2024-01-01 | NULL");
}

static void snapshot_at(const char *time, const char *rows, const char *options)
{
    customers(rows);
    starload(0, text("run job.xml --as-of '%s' %s", time, options));
}

CASE(a_days_second_snapshot_takes_the_place_of_its_first_and_moves_the_dates_of_that_day)
{
    write_job("<dimension name='Customer' scd='2' resolution='day'><files path='customers.csv' timezone='-05:00'/>"
              "<key name='id'/><column name='city'/></dimension>"
              "<fact name='Sales' at='sold'><files path='sales*.csv'/><key name='sale' type='integer'/>"
              "<column name='sold' type='date'/><lookup name='CustomerKey' dimension='Customer' from='id'/></fact>");
    sales(1, "1,2024-01-01,ann\n2,2024-01-02,ann\n");
    snapshot_at("2024-01-01 12:00", "ann,Leeds\n", "");
    snapshot_at("2024-01-02 12:00", "ann,Hull\n", "");
    expect_rows(SOLD_TO, "1 | ann | Leeds\n2 | ann | Hull\n");
    snapshot_at("2024-01-03 02:00", "ann,York\n", "");
    expect_rows(VERSIONS,
                "ann | Leeds | 2024-01-01 05:00:00 | 2024-01-02 05:00:00\nann | York | 2024-01-02 05:00:00 | NULL\n");
    verify();
    starload(0, "dim retract job.xml Customer '2024-01-02 12:00'");
    expect_rows(SOLD_TO, "1 | ann | Leeds\n2 | ann | Leeds\n");
}

CASE(a_migration_rebuilds_a_feed_either_way)
{
    write_job(CUSTOMER_FEED("scd='2'", "", "") SALES("", ""));
    sales(1, "1,2024-01-02 08:00,ann\n");
    deliver(1, "ann,Leeds,2024-01-01 09:00,U\nann,Hull,2024-01-02 10:00,U\nann,York,2024-01-02 15:00,U\n");
    const char *by_the_second = rows_of(VERSIONS);
    write_job(CUSTOMER_FEED("scd='2' resolution='day'", "", "") SALES("", ""));
    load_fails(22, "the resolution | --migrate");
    load_with(22, "--migrate");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-02\nann | York | 2024-01-02 | NULL\n");
    expect_rows(SOLD_TO, "1 | ann | York");
    verify();
    write_job(CUSTOMER_FEED("scd='2'", "", "") SALES("", ""));
    load_with(23, "--migrate");
    expect_rows(VERSIONS, by_the_second);
}

#define LOCAL(attributes)                                                                                              \
    "<dimension name='Customer' scd='2' first-start='1900-01-01' " attributes                                          \
    "><files path='events*.csv' timezone='America/New_York'/>"                                                         \
    "<changes at='stamp'/><key name='id'/><column name='city'/></dimension>"                                           \
    "<fact name='Sales' at='sold'><files path='sales*.csv'/><key name='sale' type='integer'/>"                         \
    "<column name='sold' type='date'/><lookup name='CustomerKey' dimension='Customer' from='id'/></fact>"

CASE(and_moves_the_dates_even_where_no_version_changes)
{
    write_job(LOCAL("resolution='day'"));
    sales(1, "1,2024-01-02,ann\n");
    deliver(1, "ann,Leeds,2024-01-01,U\n");
    deliver(2, "ann,Hull,2024-01-02,U\n");
    expect_rows(SOLD_TO, "1 | ann | Hull");
    write_job(LOCAL(""));
    load_with(23, "--migrate");
    expect_rows(SOLD_TO, "1 | ann | Leeds");
    write_job(LOCAL("resolution='day'"));
    load_with(24, "--migrate");
    expect_rows(SOLD_TO, "1 | ann | Hull");
}

CASE(an_earlier_snapshot_of_the_day_does_not_take_the_later_ones_place)
{
    write_job(CUSTOMER("scd='2' resolution='day'", ""));
    snapshot_at("2024-01-01 18:00", "ann,Hull\n", "");
    customers("ann,Leeds\n");
    starload(1, "run job.xml --as-of '2024-01-01 06:00'");
    expect_message("older than that day's last one | --force");
    expect_rows(VERSIONS, "ann | Hull | 2024-01-01 | NULL");
    snapshot(1, "ann,York\n");
    expect_rows(VERSIONS, "ann | York | 2024-01-01 | NULL");
}

CASE(a_migration_leaves_the_versions_of_earlier_snapshots)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot_at("2024-01-01 09:00", "ann,Leeds\n", "");
    snapshot_at("2024-01-02 09:00", "ann,Hull\n", "");
    write_job(CUSTOMER("scd='2' resolution='day'", ""));
    snapshot_at("2024-01-02 17:00", "ann,York\n", "--migrate");
    snapshot_at("2024-01-03 17:00", "ann,Ely\n", "");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 09:00:00 | 2024-01-02 09:00:00\n"
                          "ann | York  | 2024-01-02 09:00:00 | 2024-01-03\n"
                          "ann | Ely   | 2024-01-03 | NULL\n");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
