/* Reading fields by their positions. */
#include "tests/support/bytes.h"

#define PRICES "SELECT id, city, price FROM T"

static void write_table(const char *attributes)
{
    write_job(text("<table name='T'><files path='a.dat' format='fixed' widths='3, 6, 5' columns='id, city, price' %s/>"
                   "<column name='id'/><column name='city'/><column name='price' type='decimal(6,2)'/></table>",
                   attributes));
}

CASE(widths_count_characters_and_a_blank_field_is_null)
{
    const char *const encodings[] = {"UTF-8", "UTF-16", "ISO-8859-2"};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        write_table(text("encoding='%s'", encodings[i]));
        write_encoded("a.dat", encodings[i], "007 Łódź 1.50-\r\n\r\n8        00012   \r9  \"a,b\n");
        load(1);
        expect_rows(PRICES, "007 | Łódź | -1.5\n8 | NULL | 12\n9 | \"a,b | NULL");
    }
}

CASE(the_options_of_csv_hold)
{
    write_table("skip='1' footer='1' null='-' decimal=','");
    write_file("a.dat", "A heading that is longer than a row\n1  -       1,5\nA trailer that is longer too\n\n");
    load(1);
    expect_rows(PRICES, "1 | NULL | 1.5");
}

CASE(a_line_that_is_too_long_or_holds_the_totals_is_not_loaded)
{
    write_table("");
    write_file("a.dat", text("%s2  Tromsøx 12.5\n", repeated("1  York    1.5\r\n", 30000)));
    load_fails(1, "a.dat:30001 | longer than its widths");
    write_file("a.dat", "1  York    1.5\n2  Hull    2.0\n   Total   3.5\n");
    load_fails(1, "a.dat:3 | footer=");
    write_file("a.dat", "1  York    1.5\n2  Troms\xf8  2.0\n");
    load_fails(1, "a.dat:2 | encoding");
    expect_no_table("T");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
