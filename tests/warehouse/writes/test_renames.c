/* `was`. */
#include "tests/support/by_hand.h"
#include "tests/support/star.h"

#define CLIENT                                                                                                         \
    "<dimension name='Client' was='Customer' scd='2'><files path='customers.csv'/>"                                    \
    "<key name='code' was='id' from='id'/><column name='town' was='city' from='city'/></dimension>\n"
#define ORDERS                                                                                                         \
    "<fact name='Orders' was='Sales' at='placed'><files path='sales*.csv'/><key name='sale' type='integer'/>"          \
    "<column name='placed' was='sold' from='sold' type='timestamp'/>"                                                  \
    "<lookup name='Buyer' was='CustomerKey' dimension='Client' from='id'/></fact>\n"
#define ORDERS_BY_TOWN                                                                                                 \
    "<aggregate name='ByTown' was='ByCity' from='Orders'><group name='city' from='Buyer.town'/>"                       \
    "<measure name='sales' function='count'/></aggregate>\n"

#define ORDERED_IN "SELECT sale, code, town FROM Orders JOIN Client ON ClientKey = Buyer"

static void load_two_nights(void)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", "") SALES_BY_CITY);
    sales(1, "1,2024-01-01,a\n2,2024-01-04,a\n");
    snapshot(1, "a,Oslo\n");
    snapshot(2, "a,Rome\n");
}

CASE(a_star_is_renamed_with_its_history_state_and_past)
{
    load_two_nights();
    write_job(CLIENT ORDERS ORDERS_BY_TOWN);
    customers("a,Lima\n");
    starload(0, "run job.xml --as-of 2024-01-03 --dry-run");
    expect_output("Renames the table Customer to Client | Renames the column CustomerKey of Client to ClientKey");
    expect_no_table("Client");
    load(3);
    expect_step("Client", "inserted=1 repointed=1");
    expect_step("Orders", "read=0");
    expect_no_table("Customer");
    expect_rows(ORDERED_IN, "1 | a | Oslo\n2 | a | Lima");
    load(4);
    expect_unsaid("Renames | warning:");
    expect_rows_at(1, ORDERED_IN, "1 | a | Oslo\n2 | a | Oslo");
    starload(0, "undo job.xml 2 --cascade");
    expect_rows(ORDERED_IN, "1 | a | Oslo\n2 | a | Oslo");
    expect_rows("SELECT city, sales FROM ByTown", "Oslo | 2");
    verify();
}

CASE(a_step_that_fails_renames_nothing)
{
    load_two_nights();
    const char *job = read_file("job.xml");
    write_job(CLIENT ORDERS);
    customers("a,Lima\n,Bonn\n");
    load_fails(3, "customers.csv:3");
    write_file("job.xml", job);
    expect_no_table("Client");
    expect_rows_at(1, VERSIONS, "a | Oslo | 2024-01-01 | NULL");
    verify();
}

CASE(a_fact_that_runs_alone_finds_its_renamed_dimension)
{
    load_two_nights();
    write_job(CLIENT ORDERS);
    sales(2, "3,2024-01-01,a\n");
    load_with(3, "Orders");
    expect_rows(ORDERED_IN, "1 | a | Oslo\n2 | a | Rome\n3 | a | Oslo");
}

CASE(an_erased_member_stays_erased_and_old_rejects_can_be)
{
    write_job(CUSTOMER("scd='2' max-rejects='1'", ""));
    snapshot(1, "a,Oslo\nb,Bonn\n");
    starload(0, "erase job.xml Customer a --force");
    snapshot(2, "a,Oslo\nb,Bonn\nb,Bonn,secret\n");
    write_job(CLIENT);
    snapshot(3, "a,Oslo\nb,Bonn\n");
    expect_rows("SELECT code, town FROM Client", "a | NULL\nb | Bonn");
    starload(0, "erase job.xml Client b --force");
    expect_rows("SELECT content FROM starload_rejects WHERE content LIKE '%Bonn%'", "");
    verify();
}

CASE(a_job_file_from_before_is_refused)
{
    load_two_nights();
    write_job(CLIENT);
    load(3);
    write_job(CUSTOMER("scd='2'", ""));
    load_fails(4, "Customer has been renamed to Client | was=\"Client\"");
    write_job("<dimension name='Client' scd='2'><files path='customers.csv'/><key name='code' from='id'/>"
              "<column name='city'/></dimension>");
    load_fails(4, "city has been renamed to town");
    edit_file("job.xml", "name='city'", "\\0 was='town'");
    load(4);
    expect_rows("SELECT city FROM Client", "Oslo\nRome");
}

CASE(views_follow)
{
    skip_on_duckdb("a view in DuckDB keeps the names that it was written with");
    load_two_nights();
    by_hand("CREATE VIEW cities AS SELECT city AS place FROM Customer");
    write_job(CLIENT ORDERS);
    load(3);
    expect_rows("SELECT place FROM cities", "Oslo\nRome");
}

CASE(a_was_that_can_do_nothing_says_so)
{
    write_job(CUSTOMER("scd='2'", "<column name='town' from='city'/>"));
    snapshot(1, "a,Oslo\n");
    write_job(CUSTOMER("scd='2'", "<column name='place' was='twon' from='city'/>"));
    load(2);
    expect_message("was=\"twon\" on place does nothing | no such column");
    write_job(CUSTOMER("scd='2'", "<column name='town' was='place' from='city'/>"));
    load_fails(3, "place of Customer cannot be renamed | a removed column town");
}

CASE(check_refuses_a_was_that_is_also_a_name)
{
    write_job(CUSTOMER("scd='2'", "<column name='town' was='city'/>") CLIENT
              "<table name='T' was='U' adopt='true'><files path='t.csv'/></table>");
    starload(2, "check job.xml");
    expect_message("also the name of the column city | also the name of the step Customer | adopted");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
