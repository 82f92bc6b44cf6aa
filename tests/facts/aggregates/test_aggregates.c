/* Aggregates, and their refresh after each kind of change. */
#include "tests/support/by_hand.h"
#include "tests/support/feed.h"

#define STAR(dimension)                                                                                                \
    dimension "<fact name='Sales' at='sold'><files path='sales*.csv'/><changes at='stamp' op='op' delete='D'/>"        \
              "<key name='sale' type='integer'/><column name='sold' type='timestamp'/><column name='shop'/>"           \
              "<column name='amount' type='decimal(15,2)'/>"                                                           \
              "<lookup name='CustomerKey' dimension='Customer' from='id'/></fact>\n"
#define TYPE_2 CUSTOMER_FEED("scd='2'", "", "")
#define SUMMARY(attributes, children) "<aggregate name='Summary' from='Sales' " attributes ">" children "</aggregate>\n"
#define BY_SHOP "<group name='place' from='shop'/>"
#define BY_CITY "<group name='place' from='CustomerKey.city'/>"
#define TOTALS                                                                                                         \
    "<measure name='n' function='count'/><measure name='total' function='sum' of='amount'/>"                           \
    "<measure name='low' function='min' of='amount'/><measure name='high' function='max' of='amount'/>"
#define SUMMED "SELECT place, n, total, low, high FROM Summary"

/* Rows of sale,sold,id,shop,amount,op. Each file's events are later than the last one's. */
static void write_sales(int number, const char *rows)
{
    GString *file = g_string_new(rows);
    g_string_replace(file, "\n", text(",2024-02-%02d\n", number), 0);
    write_file(text("sales%02d.csv", number), text("sale,sold,id,shop,amount,op,stamp\n%s", file->str));
    g_string_free(file, TRUE);
}

static void sell(int number, const char *rows)
{
    write_sales(number, rows);
    load(20 + number);
    verify();
}

static void start(const char *job)
{
    write_job(job);
    events(1, "ann,Leeds,2024-01-01,I\nbob,York,2024-01-01,I\n");
    sell(1, "1,2024-01-02,ann,web,1.10,I\n2,2024-01-06,ann,web,2.20,I\n3,2024-01-06,bob,mall,5,I\n");
}

static void expect_written(const char *places)
{
    expect_rows(text("SELECT place FROM Summary WHERE RunId = %s", reported_run()), places);
}

CASE(every_function_passes_over_nulls)
{
    start(STAR(TYPE_2) SUMMARY("", BY_SHOP TOTALS "<measure name='priced' function='count' of='amount'/>"
                                                  "<measure name='prices' function='count-distinct' of='amount'/>"
                                                  "<measure name='mean' function='avg' of='amount'/>"));
    sell(2, "4,2024-01-06,bob,mall,5,I\n5,2024-01-06,bob,mall,,I\n6,2024-01-06,bob,van,,I\n"
            "7,2024-01-06,bob,mall,5.01,I\n");
    expect_rows("SELECT place, n, total, low, high, priced, prices, CAST(round(mean * 10000) AS bigint) FROM Summary",
                "web  | 2 | 3.3   | 1.1  | 2.2  | 2 | 2 | 16500\n"
                "mall | 4 | 15.01 | 5    | 5.01 | 3 | 2 | 50033\n"
                "van  | 1 | NULL  | NULL | NULL | 0 | 0 | NULL\n");
}

CASE(inserts_write_only_their_groups)
{
    start(STAR(TYPE_2) SUMMARY("", BY_SHOP TOTALS));
    sell(2, "4,2024-01-07,bob,web,0.5,I\n5,2024-01-07,bob,van,9,I\n");
    expect_step("Summary", "inserted=1 updated=1 deleted=0");
    expect_written("web\nvan");
    expect_rows(SUMMED, "web | 3 | 3.8 | 0.5 | 2.2\nmall | 1 | 5 | 5 | 5\nvan | 1 | 9 | 9 | 9");
    load(23);
    expect_step("Summary", "inserted=0 updated=0 deleted=0");
    expect_written("");
}

CASE(a_correction_takes_back_an_extreme_and_moves_between_groups)
{
    start(STAR(TYPE_2) SUMMARY("", BY_SHOP TOTALS));
    sell(2, "2,2024-01-06,ann,web,1.5,U\n");
    expect_rows(SUMMED, "web | 2 | 2.6 | 1.1 | 1.5\nmall | 1 | 5 | 5 | 5");
    sell(3, "1,2024-01-02,ann,mall,1.1,U\n");
    expect_rows(SUMMED, "web | 1 | 1.5 | 1.5 | 1.5\nmall | 2 | 6.1 | 1.1 | 5");
}

CASE(a_change_that_leaves_the_measures_alone_writes_nothing)
{
    start(STAR(TYPE_2) SUMMARY("", BY_SHOP TOTALS));
    sell(2, "1,2024-01-03,bob,web,1.1,U\n");
    expect_step("Sales", "updated=1");
    expect_written("");
}

CASE(a_sum_is_null_again_when_its_last_value_goes)
{
    start(STAR(TYPE_2) SUMMARY("", BY_SHOP "<measure name='total' function='sum' of='amount'/>"));
    sell(2, "3,2024-01-06,bob,mall,,U\n2,2024-01-06,ann,web,-1.1,U\n");
    expect_rows("SELECT place, total FROM Summary", "web | 0\nmall | NULL");
}

CASE(deletes_remove_an_emptied_group)
{
    start(STAR(TYPE_2) SUMMARY("", BY_SHOP TOTALS));
    sell(2, "1,,,,,D\n3,,,,,D\n");
    expect_step("Summary", "updated=1 deleted=1");
    expect_rows(SUMMED, "web | 1 | 2.2 | 2.2 | 2.2");
}

CASE(repointed_facts_change_groups)
{
    start(STAR(TYPE_2) SUMMARY("", BY_CITY TOTALS));
    deliver(2, "ann,Hull,2024-01-05,U\n");
    expect_written("Leeds\nHull");
    expect_rows(SUMMED, "Leeds | 1 | 1.1 | 1.1 | 1.1\nHull | 1 | 2.2 | 2.2 | 2.2\nYork | 1 | 5 | 5 | 5");
    deliver(3, "ann,Leeds,2024-01-05,U\n");
    expect_rows(SUMMED, "Leeds | 2 | 3.3 | 1.1 | 2.2\nYork | 1 | 5 | 5 | 5");
}

CASE(an_overwritten_attribute_changes_groups)
{
    start(STAR(CUSTOMER_FEED("scd='1'", "", "")) SUMMARY("", BY_CITY TOTALS));
    deliver(2, "ann,Hull,2024-01-05,U\n");
    expect_written("Hull");
    expect_rows(SUMMED, "Hull | 2 | 3.3 | 1.1 | 2.2\nYork | 1 | 5 | 5 | 5");
}

CASE(null_is_a_group_that_late_members_leave)
{
    start(STAR(TYPE_2) SUMMARY("", BY_CITY TOTALS));
    sell(2, "4,2024-01-02,,web,1,I\n5,2024-01-02,cat,web,2,I\n");
    expect_rows(SUMMED, "Leeds | 2 | 3.3 | 1.1 | 2.2\nYork | 1 | 5 | 5 | 5\nNULL | 2 | 3 | 1 | 2");
    deliver(3, "cat,York,2024-01-01,I\n");
    expect_rows(SUMMED, "Leeds | 2 | 3.3 | 1.1 | 2.2\nYork | 2 | 7 | 2 | 5\nNULL | 1 | 1 | 1 | 1");
}

CASE(null_and_the_empty_text_are_different_groups)
{
    start(STAR(TYPE_2) SUMMARY("", BY_SHOP "<group name='city' from='CustomerKey.city'/>" TOTALS));
    sell(2, "1,2024-01-02,,,1,U\n2,2024-01-02,,\"\",2,U\n3,2024-01-02,bob,,3,U\n");
    sell(3, "4,2024-01-02,,,4,I\n");
    expect_rows("SELECT place, city, total FROM Summary", "NULL | NULL | 5\n'' | NULL | 2\nNULL | York | 3");
}

CASE(a_refresh_catches_up_on_any_number_of_runs)
{
    start(STAR(TYPE_2) SUMMARY("", BY_CITY TOTALS));
    events(2, "ann,Hull,2024-01-05,U\n");
    for (int run = 2; run < 16; run++) {
        write_sales(run, text("3,2024-01-06,%s,mall,%d,U\n", run % 2 ? "ann" : "bob", run));
        load_with(22, "Customer Sales");
    }
    starload(0, "verify job.xml");
    expect_output("Summary|stale");
    load_with(23, "Summary");
    expect_rows(SUMMED, "Leeds | 1 | 1.1 | 1.1 | 1.1\nHull | 2 | 17.2 | 2.2 | 15");
    starload(0, "verify job.xml");
    expect_unsaid("stale");
}

CASE(one_refresh_leaves_the_changes_that_another_aggregate_needs)
{
    start(STAR(TYPE_2) SUMMARY("", BY_CITY TOTALS) "<aggregate name='Shops' from='Sales'>" BY_SHOP TOTALS
                                                   "</aggregate>");
    write_sales(2, "1,,,,,D\n");
    load_with(22, "Sales Shops");
    write_sales(3, "4,2024-01-02,bob,web,7,I\n");
    load_with(23, "Sales Shops");
    load(24);
    expect_rows(SUMMED, "Leeds | 1 | 2.2 | 2.2 | 2.2\nYork | 2 | 12 | 5 | 7");
    verify();
}

CASE(columns_may_be_added_to_its_tables_while_it_is_stale)
{
    start(STAR(TYPE_2) SUMMARY("", BY_CITY TOTALS));
    events(2, "ann,Hull,2024-01-05,U\n");
    load_with(22, "Customer");
    write_job(STAR(CUSTOMER_FEED("scd='2'", "", "<column name='tier'/>")) SUMMARY("", BY_CITY TOTALS));
    deliver_with(3, ",tier", "bob,Ely,2024-01-05,U,gold\n");
    expect_rows("SELECT place, total FROM Summary", "Leeds | 1.1\nHull | 2.2\nEly | 5");
}

CASE(a_plain_table_is_summed_in_each_mode)
{
    const char *const modes[] = {"replace", "append", "merge"}, *const totals[] = {"5", "6", "5"};
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        write_job(text("<table name='T%zu' mode='%s'><files path='%s*.csv'/>%s<column name='amount' type='integer'/>"
                       "<column name='shop'/></table><aggregate name='Sum%zu' from='T%zu'>" BY_SHOP TOTALS
                       "</aggregate>",
                       i, modes[i], modes[i], g_str_equal(modes[i], "merge") ? "<key name='sale'/>" : "", i, i));
        write_file(text("%s1.csv", modes[i]), "sale,shop,amount\n1,web,1\n");
        load(1);
        remove_file(text("%s1.csv", modes[i]));
        write_file(text("%s2.csv", modes[i]), "sale,shop,amount\n1,web,2\n2,web,3\n");
        load(2);
        expect_rows(text("SELECT total FROM Sum%zu", i), totals[i]);
        verify();
    }
}

CASE(a_refresh_sees_what_another_job_changed)
{
    start(STAR(TYPE_2) SUMMARY("", BY_CITY TOTALS));
    write_job_as("customers.xml", TYPE_2);
    events(2, "ann,Hull,2024-01-05,U\nbob,Ely,2024-01-01,U\n");
    starload(0, "run customers.xml");
    load_with(22, "Summary");
    expect_rows(SUMMED, "Leeds | 1 | 1.1 | 1.1 | 1.1\nHull | 1 | 2.2 | 2.2 | 2.2\nEly | 1 | 5 | 5 | 5");
}

CASE(rows_enter_and_leave_by_the_filter)
{
    start(STAR(TYPE_2) SUMMARY("where=\"amount > 2 OR shop = 'van'\"", BY_CITY TOTALS));
    expect_rows(SUMMED, "Leeds | 1 | 2.2 | 2.2 | 2.2\nYork | 1 | 5 | 5 | 5");
    sell(2, "1,2024-01-02,ann,van,1.1,U\n3,2024-01-06,bob,mall,1,U\n");
    expect_rows(SUMMED, "Leeds | 2 | 3.3 | 1.1 | 2.2");
}

CASE(a_filter_names_columns_that_a_dimension_has_too)
{
    start(STAR(TYPE_2) SUMMARY("where='CustomerKey > 0 AND RunId > 0'", BY_CITY TOTALS));
    sell(2, "1,2024-01-02,,web,1.1,U\n");
    expect_rows(SUMMED, "Leeds | 1 | 2.2 | 2.2 | 2.2\nYork | 1 | 5 | 5 | 5");
}

CASE(a_wrong_filter_fails_its_step)
{
    write_job(STAR(TYPE_2) SUMMARY("where='colour = 1'", BY_SHOP TOTALS));
    events(1, "");
    write_sales(1, "1,2024-01-02,ann,web,1,I\n");
    load_fails(21, "job.xml:5|Summary|colour");
    expect_step("Sales", "status=ok");
}

CASE(an_edited_definition_is_computed_afresh)
{
    start(STAR(TYPE_2) SUMMARY("", BY_SHOP TOTALS));
    write_job(STAR(TYPE_2) SUMMARY("where='amount > 2'", BY_SHOP TOTALS));
    load(22);
    expect_written("web");
    expect_rows(SUMMED, "web | 1 | 2.2 | 2.2 | 2.2\nmall | 1 | 5 | 5 | 5");
    write_job(STAR(TYPE_2) SUMMARY("", BY_CITY TOTALS "<measure name='shops' function='count-distinct' of='shop'/>"));
    load(23);
    expect_rows("SELECT place, total, shops FROM Summary", "Leeds | 3.3 | 1\nYork | 5 | 1");
    verify();
}

CASE(groups_may_be_added_and_removed)
{
    start(STAR(TYPE_2) SUMMARY("", BY_SHOP TOTALS));
    write_job(STAR(TYPE_2) SUMMARY("", BY_SHOP "<group name='sold'/>" TOTALS));
    load(22);
    expect_rows("SELECT place, sold, total FROM Summary",
                "web | 2024-01-02 | 1.1\nweb | 2024-01-06 | 2.2\nmall | 2024-01-06 | 5");
    write_job(STAR(TYPE_2) SUMMARY("", "<group name='sold'/>" TOTALS));
    load(23);
    expect_rows("SELECT sold, total FROM Summary", "2024-01-02 | 1.1\n2024-01-06 | 7.2");
    verify();
}

CASE(without_groups_there_is_one_row)
{
    start(STAR(TYPE_2) SUMMARY("", TOTALS));
    sell(2, "3,,,,,D\n");
    expect_rows("SELECT n, total, low, high FROM Summary", "2 | 3.3 | 1.1 | 2.2");
    sell(3, "1,,,,,D\n2,,,,,D\n");
    expect_rows("SELECT n, total, low, high FROM Summary", "0 | NULL | NULL | NULL");
    sell(4, "1,2024-01-02,ann,web,7,I\n");
    expect_rows("SELECT n, total, low, high FROM Summary", "1 | 7 | 7 | 7");
}

CASE(sums_of_decimals_are_exact)
{
    const char *cents = "";
    for (int sale = 10; sale < 310; sale++)
        cents = text("%s%d,2024-01-02,ann,van,0.07,I\n", cents, sale);
    start(STAR(TYPE_2) SUMMARY("", BY_SHOP TOTALS));
    sell(2, text("4,2024-01-02,ann,van,1000000000000.01,I\n%s", cents));
    expect_rows("SELECT total FROM Summary WHERE place = 'van'", "1000000000021.01");
    sell(3, "4,,,,,D\n");
    expect_rows("SELECT place FROM Summary WHERE total = 21 OR total = 3.3", "van\nweb");
}

CASE(extremes_of_text_and_time_are_the_same_everywhere)
{
    start(STAR(TYPE_2) SUMMARY("", "<measure name='low' function='min' of='shop'/>"
                                   "<measure name='high' function='max' of='shop'/>"
                                   "<measure name='latest' function='max' of='sold'/>"));
    sell(2, "4,2024-01-06 00:00:00.5,ann,Zoo,1,I\n5,2024-01-02,ann,aa,1,I\n");
    expect_rows("SELECT low, high, latest FROM Summary", "Zoo | web | 2024-01-06 00:00:00.5");
}

CASE(lookups_chain_through_an_outrigger)
{
    write_file("towns.csv", "town,county\nLeeds,West\nYork,North\n");
    start("<dimension name='Town' scd='1'><files path='towns.csv'/><key name='town'/><column name='county'/>"
          "</dimension>" STAR(CUSTOMER_FEED("scd='1'", "", "<lookup name='TownKey' dimension='Town' from='city'/>"))
              SUMMARY("", "<group name='place' from='CustomerKey.TownKey.county'/>" TOTALS));
    expect_rows("SELECT place, total FROM Summary", "West | 3.3\nNorth | 5");
    write_file("towns.csv", "town,county\nLeeds,East\nYork,North\n");
    load(22);
    expect_written("East");
    deliver(3, "bob,Leeds,2024-01-05,U\n");
    expect_rows("SELECT place, total FROM Summary", "East | 8.3");
}

CASE(a_calendar_gives_groups)
{
    write_job("<calendar name='Days' from='2024-01-01' to='2024-01-02'/>"
              "<fact name='Sales'><files path='sales*.csv'/><key name='sale'/>"
              "<lookup name='DayKey' dimension='Days' from='sold'/></fact>" SUMMARY(
                  "", "<group name='weekend' from='DayKey.IsWeekend'/><measure name='n' function='count'/>"));
    sell(1, "1,2024-01-02,,,,\n2,2024-01-06,,,,\n");
    sell(2, "3,2024-01-07,,,,\n");
    expect_rows("SELECT weekend, n FROM Summary", "0 | 1\n1 | 2");
}

CASE(a_dimension_is_summed_without_its_unknown_and_late_members)
{
    start(STAR(TYPE_2) "<aggregate name='Summary' from='Customer' where='EndDate IS NULL'>"
                       "<group name='city'/><measure name='n' function='count'/></aggregate>");
    sell(2, "4,2024-01-02,,web,1,I\n5,2024-01-02,cat,web,2,I\n");
    expect_rows("SELECT city, n FROM Summary", "Leeds | 1\nYork | 1");
    deliver(3, "cat,York,2024-01-01,I\nann,,2024-01-05,D\n");
    expect_rows("SELECT city, n FROM Summary", "York | 2");
}

CASE(snapshots_and_missing_rows_refresh_it_too)
{
    write_job(CUSTOMER("scd='2' missing='close'", "") SALES("missing='delete'", "") SUMMARY(
        "", BY_CITY "<measure name='n' function='count'/>") "<aggregate name='Living' from='Customer'"
                                                            " where='EndDate IS NULL'><group name='city'/>"
                                                            "<measure name='n' function='count'/></aggregate>");
    sales(1, "1,2024-01-01,ann\n2,2024-01-05,ann\n3,2024-01-05,bob\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    sales(1, "1,2024-01-01,ann\n2,2024-01-05,ann\n");
    snapshot(2, "ann,Hull\n");
    snapshot(2, "ann,Bath\n");
    expect_rows("SELECT place, n FROM Summary", "Leeds | 1\nBath | 1");
    expect_rows("SELECT city, n FROM Living", "Bath | 1");
    verify();
}

CASE(verify_names_a_wrong_group)
{
    start(STAR(TYPE_2) SUMMARY("", BY_SHOP TOTALS));
    /* A cleansing statement is the one way to write by hand that every warehouse has. */
    write_job_as("meddle.xml", "<dimension name='Meddler' scd='1'><files path='events01.csv'/><key name='id'/>"
                               "<cleanse>UPDATE Summary SET total = 99 WHERE place = 'mall'</cleanse></dimension>");
    starload(0, "run meddle.xml");
    starload(1, "verify job.xml");
    expect_output("Summary|mall");
    expect_unsaid("web");
    load_with(22, "--full");
    verify();
}

CASE(a_condition_that_reads_another_table_is_followed_and_not_called_wrong)
{
    write_job("<table name='Audited'><files path='audited.csv'/></table><table name='T' mode='append'><files "
              "path='t.csv'/></table>"
              "<aggregate name='Total' from='T' where='n IN (SELECT n FROM Audited)'><measure name='total' "
              "function='sum' of='n'/></aggregate>");
    write_file("t.csv", "n\n1\n2\n");
    write_file("audited.csv", "n\n1\n");
    load(1);
    write_file("audited.csv", "n\n2\n");
    load_with(2, "Audited");
    verify();
    load(2);
    expect_rows("SELECT total FROM Total", "2");
}

/* The group Fens is spoiled by hand, and only a whole refresh would mend it. */
CASE(only_the_groups_are_refreshed_that_a_change_behind_a_lookup_moves)
{
    case_setenv("STARLOAD_SHORTCUTS", "on");
    write_job("<dimension name='Town' scd='1'><files path='towns.csv'/><key name='city'/><column name='land'/>"
              "</dimension>\n" CUSTOMER("scd='1'", "<lookup name='TownKey' dimension='Town'/>") SALES("", "")
                  SUMMARY("", "<group name='place' from='CustomerKey.TownKey.land'/>"
                              "<measure name='n' function='count'/>"));
    write_file("towns.csv", "city,land\nLeeds,North\nHull,North\nBath,West\nEly,Fens\n");
    sales(1, "1,2024-01-01,ann\n2,2024-01-01,bob\n3,2024-01-01,cy\n4,2024-01-01,di\n5,2024-01-01,zed\n");
    snapshot(1, "ann,Leeds\nbob,Hull\ncy,Ely\ndi,Leeds\n");
    expect_rows("SELECT place, n FROM Summary", "North | 3\nFens | 1\nNULL | 1");
    by_hand("UPDATE Summary SET n = 99 WHERE place = 'Fens'");
    write_file("towns.csv", "city,land\nLeeds,North\nHull,East\nBath,West\nEly,Fens\n");
    sales(2, "2,2024-01-01,ann\n6,2024-01-01,bob\n7,2024-01-01,di\n");
    snapshot(2, "ann,Leeds\nbob,Hull\ncy,Ely\ndi,Bath\nzed,Hull\n");
    expect_rows("SELECT place, n FROM Summary", "North | 2\nEast | 2\nWest | 2\nFens | 99");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
