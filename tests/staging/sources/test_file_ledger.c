/* A fact loads each file once. */
#include "tests/support/harness.h"

#define STOCK(attributes)                                                                                              \
    "<fact name='Stock' " attributes "><files path='drop/*.csv'/>"                                                     \
    "<key name='item'/><column name='units' type='integer'/></fact>"
#define UNITS "SELECT item, units FROM Stock"

static void deliver(const char *name, const char *rows)
{
    write_file(text("drop/%s.csv", name), text("item,units\n%s", rows));
}

CASE(only_new_files_are_read_and_none_is_no_error)
{
    write_job(STOCK(""));
    write_file("drop/.keep", "");
    load(1);
    expect_step("Stock", "status=ok read=0");
    deliver("b", "bell,1\npump,2\n");
    load(2);
    deliver("a", "lock,3\n");
    load(3);
    expect_step("Stock", "read=1 inserted=1");
    deliver("a", "lock,3\n");
    remove_file("drop/b.csv");
    load(4);
    expect_step("Stock", "read=0");
    expect_rows(UNITS, "bell | 1\n"
                       "pump | 2\n"
                       "lock | 3\n");
}

CASE(a_changed_file_is_read_again_and_rows_it_lost_stay)
{
    write_job(STOCK(""));
    deliver("a", "bell,1\npump,2\n");
    load(1);
    deliver("a", "bell,5\nlock,3\n");
    load(2);
    expect_step("Stock", "read=2 inserted=1 updated=1 deleted=0");
    expect_rows(UNITS, "bell | 5\n"
                       "pump | 2\n"
                       "lock | 3\n");
}

CASE(a_file_changed_back_is_read_again)
{
    write_job(STOCK(""));
    for (int day = 1; day <= 3; day++) {
        deliver("a", day == 2 ? "bell,2\n" : "bell,1\n");
        load(day);
    }
    expect_rows(UNITS, "bell | 1");
}

CASE(within_a_run_the_later_name_corrects_the_earlier)
{
    write_job(STOCK(""));
    deliver("c", "bell,3\n");
    deliver("a", "bell,1\npump,1\n");
    deliver("b", "bell,2\npump,2\n");
    load(1);
    expect_rows(UNITS, "bell | 3\n"
                       "pump | 2\n");
}

CASE(a_later_file_may_restore_the_stored_value)
{
    write_job(STOCK(""));
    deliver("a", "bell,1\n");
    load(1);
    deliver("b", "bell,2\n");
    deliver("c", "bell,1\n");
    load(2);
    expect_rows(UNITS, "bell | 1");
}

CASE(a_later_file_does_not_hide_a_clash_in_an_earlier_one)
{
    write_job(STOCK(""));
    deliver("a", "bell,4711\nbell,4712\n");
    deliver("b", "bell,1\n");
    load_fails(1, "bell | 4711 | 4712");
}

CASE(a_failed_step_marks_no_file_as_loaded)
{
    write_job(STOCK(""));
    deliver("a", "bell,1\n");
    deliver("b", "pump,plenty\n");
    load_fails(1, "b.csv:2");
    deliver("b", "pump,2\n");
    load(1);
    expect_step("Stock", "read=2 inserted=2");
}

CASE(full_ignores_the_ledger_for_one_run)
{
    write_job(STOCK("max-rejects='1'"));
    deliver("a", "bell,1\npump,plenty\n");
    load(1);
    load_with(2, "--full");
    expect_step("Stock", "read=2 inserted=0 updated=0 rejected=1");
    load(3);
    expect_step("Stock", "read=0 rejected=0");
}

CASE(the_ledger_belongs_to_the_table_however_the_job_is_named)
{
    write_job(STOCK(""));
    deliver("a", "bell,1\n");
    load(1);
    write_job_as("renamed.xml", STOCK(""));
    starload(0, text("run '%s' --json", case_path("drop/../renamed.xml")));
    expect_step("Stock", "read=0");
}

CASE(two_tables_each_load_the_same_file)
{
    write_job(STOCK("") "<fact name='Items'><files path='drop/*.csv'/><key name='item'/></fact>");
    deliver("a", "bell,1\n");
    load(1);
    expect_step("Stock", "inserted=1");
    expect_step("Items", "inserted=1");
}

CASE(a_full_run_reads_known_files_in_the_order_of_their_first_loads)
{
    write_job("<fact name='Prices'><files path='prices*.csv'/><key name='id'/><column name='price'/></fact>");
    write_file("prices_c.csv", "id,price\nbell,1\npump,1\n");
    load(1);
    write_file("prices_b.csv", "id,price\nbell,2\npump,2\n");
    load(2);
    write_file("prices_a.csv", "id,price\npump,3\n");
    load_with(3, "--full");
    expect_rows("SELECT id, price FROM Prices", "bell | 2\npump | 3");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
