/* Reading Parquet. The files are written by libduckdb, so without it most cases are skipped. */
#include "tests/support/bytes.h"
#include "tests/support/parquet.h"

#include <stdio.h>

static void load_parquet(const char *columns, const char *select)
{
    write_parquet("a.parquet", select);
    write_job(text("<table name='T'><files path='a.parquet' timezone='Asia/Tokyo'/>%s</table>", columns));
    load(1);
}

CASE(numbers_keep_their_types_and_digits)
{
    load_parquet("", "SELECT (-128)::tinyint tiny, 4294967295::uinteger wide, 9223372036854775807 big,"
                     " 1234567890.12345::decimal(15,5) price, 0.1::double + 0.2::double ratio, 1.5::float single,"
                     " true flag UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL");
    expect_rows("SELECT tiny + 1, wide + 1, big, price, ratio, single FROM T WHERE flag",
                "-127 | 4294967296 | 9223372036854775807 | 1234567890.12345 | 0.30000000000000004 | 1.5");
    expect_rows("SELECT tiny, wide, big, price, ratio, single FROM T WHERE flag IS NULL",
                "NULL | NULL | NULL | NULL | NULL | NULL");
}

CASE(numbers_too_long_for_a_type_can_be_read_as_text)
{
    load_parquet("<column name='big'/><column name='price'/>",
                 "SELECT 18446744073709551615::ubigint big, 12345678901234567890.123456789::decimal(38,9) price");
    expect_rows("SELECT big, price FROM T", "18446744073709551615 | 12345678901234567890.123456789");
}

CASE(text_stays_text)
{
    load_parquet("", "SELECT '7' code, '' blank, 'Łódź 😀, and more than twelve bytes' word, TIME '04:05:06' clock,"
                     " '123e4567-e89b-12d3-a456-426614174000'::uuid id");
    expect_rows("SELECT blank, word, clock, id FROM T WHERE code = '7'",
                "'' | Łódź 😀, and more than twelve bytes | 04:05:06 | 123e4567-e89b-12d3-a456-426614174000");
}

CASE(only_times_without_a_zone_take_the_sources)
{
    load_parquet("", "SELECT DATE '2024-02-03' born, TIMESTAMP '2024-02-03 09:00:00.123456' wall,"
                     " TIMESTAMPTZ '2024-02-03 09:00:00+01' zoned, '2024-02-03 09:00:00.123456000'::timestamp_ns fine");
    expect_rows("SELECT born, wall, zoned, fine FROM T",
                "2024-02-03 | 2024-02-03 00:00:00.123456 | 2024-02-03 08:00:00 | 2024-02-03 00:00:00.123456");
}

CASE(a_nested_value_lands_as_json_text)
{
    load_parquet("", "SELECT [1, NULL] tags, {'city': 'a\"b', 'n': 1.5::double} home, MAP {'k': true} flags");
    expect_rows("SELECT tags, home, flags FROM T", "[1,null] | {\"city\":\"a\\\"b\",\"n\":1.5} | {\"k\":true}");
}

CASE(a_path_reaches_into_a_struct)
{
    load_parquet("<column name='city' from='home.address.city'/>",
                 "SELECT {'address': {'city': 'Leeds'}} home UNION ALL SELECT NULL");
    expect_rows("SELECT city FROM T", "Leeds\nNULL");
}

CASE(a_value_that_does_not_fit_is_a_bad_row_with_its_number)
{
    write_parquet("a.parquet", "SELECT unnest(['1', 'nan', '3']::double[]) n");
    write_job("<table name='T'><files path='a.parquet'/></table>");
    load_fails(1, "a.parquet:2 | nan");
}

CASE(a_name_is_neither_sql_nor_a_pattern_nor_a_partition)
{
    write_file("id=7/.keep", "");
    write_parquet("id=7/it's [a].parquet", "SELECT 1 id");
    write_parquet("id=7/it's a.parquet", "SELECT 2 id");
    write_job("<table name='T' mode='append'><files path='id=7'/></table>");
    load(1);
    load(2);
    expect_rows("SELECT id FROM T", "1\n2");
}

#define MANY_ROWS "SELECT range id, md5(range::text) word FROM range(6000)"

CASE(a_truncated_file_is_an_error)
{
    load_parquet("", MANY_ROWS);
    truncate_file("a.parquet", file_size("a.parquet") - 1);
    load_fails(2, "a.parquet");
    truncate_file("a.parquet", 0);
    load_fails(2, "a.parquet");
    expect_rows("SELECT count(*), sum(id) FROM T", "6000 | 17997000");
}

CASE(damage_after_the_first_rows_is_an_error_and_no_short_load)
{
    load_parquet("", MANY_ROWS);
    const size_t size = file_size("a.parquet");
    damage_file("a.parquet", size / 2, size / 3);
    load_fails(2, "a.parquet");
    expect_rows("SELECT count(*), sum(id) FROM T", "6000 | 17997000");
}

static void restore_library(void *path)
{
    if (*(const char *)path)
        g_setenv("STARLOAD_LIBDUCKDB", path, TRUE);
    else
        g_unsetenv("STARLOAD_LIBDUCKDB");
    g_free(path);
}

CASE(without_the_library_the_message_says_how_to_get_it)
{
    const char *path = g_getenv("STARLOAD_LIBDUCKDB");
    case_own(g_strdup(path ? path : ""), restore_library);
    g_setenv("STARLOAD_LIBDUCKDB", case_path("absent.so"), TRUE);
    write_file("a.parquet", "PAR1");
    write_job("<table name='T'><files path='a.parquet'/></table>");
    load_fails(1, "libduckdb | conda-forge | STARLOAD_LIBDUCKDB");
}

int main(int argc, char **argv)
{
    prepare_for_parquet(argv);
    return cases_run(argc, argv);
}
