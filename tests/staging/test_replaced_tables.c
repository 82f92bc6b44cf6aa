/* How far a replaced table may shrink, and how it follows its source's shape. */
#include "tests/support/by_hand.h"
#include "tests/support/star.h"

#define FOUR "ann,Leeds\nbob,York\ncat,Bath\ndan,Ely\n"

CASE(by_default_half_the_rows_may_go)
{
    write_job("<stage name='Raw'><files path='customers.csv'/></stage>"
              "<table name='Copy'><sql>SELECT * FROM staging.Raw</sql></table>");
    snapshot(1, FOUR);
    customers("ann,Hull\n");
    load_fails(2, "Copy | 1 row in place of 4 | max-missing is 50% | --force");
    expect_step("Raw", "status=ok");
    expect_rows("SELECT count(*) FROM Copy", "4");
    snapshot(2, "eve,Rye\nfay,Deal\n");
    expect_rows("SELECT id FROM Copy", "eve\nfay");
}

CASE(a_stage_and_sql_over_tables_are_guarded_only_on_request)
{
    write_job(CUSTOMER(
        "scd='1'",
        "") "<stage name='Raw' max-missing='1'><files path='customers.csv'/></stage>"
            "<table name='Free'><sql>SELECT id FROM Customer WHERE city = 'York'</sql></table>"
            "<table name='Held' max-missing='0'><sql>SELECT id FROM Customer WHERE city = 'York'</sql></table>");
    snapshot(1, FOUR);
    customers("ann,Leeds\nbob,Hull\n");
    for (int tries = 0; tries < 2; tries++) {
        load_fails(2, "Raw: the source has 2 rows in place of 4 | Held: the source has 0 rows");
        expect_step("Free", "status=ok");
    }
    expect_rows("SELECT id FROM Free", "");
}

CASE(columns_come_go_and_change_type)
{
    write_job("<table name='T'><files path='a.csv'/><key name='id'/></table>"
              "<aggregate name='Most' from='T'><measure name='zip' function='max' of='zip'/></aggregate>");
    write_file("a.csv", "id,zip,ltv,note\nann,12345,5,7\n");
    load(1);
    write_file("a.csv", "id,zip,worth,note\nann,00501,high,\n");
    load_with(2, "--dry-run");
    expect_rows("SELECT * FROM T", "ann | 12345 | 5 | 7");
    load(2);
    expect_step("T", "inserted=1 deleted=1");
    expect_rows("SELECT id, zip, worth, note + 1 FROM T", "ann | 00501 | high | NULL");
    expect_rows("SELECT zip FROM Most", "00501");
    starload(1, "query job.xml 'SELECT ltv FROM T'");
    verify();
}

CASE(a_failed_step_leaves_the_old_shape)
{
    write_job("<table name='T'><files path='a.csv'/><key name='id'/></table>");
    write_file("a.csv", "id,ltv\nann,5\n");
    load(1);
    write_file("a.csv", "id,worth\nann,high\nann,low\n");
    load_fails(2, "two rows");
    expect_rows("SELECT id, ltv FROM T", "ann | 5");
}

CASE(a_query_may_read_the_old_shape_of_its_own_table)
{
    write_job("<table name='T'><sql>SELECT 5 AS ltv</sql></table>");
    load(1);
    write_job("<table name='T'><sql>SELECT ltv + 1 AS worth FROM T</sql></table>");
    load(2);
    expect_rows("SELECT * FROM T", "6");
}

CASE(a_users_index_and_view_outlive_a_change_of_shape)
{
    write_job("<table name='T'><files path='a.csv'/></table>");
    write_file("a.csv", "id,zip,ltv\nann,1,5\n");
    load(1);
    by_hand("CREATE UNIQUE INDEX one_zip ON T (zip); CREATE INDEX by_ltv ON T (ltv); CREATE VIEW Names AS SELECT id "
            "FROM T");
    write_file("a.csv", "id,zip\nbob,N1\n");
    load(2);
    expect_rows("SELECT * FROM Names", "bob");
    write_file("a.csv", "id,zip\nbob,N1\ncat,N1\n");
    load_fails(3, "unique");
}

CASE(a_users_index_outlives_an_edit_of_an_aggregate)
{
    const char *job =
        CUSTOMER("scd='1'", "") "<aggregate name='ByCity' from='Customer'><group name='city'/>%s</aggregate>";
    write_job(text(job, "<measure name='n' function='count'/>"));
    snapshot(1, "ann,Leeds\nbob,York\n");
    by_hand("CREATE UNIQUE INDEX one_n ON ByCity (city, RunId)");
    write_job(text(job, "<measure name='n' function='min' of='id'/><measure name='m' function='count'/>"));
    load(2);
    expect_rows("SELECT city, n, m FROM ByCity", "Leeds | ann | 1\nYork | bob | 1");
    write_job(text(job, "<group name='id'/>"));
    customers("ann,Leeds\nbob,Leeds\n");
    load_fails(3, "ByCity | unique");
    by_hand("DROP INDEX one_n");
    load(3);
    expect_rows("SELECT city, id FROM ByCity", "Leeds | ann\nLeeds | bob");
    verify();
}

CASE(a_table_that_turns_to_append_does_not_get_its_files_twice)
{
    write_job("<table name='T'><files path='customers.csv'/></table>");
    snapshot(1, "ann,Leeds\n");
    write_job("<table name='T' mode='append'><files path='customers.csv'/></table>");
    load_fails(2, "another mode | --force");
    expect_rows("SELECT id FROM T", "ann");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
