/* <view>, current-view and foreign-key. tests/servers/ has their grants and constraints on PostgreSQL. */
#include "tests/support/by_hand.h"
#include "tests/support/star.h"

#define VIEW(name, query) "<view name='" name "'><sql>" query "</sql></view>\n"
#define PRICED(type) CUSTOMER("scd='2' current-view='Latest'", "<column name='n' from='city' type='" type "'/>")
#define VIEWS VIEW("Top", "SELECT id, n FROM Low") VIEW("Low", "SELECT * FROM Latest")

CASE(views_wait_for_what_they_read_and_outlive_edits_that_run_without_them)
{
    write_job(VIEWS PRICED("decimal(4,1)"));
    customers("ann,1\n");
    load_with(1, "--dry-run");
    load(1);
    expect_that(g_str_equal(reported_steps(), "Customer Low Top"));
    customers("ann,12345\n");
    write_job(VIEWS PRICED("decimal(9,1)"));
    load_with(2, "Customer");
    expect_rows("SELECT * FROM Top", "ann | 12345");
    customers("ann,x\n");
    write_job(PRICED("text"));
    load_with(3, "--migrate --dry-run");
    load_with(3, "--migrate");
    expect_rows("SELECT * FROM Top", "ann | x");
    write_job(VIEWS PRICED("text"));
    verify();
}

CASE(a_new_column_reaches_the_views_and_a_dry_run_changes_none)
{
    write_job(CUSTOMER("scd='2' current-view='Latest'", "") VIEW("Low", "SELECT * FROM Latest;"));
    snapshot(1, "ann,1\n");
    write_job(PRICED("integer") VIEWS);
    load_with(2, "--dry-run");
    expect_no_table("Top");
    load(2);
    expect_rows("SELECT * FROM Top", "ann | 1");
    starload(1, "query job.xml 'SELECT * FROM Top' --run 1");
    expect_message("today's rows");
}

CASE(a_column_that_a_view_needs_goes_only_when_the_view_is_edited_too)
{
    write_job("<table name='T'><files path='t.csv'/></table>" VIEW("V", "SELECT a, b FROM T"));
    write_file("t.csv", "a,b\n1,x\n");
    load(1);
    write_file("t.csv", "a,c\n2,y\n");
    load_fails(2, "the view v would no longer work | starload drop");
    expect_rows("SELECT * FROM V", "1 | x");
    edit_file("job.xml", "a, b", "c, a");
    load(2);
    expect_rows("SELECT * FROM V", "y | 2");
}

CASE(a_view_that_has_followed_a_rename_goes_back_to_what_has_that_name_now)
{
    write_job(CUSTOMER("scd='1'", "") VIEW("V", "SELECT city AS place FROM Customer"));
    snapshot(1, "ann,Leeds\n");
    edit_file("job.xml", "<column name='city'", "<column name='town' was='city' from='city'");
    load_with(2, "Customer");
    edit_file("job.xml", "<column name='town' was='city'", "<column name='city' from='id'/><column name='town'");
    load(3);
    expect_rows("SELECT * FROM V", "ann");
}

CASE(a_view_that_is_wrong_or_fails_its_check_leaves_the_one_before)
{
    write_job(CUSTOMER("scd='1'", "") VIEW("V", "SELECT id FROM Customer"));
    snapshot(1, "ann,Leeds\n");
    write_job(CUSTOMER("scd='1'", "") VIEW("V", "SELECT town FROM Customer"));
    load_fails(2, "job.xml:4 | town");
    write_job(CUSTOMER("scd='1'", "") VIEW("V", "SELECT 1 AS one; DROP TABLE Customer"));
    load_fails(2, "job.xml:4");
    write_job(CUSTOMER(
        "scd='1'",
        "") "<view name='V'><sql>SELECT city FROM Customer</sql><check name='none'>SELECT city FROM V</check></view>");
    load_fails(2, "Leeds");
    expect_rows("SELECT * FROM V", "ann");
}

CASE(a_table_is_dropped_with_its_current_view_but_not_from_under_another)
{
    write_job(PRICED("integer") VIEWS);
    snapshot(1, "ann,1\n");
    starload(1, "drop job.xml Customer Low --force");
    expect_message("while the view top reads it");
    write_job(PRICED("integer"));
    starload(0, "drop job.xml Customer Low Top --force");
    expect_no_table("Latest");
    expect_no_table("Top");
    write_job(PRICED("integer") VIEW("Low", "SELECT * FROM Latest"));
    load(2);
    edit_file("job.xml", "Latest", "Newest");
    load(3);
    expect_no_table("Latest");
    expect_rows("SELECT id FROM Low", "ann");
    write_job("<table name='Newest'><files path='customers.csv'/></table>");
    load_fails(4, "is a view so far | starload drop");
}

CASE(a_view_of_the_users_own_is_never_replaced)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    by_hand("CREATE VIEW V AS SELECT city FROM Customer");
    write_job(CUSTOMER("scd='1'", "") VIEW("V", "SELECT id FROM Customer"));
    load_fails(2, "starload did not create it");
    expect_rows("SELECT * FROM V", "Leeds");
}

#define KEYS "SELECT \"from\", \"table\", \"to\" FROM pragma_foreign_key_list('Sales')"
#define INDEXES "SELECT i.name FROM pragma_index_list('Sales') l, pragma_index_info(l.name) i WHERE l.origin = 'c'"

CASE(on_sqlite_a_foreign_key_comes_to_a_loaded_table_follows_a_rename_and_goes)
{
    skip_unless_sqlite();
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, "1,2024-01-01,ann\n");
    snapshot(1, "ann,Leeds\n");
    by_hand("CREATE INDEX mine ON Sales (sold)");
    edit_file("job.xml", "<lookup", "<lookup foreign-key='true'");
    load(2);
    expect_rows(KEYS, "CustomerKey | Customer | CustomerKey");
    edit_file("job.xml", "scd='2'", "scd='2' surrogate='sk'");
    edit_file("job.xml", "name='sale' type='integer'", "name='sale'");
    load_with(3, "--migrate");
    expect_rows(KEYS, "CustomerKey | Customer | sk");
    expect_rows(INDEXES, "CustomerKey\nsold");
    edit_file("job.xml", "foreign-key='true'", "");
    load(4);
    expect_rows(KEYS, "");
    expect_rows(INDEXES, "sold");
    expect_rows("SELECT sale, CustomerKey, RunId FROM Sales", "1 | 1 | 1");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
