/* The <sql> source: a SELECT in the warehouse itself. */
#include "tests/support/star.h"

#define ALL_RAW "SELECT id, changed FROM Raw"
#define LOADED "SELECT id FROM Orders"

/* The fact Raw holds orders.csv, and Orders reads it. */
static void write_orders_job(const char *sql_attributes, const char *type, const char *sql)
{
    write_job(text("<fact name='Raw'><files path='orders.csv'/><key name='id' type='integer'/>"
                   "<column name='changed' type='%s'/></fact>\n"
                   "<fact name='Orders'><sql %s>%s</sql><key name='id' type='integer'/>"
                   "<column name='changed' type='%s'/></fact>",
                   type, sql_attributes, sql, type));
}

static void load_orders(int day, const char *rows)
{
    write_file("orders.csv", text("id,changed\n%s", rows));
    load(day);
}

static void write_fact_job(const char *attributes, const char *sql, const char *children)
{
    write_job(
        text("<fact name='F' %s><sql>%s</sql><key name='id' type='integer'/>%s</fact>", attributes, sql, children));
}

#define EVERY_TYPE                                                                                                     \
    "<column name='word'/><column name='price' type='decimal(9,2)'/><column name='ratio' type='float'/>"               \
    "<column name='ok' type='boolean'/><column name='born' type='date'/><column name='seen' type='timestamp'/>"
#define TYPED_ROWS "SELECT id, word, price, ratio, ok, born, seen FROM F"

CASE(typed_columns_arrive_as_they_are)
{
    write_file("raw.csv",
               "id,word,price,ratio,ok,born,seen\n"
               "9007199254740993, Łódź 😀,-12.34,0.30000000000000004,yes,2024-02-03,2024-02-03 04:05:06.123456\n"
               "2,\"\",,,,,\n");
    write_job("<fact name='Raw'><files path='raw.csv'/><key name='id' type='integer'/>" EVERY_TYPE "</fact>"
              "<fact name='F'><sql>SELECT * FROM Raw;</sql><key name='ID' type='integer'/>" EVERY_TYPE "</fact>");
    load(1);
    expect_step("F", "read=2 inserted=2");
    expect_rows(
        TYPED_ROWS,
        "9007199254740993 | ' Łódź 😀' | -12.34 | 0.30000000000000004 | 1 | 2024-02-03 | 2024-02-03 04:05:06.123456\n"
        "2 | '' | NULL | NULL | NULL | NULL | NULL\n");
}

CASE(text_is_typed_by_the_same_rules_as_a_file)
{
    write_fact_job("",
                   "SELECT '7' AS id, 42 AS word, '1.50' AS price, '2.5e-1' AS ratio, 'Y' AS ok, '3 Feb 2024' AS born,"
                   " '2024-02-03T04:05:06+01:00' AS seen",
                   EVERY_TYPE);
    load(1);
    expect_rows(TYPED_ROWS, "7 | 42 | 1.5 | 0.25 | 1 | 2024-02-03 | 2024-02-03 03:05:06");
}

CASE(extra_digits_are_rounded_with_a_warning_not_by_a_cast)
{
    write_fact_job("", "SELECT 1 AS id, CAST(-2.125 AS decimal(9,3)) AS price",
                   "<column name='price' type='decimal(9,2)'/>");
    load(1);
    expect_message("price | round");
    expect_rows("SELECT price FROM F", "-2.13");
}

CASE(a_fraction_is_no_integer)
{
    write_fact_job("", "SELECT 1 AS id, 2.5 AS n", "<column name='n' type='integer'/>");
    load_fails(1, "job.xml:3 | 2.5 | integer");
}

CASE(timestamps_are_read_in_the_sources_time_zone)
{
    write_orders_job("timezone='America/New_York'", "timestamp", ALL_RAW);
    load_orders(1, "1,2024-01-01 10:00:00\n");
    expect_rows("SELECT changed FROM Orders", "2024-01-01 15:00:00");
}

CASE(keys_are_trimmed_and_defaults_filled)
{
    write_job("<dimension name='Customer' scd='1'><key name='id'/><column name='city' default='nowhere'/>"
              "<column name='nick' trim='true'/><column name='absent' optional='true'/>"
              "<sql>SELECT ' ann ' AS id, nullif('a', 'a') AS city, ' A ' AS nick</sql></dimension>");
    load(1);
    expect_rows("SELECT id, city, nick, absent FROM Customer", "ann | nowhere | A | NULL");
}

CASE(cleanse_sees_the_landed_rows_and_unmapped_columns)
{
    write_fact_job("", "SELECT 1 AS id, 'n/a' AS city, 5 AS flag UNION ALL SELECT 2, 'York', 6",
                   "<column name='city' default='unknown'/>"
                   "<cleanse>DELETE FROM staging.F WHERE flag = '6'</cleanse>"
                   "<cleanse>UPDATE staging.F SET city = NULL WHERE city = 'n/a'</cleanse>");
    load(1);
    expect_step("F", "read=2 inserted=1");
    expect_rows("SELECT id, city FROM F", "1 | unknown");
}

CASE(null_keys_and_required_columns_make_bad_rows)
{
    const char *sql = "SELECT 1 AS id, 'Leeds' AS city UNION ALL SELECT NULL, 'York' UNION ALL SELECT 3, NULL";
    write_fact_job("max-rejects='1'", sql, "<column name='city' required='true'/>");
    load_fails(1, "job.xml:3 | max-rejects");
    expect_no_table("F");
    write_fact_job("max-rejects='2'", sql, "<column name='city' required='true'/>");
    load(1);
    expect_step("F", "read=3 inserted=1 rejected=2");
    expect_rows("SELECT id, city FROM F", "1 | Leeds");
    starload(0, "rejects job.xml");
    expect_output("York | city");
}

CASE(a_value_that_does_not_fit_is_kept_as_a_reject)
{
    write_fact_job("max-rejects='1'", "SELECT '1' AS id UNION ALL SELECT 'seven'", "");
    load(1);
    expect_step("F", "read=2 inserted=1 rejected=1");
    starload(0, "rejects job.xml");
    expect_output("seven | integer");
}

CASE(equal_rows_count_once_and_different_ones_fail)
{
    write_fact_job("", "SELECT 1 AS id, 'Leeds' AS city UNION ALL SELECT 1, 'Leeds'", "<column name='city'/>");
    load(1);
    expect_step("F", "read=2 inserted=1");
    write_fact_job("", "SELECT 4711 AS id, 'Hull' AS city UNION ALL SELECT 4711, 'York'", "<column name='city'/>");
    load_fails(2, "4711 | Hull | York");
    expect_rows("SELECT id, city FROM F", "1 | Leeds");
}

CASE(a_star_loads_from_sql_alone)
{
    const char *job = "<dimension name='Customer' scd='2' missing='close'><key name='id'/><column name='city'/>"
                      "<sql>SELECT 'ann' AS id, '%s' AS city</sql></dimension>"
                      "<fact name='Sales' at='sold'><key name='sale' type='integer'/><column name='sold' type='date'/>"
                      "<lookup name='CustomerKey' dimension='Customer' from='id'/>"
                      "<sql>SELECT 1 AS sale, date('2024-01-01') AS sold, 'ann' AS id "
                      "UNION ALL SELECT 2, date('2024-01-03'), 'ann' UNION ALL SELECT 3, date('2024-01-03'), 'zoe' "
                      "UNION ALL SELECT 4, date('2024-01-03'), NULL</sql></fact>";
    write_job(text(job, "Leeds"));
    load(1);
    write_job(text(job, "Hull"));
    load(2);
    expect_step("Customer", "inserted=1 expired=1 repointed=1");
    expect_step("Sales", "read=4 inserted=0 updated=0");
    expect_rows(SOLD_TO, "1 | ann  | Leeds\n"
                         "2 | ann  | Hull\n"
                         "3 | zoe  | NULL\n"
                         "4 | NULL | NULL\n");
}

CASE(a_watermark_rereads_its_own_value_and_null)
{
    write_orders_job("watermark='changed' overlap='0'", "timestamp", ALL_RAW " -- all of them");
    load_orders(1, "1,2024-01-01 09:00:00\n2,2024-01-01 10:00:00.123456\n");
    load_orders(2, "3,2024-01-01 10:00:00.123456\n4,\n5,2024-01-01 09:59:59\n");
    expect_step("Orders", "read=3 inserted=2");
    expect_rows(LOADED, "1\n2\n3\n4");
}

CASE(overlap_reaches_back_and_full_reads_everything)
{
    write_orders_job("watermark='changed' overlap='2'", "integer", ALL_RAW);
    load_orders(1, "1,9\n2,100\n");
    load_orders(2, "3,97\n4,98\n5,1000\n");
    expect_rows(LOADED, "1\n2\n4\n5");
    load_with(3, "Orders --full");
    expect_step("Orders", "read=5 inserted=1");
}

CASE(a_placeholder_is_null_at_first_and_the_query_is_not_wrapped)
{
    write_orders_job("watermark='changed' overlap='0'", "date",
                     ALL_RAW " WHERE :watermark IS NULL OR changed > :watermark OR id = length(':watermark')");
    load_orders(1, "10,2024-01-01\n2,2024-01-02\n");
    expect_step("Orders", "read=2");
    load_orders(2, "3,2024-01-03\n4,2024-01-02\n");
    expect_step("Orders", "read=2 inserted=1");
    expect_rows(LOADED, "10\n2\n3");
}

CASE(a_step_above_it_may_still_wait_for_it)
{
    write_job(SALES("", "") "<dimension name='Customer' scd='2'><sql>SELECT 'ann' AS id, 'Leeds' AS city</sql>"
                            "<key name='id'/><column name='city'/></dimension>");
    sales(1, "1,2024-01-01,ann\n");
    load(1);
    expect_that(g_str_equal(reported_steps(), "Customer Sales"));
    expect_step("Sales", "inserted=1 late=0");
}

CASE(in_a_dry_run_it_counts_and_publishes_nothing)
{
    write_fact_job("", "SELECT 1 AS id", "");
    load_with(1, "--dry-run");
    expect_step("F", "read=1 inserted=1");
    expect_no_table("F");
}

CASE(bad_sql_and_a_missing_column_name_the_step_and_the_line)
{
    write_fact_job("", "SELECT id FROM nowhere", "");
    load_fails(1, "job.xml:3 | F | nowhere");
    write_fact_job("", "SELECT 1 AS id, 'Leeds' AS citty", "<column name='city'/>");
    load_fails(1, "job.xml:3 | city | citty");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
