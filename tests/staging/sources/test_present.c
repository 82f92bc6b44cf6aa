/* <present> and `scope`: what is missing from a source that is not read whole. */
#include "tests/support/feed.h"

#define PRESENT "<present><files path='keys.csv'/></present>"
#define SOLD "SELECT sale FROM Sales"
#define THREE_SALES "1,2024-01-01,ann\n2,2024-01-02,ann\n3,2024-01-03,ann\n"

static void list(const char *header, const char *keys)
{
    write_file("keys.csv", text("%s\n%s", header, keys));
}

static void load_three_sales(const char *job)
{
    write_job(job);
    sales(1, THREE_SALES);
    list("sale", "1\n2\n3\n");
    snapshot(1, "ann,Leeds\n");
}

CASE(a_member_behind_the_watermark_is_closed_and_one_that_was_read_is_not)
{
    write_job(SOURCE "<dimension name='Customer' scd='2' missing='close' max-rejects='1'>"
                     "<query connection='source' watermark='v' overlap='0'>SELECT * FROM c</query>" PRESENT
                     "<key name='id'/><column name='city' required='true'/></dimension>");
    source_sql(
        "CREATE TABLE c (id, city, v INTEGER);"
        "INSERT INTO c VALUES ('a', 'Leeds', 1), ('b', 'York', 2), ('c', 'Bath', 3), ('d', 'Ely', 4), ('e', 'Rye', 5)");
    list("id", "a\nb\nc\nd\ne\n");
    load(1);
    source_sql("UPDATE c SET city = NULL, v = 6 WHERE id = 'c'; UPDATE c SET city = 'Hull', v = 7 WHERE id = 'd'");
    list("id", " a \nstranger\na\n");
    load(2);
    expect_step("Customer", "read=3 inserted=1 expired=2 rejected=1");
    expect_rows("SELECT id, city FROM Customer WHERE EndDate IS NULL", "a | Leeds\nc | Bath\nd | Hull\ne | Rye");
    verify();
}

CASE(ended_versions_and_late_and_unknown_members_are_never_missing)
{
    write_job(CUSTOMER("scd='2' missing='close' max-missing='100%'", PRESENT) SALES("", ""));
    sales(1, "1,2024-01-01,cy\n2,2024-01-01,\n");
    list("id", "");
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Hull\n");
    snapshot(3, "");
    load(4);
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-02\nann | Hull | 2024-01-02 | 2024-01-03\n"
                          "cy | NULL | 2024-01-01 | NULL\nNULL | NULL | NULL | NULL");
}

CASE(a_night_without_a_new_file_still_deletes_under_max_missing)
{
    load_three_sales(CUSTOMER("scd='2'", "") SALES("missing='delete'", PRESENT));
    list("sale", "003\n");
    load_fails(2, "<present> lacks 2 of the 3 | max-missing | sale=\"1\"");
    list("sale", "2\n003\n");
    load(2);
    expect_step("Sales", "read=0 deleted=1");
    expect_rows(SOLD, "2\n3");
    starload(0, "undo job.xml");
    expect_rows(SOLD, "1\n2\n3");
}

CASE(a_repeated_run_keeps_the_rows_that_the_list_does_not_have_yet)
{
    load_three_sales(CUSTOMER("scd='2'", "") SALES("missing='delete'", PRESENT));
    sales(2, "4,2024-01-02,ann\n");
    load(2);
    load(2);
    expect_rows(SOLD, "1\n2\n3\n4");
    load(3);
    expect_rows(SOLD, "1\n2\n3");
}

CASE(reading_old_files_again_brings_no_deleted_row_back)
{
    load_three_sales(CUSTOMER("scd='2'", "") SALES("missing='delete'", PRESENT));
    list("sale", "1\n2\n");
    load(2);
    sales(2, "4,2024-01-02,ann\n");
    load_with(3, "--full");
    expect_step("Sales", "read=4 inserted=1 filtered=1");
    expect_rows(SOLD, "1\n2\n4");
}

CASE(a_list_that_cannot_be_read_deletes_nothing)
{
    load_three_sales(CUSTOMER("scd='2'", "") SALES("missing='delete'", PRESENT));
    list("sale", "1\n2\nthree\n");
    load_fails(2, "<present> has 1 bad row | keys.csv:4");
    remove_file("keys.csv");
    load_fails(2, "keys.csv does not exist");
    list("sale", "1\n2\nthree\n");
    edit_file("job.xml", "<fact ", "\\0max-rejects='1' ");
    load(2);
    expect_message("nothing counts as missing");
    expect_rows(SOLD, "1\n2\n3");
}

CASE(in_a_feed_it_is_a_delete_event_that_later_ones_fall_around)
{
    write_job(CUSTOMER_FEED("scd='2' missing='close' max-missing='100%'", "", PRESENT));
    list("id", "");
    deliver(1, "ann,Leeds,2024-01-01,U\nbob,York,2024-01-25,U\n");
    load(22);
    load(22);
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-22\nbob | York | 2024-01-25 | NULL");
    list("id", "ann\nbob\n");
    deliver(3, "ann,Hull,2024-01-10,U\nann,Ely,2024-01-23,U\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-10\nann | Hull | 2024-01-10 | 2024-01-22\n"
                          "ann | Ely | 2024-01-23 | NULL\nbob | York | 2024-01-25 | NULL");
}

CASE(a_type_1_feed_and_a_feed_of_facts_lose_their_rows_too)
{
    write_job(
        "<dimension name='Customer' scd='1' missing='close'><files path='events*.csv'/><changes at='stamp'/>" PRESENT
        "<key name='id'/></dimension><fact name='Seen' missing='delete'><files path='events*.csv'/>"
        "<changes at='stamp'/>" PRESENT "<key name='id'/></fact>");
    list("id", "ann\n");
    deliver(1, "ann,Leeds,2024-01-01,U\nbob,York,2024-01-01,U\n");
    load(22);
    expect_rows("SELECT id, IsDeleted FROM Customer", "ann | 0\nbob | 1");
    expect_rows("SELECT id FROM Seen", "ann");
    verify();
}

CASE(computed_keys_and_the_names_of_sources_hold_for_the_list_too)
{
    write_job(
        "<fact name='Sales' missing='delete'><files name='eu' path='sales01.csv'/><files name='us' path='sales02.csv'/>"
        "<present><files name='eu' path='keys.csv'/><sql name='us'>SELECT 1 AS sale</sql></present>"
        "<key name='origin' from='starload_source'/><key name='tens' type='integer' value='10 * sale'/>"
        "<column name='sale' type='integer'/></fact>");
    sales(1, "1,,\n2,,\n");
    sales(2, "1,,x\n2,,x\n");
    list("sale", "2\n");
    load(1);
    load(2);
    expect_rows("SELECT origin, tens FROM Sales", "eu | 20\nus | 10");
}

CASE(only_rows_in_scope_go_and_max_missing_is_a_share_of_those)
{
    load_three_sales(CUSTOMER("scd='2'", "") SALES("missing='delete' scope='Sales.sale > 1'", ""));
    sales(1, "4,2024-01-04,ann\n5,2024-01-05,ann\n");
    load_fails(2, "lacks 2 of the 2 rows in scope");
    sales(1, "3,2024-01-03,ann\n4,2024-01-04,ann\n");
    load(2);
    expect_step("Sales", "inserted=1 deleted=1");
    expect_rows(SOLD, "1\n3\n4");
}

CASE(a_scope_may_follow_the_landed_rows)
{
    load_three_sales(CUSTOMER("scd='2'", "")
                         SALES("missing='delete' scope='sold >= (SELECT min(sold) FROM staging.Sales)'", ""));
    sales(1, "2,2024-01-02,ann\n");
    load(2);
    expect_rows(SOLD, "1\n2");
}

CASE(a_scope_holds_for_a_list_too)
{
    load_three_sales(CUSTOMER("scd='2'", "") SALES("missing='delete' scope='sale > 1'", PRESENT));
    list("sale", "3\n");
    load(2);
    expect_rows(SOLD, "1\n3");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
