/* `starload drop`. */
#include "tests/support/by_hand.h"
#include "tests/support/feed.h"

#define SUMMARY                                                                                                        \
    "<aggregate name='Summary' from='Sales'><group name='city' from='CustomerKey.city'/>"                              \
    "<measure name='sold' function='count'/></aggregate>"
#define STAR CUSTOMER_FEED("scd='2'", "", "") SALES("", "") SUMMARY
#define OWNED "SELECT name FROM starload_tables"

static void load_star(void)
{
    write_job(STAR);
    sales(1, "1,2024-01-05,ann\n2,2024-01-05,zed\n");
    deliver(1, "ann,Leeds,2024-01-01,U\nann,Hull,2024-01-03,U\n");
}

CASE(it_needs_force_and_names_that_exist)
{
    load_star();
    starload(2, "drop job.xml Summary");
    expect_message("Summary | --force");
    starload(2, "drop job.xml Summary Slaes --force");
    expect_message("Slaes");
    starload(2, "drop job.xml starload_runs --force");
    expect_rows(OWNED, "Customer\nSales\nSummary");
    expect_rows("SELECT city, sold FROM Summary", "Hull | 1\nNULL | 1");
}

CASE(it_is_refused_whole_while_a_remaining_table_points_at_one)
{
    load_star();
    starload(1, "drop job.xml Sales --force");
    expect_message("Sales | Summary");
    starload(1, "drop job.xml Summary Customer --force");
    expect_message("Customer | Sales");
    write_job_as("other.xml", CUSTOMER_FEED("scd='2'", "", ""));
    starload(1, "drop other.xml Customer --force");
    expect_message("Sales");
    expect_rows(OWNED, "Customer\nSales\nSummary");
    expect_rows("SELECT city, sold FROM Summary", "Hull | 1\nNULL | 1");
    verify();
}

CASE(the_events_and_the_ledger_go_with_the_tables)
{
    load_star();
    starload(0, "drop job.xml customer SUMMARY Sales --force --json");
    expect_output("[\"customer\",\"dropped\"],[\"SUMMARY\",\"dropped\"],[\"Sales\",\"dropped\"]");
    const char *const gone[] = {"Customer", "Sales", "Summary", "starload_events_1"};
    for (size_t i = 0; i < G_N_ELEMENTS(gone); i++)
        expect_no_table(gone[i]);
    expect_rows(OWNED " UNION ALL SELECT path FROM starload_files", "");

    deliver(1, "ann,York,2024-01-02,U\n");
    expect_rows(KEYED_VERSIONS, "1 | ann | York | 2024-01-02 | NULL\n"
                                "2 | zed | NULL | 2024-01-21 | NULL\n");
    expect_rows("SELECT city, sold FROM Summary", "York | 1\nNULL | 1");
}

CASE(the_watermark_goes_with_its_table_and_other_tables_keep_theirs)
{
    write_job(SOURCE "<fact name='A'><query connection='source' watermark='n' overlap='0'>SELECT n FROM t</query>"
                     "<key name='n' type='integer'/></fact>"
                     "<fact name='B'><query connection='source' watermark='n' overlap='0'>SELECT n FROM t</query>"
                     "<key name='n' type='integer'/></fact>");
    source_sql("CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1), (2), (3)");
    load(1);
    starload(0, "drop job.xml A --force");
    load(2);
    expect_step("A", "read=3 inserted=3");
    expect_step("B", "read=1 inserted=0");
}

CASE(a_stage_and_a_step_that_left_the_job_can_be_dropped)
{
    write_job(CUSTOMER("scd='1'", "") "<stage name='Raw'><files path='customers.csv'/></stage>");
    snapshot(1, "ann,Leeds\n");
    write_job("<stage name='Raw'><files path='customers.csv'/></stage>"
              "<table name='Copy'><sql>SELECT id FROM staging.Raw</sql></table>");
    load_with(2, "Copy");
    starload(0, "drop job.xml Customer Raw --force");
    expect_rows(OWNED, "Copy");
    expect_no_table("Customer");
    load_with(2, "Copy");
    expect_step("Raw", "inserted=1");
}

CASE(a_table_that_starload_did_not_make_is_kept)
{
    write_job("<stage name='Raw'><files path='customers.csv'/></stage>");
    snapshot(1, "ann,Leeds\n");
    by_hand("CREATE TABLE Mine (id TEXT, city TEXT)");
    write_job("<table name='Mine' adopt='true'><files path='customers.csv'/></table>");
    starload(0, "drop job.xml Mine --force");
    expect_output("not loaded");
    snapshot(2, "bob,York\n");
    starload(0, "drop job.xml Mine --force");
    expect_output("kept");
    expect_rows("SELECT id, city FROM Mine", "bob | York");
    expect_rows(OWNED, "");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
