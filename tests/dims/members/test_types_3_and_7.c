/* Previous values, durable keys and labels. */
#include "tests/support/feed.h"

#define PRIOR "<column name='prior' previous='city'/>"
#define PRIORS "SELECT id, city, prior FROM Customer"
#define MEMBER "<lookup name='CustomerId' dimension='Customer' from='id' durable='true'/>"

CASE(type_1_takes_a_correction_back_out_of_the_previous_value)
{
    write_job(CUSTOMER("scd='1' missing='close'", PRIOR));
    snapshot(1, "ann,Leads\nbob,York\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    expect_rows(PRIORS, "ann | Leeds | NULL\nbob | York | NULL");
    snapshot(2, "ann,Hull\n");
    snapshot(3, "ann,Elly\nbob,\n");
    snapshot(3, "ann,Ely\nbob,\n");
    expect_rows(PRIORS, "ann | Ely | Hull\nbob | NULL | York");
    snapshot(3, "ann,Hull\nbob,York\n");
    expect_rows(PRIORS, "ann | Hull | Leeds\nbob | York | NULL");
    verify();
}

CASE(type_1_follows_late_events_also_in_a_column_that_is_added_later)
{
    write_job(CUSTOMER_FEED("scd='1'", "", ""));
    deliver(1, "ann,Leeds,2024-01-01,U\nann,Ely,2024-01-05,U\nann,Ely,2024-01-06,U\n");
    write_job(CUSTOMER_FEED("scd='1'", "", PRIOR));
    load(21);
    expect_rows(PRIORS, "ann | Ely | Leeds");
    deliver(2, "ann,Hull,2024-01-03,U\nann,,2024-01-04,D\n");
    expect_rows(PRIORS, "ann | Ely | Hull");
}

CASE(type_1_keeps_what_it_took_over_until_an_event_changes_the_column)
{
    write_file("old.csv", "id,city,prior\nann,Hull,Leeds\nbob,York,Bath\n");
    write_job(CUSTOMER_FEED("scd='1'", "", PRIOR "<initial><files path='old.csv'/></initial>"));
    deliver(1, "ann,Hull,2024-01-01,U\nbob,Ely,2024-01-01,U\n");
    expect_rows(PRIORS, "ann | Hull | Leeds\nbob | Ely | York");
}

CASE(type_2_fills_all_versions_and_follows_a_wider_type_a_rename_and_an_erasure)
{
    write_job(CUSTOMER("scd='2'", "<column name='n' from='city' type='integer' personal='true'/>"));
    snapshot(1, "ann,1\nbob,1\n");
    snapshot(2, "ann,2\nbob,3\n");
    write_job(CUSTOMER("scd='2'", "<column name='n' from='city' type='integer'/><column name='prior' previous='n'/>"));
    load(3);
    expect_rows(PRIORS, "ann | 1 | NULL\nann | 2 | 1\nbob | 1 | NULL\nbob | 3 | 1");
    write_job(CUSTOMER("scd='2'",
                       "<column name='m' was='n' from='city' personal='true'/><column name='prior' previous='m'/>"));
    customers("ann,x\nbob,3\n");
    load_with(4, "--migrate");
    starload(0, "erase job.xml Customer bob --force");
    expect_rows(PRIORS, "ann | 1 | NULL\nann | 2 | 1\nann | x | 2\nbob | 1 | NULL\nbob | 3 | NULL");
    expect_rows_at(4, "SELECT DISTINCT prior FROM Customer WHERE id = 'bob'", "NULL");
    verify();
}

CASE(a_durable_key_outlives_the_version_that_gave_it)
{
    write_job(CUSTOMER_FEED("scd='2' durable='CustomerId'", "",
                            "") "<fact name='Sales'><files path='sales*.csv'/><key name='sale'/>" MEMBER "</fact>");
    sales(1, "1,,ann\n2,,\n");
    deliver(1, "ann,Leeds,2024-01-01,U\nann,Hull,2024-01-02,U\n");
    deliver(2, "ann,,2024-01-01,D\n");
    expect_rows("SELECT CustomerKey, CustomerId FROM Customer", "2 | 1\n-1 | -1");
    deliver(3, "ann,,2024-01-02,D\n");
    starload(0, "dim late job.xml Customer --json");
    expect_printed_rows("id, facts", "ann | 1");
    deliver(4, "ann,Ely,2023-01-01,U\nann,Rye,2023-06-01,U\n");
    expect_rows("SELECT sale, city FROM Sales JOIN Customer USING (CustomerId)", "1 | Ely\n1 | Rye\n2 | NULL");
}

CASE(a_migration_adds_the_durable_key_and_keeps_it_while_it_is_held)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, "1,2024-01-02,bob\n2,2024-01-02,\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    snapshot(2, "ann,Leeds\nbob,Hull\n");
    write_job(CUSTOMER("scd='2' durable='CustomerId'", "") SALES("", MEMBER));
    load_fails(3, "durable | --migrate");
    starload(1, "run job.xml Sales");
    expect_message("Customer has no durable key yet");
    load_with(3, "--migrate");
    expect_rows("SELECT CustomerKey, CustomerId FROM Customer", "1 | 1\n2 | 2\n3 | 2\n-1 | -1");
    expect_rows("SELECT sale, CustomerKey, CustomerId FROM Sales", "1 | 3 | 2\n2 | -1 | -1");
    verify();
    write_job(CUSTOMER("scd='2'", ""));
    starload(1, "run job.xml --migrate");
    expect_message("CustomerId of Sales holds the durable keys");
}

CASE(old_durable_keys_are_kept_if_they_are_such)
{
    write_job(CUSTOMER("scd='2' durable='CustomerId'",
                       "<initial surrogate='sk' start='since' end='until'><files path='old.csv'/></initial>")
                  SALES("", MEMBER "<initial><files path='old_sales.csv'/></initial>"));
    write_file("old_sales.csv", "sale,sold,CustomerKey,CustomerId\n1,2023-01-05,1,50\n");
    customers("ann,Hull\nbob,York\n");
    write_file("old.csv",
               "sk,id,city,since,until,CustomerId\n1,ann,Leeds,2023-01-01,2023-02-01,50\n2,ann,Hull,2023-02-01,,51\n");
    load_fails(1, "CustomerId of the old table is no durable key | 50");
    edit_file("old.csv", "51", "50");
    load(1);
    expect_rows("SELECT id, CustomerKey, CustomerId FROM Customer", "ann | 1 | 50\nann | 2 | 50\nbob | 51 | 51");
    expect_rows("SELECT CustomerKey, CustomerId FROM Sales", "1 | 50");
    verify();
}

static void label_and_relabel(const char *scd)
{
    const char *const shown = "SELECT sale, town, n FROM Sales JOIN Customer USING (CustomerKey)";
    write_job(
        text(CUSTOMER("scd='%s'",
                      "<column name='town' from='city'/><column name='n' type='integer' optional='true' unknown='0'/>")
                 SALES("", ""),
             scd));
    sales(1, "1,2024-01-01,ann\n2,2024-01-01,bob\n3,2024-01-01,\n");
    snapshot(1, "ann,\n");
    expect_rows(shown, "1 | NULL | NULL\n2 | NULL | 0\n3 | NULL | 0\n");
    edit_file("job.xml", "name='town'", "name='town' unknown=\"It's {not} known\"");
    edit_file("job.xml", "unknown='0'", "");
    load(2);
    expect_rows(shown, "1 | NULL | NULL\n2 | It's {not} known | NULL\n3 | It's {not} known | NULL\n");
    verify();
    snapshot(3, "ann,\nbob,\n");
    expect_rows(shown, "1 | NULL | NULL\n2 | NULL | NULL\n3 | It's {not} known | NULL\n");
    verify();
}

CASE(only_the_unknown_and_late_members_show_labels_in_type_1)
{
    label_and_relabel("1");
}

CASE(and_in_type_2)
{
    label_and_relabel("2");
}

CASE(a_label_is_no_previous_value_and_comes_back_when_the_member_is_late_again)
{
    write_job(
        CUSTOMER_FEED("scd='1'", "",
                      "<column name='town' from='city' unknown='?'/><column name='prior' previous='town' unknown='-'/>")
            SALES("", ""));
    sales(1, "1,2024-01-01,ann\n");
    load(1);
    deliver(1, "ann,Leeds,2024-01-01,U\n");
    expect_rows("SELECT town, prior FROM Customer", "Leeds | NULL");
    deliver(2, "ann,,2024-01-01,D\n");
    expect_rows("SELECT town, prior FROM Customer", "? | -");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
