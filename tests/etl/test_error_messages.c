/* The usual faults of a night. Each message names the step, the job's line and the cause, and no row changes. */
#include "tests/support/harness.h"

#define GOOD_CONNECTION "Driver=SQLite3;Database=${job_dir}/source.db"
#define GOOD_SQL "SELECT id, units FROM stock"

/* The whole step is on line 4: either its own line or its query's or column's will do. */
static void write_stock_job(const char *connection, const char *sql)
{
    write_job(text("<connection name='depot' odbc='%s;Pwd=hush_4711'/>\n"
                   "<fact name='StockLevel'><query connection='depot'>%s</query>"
                   "<key name='id'/><column name='units' type='integer'/></fact>",
                   connection, sql));
}

static void expect_fault(const char *connection, const char *sql, const char *words)
{
    source_sql("CREATE TABLE stock (id, units); INSERT INTO stock VALUES ('bell', 1), ('pump', 2)");
    write_stock_job(GOOD_CONNECTION, GOOD_SQL);
    load(1);
    const char *before = rows_of("SELECT * FROM StockLevel");

    source_sql("UPDATE stock SET units = units + 10");
    write_stock_job(connection, sql);
    starload(1, "run job.xml --as-of 2024-01-02 --show-sql --json");
    expect_unsaid("hush_4711");
    load_fails(2, text("StockLevel | %s", words));
    expect_step("StockLevel", "status=failed");
    expect_rows("SELECT * FROM StockLevel", before);
    starload(0, "status job.xml --json");
    expect_unsaid("hush_4711");
}

CASE(a_wrong_driver_name)
{
    expect_fault("Driver=SQLight;Database=${job_dir}/source.db", GOOD_SQL, "job.xml: | SQLight | driver");
}

CASE(an_unreachable_source)
{
    expect_fault("Driver=SQLite3;Database=${job_dir}/absent.db", GOOD_SQL, "job.xml: | depot");
    expect_that(!file_exists("absent.db"));
}

CASE(bad_sql)
{
    expect_fault(GOOD_CONNECTION, "SELECT id, units FROM stokc", "job.xml:4 | stokc");
}

CASE(a_missing_column)
{
    expect_fault(GOOD_CONNECTION, "SELECT id, units AS quantity FROM stock", "job.xml:4 | units");
}

CASE(a_bad_value)
{
    expect_fault(GOOD_CONNECTION, "SELECT id, CASE id WHEN 'pump' THEN 'plenty' ELSE units END AS units FROM stock",
                 "job.xml:4 | units | plenty | row 2");
}

CASE(a_column_that_the_source_has_twice)
{
    expect_fault(GOOD_CONNECTION, "SELECT id, units, 0 AS UNITS FROM stock", "job.xml:4 | units");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
