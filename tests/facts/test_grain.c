/* Facts are merged by their grain. */
#include "tests/support/harness.h"

#define LINES(attributes)                                                                                              \
    "<fact name='Lines' " attributes "><files path='lines*.csv'/><key name='bill'/><key name='line' type='integer'/>"  \
    "<column name='amount' type='decimal(9,2)'/></fact>"
#define AMOUNTS "SELECT bill, line, amount FROM Lines"

static void lines(const char *rows)
{
    write_file("lines.csv", text("bill,line,amount\n%s", rows));
}

CASE(a_row_is_updated_only_if_something_differs)
{
    write_job(LINES(""));
    lines("A,1,10\nA,2,20\nB,1,\nB,2,\n");
    load(1);
    const char *first = reported_run();
    lines("C,1,5\nA,1,10.00\nA,2,\nB,1,30\nB,2,\n");
    load(2);
    expect_step("Lines", "read=5 inserted=1 updated=2 deleted=0");
    expect_rows(AMOUNTS, "A | 1 | 10\n"
                         "A | 2 | NULL\n"
                         "B | 1 | 30\n"
                         "B | 2 | NULL\n"
                         "C | 1 | 5\n");
    expect_rows(text("SELECT bill, line FROM Lines WHERE RunId = %s", first), "A | 1\n"
                                                                              "B | 2\n");
    verify();
}

CASE(a_fact_may_be_nothing_but_its_grain)
{
    write_job("<fact name='Lines'><files path='lines.csv'/><key name='bill'/></fact>");
    lines("A,1,1\n");
    load(1);
    lines("A,1,1\nB,1,1\n");
    load(2);
    expect_step("Lines", "inserted=1 updated=0");
}

CASE(missing_delete_removes_absent_rows_and_keeps_no_ledger)
{
    write_job(LINES("missing='delete'"));
    lines("A,1,10\nA,2,20\n");
    write_file("lines_old.csv", "bill,line,amount\nB,1,30\n");
    load(1);
    lines("A,1,10\n");
    load(2);
    expect_step("Lines", "read=2 inserted=0 updated=0 deleted=1");
    expect_rows(AMOUNTS, "A | 1 | 10\n"
                         "B | 1 | 30\n");
    verify();
}

CASE(deleting_more_than_half_needs_force)
{
    write_job(LINES("missing='delete'"));
    lines("A,1,10\nA,2,20\nA,3,30\n");
    load(1);
    const char *before = rows_of(AMOUNTS);
    lines("A,1,11\n");
    load_fails(2, "Lines | max-missing");
    expect_rows(AMOUNTS, before);
    load_with(2, "--force");
    expect_rows(AMOUNTS, "A | 1 | 11");
}

CASE(a_full_source_without_files_deletes_nothing)
{
    write_job(LINES("missing='delete' max-missing='100%'"));
    lines("A,1,10\n");
    load(1);
    remove_file("lines.csv");
    load_fails(2, "lines*.csv");
    expect_rows(AMOUNTS, "A | 1 | 10");
}

CASE(a_rejected_row_is_not_deleted)
{
    write_job(LINES("missing='delete' max-rejects='1'"));
    lines("A,1,10\nA,2,20\nA,3,30\n");
    load(1);
    lines("A,1,10\nA,2,twenty\n");
    load(2);
    lines("A,1,10\nA,two,20\n");
    load(3);
    expect_rows(AMOUNTS, "A | 1 | 10\n"
                         "A | 2 | 20\n");
}

CASE(values_at_the_ends_of_their_types_land_as_they_are)
{
    write_job("<fact name='F'><files path='f.csv'/><key name='n' type='integer'/>"
              "<column name='d' type='decimal(15,5)'/><column name='w' type='decimal(9,0)'/>"
              "<column name='f' type='float'/><column name='b' type='boolean'/><column name='day' type='date'/>"
              "<column name='t' type='timestamp'/></fact>\n");
    write_file("f.csv", "n,d,w,f,b,day,t\n"
                        "-9223372036854775808,-9999999999.99999,-10000,-1.5,0,0001-01-01,0001-01-01 00:00:01\n"
                        "0,0,0,0,1,1999-12-31,1999-12-31 23:59:59.999999\n"
                        "1,-0.00001,9999,0.25,,2000-01-01,2000-01-01 00:00:00.000001\n"
                        "9223372036854775807,10000.0001,100000000,,1,9999-12-31,9999-12-31 23:59:59.999999\n");
    load(1);
    expect_rows("SELECT n, d, w, f, b, day, t FROM F",
                "-9223372036854775808 | -9999999999.99999 | -10000 | -1.5 | 0 | 0001-01-01 | 0001-01-01 00:00:01\n"
                "0 | 0 | 0 | 0 | 1 | 1999-12-31 | 1999-12-31 23:59:59.999999\n"
                "1 | -0.00001 | 9999 | 0.25 | NULL | 2000-01-01 | 2000-01-01 00:00:00.000001\n"
                "9223372036854775807 | 10000.0001 | 100000000 | NULL | 1 | 9999-12-31 | 9999-12-31 23:59:59.999999");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
