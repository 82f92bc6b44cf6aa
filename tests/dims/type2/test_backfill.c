/* `run --backfill` and `dim retract`. The job generator covers versioned columns under missing="close". */
#include "tests/support/feed.h"

#define ALL_HISTORIES                                                                                                  \
    CUSTOMER("scd='2'", "<column name='name' history='overwrite'/><column name='phone' history='update'/>"             \
                        "<column name='won' history='fixed'/>")
#define ALL_VALUES "SELECT city, name, phone, won, StartDate FROM Customer"

static void backfill(int day, const char *header, const char *rows)
{
    write_file("customers.csv", text("id,city%s\n%s", header, rows));
    load_with(day, "--backfill");
}

static void retract(int day)
{
    starload(0, text("dim retract job.xml Customer 2024-01-%02d --json", day));
    verify();
}

CASE(a_missed_night_splits_a_version_and_moves_its_facts)
{
    write_job(CUSTOMER("scd='2' first-start='1900-01-01' missing='close'", "") SALES("", ""));
    sales(1, "1,2024-01-02,ann\n2,2024-01-04,ann\n3,2024-01-06,ann\n");
    snapshot(1, "ann,Leeds\n");
    snapshot(5, "ann,Leeds\nbob,Bath\n");
    customers("ann,York\nbob,Ely\n");
    load_fails(3, "older than the last | --backfill");
    load_with(3, "--backfill");
    expect_step("Customer", "inserted=3 repointed=2");
    expect_rows(KEYED_VERSIONS, "1 | ann | Leeds | 1900-01-01 | 2024-01-03\n3 | ann | York | 2024-01-03 | 2024-01-05\n"
                                "4 | ann | Leeds | 2024-01-05 | NULL\n2 | bob | Ely | 1900-01-01 | 2024-01-05\n"
                                "5 | bob | Bath | 2024-01-05 | NULL");
    starload(0, "dim retract job.xml Customer 2024-01-03 --dry-run --json");
    expect_step("Customer", "deleted=3 repointed=2");
    retract(3);
    expect_rows(KEYED_VERSIONS, "1 | ann | Leeds | 1900-01-01 | NULL\n2 | bob | Bath | 1900-01-01 | NULL");
}

CASE(a_member_that_a_correction_brought_dates_from_that_snapshot)
{
    write_job(CUSTOMER("scd='2' first-start='1900-01-01' missing='close'", ""));
    snapshot(5, "ann,Leeds\n");
    customers("ann,Leeds\nbob,Bath\n");
    load(5);
    starload(0, "dim snapshots job.xml Customer --json");
    expect_printed_rows("run", "2");
    backfill(3, "", "ann,Leeds\nbob,Ely\n");
    expect_rows(VERSIONS, "ann | Leeds | 1900-01-01 | NULL\nbob | Ely | 1900-01-01 | 2024-01-05\n"
                          "bob | Bath | 2024-01-05 | NULL");
    retract(3);
    retract(5);
    expect_rows(VERSIONS, "");
}

CASE(where_missing_members_stay_the_next_snapshot_ends_nobody)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(5, "ann,Leeds\n");
    snapshot(7, "ann,Leeds\ncat,Ely\n");
    backfill(3, "", "bob,Bath\ncat,Ely\n");
    expect_rows(VERSIONS,
                "ann | Leeds | 2024-01-01 | NULL\nbob | Bath | 2024-01-03 | NULL\ncat | Ely | 2024-01-03 | NULL");
}

CASE(an_older_value_overwrites_nothing_but_may_be_the_first)
{
    write_job(ALL_HISTORIES);
    backfill(5, ",name,phone,won", "ann,Leeds,Anne,5,shop\n");
    backfill(1, ",name,phone,won", "ann,York,Ann,1,web\n");
    backfill(3, ",name,phone,won", "ann,York,Annie,3,call\n");
    expect_rows(ALL_VALUES, "York | Anne | 3 | web | 2024-01-01\nLeeds | Anne | 5 | web | 2024-01-05");
    verify();
}

CASE(retracting_the_latest_brings_back_what_it_overwrote_and_frees_its_time)
{
    write_job(ALL_HISTORIES);
    backfill(1, ",name,phone,won", "ann,Leeds,Ann,1,web\n");
    backfill(9, ",name,phone,won", "ann,Leeds,???,9,web\nbob,Bath,Bob,9,web\n");
    retract(9);
    expect_rows(ALL_VALUES, "Leeds | Ann | 1 | web | 2024-01-01");
    load(2);
    starload(0, "dim snapshots job.xml Customer --json");
    expect_printed_rows("as_of, run", "2024-01-01 | 1\n2024-01-02 | 4");
}

CASE(a_column_that_an_old_snapshot_lacks_or_brings_makes_no_version)
{
    write_job(CUSTOMER("scd='2'", "<columns/>"));
    snapshot(1, "ann,Leeds\n");
    snapshot(3, "ann,York\n");
    backfill(5, ",tier", "ann,York,gold\n");
    backfill(4, "", "ann,York\n");
    backfill(2, ",tier", "ann,Leeds,tin\n");
    expect_rows("SELECT city, tier, StartDate FROM Customer", "Leeds | tin | 2024-01-01\nYork | gold | 2024-01-03");
    retract(5);
    backfill(6, ",tier", "ann,York,silver\n");
    expect_rows("SELECT city, tier FROM Customer WHERE StartDate > '2024-01-02'", "York | silver");
}

CASE(the_guard_holds_for_an_old_snapshot_too)
{
    write_job(CUSTOMER("scd='2' missing='close'", ""));
    snapshot(1, "ann,Leeds\nbob,Bath\n");
    load(3);
    customers("");
    starload(1, "run job.xml --as-of 2024-01-02 --backfill");
    expect_message("lacks 2 of the 2 | max-missing");
}

CASE(what_has_no_history_of_snapshots_is_refused)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(2, "ann,Leeds\n");
    starload(1, "run job.xml --as-of 2024-01-01 --backfill");
    expect_message("--backfill is only for | scd=\"2\"");
    starload(2, "dim retract job.xml Customer 2024-01-02");
    starload(0, "drop job.xml Customer --force");
    write_job(CUSTOMER_FEED("scd='2'", "", ""));
    deliver(1, "ann,Leeds,2024-01-05,I\n");
    starload(1, "dim retract job.xml Customer 2024-01-05");
    expect_message("loaded from changes");
    write_job(CUSTOMER("scd='2'", ""));
    load(9);
    starload(1, "run job.xml --as-of 2024-01-03 --backfill");
    expect_message("cannot be rewritten before 2024-01-05");
    starload(1, "dim retract job.xml Customer 2024-01-08");
    expect_message("no snapshot as of 2024-01-08 | dim snapshots");
    starload(2, "dim retract job.xml Customer yesterday");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
