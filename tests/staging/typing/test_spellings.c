/* null-values, case, currency, else, uuid, json and counted times: alike from every kind of source. */
#include "tests/support/harness.h"

#define UUID "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
#define COLUMNS                                                                                                        \
    "<key name='id' type='uuid'/><column name='name' case='upper' null-values='n/a' default='none'/>"                  \
    "<column name='price' type='decimal(9,2)' currency='$' null-values='-1'/><column name='doc' type='json'/>"         \
    "<column name='seen' type='timestamp' format='epoch-ms' else='made'/>"
#define VALUES                                                                                                         \
    "SELECT '{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}' AS id, 'łódź' AS name, '($1,234.50)' AS price, "               \
    "'{\"b\": 1.50, \"a\": [\"\\u00e5\"]}' AS doc, '1704448800250' AS seen, 'x' AS made "                              \
    "UNION ALL SELECT 'a0eebc999c0b4ef8bb6d6bb9bd380a12', 'N/A', '-1.00', ' ', NULL, '-1000'"

CASE(a_value_is_read_alike_from_csv_json_odbc_and_sql)
{
    static const char *const sources[][2] = {
        {"FromCsv", "<files path='a.csv'/>"},
        {"FromJson", "<files path='a.json'/>"},
        {"FromOdbc", "<query connection='source'>" VALUES "</query>"},
        {"FromSql", "<sql>" VALUES "</sql>"},
        {"Cleansed",
         "<files path='b.csv'/><cleanse>UPDATE staging.Cleansed SET name = lower(name) WHERE price IS NULL</cleanse>"}};
    const char *steps = SOURCE,
               *header = "id,name,price,doc,seen,made\n{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11},łódź,\"($1,234.50)\","
                         "\"{\"\"a\"\":[\"\"å\"\"],\"\"b\"\":15e-1}\",1704448800250,",
               *rest = "\na0eebc999c0b4ef8bb6d6bb9bd380a12,n/a,-1,,,-1000\n";
    source_sql("CREATE TABLE t (n)");
    write_file("a.csv", text("%sx%s", header, rest));
    write_file("b.csv", text("%s%s", header, rest));
    write_file("a.json",
               "{\"id\": \"" UUID "\", \"name\": \"Łódź\", \"price\": \"1,234.50-\", \"doc\": {\"b\": 1.5, \"a\": "
               "[\"å\"]}, \"seen\": 1704448800250}\n"
               "{\"id\": \"a0eebc999c0b4ef8bb6d6bb9bd380a12\", \"name\": \"n/a\", \"price\": -1, \"made\": -1e3}");
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        steps = text("%s<table name='%s'>%s%s</table>\n", steps, sources[i][0], sources[i][1], COLUMNS);
    write_job(steps);
    load(1);
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        expect_rows(text("SELECT id, name, price, doc, seen FROM %s", sources[i][0]),
                    UUID " | ŁÓDŹ | -1234.5 | {\"a\":[\"å\"],\"b\":1.5} | 2024-01-05 10:00:00.25\n"
                         "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a12 | NONE | NULL | NULL | 1969-12-31 23:59:59");
}

CASE(a_bad_value_is_told_the_option_that_reads_it)
{
    write_job("<table name='T'><files path='a.csv'/><column name='n' type='float'/><column name='u' type='uuid'/>"
              "<column name='j' type='json'/></table>");
    write_file("a.csv", "n,u,j\nNaN,,\n12 EUR,,\n(-1),,\n1,a0eebc99,\n1,,[1\n");
    load_fails(1, "a.csv:2 | null-values | currency=\"EUR\" | a.csv:4 | not a uuid | one JSON value");
}

CASE(the_null_values_of_files_hold_for_every_column_and_for_inference)
{
    write_job("<table name='T'><files path='a.csv, a.json' null-values='NA, -'/></table>");
    write_file("a.csv", "id,n,code,rate\n1,\"NA\",12E3,1e-05\n2,10,(1), - \n");
    write_file("a.json", "{\"id\": 3, \"n\": \"NA\", \"code\": \"-\", \"rate\": 1E2}");
    load(1);
    expect_rows("SELECT id, n + 1, code FROM T", "1 | NULL | 12E3\n2 | 11 | (1)\n3 | NULL | NULL");
    expect_rows("SELECT id FROM T WHERE rate > 99", "3");
}

#define SHOPS(key)                                                                                                     \
    "<dimension name='Shop' scd='1'><files path='shops.csv'/><key name='land' " key "/><key name='n'/></dimension>\n"
#define SALES(lookup)                                                                                                  \
    "<fact name='Sales'><files path='sales*.csv'/><key name='id'/><lookup name='ShopKey' dimension='Shop' " lookup     \
    "/></fact>"
#define SOLD_AT "SELECT f.id, s.land, s.n FROM Sales f JOIN Shop s ON s.ShopKey = f.ShopKey"

CASE(a_lookup_folds_as_its_key_does_and_takes_the_parts_of_else_together)
{
    write_job(SHOPS("case='upper' null-values='?'") SALES("else='land2, n2'"));
    write_file("shops.csv", "land,n\nno,1\nSE,2\n");
    write_file("sales.csv", "id,land,n,land2,n2\na,No,1,se,2\nb,no,,se,2\nc,?,1,se,\n");
    load(1);
    expect_step("Sales", "late=0 unknown=1");
    expect_rows(SOLD_AT, "a | NO | 1\nb | SE | 2\nc | NULL | NULL");
    starload(0, "dim history job.xml Shop no 1");
}

CASE(a_key_may_gain_a_form_only_if_the_loaded_keys_have_it)
{
    write_job(SHOPS("") SALES(""));
    write_file("shops.csv", "land,n\nno,1\n");
    write_file("sales.csv", "id,land,n\na,no,1\n");
    load(1);
    write_job(SHOPS("case='upper'") SALES(""));
    load_fails(2, "case=\"upper\" | land | \"no\"");
    write_file("sales2.csv", "id,land,n\nb,NO,1\n");
    starload(1, "run job.xml Sales");
    write_job(SHOPS("case='lower'") SALES(""));
    load(2);
    expect_rows(SOLD_AT, "a | no | 1\nb | no | 1");
    verify();
}

CASE(max_unknown_fails_the_step_above_its_count_or_share)
{
    write_job(SHOPS("") SALES("max-unknown='1'"));
    write_file("shops.csv", "land,n\nno,1\n");
    write_file("sales.csv", "id,land,n\na,no,1\nb,,1\n");
    load(1);
    write_file("sales2.csv", "id,land,n\nc,,\nd, ,1\ne,se,1\nf,no,1\n");
    load_fails(2, "job.xml:4 | 2 of 4 | ShopKey | max-unknown is 1");
    expect_rows(SOLD_AT, "a | no | 1\nb | NULL | NULL");
    write_job(SHOPS("") SALES("max-unknown='50%'"));
    load(2);
    expect_step("Sales", "inserted=4 unknown=2");
}

CASE(a_source_column_may_have_a_name_that_the_warehouse_keeps)
{
    write_job("<table name='T'><files path='a.csv'/><column name='west' from='xmin' type='float'/>"
              "<cleanse>DELETE FROM staging.T WHERE 1 = 0</cleanse></table>");
    write_file("a.csv", "xmin,xmax,ctid\n10.5,11.5,x\n");
    load(1);
    expect_rows("SELECT west FROM T", "10.5");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
