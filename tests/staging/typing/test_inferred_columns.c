/* Columns that a job leaves to its source: inference, <columns except> and evolve. */
#include "tests/support/harness.h"

static void write_table_job(const char *attributes, const char *children)
{
    write_job(text("<table name='T' %s><files path='in/*'/>%s</table>", attributes, children));
}

/* A type shows in how values are respelled, and in which ones are refused later. */
CASE(each_column_takes_the_narrowest_type_that_fits)
{
    write_table_job("evolve='false'", "");
    write_file("in/a.csv", "whole,part,flag,born,seen,word\n"
                           "9,1,TRUE,2024-02-03,2024-02-03,x\n"
                           "10,2.5e1,False,2024-02-04,2024-02-03T04:05:06+01:00,7\n"
                           ",,,,,\"\"\n");
    load(1);
    expect_rows("SELECT whole, part, flag, born, seen, word FROM T",
                "9    | 1    | 1    | 2024-02-03 | 2024-02-03          | x\n"
                "10   | 25   | 0    | 2024-02-04 | 2024-02-03 03:05:06 | 7\n"
                "NULL | NULL | NULL | NULL       | NULL                | ''");
    write_file("in/a.csv", "whole,part,flag,born,seen,word\n"
                           "1.5,,,,,\n,x,,,,\n,,x,,,\n,,,2024-02-03 04:05,,\n,,,,x,\n");
    load_fails(2, "a.csv:2");
    expect_step("T", "rejected=5");
}

CASE(codes_and_doubtful_values_stay_text)
{
    write_table_job("", "");
    write_file("in/a.csv", "zip,phone,huge,answer,born,blank\n"
                           "12345,+4712345678,12345678901234567890,yes,03/02/2024,\n"
                           "00501,+15550100,1,no,25/02/2024,\n");
    load(1);
    expect_rows("SELECT zip, phone, huge, answer, born, blank FROM T",
                "12345 | +4712345678 | 12345678901234567890 | yes | 03/02/2024 | NULL\n"
                "00501 | +15550100   | 1                    | no  | 25/02/2024 | NULL");
    write_file("in/a.csv", "zip,phone,huge,answer,born,blank\na,b,c,d,e,g\n");
    load(2);
    expect_rows("SELECT zip, phone, huge, answer, born, blank FROM T", "a | b | c | d | e | g");
}

CASE(inference_loses_no_digits_of_a_long_integer_among_fractions)
{
    write_table_job("", "");
    write_file("in/a.csv", "n\n9007199254740993\n0.5\n");
    load(1);
    expect_rows("SELECT n FROM T", "9007199254740993\n0.5");
}

CASE(inference_sees_the_last_row_of_the_last_file)
{
    enum { ROWS = 3000 };
    g_autoptr(GString) rows = g_string_new("id,n\n");
    for (int i = 0; i < ROWS; i++)
        g_string_append_printf(rows, "%d,%d\n", i, i);
    write_table_job("", "");
    write_file("in/a.csv", rows->str);
    write_file("in/b.csv", text("%slast,0.5\n", rows->str));
    load(1);
    expect_rows("SELECT n FROM T WHERE id = 'last'", "0.5");
}

CASE(inference_follows_the_decimal_mark_and_the_null_marker)
{
    write_job("<table name='T'><files path='a.csv' decimal=',' null='n/a'/></table>");
    write_file("a.csv", "id;price\n1;1.234,5\n2;n/a\n");
    load(1);
    expect_rows("SELECT id, price + 1 FROM T", "1 | 1235.5\n2 | NULL");
}

CASE(a_point_that_may_group_digits_is_not_inferred_as_a_fraction)
{
    write_table_job("", "");
    write_file("in/a.csv", "quantity;share;price\n1.250;0.125;2.50e1\n3;1234.125;1.5\n");
    load(1);
    expect_rows("SELECT quantity || '!', share + 1, price + 1 FROM T", "1.250! | 1.125 | 26\n3! | 1235.125 | 2.5");
}

CASE(a_json_string_of_digits_is_text)
{
    write_table_job("", "");
    write_file("in/a.jsonl", "{\"n\": 9, \"code\": \"9\", \"ok\": true, \"seen\": \"2024-02-03T04:05:06Z\"}\n"
                             "{\"n\": 10, \"code\": \"10\", \"tags\": [1, 2]}\n");
    load(1);
    expect_rows("SELECT max(n), max(code), max(seen), max(tags) FROM T", "10 | 9 | 2024-02-03 04:05:06 | [1,2]");
    expect_rows("SELECT n FROM T WHERE ok", "9");
}

CASE(a_query_gives_its_own_types)
{
    write_job(SOURCE "<table name='T'><query connection='source'>SELECT * FROM s</query></table>");
    source_sql("CREATE TABLE s (n integer, code text, ratio real, seen timestamp);"
               "INSERT INTO s VALUES (9, '9', 0.5, '2024-02-03T04:05:06'), (10, '10', 0.25, NULL)");
    load(1);
    expect_rows("SELECT max(n), max(code), sum(ratio), max(seen) FROM T", "10 | 9 | 0.75 | 2024-02-03 04:05:06");
}

CASE(a_stage_infers_afresh_each_run)
{
    write_job("<stage name='raw'><files path='a.csv'/></stage>"
              "<table name='T'><sql>SELECT max(n) AS n FROM staging.raw</sql><column name='n'/></table>");
    write_file("a.csv", "n,gone\n9,a\n10,b\n");
    load(1);
    expect_rows("SELECT n FROM T", "10");
    write_file("a.csv", "fresh,n\na,9\nb,10x\n");
    load(2);
    expect_rows("SELECT n FROM T", "9");
}

CASE(without_evolve_a_new_column_is_passed_over_with_a_warning)
{
    write_table_job("mode='append' evolve='false'", "");
    write_file("in/a.csv", "id,city\n1,Leeds\n");
    load(1);
    write_file("in/b.csv", "id,tier,city\n2,gold,York\n");
    load(2);
    expect_message("tier | evolve");
    expect_rows("SELECT id, city FROM T", "1 | Leeds\n2 | York");
    starload(1, "query job.xml 'SELECT tier FROM T'");
}

CASE(evolve_adds_a_column_with_an_inferred_type)
{
    write_table_job("mode='append' evolve='true'", "");
    write_file("in/a.csv", "id,city\n1,Leeds\n");
    load(1);
    write_file("in/b.csv", "id,city,n\n2,York,9\n3,Hull,10\n");
    load_with(2, "--dry-run");
    starload(1, "query job.xml 'SELECT n FROM T'");
    load(2);
    expect_rows("SELECT id, city, n + 1 FROM T", "1 | Leeds | NULL\n2 | York | 10\n3 | Hull | 11");
}

CASE(evolve_works_in_replace_and_merge_tables)
{
    write_job("<table name='R' evolve='true'><files path='a.csv'/></table>"
              "<table name='M' mode='merge' evolve='true'><files path='a.csv'/><key name='id'/></table>");
    write_file("a.csv", "id,city\na,Leeds\nb,York\n");
    load(1);
    write_file("a.csv", "id,city,n\na,Leeds,1\n");
    load(2);
    expect_rows("SELECT id, city, n FROM R", "a | Leeds | 1");
    expect_rows("SELECT id, city, n FROM M", "a | Leeds | 1\nb | York | NULL");
}

CASE(the_files_of_a_first_load_may_differ_in_their_columns)
{
    write_table_job("mode='append' evolve='true'", "");
    write_file("in/a.csv", "id,city\n1,Leeds\n");
    write_file("in/b.csv", "ID,tier\n2,gold\n");
    load(1);
    expect_rows("SELECT id, city, tier FROM T", "1 | Leeds | NULL\n2 | NULL | gold");
}

CASE(an_append_table_waits_for_its_first_file)
{
    write_table_job("mode='append'", "");
    write_file("in/.keep", "");
    load(1);
    write_file("in/a.csv", "id,city\n1,Leeds\n");
    load(2);
    expect_rows("SELECT id + 1, city FROM T", "2 | Leeds");
}

CASE(columns_takes_what_is_neither_named_nor_excepted)
{
    write_table_job("", "<column name='code' from='id'/><columns except='Secret, note'/>");
    write_file("in/a.csv", "id,secret,n,note\n7,x,9,y\n");
    load(1);
    expect_unsaid("evolve");
    expect_rows("SELECT code, n + 1 FROM T WHERE code = '7'", "7 | 10");
    starload(1, "query job.xml 'SELECT secret FROM T'");
    starload(1, "query job.xml 'SELECT id FROM T'");
}

CASE(an_excepted_column_makes_no_version)
{
    write_job("<dimension name='C' scd='2'><files path='a.csv'/><key name='id'/><columns except='sent'/></dimension>"
              "<fact name='F' at='sent'><files path='a.csv'/><key name='sent' type='date'/>"
              "<lookup name='CKey' dimension='C'/><columns/></fact>");
    static const char *const cities[] = {"Leeds", "Leeds", "York"};
    for (int day = 1; day <= (int)G_N_ELEMENTS(cities); day++) {
        write_file("a.csv", text("id,city,sent\na,%s,2024-01-%02d\n", cities[day - 1], day));
        load(day);
    }
    expect_rows("SELECT city, StartDate, EndDate FROM C", "Leeds | 2024-01-01 | 2024-01-03\nYork | 2024-01-03 | NULL");
    expect_rows("SELECT sent, CKey, city FROM F",
                "2024-01-01 | 1 | Leeds\n2024-01-02 | 1 | Leeds\n2024-01-03 | 2 | York");
    verify();
}

CASE(any_heading_makes_a_column)
{
    write_table_job("", "");
    write_file("in/a.csv", "select, unit price ,\"a\"\"b\",größe\n1,2,3,4\n");
    load(1);
    expect_rows("SELECT \"select\", \"unit price\", \"a\"\"b\", \"größe\" FROM T", "1 | 2 | 3 | 4");
}

CASE(a_heading_that_comes_twice_is_refused)
{
    write_table_job("", "");
    write_file("in/a.csv", "id,city,City\n1,Leeds,York\n");
    load_fails(1, "a.csv | city");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
