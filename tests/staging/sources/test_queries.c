/* Extracts over ODBC, and their watermarks. */
#include "tests/support/harness.h"

#define ALL_ORDERS "SELECT * FROM orders"
#define LOADED "SELECT id FROM Orders"

static void write_orders_job(const char *query_attributes, const char *type, const char *sql)
{
    write_job(text(SOURCE "<fact name='Orders'><key name='id' type='integer'/><column name='changed' type='%s'/>"
                          "<query connection='source' %s>%s</query></fact>",
                   type, query_attributes, sql));
}

static void orders(const char *values)
{
    source_sql(text("CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, changed);"
                    "REPLACE INTO orders VALUES %s",
                    values));
}

CASE(values_arrive_whole_whatever_the_source_declares)
{
    source_sql("CREATE TABLE t (id INTEGER, word VARCHAR(2), amount NUMERIC, seen TIMESTAMP);"
               "INSERT INTO t VALUES (9007199254740993, 'Łódź 😀', 12.34, '2024-02-03 04:05:06.123456'),"
               "                     (2, '', NULL, NULL), (3, NULL, -7, '2024-02-03T04:05:06+01:00')");
    write_job(SOURCE "<fact name='F'><query connection='source'>SELECT * FROM t;</query><key name='ID' type='integer'/>"
                     "<column name='word'/><column name='amount' type='decimal(9,2)'/>"
                     "<column name='seen' type='timestamp'/></fact>");
    load(1);
    expect_rows("SELECT id, word, amount, seen FROM F",
                "9007199254740993 | Łódź 😀 | 12.34 | 2024-02-03 04:05:06.123456\n"
                "2                | ''      | NULL  | NULL\n"
                "3                | NULL    | -7    | 2024-02-03 03:05:06\n");
}

CASE(text_of_every_length_around_a_buffers_size_arrives_whole)
{
    source_sql("CREATE TABLE t AS WITH RECURSIVE size(n) AS (SELECT 16 UNION ALL SELECT n * 2 FROM size WHERE n < 1e5)"
               "SELECT n + column1 AS id FROM size, (VALUES (-2), (-1), (0), (1))");
    write_job(SOURCE "<fact name='F'><key name='id' type='integer'/><column name='body'/><query connection='source'>"
                     "SELECT id, printf('%.*c', id - 1, 'x') || 'é' AS body FROM t</query></fact>");
    load(1);
    expect_rows("SELECT count(*) FROM F WHERE length(body) = id AND replace(body, 'x', '') = 'é'", "56");
}

CASE(many_rows_arrive_once_each)
{
    source_sql("CREATE TABLE orders AS WITH RECURSIVE s(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM s LIMIT 10001)"
               "SELECT id, id AS changed FROM s");
    write_orders_job("", "integer", ALL_ORDERS " ORDER BY id DESC");
    load(1);
    expect_step("Orders", "read=10001 inserted=10001");
    expect_rows("SELECT sum(changed) FROM Orders", "50015001");
}

CASE(an_error_in_mid_fetch_is_not_the_end_of_the_data)
{
    orders("(1, 1)");
    write_orders_job("", "integer", "SELECT id, abs(changed) AS changed FROM orders");
    load(1);
    orders("(2, 2), (3, 3), (4, -9223372036854775808)");
    load_fails(2, "Orders | overflow");
    expect_rows(LOADED, "1");
}

CASE(a_watermark_rereads_its_own_value_and_null)
{
    write_orders_job("watermark='changed' overlap='0'", "timestamp", ALL_ORDERS);
    orders("(1, '2024-01-01 09:00:00'), (2, '2024-01-01 10:00:00')");
    load(1);
    orders("(3, '2024-01-01 10:00:00'), (4, NULL), (5, '2024-01-01 09:59:59')");
    load(2);
    expect_step("Orders", "read=3 inserted=2");
    expect_rows(LOADED, "1\n2\n3\n4");
}

CASE(a_watermark_keeps_its_microseconds)
{
    write_orders_job("watermark='changed' overlap='0'", "timestamp", ALL_ORDERS);
    orders("(1, '2024-01-01 10:00:00.123456')");
    load(1);
    orders("(2, '2024-01-01 10:00:00.123456'), (3, '2024-01-01 10:00:00.123457')");
    load(2);
    expect_rows(LOADED, "1\n2\n3");
}

CASE(overlap_reaches_back_by_a_duration)
{
    write_orders_job("watermark='changed' overlap='15 minutes'", "timestamp", ALL_ORDERS);
    orders("(1, '2024-01-02 00:05:00')");
    load(2);
    orders("(2, '2024-01-01 23:50:00'), (3, '2024-01-01 23:49:59')");
    load(3);
    expect_rows(LOADED, "1\n2");
}

CASE(an_integer_watermark_compares_as_a_number)
{
    write_orders_job("watermark='changed' overlap='2'", "integer", ALL_ORDERS);
    orders("(1, 9), (2, 100)");
    load(1);
    orders("(3, 97), (4, 98), (5, 1000)");
    load(2);
    expect_step("Orders", "read=3");
    expect_rows(LOADED, "1\n2\n4\n5");
}

CASE(a_date_watermark_rereads_its_day)
{
    write_orders_job("watermark='changed' overlap='0'", "date", ALL_ORDERS);
    orders("(1, '2024-01-01'), (2, '2024-01-02')");
    load(2);
    orders("(3, '2024-01-02'), (4, '2024-01-01')");
    load(3);
    expect_rows(LOADED, "1\n2\n3");
}

CASE(a_watermark_loses_no_row_of_a_source_that_writes_offsets)
{
    write_orders_job("watermark='changed' overlap='0'", "timestamp", ALL_ORDERS);
    orders("(1, '2024-01-02T01:00:00Z')");
    load(2);
    orders("(2, '2024-01-01T21:00:00-05:00')");
    load(3);
    expect_rows(LOADED, "1\n2");
}

CASE(a_watermark_is_compared_in_the_sources_time_zone)
{
    write_orders_job("watermark='changed' overlap='0' timezone='America/New_York'", "timestamp", ALL_ORDERS);
    orders("(1, '2024-01-01 10:00:00')");
    load(2);
    orders("(2, '2024-01-01 10:30:00')");
    load(3);
    expect_rows("SELECT id, changed FROM Orders", "1 | 2024-01-01 15:00:00\n"
                                                  "2 | 2024-01-01 15:30:00\n");
}

CASE(a_watermark_column_need_not_be_loaded)
{
    write_job(SOURCE "<dimension name='Orders' scd='1'><key name='id' type='integer'/>"
                     "<query connection='source' watermark='changed' overlap='0'>" ALL_ORDERS "</query></dimension>");
    orders("(1, 9), (2, 10)");
    load(1);
    orders("(3, 11)");
    load(2);
    expect_step("Orders", "read=2 inserted=1");
}

CASE(a_placeholder_is_null_at_first_and_the_query_is_not_wrapped)
{
    write_orders_job("watermark='changed' overlap='0'", "integer",
                     ALL_ORDERS " WHERE :watermark IS NULL OR changed > :watermark + 0 OR id = 1");
    orders("(1, 5), (2, 10)");
    load(1);
    expect_step("Orders", "read=2");
    orders("(1, 6), (3, 11)");
    load(2);
    expect_step("Orders", "read=2 inserted=1 updated=1");
}

CASE(a_wrapped_query_may_end_in_a_comment_or_a_semicolon)
{
    orders("(1, 5), (2, 10)");
    write_orders_job("watermark='changed' overlap='0'", "integer", ALL_ORDERS " -- all of them");
    load(1);
    load(2);
    expect_step("Orders", "read=1");
    write_orders_job("watermark='changed' overlap='0'", "integer", ALL_ORDERS ";\n");
    load(3);
    expect_step("Orders", "read=1");
}

CASE(a_night_with_no_rows_or_only_older_ones_keeps_the_watermark)
{
    write_orders_job("watermark='changed' overlap='5'", "integer", ALL_ORDERS);
    orders("(1, 20)");
    load(1);
    source_sql("DELETE FROM orders");
    load(2);
    orders("(2, 15)");
    load(3);
    orders("(3, 14)");
    load(4);
    expect_rows(LOADED, "1\n2");
}

CASE(neither_a_failed_step_nor_a_dry_run_moves_the_watermark)
{
    write_orders_job("watermark='changed' overlap='0'", "integer", ALL_ORDERS);
    orders("(1, 1)");
    load(1);
    orders("(2, 2), (3, 3), (4, 'never')");
    load_fails(2, "never");
    orders("(4, 4)");
    load_with(2, "--dry-run");
    load(2);
    expect_rows(LOADED, "1\n2\n3\n4");
}

CASE(a_rejected_row_does_not_raise_the_watermark)
{
    write_job(SOURCE
              "<fact name='Orders' max-rejects='1'><key name='id' type='integer'/>"
              "<column name='changed' type='integer'/><query connection='source' watermark='changed' overlap='0'>"
              "SELECT nullif(id, 9) AS id, changed FROM orders</query></fact>");
    orders("(1, 1), (9, 1000)");
    load(1);
    orders("(2, 2)");
    load(2);
    expect_rows(LOADED, "1\n2");
}

CASE(full_ignores_the_watermark_for_one_run)
{
    write_orders_job("watermark='changed' overlap='0'", "integer", ALL_ORDERS);
    orders("(1, 4711)");
    load(1);
    orders("(2, 1)");
    load_with(2, "--full");
    expect_step("Orders", "read=2 inserted=1");
    load(3);
    expect_step("Orders", "read=1");
    starload(0, "status job.xml");
    expect_output("Orders | 4711");
}

CASE(sqlite_gives_every_digit_its_blobs_in_hexadecimal_and_no_cut_text)
{
    source_sql("CREATE TABLE t (id INTEGER, v); INSERT INTO t VALUES (1, 1234567890.1234567), (2, 0.1), (3, 2.0), (4, "
               "x'00FF'),"
               "  (5, 'X' || quote('00')), (6, 'a' || char(0) || 'b'), (7, 123456789012.0), (8, x''), (9, -1e-7)");
    write_job(SOURCE "<table name='T' max-rejects='1'><query connection='source'>WITH q AS (SELECT * FROM t) SELECT * "
                     "FROM q; -- all</query>"
                     "<column name='id' type='integer'/><column name='v'/></table>");
    load(1);
    starload(0, "rejects job.xml");
    expect_output("row 6 | NUL");
    expect_rows(
        "SELECT id, v || '.' FROM T",
        "1 | 1234567890.1234567.\n2 | 0.1.\n3 | 2.0.\n4 | 00ff.\n5 | X'00'.\n7 | 123456789012.0.\n8 | .\n9 | -1e-07.");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
