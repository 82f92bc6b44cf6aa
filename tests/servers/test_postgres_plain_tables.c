/* Plain tables on PostgreSQL: what a replace keeps, and tables that the user made. */
#include "tests/support/harness.h"
#include "tests/support/postgres.h"

static void write_table_job(const char *attributes, const char *children)
{
    postgres_make_role();
    write_job_for(postgres_warehouse(),
                  text("<table name='Place' %s><files path='*.csv'/>%s</table>", attributes, children));
}

static void expect_value(const char *query, const char *expected)
{
    const char *found = postgres_sql(postgres_admin(), query);
    if (!g_str_equal(found, expected))
        case_fail("%s\ngave \"%s\", not \"%s\"", query, found, expected);
}

CASE(a_replace_keeps_grants_views_indexes_and_comments)
{
    write_table_job("evolve='true'", "");
    write_file("a.csv", "id,city\n1,Leeds\n");
    load(1);
    postgres_sql(postgres_admin(), "CREATE ROLE {t}_analyst; GRANT SELECT ON {t}.place TO {t}_analyst;"
                                   "CREATE VIEW {t}.cities AS SELECT city FROM {t}.place;"
                                   "CREATE INDEX by_city ON {t}.place (city); COMMENT ON TABLE {t}.place IS 'ours'");
    write_file("a.csv", "id,city,tier\n2,York,gold\n");
    load(2);
    expect_rows("SELECT id, city, tier FROM Place", "2 | York | gold");
    expect_value("SELECT has_table_privilege('{t}_analyst', '{t}.place', 'SELECT')", "t");
    expect_value("SELECT string_agg(city, ' ') FROM {t}.cities", "York");
    expect_value("SELECT tablename FROM pg_indexes WHERE schemaname = '{t}' AND indexname = 'by_city'", "place");
    expect_value("SELECT obj_description('{t}.place'::regclass)", "ours");
}

CASE(a_reader_neither_blocks_a_replace_nor_loses_its_rows)
{
    write_table_job("", "");
    write_file("a.csv", "id,city\n1,Leeds\n");
    load(1);
    PGconn *reader = case_own(PQconnectdb(postgres_url(ROLE_PASSWORD)), (GDestroyNotify)PQfinish);
    postgres_sql(reader, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM {t}.place");
    write_file("a.csv", "id,city\n2,York\n");
    load(2);
    expect_that(g_str_equal(postgres_sql(reader, "SELECT string_agg(city, ' ') FROM {t}.place"), "Leeds"));
    expect_rows("SELECT id, city FROM Place", "2 | York");
}

CASE(a_stage_that_is_read_through_functions_is_this_runs)
{
    write_table_job("", "");
    write_file("a.csv", "id,city\n1,Leeds\n");
    load(1);
    postgres_sql(postgres_admin(),
                 "CREATE FUNCTION {t}.cities(n integer) RETURNS SETOF text LANGUAGE plpgsql AS $$ BEGIN\n"
                 "  IF n > 0 THEN RETURN QUERY SELECT {t}.cities(n - 1);\n"
                 "  ELSE RETURN QUERY SELECT city FROM {t}_staging.raw; END IF; END $$;\n"
                 "CREATE FUNCTION {t}.towns() RETURNS SETOF text BEGIN ATOMIC SELECT {t}.cities(1); END");
    write_job_for(postgres_warehouse(), "<table name='Town'><sql>SELECT * FROM Towns() AS city</sql></table>"
                                        "<stage name='Raw'><files path='a.csv'/></stage>");
    load(2);
    write_file("a.csv", "id,city\n2,York\n");
    load_with(3, "Town");
    expect_rows("SELECT city FROM Town", "York");
}

CASE(inferred_columns_have_native_types)
{
    write_table_job("", "");
    write_file("a.csv", "whole,part,flag,born,seen,zip,blank\n1,1.5,true,2024-02-03,2024-02-03 04:05,01,\n");
    load(1);
    expect_value("SELECT string_agg(atttypid::regtype::text, ', ' ORDER BY attnum) FROM pg_attribute "
                 "WHERE attrelid = '{t}.place'::regclass AND attnum BETWEEN 1 AND 7",
                 "bigint, double precision, boolean, date, timestamp without time zone, text, text");
}

static void make_users_table(void)
{
    postgres_sql(postgres_admin(),
                 "CREATE TABLE {t}.place (id int PRIMARY KEY, city varchar(5), note text NOT NULL DEFAULT 'unchecked');"
                 "INSERT INTO {t}.place VALUES (1, 'Leeds', 'mine'); ALTER TABLE {t}.place OWNER TO {t}");
    write_file("a.csv", "id,city\n2,York\n");
}

CASE(a_users_table_is_not_touched_without_adopt)
{
    write_table_job("", "");
    make_users_table();
    load_fails(1, "Place | adopt");
    expect_rows("SELECT * FROM Place", "1 | Leeds | mine");
}

CASE(an_adopted_table_is_loaded_under_its_own_constraints)
{
    write_table_job("mode='append' adopt='true'", "<column name='id' type='integer'/><column name='city'/>");
    make_users_table();
    load(1);
    write_file("b.csv", "id,city\n3,Hull\n1,Bath\n");
    load_fails(2, "place_pkey");
    write_file("b.csv", "id,city\n3,Sheffield\n");
    load_fails(2, "too long");
    expect_rows("SELECT * FROM Place", "1 | Leeds | mine\n2 | York | unchecked");
}

CASE(an_adopted_table_may_have_types_that_a_job_cannot_name)
{
    write_table_job("adopt='true'", "");
    postgres_sql(postgres_admin(), "CREATE TABLE {t}.place (id uuid, n smallint, price numeric(5,2), seen timestamptz);"
                                   "ALTER TABLE {t}.place OWNER TO {t}");
    write_file("a.csv", "id,n,price,seen\n123e4567-e89b-12d3-a456-426614174000,7,1.5,2024-02-03T04:05:06+01:00\n");
    load(1);
    expect_rows("SELECT id, n, price, seen AT TIME ZONE 'UTC' FROM Place",
                "123e4567-e89b-12d3-a456-426614174000 | 7 | 1.5 | 2024-02-03 03:05:06");
}

CASE(an_adopted_table_rounds_nothing)
{
    write_table_job("adopt='true' max-rejects='3'", "");
    postgres_sql(postgres_admin(), "CREATE TABLE {t}.place (x real, seen timestamp(0), sent timestamptz(3));"
                                   "ALTER TABLE {t}.place OWNER TO {t}");
    write_file("a.csv", "x,seen,sent\n0.1,2024-01-01 10:00:01,2024-01-01 10:00:01.125\n16777217,,\n"
                        "1,2024-01-01 00:00:00.7,\n1,,2024-01-01 00:00:00.1234\n");
    load(1);
    expect_step("Place", "inserted=1 rejected=3");
    expect_rows("SELECT x, seen, sent AT TIME ZONE 'UTC' FROM Place",
                "0.1 | 2024-01-01 10:00:01 | 2024-01-01 10:00:01.125000");
    starload(0, "rejects job.xml");
    expect_output("would be rounded | real | timestamp(0) | timestamp(3)");
}

CASE(grants_outlive_a_change_of_shape_in_a_table_and_its_aggregate)
{
    write_table_job(
        "", "</table><aggregate name='Most' from='Place'><measure name='zip' function='max' of='zip'/></aggregate>"
            "<table name='One'><sql>SELECT 1 AS n</sql>");
    write_file("a.csv", "id,zip,ltv\n1,12345,5\n");
    load(1);
    postgres_sql(postgres_admin(), "CREATE ROLE {t}_analyst; GRANT SELECT ON {t}.place, {t}.most TO {t}_analyst");
    write_file("a.csv", "id,zip\n1,N1\n");
    load(2);
    expect_rows("SELECT * FROM Place, (SELECT zip FROM Most) m", "1 | N1 | N1");
    expect_value("SELECT has_table_privilege('{t}_analyst', '{t}.place', 'SELECT') AND "
                 "has_table_privilege('{t}_analyst', '{t}.most', 'SELECT')",
                 "t");
}

CASE(a_computed_numeric_keeps_all_its_digits)
{
    postgres_make_role();
    write_job_for(
        postgres_warehouse(),
        "<table name='T'><sql>SELECT 10::numeric / 3 AS third, 12345678901234567890123::numeric AS big</sql></table>");
    load(1);
    expect_rows("SELECT CAST(third AS text), CAST(big AS text) FROM T", "3.3333333333333333 | 12345678901234567890123");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
