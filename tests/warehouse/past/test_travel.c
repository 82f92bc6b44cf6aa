/* `query --run`, `diff`, and how long the past is kept. */
#include "tests/support/by_hand.h"
#include "tests/support/bytes.h"
#include "tests/support/star.h"

#define RATES(attributes, children) "<table name='Rates' " attributes "><files path='rates*.csv'/>" children "</table>"

static void rates(int day, const char *content)
{
    write_file("rates.csv", content);
    load(day);
}

static void expect_diff(const char *arguments, const char *rows)
{
    starload(0, text("diff job.xml %s --json", arguments));
    expect_same_rows(printed_table(), rows);
}

static void expect_refused(const char *sql, int run, const char *words)
{
    starload(1, text("query job.xml '%s' --run %d", sql, run));
    expect_message(words);
}

CASE(a_query_finds_the_past_however_it_names_a_table)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,York\nbob,Hull\n");
    const char *const queries[] = {
        "SELECT customer.city FROM customer ORDER BY 1", text("SELECT c.city FROM %s.customer AS c", main_schema()),
        "WITH customer AS (SELECT city FROM customer /* FROM x */) SELECT city FROM customer",
        "SELECT a.city FROM (SELECT 1 AS n) q, Customer a JOIN Customer ON Customer.id = a.id;",
        "SELECT (SELECT max(city) FROM Customer WHERE id <> 'FROM Customer')"};
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++)
        expect_rows_at(1, queries[i], "Leeds");
    expect_refused("SELECT 1", 3, "no run 3");
    starload(2, "query job.xml 'SELECT 1' --run 0");
}

CASE(a_view_is_refused_rather_than_giving_today)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    by_hand("CREATE VIEW towns AS SELECT city FROM Customer; CREATE VIEW places AS SELECT * FROM towns;"
            "CREATE VIEW one AS SELECT 1 AS n");
    expect_refused("SELECT * FROM places", 1, "the view places | today's rows");
    expect_rows_at(1, "SELECT * FROM one", "1");
    if (warehouse_kind() == ON_DUCKDB) {
        by_hand("CREATE MACRO town() AS (SELECT max(city) FROM Customer)");
        expect_refused("SELECT town()", 1, "a function");
    }
    if (warehouse_kind() != ON_POSTGRES)
        return;
    by_hand("CREATE MATERIALIZED VIEW kept AS SELECT city FROM Customer;"
            "CREATE FUNCTION town() RETURNS text LANGUAGE sql AS 'SELECT max(city) FROM Customer'");
    expect_refused("SELECT * FROM kept", 1, "the view kept");
    expect_refused("SELECT town()", 1, "a function");
}

CASE(what_came_later_is_empty_and_a_stage_is_as_it_is)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    write_job(CUSTOMER("scd='1'", "<column name='town' from='city'/>")
                  SALES("", "") "<stage name='Raw'><files path='customers.csv'/></stage>");
    expect_rows_at(1, "SELECT sale FROM Sales", "");
    sales(1, "1,2024-01-01,ann\n");
    snapshot(2, "ann,York\n");
    expect_rows_at(1, "SELECT sale FROM Sales", "");
    expect_rows_at(1, "SELECT * FROM Customer", "1 | ann | Leeds | 1");
    expect_rows_at(1, "SELECT city, town FROM Customer", "Leeds | NULL");
    expect_rows_at(1, text("SELECT city FROM %s.Raw", staging_schema()), "York");
    starload(1, "diff job.xml Raw");
    expect_message("stage");
}

CASE(a_replaced_table_keeps_its_old_shapes)
{
    write_job(RATES("", ""));
    rates(1, "code,rate,bank\nEUR,1,ECB\nEUR,1,ECB\n");
    rates(2, "code,rate\nEUR,high\nNOK,low\n");
    rates(3, "code,rate\nEUR,high\nEUR,high\n");
    expect_rows_at(1, "SELECT * FROM Rates", "EUR | 1 | ECB\nEUR | 1 | ECB");
    expect_rows_at(2, "SELECT * FROM Rates", "EUR | high\nNOK | low");
    expect_diff("Rates", "insert | EUR | high\ndelete | NOK | low");
    expect_diff(
        "Rates --run 2",
        "delete | EUR | 1 | ECB\ndelete | EUR | 1 | ECB\ninsert | EUR | high | NULL\ninsert | NOK | low | NULL");
    starload(0, "undo job.xml 2 --cascade");
    expect_rows("SELECT * FROM Rates", "EUR | 1 | ECB\nEUR | 1 | ECB");
    starload(0, "undo job.xml 4");
    expect_rows("SELECT * FROM Rates", "EUR | high\nEUR | high");
}

CASE(it_keeps_three_copies_and_none_of_a_night_that_changes_nothing)
{
    write_job(RATES("", ""));
    for (int day = 1; day <= 5; day++)
        rates(day, day == 1 ? "code,bank\nA,x\n" : text("code\nC%d\n", day));
    load(6);
    expect_step("Rates", "inserted=1 deleted=1");
    expect_rows_at(2, "SELECT * FROM Rates", "C2");
    expect_refused("SELECT * FROM Rates", 1, "as of run 2 | from run 3 | keep=\"3 runs\"");
    expect_rows("SELECT code FROM starload_past_1_1 WHERE starload_absent IS NULL", "C2\nC3\nC4");
    expect_no_table("starload_past_1");
    expect_diff("Rates", "delete | C4\ninsert | C5");
}

CASE(the_past_of_an_appended_table_is_its_changed_files)
{
    write_job(RATES("mode='append' changed='replace'", "<column name='code'/>"));
    write_file("rates1.csv", "code\nA\nA\n");
    load(1);
    write_file("rates2.csv", "code\nB\n");
    load(2);
    write_file("rates1.csv", "code\nA\nC\n");
    load(3);
    expect_rows_at(1, "SELECT code FROM Rates", "A\nA");
    expect_rows_at(2, "SELECT code FROM Rates", "A\nA\nB");
    expect_diff("Rates", "delete | A | 1\ninsert | C | 1");
    expect_rows("SELECT code FROM starload_past_1 WHERE code IS NOT NULL", "A\nA");
    starload(0, "undo job.xml");
    expect_rows("SELECT code FROM Rates", "A\nA\nB");
    load(4);
    expect_rows("SELECT code FROM Rates", "A\nC\nB");
}

CASE(diff_shows_versions_by_their_surrogate_keys_in_order)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\nbob,Bath\n");
    snapshot(2, "ann,York\nbob,Bath\n");
    snapshot(3, "ann,York\nbob,Bath\n");
    expect_diff("Customer", "update_preimage | 1 | ann | Leeds | 2024-01-01 | NULL | 0\n"
                            "update_postimage | 1 | ann | Leeds | 2024-01-01 | 2024-01-02 | 0\n"
                            "insert | 3 | ann | York | 2024-01-02 | NULL | 0");
    expect_diff("Customer --run 3", "");
    starload(0, "diff job.xml Customer --csv");
    expect_that(
        g_regex_match_simple("^change,.*preimage.*postimage.*insert", latest_command()->out, G_REGEX_DOTALL, 0));
    expect_unsaid("RunId");
    starload(0, "diff job.xml Customer --since 0 --json");
    expect_printed_rows("change, city", "insert | Leeds\ninsert | Bath\ninsert | York");
    starload(2, "diff job.xml Customer --since 2 --run 1");
    starload(2, "diff job.xml Custmer");
    starload(1, "diff job.xml Customer --run 4");
}

CASE(each_table_has_its_own_keep_and_a_query_needs_only_its_tables)
{
    write_job(CUSTOMER("scd='1' keep='0 runs'", "") SALES("keep='2 runs'", ""));
    for (int day = 1; day <= 4; day++) {
        sales(day, text("1,2024-01-0%d,ann\n", day));
        snapshot(day, text("ann,town %d\n", day));
    }
    load(5);
    expect_no_table("starload_past_1");
    expect_rows("SELECT sold FROM starload_past_2", "2024-01-02\n2024-01-03");
    expect_rows_at(2, "SELECT sold FROM Sales", "2024-01-02");
    expect_refused(SOLD_TO, 2, "Customer | keep=\"0 runs\"");
    starload(0, "status job.xml --json");
    expect_printed_rows("step, kept_from", repeated("Customer | 6\nSales | 3\n", 5));
}

CASE(days_are_counted_by_the_clock)
{
    write_job(CUSTOMER("scd='1'", ""));
    for (int day = 1; day <= 3; day++)
        snapshot(day, text("ann,town %d\n", day));
    by_hand("UPDATE starload_runs SET started = '2020-01-01 00:00:00' WHERE run <= 2");
    snapshot(4, "ann,town 4\n");
    expect_rows("SELECT city FROM starload_past_1", "town 2\ntown 3");
    expect_refused("SELECT * FROM Customer", 1, "keep=\"14 days\"");
}

CASE(a_dropped_table_takes_its_past_along)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,York\n");
    starload(0, "drop job.xml Customer --force");
    expect_no_table("starload_past_1");
    expect_refused("SELECT * FROM Customer", 1, "dropped");
    starload(1, "undo job.xml");
    expect_message("run 3 is a drop");
    snapshot(1, "bob,Bath\n");
    expect_refused("SELECT * FROM Customer", 1, "as of run 3");
    expect_rows_at(3, "SELECT * FROM Customer", "");
    starload(0, "dim snapshots job.xml Customer --json");
    expect_printed_rows("as_of, run", "2024-01-01 | 4");
}

CASE(check_refuses_a_keep_that_means_nothing)
{
    write_job(CUSTOMER("scd='1' keep='14'", "") RATES("adopt='true' keep='3 runs'", ""));
    starload(2, "check job.xml");
    expect_message("job.xml:3: keep=\"14\" must be | job.xml:4 | adopted");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
