/* Whatever means something to SQL, to a template or to a terminal stays text in names, values and paths. */
#include "tests/support/bytes.h"

#include <string.h>

/* ${ODD} in a job, which can bring in what XML cannot hold. Short enough to go into a name on every warehouse. */
#define ODD "'\";--{table}@#%s\\?/*\n\t\033é"
#define ODD_IN_SQL "'\"\";--{table}@#%s\\?/*\n\t\033é"

static const char *const VALUES[] = {
    "'); DROP TABLE Bystander; --",
    "\"; {table} {keys|@} # @ }{ ${ODD} :watermark $1 ? %s%n",
    "back\\slash\\",
    "\\N",
    "\\.",
    "\\u0041 \\\" ]'",
    "two\nlines\r\nand\rmore\ttoo",
    "\001\033[2J\037\177\302\233 \342\200\256\360\237\232\262",
    ODD,
};

static const char *quoted(const char *value, const char *mark)
{
    g_autoptr(GString) doubled = g_string_new(value);
    g_string_replace(doubled, mark, text("%s%s", mark, mark), 0);
    return text("%s%s%s", mark, doubled->str, mark);
}

static void write_odd_job(const char *steps)
{
    g_setenv("ODD", ODD, TRUE);
    write_job(steps);
}

/* The text as expect_rows() takes it. */
static const char *cell(const char *value)
{
    g_autoptr(GString) escaped = g_string_new(value);
    g_string_replace(escaped, "\n", "\\n", 0);
    g_string_replace(escaped, "|", "\\x7c", 0);
    return text("%s", escaped->str);
}

CASE(values_stay_text_as_keys_attributes_groups_defaults_and_rejects)
{
    write_odd_job(
        "<dimension name='D' scd='2' description='${ODD}'><files path='a.csv'/><key name='id'/>"
        "<column name='v' from='id' description='${ODD}'/><column name='absent' default='${ODD}'/></dimension>"
        "<fact name='F' at='day' max-rejects='1'><files path='a.csv'/><key name='n' type='integer'/>"
        "<column name='day' type='date'/><lookup name='DKey' dimension='D'/></fact>"
        "<aggregate name='A' from='F'><group name='v' from='DKey.v'/>"
        "<measure name='n' function='max' of='n'/></aggregate>");
    const char *csv = text("n,day,absent,id\n%s,2024-01-01,,%s\n", quoted(ODD, "\""), quoted(ODD, "\"")), *rows = "";
    for (size_t i = 0; i < G_N_ELEMENTS(VALUES); i++) {
        csv = text("%s%zu,2024-01-01,,%s\n", csv, i, quoted(VALUES[i], "\""));
        rows = text("%s%zu | %s | %s | %s\n", rows, i, cell(VALUES[i]), cell(VALUES[i]), cell(ODD));
    }
    write_file("a.csv", csv);
    load(1);
    expect_rows("SELECT a.n, a.v, d.id, d.absent FROM A a JOIN F f ON f.n = a.n JOIN D d ON d.DKey = f.DKey", rows);
    expect_that(strstr(value_of("SELECT cause FROM starload_rejects"), ODD));
}

/* A snapshot, a feed, a fact and an aggregate. `t` ends each table's name, and `c` each column's. */
static void write_star(const char *t, const char *c)
{
    g_autoptr(GString) steps = g_string_new(
        "<dimension name='d~t' scd='2' missing='close' surrogate='s~c' start='b~c' end='e~c' late='l~c' current='c~c'>"
        "<files path='d.csv'/><key name='k~c'/><column name='v~c'/><column name='o~c' from='v~c' history='overwrite'/>"
        "</dimension>"
        "<dimension name='e~t' scd='2' surrogate='s~c'><files path='f*.csv'/>"
        "<changes at='t~c' order='n~c' op='o~c' delete='d~c'/><key name='k~c'/><column name='n~c'/></dimension>"
        "<fact name='f~t' at='t~c'><files path='f*.csv'/><key name='n~c' type='integer'/>"
        "<column name='t~c' type='date'/><lookup name='s~c' dimension='d~t' from='k~c'/></fact>"
        "<aggregate name='a~t' from='f~t'><group name='g~c' from='s~c.v~c'/>"
        "<measure name='m~c' function='sum' of='n~c'/></aggregate>");
    g_string_replace(steps, "~t", t, 0);
    g_string_replace(steps, "~c", c, 0);
    write_odd_job(steps->str);
}

/* `c` ends each heading, as it is written within double quotes. */
static void write_night(int day, const char *c, const char *city)
{
    write_file("d.csv", text("\"k%s\",\"v%s\"\nann,%s\n", c, c, city));
    write_file(text("f%d.csv", day),
               text("\"n%s\",\"t%s\",\"k%s\",\"o%s\"\n%d,2024-01-0%d,ann,U\n%d,2024-01-09,ann,\"d%s\"\n", c, c, c, c,
                    day, day, day + 10, c));
}

static void expect_star(const char *t, const char *c)
{
    expect_rows(text("SELECT \"g%s\", \"m%s\" FROM \"a%s\"", c, c, t), "Leeds | 1\nHull | 25");
    expect_rows(text("SELECT \"n%s\", StartDate, EndDate FROM \"e%s\"", c, t), "1 | 2024-01-01 | 2024-01-02\n"
                                                                               "2 | 2024-01-02 | 2024-01-09\n");
    verify();
}

CASE(column_names_stay_text_in_a_whole_star)
{
    write_star("", "${ODD}");
    write_night(1, ODD_IN_SQL, "Leeds");
    load(1);
    write_night(2, ODD_IN_SQL, "Hull");
    load(2);
    expect_star("", ODD_IN_SQL);
}

/* Trino's catalogs make a folder of a table's name, and each has its own rules for that. */
CASE(table_names_stay_text_in_a_whole_star)
{
    skip_on_trino();
    write_star("${ODD}", "");
    write_night(1, "", "Leeds");
    load(1);
    write_night(2, "", "Hull");
    load(2);
    expect_star(ODD_IN_SQL, "");
    finish(0, process_start((const char *[]){"drop", "job.xml", "--force", "a" ODD, "f" ODD, "d" ODD, NULL}));
    expect_rows("SELECT name FROM starload_tables", cell("e" ODD));
}

CASE(a_table_name_is_kept_or_refused_and_touches_no_other_table)
{
    write_file("a.csv", "n\n1\n");
    write_odd_job("<table name='Bystander'><files path='a.csv'/></table>"
                  "<table name='x\"; DROP TABLE Bystander; --${ODD}'><files path='a.csv'/></table>");
    Process *run = process_start_line("run job.xml");
    process_wait(run);
    expect_rows("SELECT n FROM Bystander", "1");
    if (run->status == 0)
        expect_rows("SELECT n FROM \"x\"\"; drop table bystander; --" ODD_IN_SQL "\"", "1");
    else
        expect_rows("SELECT name FROM starload_tables", "Bystander");
}

CASE(names_that_come_from_a_source_stay_text)
{
    write_odd_job(SOURCE
                  "<table name='T' mode='merge' evolve='true'><files path='*.csv'/><key name='id'/><columns/></table>"
                  "<table name='Copy'><sql>SELECT * FROM T</sql></table>"
                  "<fact name='F'><query connection='source' watermark='w;@{#}\"' overlap='0'>SELECT * FROM t</query>"
                  "<key name='id'/></fact>");
    source_sql("CREATE TABLE t (id, \"w;@{#}\"\"\" INTEGER); INSERT INTO t VALUES ('ann', 1), ('bob', 2)");
    write_file("1.csv", "id,\"a" ODD_IN_SQL "\"\nann,1\n");
    load(1);
    write_file("2.csv", "id,\"a" ODD_IN_SQL "\",\"b" ODD_IN_SQL "\"\nbob,2,3\n");
    load(2);
    expect_step("F", "read=1");
    expect_rows("SELECT id, \"a" ODD_IN_SQL "\", \"b" ODD_IN_SQL "\" FROM T", "ann | 1 | NULL\nbob | 2 | 3");
    expect_rows("SELECT id, \"a" ODD_IN_SQL "\" FROM Copy", "ann | 1\nbob | 2");
}

CASE(paths_stay_text_in_the_ledger_and_in_rejects)
{
    const char *const names[] = {"'); DROP TABLE T; --", "\"{table}@#%s\\", "two\nlines\033[2J", "$(id) *?[a]",
                                 "not utf-8 \377"};
    write_odd_job("<table name='T' mode='append' changed='replace' max-rejects='9'><files path='in${ODD}'/>"
                  "<column name='n' type='integer'/></table>");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        write_file(text("in%s/%s.csv", ODD, names[i]), text("n\n%zu\nbad\n", i));
    load(1);
    expect_step("T", "inserted=5 rejected=5");
    write_file(text("in%s/%s.csv", ODD, names[0]), "n\n9\n");
    load(2);
    expect_step("T", "read=1");
    expect_rows("SELECT n FROM T", "9\n1\n2\n3\n4");
    starload(0, "rejects job.xml --json");
    expect_output("DROP TABLE T; --.csv:3 | two\\nlines\\u001b[2J.csv:3");
}

CASE(the_path_of_a_sqlite_warehouse_and_its_staging_name_stay_text)
{
    skip_unless_sqlite();
    g_setenv("ODD", ODD, TRUE);
    write_file(ODD "/a.csv", "n\n1\n");
    write_job_for("url='sqlite:${ODD}/w?mode=memory' staging='../${ODD}'",
                  "<table name='T'><files path='${ODD}/a.csv'/><cleanse>SELECT 1</cleanse></table>");
    load(1);
    expect_that(file_exists(ODD "/w?mode=memory"));
    expect_rows("SELECT n FROM T", "1");
}

CASE(a_name_that_is_too_long_is_refused_and_never_cut)
{
    const char *name = repeated("é", 600);
    write_file("a.csv", text("n,%s1,%s2\n1,2,3\n", name, name));
    const char *const steps[] = {
        text("<table name='%s'><files path='a.csv'/><column name='n'/></table>", name),
        text("<table name='T'><files path='a.csv'/><column name='%s' from='n'/></table>", name),
        "<table name='T'><files path='a.csv'/></table>",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        write_job(steps[i]);
        load_fails(1, "éé... | is longer than");
    }
    expect_rows("SELECT name FROM starload_tables", "");

    write_job(text("<table name='T'><files path='a.csv'/><column name='n' from='%s2'/>"
                   "<cleanse>UPDATE staging.T SET n = NULL</cleanse></table>",
                   name));
    load(1);
    expect_rows("SELECT n FROM T", "3");
}

/* PostgreSQL would cut both to the same name, and a staging table would then take the place of a loaded one. */
CASE(a_schema_name_that_is_too_long_is_refused)
{
    const char *name = repeated("s", 63);
    write_job_for(text("url='postgresql:///dw' schema='%s' staging='%s_staging'", name, name), "");
    starload(2, "check job.xml");
    expect_message("job.xml:2 | 63 bytes");
}

CASE(a_heading_cannot_take_a_name_of_starloads_own)
{
    write_file("a.csv", "id,starload_place\nann,7\n");
    write_job("<table name='T'><files path='a.csv'/></table>");
    load_fails(1, "starload_place | reserved | except");
    write_job("<table name='T'><files path='a.csv'/><columns except='starload_place'/></table>");
    load(1);
    expect_rows("SELECT * FROM T", "ann");
    write_job("<table name='U'><files path='a.csv'/><column name='n' from='starload_place'/></table>");
    load(1);
    expect_rows("SELECT n FROM U", "7");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
