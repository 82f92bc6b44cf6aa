/* `undo`. The job generator holds it against copies; these are the rules of which runs go, and the refusals. */
#include "tests/support/by_hand.h"
#include "tests/support/feed.h"

#define STAR CUSTOMER("scd='2' missing='close'", "") SALES("", "") SALES_BY_CITY

static void undo(const char *arguments)
{
    starload(0, text("undo job.xml %s --json", arguments));
}

static void refused(const char *arguments, const char *words)
{
    const char *runs = value_of("SELECT count(*) FROM starload_runs");
    starload(1, text("undo job.xml %s", arguments));
    expect_message(words);
    expect_rows("SELECT count(*) FROM starload_runs", runs);
}

static void expect_undone(const char *runs)
{
    starload(0, "status job.xml --json");
    expect_printed_rows("run, undone_by", runs);
}

CASE(a_night_goes_back_across_the_star_and_comes_again)
{
    write_job(STAR);
    sales(1, "1,2024-01-09,ann\n");
    snapshot(1, "ann,Leeds\nbob,Bath\n");
    sales(2, "2,2024-01-09,cat\n3,2024-01-09,\n");
    snapshot(2, "ann,Leds\n");
    undo("--dry-run");
    expect_step("Customer", "updated=2 deleted=3");
    expect_step("Sales", "updated=1 deleted=2");
    undo("");
    expect_step(NULL, "run=3");
    expect_step("Customer", "updated=2 deleted=3");
    expect_rows("SELECT CustomerKey, city, EndDate, RunId FROM Customer", "1 | Leeds | NULL | 3\n2 | Bath | NULL | 3");
    expect_rows(SOLD_TO, "1 | ann | Leeds");
    expect_rows("SELECT city, sales FROM ByCity", "Leeds | 1");
    starload(0, "verify job.xml");
    expect_unsaid("stale");
    starload(0, "report job.xml -o report.html");
    expect_that(g_strrstr(read_file("report.html"), "Run 2 was undone by run 3"));
    snapshot(2, "ann,York\nbob,Bath\ncat,Ely\n");
    expect_rows(KEYED_VERSIONS " WHERE CustomerKey > 2",
                "5 | ann | York | 2024-01-02 | NULL\n6 | cat | Ely | 2024-01-02 | NULL");
    expect_rows("SELECT city, sales FROM ByCity", "York | 1\nEly | 1\nNULL | 1");
}

CASE(without_a_number_it_goes_on_back_and_passes_over_what_changed_nothing)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,York\n");
    load(2);
    refused("2", "run 3 stands on run 2 | --cascade");
    refused("3", "nothing to undo");
    undo("");
    undo("");
    expect_rows("SELECT * FROM Customer", "");
    expect_undone("1 | 5\n2 | 4\n3 | 4\n4 | NULL\n5 | NULL");
    refused("", "no run that could be undone");
    refused("2", "undone already | undo run 4");
    refused("9", "no run 9");
    starload(2, "undo job.xml last");
}

CASE(a_run_does_not_come_back_without_the_one_under_it)
{
    write_job(CUSTOMER("scd='2'", ""));
    for (int day = 1; day <= 3; day++)
        snapshot(day, text("ann,town %d\n", day));
    undo("3");
    undo("2");
    refused("4", "run 5 stands on run 4");
    undo("4 --cascade");
    expect_rows("SELECT CustomerKey, city FROM Customer", "1 | town 1\n2 | town 2\n3 | town 3");
    expect_undone("1 | NULL\n2 | NULL\n3 | NULL\n4 | 6\n5 | 6\n6 | NULL");
}

CASE(facts_beside_each_other_stand_on_one_another_only_through_a_late_member)
{
    write_job(CUSTOMER("scd='1'", "")
                  SALES("", "") "<fact name='Calls'><files path='calls*.csv'/><key name='call'/>"
                                "<lookup name='CustomerKey' dimension='Customer' from='id'/></fact>");
    snapshot(1, "ann,Leeds\n");
    sales(1, "1,2024-01-09,ann\n");
    load_with(2, "Sales");
    write_file("calls1.csv", "call,id\n1,ann\n");
    load_with(3, "Calls");
    undo("2");
    expect_rows("SELECT \"call\" FROM Calls", "1");
    sales(1, "1,2024-01-09,bob\n");
    load_with(4, "Sales");
    write_file("calls2.csv", "call,id\n2,bob\n");
    load_with(5, "Calls");
    refused("5", "run 6 stands");
}

CASE(another_jobs_runs_are_left_or_named)
{
    write_job(CUSTOMER("scd='2'", ""));
    write_job_as("sales.xml", "<include href='job.xml' load='false'/>" SALES("", ""));
    sales(1, "1,2024-01-09,ann\n");
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Leds\n");
    starload(0, "run sales.xml");
    refused("", "run 3 stands on run 2");
    starload(0, "undo sales.xml");
    expect_rows("SELECT count(*) FROM Customer", "2");
    undo("");
    starload(0, "run sales.xml");
    expect_rows(SOLD_TO, "1 | ann | Leeds");
}

CASE(nothing_goes_back_unless_all_can)
{
    write_job(CUSTOMER("scd='2'", "") SALES("keep='0 runs'", ""));
    sales(1, "1,2024-01-09,ann\n");
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,York\n");
    refused("", "run 2 cannot be undone | Sales | keep");
    expect_rows(SOLD_TO, "1 | ann | York");
}

CASE(replaced_rows_may_trade_the_values_of_a_users_unique_index)
{
    write_job("<table name='T'><files path='a.csv'/><key name='id'/><column name='seat'/></table>");
    write_file("a.csv", "id,seat\nann,1\nbob,2\ncat,3\neve,5\n");
    load(1);
    by_hand("CREATE UNIQUE INDEX one_seat ON T (seat)");
    write_file("a.csv", "id,seat\nann,2\nbob,1\ndan,3\neve,5\n");
    load(2);
    undo("2");
    expect_rows("SELECT id, seat FROM T", "ann | 1\nbob | 2\ncat | 3\neve | 5");
    undo("3");
    expect_rows("SELECT id, seat FROM T", "ann | 2\nbob | 1\ndan | 3\neve | 5");
}

CASE(an_adopted_table_has_no_past)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    by_hand("CREATE TABLE own (id text, city text)");
    write_job("<table name='own' adopt='true'><files path='customers.csv'/></table>");
    load(2);
    refused("", "own is adopted");
    starload(1, "query job.xml 'SELECT * FROM own' --run 2");
}

CASE(a_table_that_it_made_is_loaded_as_a_new_one)
{
    write_job("<table name='Once' mode='create'><files path='once.csv'/></table>"
              "<dimension name='Dim' scd='2'><files path='once.csv'/><key name='id'/><columns/></dimension>");
    write_file("once.csv", "id,size,junk\na,big,x\n");
    load(5);
    undo("");
    expect_rows("SELECT * FROM Once", "");
    write_file("once.csv", "id,size\na,7\n");
    load(1);
    expect_rows("SELECT *, size + 1 FROM Once", "a | 7 | 8");
    expect_rows("SELECT DimKey, size + 1, StartDate FROM Dim", "2 | 8 | 2024-01-01");
    undo("");
    expect_rows("SELECT * FROM Dim", "");
    verify();
}

CASE(a_column_that_it_added_is_new_again)
{
    write_job(CUSTOMER("scd='2'", "<columns/>"));
    snapshot(1, "ann,Leeds\n");
    write_file("customers.csv", "id,city,phone\nann,Leeds,wrong\n");
    load(2);
    undo("");
    expect_rows("SELECT phone FROM Customer", "NULL");
    snapshot(2, "ann,York\n");
    write_file("customers.csv", "id,city,phone\nann,York,right\n");
    load(3);
    expect_rows("SELECT city, phone FROM Customer", "Leeds | NULL\nYork | right");
    verify();
}

CASE(a_feed_forgets_the_events_and_a_capture_is_read_again)
{
    source_sql("CREATE TABLE c (id TEXT PRIMARY KEY, city TEXT); INSERT INTO c VALUES ('ann', 'Leeds')");
    write_job(SOURCE "<dimension name='Customer' scd='2'><feed connection='source' table='c'/>"
                     "<key name='id'/><column name='city'/></dimension>");
    starload(0, "capture job.xml source c");
    load(1);
    source_sql("UPDATE c SET city = 'York'");
    load(2);
    undo("");
    expect_rows("SELECT city FROM starload_events_1", "Leeds");
    load(3);
    expect_rows("SELECT CustomerKey, city FROM Customer", "1 | Leeds\n3 | York");
}

CASE(it_makes_no_warehouse_where_there_is_none)
{
    write_job(CUSTOMER("scd='1'", ""));
    starload(1, "undo job.xml --json");
    expect_step(NULL, "status=failed");
    expect_that(!file_exists("warehouse.db"));
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
