/* What `report` writes. tests/browser/ has how a browser reads it. */
#include "tests/support/accounts.h"

#include <string.h>

/* The page's text, without its style, with a bar in place of each run of tags. */
static const char *reported(void)
{
    starload(0, "report job.xml -o report.html");
    GRegex *tags = case_own(g_regex_new("(<[^>]*>\\s*)+", 0, 0, NULL), (GDestroyNotify)g_regex_unref);
    return case_own(g_regex_replace_literal(tags, strstr(read_file("report.html"), "<body>"), -1, 0, "|", 0, NULL),
                    g_free);
}

static void expect_in_order(const char *page, const char *const *parts)
{
    for (const char *rest = page; *parts; parts++)
        if (!(rest = strstr(rest, *parts)))
            case_fail("\"%s\" is missing, or out of its place, in:\n%s", *parts, page);
}

CASE(the_last_run_comes_first_and_then_the_warehouse)
{
    write_job(CUSTOMER("scd='2' description='Who buys'", "") SALES("", ""));
    sales(1, "1,2024-01-01,ann\n2,2024-01-01,cy\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    customers("ann,Hull\nbob,York\n");
    sales(2, "3,soon,ann\n");
    load_fails(2, "soon");
    expect_in_order(reported(), (const char *[]){"Run 2 failed",
                                                 "1 bad row",
                                                 "job.xml:4: Sales",
                                                 "|Customer|ok|2|1|0|1|0|0|0|0|",
                                                 "|Sales|failed|1|",
                                                 "The star",
                                                 "|Customer|type 2 dimension|",
                                                 "|Sales|fact, failed|",
                                                 "Rows read",
                                                 "Run 1, ",
                                                 "ok: 4 rows",
                                                 "|Customer|type 2 dimension|2|3|1|",
                                                 "Rejects",
                                                 "sales02.csv:2|sold: ",
                                                 "3,soon,ann",
                                                 "No faults found",
                                                 "Who buys",
                                                 "customers.csv",
                                                 "|CustomerKey|integer|looks up |Customer|id|",
                                                 NULL});
}

CASE(a_job_that_has_not_run_has_a_page_too)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    expect_in_order(reported(),
                    (const char *[]){"has not run yet", "The star", "|city|text|history: version|city|", NULL});
    expect_that(!file_exists("warehouse.db"));
}

CASE(it_holds_no_password)
{
    write_job("<connection name='c' odbc='Driver=None;Pwd=hunter2'/>"
              "<table name='T'><query connection='c'>SELECT 'hunter2'</query></table>");
    load_fails(1, "cannot connect");
    expect_in_order(reported(), (const char *[]){"cannot connect", "c: SELECT", NULL});
    expect_that(!strstr(read_file("report.html"), "hunter2"));
}

CASE(it_replaces_only_a_page)
{
    write_job(CUSTOMER("scd='2'", ""));
    const char *job = read_file("job.xml");
    starload(2, "report job.xml -o job.xml");
    expect_that(g_str_equal(read_file("job.xml"), job));
    starload(2, "report job.xml");
    starload(1, "report job.xml -o nowhere/report.html");
    expect_message("nowhere/report.html");
}

CASE(checks_and_each_runs_unknown_and_filtered_rows_are_shown)
{
    write_job(CUSTOMER("scd='2'", "<cleanse>DELETE FROM staging.Customer WHERE city = 'test'</cleanse>") SALES(
        "", "<check name='&lt;known>' severity='warn'>SELECT sale FROM Sales WHERE CustomerKey = -1</check>"
            "<check name='landed'>SELECT 1 FROM staging.Sales WHERE sale = 0</check>"));
    sales(1, "1,2024-01-01,ann\n");
    snapshot(1, "ann,Leeds\nx,test\n");
    sales(2, "2,2024-01-01,\n3,2024-01-01,\n");
    snapshot(2, "ann,Leeds\n");
    expect_in_order(reported(), (const char *[]){"Checks", "|Sales|&lt;known&gt;|warn|warned|(2 rows)|warned|(2 rows)|",
                                                 "|landed|error|ok|skipped|", "|Run 1|Run 2|",
                                                 "|Customer|filtered|1|0|", "|Sales|unknown|0|2|", NULL});
}

CASE(a_chain_is_drawn_from_its_fact_to_its_end)
{
    write_job(CUSTOMER("scd='2'", "") ACCOUNT("", OWNER)
                  TRADE("", TRADER) "<view name='V'><sql>SELECT n FROM Trade</sql></view>");
    write_file("accounts.csv", "no,kind,id\nx,cash,ann\n");
    snapshot(1, "ann,Leeds\n");
    expect_in_order(reported(), (const char *[]){"|V|view|", "Chains", "|Trade|fact|", "|Account|type 2 dimension|",
                                                 "|Customer|type 2 dimension|", "follows |Customer|",
                                                 "AccountKey.CustomerKey", "SELECT n FROM Trade", NULL});
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
