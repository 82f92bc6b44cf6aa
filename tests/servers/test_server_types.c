/* Every type of each server arrives exactly. The servers' own time zone is +05:30. */
#include "tests/support/server.h"

#define NUMBER_COLUMNS                                                                                                 \
    "<column name='small' type='integer'/><column name='big' type='integer'/>"                                         \
    "<column name='exact' type='decimal(19,4)'/><column name='single' type='float'/>"                                  \
    "<column name='wide' type='float'/><column name='flag' type='boolean'/>"
#define NUMBER_ROWS                                                                                                    \
    "(1, -32768, 9223372036854775807, 12345678901.2345, 1.5, 0.30000000000000004, true),"                              \
    "(2, 0, -9223372036854775808, -0.0001, -0.25, 123456.789, false), (3, NULL, NULL, NULL, NULL, NULL, NULL)"

#define TIME_COLUMNS                                                                                                   \
    "<column name='dated' type='date'/><column name='plain' type='timestamp'/><column name='zoned' type='timestamp'/>"
#define TIMES "SELECT id, dated, plain, zoned FROM Extracted"

static void extract(const char *server, const char *table, const char *rows, const char *columns)
{
    server_sql(server, text("CREATE TABLE {t} (id integer, %s)", table));
    server_sql(server, text("INSERT INTO {t} VALUES %s", rows));
    write_extract_job(server_connection(server), "", "SELECT * FROM {t}", columns);
}

static void expect_numbers(void)
{
    load(1);
    expect_rows("SELECT id, small, big, exact, single, wide, flag FROM Extracted",
                "1 | -32768 | 9223372036854775807  | 12345678901.2345 | 1.5   | 0.30000000000000004 | 1\n"
                "2 | 0      | -9223372036854775808 | -0.0001          | -0.25 | 123456.789          | 0\n"
                "3 | NULL   | NULL                 | NULL             | NULL  | NULL                | NULL\n");
}

static void expect_text(const char *server, const char *type)
{
    extract(server, text("body %s", type),
            "(1, 'Łódź 😀'), (2, ''), (3, NULL), (4, ' it''s '), (5, repeat('é😀x', 50000)), (6, 'after')",
            "<column name='body'/>");
    load(1);
    expect_rows("SELECT id, body FROM Extracted WHERE id <> 5", "1 | Łódź 😀\n"
                                                                "2 | ''\n"
                                                                "3 | NULL\n"
                                                                "4 | ' it's '\n"
                                                                "6 | after\n");
    expect_rows("SELECT length(body), replace(body, 'é😀x', '') FROM Extracted WHERE id = 5", "150000 | ''");
}

CASE(postgres_numbers)
{
    extract(POSTGRES, "small smallint, big bigint, exact numeric(19,4), single real, wide float8, flag boolean",
            NUMBER_ROWS, NUMBER_COLUMNS);
    expect_numbers();
}

CASE(mariadb_numbers)
{
    extract(MARIADB, "small smallint, big bigint, exact decimal(19,4), single float, wide double, flag boolean",
            NUMBER_ROWS, NUMBER_COLUMNS);
    expect_numbers();
}

CASE(postgres_text)
{
    expect_text(POSTGRES, "text");
}

CASE(mariadb_text)
{
    expect_text(MARIADB, "longtext");
}

CASE(postgres_times)
{
    extract(POSTGRES, "dated date, plain timestamp, zoned timestamptz",
            "(1, '2024-02-03', '2024-02-03 04:05:06.123456', '2024-07-01 01:00:00.000001+02'), (2, NULL, NULL, NULL)",
            TIME_COLUMNS);
    load(1);
    expect_rows(TIMES, "1 | 2024-02-03 | 2024-02-03 04:05:06.123456 | 2024-06-30 23:00:00.000001\n"
                       "2 | NULL       | NULL                       | NULL\n");
}

CASE(mariadb_times)
{
    extract(MARIADB, "dated date, plain datetime(6), zoned timestamp(6) NULL",
            "(1, '2024-02-03', '2024-02-03 04:05:06.123456', '2024-07-01 04:30:00.000001'), (2, NULL, NULL, NULL)",
            TIME_COLUMNS);
    load(1);
    expect_rows(TIMES, "1 | 2024-02-03 | 2024-02-03 04:05:06.123456 | 2024-06-30 23:00:00.000001\n"
                       "2 | NULL       | NULL                       | NULL\n");
}

CASE(postgres_timezone_applies_only_to_timestamps_without_a_zone)
{
    write_extract_job(server_connection(POSTGRES), "timezone='Europe/Oslo'",
                      "SELECT 1 AS id, date '2024-07-01' AS dated, timestamp '2024-07-01 12:00' AS plain,"
                      " timestamptz '2024-07-01 12:00+00' AS zoned",
                      TIME_COLUMNS);
    load(1);
    expect_rows(TIMES, "1 | 2024-07-01 | 2024-07-01 10:00:00 | 2024-07-01 12:00:00");
}

CASE(postgres_own_types)
{
    extract(POSTGRES, "price money, code uuid, doc jsonb, list integer[], clock time",
            "(1, 1234.56, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{\"a\": 1}', '{1,2}', '04:05:06')",
            "<column name='price' type='decimal(12,2)'/><column name='code'/><column name='doc'/>"
            "<column name='list'/><column name='clock'/>");
    load(1);
    expect_rows("SELECT price, lower(code), doc, list, clock FROM Extracted",
                "1234.56 | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | {\"a\": 1} | {1,2} | 04:05:06");
}

CASE(mariadb_own_types)
{
    extract(MARIADB, "flag bit(1), size enum('S', 'L'), built year, serial_number int unsigned, clock time",
            "(1, 1, 'L', 2024, 4294967295, '04:05:06'), (2, 0, NULL, NULL, NULL, NULL)",
            "<column name='flag' type='boolean'/><column name='size'/><column name='built' type='integer'/>"
            "<column name='serial_number' type='integer'/><column name='clock'/>");
    load(1);
    expect_rows("SELECT flag, size, built, serial_number, clock FROM Extracted",
                "1 | L    | 2024 | 4294967295 | 04:05:06\n"
                "0 | NULL | NULL | NULL       | NULL\n");
}

CASE(postgres_nan_is_no_decimal)
{
    extract(POSTGRES, "amount numeric", "(1, 'NaN')", "<column name='amount' type='decimal(9,2)'/>");
    load_fails(1, "amount | NaN");
}

CASE(mariadb_zero_is_no_date)
{
    extract(MARIADB, "dated date", "(1, '0000-00-00')", "<column name='dated' type='date' required='true'/>");
    load_fails(1, "dated");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
