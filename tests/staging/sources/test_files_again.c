/* Files that are renamed, edited, or read again for a new column. */
#include "tests/support/harness.h"

#define SALES_WITH(files, children)                                                                                    \
    "<fact name='Sales'><files path='in' " files "/><key name='sale'/><column name='amount'/>" children "</fact>"
#define VISITS(changed) "<table name='Visits' mode='append'><files path='in' " changed "/></table>"
#define SOLD "SELECT sale, amount FROM Sales"

static void deliver(int day, const char *name, const char *rows)
{
    write_file_on(day, text("in/%s.csv", name), text("sale,amount\n%s", rows));
}

static void load_a_correction(const char *job)
{
    write_job(job);
    deliver(1, "a", "1,10\n2,20\n");
    load(1);
    deliver(2, "b", "2,25\n");
    load(2);
}

CASE(digits_in_names_and_folders_are_compared_by_value)
{
    write_job("<fact name='Sales'><files path='in/*/*'/><key name='sale'/><column name='amount'/></fact>");
    deliver(1, "9/s", "1,a\n");
    deliver(2, "10/s009", "1,b\n2,b\n");
    deliver(3, "10/s10", "2,c\n3,c\n");
    deliver(4, "10/s10b", "3,d\n");
    load(5);
    expect_rows(SOLD, "1 | b\n2 | c\n3 | d");
}

CASE(a_missing_folder_fails_and_a_missing_file_does_not)
{
    const char *job = "<fact name='Sales'><files path='%s'/><key name='sale'/></fact>";
    const char *const failing[] = {"gone", "gone/", "gone/a.csv", "gone/*/*.csv", "in, gone/s*"};
    write_file("in/.keep", "");
    for (size_t i = 0; i < G_N_ELEMENTS(failing); i++) {
        write_job(text(job, failing[i]));
        load_fails(1, "folder gone | does not exist");
    }
    write_job(text(job, "in, in/a.csv, in/*/*.csv, b.csv"));
    load(1);
}

CASE(a_renamed_or_copied_file_is_the_same_file_and_its_name_is_free)
{
    write_job(VISITS(""));
    deliver(1, "today", "1,10\n");
    load(1);
    rename_file("in/today.csv", "in/old.csv");
    deliver(1, "copy", "1,10\n");
    deliver(2, "today", "2,20\n");
    load(2);
    expect_step("Visits", "read=1");
    deliver(3, "again", "1,10\n");
    load(3);
    expect_rows("SELECT sale FROM Visits", "1\n2\n1");
}

CASE(a_copy_that_comes_with_its_file_is_no_delivery_until_it_is_written_over)
{
    write_job(VISITS("changed='replace'"));
    deliver(1, "a", "1,10\n");
    deliver(1, "b", "1,10\n");
    load(1);
    expect_rows("SELECT amount FROM Visits", "10");
    deliver(2, "b", "2,20\n");
    load(2);
    expect_rows("SELECT amount FROM Visits", "10\n20");
    deliver(3, "a", "1,11\n");
    deliver(3, "0", "1,11\n");
    load(3);
    expect_rows("SELECT amount FROM Visits", "11\n20");
    deliver(1, "0", "1,10\n");
    load(4);
    expect_rows("SELECT amount FROM Visits", "11\n20");
}

CASE(files_that_are_written_alike_at_one_moment_are_each_loaded)
{
    write_job(VISITS(""));
    for (int i = 0; i < 4; i++)
        write_file(text("in/%d.csv", i), "sale,amount\n1,10\n");
    load(1);
    expect_step("Visits", "inserted=4");
}

CASE(a_renamed_file_that_is_edited_withdraws_its_own_rows)
{
    write_job(VISITS("changed='replace'"));
    deliver(1, "a", "1,10\n");
    load(1);
    rename_file("in/a.csv", "in/b.csv");
    load(2);
    deliver(3, "b", "1,11\n");
    load(3);
    expect_rows("SELECT amount FROM Visits", "11");
}

CASE(a_backup_of_an_edited_file_is_not_read_and_putting_it_back_is_a_change)
{
    write_job(SALES_WITH("", ""));
    deliver(1, "a", "1,10\n");
    load(1);
    deliver(1, "a backup", "1,10\n");
    deliver(2, "a", "1,11\n");
    load(2);
    load_with(3, "--full");
    expect_rows(SOLD, "1 | 11");
    deliver(1, "a", "1,10\n");
    load(4);
    expect_rows(SOLD, "1 | 10");
}

CASE(an_unchanged_export_under_a_new_date_is_a_new_snapshot)
{
    write_job("<dimension name='D' scd='2'><files path='in' as-of='%Y-%m-%d.csv'/><key name='sale'/><column "
              "name='amount'/></dimension>");
    deliver(1, "2024-01-01", "1,10\n");
    deliver(2, "2024-01-02", "1,20\n");
    load(2);
    deliver(1, "2024-01-03", "1,10\n");
    load(3);
    expect_rows("SELECT amount, StartDate FROM D", "10 | 2024-01-01\n20 | 2024-01-02\n10 | 2024-01-03");
    deliver(4, "2204-01-04", "1,30\n");
    load_fails(4, "2204-01-04.csv | ahead of the clock | --force");
    load_with(4, "--force");
    expect_step("D", "inserted=1");
}

CASE(an_edit_that_a_later_file_contradicts_needs_full)
{
    load_a_correction(SALES_WITH("", ""));
    deliver(3, "a", "1,11\n2,20\n");
    load_fails(3, "in/a.csv:3 | in/b.csv:2 | --full | changed=\"add\"");
    expect_rows(SOLD, "1 | 10\n2 | 25");
    load_with(3, "--full");
    deliver(4, "a", "1,12\n2,25\n3,30\n");
    deliver(4, "0", "3,33\n");
    load(4);
    expect_rows(SOLD, "1 | 12\n2 | 25\n3 | 33");
}

CASE(with_changed_add_an_edited_file_is_the_latest_delivery)
{
    load_a_correction(SALES_WITH("changed='add'", ""));
    deliver(3, "a", "2,22\n");
    load(3);
    load_with(4, "--full");
    expect_rows(SOLD, "1 | 10\n2 | 22");
}

CASE(a_correction_whose_file_is_gone_is_not_taken_back)
{
    load_a_correction(SALES_WITH("", ""));
    remove_file("in/b.csv");
    deliver(3, "a", "1,11\n2,20\n");
    load_fails(3, "in/a.csv:3 | b.csv | put it back");
    deliver(3, "a", "1,11\n");
    load(3);
    expect_rows(SOLD, "1 | 11\n2 | 25");
}

CASE(nor_is_one_of_an_event)
{
    write_job(SALES_WITH("", "<changes at='at'/>"));
    write_file("in/a.csv", "sale,amount,at,note\n1,10,2024-01-01,gift\n");
    load(1);
    write_file("in/b.csv", "sale,amount,at,note\n1,15,2024-01-01,gift\n");
    load(2);
    rename_file("in/b.csv", "b.csv");
    write_job(SALES_WITH("", "<changes at='at'/><column name='note'/>"));
    load_fails(3, "in/a.csv:2 | b.csv | put it back");
    rename_file("b.csv", "in/b.csv");
    load(3);
    expect_rows("SELECT amount, note FROM Sales", "15 | gift");
}

CASE(a_new_column_is_not_filled_with_what_a_file_that_is_gone_may_have_corrected)
{
    write_job(SALES_WITH("", ""));
    write_file("in/a.csv", "sale,amount,note\n1,10,old\n");
    write_file("in/b.csv", "sale,amount,note\n1,10,new\n");
    load(1);
    rename_file("in/b.csv", "b.csv");
    write_job(SALES_WITH("", "<column name='note'/>"));
    load_fails(2, "in/a.csv:2 | b.csv | put it back");
    rename_file("b.csv", "in/b.csv");
    load(2);
    expect_rows("SELECT note FROM Sales", "new");
}

CASE(a_new_column_is_filled_from_the_first_file_that_has_it)
{
    load_a_correction(SALES_WITH("", ""));
    write_file("in/c.jsonl", "{\"sale\": 3, \"amount\": 30}\n{\"sale\": 4, \"amount\": 40, \"note\": \"gift\"}\n");
    load(3);
    write_job(SALES_WITH("", "<column name='nota'/>"));
    load_fails(4, "no column \"nota\"");
    write_job(SALES_WITH("", "<column name='note'/>"));
    load(4);
    expect_step("Sales", "read=2 updated=1");
    expect_rows("SELECT sale, amount, note FROM Sales", "1 | 10 | NULL\n2 | 25 | NULL\n3 | 30 | NULL\n4 | 40 | gift");
    load(5);
    expect_step("Sales", "read=0");
}

CASE(so_is_one_that_except_no_longer_names)
{
    write_file("in/a.csv", "sale,amount,note\n1,10,gift\n");
    write_job(SALES_WITH("", "<columns except='note'/>"));
    load(1);
    write_job(SALES_WITH("", "<columns/>"));
    load(2);
    expect_rows("SELECT note FROM Sales", "gift");
}

CASE(a_file_that_was_only_renamed_while_its_column_was_away_is_not_read_again)
{
    const char *const with = SALES_WITH("", "<column name='note'/>");
    write_job(with);
    write_file_on(1, "in/a.csv", "sale,amount,note\n1,10,gift\n");
    load(1);
    write_job(SALES_WITH("", ""));
    rename_file("in/a.csv", "in/a1.csv");
    deliver(2, "b", "2,20\n");
    load(2);
    write_job(with);
    write_file_on(3, "in/c.csv", "sale,amount,note\n3,30,late\n");
    load(3);
    expect_step("Sales", "read=1");
    expect_rows("SELECT sale, amount, note FROM Sales", "1 | 10 | gift\n2 | 20 | NULL\n3 | 30 | late");
}

CASE(a_line_that_is_being_written_is_waited_for)
{
    write_job(SALES_WITH("", ""));
    write_file("in/a.csv", "sale,amount\n1,1");
    Process *run = process_start_line("run job.xml");
    g_usleep(G_TIME_SPAN_SECOND / 2);
    write_file("in/a.csv", "sale,amount\n1,10\n2,20");
    finish(0, run);
    expect_rows(SOLD, "1 | 10\n2 | 20");
}

CASE(a_file_that_has_been_emptied_withdraws_its_rows_only_by_force)
{
    write_job("<table name='T' mode='append'><files path='a.csv' changed='replace'/><column name='id'/></table>");
    write_file_on(1, "a.csv", "id\n1\n");
    load(1);
    write_file_on(2, "a.csv", "");
    load_fails(2, "a.csv is now empty | --force");
    expect_rows("SELECT id FROM T", "1");
    load_with(2, "--force");
    expect_rows("SELECT id FROM T", "");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
