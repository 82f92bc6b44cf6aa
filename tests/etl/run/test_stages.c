/* The order of steps whose SQL reads others, and the stages that it reads. */
#include "tests/support/by_hand.h"
#include "tests/support/star.h"

#define RAW "<stage name='Raw'><files path='customers.csv'/></stage>\n"
#define COPY "<table name='Copy'><sql>SELECT id, city FROM staging.Raw</sql></table>\n"
#define COPIED "SELECT id, city FROM Copy"

static void expect_order(const char *steps)
{
    if (!g_str_equal(reported_steps(), steps))
        case_fail("the steps are %s, not %s", reported_steps(), steps);
}

CASE(sql_in_a_source_a_cleanse_or_a_condition_waits_for_what_it_reads)
{
    write_job("<aggregate name='Count' from='Known' where='id IN (SELECT id FROM ${schema}.Late)'><measure name='n' "
              "function='count'/></aggregate>"
              "<table name='Known'><files path='customers.csv'/>"
              "<cleanse>DELETE FROM staging.Known WHERE id NOT IN (SELECT id FROM Copy)</cleanse></table>" COPY RAW
              "<table name='Late'><sql>SELECT 'ann' AS id</sql></table>");
    snapshot(1, "ann,Leeds\nbob,York\n");
    expect_order("Raw Copy Known Late Count");
    expect_rows("SELECT n FROM Count", "1");
}

CASE(sql_waits_for_and_is_skipped_with_what_it_reads_through_views)
{
    write_job(CUSTOMER("scd='1'", "<cleanse>CREATE VIEW Homes AS SELECT id, city FROM Customer</cleanse>"
                                  "<cleanse>CREATE VIEW Towns AS SELECT * FROM Homes</cleanse>"));
    snapshot(1, "ann,Leeds\n");
    write_job("<table name='Copy'><sql>SELECT id, city FROM TOWNS</sql></table>" CUSTOMER("scd='1'", ""));
    snapshot(2, "ann,York\n");
    expect_order("Customer Copy");
    expect_rows(COPIED, "ann | York");
    remove_file("customers.csv");
    load_fails(3, "customers.csv");
    expect_step("Copy", "status=skipped");
}

CASE(a_stage_may_have_the_name_of_the_table_that_it_copies)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    by_hand("CREATE TABLE Raw AS SELECT id, city FROM Customer");
    write_job("<stage name='Raw'><sql>SELECT id, city FROM Raw</sql></stage>" COPY);
    load(2);
    expect_rows(COPIED, "ann | Leeds");
}

CASE(a_failed_step_holds_up_no_sql_that_only_has_a_column_of_its_name)
{
    write_job("<table name='city'><files path='absent.csv'/></table>" RAW COPY);
    customers("ann,Leeds\n");
    load_fails(1, "absent.csv");
    expect_rows(COPIED, "ann | Leeds");
}

CASE(where_sql_would_make_a_circle_file_order_stands)
{
    write_job("<table name='B'><sql>SELECT 0 AS n</sql></table>");
    load(1);
    write_job("<table name='A'><sql>SELECT n + 1 AS n FROM B</sql></table><table name='B'><sql>SELECT n + 10 AS n FROM "
              "A</sql></table>");
    load(2);
    expect_order("A B");
    expect_rows("SELECT n FROM B", "11");
}

CASE(a_step_run_alone_first_loads_the_stages_of_another_night)
{
    write_job(RAW "<stage name='Loud'><sql>SELECT id, upper(city) AS city FROM ${staging}.Raw</sql></stage>"
                  "<table name='Copy'><sql>SELECT id, city FROM staging.Loud</sql></table>");
    snapshot(1, "ann,Leeds\n");
    customers("ann,York\n");
    load_with(1, "Copy");
    expect_order("Copy");
    load_with(2, "Copy --dry-run");
    expect_order("Raw Loud Copy");
    customers("ann,Hull\n");
    load_with(2, "Copy");
    expect_order("Raw Loud Copy");
    expect_rows(COPIED, "ann | HULL");
}

CASE(a_stage_that_another_job_has_filled_from_elsewhere_is_loaded_again)
{
    write_job(RAW COPY);
    write_job_as("other.xml", "<stage name='Raw'><files path='other.csv'/></stage>");
    write_file("other.csv", "id,city\nzed,Rye\n");
    snapshot(1, "ann,Leeds\n");
    starload(0, "run other.xml --as-of 2024-01-01");
    load_with(1, "Copy");
    expect_rows(COPIED, "ann | Leeds");
}

CASE(a_stage_that_the_job_does_not_load_must_have_this_as_of)
{
    write_job_as("other.xml", RAW);
    customers("ann,Leeds\n");
    const char *const jobs[] = {"<include href='other.xml' load='false'/>" COPY,
                                "<table name='Copy'><sql>SELECT id, city FROM ${staging}.Raw</sql></table>"};
    for (int i = 0; i < 2; i++) {
        write_job(jobs[i]);
        starload(0, text("run other.xml --as-of 2024-01-0%d", 2 * i + 1));
        load(2 * i + 1);
        load_fails(2 * i + 2, "Raw | same --as-of");
    }
}

CASE(a_stage_cannot_read_what_it_held_the_night_before)
{
    write_job(RAW);
    snapshot(1, "ann,Leeds\n");
    write_job("<stage name='Raw'><sql>SELECT * FROM staging.Raw</sql></stage>");
    load_fails(2, "Raw | before itself");
}

CASE(landed_rows_of_another_night_are_not_read_either)
{
    write_job("<table name='Log' mode='append'><files path='customers.csv'/></table>"
              "<table name='Tonight'><sql>SELECT count(*) AS n FROM staging.Log</sql></table>");
    snapshot(1, "ann,Leeds\n");
    load(1);
    expect_rows("SELECT n FROM Tonight", "1");
    starload(1, "run job.xml Tonight --as-of 2024-01-02");
    expect_message("Log | together");
    load(2);
    expect_rows("SELECT n FROM Tonight", "0");
}

CASE(a_renamed_staging_schema_is_the_jobs_own_and_a_deleted_one_is_filled_again)
{
    skip_unless_sqlite();
    write_job_for("url='sqlite:warehouse.db' staging='Dev 2'", RAW COPY);
    snapshot(1, "ann,Leeds\n");
    remove_file("warehouse.db.Dev%202");
    load_with(1, "Copy");
    expect_order("Raw Copy");
    expect_rows(COPIED, "ann | Leeds");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
