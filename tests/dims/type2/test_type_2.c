/* Type 2 dimensions from nightly snapshots. */
#include "tests/support/star.h"

CASE(a_change_ends_one_version_and_starts_the_next)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\nbob,York\n");
    snapshot(2, "ann,Hull\nbob,York\ncat,Ely\n");
    expect_step("Customer", "read=3 inserted=2 updated=0 expired=1");
    snapshot(3, "ann,Leeds\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-02\n"
                          "ann | Hull  | 2024-01-02 | 2024-01-03\n"
                          "ann | Leeds | 2024-01-03 | NULL\n"
                          "bob | York  | 2024-01-01 | NULL\n"
                          "cat | Ely   | 2024-01-02 | NULL\n");
    expect_rows("SELECT CustomerKey FROM Customer WHERE NOT IsLateArriving", "1\n2\n3\n4\n5");
    verify();
}

CASE(only_changed_rows_are_written)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\nbob,\n");
    const char *first = reported_run();
    snapshot(2, "ann,Hull\nbob,\n");
    const char *second = reported_run();
    load(2);
    load(3);
    expect_step("Customer", "read=2 inserted=0 updated=0 expired=0 deleted=0");
    expect_rows("SELECT city, RunId FROM Customer", text("Leeds | %s\nHull | %s\nNULL | %s", second, second, first));
}

CASE(null_the_empty_text_and_letter_case_all_differ)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,\"\"\n");
    snapshot(2, "ann,\n");
    snapshot(3, "ann,ely\n");
    snapshot(4, "ann,Ely\n");
    expect_rows("SELECT city FROM Customer", "''\nNULL\nely\nEly");
}

CASE(another_spelling_of_a_value_is_no_change)
{
    write_job(CUSTOMER("scd='2'", "<column name='d' type='decimal(6,2)'/><column name='b' type='boolean'/>"
                                  "<column name='t' type='timestamp'/><column name='f' type='float'/>"));
    write_file("customers.csv", "id,city,d,b,t,f\nann,Ely,1.10,yes,2024-01-01 10:00:00,100\n");
    load(1);
    write_file("customers.csv", "id,city,d,b,t,f\nann,Ely,01.1,T,2024-01-01T11:00:00.000+01:00,1e2\n");
    load(2);
    expect_step("Customer", "inserted=0 updated=0 expired=0");
}

CASE(a_value_that_moves_to_the_next_column_is_a_change)
{
    write_job(CUSTOMER("scd='2'", "<column name='street'/>"));
    write_file("customers.csv", "id,city,street\nann,ab,c\nbob,x,\n");
    load(1);
    write_file("customers.csv", "id,city,street\nann,a,bc\nbob,,x\n");
    load(2);
    expect_step("Customer", "inserted=2 expired=2");
}

CASE(each_kind_of_history_reaches_its_own_versions)
{
    write_job(CUSTOMER("scd='2' missing='close' max-missing='100%'",
                       "<column name='latest' from='v' history='overwrite'/>"
                       "<column name='in_its_time' from='v' history='update'/>"
                       "<column name='original' from='v' history='fixed'/>"));
    const char *const nights[] = {"ann,Leeds,a", "ann,Leeds,b", "ann,Hull,c", "", "ann,Hull,d", "ann,Hull,"};
    for (int i = 0; i < (int)G_N_ELEMENTS(nights); i++) {
        write_file("customers.csv", text("id,city,v\n%s\n", nights[i]));
        load(i + 1);
    }
    expect_rows("SELECT city, StartDate, latest, in_its_time, original FROM Customer",
                "Leeds | 2024-01-01 | NULL | b    | a\n"
                "Hull  | 2024-01-03 | NULL | c    | a\n"
                "Hull  | 2024-01-05 | NULL | NULL | a\n");
    verify();
}

CASE(a_change_of_a_fixed_column_writes_nothing)
{
    write_job(CUSTOMER("scd='2'", "<column name='born' history='fixed'/>"));
    write_file("customers.csv", "id,city,born\nann,Leeds,1980\n");
    load(1);
    const char *before = rows_of("SELECT * FROM Customer");
    write_file("customers.csv", "id,city,born\nann,Leeds,1990\n");
    load(2);
    expect_step("Customer", "updated=0");
    expect_rows("SELECT * FROM Customer", before);
}

CASE(the_metadata_columns_can_be_renamed_and_filled_in)
{
    write_job(CUSTOMER("scd='2' surrogate='Sk' start='Since' end='Till' late='Inferred' current='IsNow' "
                       "open-end='9999-12-31' first-start='1900-01-01'",
                       ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Hull\n");
    snapshot(3, "ann,Hull\nbob,York\n");
    expect_rows("SELECT Sk, city, Since, Till, IsNow, Inferred FROM Customer",
                "1 | Leeds | 1900-01-01 | 2024-01-02 | 0 | 0\n"
                "2 | Hull  | 2024-01-02 | 9999-12-31 | 1 | 0\n"
                "3 | York  | 1900-01-01 | 9999-12-31 | 1 | 0\n");
    verify();
}

CASE(a_snapshot_before_first_start_starts_at_its_own_time)
{
    write_job(CUSTOMER("scd='2' first-start='2024-01-05'", ""));
    snapshot(2, "ann,Leeds\n");
    snapshot(9, "ann,Leeds\nbob,York\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-02 | NULL\n"
                          "bob | York  | 2024-01-05 | NULL\n");
}

CASE(a_missing_member_ends_and_returns_in_a_new_version)
{
    write_job(CUSTOMER("scd='2' missing='close' first-start='2000-01-01'", ""));
    snapshot(1, "ann,Leeds\nbob,York\n");
    snapshot(2, "bob,York\n");
    expect_step("Customer", "inserted=0 expired=1");
    load(3);
    expect_step("Customer", "expired=0");
    snapshot(4, "ann,Leeds\nbob,York\n");
    expect_rows(VERSIONS, "ann | Leeds | 2000-01-01 | 2024-01-02\n"
                          "ann | Leeds | 2024-01-04 | NULL\n"
                          "bob | York  | 2000-01-01 | NULL\n");
    verify();
}

CASE(closing_more_than_half_needs_force)
{
    write_job(CUSTOMER("scd='2' missing='close'", ""));
    snapshot(1, "ann,Leeds\nbob,York\ncat,Ely\n");
    const char *before = rows_of(VERSIONS);
    customers("ann,Hull\nnew1,Bath\nnew2,Bath\nnew3,Bath\n");
    load_fails(2, "Customer | max-missing | --force");
    expect_rows(VERSIONS, before);
    load_with(2, "--force");
    expect_step("Customer", "inserted=4 expired=3");
}

CASE(the_guard_counts_current_members_not_versions)
{
    write_job(CUSTOMER("scd='2' missing='close' max-missing='25%'", ""));
    snapshot(1, "ann,Leeds\nbob,Leeds\ncat,Leeds\ndan,Leeds\n");
    snapshot(2, "ann,York\nbob,York\ncat,York\n");
    customers("ann,York\nbob,York\n");
    load_fails(3, "max-missing");
}

CASE(a_member_whose_row_was_rejected_is_not_missing)
{
    write_job(
        CUSTOMER("scd='2' missing='close' max-rejects='2'", "<column name='age' type='integer' required='true'/>"));
    write_file("customers.csv", "id,city,age\nann,Leeds,1\nbob,York,2\ncat,Ely,3\ndan,Bath,4\n");
    load(1);
    write_file("customers.csv", "id,city,age\nann,Hull,old\nbob,Hull,\ndan,Bath,4\n");
    load(2);
    expect_step("Customer", "rejected=2 expired=1");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | NULL\n"
                          "bob | York  | 2024-01-01 | NULL\n"
                          "cat | Ely   | 2024-01-01 | 2024-01-02\n"
                          "dan | Bath  | 2024-01-01 | NULL\n");
}

CASE(nobody_is_closed_when_a_rejected_key_cannot_be_read)
{
    write_job("<dimension name='Customer' scd='2' missing='close' max-rejects='1'><files path='customers.csv'/>"
              "<key name='id' type='integer'/><column name='city'/></dimension>");
    snapshot(1, "1,Leeds\n2,York\n3,Ely\n");
    snapshot(2, "1,Hull\n2,York\nthree,Ely\n");
    expect_message("Customer | warning");
    snapshot(3, "1,Hull\n2,York\n,Ely\n");
    expect_rows("SELECT id, city FROM Customer WHERE EndDate IS NULL", "1 | Hull\n"
                                                                       "2 | York\n"
                                                                       "3 | Ely\n");
}

CASE(a_snapshot_older_than_the_last_is_refused_even_if_that_changed_nothing)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\n");
    load(5);
    customers("ann,Hull\n");
    load_fails(3, "Customer | 2024-01-05");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | NULL");
}

CASE(a_failed_snapshot_does_not_count_as_the_last)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\n");
    customers(",Hull\n");
    load_fails(5, "customers.csv:2");
    snapshot(3, "ann,Hull\n");
    expect_step("Customer", "inserted=1 expired=1");
}

CASE(versions_may_be_a_microsecond_apart)
{
    write_job(CUSTOMER("scd='2'", ""));
    customers("ann,Leeds\n");
    starload(0, "run job.xml --as-of 2024-01-01T12:00:00+02:00");
    customers("ann,Hull\n");
    starload(0, "run job.xml --as-of '2024-01-01 10:00:00.000001'");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 10:00:00        | 2024-01-01 10:00:00.000001\n"
                          "ann | Hull  | 2024-01-01 10:00:00.000001 | NULL\n");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
