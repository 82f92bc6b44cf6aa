/* `init`: each draft must run as it is written. */
#include "tests/support/archives.h"
#include "tests/support/drafts.h"
#include "tests/support/parquet.h"

#include <string.h>

CASE(the_sample_runs_at_once)
{
    run_draft("init -o job.xml");
    expect_rows("SELECT City, Orders, Revenue FROM SalesByCity",
                "Oslo | 1 | 899\nBergen | 1 | 24.5\nUtrecht | 2 | 84.4\nNULL | 1 | 899");
    starload(0, "init -o 'new folder/my, job.xml' --json");
    expect_output("\"job\":\"new folder/my, job.xml\"");
    starload(0, "run 'new folder/my, job.xml'");
}

CASE(it_overwrites_nothing_and_then_writes_nothing)
{
    write_file("job.xml", "mine");
    starload(2, "init -o job.xml");
    expect_message("job.xml exists");
    expect_that(g_str_equal(read_file("job.xml"), "mine") && !file_exists("job-data"));
    write_file("other-data/sales_1.csv", "mine");
    starload(2, "init -o other.xml");
    expect_that(g_str_equal(read_file("other-data/sales_1.csv"), "mine") && !file_exists("other.xml") &&
                !file_exists("other-data/products.csv"));
}

CASE(wrong_calls_say_what_is_lacking)
{
    source_sql("CREATE TABLE sale (id INTEGER PRIMARY KEY)");
    starload(2, "init");
    expect_message("-o");
    starload(2, "init -o job.xml --fact sale");
    expect_message("--odbc");
    starload(2, "init -o job.xml --dimension sale");
    expect_message("--odbc");
    starload(2, FROM_SOURCE "sale --dimension sale");
    expect_message("exclude each other");
    starload(1, DIMENSION_FROM_SOURCE "sales");
    expect_message("no table");
    starload(1, FROM_SOURCE "sales");
    expect_message("no table | Did you mean \"sale\"");
    starload(1, "init -o job.xml --files nowhere");
    expect_message("nowhere does not exist");
    expect_that(!file_exists("job.xml"));
}

CASE(sheets_xml_and_archives_become_tables)
{
    write_workbook(
        "in/book.xlsx",
        (WorkbookXml){.sheets = SHEETS({.name = "Shops &amp; more", .rows = sheet_rows("id,city\n1,York", ",")},
                                       {.name = "Empty"},
                                       {.name = "Old", .state = "hidden", .rows = sheet_rows("id\n0", ",")},
                                       {.name = "Days", .rows = sheet_rows("day\n<c s='1'><v>45296</v></c>", ",")})});
    write_file("in/orders.xml.bz2",
               "<Export><Head at='1'/><Orders><Order id='1'><Buyer><City>Ely</City></Buyer></Order>"
               "<Order id='2'/></Orders></Export>");
    pack_by_name("in/orders.xml.bz2");
    write_zip("in/drop_1.zip", PACKED("sales.csv", "n\n1\n"), PACKED("README", "?"));
    write_zip("in/drop_2.zip", PACKED("sales.csv", "n\n2\n"));
    run_draft("init -o job.xml --files in");
    expect_drafted("root=\"Export/Orders/Order\"");
    expect_drafted("<column name=\"day\" type=\"date\"/>");
    expect_not_drafted("Old");
    expect_rows("SELECT * FROM \"book_Shops & more\", book_Days", "1 | York | 2024-01-05");
    expect_rows("SELECT * FROM orders", "1 | Ely\n2 | NULL");
    write_zip("in/drop_3.zip", PACKED("sales.csv", "n\n3\n"));
    load(21);
    expect_rows("SELECT n FROM sales", "1\n2\n3");
}

CASE(a_draft_says_what_it_cannot_take)
{
    const SheetXml north = {.name = "North", .rows = sheet_rows("city\nYork", ",")};
    write_workbook("in/shops_1.xlsx", (WorkbookXml){.sheets = SHEETS(north)});
    write_workbook("in/shops_2.xlsx", (WorkbookXml){.sheets = SHEETS(north, {.name = "East"})});
    write_file("in/users.xml", "<r><u id='1'><Address><City>York</City></Address></u></r>");
    starload(0, "init -o job.xml --files in");
    expect_message("shops_2.xlsx has a sheet \"East\"");
    expect_drafted("root=\"r/u\"");
    write_file("in/stock.csv", "item,units\nbell,1\nTotal,1\n");
    starload(1, "init -o other.xml --files in");
    expect_message("by hand | stock.csv:3 | footer");
}

CASE(files_become_tables_with_their_types)
{
    write_file("in/shops.csv", "code;Name & <kind>;opened;${x}\n007;Mill;2024-02-03;true\n");
    write_file("in/sales_2024-01.json", "{\"n\": 1, \"amount\": 2}");
    write_file("in/sales_2024-02.json", "{\"n\": 2, \"amount\": 2.5, \"note\": \"x\"}");
    write_file("in/README.md", "Not data.");
    run_draft("init -o job.xml --files in");
    expect_that(strstr(read_file("job.xml"), "<column name=\"opened\" type=\"date\"/>"));
    expect_rows("SELECT * FROM shops", "007 | Mill | 2024-02-03 | 1");
    write_file("in/sales_2024-03.json", "{\"n\": 3, \"amount\": 4}");
    load(21);
    expect_rows("SELECT n, amount, note FROM sales", "1 | 2 | NULL\n2 | 2.5 | x\n3 | 4 | NULL");
}

CASE(a_column_of_a_series_is_optional_only_if_a_file_lacks_it)
{
    write_file("day1.csv", "n,amount\n1,2\n");
    write_file("day2.csv", "n,amount,note\n2,3,x\n");
    run_draft("init -o job.xml --files 'day*'");
    expect_rows("SELECT n, amount, note FROM day", "1 | 2 | NULL\n2 | 3 | x");
    write_file("day3.csv", "n,amt\n3,4\n");
    load_fails(21, "day3.csv | amount");
}

CASE(a_star_follows_composite_keys_roles_and_a_borrowed_date)
{
    source_sql(
        "CREATE TABLE \"order\" (id INTEGER PRIMARY KEY, shipped DATETIME, placed DATETIME, StartDate TEXT, scan BLOB);"
        "CREATE TABLE shop (land TEXT, n INTEGER, \"city--name\" TEXT, PRIMARY KEY (land, n));"
        "CREATE TABLE \"order line\" (order_id INTEGER REFERENCES \"order\", line INTEGER, price NUMERIC(9,2),"
        "  land TEXT, sold_in INTEGER, sent_from INTEGER, PRIMARY KEY (order_id, line),"
        "  FOREIGN KEY (land, sold_in) REFERENCES shop (land, n), FOREIGN KEY (land, sent_from) REFERENCES shop);"
        "INSERT INTO \"order\" VALUES (1, NULL, '2019-05-06 07:08:09', 'x', x'00ff');"
        "INSERT INTO shop VALUES ('no', 1, 'Oslo'), ('no', 2, 'Bergen');"
        "INSERT INTO \"order line\" VALUES (1, 1, 9.5, 'no', 1, 1), (1, 2, 3, 'no', 2, 2), (1, 3, 1, NULL, NULL, "
        "NULL)");
    run_draft(FROM_SOURCE "'ORDER LINE'");
    expect_rows(
        "SELECT f.order_id, f.line, f.price, f.placed, f.placedKey, o.StartDate2, a.\"city--name\", b.\"city--name\"\n"
        "FROM \"FactOrder line\" f JOIN DimOrder o USING (orderKey)\n"
        "JOIN DimShop a ON a.shopKey = f.shopKey JOIN DimShop b ON b.shopKey = f.shopKey2",
        "1 | 1 | 9.5 | 2019-05-06 07:08:09 | 20190506 | x | Oslo | Oslo\n"
        "1 | 2 | 3 | 2019-05-06 07:08:09 | 20190506 | x | Bergen | Bergen\n"
        "1 | 3 | 1 | 2019-05-06 07:08:09 | 20190506 | x | NULL | NULL");
    expect_that(!strstr(read_file("job.xml"), "<column name=\"scan\""));
    expect_that(strstr(read_file("job.xml"), "<column name=\"price\" type=\"decimal(9,2)\"/>"));
}

CASE(facts_without_a_date_follow_the_latest_version)
{
    source_sql(
        "CREATE TABLE genre (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO genre VALUES (1, 'Jazz');"
        "CREATE TABLE track (id INTEGER, genre_id INTEGER REFERENCES genre (id)); INSERT INTO track VALUES (5, 1)");
    starload(0, FROM_SOURCE "track");
    expect_message("no primary key");
    load(1);
    source_sql("UPDATE genre SET name = 'Blues'");
    load(2);
    expect_rows("SELECT f.id, g.name FROM FactTrack f JOIN DimGenre g USING (genreKey)", "5 | Blues");
}

CASE(passwords_become_variables)
{
    source_sql("CREATE TABLE sale (id INTEGER PRIMARY KEY, day DATE); INSERT INTO sale VALUES (1, '2024-01-02')");
    starload(0, "init -o job.xml --odbc 'Driver=SQLite3;Database=source.db;PWD={hunter;2}' --fact sale");
    expect_output("SOURCE_PASSWORD");
    expect_that(strstr(read_file("job.xml"), "PWD={${SOURCE_PASSWORD}}") && !strstr(read_file("job.xml"), "hunter"));
    load_with(3, "--set SOURCE_PASSWORD=hunter2");
    expect_rows("SELECT id, dayKey FROM FactSale", "1 | 20240102");
    starload(0, "init -o other.xml --warehouse postgresql://etl:hunter2@127.0.0.1/dw");
    expect_that(
        strstr(read_file("other.xml"), "url=\"postgresql://etl@127.0.0.1/dw\" password=\"${WAREHOUSE_PASSWORD}\""));
}

CASE(a_draft_of_files_without_a_header_or_a_member_runs_as_it_is)
{
    write_file("in/places.csv", "1,Oslo\n2,Rome\n");
    write_file("in/log1.json", "{\"id\": 1, \"note\": \"a\"}");
    write_file("in/log2.json", "{\"id\": 2}");
    starload(0, "init -o job.xml --files in");
    load(1);
    expect_rows("SELECT column1, column2 FROM places", "1 | Oslo\n2 | Rome");
    expect_rows("SELECT id, note FROM log", "1 | a\n2 | NULL");
}

CASE(a_draft_holds_no_token)
{
    source_sql("CREATE TABLE sale (id INTEGER PRIMARY KEY)");
    starload(0, "init -o job.xml --fact sale --odbc 'Driver=SQLite3;Database=source.db;Api-Token={a;b};Pwd=c'");
    expect_output("SOURCE_API_TOKEN | SOURCE_PASSWORD");
    expect_that(strstr(read_file("job.xml"), "Api-Token={${SOURCE_API_TOKEN}};Pwd=${SOURCE_PASSWORD}"));
}

CASE(a_binary_column_of_a_parquet_file_is_left_out)
{
    write_parquet("staff.parquet", "SELECT 1 AS id, 'abc'::BLOB AS picture");
    run_draft("init -o job.xml --files staff.parquet");
    expect_drafted("Left out: picture");
    expect_rows("SELECT * FROM staff", "1");
}

int main(int argc, char **argv)
{
    prepare_for_parquet(argv);
    return cases_run(argc, argv);
}
