/* Reading Excel workbooks. */
#include "tests/support/archives.h"

#include <string.h>

#define NUMBER(value) "<c><v>" #value "</v></c>"
#define DAY(value) "<c s='1'><v>" #value "</v></c>"
#define ERROR_CELL "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>"
#define CITIES "<key name='id'/><column name='city'/>"

static void write_table(const char *attributes, const char *columns)
{
    write_job(text("<table name='T'><files path='a.xlsx' %s/>%s</table>", attributes, columns));
}

static SheetXml sheet(const char *name, const char *lines)
{
    return (SheetXml){.name = name, .rows = sheet_rows(lines, ",")};
}

/* The cell, in a style with this format, read as text. */
static const char *shown_as(const char *properties, const char *const *formats, const char *const *values, int count)
{
    const char *codes = "", *styles = "", *lines = "n,v";
    for (int i = 0; i < count; i++) {
        const bool is_built_in = *formats[i] == '=';
        codes = text("%s<numFmt numFmtId='%d' formatCode='%s'/>", codes, 200 + i, formats[i]);
        styles = text("%s<xf numFmtId='%s'/>", styles, is_built_in ? formats[i] + 1 : text("%d", 200 + i));
        lines = text("%s\n%d,<c s='%d'><v>%s</v></c>", lines, i, i + 2, values[i]);
    }
    write_workbook("a.xlsx", (WorkbookXml){SHEETS(sheet("S", lines)), properties, NULL, codes, styles});
    write_table("", "<column name='n' type='integer'/><column name='v'/>");
    load(1);
    return rows_of("SELECT n, '[' || v || ']' FROM T");
}

static void expect_shown(const char *properties, const char *const (*cases)[3], size_t count)
{
    const char *formats[32], *values[32], *expected = "";
    case_begin_again();
    for (size_t i = 0; i < count; i++) {
        formats[i] = cases[i][0];
        values[i] = cases[i][1];
        expected = text("%s%zu | [%s]\n", expected, i, cases[i][2]);
    }
    expect_same_rows(shown_as(properties, formats, values, (int)count), expected);
}

CASE(a_number_has_15_digits_whatever_its_format)
{
    static const char *const cases[][3] = {{"=0", "0.30000000000000004", "0.3"},
                                           {"=0", "1.1000000000000001", "1.1"},
                                           {"=0", "9.9999999999999995E-7", "0.000001"},
                                           {"=0", "1.23456789012345E+17", "123456789012345000"},
                                           {"=0", "-1E+30", "-1e+30"},
                                           {"=0", "7.0", "7"},
                                           {"=0", "99999.999999999985", "100000"},
                                           {"=10", "0.125", "0.125"},
                                           {"General", "45296", "45296"},
                                           {"0.00E+00", "45296", "45296"},
                                           {"[Red]#,##0\\ \"days\"", "-3", "-3"},
                                           {"[$SDG]\\ General", "3", "3"},
                                           {"_-* 0\\ \\h", "3", "3"}};
    expect_shown(NULL, cases, G_N_ELEMENTS(cases));
}

CASE(a_format_makes_a_number_a_date_or_a_time)
{
    static const char *const cases[][3] = {
        {"=14", "45296", "2024-01-05"},
        {"=14", "45296.5", "2024-01-05 12:00:00"},
        {"=22", "45296", "2024-01-05 00:00:00"},
        {"=22", "45296.999988425923", "2024-01-05 23:59:59"},
        {"=21", "0.6041666666666666", "14:30:00"},
        {"=21", "45296.25", "2024-01-05 06:00:00"},
        {"[h]:mm", "1.25", "30:00:00"},
        {"mm:ss.000", "0.000717592592592593", "00:01:02"},
        {"[$-409]MMMM;@", "59", "1900-02-28"},
        {"dd\\.mm\\.yyyy", "1", "1900-01-01"},
        {"yyyy-mm-dd hh:mm:ss.000", "61.00000144675926", "1900-03-01 00:00:00.125000"},
        {"=14", "-1", "1899-12-29"},
        {"=14", "2958465", "9999-12-31"}};
    expect_shown(NULL, cases, G_N_ELEMENTS(cases));
    expect_shown("<workbookPr date1904='true'/>", (const char *const[][3]){{"=14", "43834", "2024-01-05"}}, 1);
    expect_shown("<fileVersion appName='Calc'/>", (const char *const[][3]){{"=14", "2", "1900-01-01"}}, 1);
}

CASE(a_stated_format_or_decimal_mark_is_for_the_cells_that_hold_text)
{
    write_workbook(
        "a.xlsx",
        (WorkbookXml){.sheets = SHEETS({.name = "S",
                                        .rows = sheet_rows(
                                            "day|price\n" DAY(45323) "|" NUMBER(1.234) "\n02/03/2024|1.234,5", "|")})});
    write_table("decimal=','",
                "<column name='day' type='date' format='%d/%m/%Y'/><column name='price' type='decimal(9,3)'/>"
                "<cleanse>DELETE FROM staging.T WHERE price = 0</cleanse>");
    load(1);
    expect_rows("SELECT day, price FROM T", "2024-02-01 | 1.234\n2024-03-02 | 1234.5");
}

CASE(text_stays_as_it_was_typed)
{
    write_workbook(
        "a.xlsx",
        (WorkbookXml){
            .strings =
                "<si><r><t>Łó</t></r><r><rPr><b/></rPr><t>dź</t></r></si><si><t>東京</t><rPh><t>トウキョウ</t></rPh></"
                "si>"
                "<si><t xml:space='preserve'> a_x000D_\n\"b\",_x001F__x001E__x005F_x0041_\t</t></si><si><t/></si>",
            .sheets = SHEETS(
                sheet("S", "id,city\n007,<c t='s'><v>0</v></c>\n2,<c t='s'><v>1</v></c>\n3,<c t='s'><v>2</v></c>\n"
                           "4,<c t='s'><v>3</v></c>\n5,<c t='str'><f>A1</f><v>=1_xD83D__xDE00_</v></c>\n"
                           "6,<c t='str'><f>\"\"</f><v></v></c>\n7,<c t='b'><v>1</v></c>\n8"))});
    write_table("", CITIES);
    load(1);
    expect_rows("SELECT id, city FROM T WHERE id <> '3'",
                "007 | Łódź\n2 | 東京\n4 | NULL\n5 | =1😀\n6 | NULL\n7 | true\n8 | NULL");
    starload(0, "query job.xml --json \"SELECT city FROM T WHERE id = '3'\"");
    expect_output("\" a\\r\\n\\\"b\\\",\\u001F\\u001E_x0041_\\t\"");
}

CASE(the_header_is_found_as_in_csv_and_a_place_is_the_row)
{
    write_sheet("a.xlsx", "Customers\n\n,, City ,ID\n,,York,1,,a note\n\n,,Hull,x\n,,,3");
    write_table("", "<key name='id' type='integer'/><column name='city'/>");
    load_fails(1, "a.xlsx:6 | \"x\"");
    write_table("footer='2' skip='2'", "<key name='id' type='integer'/><column name='city'/>");
    load(1);
    expect_rows("SELECT id, city FROM T", "1 | York");
}

CASE(rows_and_cells_need_not_say_where_they_are)
{
    write_workbook(
        "a.xlsx",
        (WorkbookXml){
            .sheets = SHEETS(
                {.name = "S",
                 .rows = "<row><c><v>1</v></c><c/><c><v>2</v></c></row><row/><row><c r='C3'><v>3</v></c></row>"})});
    write_table("header='false' columns='a, b, c'", "");
    load(1);
    expect_rows("SELECT a, b, c FROM T", "1 | NULL | 2\nNULL | NULL | 3");
}

CASE(what_would_be_misread_fails_as_in_csv)
{
    const char *const sheets[][2] = {
        {"item,sum\nbell," NUMBER(1.5) "\npump," NUMBER(2) "\nTotal," NUMBER(3.5), "a.xlsx:4 | totals"},
        {"Stock\nitem,units\nbell,1", "a.xlsx:1 | title | skip"},
        {"bell," DAY(45296) "\npump," DAY(45297) "\nlock," DAY(45298), "a.xlsx:1 | looks like data"},
        {"item,units\nbell,1\npump,2,3", "a.xlsx:3 | no name"},
        {"item,units\nbell,1\nitem,units", "a.xlsx:3 | repeats the header"},
        {"", "no columns to take"}};
    write_table("", "");
    for (size_t i = 0; i < G_N_ELEMENTS(sheets); i++) {
        write_sheet("a.xlsx", sheets[i][0]);
        load_fails(1, sheets[i][1]);
    }
    expect_no_table("T");
}

CASE(a_cell_without_a_value_makes_a_bad_row_whose_member_stays)
{
    write_job("<dimension name='D' scd='1' missing='close' max-rejects='3'><files path='a.xlsx'/>" CITIES
              "</dimension>");
    write_sheet("a.xlsx", "id,city\n1,York\n2,Hull\n3,Bath\n4,Ely\n5,Rye");
    load(1);
    write_sheet("a.xlsx",
                "id,city,unread\n1," ERROR_CELL "\n2,<c><f>B1</f><v/></c>\n3," DAY(60) "\n4,Leeds," ERROR_CELL);
    load(2);
    expect_step("D", "rejected=3 updated=1 deleted=1");
    expect_rows("SELECT id, city FROM D", "1 | York\n2 | Hull\n3 | Bath\n4 | Leeds\n5 | Rye");
    starload(0, "rejects job.xml");
    expect_output("a.xlsx:2 | #DIV/0! | a.xlsx:3 | no stored value | a.xlsx:4 | number \"60\"");
}

CASE(a_formula_that_was_never_worked_out_is_no_value)
{
    write_job("<table name='T' max-rejects='2'><files path='a.xlsx'/><column name='n'/></table>");
    const SheetXml formulas =
        sheet("S", "n\n<c t='str'><f>1+1</f></c>\n<c><f>1+1</f><v>0</v></c>\n<c><f>1+2</f><v>3</v></c>\n" NUMBER(0));
    write_workbook("a.xlsx", (WorkbookXml){.sheets = SHEETS(formulas), .properties = "<calcPr fullCalcOnLoad='1'/>"});
    load(1);
    expect_rows("SELECT n FROM T", "3\n0");
    write_workbook("a.xlsx", (WorkbookXml){.sheets = SHEETS(formulas)});
    load(2);
    expect_rows("SELECT n FROM T", "0\n3\n0");
}

static void write_with_formula(const char *formula)
{
    const char *lines =
        text("item|units\nbell|" NUMBER(1) "\nGesamt|<c><f>%s</f><v>7</v></c>\npump|" NUMBER(2), formula);
    write_workbook("a.xlsx", (WorkbookXml){.sheets = SHEETS({.name = "S", .rows = sheet_rows(lines, "|")})});
}

CASE(a_row_that_sums_up_its_own_column_is_no_data)
{
    const char *const totals[] = {"SUBTOTAL(109,$B$2:$B$2)", "SUBTOTAL(101,Stock[units])", "SUM(B1:B2)"};
    const char *const values[] = {"SUM(C3:D3)", "SUM(BA1:BA2)", "SUM(Other!B1:B2)", "SUM(B1:B2)/2", "SUM(B2,C3)"};
    write_table("", "<column name='item'/>");
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++) {
        write_with_formula(totals[i]);
        load_fails(1, "a.xlsx:3 | sums up | footer=");
    }
    write_table("footer='0'", "<column name='units'/>");
    load(1);
    expect_rows("SELECT units FROM T", "1\n7\n2");
    write_table("", "<column name='units'/>");
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        write_with_formula(values[i]);
        load(1);
        expect_rows("SELECT units FROM T", "1\n7\n2");
    }
}

CASE(a_source_that_gains_a_sibling_keeps_its_own_sheet)
{
    const char *const earlier[] = {"sheet='a'", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(earlier); i++) {
        case_begin_again();
        SheetXml other = sheet("B", "id\n2");
        other.state = "hidden";
        write_workbook("a.xlsx", (WorkbookXml){.sheets = SHEETS(sheet("A", "id\n1"), other)});
        write_job(
            text("<table name='T' mode='append'><files path='*.xlsx' %s/><column name='id'/></table>", earlier[i]));
        load(1);
        write_workbook("b.xlsx", (WorkbookXml){.sheets = SHEETS(sheet("A", "id\n3"), sheet("B", "id\n4"))});
        write_job("<table name='T' mode='append'><files name='B' path='*.xlsx' sheet='B'/>"
                  "<files name='A' path='*.xlsx' sheet='A'/><column name='id'/></table>");
        load(2);
        load(3);
        expect_rows("SELECT id FROM T", *earlier[i] ? "1\n2\n3\n4" : "1\n3\n4");
    }
}

CASE(an_error_may_be_listed_as_null_and_does_not_turn_a_column_into_text)
{
    write_sheet("a.xlsx", "id,units\n1," ERROR_CELL "\n2," NUMBER(10) "\n3," NUMBER(9));
    write_table("null-values='#DIV/0!'", "");
    load(1);
    expect_rows("SELECT count(*), max(units) FROM T", "3 | 10");
    write_table("", "<column name='units' type='integer' null-values='#DIV/0!'/>");
    load(2);
    write_job("<table name='U' max-rejects='1'><files path='a.xlsx'/></table>");
    load(3);
    expect_rows("SELECT count(*), max(units) FROM U", "2 | 10");
}

CASE(the_sheet_is_the_one_visible_one_with_the_columns)
{
    SheetXml old = sheet("Old", "id,city\n1,Hull"), notes = sheet("Notes", "id\nis the number");
    old.state = "hidden";
    write_workbook(
        "a.xlsx", (WorkbookXml){.sheets = SHEETS(notes, old, sheet("Empty", ""), sheet("Øst ", "x\ncity,id\nYork,1"))});
    write_table("", CITIES);
    load(1);
    expect_rows("SELECT city FROM T", "York");
    write_table("sheet='old'", CITIES);
    load(2);
    expect_rows("SELECT city FROM T", "Hull");
    write_table("sheet='øst'", CITIES);
    load(3);
    expect_rows("SELECT city FROM T", "York");
    write_table("sheet='West'", CITIES);
    load_fails(4, "no sheet \"West\" | \"Notes\", \"Old\"");
    write_job("<table name='U'><files path='a.xlsx'/></table>");
    load_fails(4, "\"Notes\", \"Øst \" | sheet=");

    write_workbook("a.xlsx", (WorkbookXml){.sheets = SHEETS(notes, sheet("Jan", "id,city,zip\n1,Ely,2"),
                                                            sheet("Feb", "id,city\n1,Rye"))});
    write_table("", CITIES "<column name='zip' optional='true'/>");
    load_fails(4, "a.xlsx | sheets \"Jan\", \"Feb\" fit");
    expect_rows("SELECT city FROM T", "York");
}

CASE(a_cut_or_damaged_workbook_fails_the_step)
{
    write_job("<table name='T' max-rejects='100%'><files path='a.xlsx'/></table>");
    const char *lines = text("id,city\n%s", repeated("1,York\n", 200));
    write_sheet("a.xlsx", lines);
    const size_t whole = file_size("a.xlsx"), sizes[] = {whole - 1, whole - 30, whole / 2, 3, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        truncate_file("a.xlsx", sizes[i]);
        load_fails(1, "a.xlsx is truncated");
    }
    write_sheet("a.xlsx", lines);
    damage_file("a.xlsx", 900, 1);
    load_fails(1, "a.xlsx");
    const char *const rows[] = {"<row r='2'/><row r='1'/>", "<row><c r='B1'/><c r='A1'/></row>",
                                "<row><c r='XFE1'/></row>", "<row><c t='s'><v>0</v></c></row>",
                                "<row><c s='9'><v>1</v></c></row>"};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        write_workbook("a.xlsx", (WorkbookXml){.sheets = SHEETS({.name = "S", .rows = rows[i]})});
        load_fails(1, "a.xlsx | is damaged");
    }
    write_file("a.xlsx", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1");
    load_fails(1, "a.xlsx | password | .xls ");
    write_zip("a.xlsx", PACKED("content.xml", "<a/>"));
    load_fails(1, "a.xlsx | no workbook");
    expect_no_table("T");
}

CASE(strings_past_those_in_memory_come_back_too)
{
    enum { LONG = 12 * 1024 * 1024 };
    GString *filler = g_string_new("<si><t>");
    for (guint32 state = 1; filler->len < LONG; state = state * 1103515245 + 12345)
        g_string_append_printf(filler, "%u%s", state,
                               "................................................................");
    const char *one = case_own(g_string_free(g_string_append(filler, "</t></si>"), FALSE), g_free);
    write_workbook(
        "a.xlsx",
        (WorkbookXml){
            .strings = text("<si><t>York</t></si>%s<si><t>Hull</t></si><si><t>Ely</t></si>", repeated(one, 3)),
            .sheets = SHEETS(
                sheet("S", "id,city\n1,<c t='s'><v>5</v></c>\n2,<c t='s'><v>0</v></c>\n3,<c t='s'><v>4</v></c>"))});
    write_table("", CITIES);
    load(1);
    expect_rows("SELECT id, city FROM T", "1 | Ely\n2 | York\n3 | Hull");
}

/* tests/workbooks/make.sh writes them. */
CASE(workbooks_of_other_programs_equal_their_csv)
{
    static const char *const names[] = {"orders.csv", "libreoffice.xlsx", "openpyxl.xlsx", "xlsxwriter-1904.xlsx"};
    const char *steps = "";
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        steps = text("%s<table name='T%zu'><files path='%s'/></table>", steps, i,
                     (char *)case_own(g_canonicalize_filename(text("tests/workbooks/%s", names[i]), NULL), g_free));
    write_job(steps);
    load(1);
    expect_step("T0", "inserted=8");
    for (size_t i = 1; i < G_N_ELEMENTS(names); i++)
        expect_same_rows(rows_of(text("SELECT * FROM T%zu", i)), rows_of("SELECT * FROM T0"));
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
