/* Loads of more than a batch of rows, which take other paths than small ones. */
#include "tests/support/by_hand.h"
#include "tests/support/star.h"

#define SALES_SUMS "SELECT count(*), count(DISTINCT sale), min(sale), max(sale) FROM Sales"

static void begin(const char *job)
{
    skip_on_trino();
    case_setenv("STARLOAD_SHORTCUTS", NULL);
    write_job(job);
    customers("ann,Leeds\nbob,York\n");
}

/* Odd sales are Ann's. */
static const char *sales_between(int first, int last)
{
    GString *rows = g_string_new(NULL);
    for (int sale = first; sale <= last; sale++)
        g_string_append_printf(rows, "%d,2024-01-01,%s\n", sale, sale % 2 ? "ann" : "bob");
    return case_own(g_string_free(rows, FALSE), g_free);
}

CASE(a_row_out_of_order_at_the_end_repeats_no_bad_row_and_loses_no_good_one)
{
    begin(CUSTOMER("scd='2'", "") SALES("max-rejects='2'", ""));
    sales(1, text("x,2024-01-01,ann\n%s9001,never,bob\n%s1,2024-01-01,ann\n", sales_between(2, 9000),
                  sales_between(9002, 30000)));
    load(1);
    expect_step("Sales", "read=30001 inserted=29999 rejected=2");
    expect_rows(SALES_SUMS, "29999 | 29999 | 1 | 30000");
    expect_rows("SELECT count(*) FROM starload_rejects", "2");
}

CASE(an_aggregate_sees_new_rows_whether_they_are_few_or_most_of_the_table)
{
    begin(CUSTOMER("scd='2'", "") SALES("", "") SALES_BY_CITY);
    sales(1, sales_between(1, 10));
    load(1);
    sales(2, sales_between(11, 60000));
    load(2);
    expect_rows("SELECT city, sales FROM ByCity", "Leeds | 30000\nYork | 30000");
    sales(3, text("%s60001,2024-01-01,ann\n", sales_between(60002, 70000)));
    load(3);
    expect_rows("SELECT city, sales FROM ByCity", "Leeds | 35000\nYork | 35000");
    verify();
}

#define RAW "<table name='Raw'><files path='sales*.csv'/><column name='sale' type='integer'/></table>\n"
#define COPIED(attributes, sql)                                                                                        \
    "<fact name='Sales' " attributes "><sql>" sql "</sql><key name='sale' type='integer'/></fact>\n"

CASE(a_query_of_several_parts_is_read_to_its_end)
{
    begin(RAW COPIED("missing='delete'", "SELECT sale FROM Raw UNION ALL SELECT sale + 100000 FROM Raw"));
    sales(1, sales_between(1, 20000));
    load(1);
    sales(1, sales_between(3, 20001));
    load(2);
    expect_step("Sales", "read=39998 inserted=2 deleted=4");
    expect_rows(SALES_SUMS, "39998 | 39998 | 3 | 120001");
}

CASE(a_query_of_the_steps_own_table_does_not_see_the_rows_that_it_brings)
{
    begin(RAW COPIED("", "SELECT sale FROM Raw"));
    sales(1, sales_between(1, 20000));
    load(1);
    write_job(RAW COPIED("", "SELECT sale + 20000 AS sale FROM Sales WHERE sale &lt; 50000"));
    load(2);
    expect_rows(SALES_SUMS, "40000 | 40000 | 1 | 40000");
}

CASE(a_users_trigger_keeps_its_own_rule_for_conflicts)
{
    skip_unless_sqlite();
    begin(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, sales_between(1, 2));
    load(1);
    by_hand("CREATE TABLE Latest (buyer PRIMARY KEY, sale);"
            "CREATE TRIGGER note AFTER INSERT ON Sales"
            " BEGIN INSERT OR REPLACE INTO Latest VALUES (new.CustomerKey, new.sale); END");
    sales(2, sales_between(3, 20000));
    load(2);
    expect_rows("SELECT buyer, sale FROM Latest", "1 | 19999\n2 | 20000");
}

CASE(a_users_statistics_stay_as_they_are)
{
    skip_unless_sqlite();
    begin(CUSTOMER("scd='2'", ""));
    load(1);
    by_hand("ANALYZE");
    const char *before = rows_of("SELECT * FROM sqlite_stat1");
    snapshot(2, "ann,Hull\nbob,York\n");
    expect_step("Customer", "inserted=1 expired=1");
    expect_rows("SELECT * FROM sqlite_stat1", before);
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
