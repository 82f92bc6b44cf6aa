/* Extracts through strict_driver.c, which stands in for SQL Server's drivers. */
#include "tests/faults/fault.h"
#include "tests/support/bytes.h"

#include <unistd.h>

static void write_job_through(const char *driver, const char *steps)
{
    fault_preload();
    if (!file_exists(driver))
        expect_that(symlink(fault_library("strict_driver.so"), case_path(driver)) == 0);
    write_job(
        text("<connection name='erp' odbc='Driver=${job_dir}/%s;Database=${job_dir}/source.db'/>\n%s", driver, steps));
}

static void copy_through(const char *driver)
{
    write_job_through(driver, "<table name='Copy'><query connection='erp'>SELECT * FROM t</query></table>");
    load(1);
}

CASE(the_servers_own_types_arrive_typed)
{
    source_sql("CREATE TABLE t (a int, b bit, c money text, d decimal text, e date, f datetime2, g datetimeoffset,"
               "  h time, i uniqueidentifier, j hierarchyid text);"
               "INSERT INTO t VALUES (7, 1, '.5000', '-.25', '2024-02-03', '2024-02-03 04:05:06.1234560',"
               "  '2024-02-03 00:30:00.0000000 +01:00', '04:05:06.1234567', '6F9619FF-8B86-D011-B42D-00C04FC964FF',"
               "  '5AC0');"
               "INSERT INTO t DEFAULT VALUES");
    copy_through("microsoft.so");
    expect_rows("SELECT * FROM Copy", "7 | 1 | 0.5 | -0.25 | 2024-02-03 | 2024-02-03 04:05:06.123456 | "
                                      "2024-02-02 23:30:00 | 04:05:06.1234567 | 6F9619FF-8B86-D011-B42D-00C04FC964FF | "
                                      "5AC0\n"
                                      "NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL");
}

CASE(long_values_arrive_whole_from_pieces_that_do_not_fill_the_buffer)
{
    const char *words = repeated("a€😀é", 3000), *bytes = repeated("0AFF", 3000), *node = repeated("5A", 800);
    source_sql(text("CREATE TABLE t (a nvarchar, b varbinary text, c hierarchyid text, d nvarchar);"
                    "INSERT INTO t VALUES ('%s', '%s', '%s', '')",
                    words, bytes, node));
    copy_through("microsoft.so");
    expect_rows("SELECT * FROM Copy", text("%s | %s | %s | ''", words, bytes, node));
}

CASE(columns_may_be_mapped_in_another_order_or_not_at_all)
{
    source_sql("CREATE TABLE t (note nvarchar, unused nvarchar, id int); INSERT INTO t VALUES ('bell', 'x', 1)");
    write_job_through("microsoft.so", "<fact name='F'><query connection='erp'>SELECT * FROM t</query>"
                                      "<key name='id' type='integer'/><column name='note'/></fact>");
    load(1);
    expect_rows("SELECT id, note FROM F", "1 | bell");
}

CASE(freetds_is_asked_for_utf_8)
{
    source_sql("CREATE TABLE t (a nvarchar); INSERT INTO t VALUES ('Łódź')");
    copy_through("libtdsodbc.so");
    expect_rows("SELECT * FROM Copy", "Łódź");
}

static const char *watermarked(size_t number, const char *query)
{
    return text("<fact name='F%zu'><query connection='erp' watermark='changed' overlap='0'>%s</query>"
                "<key name='id' type='integer'/></fact>\n",
                number, query);
}

CASE(a_watermark_wraps_queries_that_no_subquery_may_hold)
{
    static const struct {
        const char *query, *second_night, *ids;
    } forms[] = {
        {"SELECT * FROM t WITH (NOLOCK)", "read=2", "1\n2\n3"},
        {"SELECT * FROM t order  by id DESC; -- newest first", "read=2", "1\n2\n3"},
        {"WITH a AS (SELECT * FROM t), b (id, changed) AS (SELECT * FROM a) SELECT * FROM b", "read=2", "1\n2\n3"},
        {";with [select's] AS (SELECT * FROM t) -- SELECT\nSELECT * FROM [select's] ORDER BY id", "read=2", "1\n2\n3"},
        {"/* all */ WITH a AS (SELECT * FROM t WHERE ')' != 'ORDER BY') SELECT * FROM a WHERE id = 3 "
         "UNION ALL SELECT * FROM a WHERE id != 3 ORDER BY id OPTION (MAXDOP 1)",
         "read=2", "1\n2\n3"},
        {"SELECT *, row_number() OVER (ORDER BY id) AS top_n, 0 AS offset FROM t ORDER BY id", "read=2", "1\n2\n3"},
        {"SELECT TOP 1 * FROM t ORDER BY id DESC", "read=1", "2\n3"},
        {"SELECT * FROM t ORDER BY id OFFSET 1 ROWS", "read=2", "2\n3"},
    };
    const char *steps = "";
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        steps = text("%s%s", steps, watermarked(i, forms[i].query));
    source_sql("CREATE TABLE t (id int, changed datetime2);"
               "INSERT INTO t VALUES (1, '2024-01-01 10:00:00.0000000'), (2, '2024-01-01 11:00:00.1234567')");
    write_job_through("microsoft.so", steps);
    load(1);
    source_sql("INSERT INTO t VALUES (3, '2024-01-01 11:00:00.1234568')");
    load(2);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        expect_step(text("F%zu", i), forms[i].second_night);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        expect_rows(text("SELECT id FROM F%zu", i), forms[i].ids);
}

CASE(the_driver_does_refuse_such_subqueries)
{
    source_sql("CREATE TABLE t (id int, changed datetime2)");
    write_job_through("microsoft.so",
                      text("%s%s", watermarked(1, "SELECT * FROM (WITH a AS (SELECT * FROM t) SELECT * FROM a) s"),
                           watermarked(2, "SELECT * FROM (SELECT * FROM t ORDER BY abs(id)) s")));
    load_fails(1, "cannot start with WITH | ORDER BY only with TOP");
}

CASE(a_deadlock_that_freetds_gives_no_state_may_pass)
{
    source_sql("CREATE TABLE t (a int)");
    write_job_through("libtdsodbc.so",
                      "<table name='A'><query connection='erp'>SELECT * FROM \"[FreeTDS] 1205\"</query></table>");
    load_fails(1, "set retries");
    write_job_through("libtdsodbc.so",
                      "<table name='A'><query connection='erp'>SELECT * FROM \"[FreeTDS] 208\"</query></table>");
    load_fails(1, "208");
    expect_unsaid("retries");
}

CASE(the_drivers_of_oracle_mysql_and_db2_have_their_traps_avoided)
{
    static const char *const drivers[] = {"oracle.so", "mysql.so", "db2.so"};
    source_sql(
        "CREATE TABLE t (a nvarchar, b decimal text, c bit, d int); INSERT INTO t VALUES ('Łódź', '1.25', 1, NULL)");
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        copy_through(drivers[i]);
        expect_rows("SELECT * FROM Copy", "Łódź | 1.25 | 1 | NULL");
    }
}

CASE(snowflakes_local_times_come_in_utc)
{
    source_sql("CREATE TABLE t (a timestamp_ltz); INSERT INTO t VALUES ('2000-01-01 00:00:00')");
    write_job_through(
        "snowflake.so",
        "<table name='Copy'><query connection='erp' timezone='Asia/Tokyo'>SELECT * FROM t</query></table>");
    load(1);
    expect_rows("SELECT * FROM Copy", "2000-01-01 00:00:00");
}

CASE(a_sqlite_library_that_is_too_old_is_named)
{
    skip_unless_sqlite();
    source_sql("CREATE TABLE t (a int)");
    write_job_through("microsoft.so", "<table name='A'><query connection='erp'>SELECT * FROM t</query></table>");
    write_file("old-sqlite", "");
    load_fails(1, "SQLite library | 3.39");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
