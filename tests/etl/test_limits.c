/* What is at a limit loads. What is past one, by a little or by a gigabyte, is refused in little memory and time. */
#include "tests/support/archives.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MIB = 1024 * 1024, FIELD_BYTES = 16 * MIB, JOB_BYTES = 10 * MIB, COLUMNS = 1000, INCLUDES = 16 };
enum { FLOOD_MIB = 1024, MEMORY_CAP = 400 * MIB, PROCESSOR_SECONDS = 10, SANITIZED_SECONDS = 60 };

#define TABLE(source) "<table name='T'>" source "</table>"
#define NAMED(source) "<table name='T'>" source "<column name='a'/></table>"

static void cap(const Process *process, int resource, rlim_t most)
{
    expect_that(prlimit(process->pid, (unsigned)resource, &(struct rlimit){most, most}, NULL) == 0 || errno == ESRCH);
}

/* Past a cap the process dies of a signal, which fails the case. A sanitizer reserves terabytes for itself. */
static void expect_refusal(int status, const char *line, const char *words)
{
    Process *process = process_start_line(line);
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    cap(process, RLIMIT_CPU, SANITIZED_SECONDS);
#else
    cap(process, RLIMIT_CPU, PROCESSOR_SECONDS);
    cap(process, RLIMIT_DATA, MEMORY_CAP);
#endif
    finish(status, process);
    expect_message(words);
}

static void expect_step_refused(const char *steps, const char *words)
{
    write_job(steps);
    expect_refusal(1, "run job.xml", words);
    expect_no_table("T");
}

static const char *packed(const char *name, const char *content, gsize *size)
{
    write_file(name, content);
    pack_by_name(name);
    return read_bytes(name, size);
}

/* A small packed file that unpacks to `start` and then a gigabyte of `piece`. */
static void write_flood(const char *name, const char *start, const char *piece)
{
    gsize size = 0;
    const char *member = packed(name, start, &size);
    g_autoptr(GString) file = g_string_new_len(member, (gssize)size);
    member = packed(name, repeated(piece, MIB / strlen(piece)), &size);
    for (int i = 0; i < FLOOD_MIB; i++)
        g_string_append_len(file, member, (gssize)size);
    write_bytes(name, file->str, file->len);
}

static const char *filler(size_t bytes)
{
    return case_own(g_strnfill(bytes, 'x'), g_free);
}

/* `before`, a number and `after`, for each number from 1. */
static const char *numbered(int count, const char *before, const char *after, const char *separator)
{
    GString *list = g_string_new(NULL);
    for (int i = 1; i <= count; i++)
        g_string_append_printf(list, "%s%s%d%s", i > 1 ? separator : "", before, i, after);
    return case_own(g_string_free(list, FALSE), g_free);
}

CASE(a_field_of_16_mib_loads_and_one_byte_more_does_not)
{
    skip_on_trino();
    write_file("a.csv", text("a\n\"\"\"%s\"\n", filler(FIELD_BYTES)));
    expect_step_refused(NAMED("<files path='a.csv'/>"), "a.csv:2 | 16 MiB");
    write_file("a.json", text("{\"a\": \"x%s\"}", filler(FIELD_BYTES)));
    expect_step_refused(NAMED("<files path='a.json'/>"), "a.json:1 | 16 MiB");

    write_file("a.csv", text("a\n\"\"\"%s\"\n", filler(FIELD_BYTES - 1)));
    write_job(NAMED("<files path='a.csv'/>"));
    load(1);
    expect_rows("SELECT length(a) FROM T", "16777216");
}

CASE(a_csv_row_without_end)
{
    const char *const floods[][3] = {
        {"a,b\n1,", "xxxx", "a.csv.gz:2 | 16 MiB"},      {"a,b\n1,\"", "row\n", "a.csv.gz:2 | 16 MiB"},
        {"a,b\n1,\"x\"", "    ", "a.csv.gz:2 | 64 MiB"}, {"a,b\n", text("%s,", filler(MIB - 1)), "a.csv.gz:2 | 64 MiB"},
        {"a,b\n", "1,2,", "a.csv.gz:2 | 1,000 columns"}, {"", "xxxx", "a.csv.gz:1 | 16 MiB"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(floods); i++) {
        write_flood("a.csv.gz", floods[i][0], floods[i][1]);
        expect_step_refused(NAMED("<files path='a.csv.gz'/>"), floods[i][2]);
    }
}

CASE(a_json_row_without_end)
{
    const char *const floods[][3] = {
        {"{\"a\": \"", "xxxx", "a.json.gz:1 | 16 MiB"},
        {"{\"a\": [", "\"a string that is long enough\", ", "a.json.gz:1 | 16 MiB"},
        {"{\"a\": ", "[[[[", "a.json.gz:1 | 64"},
        {"{\"unread\": ", "{\"b\": ", "a.json.gz:1 | 64"},
        {"{", "\"a\":1,", "a.json.gz:1 | 1,000 columns"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(floods); i++) {
        write_flood("a.json.gz", floods[i][0], floods[i][1]);
        expect_step_refused(NAMED("<files path='a.json.gz'/>"), floods[i][2]);
    }
}

CASE(xml_without_end)
{
    const char *const floods[][3] = {
        {"<t><r><a>", "xxxx", "a.xml.gz:1 | 16 MiB"},
        {"<t><r a='", "xxxx", "a.xml.gz:1 | 16 MiB"},
        {"<t><!--", "xxxx", "a.xml.gz:1 | 16 MiB"},
        {"<t><r>", "<bb>", "a.xml.gz:1 | 256 deep"},
        {"<t><r ", "b='' ", "a.xml.gz:1 | 1,000 attributes"},
        {"<!DOCTYPE t [", "<!ENTITY e 'x'>", "a.xml.gz:1 | 256 KiB"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(floods); i++) {
        write_flood("a.xml.gz", floods[i][0], floods[i][1]);
        expect_step_refused(NAMED("<files path='a.xml.gz'/>"), floods[i][2]);
    }
    write_file("a.xml", text("<t><r>%s</r></t>", numbered(200000, "<b", "/>", "")));
    expect_step_refused(NAMED("<files path='a.xml'/>"), "a.xml:1 | 100,000 different names");
    write_file("a.xml", text("<t><r><%s/></r></t>", repeated("b", 4097)));
    expect_step_refused(NAMED("<files path='a.xml'/>"), "a.xml:1 | 4,096 bytes");
}

static void write_xml(int depth, int attributes)
{
    write_file("a.xml", text("<t><r %s><a>1</a>%s%s</r></t>", numbered(attributes, "b", "=''", " "),
                             repeated("<b>", (size_t)depth - 2), repeated("</b>", (size_t)depth - 2)));
}

CASE(xml_may_nest_256_deep_and_have_1000_attributes)
{
    write_xml(257, 1000);
    expect_step_refused(NAMED("<files path='a.xml'/>"), "256 deep");
    write_xml(256, 1001);
    expect_step_refused(NAMED("<files path='a.xml'/>"), "1,000 attributes");
    write_xml(256, 1000);
    load(1);
    expect_rows("SELECT a FROM T", "1");
}

CASE(a_packed_file_may_not_swell_without_end)
{
    skip_unless_sqlite();
    write_flood("a.xml.gz", "<t>", "    ");
    expect_step_refused(NAMED("<files path='a.xml.gz'/>"), "a.xml.gz | 256 MiB and 500 times");
    write_zip("a.zip", PACKED("a.xml.gz", NULL));
    expect_step_refused(NAMED("<files path='a.zip'/>"), "a.zip | 256 MiB and 500 times");
    write_flood("a.xml.zst", "<t>", "    ");
    expect_step_refused(NAMED("<files path='a.xml.zst'/>"), "a.xml.zst | 256 MiB and 500 times");
    const char *rows =
        text("<row><c><v>1</v></c></row>%s", repeated("<row><c><v>1</v></c><c t='s'><v>0</v></c></row>", 300));
    write_workbook("a.xlsx", (WorkbookXml){.strings = text("<si><t>%s</t></si>", repeated("x", MIB)),
                                           .sheets = SHEETS({.name = "S", .rows = rows})});
    expect_step_refused(NAMED("<files path='a.xlsx' header='false' columns='a, b'/>"),
                        "a.xlsx | 256 MiB and 500 times");
}

CASE(a_workbook_may_share_20_million_strings)
{
    skip_unless_sqlite();
    write_workbook("a.xlsx", (WorkbookXml){.strings = repeated("<si/>", 20 * 1000 * 1000 + 1),
                                           .sheets = SHEETS({.name = "S", .rows = sheet_rows("a\n1", ",")})});
    expect_step_refused(NAMED("<files path='a.xlsx'/>"), "a.xlsx | shared strings | 20,000,000");
}

CASE(a_long_field_or_row_from_a_query)
{
    skip_on_trino();
    source_sql("CREATE TABLE t (n)");
    const char *value = text("replace(replace('%s', 'x', '%s'), 'x', '%s')", filler(256), filler(256), filler(256));
    expect_step_refused(text(NAMED("<sql>SELECT %s || 'x' AS a</sql>"), value), "row 1 | 16 MiB");
    write_job(text(SOURCE NAMED("<query connection='source'>SELECT %s, 1 AS a</query>"),
                   numbered(5, "hex(zeroblob(7000000)) AS c", "", ",")));
    load_fails(1, "64 MiB");
    expect_step_refused(SOURCE NAMED("<query connection='source'>SELECT hex(zeroblob(8388609)) AS a</query>"),
                        "16 MiB");
}

CASE(one_column_too_many_from_any_source)
{
    source_sql("CREATE TABLE t (n)");
    write_file("a.csv", numbered(COLUMNS + 1, "c", "", ","));
    write_file("a.json", text("{%s}", numbered(COLUMNS + 1, "\"c", "\": 1", ",")));
    const char *select = text("SELECT %s", numbered(COLUMNS + 1, "1 AS c", "", ","));
    const char *const sources[] = {"<files path='a.csv'/>", "<files path='a.json'/>", text("<sql>%s</sql>", select),
                                   text("<query connection='source'>%s</query>", select)};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        expect_step_refused(text(SOURCE TABLE("%s"), sources[i]), "1,000 columns");
}

CASE(too_many_columns_in_a_job)
{
    const int counts[] = {COLUMNS + 1, 100 * COLUMNS};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        write_job(text(TABLE("<files path='a.csv'/>%s"), numbered(counts[i], "<column name='c", "'/>", "")));
        expect_refusal(2, "check job.xml", "job.xml:3 | 1,000 columns");
    }
}

/* With the columns that starload adds, the dimension has exactly a thousand. */
CASE(tables_of_a_thousand_columns_are_loaded_changed_and_verified)
{
    enum { VALUES = COLUMNS - 6 };
    skip_on_trino();
    write_job("<dimension name='D' scd='2'><files path='a.csv'/><key name='id'/><columns/></dimension>"
              "<dimension name='One' scd='1'><files path='a.csv'/><key name='id'/><columns/></dimension>"
              "<fact name='F'><files path='a.csv'/><key name='id'/><columns/></fact>");
    for (int day = 1; day <= 2; day++) {
        write_file("a.csv", text("id,%s\nann,%s%d\n", numbered(VALUES, "c", "", ","), repeated(",", VALUES - 1), day));
        load(day);
    }
    expect_rows("SELECT d.c994, d.StartDate, o.c994, f.c994 FROM D d, One o, F f", "1 | 2024-01-01 | 2 | 2\n"
                                                                                   "2 | 2024-01-02 | 2 | 2\n");
    verify();
}

CASE(a_job_file_may_hold_10_mib)
{
    const char *comments = repeated(text("<!--%s-->", filler(MIB - strlen("<!---->"))), JOB_BYTES / MIB - 1);
    write_job(text("%s<!---->", comments));
    write_job(text("%s<!--%s-->", comments, filler(JOB_BYTES - file_size("job.xml"))));
    starload(0, "check job.xml");

    const off_t sizes[] = {JOB_BYTES + 1, (off_t)FLOOD_MIB * MIB};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        expect_that(truncate(case_path("job.xml"), sizes[i]) == 0);
        expect_refusal(2, "check job.xml", "job.xml | 10 MiB");
    }
}

/* Each file includes the next many times over, and is read once all the same. */
CASE(includes_may_nest_16_deep)
{
    write_job("<include href='1.xml'/>");
    for (int level = 1; level < INCLUDES; level++)
        write_job_as(text("%d.xml", level), repeated(text("<include href='%d.xml'/>", level + 1), 10));
    write_job_as("16.xml", "");
    expect_refusal(0, "check job.xml", "");
    write_job_as("16.xml", "<include href='17.xml'/>");
    write_job_as("17.xml", "");
    expect_refusal(2, "check job.xml", "16.xml:3 | 16 deep");
}

CASE(xml_that_would_swell_or_nests_without_end)
{
    const char *entities = "<!ENTITY e0 'ha'>";
    for (int i = 1; i <= 10; i++)
        entities = text("%s<!ENTITY e%d '%s'>", entities, i, repeated(text("&e%d;", i - 1), 10));
    write_file("job.xml", text("<!DOCTYPE job [%s]><job name='&e10;'/>", entities));
    expect_refusal(2, "check job.xml", "job.xml:1 | no DTD");
    write_file("other.dtd", "<!ATTLIST job name CDATA 'sales'>");
    write_file("job.xml", "<!DOCTYPE job SYSTEM 'other.dtd'><job/>");
    expect_refusal(2, "check job.xml", "job.xml:1 | no DTD");
    write_job(repeated("<table>", MIB));
    expect_refusal(2, "check job.xml", "job.xml:3 | depth");
}

CASE(an_element_may_have_200_attributes)
{
    const int counts[] = {201, 200000};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        write_job(text("<table %s/>", numbered(counts[i], "a", "=''", " ")));
        expect_refusal(2, "check job.xml", "job.xml:3 | 200 attributes");
    }
}

CASE(a_run_says_when_memory_has_run_out)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    case_skip("a sanitizer has its own allocator");
#endif
    write_flood("a.csv.gz", "a,b\n", text("%s,", filler(MIB - 1)));
    write_job(NAMED("<files path='a.csv.gz'/>"));
    Process *process = process_start_line("run job.xml");
    cap(process, RLIMIT_DATA, (rlim_t)48 * MIB);
    finish(1, process);
    expect_message("memory ran out");
    expect_no_table("T");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
