/* What the migration makes of state that the first release has written. */
#include "tests/support/feed.h"
#include "tests/support/format_1.h"

#define ORDERS(item)                                                                                                   \
    SOURCE "<fact name='Orders'><key name='id' type='integer'/><query connection='source' "                            \
           "watermark='modified' overlap='0'>SELECT * FROM o WHERE item = '" item "'</query></fact>"
#define TABLE "CREATE TABLE o (id, item, modified);"

CASE(a_watermark_goes_to_the_job_that_loaded_the_table)
{
    use_format_1();
    source_sql(TABLE "INSERT INTO o VALUES (1, 'saw', 1), (2, 'saw', 9), (3, 'awl', 2)");
    write_job(ORDERS("saw"));
    load(1);
    use_todays_format();
    write_job_as("other.xml", ORDERS("awl"));
    starload(0, "run other.xml");
    load(2);
    expect_step("Orders", "read=1");
    expect_rows("SELECT id FROM Orders", "1\n2\n3");
}

CASE(a_watermark_that_several_jobs_have_raised_is_discarded)
{
    use_format_1();
    source_sql(TABLE "INSERT INTO o VALUES (1, 'saw', 1), (2, 'awl', 9)");
    write_job(ORDERS("saw"));
    write_job_as("other.xml", ORDERS("awl"));
    load(1);
    starload(0, "run other.xml");
    use_todays_format();
    source_sql("INSERT INTO o VALUES (3, 'saw', 2)");
    load(2);
    expect_message("from the start");
    expect_rows("SELECT id FROM Orders", "1\n2\n3");
}

CASE(a_watermark_far_ahead_of_the_clock_is_discarded)
{
    use_format_1();
    source_sql(TABLE "INSERT INTO o VALUES (1, 'saw', '2999-01-01')");
    write_job(ORDERS("saw"));
    load(1);
    use_todays_format();
    source_sql("INSERT INTO o VALUES (2, 'saw', '2024-01-01')");
    load(2);
    expect_rows("SELECT id FROM Orders", "1\n2");
}

CASE(orders_are_encoded_anew_and_the_next_load_puts_their_history_right)
{
    const char *rows = "ann,Leeds,2024-01-01,U,0/9A\nann,Hull,2024-01-01,U,0/"
                       "10B\nbob,York,2024-01-01,U,\"9,5\"\nbob,Bath,2024-01-01,U,10\n";
    use_format_1();
    write_job(CUSTOMER_FEED("scd='2'", "order='seq'", ""));
    deliver_with(1, ",seq", text("%scat,Ely,2024-01-01,U,7.0\n", rows));
    deliver_with(2, ",seq", "cat,Rye,2024-01-01,U,7\n");
    expect_rows("SELECT city FROM Customer", "Leeds\nYork\nEly");
    use_todays_format();
    load(23);
    expect_rows("SELECT city FROM Customer", "Hull\nBath\nRye");
    deliver_with(4, ",seq", rows);
    expect_rows("SELECT count(*) FROM starload_events_1", "5");
}

CASE(events_past_the_open_end_no_longer_show)
{
    use_format_1();
    write_job(CUSTOMER_FEED("scd='2' open-end='2100-01-01'", "", ""));
    events(1, "ann,Leeds,2024-01-01,I\nann,Hull,2200-01-01,U\n");
    load(1);
    use_todays_format();
    load(2);
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2100-01-01");
    verify();
    write_job(CUSTOMER("scd='2' open-end='2100-01-01'", ""));
    snapshot(3, "ann,Leeds\n");
}

#define TIER "<column name='tier'/>"
#define TIERS "SELECT id, city, tier, StartDate FROM Customer"

CASE(events_keep_what_they_told_of_added_and_removed_columns)
{
    use_format_1();
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\nbob,York\n");
    write_job(CUSTOMER_FEED("scd='2'", "", TIER));
    deliver_with(1, ",tier", "ann,Leeds,2024-01-02,U,gold\nbob,York,2024-01-02,U,\n");
    write_job(CUSTOMER_FEED("scd='2'", "", ""));
    deliver(2, "ann,Hull,2024-01-03,U\n");
    use_todays_format();
    write_job(CUSTOMER_FEED("scd='2'", "", TIER));
    deliver_with(3, ",tier", "ann,Hull,2024-01-04,U,iron\nbob,York,2024-01-04,U,iron\n");
    expect_rows(TIERS, "ann | Leeds | gold | 2024-01-01\nann | Hull | iron | 2024-01-03\nbob | York | NULL | "
                       "2024-01-01\nbob | York | iron | 2024-01-04");
}

CASE(a_version_begun_without_a_column_is_filled_when_it_returns)
{
    use_format_1();
    write_job(CUSTOMER("scd='2'", TIER));
    write_file("customers.csv", "id,city,tier\nann,Leeds,gold\nbob,York,\n");
    load(1);
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(2, "ann,Hull\nbob,York\n");
    use_todays_format();
    write_job(CUSTOMER("scd='2'", TIER));
    write_file("customers.csv", "id,city,tier\nann,Hull,iron\nbob,York,iron\n");
    load(3);
    expect_rows(TIERS, "ann | Leeds | gold | 2024-01-01\nann | Hull | iron | 2024-01-02\nbob | York | NULL | "
                       "2024-01-01\nbob | York | iron | 2024-01-03");
}

CASE(the_last_snapshot_can_still_be_corrected)
{
    use_format_1();
    write_job(CUSTOMER("scd='2'", "<column name='tier' history='update'/>"));
    write_file("customers.csv", "id,city,tier\nann,Leeds,gold\n");
    load(1);
    write_file("customers.csv", "id,city,tier\nann,Leeds,wrong\n");
    load(2);
    use_todays_format();
    write_file("customers.csv", "id,city,tier\nann,Hull,iron\n");
    load(2);
    expect_rows(TIERS, "ann | Leeds | gold | 2024-01-01\nann | Hull | iron | 2024-01-02");
}

CASE(a_removed_lookup_whose_dimension_was_made_anew_cannot_return)
{
    use_format_1();
    remake_under_a_removed_lookup();
    use_todays_format();
    load_fails(4, "CustomerKey | dropped");
}

CASE(a_column_that_was_being_filled_behind_a_watermark_goes_on_so)
{
    const char *job = SOURCE "<dimension name='Customer' scd='2'><query connection='source' watermark='m' overlap='0'>"
                             "SELECT * FROM c</query><key name='id'/><column name='city'/>%s</dimension>";
    use_format_1();
    source_sql("CREATE TABLE c (id, city, tier, m); INSERT INTO c VALUES ('ann', 'Leeds', 'gold', 2), ('bob', 'York', "
               "'gold', 1)");
    write_job(text(job, ""));
    load(1);
    write_job(text(job, TIER));
    load(2);
    use_todays_format();
    source_sql("UPDATE c SET tier = 'iron', m = 3");
    load(3);
    expect_rows(TIERS,
                "ann | Leeds | gold | 2024-01-01\nann | Leeds | iron | 2024-01-03\nbob | York | iron | 2024-01-01");
}

#define KEYED_BY(key)                                                                                                  \
    SOURCE "<dimension name='D' scd='2'><query connection='source'>SELECT %s FROM t</query>" key "</dimension>"

static void expect_key_kept(const char *type, const char *value, const char *message, const char *former)
{
    use_format_1();
    source_sql(text("CREATE TABLE t (id %s); INSERT INTO t VALUES (%s)", type, value));
    write_job(text(KEYED_BY("<key name='id'/>"), "id"));
    load(1);
    use_todays_format();
    load_fails(2, text("%s | %s | --force", message, former));
    write_job(text(KEYED_BY("<key name='id'/>"), former));
    load(2);
}

CASE(a_binary_key_that_is_now_spelled_otherwise_does_not_split_its_member)
{
    expect_key_kept("BLOB", "x'00FF'", "binary", "nullif(quote(id), 'NULL') AS id");
    expect_rows("SELECT id, EndDate FROM D", "X'00FF' | NULL");
}

CASE(nor_does_a_float_key_that_has_gained_its_last_digits)
{
    expect_key_kept("REAL", "0.1 + 0.2", "a float", "CAST(id AS TEXT) AS id");
    expect_rows("SELECT id, EndDate FROM D", "0.3 | NULL");
}

CASE(a_float_that_is_read_as_an_integer_key_is_no_reason_to_stop)
{
    use_format_1();
    source_sql("CREATE TABLE t (id REAL); INSERT INTO t VALUES (7)");
    write_job(text(KEYED_BY("<key name='id' type='integer'/>"), "id"));
    load(1);
    use_todays_format();
    load(2);
    expect_rows("SELECT id, EndDate FROM D", "7 | NULL");
}

CASE(the_past_starts_at_the_migration)
{
    use_format_1();
    write_job(
        CUSTOMER("scd='2'", "") "<table name='Visits' mode='append' changed='add'><files path='visits.csv'/></table>");
    write_file("visits.csv", "page\nhome\n");
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,York\n");
    use_todays_format();
    expect_rows_at(2, "SELECT city FROM Customer", "Leeds\nYork");
    starload(1, "query job.xml 'SELECT * FROM Customer' --run 1");
    expect_message("as of run 2 at the earliest");
    write_file("visits.csv", "page\ncart\n");
    snapshot(3, "ann,Hull\n");
    expect_rows_at(2, "SELECT page FROM Visits", "home");
    starload(1, "undo job.xml 2 --cascade");
    expect_message("did not keep a past | from run 3");
    starload(0, "undo job.xml");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-02\nann | York | 2024-01-02 | NULL");
    expect_rows("SELECT page FROM Visits", "home");
}

CASE(snapshots_are_known_from_the_run_log)
{
    use_format_1();
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(3, "ann,Leeds\n");
    snapshot(5, "ann,York\n");
    use_todays_format();
    starload(0, "dim snapshots job.xml Customer --json");
    expect_printed_rows("as_of, run", "2024-01-01 | 1\n2024-01-03 | 2\n2024-01-05 | 3");
    customers("ann,Hull\n");
    load_with(2, "--backfill");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-02\nann | Hull | 2024-01-02 | 2024-01-03\n"
                          "ann | Leeds | 2024-01-03 | 2024-01-05\nann | York | 2024-01-05 | NULL");
}

CASE(under_first_start_only_the_latest_snapshot_can_be_rewritten)
{
    use_format_1();
    write_job(CUSTOMER("scd='2' first-start='1900-01-01'", "") SALES("", ""));
    sales(1, "1,2024-01-09,bob\n");
    snapshot(1, "ann,Leeds\n");
    snapshot(3, "ann,York\nbob,Bath\ncat,Ely\n");
    use_todays_format();
    customers("ann,Hull\nbob,Rye\ncat,Diss\n");
    starload(1, "run job.xml --as-of 2024-01-02 --backfill");
    expect_message("cannot be rewritten before 2024-01-03");
    starload(1, "dim retract job.xml Customer 2024-01-01");
    load(3);
    expect_rows(VERSIONS, "ann | Leeds | 1900-01-01 | 2024-01-03\nann | Hull | 2024-01-03 | NULL\n"
                          "bob | Rye | 1900-01-01 | NULL\ncat | Diss | 1900-01-01 | NULL");
}

CASE(the_snapshots_of_dated_files_are_known_from_the_ledger)
{
    restore_format_1();
    starload(0, "dim snapshots job.xml Customer --json");
    const char *before = printed_table();
    expect_printed_rows("as_of", "2024-01-01\n2024-01-02");
    load(3);
    starload(0, "dim snapshots job.xml Customer --json");
    expect_same_rows(printed_table(), before);
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
