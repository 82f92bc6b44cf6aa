/* DuckDB's types, and the traps in its SQL. */
#include "tests/support/by_hand.h"
#include "tests/support/star.h"

CASE(values_have_duckdbs_own_types)
{
    skip_unless_duckdb();
    write_job("<table name='T'><files path='t.csv'/><column name='a' type='decimal(4,1)'/>"
              "<column name='b' type='decimal(9,2)'/><column name='c' type='decimal(18,0)'/>"
              "<column name='d' type='decimal(38,38)'/><column name='day' type='date'/>"
              "<column name='time' type='timestamp'/><column name='flag' type='boolean'/>"
              "<column name='n' type='integer'/><column name='x' type='float'/><column name='s'/></table>");
    write_file("t.csv",
               "a,b,c,d,day,time,flag,n,x,s\n"
               "-999.9,9999999.99,-999999999999999999,-0.99999999999999999999999999999999999999,0001-01-01,"
               "1969-12-31 23:59:59.999999,yes,-9223372036854775808,1e-300,twelve bytes\n"
               "0.1,-0.01,0,0.00000000000000000000000000000000000001,9999-12-31,2024-02-29,no,1,-2.5,thirteen byte\n"
               ",,,,,,,,,\"\"\n");
    load(1);
    expect_rows(
        "SELECT DISTINCT typeof(COLUMNS(* EXCLUDE (s))) FROM (SELECT a, b, c, d, day, time, flag, n, x, s FROM T)",
        "DECIMAL(4,1) | DECIMAL(9,2) | DECIMAL(18,0) | DECIMAL(38,38) | DATE | TIMESTAMP | BOOLEAN | BIGINT | DOUBLE");
    expect_rows("SELECT a, b, c, d, day, time, flag, n, x, s FROM T",
                "-999.9 | 9999999.99 | -999999999999999999 | -0.99999999999999999999999999999999999999 | 0001-01-01 | "
                "1969-12-31 23:59:59.999999 | 1 | -9223372036854775808 | 1e-300 | twelve bytes\n"
                "0.1 | -0.01 | 0 | 0.00000000000000000000000000000000000001 | 9999-12-31 | 2024-02-29 | 0 | 1 | -2.5 | "
                "thirteen byte\n"
                "NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | ''");
}

CASE(sql_fetches_no_extension_and_a_query_writes_nothing)
{
    skip_unless_duckdb();
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    starload(1, "query job.xml \"FROM sqlite_scan('source.db', 't')\"");
    expect_message("fetch and load no extension");
    static const char *const writes[] = {"INSTALL httpfs", "COPY Customer TO 'out.csv'", "SELECT 1; INSTALL httpfs",
                                         "WITH q AS (SELECT 1) DELETE FROM Customer"};
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++)
        starload(1, text("query job.xml \"%s\"", writes[i]));
    expect_that(!file_exists("out.csv"));
    expect_rows("FROM Customer SELECT id, city", "ann | Leeds");
}

/* With all its optimizers, DuckDB 1.5.1 loses the rows of the subquery in about one try of three. */
CASE(a_join_with_a_grouped_subquery_finds_its_rows_every_time)
{
    enum { TRIES = 100 };
    skip_unless_duckdb();
    GString *checks = g_string_new(NULL);
    for (int i = 0; i < TRIES; i++)
        g_string_append_printf(
            checks,
            "<check name='c%d'>SELECT s.sale FROM Sales s LEFT JOIN (SELECT DISTINCT CustomerKey, id FROM "
            "Customer) c ON c.CustomerKey = s.CustomerKey WHERE c.CustomerKey IS NULL AND s.sale > 0</check>",
            i);
    write_job(text(CUSTOMER("scd='2'", "") SALES("", "%s"), (char *)case_own(g_string_free(checks, FALSE), g_free)));
    sales(1, "1,2024-01-02,bob\n2,2024-01-02,\n");
    snapshot(1, "ann,Leeds\nbob,York\ncy,Hull\n");
    verify();
}

CASE(a_users_index_follows_renames_and_a_wider_column)
{
    skip_unless_duckdb();
    write_job(CUSTOMER("scd='1'", "<column name='n' type='decimal(3,1)'/>"));
    write_file("customers.csv", "id,city,n\nann,Leeds,1\n");
    load(1);
    by_hand("CREATE UNIQUE INDEX city ON Customer (lower(city), n)");
    write_job("<dimension name='Client' was='Customer' scd='1'><files path='customers.csv'/><key name='id'/>"
              "<column name='home town' was='city' from='city'/><column name='n' type='decimal(9,2)'/></dimension>");
    write_file("customers.csv", "id,city,n\nann,York,1\n");
    load(2);
    expect_rows("SELECT id, \"home town\", n FROM Client", "ann | York | 1");
    write_file("customers.csv", "id,city,n\nann,York,1\nbob,YORK,1\n");
    load_fails(3, "duplicate key");
}

/* The second file changes a stored row, and the third brings a column. */
CASE(a_table_gains_a_column_after_its_rows_have_changed_in_the_same_step)
{
    write_job("<dimension name='Customer' scd='1' description='People'><files path='c_*.csv' as-of='c_%Y-%m-%d.csv'/>"
              "<key name='id'/><columns/></dimension>");
    write_file("c_2024-01-01.csv", "id,city\nann,Leeds\n");
    load(1);
    if (warehouse_kind() == ON_DUCKDB)
        by_hand("CREATE UNIQUE INDEX by_id ON Customer (id)");
    write_file("c_2024-01-02.csv", "id,city\nann,York\n");
    write_file("c_2024-01-03.csv", "id,city,tier\nann,York,gold\n");
    write_file("c_2024-01-04.csv", "id,city,tier,note\nann,Hull,gold,new\nbob,Ely,,\n");
    load(4);
    expect_rows("SELECT id, city, tier, note FROM Customer", "ann | Hull | gold | new\nbob | Ely | NULL | NULL");
    verify();
    if (warehouse_kind() == ON_DUCKDB)
        expect_rows(
            "SELECT comment, index_count FROM duckdb_tables() WHERE schema_name = 'main' AND table_name = 'Customer'",
            "People | 1");
}

/* Text has to be read out to become a number, and the rows land while the query is still open. */
CASE(many_rows_of_a_query_land_through_starload)
{
    skip_unless_duckdb();
    write_job(
        "<table name='T'><sql>SELECT CAST(i AS VARCHAR) AS n, repeat('x', i % 20) AS s FROM range(50000) r (i)</sql>"
        "<column name='n' type='integer'/><column name='s'/></table>");
    load(1);
    expect_rows("SELECT count(DISTINCT n), sum(n), count(*) FILTER (s = repeat('x', n % 20)) FROM T",
                "50000 | 1249975000 | 50000");
}

CASE(tables_are_found_in_duckdbs_own_forms_of_sql)
{
    skip_unless_duckdb();
    write_job("<table name='A'><sql>SELECT city FROM (FROM Customer)</sql></table>"
              "<table name='B'><sql>SELECT city FROM warehouse.Customer</sql></table>"
              "<table name='D'><sql>SELECT city FROM query_table('Customer')</sql></table>"
              "<table name='E'><sql>FROM query('SELECT city FROM Customer')</sql></table>"
              "<table name='C'><sql>SELECT value AS city FROM (UNPIVOT Customer ON city)</sql></table>" CUSTOMER(
                  "scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,York\n");
    expect_rows("FROM A, B, C, D, E SELECT A.city, B.city, C.city, D.city, E.city", "York | York | York | York | York");
    expect_rows_at(1, "WITH q AS (FROM warehouse.Customer) FROM (FROM q) SELECT city", "Leeds");
    starload(1, "query job.xml --run 1 \"FROM query_table('Customer')\"");
    expect_message("today's rows");
}

CASE(a_check_never_finds_the_landed_rows_empty)
{
    skip_unless_duckdb();
    case_setenv("STARLOAD_SHORTCUTS", "on");
    customers("ann,Leeds\n");
    write_job(CUSTOMER("scd='1'", "<check name='c'>SELECT * FROM (FROM staging.Customer)</check>"));
    load_fails(1, "finds 1");
    write_job(CUSTOMER("scd='1'", "<check name='c'>FROM query_table('staging.Customer')</check>"));
    load_fails(1, "finds 1");
    write_job(CUSTOMER("scd='1'", "<check name='c'>FROM query_table('stag' || 'ing.Cust' || 'omer')</check>"));
    load_fails(1, "cannot be run");
}

CASE(a_sources_collation_makes_no_two_texts_one)
{
    skip_unless_duckdb();
    write_job("<dimension name='N' scd='2'><sql>FROM old</sql><key name='k'/><column name='v'/></dimension>");
    by_hand("CREATE TABLE old (k VARCHAR COLLATE nocase, v VARCHAR COLLATE nocase);"
            "INSERT INTO old VALUES ('a', 'x'), ('A', 'x'), ('b', 'oslo')");
    load(1);
    by_hand("UPDATE old SET v = 'OSLO' WHERE k = 'b'");
    load(2);
    expect_rows("SELECT k, v FROM N", "a | x\nA | x\nb | oslo\nb | OSLO");
}

CASE(an_adopted_table_rounds_nothing_and_takes_its_own_types)
{
    skip_unless_duckdb();
    by_hand("CREATE TABLE U (id UUID, x FLOAT, seen TIMESTAMP_S)");
    write_job("<table name='U' adopt='true' mode='merge' max-rejects='2'><files path='u.csv'/><key name='id'/>"
              "<column name='x'/><column name='seen'/></table>");
    write_file("u.csv", "id,x,seen\n00000000-0000-0000-0000-000000000001,0.1,2024-01-01 10:00:01\n"
                        "00000000-0000-0000-0000-000000000002,16777217,2024-01-01\n"
                        "00000000-0000-0000-0000-000000000003,1,2024-01-01 00:00:00.7\n"
                        "00000000-0000-0000-0000-000000000004,,\n");
    load(1);
    expect_step("U", "inserted=2 rejected=2");
    expect_rows("FROM U", "00000000-0000-0000-0000-000000000001 | 0.1 | 2024-01-01 10:00:01\n"
                          "00000000-0000-0000-0000-000000000004 | NULL | NULL");
    starload(0, "rejects job.xml");
    expect_output("would be rounded | FLOAT | TIMESTAMP_S");
}

CASE(an_adopted_table_with_a_key_is_replaced)
{
    skip_unless_duckdb();
    by_hand("CREATE TABLE U (id VARCHAR PRIMARY KEY, city VARCHAR); INSERT INTO U VALUES ('ann', 'Leeds')");
    write_job("<table name='U' adopt='true' mode='replace'><files path='customers.csv'/></table>");
    snapshot(1, "ann,York\n");
    snapshot(2, "ann,Hull\n");
    expect_rows("FROM U", "ann | Hull");
}

CASE(a_users_own_words_in_an_error_get_no_remedy)
{
    skip_unless_duckdb();
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Corrupt database file\n");
    starload(1, "query job.xml 'SELECT CAST(city AS INTEGER) AS checksum FROM Customer'");
    expect_unsaid("backup");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
