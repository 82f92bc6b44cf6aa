/* A user's own constraints hold at every statement, and side tables go when nothing needs them. */
#include "tests/support/by_hand.h"
#include "tests/support/feed.h"

/* SQLite cannot add a foreign key to a table, but a trigger tells the same. */
static void constrain(const char *is_current)
{
    skip_on_duckdb("DuckDB has no partial index, and adds no foreign key to a table");
    by_hand(text("CREATE UNIQUE INDEX one_current ON Customer (id) WHERE %s", is_current));
    by_hand(
        is_on_server()
            ? "ALTER TABLE Sales ADD FOREIGN KEY (CustomerKey) REFERENCES Customer; ALTER TABLE Customer ADD CHECK "
              "(StartDate < EndDate)"
            : "CREATE TRIGGER held BEFORE DELETE ON Customer WHEN old.CustomerKey IN (SELECT CustomerKey FROM Sales) "
              "BEGIN SELECT raise(ABORT, 'a fact holds the key'); END");
}

CASE(through_a_new_version_and_its_correction)
{
    write_job(CUSTOMER("scd='2' current='IsCurrent' missing='close'", "") SALES("", ""));
    sales(1, "1,2024-01-09,ann\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    constrain("IsCurrent");
    snapshot(2, "ann,Leds\nbob,York\n");
    snapshot(2, "ann,Leeds\nbob,York\n");
    expect_step("Customer", "deleted=1 repointed=1");
    expect_rows(SOLD_TO, "1 | ann | Leeds");
    verify();
}

CASE(through_a_member_that_is_late_again_at_the_start_of_a_version_that_goes)
{
    write_job(CUSTOMER_FEED("scd='2' first-start='1900-01-01' open-end='9999-12-31'", "", "") SALES("", ""));
    sales(1, "1,2024-01-09,ann\n");
    deliver(1, "ann,Leeds,2024-01-01,I\nann,Hull,2024-01-05,U\nann,York,2024-01-15,U\n");
    constrain("EndDate = '9999-12-31 00:00:00'");
    deliver(2, "ann,,2024-01-01,D\nann,,2024-01-05,D\nann,,2024-01-15,D\n");
    expect_rows("SELECT CustomerKey, StartDate, IsLateArriving FROM Customer JOIN Sales USING (CustomerKey)",
                "2 | 1900-01-01 | 1");
    starload(0, "drop job.xml Customer Sales --force");
}

CASE(through_an_undo_that_brings_a_start_back_under_another_key)
{
    write_job(CUSTOMER("scd='2' current='IsCurrent'", "") SALES("", ""));
    sales(1, "1,2024-01-09,ann\n");
    snapshot(1, "ann,Leeds\n");
    constrain("IsCurrent");
    snapshot(2, "ann,York\n");
    snapshot(2, "ann,Leeds\n");
    snapshot(2, "ann,Hull\n");
    starload(0, "undo job.xml 3 --cascade");
    expect_rows(KEYED_VERSIONS, "1 | ann | Leeds | 2024-01-01 | 2024-01-02\n2 | ann | York | 2024-01-02 | NULL");
    expect_rows(SOLD_TO, "1 | ann | York");
    verify();
}

CASE(while_the_rows_of_a_replaced_table_trade_unique_values)
{
    write_job("<table name='Ranks'><files path='ranks.csv'/><key name='id'/><column name='place'/></table>");
    write_file("ranks.csv", "id,place\nann,1\nbob,2\ncat,3\n");
    load(1);
    by_hand("CREATE UNIQUE INDEX one_each ON Ranks (place)");
    write_file("ranks.csv", "id,place\nann,2\nbob,1\ncat,3\n");
    load(2);
    expect_step("Ranks", "inserted=3 deleted=3");
    expect_rows("SELECT * FROM Ranks", "ann | 2\nbob | 1\ncat | 3");
    expect_rows("SELECT id FROM starload_past_1 WHERE starload_absent IS NULL", "ann\nbob");
}

#define BY_CITY(name) "<aggregate name='" name "' from='Customer'><group name='city'/></aggregate>"

CASE(images_go_with_the_last_aggregate_that_needs_them)
{
    write_job(CUSTOMER("scd='1'", "") BY_CITY("Nightly") BY_CITY("Yearly"));
    snapshot(1, "ann,Leeds\n");
    customers("ann,Hull\n");
    load_with(2, "Customer Nightly");
    expect_rows("SELECT city FROM starload_images_1", "Leeds\nHull");
    starload(0, "drop job.xml Yearly --force");
    expect_rows("SELECT city FROM starload_images_1", "");
    starload(0, "drop job.xml Nightly --force");
    expect_no_table("starload_images_1");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
