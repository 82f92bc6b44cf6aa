/* DuckDB's file, its library and its limits. */
#include "tests/support/by_hand.h"
#include "tests/support/bytes.h"
#include "tests/support/duckdb.h"
#include "tests/support/interrupted.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void begin(void)
{
    skip_unless_duckdb();
    write_job(NIGHT_STEPS);
    load_first_night();
}

static void expect_only_the_file(void)
{
    expect_that(file_exists("warehouse.db") && !file_exists("warehouse.db.wal") &&
                !file_exists("warehouse.db-starload-work"));
}

CASE(check_refuses_what_duckdb_cannot_do)
{
    static const char *const refused[][2] = {{"url='duckdb:'", "path of a file"},
                                             {"url='duckdb::memory:'", "path of a file"},
                                             {"url='duckdb:md:dw'", "path of a file"},
                                             {"url='duckdb:w.db?threads=2'", "path of a file and no more"},
                                             {"url='duckdb:Staging.duckdb'", "cannot tell the schema"},
                                             {"url='duckdb:w.db' staging='temp'", "keeps the name"},
                                             {"url='duckdb:w.db' schema='s'", "\"schema\" does not apply"},
                                             {"url='duckdb:w.db' memory='4'", "is not a size"},
                                             {"url='duckdb:w.db' memory='0 GB'", "is not a size"},
                                             {"url='sqlite:w.db' memory='1 GB'", "\"memory\" does not apply"},
                                             {"url='postgresql://h/d' memory='1 GB'", "\"memory\" does not apply"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        write_job_for(refused[i][0], NIGHT_STEPS);
        starload(2, "check job.xml");
        expect_message(refused[i][1]);
    }
    write_job_for("url='duckdb:w.db' memory='1.5gb'", NIGHT_STEPS);
    starload(0, "check job.xml");
}

CASE(without_the_library_the_message_says_how_to_get_it)
{
    write_job_for("url='duckdb:w.db'", NIGHT_STEPS);
    case_setenv("STARLOAD_LIBDUCKDB", case_path("absent.so"));
    load_fails(1, "a DuckDB warehouse needs | absent.so | micromamba create | STARLOAD_LIBDUCKDB");
    case_setenv("STARLOAD_LIBDUCKDB", "libm.so.6");
    load_fails(1, "libm.so.6 has no duckdb_library_version | micromamba create");
    expect_that(!file_exists("w.db") && !file_exists("w.db-lock"));
}

CASE(a_reader_that_holds_the_file_is_named_and_can_be_waited_for)
{
    begin();
    DuckSession *reader = duckdb_hold("warehouse.db", false);
    starload(3, SECOND_NIGHT);
    expect_message("test_duckdb_file | has the warehouse open | one process | --wait");
    expect_first_night();
    Process *patient = process_start_line(SECOND_NIGHT " --wait 60");
    process_await_message(patient, "waiting up to");
    duck_close(reader);
    process_expect(patient, 0);
    expect_second_night();
    expect_only_the_file();
}

CASE(a_writer_keeps_out_readers_and_dry_runs)
{
    begin();
    DuckSession *writer = duckdb_hold("warehouse.db", true);
    starload(3, SECOND_NIGHT " --dry-run");
    starload(3, "status job.xml");
    expect_message("has the warehouse open");
    Process *patient = process_start_line("verify job.xml --wait 60");
    process_await_message(patient, "waiting up to");
    duck_close(writer);
    process_expect(patient, 0);
}

/* The header's checksum mixes in each word of eight bytes. */
static void set_storage_version(char *bytes, char version)
{
    enum { WORD_AT = 8, VERSION_AT = 12 };
    const guint64 mixer = 0xbf58476d1ce4e5b9;
    guint64 checksum, before, after;
    memcpy(&checksum, bytes, sizeof checksum);
    memcpy(&before, bytes + WORD_AT, sizeof before);
    bytes[VERSION_AT] = version;
    memcpy(&after, bytes + WORD_AT, sizeof after);
    checksum ^= before * mixer ^ after * mixer;
    memcpy(bytes, &checksum, sizeof checksum);
}

CASE(a_file_of_a_newer_duckdb_is_left_as_it_is)
{
    enum { USUAL_VERSION = 64, FAR_VERSION = 120 };
    begin();
    size_t size = 0, size_after = 0;
    char *bytes = read_bytes("warehouse.db", &size);
    set_storage_version(bytes, FAR_VERSION);
    write_bytes("warehouse.db", bytes, size);
    load_fails(2, "a newer DuckDB | STARLOAD_LIBDUCKDB");
    const char *after = read_bytes("warehouse.db", &size_after);
    expect_that(size_after == size && memcmp(after, bytes, size) == 0);
    set_storage_version(bytes, USUAL_VERSION);
    write_bytes("warehouse.db", bytes, size);
    expect_first_night();
}

CASE(another_kind_of_file_is_refused_and_an_empty_one_is_used)
{
    begin();
    source_sql("CREATE TABLE t (a)");
    starload(1, "run job.xml --warehouse duckdb:source.db");
    expect_message("source.db is not a DuckDB file");
    starload(1, "run job.xml --warehouse duckdb:customers.csv");
    expect_message("customers.csv is not a DuckDB file");
    starload(1, "copy job.xml --to duckdb:warehouse.db");
    expect_message("is the warehouse that is being read");
    write_file("empty.db", "");
    starload(0, "run job.xml --warehouse duckdb:empty.db");
    struct stat status;
    expect_that(stat(case_path("empty.db"), &status) == 0 && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0);
}

CASE(too_little_memory_fails_the_step_and_loses_nothing)
{
    begin();
    edit_file("job.xml", "<warehouse ", "\\0memory='2 MB' ");
    starload(1, SECOND_NIGHT);
    expect_message("raise memory");
    edit_file("job.xml", "memory='2 MB'", "");
    expect_first_night();
    starload(0, SECOND_NIGHT);
    expect_second_night();
}

CASE(a_dry_run_leaves_the_file_as_it_is)
{
    begin();
    size_t size = 0, size_after = 0;
    const char *bytes = read_bytes("warehouse.db", &size);
    starload(0, SECOND_NIGHT " --dry-run");
    expect_step("Customer", "status=ok inserted=2");
    const char *after = read_bytes("warehouse.db", &size_after);
    expect_that(size_after == size && memcmp(after, bytes, size) == 0);
    expect_only_the_file();
}

CASE(the_log_of_a_killed_run_is_no_more_open_than_the_file)
{
    skip_unless_duckdb();
    source_sql("CREATE TABLE item (id); INSERT INTO item VALUES ('bell')");
    write_job(SOURCE "<dimension name='Item' scd='2'><key name='id'/>"
                     "<query connection='source'>SELECT id FROM item</query></dimension>");
    load(1);
    expect_that(chmod(case_path("warehouse.db"), S_IRUSR | S_IWUSR) == 0);
    source_lock();
    Process *run = process_start_line("run job.xml");
    struct stat status;
    while (stat(case_path("warehouse.db.wal"), &status) != 0 && !process_has_ended(run))
        g_usleep(G_TIME_SPAN_MILLISECOND);
    starload(3, "status job.xml");
    expect_message("a run holds the warehouse | --wait");
    process_kill(run);
    expect_that(stat(case_path("warehouse.db.wal"), &status) == 0 && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0);
    expect_rows("SELECT id FROM Item", "bell");
}

CASE(erase_keeps_what_users_have_put_in_the_file)
{
    skip_unless_duckdb();
    write_job("<dimension name='Customer' scd='2' description='People'><files path='customers.csv'/><key name='id'/>"
              "<column name='city' personal='true' description='Home'/></dimension>");
    snapshot(1, "ann,Leeds\nbob,York\n");
    by_hand("CREATE SCHEMA mine; CREATE TABLE mine.kinds (id INTEGER PRIMARY KEY);"
            "CREATE TABLE mine.notes (kind INTEGER REFERENCES mine.kinds (id), note VARCHAR, next AS (kind + 1));"
            "INSERT INTO mine.kinds VALUES (1); INSERT INTO mine.notes VALUES (1, 'kept');"
            "CREATE VIEW mine.towns AS SELECT id, city FROM main.Customer; CREATE MACRO twice(n) AS 2 * n;"
            "CREATE INDEX by_id ON Customer (id)");
    expect_that(chmod(case_path("warehouse.db"), S_IRUSR | S_IWUSR | S_IRGRP) == 0);
    starload(0, "erase job.xml Customer ann --force");
    expect_only_the_file();
    expect_rows("SELECT id, city, note, twice(kind) FROM mine.towns, mine.notes",
                "ann | NULL | kept | 2\nbob | York | kept | 2");
    expect_rows("SELECT index_name FROM duckdb_indexes()", "by_id");
    expect_rows("SELECT comment FROM duckdb_columns() WHERE table_name = 'Customer' AND comment <> ''", "Home");
    struct stat status;
    expect_that(stat(case_path("warehouse.db"), &status) == 0 &&
                (status.st_mode & ACCESSPERMS) == (S_IRUSR | S_IWUSR | S_IRGRP));
}

CASE(a_link_leads_to_where_the_file_is_made_whatever_its_name)
{
    skip_unless_duckdb();
    write_job("<dimension name='Customer' scd='2'><files path='customers.csv'/><key name='id'/>"
              "<column name='city' personal='true'/></dimension>");
    write_file("big/other", "");
    expect_that(symlink("big/it's \"odd\".duckdb", case_path("warehouse.db")) == 0);
    snapshot(1, "ann,Leeds\nbob,York\n");
    starload(0, "erase job.xml Customer ann --force");
    expect_that(g_file_test(case_path("warehouse.db"), G_FILE_TEST_IS_SYMLINK) &&
                file_exists("big/it's \"odd\".duckdb"));
    expect_rows("SELECT id, city FROM Customer", "ann | NULL\nbob | York");
    by_hand("CREATE TABLE staff (id INTEGER PRIMARY KEY, boss INTEGER REFERENCES staff (id));"
            "INSERT INTO staff VALUES (1, NULL); INSERT INTO staff VALUES (2, 1)");
    starload(1, "erase job.xml Customer bob --force");
    expect_message("may be left | main.staff | foreign key to itself");
    expect_rows("FROM staff", "1 | NULL\n2 | 1");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
