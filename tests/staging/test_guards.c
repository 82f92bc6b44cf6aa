/* max-changed and min-rows. */
#include "tests/support/feed.h"

#define FOUR "a,Leeds\nb,York\nc,Bath\nd,Ely\n"
#define ROWS(element, attributes)                                                                                      \
    "<" element " name='Customer' " attributes                                                                         \
    "><files path='customers.csv'/><key name='id'/><column name='city'/></" element ">"

/* Of four rows, two change, one goes and three are new. */
static void expect_two_of_four_counted(const char *job)
{
    write_job(job);
    snapshot(1, FOUR);
    const char *before = rows_of("SELECT * FROM Customer");
    customers("a,\nb,Hull\nc,Bath\ne,\nf,\ng,\n");
    load_fails(2, "2 of the 4 current | max-changed is 25% | id=\"a\": city from \"Leeds\" to NULL | --force");
    expect_rows("SELECT * FROM Customer", before);
    edit_file("job.xml", "25%", "2");
    load(2);
}

CASE(only_changed_members_count_in_type_2)
{
    expect_two_of_four_counted(ROWS("dimension", "scd='2' missing='close' max-changed='25%'"));
}

CASE(and_in_type_1)
{
    expect_two_of_four_counted(ROWS("dimension", "scd='1' missing='close' max-changed='25%'"));
}

CASE(and_in_a_fact)
{
    expect_two_of_four_counted(ROWS("fact", "missing='delete' max-changed='25%'"));
}

CASE(and_in_a_replaced_table)
{
    expect_two_of_four_counted(ROWS("table", "max-changed='25%'"));
}

CASE(shifted_columns_count_though_they_change_their_types)
{
    write_job("<table name='T' max-changed='0'><files path='t.csv'/><key name='id'/><columns/></table>");
    write_file("t.csv", "id,a,b\n1,x,1\n");
    load(1);
    write_file("t.csv", "id,a,b\n1,1,x\n");
    load_fails(2, "a from \"x\" to \"1\"");
    write_file("t.csv", "id,a,b\n1,x,1\n2,x,1.5\n");
    load(2);
}

CASE(a_member_counts_once_however_many_versions_are_overwritten)
{
    write_job(CUSTOMER("scd='2' max-changed='1'", "<column name='name' history='overwrite'/>"));
    for (int day = 1; day <= 3; day++) {
        write_file("customers.csv", text("id,city,name\nann,town %d,%s\n", day, day < 3 ? "Ann" : "Anne"));
        load(day);
    }
    expect_step("Customer", "updated=1 expired=1");
}

CASE(late_members_returning_ones_and_new_columns_are_no_change)
{
    write_job(CUSTOMER("scd='2' missing='close' max-changed='0'", "") SALES("", ""));
    sales(1, "1,2024-01-01,cy\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    snapshot(2, "ann,Leeds\n");
    write_job(CUSTOMER("scd='2' missing='close' max-changed='0'", "<column name='town' from='city'/>"));
    snapshot(3, "ann,Leeds\nbob,Hull\ncy,Bath\n");
    expect_step("Customer", "inserted=1 updated=2");
}

CASE(events_count_by_what_they_leave_of_a_member)
{
    write_job(CUSTOMER_FEED("scd='2' max-changed='0'", "", ""));
    deliver(1, "ann,Leeds,2024-01-05,U\nbob,York,2024-01-05,U\n");
    deliver(2, "ann,Bath,2024-01-01,U\nbob,,2024-01-06,D\n");
    events(3, "ann,Hull,2024-01-07,U\nann,Ely,2024-01-08,U\n");
    load_fails(23, "1 of the 1 current members | to \"Ely\"");
    load_with(23, "--force");
    expect_step("Customer", "inserted=2");
}

CASE(each_dated_snapshot_is_held_to_the_limit)
{
    write_job("<dimension name='Customer' scd='2' max-changed='1'><files path='c*.csv' as-of='c%Y%m%d.csv'/>"
              "<key name='id'/><column name='city'/></dimension>");
    write_file("c20240101.csv", "id,city\na,1\nb,1\n");
    write_file("c20240102.csv", "id,city\na,2\nb,1\n");
    write_file("c20240103.csv", "id,city\na,2\nb,2\n");
    load(3);
    write_file("c20240104.csv", "id,city\na,3\nb,3\n");
    load_fails(4, "2 of the 2");
}

CASE(a_night_without_its_file_fails_but_a_repeated_one_does_not)
{
    write_job(CUSTOMER("scd='2'", "") SALES("min-rows='2'", ""));
    sales(1, "1,2024-01-01,ann\n2,2024-01-01,ann\n");
    snapshot(1, "ann,Leeds\n");
    load(1);
    load_fails(2, "0 rows were read from sales*.csv | min-rows is 2 | --force");
    sales(2, "3,2024-01-01,ann\n");
    load_fails(2, "1 row was read");
    load_with(2, "--force");
    load(2);
    starload(0, "undo job.xml 5 --cascade");
    load_fails(2, "min-rows");
    starload(0, "drop job.xml Sales --force");
    remove_file("sales02.csv");
    remove_file("sales01.csv");
    starload(1, "run job.xml Sales --as-of 2024-01-01");
    expect_message("min-rows");
}

CASE(the_rows_of_initial_are_not_tonights)
{
    write_job(CUSTOMER("scd='1' min-rows='2'", "<initial><files path='old.csv'/></initial>"));
    write_file("old.csv", "id,city\nann,Leeds\n");
    customers("ann,Leeds\n");
    load_fails(1, "1 row was read");
    snapshot(1, "ann,Leeds\nbob,York\n");
    expect_step("Customer", "read=3");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
