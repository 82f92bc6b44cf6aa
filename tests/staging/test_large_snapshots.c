/* Snapshots of more than a batch of rows, of which those that are stored already do not land. */
#include "tests/support/star.h"

enum { MEMBERS = 24000 };

#define CITIES "SELECT city, count(*), count(EndDate) FROM Customer GROUP BY city"

static void begin(const char *job)
{
    case_setenv("STARLOAD_SHORTCUTS", NULL);
    write_job(job);
}

static const char *members(int first, int last, const char *values)
{
    GString *rows = g_string_new(NULL);
    for (int member = first; member <= last; member++)
        g_string_append_printf(rows, "c%05d,%s\n", member, values);
    return case_own(g_string_free(rows, FALSE), g_free);
}

/* SQLite also keeps new and changed rows from landing, and DuckDB has no such table. */
static void expect_landed(const char *ids)
{
    if (warehouse_kind() == ON_POSTGRES || warehouse_kind() == ON_TRINO)
        expect_rows(text("SELECT id FROM %s_staging.Customer", case_id()), ids);
}

CASE(only_what_differs_lands_and_what_is_absent_is_closed)
{
    begin(CUSTOMER("scd='2' missing='close'", ""));
    snapshot(1, members(1, MEMBERS, "Leeds"));
    snapshot(2, text("c00000,Hull\nc00001,York\n%s", members(3, MEMBERS - 1, "Leeds")));
    expect_step("Customer", "read=23999 inserted=2 expired=3");
    expect_landed("c00000\nc00001");
    expect_rows("SELECT id, city, StartDate, EndDate FROM Customer WHERE city <> 'Leeds' OR EndDate IS NOT NULL",
                "c00000 | Hull  | 2024-01-02 | NULL\n"
                "c00001 | Leeds | 2024-01-01 | 2024-01-02\n"
                "c00001 | York  | 2024-01-02 | NULL\n"
                "c00002 | Leeds | 2024-01-01 | 2024-01-02\n"
                "c24000 | Leeds | 2024-01-01 | 2024-01-02\n");
    expect_rows(CITIES, "Hull | 1 | 0\nLeeds | 24000 | 3\nYork | 1 | 0");
}

CASE(many_changes_beside_many_unchanged_rows_close_no_other_member)
{
    begin(CUSTOMER("scd='2' missing='close'", ""));
    snapshot(1, members(1, MEMBERS, "Leeds"));
    snapshot(2, text("%s%s", members(2, MEMBERS / 2, "York"), members(MEMBERS / 2 + 1, MEMBERS + 1, "Leeds")));
    expect_step("Customer", "inserted=12000 expired=12000");
    expect_rows(CITIES, "Leeds | 24001 | 12000\nYork | 11999 | 0");
    verify();
}

CASE(a_row_out_of_order_at_the_end_lands_nothing_twice_and_hides_no_clash)
{
    begin(CUSTOMER("scd='2' missing='close'", ""));
    snapshot(1, members(1, MEMBERS, "Leeds"));
    const char *rows = text("%s%s", members(1, 1, "Leeds"), members(2, MEMBERS, "York"));
    customers(text("%sc00001,Hull\n", rows));
    load_fails(2, "two rows have|c00001|Leeds|Hull");
    snapshot(2, text("%sc00001,Leeds\n", rows));
    expect_step("Customer", "read=24001 inserted=23999 expired=23999");
    expect_rows(CITIES, "Leeds | 24000 | 23999\nYork | 23999 | 0");
}

CASE(a_row_of_every_type_is_known_again_and_one_that_only_looks_alike_is_not)
{
    begin(CUSTOMER("scd='1'", "<column name='street'/><column name='age' type='integer'/>"
                              "<column name='owes' type='decimal(9,2)'/><column name='score' type='float'/>"
                              "<column name='vip' type='boolean'/><column name='born' type='date'/>"
                              "<column name='seen' type='timestamp'/>"));
    const char *const header = "id,city,street,age,owes,score,vip,born,seen\n";
    const char *const rest = members(4, 5000, "Łódź,\"a\\b\tc\",-3,12.5,0.1,true,1970-02-03,2024-01-01 10:00:00.25");
    write_file("customers.csv", text("%sc00001,ab,c,,,,,,\nc00002,a,,,,,,,\nc00003,,,0,0,0,false,,\n%s", header, rest));
    load(1);
    write_file("customers.csv", text("%sc00001,a,bc,,,,,,\nc00002,,a,,,,,,\nc00003,,,0,0,0,false,,\n%s", header, rest));
    load(2);
    expect_step("Customer", "inserted=0 updated=2");
    expect_landed("c00001\nc00002");
    expect_rows("SELECT id, city, street FROM Customer WHERE age IS NULL", "c00001 | a | bc\nc00002 | NULL | a");
}

CASE(the_least_difference_lands)
{
    write_job("<dimension name='Customer' scd='1'><files path='customers.jsonl'/><key name='id' type='integer'/>"
              "<column name='city'/><column name='score' type='float'/><column name='seen' type='timestamp'/>"
              "</dimension>");
    case_setenv("STARLOAD_SHORTCUTS", "on");
    write_file("customers.jsonl",
               "{\"id\": 1}\n{\"id\": 2, \"city\": \"\"}\n{\"id\": 3, \"score\": 0.30000000000000004}\n"
               "{\"id\": 4, \"seen\": \"2024-01-01 10:00:00.000001\"}\n{\"id\": 5}\n");
    load(1);
    write_file("customers.jsonl", "{\"id\": 1, \"city\": \"\"}\n{\"id\": 2}\n{\"id\": 3, \"score\": 0.3}\n"
                                  "{\"id\": 4, \"seen\": \"2024-01-01 10:00:00\"}\n{\"id\": 5}\n");
    load(2);
    expect_landed("1\n2\n3\n4");
    expect_rows("SELECT id, city, score, seen FROM Customer", "1 | ''   | NULL | NULL\n"
                                                              "2 | NULL | NULL | NULL\n"
                                                              "3 | NULL | 0.3  | NULL\n"
                                                              "4 | NULL | NULL | 2024-01-01 10:00:00\n"
                                                              "5 | NULL | NULL | NULL\n");
}

CASE(a_few_rows_for_a_large_table_all_land)
{
    begin(CUSTOMER("scd='2'", ""));
    snapshot(1, members(1, MEMBERS, "Leeds"));
    snapshot(2, "c00001,Leeds\nc00002,York\n");
    expect_landed("c00001\nc00002");
    expect_rows(CITIES, "Leeds | 24000 | 1\nYork | 1 | 0");
}

static void expect_keys_in_order(int count)
{
    expect_rows(
        "SELECT count(*), max(CustomerKey) FROM (\n"
        "  SELECT CustomerKey, row_number() OVER (ORDER BY id) AS place FROM Customer WHERE CustomerKey > 0) c\n"
        "WHERE CustomerKey = place",
        text("%d | %d", count, count));
}

static void load_first_and_one_more(const char *first, int count)
{
    snapshot(1, first);
    expect_keys_in_order(count);
    snapshot(2, "d,York\n");
    expect_keys_in_order(count + 1);
    verify();
}

CASE(a_first_snapshot_is_numbered_by_its_keys)
{
    begin(CUSTOMER("scd='2' surrogate='CustomerKey'", ""));
    load_first_and_one_more(members(1, MEMBERS, "Leeds"), MEMBERS);
}

CASE(a_row_of_two_lines_leaves_no_gap_in_the_surrogate_keys)
{
    begin(CUSTOMER("scd='2' surrogate='CustomerKey'", ""));
    load_first_and_one_more(text("%sc99998,\"Kingston\nupon Hull\"\nc99999,York\n", members(1, MEMBERS, "Leeds")),
                            MEMBERS + 2);
}

CASE(a_cleansed_row_leaves_no_gap_in_the_surrogate_keys)
{
    begin(CUSTOMER("scd='2' surrogate='CustomerKey'",
                   "<cleanse>DELETE FROM staging.Customer WHERE id = 'c00007'</cleanse>"));
    load_first_and_one_more(members(1, MEMBERS, "Leeds"), MEMBERS - 1);
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
