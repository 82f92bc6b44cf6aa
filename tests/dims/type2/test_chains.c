/* Type 2 dimensions that look up others, and the keys behind a fact's lookups. tests/jobs/ has the orders of arrival.
 */
#include "tests/support/accounts.h"
#include "tests/support/by_hand.h"

#define STAR CUSTOMER_FEED("scd='2'", "", "") ACCOUNT("", OWNER) TRADE("", TRADER)

/* ann moves on the 5th, between the two trades of her account. */
static void first_night(const char *steps)
{
    write_job(steps);
    events(1, "ann,Leeds,2024-01-01,U\nann,Hull,2024-01-05,U\nbob,York,2024-01-01,U\n");
    write_file("accounts.csv", "no,kind,id,other\nx,cash,ann,bob\ny,cash,bob,ann\n");
    write_file("trades1.csv", "n,no,traded\n1,x,2024-01-03\n2,x,2024-01-06\n");
    load(2);
}

static void expect_the_cut(void)
{
    expect_rows(OWNERS, "x | cash | Leeds | 2024-01-02 | 2024-01-05\n"
                        "x | cash | Hull  | 2024-01-05 | NULL\n"
                        "y | cash | York  | 2024-01-02 | NULL\n");
    expect_rows(TRADERS, "1 | Leeds\n2 | Hull");
    verify();
}

CASE(a_cut_comes_and_goes_in_the_other_dimensions_commit_whichever_job_that_is)
{
    first_night(STAR);
    expect_the_cut();
    write_job_as("customers.xml", CUSTOMER_FEED("scd='2'", "", ""));
    events(2, "ann,Leeds,2024-01-05,U\nbob,Ely,2024-01-04,U\n");
    starload(0, "run customers.xml --json");
    expect_step("Customer", "inserted=1 deleted=1 repointed=1");
    expect_output("Account gains 1 version and loses 1, as it follows Customer");
    expect_rows(OWNERS, "x | cash | Leeds | 2024-01-02 | NULL\n"
                        "y | cash | York  | 2024-01-02 | 2024-01-04\n"
                        "y | cash | Ely   | 2024-01-04 | NULL\n");
    expect_rows(TRADERS, "1 | Leeds\n2 | Leeds");
    verify();
    starload(0, "undo customers.xml");
    expect_the_cut();
}

CASE(a_late_event_writes_only_that_customers_accounts)
{
    first_night(STAR);
    events(2, "bob,Ely,2024-01-03,U\n");
    load(3);
    expect_step("Account", "inserted=0 updated=0 expired=0");
    expect_rows("SELECT DISTINCT no FROM Account WHERE RunId = 2", "y");
    expect_rows("SELECT DISTINCT RunId FROM Trade", "1");
}

CASE(a_member_with_a_later_cut_goes_missing_once_and_a_cut_is_no_change)
{
    first_night(CUSTOMER_FEED("scd='2'", "", "") ACCOUNT("missing='close' max-missing='1' max-changed='0'", OWNER));
    events(2, "bob,Ely,2024-01-03,U\n");
    write_file("accounts.csv", "no,kind,id\ny,cash,bob\n");
    load(4);
    expect_rows(OWNERS, "x | cash | Leeds | 2024-01-02 | 2024-01-04\n"
                        "y | cash | York  | 2024-01-02 | 2024-01-03\n"
                        "y | cash | Ely   | 2024-01-03 | NULL\n");
    verify();
}

CASE(two_roles_of_one_dimension_both_cut)
{
    first_night(CUSTOMER_FEED("scd='2'", "", "")
                    ACCOUNT("", OWNER "<lookup name='OtherKey' dimension='Customer' from='other'/>"));
    events(2, "bob,Ely,2024-01-07,U\n");
    load(3);
    expect_rows("SELECT a.StartDate, c.city, o.city FROM Account a JOIN Customer c ON c.CustomerKey = a.CustomerKey "
                "JOIN Customer o ON o.CustomerKey = a.OtherKey WHERE no = 'x'",
                "2024-01-02 | Leeds | York\n2024-01-05 | Hull | York\n2024-01-07 | Hull | Ely\n");
    verify();
}

CASE(both_can_be_added_to_loaded_tables_and_the_cuts_go_with_the_lookup)
{
    first_night(CUSTOMER_FEED("scd='2'", "", "") ACCOUNT("", "") TRADE("", ""));
    write_job(STAR);
    starload(1, "run job.xml Trade");
    expect_message("goes through CustomerKey of Account | run that step first");
    remove_file("trades1.csv");
    load(3);
    expect_the_cut();

    write_job(CUSTOMER_FEED("scd='2'", "", "") ACCOUNT("", "") TRADE("", ""));
    load_fails(4, "has cut versions | --migrate");
    load_with(4, "--migrate");
    expect_rows("SELECT n, StartDate, EndDate FROM Account LEFT JOIN Trade USING (AccountKey)",
                "1 | 2024-01-02 | NULL\n2 | 2024-01-02 | NULL\nNULL | 2024-01-02 | NULL\n");
    verify();
    write_job(STAR);
    load_fails(5, "from removed to in use");
}

CASE(an_outrigger_becomes_a_chain_when_its_dimension_gains_versions)
{
    first_night(CUSTOMER_FEED("scd='1'", "", "") ACCOUNT("", OWNER) TRADE("", TRADER));
    write_job(STAR);
    load_with(3, "Customer --migrate");
    expect_the_cut();
}

CASE(a_cut_does_not_become_an_event_when_the_source_turns_into_a_feed)
{
    first_night(STAR);
    write_job(CUSTOMER_FEED("scd='2'", "", "") ACCOUNT("", OWNER "<changes at='stamp'/>") TRADE("", TRADER));
    write_file("accounts.csv", "no,kind,id,stamp\nx,margin,ann,2024-01-04\n");
    load(6);
    expect_rows(OWNERS " WHERE no = 'x'", "x | cash   | Leeds | 2024-01-02 | 2024-01-04\n"
                                          "x | margin | Leeds | 2024-01-04 | 2024-01-05\n"
                                          "x | margin | Hull  | 2024-01-05 | NULL\n");
    verify();
}

CASE(a_new_column_fills_all_the_parts_of_the_current_version)
{
    first_night(STAR);
    write_job(CUSTOMER_FEED("scd='2'", "", "") ACCOUNT("", OWNER "<column name='other'/>") TRADE("", TRADER));
    load(6);
    expect_rows("SELECT no, other, StartDate FROM Account",
                "x | bob | 2024-01-02\nx | bob | 2024-01-05\ny | ann | 2024-01-02\n");
    verify();
}

CASE(old_accounts_that_never_followed_their_customers_are_cut_as_they_are_taken_over)
{
    write_file("old_customers.csv",
               "sk,id,city,since,until\n7,ann,Leeds,2024-01-01,2024-01-05\n8,ann,Hull,2024-01-05,\n"
               "9,bob,York,2024-01-01,\n");
    write_file("old_accounts.csv",
               "sk,no,kind,CustomerKey,since,until\n20,x,cash,8,2024-01-02,\n21,y,cash,9,2024-01-02,\n");
    write_file("old_trades.csv", "n,traded,AccountKey\n1,2024-01-03,20\n2,2024-01-06,20\n");
    write_file("accounts.csv", "no,kind,id\nx,cash,ann\ny,cash,bob\n");
#define OLD(name) "<initial surrogate='sk' start='since' end='until'><files path='old_" name ".csv'/></initial>"
    write_job(CUSTOMER_FEED("scd='2'", "", OLD("customers")) ACCOUNT("", OWNER OLD("accounts"))
                  TRADE("", TRADER "<initial><files path='old_trades.csv'/></initial>"));
    load(9);
    expect_step("Trade", "inserted=2 repointed=1");
    expect_the_cut();
    expect_rows("SELECT n, AccountKey, CustomerKey FROM Trade", "1 | 20 | 7\n2 | 22 | 8");
}

#define TOWN "<dimension name='Town' scd='1'><key name='city'/></dimension>"
#define HOME(attributes) "<lookup name='TownKey' dimension='Town' from='city' " attributes "/>"
#define HOMES "SELECT sale, city FROM Sales JOIN Town USING (TownKey)"

static void follow_an_overwrite(const char *customer)
{
    write_job(text(
        "%s%s", customer,
        TOWN SALES(
            "",
            "<lookup name='TownKey' through='CustomerKey.TownKey'/>") "<aggregate name='ByTown' from='Sales'><group "
                                                                      "name='city' from='TownKey.city'/><measure "
                                                                      "name='n' function='count'/></aggregate>"));
    sales(1, "1,2024-01-01,ann\n2,2024-01-01,bob\n3,2024-01-01,\n");
    snapshot(1, "ann,Leeds\n");
    expect_rows(HOMES, "1 | Leeds\n2 | NULL\n3 | NULL\n");
    snapshot(2, "ann,Hull\nbob,York\n");
    expect_step("Customer", "repointed=2");
    expect_rows(HOMES, "1 | Hull\n2 | York\n3 | NULL\n");
    expect_rows("SELECT city, n FROM ByTown", "Hull | 1\nYork | 1\nNULL | 1\n");
    verify();
}

CASE(a_key_follows_an_overwrite_in_type_1)
{
    follow_an_overwrite(CUSTOMER("scd='1'", HOME("")));
}

CASE(and_in_type_2)
{
    follow_an_overwrite(CUSTOMER("scd='2'", HOME("history='overwrite'")));
}

CASE(a_copy_has_the_cuts_and_can_take_them_back)
{
    first_night(CUSTOMER_FEED("scd='2' current-view='Latest'", "", "") ACCOUNT("", OWNER)
                    TRADE("", "<lookup name='CustomerKey' through='AccountKey.CustomerKey' foreign-key='true'/>"));
    starload(0, "copy job.xml --to sqlite:copy.db");
    events(2, "ann,Leeds,2024-01-05,U\n");
    starload(0, "run job.xml Customer --warehouse sqlite:copy.db");
    starload(0, "verify job.xml --warehouse sqlite:copy.db");
    starload(0, "query job.xml 'SELECT no, StartDate FROM Account' --json --warehouse sqlite:copy.db");
    expect_printed_rows("no, StartDate", "x | 2024-01-02\ny | 2024-01-02");
}

CASE(a_path_outlives_renames)
{
    first_night(STAR);
    write_job(CUSTOMER_FEED("scd='2'", "", "") "<dimension name='Book' was='Account' surrogate='AccountKey' "
                                               "scd='2'><files path='accounts.csv'/><key name='no'/>"
                                               "<column name='kind'/><lookup name='OwnerKey' was='CustomerKey' "
                                               "dimension='Customer' from='id'/></dimension>");
    load(3);
    deliver(2, "ann,Ely,2024-01-06,U\n");
    expect_rows(TRADERS, "1 | Leeds\n2 | Ely");
}

CASE(a_column_that_comes_back_has_its_value_in_the_parts_that_were_cut_meanwhile)
{
    const char *const with_column = CUSTOMER_FEED("scd='2'", "", "") ACCOUNT("", OWNER "<column name='other'/>");
    first_night(with_column);
    write_job(CUSTOMER_FEED("scd='2'", "", "") ACCOUNT("", OWNER));
    load(3);
    events(2, "bob,Ely,2024-01-04,U\n");
    load(4);
    write_job(with_column);
    write_file("accounts.csv", "no,kind,id,other\ny,cash,bob,\n");
    load(6);
    expect_rows("SELECT other, StartDate FROM Account WHERE no = 'y'",
                "ann | 2024-01-02\nann | 2024-01-04\nNULL | 2024-01-06\n");
    verify();
}

CASE(a_link_of_the_chain_that_is_gone_is_named)
{
    first_night(CUSTOMER_FEED("scd='2'", "", "") "<dimension name='Kind' scd='2'><files path='accounts.csv'/><key "
                                                 "name='kind'/></dimension>" ACCOUNT(
                                                     "", OWNER "<lookup name='KindKey' dimension='Kind'/>"));
    by_hand("DROP TABLE Kind");
    events(2, "bob,Ely,2024-01-04,U\n");
    starload(1, "run job.xml Customer");
    expect_message("Account looks up Kind, which is gone");
}

CASE(two_jobs_cannot_make_a_cycle)
{
    first_night(STAR);
    write_job(CUSTOMER_FEED("scd='2'", "", "<lookup name='AccountKey' dimension='Account' from='id'/>")
                  ACCOUNT("", ""));
    starload(1, "run job.xml Customer");
    expect_message("in a cycle | load Account without its lookup first");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
