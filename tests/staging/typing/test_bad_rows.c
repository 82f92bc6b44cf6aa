/* Between landing and the rules: cleansing, defaults, bad rows and duplicates. */
#include "tests/support/star.h"

#define STOCK(attributes, children)                                                                                    \
    "<fact name='Stock' " attributes "><files path='stock.csv'/>"                                                      \
    "<key name='item'/><column name='units' type='integer'/>" children "</fact>"
#define UNITS "SELECT item, units FROM Stock"
#define CITIES "SELECT id, city FROM Customer"

static void stock(const char *rows)
{
    write_file("stock.csv", text("item,units\n%s", rows));
}

CASE(one_bad_row_fails_the_step_and_is_kept)
{
    write_job(STOCK("", ""));
    stock("bell,1\n");
    load(1);
    stock("bell,2\n"
          "pump,plenty\n");
    load_fails(2, "Stock | stock.csv:3 | units | plenty");
    expect_rows(UNITS, "bell | 1");
    starload(0, "rejects job.xml");
    expect_output("stock.csv:3 | units | pump | plenty");
}

CASE(max_rejects_lets_that_many_pass_and_no_more)
{
    write_job(STOCK("max-rejects='2'", ""));
    stock("bell,1\npump,x\nlock,y\n");
    load(1);
    expect_step("Stock", "read=3 inserted=1 rejected=2");
    stock("bell,2\npump,x\nlock,y\ntyre,z\n");
    load_fails(2, "max-rejects");
    expect_rows(UNITS, "bell | 1");
}

CASE(a_percentage_is_of_all_rows_read)
{
    write_job(STOCK("max-rejects='25%'", ""));
    stock("pump,x\nbell,1\nlock,2\ntyre,3\n");
    load(1);
    expect_step("Stock", "inserted=3 rejected=1");
    stock("pump,x\nbell,1\nlock,2\n");
    load_fails(2, "max-rejects");
}

CASE(a_row_with_two_faults_counts_once)
{
    write_job(STOCK("max-rejects='1'", ""));
    stock("bell,1\n,plenty\n");
    load(1);
    expect_step("Stock", "inserted=1 rejected=1");
}

CASE(null_in_a_key_or_a_required_column_is_bad)
{
    write_job(STOCK("max-rejects='2'", "<column name='counted' from='units' type='integer' required='true'/>"));
    stock("bell,1\n,2\npump,\n");
    load(1);
    expect_rows(UNITS, "bell | 1");
    starload(0, "rejects job.xml");
    expect_output("stock.csv:3 | stock.csv:4");
}

CASE(a_default_replaces_only_null)
{
    write_job(CUSTOMER("scd='1'", "<column name='town' from='city' default='unsaid' required='true'/>"));
    snapshot(1, "1,\n2,\"\"\n3,York\n");
    expect_rows("SELECT id, city, town FROM Customer", "1 | NULL | unsaid\n"
                                                       "2 | ''   | ''\n"
                                                       "3 | York | York\n");
}

CASE(rejects_shows_the_latest_an_older_run_or_one_step)
{
    write_job(STOCK("max-rejects='1'", "") CUSTOMER("scd='1' max-rejects='1'", ""));
    stock("pump,first_fault\n");
    snapshot(1, ",Nowhere\n");
    const char *first_run = reported_run();
    stock("pump,second_fault\n");
    load(2);

    starload(0, "rejects job.xml");
    expect_output("second_fault | Nowhere");
    expect_unsaid("first_fault");
    starload(0, text("rejects job.xml Stock --run %s", first_run));
    expect_output("first_fault");
    expect_unsaid("second_fault | Nowhere");
}

CASE(cleanse_statements_run_in_order_and_see_unmapped_columns)
{
    write_job(CUSTOMER("scd='1'", "<cleanse>DELETE FROM staging.Customer WHERE kind = '007'</cleanse>"
                                  "<cleanse>UPDATE staging.Customer SET city = upper(city)</cleanse>"
                                  "<cleanse>UPDATE staging.Customer SET city = 'Hull' WHERE city = 'YORK'</cleanse>"));
    write_file("customers.csv", "id,city,kind\n1,Leeds,7\n2,York,7\n3,Bath,007\n");
    load(1);
    expect_step("Customer", "read=3 inserted=2");
    expect_rows(CITIES, "1 | LEEDS\n"
                        "2 | Hull\n");
}

CASE(cleanse_sees_typed_values_under_the_sources_names)
{
    write_job("<fact name='Stock'><files path='stock.csv'/><key name='item'/>"
              "<column name='OnHand' from='units' type='integer'/>"
              "<cleanse>UPDATE staging.Stock SET units = 10 WHERE units > 10</cleanse></fact>");
    stock("bell,9\npump,100\n");
    load(1);
    expect_rows("SELECT item, OnHand FROM Stock", "bell | 9\n"
                                                  "pump | 10\n");
}

CASE(defaults_and_checks_come_after_cleanse)
{
    write_job("<dimension name='Customer' scd='1' max-rejects='1'><files path='customers.csv'/>"
              "<key name='id'/><column name='city' default='unsaid'/>"
              "<cleanse>UPDATE staging.Customer SET id = 'found' WHERE id IS NULL</cleanse>"
              "<cleanse>UPDATE staging.Customer SET id = NULL WHERE id = 'lost'</cleanse>"
              "<cleanse>UPDATE staging.Customer SET city = NULL WHERE city = '?'</cleanse>"
              "<cleanse>DELETE FROM staging.Customer WHERE city = 'Clash'</cleanse></dimension>");
    snapshot(1, ",Leeds\nlost,York\nann,?\nann,Clash\n");
    expect_step("Customer", "rejected=1");
    expect_rows(CITIES, "found | Leeds\n"
                        "ann   | unsaid\n");
    starload(0, "rejects job.xml");
    expect_output("customers.csv:3");
}

CASE(a_failing_cleanse_names_its_line)
{
    write_job(CUSTOMER("scd='1'", "\n<cleanse>UPDATE staging.Customer SET nonesuch = 1</cleanse>"));
    customers("1,Leeds\n");
    load_fails(1, "Customer | job.xml:4 | nonesuch");
}

CASE(rows_that_agree_on_all_mapped_values_count_once)
{
    write_job(STOCK("", ""));
    write_file("stock.csv", "item,units,unmapped\n"
                            "bell,7,a\n"
                            "pump,,a\n"
                            "bell ,007,b\n"
                            "pump,,b\n");
    load(1);
    expect_step("Stock", "read=4 inserted=2 rejected=0");
    expect_rows(UNITS, "bell | 7\n"
                       "pump | NULL\n");
}

CASE(rows_that_differ_under_one_key_fail_the_step)
{
    write_job(STOCK("max-rejects='10'", ""));
    stock("bell,4711\nbell,4712\n");
    load_fails(1, "bell | 4711 | 4712");
    stock("bell,4711\npump,1\nbell,\n");
    load_fails(1, "bell | 4711");
}

CASE(a_clash_is_seen_even_when_one_row_equals_what_is_stored)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\nbob,York\n");
    customers("ann,Leeds\nann,Hull\nbob,York\n");
    load_fails(2, "ann | Leeds | Hull");
    customers("ann,Hull\nbob,York\nann,Leeds\n");
    load_fails(2, "ann | Leeds | Hull");
    expect_rows(CITIES, "ann | Leeds\n"
                        "bob | York\n");
}

CASE(the_files_of_a_snapshot_are_one_delivery)
{
    write_job("<dimension name='D' scd='1'><files path='*.csv'/><key name='id'/><column name='city'/></dimension>");
    write_file("north.csv", "id,city\nann,Leeds\n");
    write_file("south.csv", "id,city\nann,Bath\n");
    load_fails(1, "ann | Leeds | Bath");
}

CASE(a_dry_run_reads_on_past_a_broken_file)
{
    write_job("<fact name='F'><files path='*.csv'/><key name='id' type='integer'/></fact>");
    write_file("a.csv", "id\n1\n\"2\n");
    write_file("b.csv", "code\n3\n");
    write_file("c.csv", "id\nfour\n");
    starload(1, "run job.xml --dry-run");
    expect_message("a.csv:3 | never closes | b.csv | c.csv:2 | four");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
