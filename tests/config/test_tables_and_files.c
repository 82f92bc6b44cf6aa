/* What `check` says of tables, stages and files, and job files as editors save them. */
#include "tests/support/bytes.h"

#define FILES "<files path='a.csv'/>"
#define QUERY "<query connection='source'>SELECT 1</query>"

static void expect_refused(const char *step, const char *words)
{
    write_job(text(SOURCE "%s", step));
    starload(2, "check job.xml");
    expect_message(text("job.xml:4 | %s", words));
}

CASE(a_mode_takes_only_what_it_can_honour)
{
    expect_refused("<table name='T' mode='apend'>" FILES "</table>", "apend | append");
    expect_refused("<table name='T' mode='merge'>" FILES "</table>", "<key");
    expect_refused("<table name='T' mode='append'>" QUERY "</table>", "append | <files>");
    expect_refused("<table name='T' mode='append'>" FILES "<key name='id'/></table>", "append | <key>");
    expect_refused("<table name='T' changed='add'>" FILES "</table>", "changed | loaded once");
    expect_refused("<table name='T' mode='merge' changed='replace'>" FILES "<key name='id'/></table>",
                   "changed | append");
    expect_refused("<table name='T' missing='delete'>" FILES "<key name='id'/></table>", "missing | merge");
    expect_refused("<table name='T'>" FILES "<key name='id'/><changes at='at'/></table>", "changes | merge");
    expect_refused("<stage name='T'><query connection='source' watermark='n'>SELECT 1</query></stage>", "watermark");
    expect_refused("<stage name='T' mode='append'>" FILES "</stage>", "mode");
}

CASE(a_table_needs_a_source)
{
    expect_refused("<table name='T'/>", "source");
    expect_refused("<stage name='T'/>", "source");
}

CASE(evolve_needs_columns_left_to_the_source)
{
    expect_refused("<table name='T' evolve='true'>" FILES "<column name='id'/></table>", "evolve | <columns/>");
}

CASE(only_a_dimension_takes_dated_snapshots)
{
    expect_refused("<table name='T'><files path='in' as-of='%Y.csv'/></table>", "as-of | dimension");
    expect_refused("<dimension name='T' scd='2'><files path='in' as-of='2024-01-01'/><key name='id'/></dimension>",
                   "as-of | pattern");
}

CASE(the_attributes_of_files_are_checked)
{
    static const char *const wrong[][2] = {
        {"format='ods'", "ods | xlsx"},
        {"encoding='klingon'", "klingon"},
        {"delimiter=''", "delimiter"},
        {"escape=','", "delimiter | escape"},
        {"footer='x'", "footer"},
        {"format='json' footer='1'", "footer | CSV"},
        {"null-values=','", "null-values"},
        {"delimiter='\"'", "delimiter | quote"},
        {"header='false'", "columns"},
        {"skip='-1'", "skip"},
        {"decimal=';'", "decimal"},
        {"format='fixed' columns='a'", "width and a name"},
        {"format='fixed' widths='2, 3' columns='a'", "has 2 and 1"},
        {"format='fixed' widths='0' columns='a'", "widths has \"0\""},
        {"format='fixed' widths='2' columns='a' header='true'", "skip="},
        {"widths='2'", "widths | fixed"},
        {"format='csv' sheet='S'", "sheet | workbooks"},
        {"format='xlsx' encoding='UTF-16'", "encoding | workbooks"},
        {"format='xml' delimiter=';'", "delimiter | CSV"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        expect_refused(text("<table name='T'><files path='in' %s/></table>", wrong[i][0]), wrong[i][1]);
}

#define JOB "<job>\r\n<warehouse url='sqlite:warehouse.db'/>\r\n<table name='Größe'>" FILES "</table>\r\n</job>"

static void expect_job_runs(void)
{
    write_file("a.csv", "id\n1\n");
    load(1);
    expect_rows("SELECT id FROM Größe", "1");
}

CASE(a_job_may_have_a_byte_order_mark_or_declare_its_encoding)
{
    write_file("job.xml", "\uFEFF" JOB);
    expect_job_runs();
    write_encoded("job.xml", "UTF-16", JOB);
    expect_job_runs();
    write_encoded("job.xml", "windows-1252", "<?xml version='1.0' encoding='windows-1252'?>" JOB);
    expect_job_runs();
}

CASE(a_job_in_an_undeclared_encoding_is_refused_with_the_remedy)
{
    write_encoded("job.xml", "windows-1252", JOB);
    starload(2, "check job.xml");
    expect_message("job.xml:3 | encoding=");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
