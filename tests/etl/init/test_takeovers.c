/* `init`: the <initial> for a dimension or a star that another tool has built. */
#include "tests/support/drafts.h"

static void draft_file(const char *content)
{
    if (file_exists("job.xml"))
        remove_file("job.xml");
    write_file("old.csv", content);
    starload(0, "init -o job.xml --files old.csv");
}

static void make_old_customers(void)
{
    source_sql("CREATE TABLE DimCustomer (CustomerKey INTEGER PRIMARY KEY, RegionId INTEGER, Account TEXT, City TEXT,"
               "  RowStartDate DATE, RowEndDate DATE, RowIsCurrent BOOLEAN, IsInferred BOOLEAN, RowHash TEXT);"
               "INSERT INTO DimCustomer VALUES (0, NULL, 'n/a', 'Unknown', NULL, NULL, 1, 0, NULL),"
               "  (7, 1, 'C1', 'Oslo', '2023-01-01', '2023-05-31', 0, 0, 'a'),"
               "  (9, 1, 'C1', 'Bergen', '2023-06-01', '2999-12-31', 1, 0, 'b'),"
               "  (12, 1, 'C2', NULL, '2023-06-01', '2999-12-31', 1, 1, 'c')");
}

CASE(a_dimension_keeps_its_keys_and_names)
{
    make_old_customers();
    starload(0, DIMENSION_FROM_SOURCE "dimcustomer");
    expect_drafted("<dimension name=\"DimCustomer\" scd=\"2\" surrogate=\"CustomerKey\" start=\"RowStartDate\" "
                   "end=\"RowEndDate\" current=\"RowIsCurrent\" late=\"IsInferred\" open-end=\"2999-12-31 00:00:00\">");
    expect_drafted(
        "<initial surrogate=\"CustomerKey\" start=\"RowStartDate\" end=\"RowEndDate\" end-inclusive=\"1 day\" "
        "late=\"IsInferred\" unknown=\"0\"> <query connection=\"source\"> SELECT c.\"CustomerKey\", "
        "c.\"RegionId\", c.\"Account\", c.\"City\", c.\"RowStartDate\", c.\"RowEndDate\", c.\"IsInferred\" "
        "FROM \"DimCustomer\" c </query> </initial>");
    expect_drafted("bookkeeping: RowHash. --> <!-- Check the key: Account is a guess");
    load_draft("");
    expect_rows("SELECT CustomerKey, Account, City, RowEndDate, IsInferred FROM DimCustomer",
                "7 | C1 | Oslo | 2023-06-01 | 0\n9 | C1 | Bergen | 2999-12-31 | 0\n12 | C2 | NULL | 2999-12-31 | 1");
}

CASE(a_dbt_snapshot_loses_its_bookkeeping_and_its_deletions)
{
    source_sql("CREATE TABLE snap (id INTEGER, city TEXT, start_date DATE, updated_at DATETIME, dbt_scd_id TEXT,"
               "  dbt_updated_at DATETIME, dbt_valid_from DATETIME, dbt_valid_to DATETIME, dbt_is_deleted TEXT);"
               "INSERT INTO snap (id, city, dbt_valid_from, dbt_valid_to, dbt_is_deleted) VALUES"
               "  (1, 'Oslo', '2023-01-01', '2023-02-01', 'False'), (1, 'Rome', '2023-02-01', NULL, 'False'),"
               "  (2, 'Bern', '2023-01-01', '2023-03-01', 'False'), (2, 'Bern', '2023-03-01', NULL, 'True')");
    starload(0, DIMENSION_FROM_SOURCE "snap");
    expect_drafted("<initial start=\"dbt_valid_from\" end=\"dbt_valid_to\">");
    expect_drafted("'y', '1')) </query> </initial>");
    expect_drafted("bookkeeping: dbt_scd_id, dbt_updated_at, dbt_is_deleted.");
    expect_drafted(
        "<key name=\"id\" type=\"integer\"/> <column name=\"city\"/> <column name=\"start_date\" type=\"date\"/> "
        "<column name=\"updated_at\" type=\"timestamp\" history=\"update\"/> </dimension>");
    load_draft("");
    expect_rows("SELECT id, city FROM snap", "1 | Oslo\n1 | Rome\n2 | Bern");
}

CASE(a_primary_key_tells_the_business_key)
{
    source_sql("CREATE TABLE shop (land TEXT, n INTEGER, city TEXT, effective_from DATETIME, effective_to DATETIME,"
               "  PRIMARY KEY (land, n, effective_from));"
               "INSERT INTO shop VALUES ('no', 1, 'Oslo', '2023-01-01', '2023-01-31 23:59:59'),"
               "  ('no', 1, 'Moss', '2023-02-01', NULL)");
    starload(0, DIMENSION_FROM_SOURCE "shop");
    expect_drafted("<initial start=\"effective_from\" end=\"effective_to\" end-inclusive=\"1 second\">");
    expect_not_drafted("Check the key");
    expect_drafted("<key name=\"land\"/> <key name=\"n\" type=\"integer\"/>");
    load_draft("");
    expect_rows("SELECT land, n, city FROM shop WHERE ShopKey > 0", "no | 1 | Oslo\nno | 1 | Moss");
}

CASE(successors_beyond_the_first_rows_count)
{
    source_sql("CREATE TABLE old (sk INTEGER PRIMARY KEY, code INTEGER, valid_from DATE, valid_to DATE);"
               "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 21000)"
               "INSERT INTO old SELECT i, i, '2023-01-01', '2023-01-31' FROM n;"
               "INSERT INTO old VALUES (30000, 1, '2023-02-01', NULL)");
    starload(0, DIMENSION_FROM_SOURCE "old");
    expect_drafted("<initial surrogate=\"sk\" start=\"valid_from\" end=\"valid_to\" end-inclusive=\"1 day\">");
}

CASE(a_databricks_export_becomes_a_dimension)
{
    write_file("old list.csv",
               "city,user_id,password,__START_AT,__END_AT\nOslo,1,x,2023-01-01 10:00:00,2023-02-01 10:00:00\n"
               "Rome,1,x,2023-02-01 10:00:00,\n");
    starload(0, "init -o job.xml --files 'old list.csv'");
    expect_drafted("<initial start=\"__START_AT\" end=\"__END_AT\"> <files path=\"old list.csv\"/> </initial>");
    expect_drafted("<key name=\"user_id\" type=\"integer\"/> <column name=\"city\"/> <!-- Left out: password");
    load_draft("");
    expect_rows("SELECT user_id, city FROM \"old list\" WHERE user_id > 0", "1 | Oslo\n1 | Rome");
}

CASE(the_stand_in_for_a_file_has_only_its_current_members)
{
    draft_file(
        "cust_sk,account,city,StartDate,EndDate,is_current,inferred\n-1,,?,,,Y,N\n"
        "4,C1,Oslo,2023-01-01,2023-02-01,N,N\n5,C1,Rome,2023-02-01,9999-12-31,Y,N\n6,C2,,2023-02-01,9999-12-31,Y,Y\n");
    expect_drafted(
        "<initial surrogate=\"cust_sk\" start=\"StartDate\" end=\"EndDate\" late=\"inferred\" unknown=\"-1\">");
    load_draft("");
    expect_rows("SELECT account, city, EndDate, is_current FROM old WHERE cust_sk > 0",
                "C1 | Oslo | 2023-02-01 | 0\nC1 | Rome | 9999-12-31 | 1\nC2 | NULL | 9999-12-31 | 1");
}

CASE(a_files_deletions_are_no_versions)
{
    draft_file("id,city,dbt_valid_from,dbt_valid_to,dbt_is_deleted\n1,Oslo,2023-01-01,2023-02-01,False\n"
               "1,Oslo,2023-02-01,,True\n2,Rome,2023-01-01,,\n");
    load_draft("");
    expect_rows("SELECT id, city, dbt_valid_to FROM old", "1 | Oslo | 2023-02-01\n2 | Rome | NULL");
}

CASE(an_end_in_a_days_last_second_is_inclusive)
{
    draft_file("cust_sk,account,StartDate,EndDate\n1,C1,2022-01-01,2023-05-31 23:59:59.9999999\n"
               "2,C1,2023-06-01,9999-12-31 23:59:59.9999999\n");
    load_draft("");
    expect_rows("SELECT cust_sk, EndDate FROM old WHERE EndDate < '2024'", "1 | 2023-06-01");
}

CASE(the_rows_tell_which_column_is_which_key)
{
    draft_file("id,customer_id,valid_from,valid_to\n1,5,2023-01-01,2023-02-01\n2,5,2023-02-01,\n");
    expect_drafted("<initial surrogate=\"id\"");
    expect_drafted("<key name=\"customer_id\"");
    draft_file("customer_key,city,valid_from,valid_to\n5,Oslo,2023-01-01,2023-02-01\n5,Rome,2023-02-01,\n");
    expect_drafted("<initial start=");
    expect_drafted("<key name=\"customer_key\"");
    draft_file("shop_id,item_no,dbt_valid_from,dbt_valid_to\n1,1,2023-01-01,\n1,2,2023-01-01,\n2,1,2023-01-01,\n");
    expect_drafted("<key name=\"shop_id\" type=\"integer\"/> <key name=\"item_no\"");
    draft_file("code,city,dbt_valid_from,dbt_valid_to\na,Oslo,2023-01-01,\na,Rome,2023-02-01,\n");
    expect_drafted("Check the key: code is the best guess, but some rows lack it, or overlap");
}

CASE(two_dates_alone_make_no_dimension)
{
    write_file("in/leases.csv", "flat_id,start_date,end_date\n1,2022-01-01,2023-01-01\n1,2023-01-01,2024-01-01\n");
    write_file("in/log.csv", "id,city,__START_AT,__END_AT\n1,Oslo,5,6\n1,Rome,6,\n");
    write_file("in/dump1.csv", "id,city,dbt_valid_from,dbt_valid_to\n1,Oslo,2023-01-01,\n");
    write_file("in/dump2.csv", "id,city,dbt_valid_from,dbt_valid_to\n1,Oslo,2023-01-01,\n");
    starload(0, "init -o files.xml --files in");
    expect_message("log looks like a type 2 dimension | holds more than times");
    expect_that(!g_strrstr(read_file("files.xml"), "<initial"));
    source_sql("CREATE TABLE offer (id INTEGER PRIMARY KEY, code TEXT, valid_from DATE, valid_to DATE);"
               "CREATE TABLE sale (id INTEGER PRIMARY KEY, day DATE, offer_id INTEGER REFERENCES offer);"
               "INSERT INTO offer VALUES (1, 'A', '2023-01-01', '2023-02-01'), (2, 'B', '2023-01-01', NULL);"
               "INSERT INTO sale VALUES (1, '2024-01-02', 1)");
    run_draft(FROM_SOURCE "sale");
    expect_rows("SELECT code, valid_to FROM FactSale JOIN DimOffer USING (OfferKey)", "A | 2023-02-01");
}

CASE(an_old_star_is_taken_over_with_its_facts)
{
    make_old_customers();
    source_sql("CREATE TABLE DimDate (DateKey INTEGER PRIMARY KEY, FullDate DATE);"
               "CREATE TABLE DimItem (ItemKey INTEGER PRIMARY KEY, Code TEXT, StartDate DATE, EndDate DATE);"
               "CREATE TABLE channel (code TEXT PRIMARY KEY);"
               "CREATE TABLE Sales (Bill INTEGER, ItemKey INTEGER REFERENCES DimItem, Units INTEGER,"
               "  BuyerKey INTEGER REFERENCES DimCustomer, SoldKey INTEGER REFERENCES DimDate,"
               "  channel TEXT REFERENCES channel, PRIMARY KEY (Bill, ItemKey));"
               "INSERT INTO DimDate VALUES (1, '2023-01-05'); INSERT INTO channel VALUES ('web');"
               "INSERT INTO DimItem VALUES (3, 'P1', '2020-01-01', '2021-01-01');"
               "INSERT INTO Sales VALUES (1, 3, 5, 7, 1, 'web'), (2, 3, 6, 0, 1, 'web')");
    starload(0, FROM_SOURCE "sales");
    expect_drafted("<dimension name=\"DimItem\" scd=\"1\" surrogate=\"ItemKey\">");
    expect_drafted("<initial surrogate=\"ItemKey\">");
    expect_drafted(
        "<initial> <query connection=\"source\"> SELECT s.\"Bill\", s.\"Units\", i.\"Code\" AS \"ItemCode\", "
        "d.\"FullDate\" AS \"Sold_date\", s.\"ItemKey\", s.\"BuyerKey\", "
        "CAST(strftime('%Y%m%d', d.\"FullDate\") AS integer) AS \"SoldKey\" FROM");
    expect_drafted("Filled only in the facts that the everyday source has: ChannelKey.");
    load_draft("");
    expect_rows(
        "SELECT Bill, ItemCode, Units, SoldKey, c.Account FROM Sales JOIN DimCustomer c ON CustomerKey = BuyerKey",
        "1 | P1 | 5 | 20230105 | C1\n2 | P1 | 6 | 20230105 | NULL");
}

CASE(old_facts_without_a_date_get_no_initial)
{
    make_old_customers();
    source_sql("CREATE TABLE FactVisit (id INTEGER PRIMARY KEY, CustomerKey INTEGER REFERENCES DimCustomer);"
               "INSERT INTO FactVisit VALUES (1, 7)");
    starload(0, FROM_SOURCE "FactVisit");
    expect_drafted("<fact name=\"FactVisit\" at=\"AsOf\"> <!-- There is no <initial>");
    load_draft("");
    expect_rows("SELECT id, City FROM FactVisit JOIN DimCustomer USING (CustomerKey)", "1 | Bergen");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
