/* Reading CSV: quoting, headers, shapes and paths. */
#include "tests/support/star.h"

#define CITIES "SELECT id, city FROM Customer"

static void write_job_reading(const char *path)
{
    write_job(text("<dimension name='Customer' scd='1'><files path='%s'/>"
                   "<key name='id'/><column name='city'/></dimension>",
                   path));
}

CASE(quotes_protect_commas_quotes_and_line_breaks)
{
    write_job_reading("customers.csv");
    snapshot(1, "1,\"Leeds, UK\"\n"
                "2,\"the \"\"old\"\" town\"\n"
                "3,\"two\n\nlines\"\n"
                "\"4\",\"\"\"\"\n"
                "5,back\\slash\n"
                "6,O'Fallon; --\n");
    expect_rows(CITIES, "1 | Leeds, UK\n"
                        "2 | the \"old\" town\n"
                        "3 | two\\n\\nlines\n"
                        "4 | \"\n"
                        "5 | back\\slash\n"
                        "6 | O'Fallon; --\n");
}

CASE(an_empty_field_is_null_unless_quoted)
{
    write_job(CUSTOMER("scd='1'", "<column name='n' type='integer'/>"));
    write_file("customers.csv", "id,city,n\n"
                                "1,,\n"
                                "2,\"\",\"\"\n"
                                "3,NULL,0\n");
    load(1);
    expect_rows("SELECT id, city, n FROM Customer", "1 | NULL   | NULL\n"
                                                    "2 | ''     | NULL\n"
                                                    "3 | 'NULL' | 0\n");
}

CASE(a_windows_file_with_empty_rows_and_no_last_line_end)
{
    write_job_reading("customers.csv");
    write_file("customers.csv", "\xEF\xBB\xBFid,city\r\n1,Leeds\r\n\r\n2,\"York\"\r\n3,Hull");
    load(1);
    expect_step("Customer", "read=3 rejected=0");
    expect_rows(CITIES, "1 | Leeds\n"
                        "2 | York\n"
                        "3 | Hull\n");
}

CASE(each_file_is_mapped_by_its_own_header)
{
    write_job_reading("drop/*.csv");
    write_file("drop/a.csv", "id,city\n1,Leeds\n");
    write_file("drop/b.csv", " CITY ,extra, Id\nYork,x,2\n");
    write_file("drop/c.bak", "id,city\n3,Hull\n");
    load(1);
    expect_rows(CITIES, "1 | Leeds\n"
                        "2 | York\n");
}

CASE(a_path_may_list_files_and_folders)
{
    write_job_reading("drop, single.csv");
    write_file("drop/a.csv", "id,city\n1,Leeds\n");
    write_file("single.csv", "id,city\n2,York\n");
    load(1);
    expect_rows(CITIES, "1 | Leeds\n"
                        "2 | York\n");
}

CASE(a_snapshot_without_files_is_an_error)
{
    write_file("drop/notes.md", "");
    write_job_reading("drop/*.csv");
    load_fails(1, "Customer | drop/*.csv");
}

CASE(too_few_or_too_many_fields_make_a_bad_row)
{
    write_job(CUSTOMER("scd='1' max-rejects='2'", ""));
    snapshot(1, "1,\"spans\ntwo lines\"\n"
                "2\n"
                "3,Hull,surplus\n"
                "4,York\n");
    expect_step("Customer", "read=4 inserted=2 rejected=2");
    starload(0, "rejects job.xml");
    expect_output("customers.csv:4 | customers.csv:5 | surplus");
}

CASE(an_unclosed_quote_fails_the_step_whatever_max_rejects_allows)
{
    write_job(CUSTOMER("scd='1' max-rejects='100'", ""));
    customers("1,Leeds\n"
              "2,\"York\n"
              "3,Hull\n"
              "4,Bath\n");
    load_fails(1, "customers.csv:3 | quote");
}

CASE(bytes_that_are_not_utf8_are_refused_with_their_place)
{
    write_job_reading("customers.csv");
    customers("1,Leeds\n2,Troms\xF8\n");
    load_fails(1, "customers.csv:3");
}

CASE(a_column_may_be_absent_only_if_optional)
{
    write_job(CUSTOMER("scd='1'", "<column name='tier'/>"));
    customers("1,Leeds\n");
    load_fails(1, "customers.csv | tier");

    write_job(CUSTOMER("scd='1'", "<column name='tier' optional='true'/>"));
    load(1);
    expect_rows("SELECT id, tier FROM Customer", "1 | NULL");
}

CASE(quoted_rows_survive_the_edges_of_the_read_buffer)
{
    enum { ROWS = 30000 };
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int i = 0; i < ROWS; i++)
        g_string_append_printf(rows, "%d,\"\"\"é,\n😀\"\"\"\"%s\"\r\n", i, "0123456789012345678901234567890123456789");
    write_job_reading("customers.csv");
    snapshot(1, rows->str);
    expect_rows("SELECT city, count(*) FROM Customer GROUP BY city",
                text("\"é,\\n😀\"\"0123456789012345678901234567890123456789 | %d", ROWS));
}

CASE(a_field_may_be_long_but_not_over_the_limit)
{
    const char *long_text = case_own(g_strnfill(300000, 'x'), g_free);
    write_job_reading("customers.csv");
    snapshot(1, text("1,%s\n", long_text));
    expect_rows("SELECT length(city) FROM Customer", "300000");

    customers(text("1,%s\n", (char *)case_own(g_strnfill(16 * 1024 * 1024 + 1, 'x'), g_free)));
    load_fails(2, "customers.csv | 16");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
