/* A dry run on PostgreSQL neither waits for readers nor holds them up, and still tells what the run will do. */
#include "tests/support/postgres.h"
#include "tests/support/star.h"

#define STAGING "${STAGING}."
#define READERS(columns)                                                                                               \
    "<stage name='Towns'><files path='customers.csv'/></stage>"                                                        \
    "<table name='Copy'><sql>WITH customer AS (SELECT * FROM Customer), t AS (SELECT Towns.id FROM " STAGING           \
    "Towns) SELECT " columns " FROM Customer c JOIN t USING (id)\n"                                                    \
    "  JOIN " STAGING "Customer l USING (id) WHERE c.EndDate IS NULL</sql><column name='id'/></table>"
#define CLEANSE                                                                                                        \
    "<cleanse>UPDATE " STAGING                                                                                         \
    "Customer SET city = upper(Customer.city) WHERE id = E'it\\'s' OR id = $q$'$q$ OR id IN (SELECT id FROM " STAGING  \
    "\"customer\" AS x)</cleanse>"
#define SUMMARY(measures) "<aggregate name='ByCity' from='Customer'><group name='city'/>" measures "</aggregate>"
#define LAST                                                                                                           \
    SOURCE                                                                                                             \
    "<table name='Last' after='Copy, Sales, ByCity'><query connection='source'>SELECT * FROM last</query></table>"
#define ALL_TABLES                                                                                                     \
    "LOCK {t}.customer, {t}.sales, {t}.bycity, {t}.copy, {t}_staging.customer, {t}_staging.towns, {t}.starload_steps " \
    "IN ACCESS SHARE MODE NOWAIT"

static const char *run_line(int day, const char *flags)
{
    return text("run job.xml --as-of 2024-01-0%d --json --set STAGING=%s_staging %s", day, case_id(), flags);
}

static void prepare_an_edit(void)
{
    postgres_make_role();
    postgres_sql(postgres_admin(), "GRANT TEMPORARY ON DATABASE shop TO {t}");
    source_sql("CREATE TABLE last (id); INSERT INTO last VALUES (1)");
    write_job_for(postgres_warehouse(), CUSTOMER("scd='2'", CLEANSE) SALES("", "") READERS("id") SUMMARY("") LAST);
    customers("ann,Leeds\n");
    sales(1, "1,2024-01-05,ann\n");
    starload(0, run_line(1, ""));
    postgres_sql(postgres_admin(), "ALTER TABLE {t}.sales ADD FOREIGN KEY (customerkey) REFERENCES {t}.customer");
    write_job_for(postgres_warehouse(), CUSTOMER("scd='2'", CLEANSE "<column name='tier'/>") SALES("", "")
                                            READERS("id, c.tier, l.tier AS landed")
                                                SUMMARY("<measure name='members' function='count'/>") LAST);
    write_file("customers.csv", "id,city,tier\nann,Hull,gold\nbob,York,iron\n");
    sales(2, "2,2024-01-05,zed\n");
}

static void expect_the_second_night(void)
{
    expect_step("Customer", "inserted=2 expired=1 repointed=1");
    expect_step("Sales", "inserted=1 late=1");
    expect_step("Copy", "inserted=2");
    expect_step("ByCity", "inserted=3");
}

CASE(it_does_not_wait_for_a_reader)
{
    prepare_an_edit();
    PGconn *reader = postgres_admin();
    postgres_sql(reader, "BEGIN; " ALL_TABLES);
    starload(0, run_line(2, "--dry-run"));
    expect_the_second_night();
    postgres_sql(reader, "COMMIT");
    starload(0, run_line(2, ""));
    expect_the_second_night();
}

CASE(a_reader_does_not_wait_for_it)
{
    prepare_an_edit();
    SourceLock *source = source_lock();
    Process *run = process_start_line(run_line(2, "--dry-run"));
    process_await_message(run, "ByCity: ok");
    postgres_sql(postgres_admin(), "BEGIN; " ALL_TABLES "; COMMIT");
    source_unlock(source);
    finish(0, run);
    expect_the_second_night();
}

CASE(it_finds_a_row_that_a_users_foreign_key_would_refuse)
{
    prepare_an_edit();
    postgres_sql(
        postgres_admin(),
        "SET ROLE {t}; CREATE TABLE {t}.cities (city text PRIMARY KEY); INSERT INTO {t}.cities VALUES ('LEEDS');"
        "ALTER TABLE {t}.customer ADD FOREIGN KEY (city) REFERENCES {t}.cities, ADD twice text GENERATED ALWAYS AS (id "
        "|| id) STORED NOT NULL");
    starload(1, run_line(2, "--dry-run"));
    expect_message("Customer | foreign key customer_city_fkey");
    starload(1, run_line(2, ""));
    expect_message("Customer | foreign key | customer_city_fkey");
}

CASE(without_temporary_tables_it_does_not_let_sql_read_the_unedited_table)
{
    prepare_an_edit();
    postgres_sql(postgres_admin(), "REVOKE TEMPORARY ON DATABASE shop FROM {t}");
    starload(1, run_line(2, "--dry-run"));
    expect_step("Sales", "inserted=1 late=1");
    expect_message("Copy | customer | TEMPORARY");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
