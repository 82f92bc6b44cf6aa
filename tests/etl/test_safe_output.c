/* What starload prints steers no terminal and shows no password, and `query` only reads. */
#include "tests/support/bytes.h"
#include "tests/support/star.h"
#include "tests/support/terminal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A new window title, a backspace, DEL, the one-character form of ESC [, and a turn of the writing direction. */
#define STEERING "\033]0;title\007\010\177\302\233\342\200\256"
#define ESCAPED "\\x1b]0;title\\x07\\x08\\x7f\\x9b\\u202e"
#define PASSWORD "hush_4711"

static void expect_no_steering(int status, const char *line)
{
    starload(status, line);
    expect_unsaid("\033 | \007 | \010 | \177 | \302\233");
}

static void load_steering_rows(void)
{
    g_setenv("STEERING", STEERING, TRUE);
    write_job(CUSTOMER("scd='1'", "") SALES("max-rejects='1'", ""));
    write_file("sales" STEERING ".csv", "sale,sold,id\n" STEERING ",2024-01-01,ann\n");
    customers("ann," STEERING "\n");
    expect_no_steering(0, "run job.xml --show-sql");
}

CASE(control_characters_in_values_and_paths_are_escaped)
{
    load_steering_rows();
    expect_no_steering(0, "query job.xml 'SELECT city AS \"" STEERING "\" FROM Customer'");
    expect_output(ESCAPED "\n" ESCAPED);
    expect_no_steering(0, "query job.xml 'SELECT city FROM Customer' --json");
    expect_that(g_str_equal(value_of("SELECT city FROM Customer"), STEERING));
    expect_no_steering(0, "rejects job.xml");
    expect_output("sales" ESCAPED ".csv:2");

    customers("ann," STEERING "\nann,Hull\n");
    expect_no_steering(1, "run job.xml --json");
    expect_message(ESCAPED);
    expect_no_steering(0, "status job.xml");
    expect_output(ESCAPED);
}

CASE(control_characters_in_names_and_on_the_command_line_are_escaped)
{
    skip_on_trino();
    g_setenv("STEERING", STEERING, TRUE);
    write_job("<table name='T${STEERING}'><files path='customers.csv'/></table>");
    customers("ann,Leeds\n");
    const char *const lines[] = {"run job.xml --show-sql", "status job.xml", "drop job.xml --force 'T" STEERING "'",
                                 "verify job.xml"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        expect_no_steering(0, lines[i]);
        expect_output("T" ESCAPED);
    }
    expect_no_steering(2, "check '" STEERING ".xml'");
    expect_message(ESCAPED ".xml");
}

CASE(csv_is_escaped_on_a_terminal_and_exact_in_a_file)
{
    load_steering_rows();
    const char *line = text("query '%s' 'SELECT city FROM Customer' --csv", case_path("job.xml"));
    expect_that(g_str_equal(shown_on_terminal(80, line), "city\r\n\"" ESCAPED "\"\r\n"));
    expect_that(g_str_equal(starload(0, line)->out, "city\n\"" STEERING "\"\n"));
}

CASE(query_refuses_every_way_to_write)
{
    const char *const statements[] = {
        "INSERT INTO Customer (CustomerKey, id) VALUES (9, 'eve')",
        "UPDATE Customer SET city = 'Hull' RETURNING id",
        "/* SELECT */ DELETE FROM Customer",
        "WITH one AS (SELECT 1) DELETE FROM Customer",
        "WITH gone AS (DELETE FROM Customer RETURNING id) SELECT * FROM gone",
        "SELECT 1; DELETE FROM Customer",
        "SELECT 1; COMMIT; DELETE FROM Customer",
        "EXPLAIN ANALYZE DELETE FROM Customer",
        "DROP TABLE Customer",
        "CREATE TABLE made AS SELECT 1 AS n",
        "SELECT * INTO made FROM Customer",
        "VACUUM INTO 'made.db'",
        "ATTACH 'made.db' AS made",
        "PRAGMA user_version = 7",
        "PRAGMA journal_mode = DELETE",
        "PRAGMA query_only = OFF",
    };
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++)
        finish(1, process_start((const char *[]){"query", "job.xml", statements[i], NULL}));
    expect_rows("SELECT id, city FROM Customer", "ann | Leeds");
    expect_no_table("made");
    expect_that(!file_exists("made.db"));
}

static void expect_no_password(int status, const char *line)
{
    starload(status, line);
    expect_unsaid(PASSWORD);
}

/* The warehouse quotes the statement that it refuses, and starload keeps what it said. */
CASE(a_password_reaches_no_output_and_no_table)
{
    g_setenv("SHOP_LOGIN", PASSWORD, TRUE);
    source_sql("CREATE TABLE t (n); INSERT INTO t VALUES (1)");
    write_job("<connection name='shop' odbc='Driver=SQLite3;Database=${job_dir}/source.db;PWD = ${SHOP_LOGIN}'/>"
              "<fact name='Good'><query connection='shop' watermark='n'>SELECT n FROM t</query>"
              "<key name='n' type='integer'/></fact>"
              "<table name='Remote'><query connection='shop'>SELECT * FROM ${SHOP_LOGIN}</query></table>"
              "<table name='Local'><sql>SELECT * FROM ${SHOP_LOGIN}</sql></table>");
    expect_no_password(1, "run job.xml --dry-run");
    expect_no_password(1, "run job.xml --show-sql --json");
    expect_message("***");
    const char *const tables[] = {"tables", "runs", "steps", "files", "rejects"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        expect_no_password(0, text("query job.xml 'SELECT * FROM starload_%s'", tables[i]));
    expect_no_password(0, "status job.xml --csv");
    expect_output("***");
}

CASE(a_password_in_the_wrong_place_is_not_shown)
{
    const char *url = "postgresql://etl:" PASSWORD "@/dw";
    write_job(CUSTOMER("scd='1'", ""));
    expect_no_password(2, text("check job.xml --warehous=%s", url));
    expect_no_password(2, text("check job.xml --warehouse x%s", url));
    expect_no_password(2, text("check %s --json", url));
    expect_no_password(2, "run job.xml DW_PASSWORD=" PASSWORD);
    expect_no_password(2, "check job.xml --sett=DW_PASSWORD=" PASSWORD);

    const char *const steps[] = {
        "<table name='T'><query connection='Driver=x;Pwd=" PASSWORD "'>SELECT 1</query></table>",
        "<connection name='shop' odbcc='Pwd=" PASSWORD "'/>",
        "<connection name='shop' odbc='Pwd=a&" PASSWORD ";Uid=etl'/>",
        "<connection name='shop' odbc='Pwd=a'" PASSWORD "'/>",
        "<connection name='shop' odbc='Pwd=a${" PASSWORD "'/>",
        "<connection name='shop'>Pwd=" PASSWORD "</connection>",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        write_job(steps[i]);
        expect_no_password(2, "check job.xml --json");
    }
}

CASE(a_secret_of_any_form_is_hidden_whole)
{
    const char *const secrets[] = {"a;b}}c " PASSWORD, "(.*[\\" PASSWORD, "\360" PASSWORD "\360", "the_first" PASSWORD,
                                   repeated(PASSWORD, 8000)};
    write_job("<connection name='shop' odbc='Pwd=the_first'/><connection name='b' odbc='x' timeout='${A_SECRET}'/>");
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++) {
        finish(2, process_start((const char *[]){"check", "job.xml", "--set", text("A_SECRET=%s", secrets[i]), NULL}));
        expect_message("timeout=\"***\"");
    }
}

CASE(any_variable_or_setting_that_is_named_as_a_secret_is_hidden)
{
    write_job(
        "<connection name='c' odbc='Driver=/no/first-horse;AccessToken=first-horse'/>"
        "<table name='T'><sql>SELECT length('${Db_Pass}${my_api_key}${TOKEN:-fourth-horse}') AS n, '${PWD}' AS "
        "here</sql></table>"
        "<aggregate name='A' from='T' where=\"here != '${Db_Pass}'\"><measure name='n' function='count'/></aggregate>"
        "<table name='U'><query connection='c'>SELECT 1</query></table>");
    starload(1, "run job.xml --show-sql --set Db_Pass=second-horse --set my_api_key=third-horse");
    expect_message(text("/no/*** | '%s'", g_getenv("PWD")));
    expect_unsaid("horse");
    starload(0, "query job.xml 'SELECT definition FROM starload_tables'");
    expect_unsaid("horse");
}

static unsigned mode_of(const char *name)
{
    struct stat status;
    expect_that(stat(case_path(name), &status) == 0);
    return status.st_mode & ACCESSPERMS;
}

CASE(staging_has_the_warehouses_permissions_and_a_report_keeps_its_own)
{
    skip_unless_sqlite();
    write_job("<table name='T'><sql>SELECT 1 AS n</sql></table>");
    load(1);
    write_file("report.html", "");
    expect_that(chmod(case_path("warehouse.db"), 0640) == 0 && chmod(case_path("report.html"), 0604) == 0);
    load(2);
    expect_that(mode_of("warehouse.db.staging") == 0640);
    remove_file("warehouse.db.staging");
    load(3);
    starload(0, "report job.xml -o report.html");
    expect_that(mode_of("warehouse.db.staging") == 0640 && mode_of("report.html") == 0604);
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
