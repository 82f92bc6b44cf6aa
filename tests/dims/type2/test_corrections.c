/* A second snapshot at the same time corrects the first. */
#include "tests/support/star.h"

#define KEYED_VERSIONS "SELECT CustomerKey, city, StartDate, EndDate FROM Customer"
#define CLOSING "scd='2' missing='close' max-missing='100%'"

/* Rows of id,city,v, where v is the column that has the given kind of history. */
static void write_job_with_history(const char *attributes, const char *history)
{
    write_job(text(CUSTOMER("%s", "<column name='v' history='%s'/>"), attributes, history));
}

static void snapshot_with_v(int day, const char *rows)
{
    write_file("customers.csv", text("id,city,v\n%s", rows));
    load(day);
}

CASE(a_corrected_version_keeps_its_key)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leds\n");
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Hul\n");
    snapshot(2, "ann,Hull\n");
    expect_step("Customer", "inserted=0 updated=1 expired=0");
    expect_rows(KEYED_VERSIONS, "1 | Leeds | 2024-01-01 | 2024-01-02\n"
                                "2 | Hull  | 2024-01-02 | NULL\n");
    verify();
}

CASE(a_withdrawn_change_reopens_the_version_and_its_key_is_not_reused)
{
    write_job(CUSTOMER("scd='2' current='IsCurrent' open-end='9999-12-31'", ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Hull\n");
    snapshot(2, "ann,Leeds\n");
    expect_rows("SELECT CustomerKey, EndDate, IsCurrent FROM Customer", "1 | 9999-12-31 | 1");
    snapshot(3, "ann,York\n");
    expect_rows(KEYED_VERSIONS, "1 | Leeds | 2024-01-01 | 2024-01-03\n"
                                "3 | York  | 2024-01-03 | 9999-12-31\n");
    verify();
}

CASE(first_start_does_not_hide_which_snapshot_made_a_version)
{
    write_job(CUSTOMER("scd='2' first-start='1900-01-01'", ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Leeds\nbob,Yrok\n");
    snapshot(2, "ann,Hull\nbob,York\n");
    expect_rows(VERSIONS, "ann | Leeds | 1900-01-01 | 2024-01-02\n"
                          "ann | Hull  | 2024-01-02 | NULL\n"
                          "bob | York  | 1900-01-01 | NULL\n");
    verify();
}

CASE(members_that_a_correction_omits_are_kept)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Hull\nbob,York\n");
    const char *before = rows_of(KEYED_VERSIONS);
    snapshot(2, "");
    expect_rows(KEYED_VERSIONS, before);
}

CASE(members_that_a_correction_omits_are_closed_with_no_empty_version)
{
    write_job(CUSTOMER(CLOSING " first-start='1900-01-01'", ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Hull\nbob,York\n");
    snapshot(2, "");
    expect_rows(VERSIONS, "ann | Leeds | 1900-01-01 | 2024-01-02");
    verify();
}

CASE(a_correction_brings_back_a_member_closed_by_mistake)
{
    write_job(CUSTOMER(CLOSING, ""));
    snapshot(1, "ann,Leeds\nbob,York\n");
    snapshot(2, "");
    snapshot(2, "ann,Leeds\nbob,Hull\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | NULL\n"
                          "bob | York  | 2024-01-01 | 2024-01-02\n"
                          "bob | Hull  | 2024-01-02 | NULL\n");
    verify();
}

CASE(a_corrected_return_does_not_bridge_the_gap)
{
    write_job(CUSTOMER(CLOSING, ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "");
    snapshot(3, "ann,Hull\n");
    snapshot(3, "ann,Leeds\n");
    expect_rows(KEYED_VERSIONS, "1 | Leeds | 2024-01-01 | 2024-01-02\n"
                                "2 | Leeds | 2024-01-03 | NULL\n");
}

CASE(a_fixed_value_is_corrected_only_by_the_members_first_snapshot)
{
    write_job_with_history("scd='2' first-start='1900-01-01'", "fixed");
    snapshot_with_v(1, "ann,Leeds,first\n");
    snapshot_with_v(2, "ann,Hull,later\nbob,York,typo\n");
    snapshot_with_v(2, "ann,Hull,other\nbob,York,right\n");
    expect_rows("SELECT city, v FROM Customer", "Leeds | first\n"
                                                "Hull  | first\n"
                                                "York  | right\n");
}

CASE(a_fixed_value_of_type_1_is_corrected_too)
{
    write_job_with_history("scd='1'", "fixed");
    snapshot_with_v(1, "ann,Leeds,first\n");
    snapshot_with_v(2, "ann,Hull,later\nbob,York,typo\n");
    snapshot_with_v(2, "ann,Hull,other\nbob,York,right\n");
    expect_rows("SELECT id, v FROM Customer", "ann | first\n"
                                              "bob | right\n");
}

CASE(a_corrected_overwrite_reaches_every_version)
{
    write_job_with_history("scd='2'", "overwrite");
    snapshot_with_v(1, "ann,Leeds,first\n");
    snapshot_with_v(2, "ann,Hull,typo\n");
    snapshot_with_v(2, "ann,Hull,right\n");
    expect_rows("SELECT city, v FROM Customer", "Leeds | right\n"
                                                "Hull  | right\n");
}

CASE(a_withdrawn_row_takes_its_overwrite_with_it)
{
    write_job_with_history(CLOSING, "overwrite");
    snapshot_with_v(1, "ann,Leeds,first\n");
    snapshot_with_v(2, "ann,Leeds,typo\n");
    snapshot_with_v(2, "");
    expect_rows("SELECT v, EndDate FROM Customer", "first | 2024-01-02");
}

CASE(a_reopened_version_takes_the_corrected_update)
{
    write_job_with_history("scd='2'", "update");
    snapshot_with_v(1, "ann,Leeds,first\n");
    snapshot_with_v(2, "ann,Hull,typo\n");
    snapshot_with_v(2, "ann,Leeds,right\n");
    expect_rows("SELECT city, v FROM Customer", "Leeds | right");
}

CASE(a_version_ended_by_a_correction_shows_the_last_update_of_its_own_time)
{
    write_job_with_history("scd='2'", "update");
    snapshot_with_v(1, "ann,Leeds,first\n");
    snapshot_with_v(2, "ann,Leeds,second\n");
    snapshot_with_v(2, "ann,Hull,second\n");
    expect_rows("SELECT city, v FROM Customer", "Leeds | first\n"
                                                "Hull  | second\n");
}

CASE(a_completed_late_member_is_corrected_in_place)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, "1,2024-01-01,zoe\n");
    snapshot(1, "");
    snapshot(2, "zoe,Eli\n");
    snapshot(2, "zoe,Ely\n");
    expect_rows(KEYED_VERSIONS, "1 | Ely | 2024-01-02 | NULL");
    verify();
}

CASE(a_member_left_with_facts_but_no_version_is_late_again)
{
    write_job(CUSTOMER(CLOSING, "") SALES("", ""));
    sales(1, "1,2024-01-02,ann\n");
    snapshot(2, "ann,Leeds\nbob,York\n");
    const char *key = rows_of("SELECT CustomerKey FROM Sales");
    snapshot(2, "");
    expect_rows("SELECT id, city, IsLateArriving, EndDate FROM Customer", "ann | NULL | 1 | NULL");
    expect_rows(SOLD_TO, "1 | ann | NULL");
    verify();

    snapshot(3, "ann,Hull\n");
    expect_rows(KEYED_VERSIONS, text("%s | Hull | 2024-01-03 | NULL", key));
}

CASE(facts_leave_a_withdrawn_version)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    snapshot(1, "ann,Leeds\n");
    sales(1, "1,2024-01-01,ann\n2,2024-01-02,ann\n");
    snapshot(2, "ann,Hull\n");
    snapshot(2, "ann,Leeds\n");
    expect_step("Customer", "repointed=1");
    expect_rows(SOLD_TO, "1 | ann | Leeds\n"
                         "2 | ann | Leeds\n");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
