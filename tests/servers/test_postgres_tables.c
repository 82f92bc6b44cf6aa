/* What starload makes on PostgreSQL. Every case runs as a role that owns its two schemas and nothing else. */
#include "tests/support/interrupted.h"
#include "tests/support/postgres.h"

static void write_role_job(const char *steps)
{
    postgres_make_role();
    write_job_for(postgres_warehouse(), steps);
}

static void load_every_type(void)
{
    write_role_job(
        "<fact name='Reading'><files path='readings.csv'/><key name='Id' type='integer'/>"
        "<column name='Word'/><column name='Price' type='decimal(30,10)'/><column name='Ratio' type='float'/>"
        "<column name='Ok' type='boolean'/><column name='Day' type='date'/>"
        "<column name='Seen' type='timestamp'/></fact>");
    write_file("readings.csv", "id,word,price,ratio,ok,day,seen\n"
                               "9007199254740993,\"\\N\ta\\\",12345678901234567890.0123456789,0.30000000000000004,yes,"
                               "2024-02-03,2024-02-03T04:05:06.123456+01:00\n");
    load(1);
}

CASE(two_schemas_are_all_that_a_role_needs)
{
    write_role_job(NIGHT_STEPS);
    load_first_night();
    starload(0, SECOND_NIGHT " --dry-run");
    expect_first_night();
    starload(0, SECOND_NIGHT);
    expect_second_night();
    verify();
    starload(0, "status job.xml");
    starload(0, "rejects job.xml");
}

CASE(columns_have_native_types_and_lower_case_names)
{
    load_every_type();
    expect_rows("SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute "
                "WHERE attrelid = 'reading'::regclass AND attnum > 0",
                "id    | bigint\n"
                "word  | text\n"
                "price | numeric(30,10)\n"
                "ratio | double precision\n"
                "ok    | boolean\n"
                "day   | date\n"
                "seen  | timestamp without time zone\n"
                "runid | bigint\n");
}

CASE(values_do_not_depend_on_the_servers_formats)
{
    load_every_type();
    expect_rows("SELECT id, word, price, ratio, day, seen FROM Reading",
                "9007199254740993 | \\N\ta\\ | 12345678901234567890.0123456789 | 0.30000000000000004 | 2024-02-03 | "
                "2024-02-03 03:05:06.123456");
    postgres_await("SELECT ok AND day = make_date(2024, 2, 3) AND seen = make_timestamp(2024, 2, 3, 3, 5, 6.123456) "
                   "FROM {t}.reading");
}

CASE(surrogate_keys_business_keys_and_grains_are_constraints)
{
    write_role_job(NIGHT_STEPS);
    load_first_night();
    expect_rows("SELECT conrelid::regclass, pg_get_constraintdef(oid) FROM pg_constraint "
                "WHERE conrelid IN ('customer'::regclass, 'sales'::regclass) AND contype <> 'n'",
                "customer | PRIMARY KEY (customerkey)\n"
                "customer | UNIQUE (id, startdate)\n"
                "sales    | PRIMARY KEY (sale)\n");
}

CASE(descriptions_become_comments_and_follow_the_job)
{
    const char *comments = "SELECT description FROM pg_description WHERE objoid = 'customer'::regclass";
    write_role_job(CUSTOMER("scd='1' description=\"Who's buying\"", "<column name='town' from='city' "
                                                                    "description='C:\\towns'/>"));
    snapshot(1, "ann,Leeds\n");
    expect_rows(comments, "Who's buying\nC:\\towns");
    write_job_for(postgres_warehouse(), CUSTOMER("scd='1' description='Buyers'", "<column name='town' from='city'/>"));
    load(2);
    expect_rows(comments, "Buyers");
}

CASE(staging_is_unlogged_and_the_warehouse_is_not)
{
    write_role_job(CUSTOMER("scd='2'", "<cleanse>CREATE TABLE seen AS SELECT relpersistence FROM pg_class "
                                       "WHERE relnamespace = (current_schema || '_staging')::regnamespace "
                                       "AND relkind = 'r'</cleanse>"));
    snapshot(1, "ann,Leeds\n");
    expect_rows("SELECT DISTINCT relpersistence FROM seen", "u");
    expect_rows(with_case_id("SELECT DISTINCT relpersistence FROM pg_class WHERE relnamespace = '{t}'::regnamespace"),
                "p");
}

/* Default privileges are how most warehouses let analysts read new tables. */
CASE(a_staging_schema_that_starload_makes_is_closed_to_others)
{
    PGconn *admin = postgres_admin();
    postgres_make_role();
    postgres_sql(admin, "DROP SCHEMA {t}, {t}_staging; GRANT tester TO {t}; CREATE ROLE {t}_analyst;"
                        "ALTER DEFAULT PRIVILEGES FOR ROLE {t} GRANT USAGE ON SCHEMAS TO {t}_analyst;"
                        "ALTER DEFAULT PRIVILEGES FOR ROLE {t} GRANT SELECT ON TABLES TO {t}_analyst");
    write_job_for(postgres_warehouse(), CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\n");
    expect_rows(with_case_id("SELECT has_schema_privilege('{t}_analyst', '{t}', 'USAGE')::text,"
                             "       has_table_privilege('{t}_analyst', 'customer', 'SELECT')::text,"
                             "       has_schema_privilege('{t}_analyst', '{t}_staging', 'USAGE')::text"),
                "true | true | false");
}

CASE(a_table_that_starload_did_not_make_is_left_alone)
{
    write_role_job(CUSTOMER("scd='1'", ""));
    postgres_sql(postgres_admin(), "SET ROLE {t}; CREATE TABLE {t}.customer AS SELECT 'precious' AS mine");
    customers("ann,Leeds\n");
    load_fails(1, "Customer");
    expect_rows("SELECT * FROM customer", "precious");
}

CASE(query_cannot_write)
{
    write_role_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\n");
    starload(1, "query job.xml 'DELETE FROM Customer'");
    starload(1, "query job.xml 'WITH gone AS (DELETE FROM Customer RETURNING id) SELECT * FROM gone'");
    starload(1, "query job.xml 'COMMIT; BEGIN READ WRITE; DELETE FROM Customer; COMMIT'");
    expect_rows("SELECT id FROM Customer", "ann");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
