/* A warehouse of an earlier format goes on loading; one of a later format is left alone. */
#include "tests/support/by_hand.h"
#include "tests/support/format_1.h"
#include "tests/support/star.h"

CASE(format_1_can_be_read_and_nothing_in_it_is_loaded_twice)
{
    restore_format_1();
    starload(0, "verify job.xml");
    expect_output("ByCity: stale | No faults");
    starload(0, "status job.xml");
    expect_output("2024-01-01 | 2024-01-02 | ByCity");
    starload(0, "rejects job.xml");
    expect_output("Sales | plenty");

    load_with(3, "--dry-run");
    expect_rows("SELECT version FROM starload_format", "1");
    load(3);
    expect_rows("SELECT version FROM starload_format", "2");
    expect_step(NULL, "run=3");
    const char *const with_ledger[] = {"Customer", "Clerk", "Stock", "Visits"};
    for (size_t i = 0; i < G_N_ELEMENTS(with_ledger); i++)
        expect_step(with_ledger[i], "read=0");
    expect_step("Sales", "read=1 inserted=0 updated=0 rejected=0");
    expect_step("Product", "inserted=0 updated=1");
    expect_rows("SELECT city, sales, revenue, RunId FROM ByCity", "Leeds | 1 | 11.11 | 3\n"
                                                                  "Hull  | 1 | 50.50 | 3\n"
                                                                  "Bath  | 1 | 30.30 | 3\n"
                                                                  "NULL  | 1 | 20.20 | 3\n");
    verify();
}

/* Each change comes out right only if some of the stored state is understood. */
CASE(format_1_goes_on_loading)
{
    restore_format_1();
    write_file("in/customers_2024-01-03.csv", "id,city,name,phone,joined\nann,Hull,Annie,9,2024-01-03\n"
                                              "bob,York,Bob,2,2024-01-02\nyan,Bath,Yan,3,2024-01-02\n"
                                              "zed,Ely,Zed,4,2024-01-03\n");
    write_file("in/clerks_2.csv", "clerk,desk,stamp,seq,op\nkim,back,2024-01-05,3,U\n");
    write_file("in/stock_2.csv", "code,units,stamp,op\nbell,4,2024-01-02,U\npump,6,2024-01-02,U\n");
    write_file("in/visits_1.csv", "page,seconds,paid\nhelp,3.5,true\n");
    source_sql("INSERT INTO products VALUES ('lamp', 'Lamp');"
               "INSERT INTO sales VALUES (6, '2024-01-03 10:00:00', '60.60', 'bob', 'kim', 'lamp', 'post', 7)");
    load(3);
    verify();

    expect_rows("SELECT CustomerKey, id, city, name, phone, JoinedKey, StartDate, EndDate, IsCurrent FROM Customer",
                "1 | ann | Leeds | Annie | 1 | 20240101 | 1900-01-01 | 2024-01-02 | 0\n"
                "5 | ann | Hull  | Annie | 9 | 20240101 | 2024-01-02 | 9999-12-31 | 1\n"
                "2 | bob | York  | Bob   | 2 | 20240102 | 1900-01-01 | 2024-01-02 | 0\n"
                "6 | bob | York  | Bob   | 2 | 20240102 | 2024-01-03 | 9999-12-31 | 1\n"
                "3 | yan | Bath  | Yan   | 3 | 20240102 | 1900-01-01 | 9999-12-31 | 1\n"
                "4 | zed | Ely   | Zed   | 4 | 20240103 | 1900-01-01 | 9999-12-31 | 1\n");
    expect_rows("SELECT clerk, desk, StartDate, EndDate FROM Clerk", "kim  | front | 2024-01-01 | 2024-01-05\n"
                                                                     "kim  | back  | 2024-01-05 | 2024-01-09\n"
                                                                     "kim  | front | 2024-01-09 | NULL\n"
                                                                     "NULL | NULL  | NULL       | NULL\n");
    expect_rows("SELECT sale, desk, label, channel, DayKey FROM Sales JOIN Clerk USING (ClerkKey)"
                " JOIN Product USING (ProductKey) JOIN Channel USING (ChannelKey)",
                "1 | front | Brass bell | web  | 20240101\n"
                "2 | back  | Pump       | shop | 20240106\n"
                "3 | NULL  | Brass bell | web  | 20240101\n"
                "5 | front | Brass bell | web  | 20240102\n"
                "6 | front | Lamp       | post | 20240103\n");
    expect_rows("SELECT code, units FROM Stock", "bell | 4");
    expect_rows("SELECT page, seconds, paid FROM Visits", "help | 3.5 | 1\ncart | 2.5 | 0");
    expect_rows("SELECT code, label FROM Catalogue", "bell | Brass bell\npump | Pump\nlamp | Lamp");
    expect_rows("SELECT city, sales, revenue FROM ByCity",
                "Leeds | 1 | 11.11\nHull | 1 | 50.50\nBath | 1 | 30.30\nEly | 1 | 20.20\nYork | 1 | 60.60");
}

static void load_and_then(const char *statement)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\n");
    by_hand(statement);
}

CASE(a_newer_format_is_refused_by_every_command)
{
    const char *const commands[] = {"run job.xml",    "run job.xml --dry-run", "drop job.xml Customer --force",
                                    "verify job.xml", "status job.xml",        "query job.xml 'SELECT 1'",
                                    "rejects job.xml"};
    load_and_then("UPDATE starload_format SET version = version + 1");
    customers("ann,Hull\n");
    const bool is_file = file_exists("warehouse.db");
    GBytes *before = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        char *bytes = NULL;
        gsize size = 0;
        expect_that(!is_file || g_file_get_contents(case_path("warehouse.db"), &bytes, &size, NULL));
        GBytes *now = case_own(g_bytes_new_take(bytes, size), (GDestroyNotify)g_bytes_unref);
        expect_that(!before || g_bytes_equal(before, now));
        before = now;
        starload(1, commands[i]);
        expect_message("from a newer starload | upgrade");
    }
}

CASE(a_damaged_definition_is_named)
{
    load_and_then("UPDATE starload_tables SET definition = substr(definition, 1, 40)");
    load_fails(2, "starload_tables | damaged");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
