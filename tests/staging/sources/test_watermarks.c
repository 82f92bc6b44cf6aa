/* Which rows raise a watermark, and which source it belongs to. */
#include "tests/support/harness.h"

#define TABLE "CREATE TABLE o (id INTEGER, item TEXT, modified TEXT, other TEXT);"
#define IDS "SELECT id FROM Orders"
#define ALL_OF_O "SELECT * FROM o"
#define WATERMARKED(element, attributes, sql, children)                                                                \
    "<fact name='Orders' max-rejects='9'><" element " watermark='modified' " attributes ">" sql "</" element ">"       \
    "<key name='id' type='integer'/><column name='item' required='true'/>" children "</fact>\n"
#define STAGED                                                                                                         \
    "<stage name='o'><query connection='source'>" ALL_OF_O "</query><column name='id' type='integer'/>"                \
    "<column name='item'/><column name='modified' type='timestamp'/></stage>\n"

/* The same job over ODBC and, with `in_warehouse`, as a <sql> source. */
static void write_orders(bool in_warehouse, const char *attributes, const char *children)
{
    write_job(text(in_warehouse ? SOURCE STAGED WATERMARKED("sql", "%s", "SELECT * FROM staging.o", "%s")
                                : SOURCE WATERMARKED("query", "connection='source' %s", ALL_OF_O, "%s"),
                   attributes, children));
}

static void add_orders(const char *rows)
{
    source_sql(text("INSERT INTO o (id, item, modified) VALUES %s", rows));
}

static void expect_unraised_by(const char *item, const char *children)
{
    for (int in_warehouse = 0; in_warehouse <= 1; in_warehouse++) {
        case_begin_again();
        source_sql(TABLE);
        write_orders(in_warehouse, "overlap='0'", children);
        add_orders(text("(1, 'saw', '2024-01-01 08:00:00'), (2, %s, '2024-01-01 20:00:00')", item));
        load(2);
        add_orders("(3, 'saw', '2024-01-01 09:00:00')");
        load(3);
        expect_rows(IDS, "1\n3");
    }
}

CASE(a_bad_row_does_not_raise_it)
{
    expect_unraised_by("NULL", "");
    expect_unraised_by("NULL", "<cleanse>UPDATE staging.Orders SET item = upper(item)</cleanse>");
}

CASE(a_row_that_a_cleanse_deletes_does_not_raise_it)
{
    expect_unraised_by("'test'", "<cleanse>DELETE FROM staging.Orders WHERE item = 'test'</cleanse>");
}

CASE(a_row_that_a_lookup_rejects_does_not_raise_it)
{
    source_sql(TABLE);
    write_file("items.csv", "item\nsaw\n");
    write_job(SOURCE
              "<dimension name='Item' scd='1'><files path='items.csv'/><key name='item'/></dimension>" WATERMARKED(
                  "query", "connection='source' overlap='0'", ALL_OF_O,
                  "<lookup name='ItemKey' dimension='Item' late='reject'/>"));
    add_orders("(1, 'saw', '2024-01-01 08:00:00'), (2, 'awl', '2024-01-01 20:00:00')");
    load(2);
    add_orders("(3, 'saw', '2024-01-01 09:00:00')");
    load(3);
    expect_rows(IDS, "1\n3");
}

CASE(a_cleanse_cannot_move_it)
{
    source_sql(TABLE);
    write_orders(true, "overlap='0'", "<cleanse>UPDATE staging.Orders SET modified = '2024-06-01 00:00:00'</cleanse>");
    add_orders("(1, 'saw', '2024-01-01 08:00:00')");
    load(2);
    add_orders("(2, 'saw', '2024-01-01 09:00:00')");
    load(3);
    expect_rows(IDS, "1\n2");
}

CASE(a_row_far_ahead_of_the_clock_is_loaded_and_holds_up_no_other)
{
    for (int in_warehouse = 0; in_warehouse <= 1; in_warehouse++) {
        case_begin_again();
        source_sql(TABLE);
        write_orders(in_warehouse, "overlap='0'", "");
        add_orders(
            "(1, 'saw', '2024-01-01 07:00:00'), (2, 'saw', '2024-01-01 08:00:00'), (3, 'awl', '2999-01-01 08:00:00')");
        load(2);
        expect_message("warning | 2999-01-01 08:00:00 | ahead of the clock");
        add_orders("(4, 'file', '2024-01-02 09:00:00')");
        load(3);
        expect_step("Orders", "read=3");
        expect_rows(IDS, "1\n2\n3\n4");
    }
}

static void write_source(const char *name, const char *odbc, const char *column, const char *sql)
{
    write_job_as(name, text("<connection name='%c' odbc='%s'/><fact name='Orders'><key name='id' type='integer'/>"
                            "<query connection='%c' watermark='%s' overlap='0'>%s</query></fact>",
                            *column, odbc, *column, column, sql));
}

#define FIRST_SOURCE "Driver=SQLite3;Database=${job_dir}/source.db"

CASE(another_connection_query_or_column_starts_from_nothing)
{
    const char *const edits[][3] = {{FIRST_SOURCE ";Timeout=5", "modified", ALL_OF_O " WHERE item != 'a b'"},
                                    {FIRST_SOURCE, "other", ALL_OF_O " WHERE item != 'a b'"},
                                    {FIRST_SOURCE, "modified", ALL_OF_O " WHERE item != 'a  b'"},
                                    {FIRST_SOURCE, "modified", ALL_OF_O " WHERE item != '${ITEM:-x}'"}};
    source_sql(TABLE "INSERT INTO o VALUES (1, 'saw', 1, 1), (2, 'saw', 2, 2)");
    write_source("job.xml", FIRST_SOURCE, "modified", ALL_OF_O " WHERE item != 'a b'");
    load(1);
    expect_unsaid("from the start");
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        write_source("job.xml", edits[i][0], edits[i][1], edits[i][2]);
        load(2);
        expect_step("Orders", "read=2");
        expect_message("no watermark | from the start");
        load(2);
        expect_step("Orders", "read=1");
    }
    load_with(3, "--set ITEM=y");
    expect_step("Orders", "read=2");
}

CASE(a_password_blanks_the_date_and_the_folder_leave_it_the_same_source)
{
    source_sql(TABLE "INSERT INTO o VALUES (1, 'saw', 1, 1), (2, 'saw', 2, 2)");
    write_source("job.xml", FIRST_SOURCE ";Pwd=old-secret", "modified", ALL_OF_O " WHERE item != '${as_of_date}'");
    load(1);
    write_source("moved/job.xml", "PWD={new;secret}; driver=SQLite3;Database=${job_dir}/source.db;", "Modified",
                 "\n SELECT *\n  FROM o -- all of them\n WHERE item!='${as_of_date}';");
    starload(0, text("run moved/job.xml --as-of 2024-01-02 --json --set job_dir=%s%s", case_path("."),
                     is_on_server() ? "" : text(" --warehouse %s", file_url("warehouse.db"))));
    expect_step("Orders", "read=1");
    expect_unsaid("from the start");
}

CASE(a_connection_string_in_a_secret_variable_counts_too)
{
    source_sql(TABLE "INSERT INTO o VALUES (1, 'saw', 1, 1), (2, 'saw', 2, 2)");
    write_source("job.xml", "${DB_SECRET}", "modified", ALL_OF_O);
    load_with(1, "--set 'DB_SECRET=Driver=SQLite3;Database=source.db;Pwd=old-secret'");
    load_with(2, "--set 'DB_SECRET=Driver=SQLite3;Database=source.db;Pwd=new-secret'");
    expect_step("Orders", "read=1");
    load_with(3, "--set 'DB_SECRET=Driver=SQLite3;Database=./source.db;Pwd=new-secret'");
    expect_step("Orders", "read=2");
}

CASE(two_jobs_that_load_one_table_each_keep_their_own)
{
    source_sql(TABLE "INSERT INTO o VALUES (1, 'saw', 50, 0), (2, 'awl', 1, 0), (3, 'awl', 2, 0)");
    write_source("job.xml", FIRST_SOURCE, "modified", ALL_OF_O " WHERE item = 'saw'");
    write_source("other.xml", FIRST_SOURCE, "modified", ALL_OF_O " WHERE item = 'awl'");
    load(1);
    starload(0, "run other.xml");
    load(2);
    add_orders("(4, 'awl', 3)");
    starload(0, "run other.xml --json");
    expect_step("Orders", "read=2");
    expect_rows(IDS, "1\n2\n3\n4");
}

CASE(overlap_is_real_time_across_a_clock_change)
{
    /* The first row, one that is too old to be read, and one within a quarter of an hour or written later. */
    const char *const times[][3] = {{"2023-10-29 02:50:00", "2023-10-29 01:59:00", "2023-10-29 02:00:00"},
                                    {"2024-03-31 03:05:00", "2024-03-31 01:49:00", "2024-03-31 01:50:00"},
                                    {"2023-10-28 12:00:00", "2023-10-28 11:44:00", "2023-10-28 11:45:00"}};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        case_begin_again();
        source_sql(TABLE);
        write_orders(i % 2, "timezone='Europe/Oslo' overlap='15 minutes'", "");
        add_orders(text("(1, 'saw', '%s')", times[i][0]));
        load(1);
        add_orders(text("(2, 'saw', '%s'), (3, 'saw', '%s')", times[i][1], times[i][2]));
        load(2);
        expect_rows(IDS, "1\n3");
    }
}

CASE(rows_that_a_cleanse_puts_back_raise_it)
{
    source_sql(TABLE);
    write_orders(false, "overlap='0'",
                 "<cleanse>INSERT INTO staging.Orders (id, item, modified) SELECT DISTINCT id, item, modified FROM "
                 "staging.Orders WHERE item != 'test'</cleanse>"
                 "<cleanse>DELETE FROM staging.Orders WHERE starload_place IS NOT NULL</cleanse>");
    add_orders("(1, 'saw', 8), (2, 'saw', 10), (2, 'saw', 10), (3, 'test', 20)");
    load(1);
    expect_step("Orders", "inserted=2 filtered=2");
    starload(0, "status job.xml --json");
    expect_printed_rows("step, watermark", "Orders | 10");
}

CASE(another_job_in_another_folder_has_another_database_there)
{
    source_sql(TABLE "INSERT INTO o VALUES (1, 'saw', 1, 1), (2, 'saw', 2, 2)");
    write_source("job.xml", FIRST_SOURCE, "modified", ALL_OF_O);
    write_source("beside.xml", FIRST_SOURCE, "modified", ALL_OF_O);
    write_source("south/south.xml", FIRST_SOURCE, "modified", ALL_OF_O);
    load(1);
    starload(0, "run beside.xml --json");
    expect_step("Orders", "read=1");
    starload(0, text("run south/south.xml --json --set job_dir=%s%s", case_path("."),
                     is_on_server() ? "" : text(" --warehouse %s", file_url("warehouse.db"))));
    expect_step("Orders", "read=2");
}

CASE(a_stage_that_is_filled_from_elsewhere_is_another_source)
{
    source_sql(TABLE "CREATE TABLE p AS SELECT 2 AS id, 'saw' AS item, '2023-01-01' AS modified");
    write_orders(true, "overlap='0'", "");
    add_orders("(1, 'saw', '2024-01-01')");
    load(1);
    write_job(SOURCE "<stage name='o'><query connection='source'>SELECT * FROM p</query></stage>" WATERMARKED(
        "sql", "overlap='0'", "SELECT * FROM staging.o", ""));
    load(2);
    expect_rows(IDS, "1\n2");
}

#define LATE(column, children)                                                                                         \
    SOURCE "<fact name='F'><query connection='source' watermark='" column                                              \
           "'>SELECT * FROM t</query><key name='id' type='integer'/>" children "</fact>"

CASE(without_an_overlap_a_day_or_100000_is_read_again)
{
    source_sql("CREATE TABLE t (id, at); INSERT INTO t VALUES (200000, '2024-01-05 12:00:00')");
    write_job(LATE("at", ""));
    load(6);
    source_sql("INSERT INTO t VALUES (1, '2024-01-04 12:00:00'), (2, '2024-01-04 11:59:59')");
    load(7);
    expect_rows("SELECT id FROM F", "1\n200000");
    write_job(LATE("id", ""));
    load(8);
    source_sql("INSERT INTO t (id) VALUES (100000), (99999)");
    load(9);
    expect_rows("SELECT id FROM F", "1\n2\n100000\n200000");
}

CASE(rows_behind_the_watermark_get_whatever_the_step_newly_takes)
{
    source_sql("CREATE TABLE t (id, a, b); INSERT INTO t VALUES (1, 'a', 'b'), (900000, 'a', 'b')");
    const char *const edits[][2] = {{LATE("id", "<column name='x' from='a'/>"), "a"},
                                    {LATE("id", "<column name='x' from='b'/>"), "b"},
                                    {LATE("id", ""), "b"},
                                    {LATE("id", "<column name='x' from='a'/><columns/>"), "a"}};
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        write_job(edits[i][0]);
        load(1);
        expect_rows("SELECT x FROM F WHERE id = 1", edits[i][1]);
    }
    source_sql("ALTER TABLE t ADD COLUMN c DEFAULT 'c'");
    load(2);
    expect_rows("SELECT id, b, c FROM F", "1 | b | c\n900000 | b | c");
    load(3);
    expect_step("F", "read=1");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
