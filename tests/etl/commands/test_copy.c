/* `copy`, between a SQLite file and the case's warehouse. */
#include "tests/support/by_hand.h"
#include "tests/support/format_1.h"
#include "tests/support/star.h"

#define STAR CUSTOMER("scd='2'", "") SALES("", "") SALES_BY_CITY

static void load_small(const char *steps)
{
    write_job_for("url='sqlite:small/small.db'", steps);
    write_file("small/.keep", "");
    sales(1, "1,2024-01-01,a\n2,2024-01-04,a\n3,2024-01-01,b\n");
    snapshot(1, "a,Oslo\n");
    snapshot(2, "a,Rome\n");
}

CASE(a_star_goes_on_in_its_copy_and_in_the_copy_of_that)
{
    load_small(STAR);
    starload(0, text("copy job.xml --json %s", copy_options()));
    expect_step("Customer", "inserted=3");
    starload(1, text("copy job.xml %s", copy_options()));
    expect_message("has a table Customer already");
    write_job(STAR);
    starload(1, "undo job.xml");
    expect_message("copied without its past");
    snapshot(3, "a,Lima\nb,Bonn\n");
    expect_step(NULL, "run=4");
    expect_step("Sales", "read=0");
    expect_rows("SELECT sale, CustomerKey FROM Sales", "1 | 1\n2 | 4\n3 | 2");
    verify();
    starload(0, "copy job.xml --to sqlite:back.db");
    starload(0, "undo job.xml");
    expect_rows(SOLD_TO, "1 | a | Oslo\n2 | a | Rome\n3 | b | NULL");
    write_job_for("url='sqlite:back.db'", STAR);
    load(4);
    expect_step("Sales", "read=0");
    expect_rows("SELECT city, sales FROM ByCity", "Oslo | 1\nLima | 1\nBonn | 1");
    verify();
    write_job_for("url='sqlite:small/small.db'", STAR);
    expect_rows("SELECT max(run) FROM starload_runs", "2");
}

CASE(a_copy_joins_the_tables_of_other_jobs)
{
    write_job_as("other.xml", "<calendar name='Days' from='2024-01-01' to='2024-01-01'/>");
    starload(0, "run other.xml");
    load_small(STAR);
    starload(0, text("copy job.xml %s", copy_options()));
    write_job(STAR);
    load(3);
    expect_step("Sales", "read=0");
    expect_rows("SELECT id, name FROM starload_tables", "1 | Days\n2 | Customer\n3 | Sales\n4 | ByCity");
}

CASE(a_renaming_can_be_tried_on_a_copy)
{
    load_small(CUSTOMER("scd='2'", ""));
    edit_file("job.xml", "name='Customer'", "name='Client' was='Customer'");
    starload(0, text("copy job.xml %s", copy_options()));
    write_job(CUSTOMER("scd='2'", ""));
    expect_rows(VERSIONS, "a | Oslo | 2024-01-01 | 2024-01-02\na | Rome | 2024-01-02 | NULL");
}

CASE(a_value_that_cannot_be_held_leaves_nothing_behind)
{
    write_job("<table name='Sums'><files path='sums.csv'/><column name='n' type='decimal(30,2)'/></table>");
    write_file("sums.csv", "n\n1\n");
    load(1);
    by_hand(warehouse_kind() != ON_SQLITE ? "UPDATE Sums SET n = 12345678901234567.89" : "UPDATE Sums SET n = 'many'");
    starload(1, "copy job.xml --to sqlite:copy.db --staging s");
    expect_message("n of Sums cannot be copied");
    expect_that(!file_exists("copy.db") && !file_exists("copy.db.s") && !file_exists("copy.db-lock") &&
                !file_exists("copy.db-wal"));
}

CASE(a_failed_copy_leaves_a_server_as_it_was)
{
    load_small(STAR);
    rename_file("small/small.db", "source.db");
    source_sql("UPDATE Sales SET sold = 'soon'");
    edit_file("job.xml", "small/small.db", "source.db");
    starload(1, text("copy job.xml %s", copy_options()));
    expect_message("sold of Sales cannot be copied | \"soon\"");
    write_job(STAR);
    expect_no_table("Customer");
    expect_no_table("starload_runs");
}

CASE(a_warehouse_of_format_1_is_copied_and_stays_so)
{
    skip_unless_sqlite();
    restore_format_1();
    const char *customers = rows_of("SELECT * FROM Customer");
    starload(0, "copy job.xml --to sqlite:copy.db");
    expect_rows("SELECT version FROM starload_format", "1");
    edit_file("job.xml", "warehouse.db", "copy.db");
    expect_rows("SELECT * FROM Customer", customers);
    verify();
}

CASE(a_wrong_address_is_told)
{
    write_job(STAR);
    starload(2, "copy job.xml");
    expect_message("--to URL");
    starload(2, "copy job.xml --to sqlite:copy.db --schema s");
    expect_message("--to: \"schema\" does not apply");
    starload(1, "copy job.xml --to sqlite:copy.db");
    expect_that(!file_exists("copy.db"));
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
