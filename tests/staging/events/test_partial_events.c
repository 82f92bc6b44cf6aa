/* Events that leave some columns as they were, and can still set one to NULL. */
#include "tests/support/harness.h"

#define HISTORY "SELECT city, tier, StartDate, EndDate FROM C"

static void write_feed(const char *changes, const char *more)
{
    write_job(text("<dimension name='C' scd='2'><files path='ev*'/><changes at='at' op='op' delete='d' %s/>"
                   "<key name='id'/><column name='city' from='home.city'/><column name='tier'/>%s</dimension>",
                   changes, more));
}

static void send(const char *name, int day, const char *members)
{
    write_file(name, text("{\"id\": \"a\", \"at\": \"2024-01-%02d\"%s}\n", day, members));
}

static void expect_absence_to_carry(const char *more)
{
    write_feed("nulls='absent'", more);
    send("ev1.json", 4, ", \"home\": null");
    send("ev2.json", 3, ", \"tier\": \"gold\"");
    load(10);
    send("ev3.json", 1, ", \"home\": {\"city\": \"Oslo\"}");
    send("ev4.json", 2, "");
    send("ev5.json", 5, ", \"op\": \"d\"");
    send("ev6.json", 6, ", \"home\": {\"city\": \"Rome\"}");
    load(11);
    expect_rows(HISTORY, "Oslo | NULL | 2024-01-01 | 2024-01-03\nOslo | gold | 2024-01-03 | 2024-01-04\n"
                         "NULL | gold | 2024-01-04 | 2024-01-05\nRome | NULL | 2024-01-06 | NULL");
    verify();
}

CASE(an_absent_member_is_as_before_in_whatever_order_events_come)
{
    expect_absence_to_carry("");
}

CASE(and_so_it_is_through_a_cleanse)
{
    expect_absence_to_carry("<cleanse>UPDATE staging.C SET tier = lower(tier)</cleanse>");
}

CASE(a_correction_replaces_the_whole_event_in_the_same_run_or_a_later_one)
{
    for (int is_later = 0; is_later <= 1; is_later++) {
        case_begin_again();
        write_feed("nulls='absent'", "");
        send("ev1.json", 1, ", \"home\": {\"city\": \"Oslo\"}, \"tier\": \"tin\"");
        send("ev2.json", 2, ", \"tier\": \"gold\"");
        if (is_later)
            load(10);
        send("ev3.json", 2, ", \"home\": {\"city\": \"Rome\"}");
        load(11);
        expect_rows(HISTORY, "Oslo | tin | 2024-01-01 | 2024-01-02\nRome | tin | 2024-01-02 | NULL");
    }
}

CASE(the_unchanged_text_gets_no_default_and_is_of_any_type)
{
    write_job("<dimension name='Shop' scd='1'><key name='land'/><key name='n'/></dimension>"
              "<fact name='F' max-rejects='1'><files path='ev.csv'/><changes at='at' unchanged='same'/><key name='id'/>"
              "<column name='pieces' type='integer' default='0'/><lookup name='ShopKey' dimension='Shop' "
              "max-unknown='1'/><columns/></fact>");
    write_file("ev.csv", "id,at,pieces,land,n,weight\na,2024-01-01,5,no,1,2\na,2024-01-02,same,same,same,same\n"
                         "b,2024-01-01,5,no,1,2\nb,2024-01-02,,,,\nb,2024-01-03,1,se,same,1\n");
    load(10);
    expect_step("F", "rejected=1 unknown=1");
    expect_rows("SELECT id, pieces, land, weight + 1 FROM F JOIN Shop ON Shop.ShopKey = F.ShopKey",
                "a | 5 | no | 3\nb | 0 | NULL | NULL");
}

CASE(an_export_of_debezium_loads_as_it_is)
{
    write_job("<dimension name='C' scd='2'><files path='ev.jsonl'/><changes at='source.ts_ms' format='epoch-ms' "
              "op='op' delete='d'/>"
              "<key name='id' type='integer' from='after.id' else='before.id'/><column name='city' "
              "from='after.city'/></dimension>");
    write_file(
        "ev.jsonl",
        "{\"before\": null, \"after\": {\"id\": 1, \"city\": \"Oslo\"}, \"source\": {\"ts_ms\": 1704067200000}, "
        "\"op\": \"c\"}\n"
        "{\"before\": {\"id\": 1}, \"after\": null, \"source\": {\"ts_ms\": 1704153600000}, \"op\": \"d\"}\nnull\n");
    load(10);
    expect_step("C", "read=3 filtered=1 rejected=0");
    expect_rows("SELECT id, city, StartDate, EndDate FROM C", "1 | Oslo | 2024-01-01 | 2024-01-02");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
