/* CSV as people and spreadsheets save it, and files that are packed. */
#include "tests/support/bytes.h"

#define PRICES "SELECT id, city, price FROM T"
#define ROWS "1 | Tromsø | 1234.5\n2 | York | NULL"
#define CLEAN "id,city,price\n1,Tromsø,1234.5\n2,York,\n"

static void write_job_reading(const char *path, const char *attributes)
{
    write_job(text("<table name='T'><files path='%s' %s/><column name='id' type='integer'/><column name='city'/>"
                   "<column name='price' type='decimal(9,2)'/></table>",
                   path, attributes));
}

static void expect_form(const char *attributes, const char *content)
{
    write_job_reading("a.csv", attributes);
    write_file_on(1, "a.csv", content);
    case_note("a.csv holds: %s", content);
    load(1);
    expect_rows(PRICES, ROWS);
}

static void expect_refusal(const char *attributes, const char *content, const char *words)
{
    write_job_reading("a.csv", attributes);
    write_file_on(1, "a.csv", content);
    load_fails(1, words);
}

CASE(the_separator_is_the_one_that_shows_the_columns)
{
    expect_form("", "id;city;price;note\n1;Tromsø;1234.5;a,b,c,d\n2;York;;e,f,g,h\n");
    expect_form("", "id\tcity\tprice\n1\tTromsø\t1,234.5\n2\tYork\t\n");
    expect_form("", "id|city|price\n1|Tromsø|1234.5\n2|York|\n");
}

CASE(a_separator_may_be_named_in_the_job_or_in_the_file)
{
    expect_form("delimiter='^'", "id^city^price\n1^Tromsø^1234.5\n2^York^\n");
    expect_form("delimiter='tab'", "id\tcity\tprice\n1\tTromsø\t1234.5\n2\tYork\t\n");
    expect_form("", "\uFEFFsep=~\r\nid~city~price\r\n1~Tromsø~1234.5\r\n2~York~\r\n");
}

CASE(titles_and_empty_rows_are_passed_over)
{
    expect_form("", "Prices, by city\n\nprice\n,,\nid,city,price\n\n1,Tromsø,1234.5\n , , \n2,York,\n,,\n\n");
    expect_form("skip='2'", "id,city,price\n\"unclosed\n" CLEAN);
}

CASE(line_ends_may_be_of_any_kind)
{
    expect_form("", "id,city,price\r1,Tromsø,1234.5\r2,York,\r");
    expect_form("", "id,city,price\r\n1,Tromsø,1234.5\n2,York,");
    expect_refusal("", "Title\rid,city,price\r1,\"two\rlines\",1\r\nx,York,\r", "a.csv:5");
}

CASE(empty_columns_at_the_end_are_no_columns)
{
    expect_form("", "id,city,price,,\n1,Tromsø,1234.5,,\n2,York,,,\n");
    expect_form("", "id,city,price,\n1,Tromsø,1234.5,checked\n2,York,,\n");
    expect_refusal("", "id,city,price,\n1,Tromsø,1234.5,,stray\n", "a.csv:2");
    write_file("a.csv", "id,city,\n2,York,\n1,Tromsø,checked\n");
    write_job("<table name='Whole'><files path='a.csv'/></table>");
    load_fails(1, "a.csv:3 | under no name");
}

CASE(quotes_may_be_everywhere_other_or_absent)
{
    expect_form("", "\"ID\", \" City \", \"Price\"\n\"1\", \"Tromsø\", \"1234.5\"\n\"2\", \"York\", \"\"\n");
    expect_form("quote=\"'\"", "id,city,price\n1,'Tromsø','1,234.5'\n2,York,\n");
    expect_form("quote=''", "id,city,price,size\n1,Tromsø,1234.5,\"7\n2,York,,\"8\n");
}

CASE(spaces_after_separators_are_dropped_only_if_the_header_has_them)
{
    expect_form("", "id, city, price\n1, Tromsø, 1234.5\n2,   York, \n");
    expect_form("null='n/a'", "\"id\"; \"city\"; \"price\"\n1; Tromsø; 1234.5\n2; York; n/a\n");
    write_file("a.csv", "id, city, price\n1, \" York\", 1\n2, , 2\n");
    load(1);
    expect_rows(PRICES, "1 | ' York' | 1\n2 | NULL | 2");
    write_file("a.csv", "id, city,price\n1, York,1\n");
    load(1);
    expect_rows(PRICES, "1 | ' York' | 1");
}

CASE(a_file_without_a_header_takes_its_names_from_the_job)
{
    expect_form("header='false' columns='city, id, price'", "Tromsø;1;1234.5\nYork;2;\n");
    expect_refusal("", "1,Tromsø,1234.5\n2,York,\n", "a.csv | id");
}

CASE(numbers_may_be_grouped_and_have_a_decimal_comma)
{
    expect_form("decimal=','", "id;city;price\n1;Tromsø;1.234,50\n2;York;\n");
    expect_form("decimal=','", "id;city;price\n1;Tromsø;1\u00a0234,5\n2;York;\n");
    expect_refusal("", "id;city;price\n1;Tromsø;1234,5\n", "a.csv:2 | 1234,5 | decimal=");
    expect_refusal("", "id;city;price\n1.000;Tromsø;1\n", "a.csv:2 | 1.000 | decimal=");
    expect_refusal("decimal=','", "id;city;price\n1;Tromsø;1234.5\n", "a.csv:2 | 1234.5");
}

CASE(a_null_marker_counts_unless_it_is_quoted)
{
    write_job_reading("a.csv", "null='n/a'");
    write_file("a.csv", "id,city,price\n1,n/a,n/a\n2,\"n/a\",1\n");
    load(1);
    expect_rows(PRICES, "1 | NULL | NULL\n2 | n/a | 1");
}

CASE(a_repeated_header_and_a_stray_quote_are_bad_rows)
{
    expect_refusal("", CLEAN CLEAN, "a.csv:4 | header");
    expect_refusal("", "id,city,price\n1,\"the \"old\" town\",1\n", "a.csv:2 | quote");
}

CASE(a_declared_encoding_is_decoded)
{
    static const char *const encodings[] = {"windows-1252", "UTF-16", "UTF-16BE", "UTF-32"};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        write_job_reading("a.txt", text("encoding='%s'", encodings[i]));
        write_encoded("a.txt", encodings[i], CLEAN);
        load(1);
        expect_rows(PRICES, ROWS);
    }
}

CASE(bytes_in_another_encoding_are_refused_with_place_and_remedy)
{
    write_job_reading("a.csv", "");
    write_encoded("a.csv", "windows-1252", CLEAN);
    load_fails(1, "a.csv:2 | encoding=");
    write_encoded("a.csv", "UTF-16", CLEAN);
    load_fails(1, "a.csv:1 | encoding=");
    write_encoded("a.csv", "UTF-16LE", CLEAN);
    load_fails(1, "a.csv:1 | encoding=");

    write_job_reading("a.csv", "encoding='UTF-16LE'");
    truncate_file("a.csv", file_size("a.csv") - 1);
    load_fails(1, "a.csv:3 | encoding=");
}

CASE(a_nul_is_named_as_the_cause)
{
    static const char content[] = "id,city,price\n1,York\0,1\n";
    write_bytes("a.csv", content, sizeof content - 1);
    write_job_reading("a.csv", "");
    load_fails(1, "a.csv:2 | a NUL");
    write_job_reading("a.csv", "encoding='windows-1252'");
    load_fails(1, "a.csv:2 | a NUL");
}

CASE(without_named_columns_the_shape_gives_the_separator)
{
    write_job("<table name='T'><files path='a.csv'/></table>");
    write_file("a.csv", "id;city;price\n1;Tromsø;1,234.5\n2;York;\n");
    load(1);
    expect_rows(PRICES, ROWS);
}

CASE(without_named_columns_a_doubt_is_a_question)
{
    write_job("<table name='T'><files path='a.csv'/></table>");
    write_file("a.csv", "Prices\n" CLEAN);
    load_fails(1, "a.csv:1 | skip=");
    write_file("a.csv", "Prices, January,\n" CLEAN);
    load_fails(1, "a.csv:1 | skip=");
    write_file("a.csv", "a,b;c\n1,2;3\n");
    load_fails(1, "a.csv:1 | delimiter=");
}

CASE(an_empty_file_replaces_nothing)
{
    expect_form("", CLEAN);
    expect_refusal("", "", "a.csv");
    expect_rows(PRICES, ROWS);
}

CASE(a_row_may_have_a_thousand_fields_and_no_more)
{
    enum { OTHERS = 997 };
    g_autoptr(GString) others = g_string_new(NULL);
    for (int i = 0; i < OTHERS; i++)
        g_string_append_printf(others, ",c%d", i);
    expect_form("", text("id,city,price%s\n1,Tromsø,1234.5%s\n2,York,%s\n", others->str, others->str, others->str));
    expect_refusal("", text("id,city,price%s,more\n", others->str), "a.csv:1 | 1,000");
}

CASE(the_extension_or_the_job_gives_the_format)
{
    write_job_reading("in", "");
    write_file("in/a.TSV", "id\tcity\tprice\n1\tTromsø\t1234.5\n");
    write_gzip("in/b.ndjson.gz", "{\"id\": 2, \"city\": \"York\"}");
    load(1);
    expect_rows(PRICES, ROWS);

    write_file("a.dat", CLEAN);
    write_job_reading("a.dat", "");
    load_fails(2, "a.dat | format=");
    write_job_reading("a.dat", "format='csv'");
    load(2);
    expect_rows(PRICES, ROWS);
}

CASE(a_file_that_two_paths_match_is_read_once)
{
    write_job_reading("in, in/a.csv, ./in/*.csv", "");
    write_file("in/a.csv", CLEAN);
    load(1);
    expect_rows(PRICES, ROWS);
}

CASE(gzip_is_unpacked_and_must_be_whole)
{
    enum { TRAILER = 8 };
    write_job_reading("a.csv.gz", "");
    write_gzip("a.csv.gz", CLEAN);
    load(1);

    const char *more = text(CLEAN "%s", repeated("3,Hull,1\n", 100));
    write_gzip("a.csv.gz", more);
    const size_t whole = file_size("a.csv.gz"), sizes[] = {whole - 1, whole - TRAILER, whole / 2, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        truncate_file("a.csv.gz", sizes[i]);
        load_fails(2, "a.csv.gz | truncated");
    }
    write_gzip("a.csv.gz", more);
    damage_file("a.csv.gz", whole - TRAILER, 1);
    load_fails(2, "a.csv.gz | damaged");
    expect_rows(PRICES, ROWS);
}

CASE(a_separator_may_end_every_row_but_not_just_some)
{
    expect_form("", "id,city,price\n1,Tromsø,1234.5,\n2,York,,\n");
    expect_form("header='false' columns='id, city, price'", "1|Tromsø|1234.5|\n2|York||\n");
    expect_refusal("", "id,city,price\n1,Tromsø,1234.5\n2,York,7,\n", "a.csv:3 | 4 fields");
    expect_refusal("", text("id,city,price\n%s2,7,\n", repeated("1,Tromsø,1234.5,\n", 1000)),
                   "a.csv:1002 | end in a separator");
}

CASE(a_footer_is_left_out_whatever_it_holds)
{
    expect_form("footer='2'", CLEAN "Total,,1234.5\n,,\n\"Printed on Monday\r\n\r\n\x1a");
    expect_form("footer='1'", CLEAN "3,Bath,1");
    expect_refusal("", CLEAN "Printed on Monday\n", "a.csv:4 | footer");
}

#define INFERRED(options) "<table name='T'><files path='a.csv' " options "/></table>"

CASE(a_row_of_units_is_not_taken_for_data_where_types_are_inferred)
{
    write_job(INFERRED(""));
    write_file("a.csv", "site,day,weight\n\n-,,kg\nBath,2024-01-01,5\nYork,2024-01-02,7\n");
    load_fails(1, "a.csv:3 | units | skip=\"3\"");
    write_job(INFERRED("skip='3' header='false' columns='site, day, weight'"));
    load(1);
    expect_rows("SELECT site, day, weight + 1 FROM T", "Bath | 2024-01-01 | 6\nYork | 2024-01-02 | 8");
}

CASE(a_first_row_that_only_lacks_its_numbers_is_data)
{
    write_job(INFERRED("null-values='n/a'"));
    write_file("a.csv", "site,weight\n,n/a\nBath,5\nYork,7\n");
    load(1);
    expect_rows("SELECT site, weight + 1 FROM T", "NULL | NULL\nBath | 6\nYork | 8");
    write_file("a.csv", "site,weight\nHull,none\nBath,5\nYork,7\n");
    load(2);
    expect_rows("SELECT * FROM T", "Hull | none\nBath | 5\nYork | 7");
    write_job(INFERRED("header='true'"));
    write_file("a.csv", "site,weight\n-,none\nBath,5\nYork,7\n");
    load(3);
    expect_rows("SELECT * FROM T", "- | none\nBath | 5\nYork | 7");
}

CASE(a_last_row_of_totals_fails_the_step_unless_it_is_said_to_be_data)
{
    static const char *const totals[] = {"3,Total,30.5", "4,\"Grand total:\",$30.50", "4,Sum of all sales,30.5",
                                         "3,Total,30.5\nSource: ERP,,"};
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++)
        expect_refusal("", text("id,city,price\n0,Bath,10\n0,York,20\n0,Hull,0.5\n%s\n\n", totals[i]),
                       "a.csv:5 | footer");
    write_file("a.csv", "id,city,price\n1,Bath,10\n2,York,20\n3,Total Care,30\n");
    load(1);
    write_file("a.csv", "id,city,price\n1,Bath,10\n2,York,20\n4,Total,31\n");
    load(1);
    write_job_reading("a.csv", "footer='0'");
    write_file("a.csv", "id,city,price\n1,Bath,10\n2,Total,10\n");
    load(1);
    expect_rows(PRICES, "1 | Bath | 10\n2 | Total | 10");
}

CASE(a_delimiter_may_be_long_and_a_character_may_escape_the_next)
{
    expect_form("delimiter='~|~'", "id~|~city~|~price\n1~|~\"Tromsø\"~|~1234.5\n2~|~York~|~\n");
    expect_form("delimiter='¦'", "id¦city¦price\n1¦Tromsø¦1234.5\n2¦York¦\n");
    write_job_reading("a.csv", "escape='\\' null='\\N' delimiter='||'");
    write_file("a.csv", "id||city||price\n1||a|b\\||c\\\\||\\N\n2||\"3\\\" \"\"nail\"\"\"||1\n3||x\\\ny||2\nz||||\n");
    load_fails(1, "a.csv:6");
    write_job_reading("a.csv", "escape='\\' null='\\N' delimiter='||' footer='1'");
    load(1);
    expect_rows(PRICES, "1 | a\\x7cb\\x7c\\x7cc\\ | NULL\n2 | 3\" \"nail\" | 1\n3 | x\\ny | 2");
}

CASE(the_marks_of_joined_files_are_no_data)
{
    expect_form("header='false' columns='id, city, price'", "\uFEFF1,Tromsø,1234.5\r\n\x1a\uFEFF"
                                                            "2,York,\x1a");
    expect_refusal("", CLEAN "\uFEFFid,city,price\n", "a.csv:4 | repeats the header");
    expect_refusal("encoding='windows-1252'", "\uFEFF" CLEAN, "a.csv:1 | UTF-8 | windows-1252");
    write_job_reading("a.jsonl", "");
    write_file("a.jsonl",
               "{\"id\": 1, \"city\": \"Tromsø\", \"price\": 1234.5}\n\uFEFF{\"id\": 2, \"city\": \"York\"}\x1a");
    load(1);
    expect_rows(PRICES, ROWS);
}

CASE(only_the_parts_of_writes_that_have_committed_are_read)
{
    write_job_reading("out", "");
    write_file("out/part-0-tid-70-a.csv", "id,city,price\n7,Old,1\n");
    write_file("out/part-0-tid-71-a.csv", CLEAN);
    write_file("out/part-0-tid-71-b.csv", CLEAN);
    write_file("out/part-0-tid-72-a.csv", "id,city,price\n8,New,1\n");
    write_file("out/_started_71", "");
    write_file("out/_started_72", "");
    write_file("out/_committed_71", "{\"added\": [\"part-0-tid-71-a.csv\"], \"removed\": [\"part-0-tid-70-a.csv\"]}");
    load(1);
    expect_message("out/_started_72");
    expect_rows(PRICES, ROWS);
    write_file("out/_temporary/0/part-1.csv", CLEAN);
    write_file("out/part-1.csv", CLEAN);
    load(2);
    expect_message("out/_temporary");
    expect_rows(PRICES, ROWS);
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
