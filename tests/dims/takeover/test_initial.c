/* <initial>: a dimension, and facts, that another tool has built. */
#include "tests/support/star.h"

#define INITIAL(attributes)                                                                                            \
    "<initial surrogate='sk' start='since' end='till' " attributes "><files path='old.csv'/></initial>"
#define OLD_SALES SALES("", "<initial><files path='old_sales.csv'/></initial>")
#define FEED(attributes, children)                                                                                     \
    "<dimension name='Customer' scd='2' " attributes "><files path='events*.csv'/><changes at='at'/>"                  \
    "<key name='id'/><column name='city'/>" children "</dimension>\n"

#define KEYED "SELECT CustomerKey, id, city, StartDate, EndDate FROM Customer WHERE CustomerKey > 0"
#define POINTED "SELECT sale, CustomerKey FROM Sales"

static void old_customers(const char *rows)
{
    write_file("old.csv", text("sk,id,city,since,till\n%s", rows));
}

static void old_sales(const char *rows)
{
    write_file("old_sales.csv", text("sale,sold,CustomerKey\n%s", rows));
}

CASE(an_old_star_keeps_its_keys_and_goes_on)
{
    write_job(CUSTOMER("scd='2' current='IsCurrent'", INITIAL("end-inclusive='1 day' unknown='0' late='inferred'"))
                  OLD_SALES);
    write_file("old.csv",
               "sk,id,city,since,till,inferred,hash\n0,,Unknown,never,,?,\n70,a,Oslo,2024-01-01,2024-01-02,0,x\n"
               "71,a,Oslo,2024-01-03,2024-01-04,,y\n90,a,Rome,2024-01-05,9999-12-31,0,z\n80,b,?,,,1,\n");
    old_sales("1,2024-01-03,71\n2,2024-01-06,70\n3,2024-01-06,0\n4,2024-01-06,80\n5,2024-01-06,\n6,2024-01-09,90\n");
    customers("a,Lima\nb,Bonn\n");
    starload(0, "run job.xml --as-of 2024-01-08 --dry-run");
    expect_output("Customer: Takes over 4 versions, with the old keys; new ones go on above 90 | Leaves out the old "
                  "table's hash | Sales: Re-points 2 rows | Sales: Takes over 6 rows");
    load(8);
    expect_step("Customer", "read=7 inserted=5 expired=1");
    expect_step("Sales", "read=6 inserted=6 repointed=2 unknown=2");
    expect_rows(KEYED, "70 | a | Oslo | 2024-01-01 | 2024-01-03\n71 | a | Oslo | 2024-01-03 | 2024-01-05\n"
                       "90 | a | Rome | 2024-01-05 | 2024-01-08\n91 | a | Lima | 2024-01-08 | NULL\n"
                       "80 | b | Bonn | 2024-01-08 | NULL");
    expect_rows(POINTED, "1 | 71\n2 | 90\n3 | -1\n4 | 80\n5 | -1\n6 | 91");
    remove_file("old.csv");
    remove_file("old_sales.csv");
    snapshot(9, "a,Lima\nb,Bonn\n");
    expect_step("Customer", "read=2 inserted=0 updated=0");
    expect_unsaid("initial");
    verify();
}

#define BROKEN                                                                                                         \
    "1,a,Oslo,2024-01-01,\n2,a,Rome,2024-01-03,\n3,b,Lima,2024-01-01,\n4,b,Bonn,2024-01-01,\n"                         \
    "5,b,Bern,2024-01-01,2024-01-01\n6,c,Graz,2024-01-02,2024-01-01\n"

CASE(a_broken_history_is_listed_whole_and_then_repaired)
{
    old_customers(BROKEN);
    old_sales("1,2024-01-02,3\n2,2024-01-02,6\n");
    customers("a,Rome\nb,Bonn\n");
    write_job(CUSTOMER("scd='2'", INITIAL("")) OLD_SALES);
    load_fails(8,
               "2 rows with no length | old.csv:6: id=\"b\", sk=\"5\" | old.csv:7 | 1 row with the same business key "
               "and start | (see old.csv:5) | 1 row still valid | id=\"a\" | repair=\"true\"");
    expect_no_table("Customer");
    expect_rows("SELECT place FROM starload_rejects", "old.csv:2\nold.csv:4\nold.csv:6\nold.csv:7");
    write_job(CUSTOMER("scd='2'", INITIAL("repair='true'")) OLD_SALES);
    load(8);
    expect_message("2 rows with no length: left out | 1 row still valid when the next version starts: ended there");
    expect_step("Sales", "repointed=2 late=1");
    expect_rows(KEYED, "1 | a | Oslo | 2024-01-01 | 2024-01-03\n2 | a | Rome | 2024-01-03 | NULL\n"
                       "4 | b | Bonn | 2024-01-01 | NULL\n7 | c | NULL | 2024-01-08 | NULL");
    expect_rows(POINTED, "1 | 4\n2 | 7");
    verify();
}

static void expect_refused(const char *rows, const char *words)
{
    old_customers(rows);
    load_fails(8, words);
    expect_no_table("Customer");
}

CASE(rows_that_no_repair_can_mend_fail_the_step)
{
    write_job(CUSTOMER("scd='2'", INITIAL("repair='true'")));
    customers("a,Rome\n");
    expect_refused("1,a,Oslo,2024-01-01,\n1,b,Rome,2024-01-01,\n",
                   "1 key more than once in sk | old.csv:2 and old.csv:3");
    expect_refused("0,a,Oslo,2024-01-01,\n", "old.csv:2 | sk=\"0\" is no positive key | unknown=");
    expect_refused("1,a,Oslo,,\n", "old.csv:2 | since=NULL is no time");
    expect_refused("1,,Oslo,2024-01-01,\n", "old.csv:2 | id");
    expect_refused("1,a,Oslo,2024-01-09,\n", "starts at 2024-01-09 | after this snapshot | timezone");
    write_file("old.csv", "sk,id,city,sinse,till\n");
    load_fails(8, "job.xml:3 | no column \"since\" | Did you mean \"sinse\"");
}

CASE(a_key_that_starload_has_given_is_no_old_key)
{
    write_job(CUSTOMER("scd='2'", INITIAL("")) OLD_SALES);
    old_customers("1,a,Oslo,2024-01-01,\n");
    customers("a,Oslo\nb,Rome\n");
    old_sales("1,2024-01-09,1\n2,2024-01-09,2\n");
    load_fails(8, "old_sales.csv:3 | CustomerKey=\"2\" is no key that Customer has had");
    write_job(CUSTOMER("scd='2'", INITIAL(""))
                  SALES("max-rejects='1'", "<initial><files path='old_sales.csv'/></initial>"));
    load(8);
    expect_rows(POINTED, "1 | 1");
}

CASE(facts_find_their_versions_under_small_and_huge_old_keys)
{
    write_job(CUSTOMER("scd='2'", INITIAL("")) OLD_SALES);
    old_customers("7,a,Oslo,2024-01-01,\n268435455,b,Rome,2024-01-01,\n268435456,c,Bonn,2024-01-01,2024-01-03\n"
                  "9000000000,c,Lima,2024-01-03,\n");
    old_sales("1,2024-01-09,7\n2,2024-01-09,268435455\n3,2024-01-09,268435456\n4,2024-01-02,9000000000\n");
    snapshot(4, "a,Oslo\nb,Rome\nc,Lima\n");
    expect_rows(POINTED, "1 | 7\n2 | 268435455\n3 | 9000000000\n4 | 268435456");
    snapshot(5, "a,Oslo\nb,Hull\nc,York\n");
    expect_rows(SOLD_TO, "1 | a | Oslo\n2 | b | Hull\n3 | c | York\n4 | c | Bonn");
    verify();
}

CASE(the_key_of_a_row_that_is_left_out_is_not_given_again)
{
    write_job(CUSTOMER("scd='2' max-rejects='1'", INITIAL("unknown='7'")));
    old_customers("1,a,Oslo,2024-01-01,\n7,?,?,2024-01-01,\n9,z,Bonn,soon,\n");
    snapshot(2, "a,Oslo\nb,Rome\n");
    expect_message("left out for good");
    expect_rows("SELECT CustomerKey, id FROM Customer", "1 | a\n10 | b");
}

CASE(a_take_over_that_fails_leaves_no_row_out)
{
    write_job(CUSTOMER("scd='2' max-rejects='1'", INITIAL("")));
    old_customers("1,a,Oslo,2024-01-01,\n2,a,Rome,2024-01-01,\n9,z,Bonn,soon,\n");
    customers("a,Oslo\n");
    load_fails(2, "nothing is taken over");
    expect_unsaid("left out for good");
}

CASE(a_uuid_is_one_member_in_any_letter_case)
{
    write_job(CUSTOMER("scd='2'", INITIAL("")));
    old_customers("1,A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,Oslo,2024-01-01,2024-01-02\n"
                  "2,a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11,Rome,2024-01-02,\n");
    snapshot(3, "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11,Rome\n");
    expect_rows("SELECT count(DISTINCT id), count(*) FROM Customer", "1 | 2");
}

CASE(a_snapshot_of_the_last_old_start_replaces_no_version_unasked)
{
    write_job(CUSTOMER("scd='2'", INITIAL("")));
    old_customers("1,a,Oslo,2024-01-01,2024-01-02\n2,a,Rome,2024-01-02,\n");
    customers("a,Lima\n");
    load_fails(2, "would replace the version with the key 2 | later --as-of");
    snapshot(2, "a,Rome\nb,Bonn\n");
    starload(1, "dim retract job.xml Customer 2024-01-02");
    expect_rows(VERSIONS,
                "a | Oslo | 2024-01-01 | 2024-01-02\na | Rome | 2024-01-02 | NULL\nb | Bonn | 2024-01-02 | NULL");
}

CASE(old_facts_are_not_put_on_new_keys)
{
    write_job(CUSTOMER("scd='2'", "<initial start='since'><files path='old.csv'/></initial>") OLD_SALES);
    old_customers("2,a,Rome,2024-01-03,\n9,a,Oslo,2024-01-01,\n1,b,Lima,2024-01-01,\n");
    customers("a,Rome\n");
    old_sales("1,2024-01-02,1\n");
    load_fails(8, "CustomerKey holds old keys, but Customer has not taken over any | --force");
    expect_rows(
        KEYED,
        "1 | a | Oslo | 2024-01-01 | 2024-01-03\n2 | a | Rome | 2024-01-03 | NULL\n3 | b | Lima | 2024-01-01 | NULL");
    load_with(8, "--force");
    expect_rows(POINTED, "1 | 1");
}

CASE(the_versions_of_a_feed_become_events_and_never_merge)
{
    write_job(FEED("first-start='2000-01-01'", INITIAL("")) OLD_SALES);
    old_customers("5,a,Oslo,2024-01-02,2024-01-04\n6,a,Oslo,2024-01-04,2024-01-06\n7,a,Rome,2024-01-06,2024-01-09\n"
                  "8,b,Bonn,2024-01-02,2024-02-01\n");
    old_sales("1,2024-01-05,6\n2,2024-01-01,5\n");
    load(10);
    write_file("events1.csv", "id,city,at\na,Rome,2024-01-05\na,Lima,2024-01-01\nb,Graz,2024-01-11\n");
    load(11);
    expect_rows(VERSIONS,
                "a | Lima | 2000-01-01 | 2024-01-02\na | Oslo | 2024-01-02 | 2024-01-04\n"
                "a | Oslo | 2024-01-04 | 2024-01-05\na | Rome | 2024-01-05 | 2024-01-06\n"
                "a | Rome | 2024-01-06 | 2024-01-09\nb | Bonn | 2000-01-01 | 2024-01-11\nb | Graz | 2024-01-11 | NULL");
    expect_rows(SOLD_TO, "1 | a | Rome\n2 | a | Lima");
    verify();
}

CASE(shared_columns_follow_their_rule_and_a_lacking_one_is_new)
{
    write_job(CUSTOMER("scd='2'", INITIAL("") "<column name='name' history='overwrite'/><column name='born' from='b' "
                                              "history='fixed'/><column name='tier'/>"));
    write_file("old.csv", "sk,id,city,since,till,name,born,teir\n1,a,Oslo,2024-01-01,2024-01-02,Ann,1990,x\n"
                          "2,a,Rome,2024-01-02,,Anne,1991,x\n");
    write_file("customers.csv", "id,city,name,b,tier\na,Rome,Anne,1992,gold\n");
    load(3);
    expect_message("the old table has no tier | has not read teir");
    expect_rows("SELECT CustomerKey, name, born, tier FROM Customer", "1 | Anne | 1990 | NULL\n2 | Anne | 1990 | gold");
    verify();
}

CASE(type_1_junk_outriggers_and_calendars_keep_their_keys)
{
    write_job(
        "<calendar name='Days' from='2024-01-01' to='2024-01-02'/>"
        "<dimension name='Kind' scd='1'><initial surrogate='sk' unknown='0, 99'><files path='kinds.csv'/></initial>"
        "<key name='kind'/></dimension>\n" CUSTOMER(
            "scd='1' missing='close' max-missing='100%'",
            "<initial surrogate='sk' late='guessed' repair='true'><files path='old.csv'/></initial>"
            "<lookup name='KindKey' dimension='Kind'/><lookup name='Joined' dimension='Days' from='joined'/>"));
    write_file("kinds.csv", "sk,kind\n4,shop\n99,n/a\n");
    write_file("old.csv",
               "sk,id,city,guessed,KindKey,Joined\n3,a,Oslo,0,4,20230505\n5,b,?,1,0,\n7,c,Bonn,0,99,20240101\n"
               "6,c,Bern,0,4,20240101\n");
    write_file("customers.csv", "id,city,kind,joined\na,Oslo,shop,2023-05-05\nd,Graz,web,2024-01-02\n");
    load(3);
    expect_rows("SELECT CustomerKey, id, city, KindKey, Joined, IsDeleted FROM Customer",
                "3 | a | Oslo | 4 | 20230505 | 0\n5 | b | NULL | NULL | NULL | 0\n7 | c | Bonn | -1 | 20240101 | 1\n"
                "8 | d | Graz | 100 | 20240102 | 0");
    starload(0, "dim late job.xml Customer --json");
    expect_printed_rows("id", "b");
    verify();
}

CASE(an_inclusive_end_moves_by_the_sources_own_clock)
{
    write_job(CUSTOMER("scd='2' open-end='2999-01-01'", "<initial start='since' end='till' end-inclusive='1 day'>"
                                                        "<files path='old.csv' timezone='Europe/Oslo'/></initial>"));
    old_customers("1,a,Oslo,2023-01-01,2023-03-26\n2,a,Rome,2023-03-27,2998-12-31\n");
    customers("");
    load(1);
    expect_rows(VERSIONS,
                "a | Oslo | 2022-12-31 23:00:00 | 2023-03-26 22:00:00\na | Rome | 2023-03-26 22:00:00 | 2999-01-01");
}

CASE(an_old_table_in_the_warehouse_is_read_in_place)
{
    write_job("<table name='Old'><files path='old.csv'/></table>\n" CUSTOMER(
        "scd='2'", "<initial surrogate='sk' start='since' end='till'><sql>SELECT * FROM Old</sql></initial>"));
    old_customers("-1,,,,\n4,a,Oslo,2024-01-01,2024-01-02\n6,a,Rome,2024-01-02,\n");
    customers("a,Rome\n");
    load(3);
    expect_rows(KEYED, "4 | a | Oslo | 2024-01-01 | 2024-01-02\n6 | a | Rome | 2024-01-02 | NULL");
}

#define OLD_CONNECTION "<connection name='old' odbc='Driver=SQLite3;Database=${job_dir}/${file}'/>\n"
#define VISITS                                                                                                         \
    SOURCE                                                                                                             \
    "<fact name='Visits'><initial watermark='${mark}'><query connection='old'>SELECT * FROM old</query></initial>"     \
    "<query connection='source' watermark='ID' overlap='0'>SELECT * FROM new</query>"                                  \
    "<key name='n' from='id' type='integer'/></fact>"

CASE(the_source_starts_at_the_watermark_and_the_old_one_may_then_go)
{
    source_sql("CREATE TABLE old (n); INSERT INTO old VALUES (2), (3); CREATE TABLE new (id); INSERT INTO new VALUES "
               "(1), (3), (4)");
    write_job(OLD_CONNECTION VISITS);
    load_fails(1, "<initial> cannot be read | ${mark} is not set");
    load_with(1, "--set mark=3 --set file=source.db");
    source_sql("DROP TABLE old; INSERT INTO new VALUES (5)");
    load(2);
    write_job(VISITS);
    load(3);
    expect_rows("SELECT n FROM Visits", "2\n3\n4\n5");
}

CASE(no_member_is_added_before_the_take_over)
{
    write_job(CUSTOMER("scd='2'", INITIAL("")) SALES("", ""));
    sales(1, "1,2024-01-01,a\n");
    starload(1, "run job.xml Sales");
    expect_message("Customer has not taken over its <initial> yet");
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    load_with(1, "Sales");
    write_job(CUSTOMER("scd='2'", INITIAL("")) SALES("", ""));
    customers("a,Oslo\n");
    load_fails(1, "lookups have added members | starload drop");
}

CASE(a_table_that_was_loaded_without_it_says_so)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "a,Oslo\n");
    write_job(CUSTOMER("scd='2'", INITIAL("")));
    load(2);
    expect_message("<initial> is passed over");
}

CASE(a_take_over_can_be_undone_and_done_again)
{
    write_job(FEED("", INITIAL("")) OLD_SALES);
    old_customers("5,a,Oslo,2024-01-01,2024-01-02\n6,a,Oslo,2024-01-02,\n");
    old_sales("1,2024-01-05,6\n");
    load(3);
    starload(0, "undo job.xml");
    expect_rows(VERSIONS, "");
    old_customers("3,a,Oslo,2024-01-01,\n");
    old_sales("1,2024-01-05,3\n");
    write_file("events1.csv", "id,city,at\na,Oslo,2024-01-02\nb,Rome,2024-01-02\n");
    load(3);
    expect_rows(KEYED, "3 | a | Oslo | 2024-01-01 | NULL\n7 | b | Rome | 2024-01-02 | NULL");
    expect_rows(POINTED, "1 | 3");
    verify();
}

CASE(the_old_history_cannot_be_back_filled)
{
    write_job(CUSTOMER("scd='2'", INITIAL("")));
    old_customers("5,a,Oslo,2024-01-01,2024-01-03\n6,a,Oslo,2024-01-03,\n");
    snapshot(8, "a,Rome\n");
    starload(1, "run job.xml --as-of 2024-01-02 --backfill");
    expect_message("cannot be rewritten before 2024-01-03");
    load_with(5, "--backfill");
    expect_rows(VERSIONS,
                "a | Oslo | 2024-01-01 | 2024-01-03\na | Oslo | 2024-01-03 | 2024-01-05\na | Rome | 2024-01-05 | NULL");
    verify();
}

CASE(check_names_what_an_initial_lacks_or_cannot_have)
{
    write_job(CUSTOMER("scd='1'",
                       "<initial start='a' unknown='x' watermark='3'/>") "<dimension name='D' scd='2'><initial><files "
                                                                         "path='a' as-of='%Y'/></initial><files "
                                                                         "path='b'/><key name='k'/></dimension>");
    starload(2, "check job.xml");
    expect_message(
        "has no source | needs scd=\"2\" | whole numbers | needs surrogate | needs a watermark | needs start= | "
        "which is read once");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
