/* Files that carry the time of their snapshot in their name. */
#include "tests/support/bytes.h"

#define VERSIONS "SELECT id, city, StartDate, EndDate FROM C"

static void write_dated_job(const char *attributes, const char *pattern)
{
    write_job(text("<dimension name='C' scd='2' %s><files path='drop' as-of='%s'/>"
                   "<key name='id'/><column name='city'/></dimension>",
                   attributes, pattern));
}

static void deliver(int day, const char *rows)
{
    write_file(text("drop/c_2024-01-%02d.csv", day), text("id,city\n%s", rows));
}

#define DAILY "c_%Y-%m-%d.csv"

CASE(one_run_catches_up_on_missed_nights)
{
    write_dated_job("missing='close'", DAILY);
    deliver(1, "a,Leeds\nb,York\n");
    load(1);
    deliver(2, "a,Hull\nb,York\n");
    deliver(3, "a,Hull\n");
    deliver(4, "a,Leeds\nb,York\n");
    load(9);
    expect_step("C", "read=5 inserted=3 expired=3");
    expect_rows(VERSIONS, "a | Leeds | 2024-01-01 | 2024-01-02\n"
                          "a | Hull  | 2024-01-02 | 2024-01-04\n"
                          "a | Leeds | 2024-01-04 | NULL\n"
                          "b | York  | 2024-01-01 | 2024-01-03\n"
                          "b | York  | 2024-01-04 | NULL");
    verify();
}

CASE(files_load_by_their_time_and_not_by_their_name)
{
    write_dated_job("", "%d.%m.%Y %H%M.csv");
    write_file("drop/31.12.2023 2330.csv", "id,city\na,Leeds\n");
    write_file("drop/01.01.2024 0615.csv", "id,city\na,York\n");
    load(9);
    expect_rows(VERSIONS, "a | Leeds | 2023-12-31 23:30:00 | 2024-01-01 06:15:00\n"
                          "a | York  | 2024-01-01 06:15:00 | NULL");
}

CASE(each_file_loads_once_even_with_full)
{
    write_dated_job("", DAILY);
    deliver(1, "a,Leeds\n");
    deliver(2, "a,York\n");
    load(3);
    const char *before = rows_of("SELECT * FROM C");
    load(4);
    expect_step("C", "status=ok read=0");
    load_with(5, "--full");
    expect_step("C", "status=ok read=0");
    expect_rows("SELECT * FROM C", before);
}

CASE(a_change_to_the_latest_file_corrects_it)
{
    write_dated_job("", DAILY);
    deliver(1, "a,Leeds\n");
    deliver(2, "a,Yrok\n");
    load(3);
    deliver(2, "a,York\n");
    load(4);
    expect_rows(VERSIONS, "a | Leeds | 2024-01-01 | 2024-01-02\na | York | 2024-01-02 | NULL");
}

CASE(a_file_older_than_the_last_snapshot_is_refused)
{
    write_dated_job("", DAILY);
    deliver(3, "a,York\n");
    load(4);
    deliver(2, "a,Leeds\n");
    load_fails(5, "2024-01-02 | 2024-01-03");
    expect_rows(VERSIONS, "a | York | 2024-01-03 | NULL");
}

CASE(a_name_that_does_not_fit_the_pattern_is_refused)
{
    write_dated_job("", DAILY);
    write_file("drop/c_latest.csv", "id,city\na,Leeds\n");
    load_fails(1, "c_latest.csv | " DAILY);
}

CASE(a_bad_night_keeps_the_whole_step_from_loading)
{
    write_dated_job("", DAILY);
    deliver(1, "a,Leeds\n");
    load(1);
    deliver(2, "a,York\n");
    deliver(3, "a,Hull,surplus\n");
    load_fails(4, "c_2024-01-03.csv:2");
    expect_rows(VERSIONS, "a | Leeds | 2024-01-01 | NULL");
    deliver(3, "a,Hull\n");
    load(4);
    expect_rows("SELECT city, StartDate FROM C", "Leeds | 2024-01-01\nYork | 2024-01-02\nHull | 2024-01-03");
}

CASE(a_dry_run_names_the_bad_rows_of_every_night)
{
    write_dated_job("", DAILY);
    deliver(1, "a,Leeds,surplus\n");
    deliver(2, "a,York\nb\n");
    starload(1, "run job.xml --dry-run");
    expect_message("c_2024-01-01.csv:2 | c_2024-01-02.csv:3");
}

CASE(facts_move_to_the_versions_that_were_caught_up)
{
    write_job("<dimension name='C' scd='2'><files path='drop' as-of='" DAILY "'/><key name='id'/><columns/></dimension>"
              "<fact name='F' at='sold'><files path='sales.csv'/><key name='sold' type='date'/>"
              "<lookup name='CKey' dimension='C'/></fact>");
    write_file("sales.csv", "sold,id\n2024-01-01,a\n2024-01-02,a\n2024-01-03,a\n2024-01-04,b\n");
    deliver(1, "a,Leeds\nb,Bath\n");
    load(4);
    deliver(2, "a,York\nb,Ely\n");
    deliver(3, "a,Hull\nb,Ely\n");
    deliver(4, "a,Hull\nb,Ely\n");
    load(5);
    expect_rows("SELECT sold, city FROM F JOIN C ON C.CKey = F.CKey",
                "2024-01-01 | Leeds\n2024-01-02 | York\n2024-01-03 | Hull\n2024-01-04 | Ely");
    verify();
}

CASE(a_dated_snapshot_may_be_packed)
{
    write_dated_job("", DAILY ".gz");
    write_gzip("drop/c_2024-01-02.csv.gz", "id,city\na,Leeds\n");
    load(9);
    expect_rows(VERSIONS, "a | Leeds | 2024-01-02 | NULL");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
