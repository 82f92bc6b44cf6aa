/* What each type reads, and what it refuses. */
#include "tests/support/harness.h"

/* Each line of `table` is "field -> stored value" or "field -> bad". The field is quoted on its way into the file. */
static void expect_readings(const char *source_attributes, const char *column_attributes, const char *table)
{
    char **lines = case_own(g_strsplit(table, "\n", -1), (GDestroyNotify)g_strfreev);
    const char *file = "field,v\n";
    const char *stored = "";
    int bad = 0;
    for (char **line = lines; *line && **line; line++) {
        char **sides = case_own(g_strsplit(*line, "->", 2), (GDestroyNotify)g_strfreev);
        const char *field = g_strstrip(sides[0]);
        file = text("%s\"[%s]\",\"%s\"\n", file, field, field);
        if (g_str_equal(g_strstrip(sides[1]), "bad"))
            bad++;
        else
            stored = text("%s[%s] | %s\n", stored, field, sides[1]);
    }
    write_file("values.csv", file);
    write_job(text("<fact name='Readings' max-rejects='100'><files path='values.csv' %s/>"
                   "<key name='field'/><column name='v' %s/></fact>",
                   source_attributes, column_attributes));
    load(1);
    expect_rows("SELECT field, v FROM Readings", stored);
    expect_step("Readings", text("rejected=%d", bad));
}

CASE(text_is_kept_as_it_came)
{
    expect_readings("", "",
                    "007      -> 007\n"
                    "7        -> 7\n"
                    "1e3      -> 1e3\n"
                    "Łódź 😀  -> Łódź 😀\n");
}

CASE(integers_have_64_bits)
{
    expect_readings("", "type='integer'",
                    "007                  -> 7\n"
                    "+5                   -> 5\n"
                    "-0                   -> 0\n"
                    "9223372036854775807  -> 9223372036854775807\n"
                    "-9223372036854775808 -> -9223372036854775808\n"
                    "9223372036854775808  -> bad\n"
                    "-9223372036854775809 -> bad\n"
                    "1.5                  -> bad\n"
                    "12abc                -> bad\n"
                    "0x10                 -> bad\n"
                    "-                    -> bad\n");
}

CASE(decimals_round_half_away_from_zero_and_keep_their_precision)
{
    expect_readings("", "type='decimal(5,2)'",
                    "1.5     -> 1.5\n"
                    ".5      -> 0.5\n"
                    "1.005   -> 1.01\n"
                    "-1.005  -> -1.01\n"
                    "1.00499 -> 1\n"
                    "-0.001  -> 0\n"
                    "999.99  -> 999.99\n"
                    "999.995 -> bad\n"
                    "1000    -> bad\n"
                    "1.2.3   -> bad\n"
                    ".       -> bad\n"
                    "NaN     -> bad\n");
    expect_message("round");
}

CASE(sqlite_refuses_a_decimal_that_it_cannot_hold_exactly)
{
    skip_unless_sqlite();
    expect_readings("", "type='decimal(24,6)'",
                    "123456789.012345   -> 123456789.012345\n"
                    "123456789.0123454  -> 123456789.012345\n"
                    "0.000001           -> 0.000001\n"
                    "1234567890.123456  -> bad\n");
}

CASE(floats_keep_every_digit)
{
    expect_readings("", "type='float'",
                    "0.1                 -> 0.1\n"
                    "-2.5e2              -> -250\n"
                    "0.30000000000000004 -> 0.30000000000000004\n"
                    "1e999               -> bad\n"
                    "1.5x                -> bad\n");
}

CASE(booleans_have_five_spellings_in_any_case)
{
    expect_readings("", "type='boolean'",
                    "TRUE -> 1\nt -> 1\nYes -> 1\ny -> 1\n1 -> 1\n"
                    "False -> 0\nF -> 0\nNO -> 0\nn -> 0\n0 -> 0\n"
                    "2 -> bad\nmaybe -> bad\n");
}

CASE(dates_are_read_when_they_mean_one_thing)
{
    expect_readings("", "type='date'",
                    "2024-02-29          -> 2024-02-29\n"
                    "2024-02-03 00:00:00 -> 2024-02-03\n"
                    "3 Feb 2024          -> 2024-02-03\n"
                    "2024/02/03          -> 2024-02-03\n"
                    "03.02.2024          -> 2024-02-03\n"
                    "9999-12-31          -> 9999-12-31\n"
                    "03/02/2024          -> bad\n"
                    "2023-02-29          -> bad\n"
                    "2024-13-01          -> bad\n"
                    "0000-00-00          -> bad\n"
                    "2024-02-03 10:00:00 -> bad\n");
    starload(0, "rejects job.xml");
    expect_output("03/02/2024 | format");
}

CASE(a_format_settles_a_doubtful_date)
{
    expect_readings("", "type='date' format='%d/%m/%Y'",
                    "03/02/2024      -> 2024-02-03\n"
                    "31/02/2024      -> bad\n"
                    "03/02/2024 late -> bad\n");
}

CASE(timestamps_become_utc_microseconds)
{
    expect_readings("", "type='timestamp'",
                    "2024-02-03                    -> 2024-02-03 00:00:00\n"
                    "2024-02-03T04:05:06Z          -> 2024-02-03 04:05:06\n"
                    "2024-02-03 04:05:06.5         -> 2024-02-03 04:05:06.500000\n"
                    "2024-02-03 23:59:59.999999999 -> 2024-02-03 23:59:59.999999\n"
                    "2024-01-01T01:00:00+05:30     -> 2023-12-31 19:30:00\n"
                    "2024-02-28 23:00:00-02        -> 2024-02-29 01:00:00\n"
                    "1969-12-31 23:59:59.25        -> 1969-12-31 23:59:59.250000\n"
                    "2024-02-03 25:00:00           -> bad\n"
                    "2024-02-03 04:60:00           -> bad\n"
                    "2024-02-03 04:05:06 soon      -> bad\n");
}

CASE(a_time_zone_settles_repeated_and_skipped_hours)
{
    expect_readings("timezone='Europe/Oslo'", "type='timestamp'",
                    "2024-01-15 12:00:00  -> 2024-01-15 11:00:00\n"
                    "2024-07-15 12:00:00  -> 2024-07-15 10:00:00\n"
                    "2024-07-15T12:00:00Z -> 2024-07-15 12:00:00\n"
                    "2024-10-27 02:30:00  -> 2024-10-27 00:30:00\n"
                    "2024-03-31 02:30:00  -> 2024-03-31 01:30:00\n");
}

CASE(sqlite_stores_each_type_in_its_documented_form)
{
    skip_unless_sqlite();
    write_job("<fact name='F'><files path='f.csv'/><key name='i' type='integer'/><column name='t'/>"
              "<column name='f' type='float'/><column name='b' type='boolean'/><column name='d' type='date'/>"
              "<column name='whole' type='timestamp'/><column name='part' type='timestamp'/></fact>");
    write_file("f.csv", "i,t,f,b,d,whole,part\n1,2,3,yes,2024-02-03,2024-02-03,2024-02-03 01:02:03.5\n");
    load(1);
    expect_rows("SELECT typeof(i), typeof(t), typeof(f), quote(b), quote(d), quote(whole), quote(part) FROM F",
                "integer | text | real | 1 | '2024-02-03' | '2024-02-03 00:00:00' | '2024-02-03 01:02:03.500000'");
}

CASE(keys_are_trimmed_and_columns_only_on_request)
{
    write_job("<fact name='F'><files path='f.csv'/><key name='id'/><column name='v'/>"
              "<column name='trimmed' from='v' trim='true'/></fact>");
    write_file("f.csv", "id,v\n  k ,  two words \n");
    load(1);
    expect_rows("SELECT id, v, trimmed FROM F", "k | '  two words ' | two words");
}

CASE(one_source_column_can_fill_columns_of_different_types)
{
    write_job("<fact name='F'><files path='f.csv'/><key name='code'/>"
              "<column name='n' from='code' type='integer'/></fact>");
    write_file("f.csv", "code\n007\n");
    load(1);
    expect_rows("SELECT code, n FROM F", "007 | 7");
}

CASE(a_long_decimal_that_ends_in_zeros_is_kept_whole_or_is_bad)
{
    skip_unless_sqlite();
    write_job(
        "<table name='Sums' max-rejects='2'><files path='sums.csv'/><column name='sum' type='decimal(38,2)'/></table>");
    write_file("sums.csv",
               "sum\n1234567890123450000\n-123456789012345000000000\n1000000000000000000\n1234567890123450\n");
    load(1);
    expect_step("Sums", "rejected=2");
    expect_rows("SELECT sum FROM Sums", "1000000000000000000\n1234567890123450");
    write_job("<table name='Sums'><files path='sums.csv'/><column name='sum' type='decimal(38,2)' "
              "default='1234567890123450000'/></table>");
    load_fails(2, "default of sum | 15 significant digits");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
