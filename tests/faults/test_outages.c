/* Bad nights on a SQLite warehouse: what the run says, and that the same command then does the night. */
#include "tests/faults/fault.h"
#include "tests/support/interrupted.h"

#include <signal.h>
#include <sqlite3.h>
#include <sys/stat.h>

#define ENDLESS "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
#define RUNS "SELECT run, status FROM starload_runs"

static const Fault BEFORE_COMMIT = {"sqlite", "pause", 1, "COMMIT"};

static void prepare(void)
{
    skip_unless_sqlite();
    fault_preload();
    write_job(NIGHT_STEPS);
    load_first_night();
}

/* The same night, with the customers in a database. */
static void prepare_with_source(const char *attributes)
{
    prepare();
    source_sql("CREATE TABLE customer (id, city); INSERT INTO customer VALUES ('ann', 'Hull'), ('bob', 'York')");
    write_job(text("<connection name='source' odbc='Driver=SQLite3;Database=${job_dir}/source.db' %s/>\n"
                   "<dimension name='Customer' scd='2'><query connection='source'>SELECT * FROM customer</query>"
                   "<key name='id'/><column name='city'/></dimension>\n" SALES("", ""),
                   attributes));
}

static void expect_nothing_lost(void)
{
    expect_first_night();
    starload(0, SECOND_NIGHT);
    expect_second_night();
}

static Process *run_until(Fault pause)
{
    Process *run = fault_start(pause, SECOND_NIGHT);
    fault_await_pause(run);
    return run;
}

CASE(a_full_disk_is_named)
{
    prepare();
    finish(1, fault_start((Fault){"write", "break", 1, "db-wal"}, SECOND_NIGHT));
    expect_message("warehouse.db | full");
    expect_nothing_lost();
}

CASE(a_full_temporary_folder_is_named_and_drops_no_bad_row)
{
    prepare();
    write_job(CUSTOMER("scd='2' max-rejects='1'", "") SALES("", ""));
    customers("ann,Hull\nbob,York\n,Bath\n");
    finish(1, fault_start((Fault){"temporary", "break", 1, NULL}, SECOND_NIGHT));
    expect_message("Customer | No space left | TMPDIR");
    expect_nothing_lost();
    starload(0, "rejects job.xml");
    expect_output("customers.csv:4");
}

CASE(a_temporary_folder_that_fills_while_rows_are_sorted_is_named)
{
    prepare();
    case_setenv("STARLOAD_SHORTCUTS", "on");
    customers("bob,York\nann,Hull\n");
    finish(1, fault_start((Fault){"temporary", "break", 1, NULL}, SECOND_NIGHT));
    expect_message("Customer | No space left | TMPDIR");
    expect_nothing_lost();
}

CASE(a_read_only_folder_or_file_is_named)
{
    skip_unless_sqlite();
    fault_preload();
    case_setenv("FAULT_OBEY", "1");
    write_file("store/notes", "");
    write_job_for("url='sqlite:store/warehouse.db'", NIGHT_STEPS);
    expect_that(chmod(case_path("store"), 0500) == 0);
    load_fails(1, "store/warehouse.db | may write");
    expect_that(chmod(case_path("store"), 0700) == 0);
    load_first_night();

    const char *const places[] = {"store", "store/warehouse.db"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        expect_that(chmod(case_path(places[i]), 0500) == 0);
        load_fails(2, "store/warehouse.db | may write");
        expect_that(chmod(case_path(places[i]), 0700) == 0);
    }
    expect_nothing_lost();
}

CASE(a_file_that_changes_while_it_is_read_is_not_loaded)
{
    prepare();
    customers("ann,Hu");
    Process *run = run_until((Fault){"read", "pause", 2, "customers.csv"});
    customers("ann,Hull\nbob,York\n");
    fault_resume(run);
    finish(1, run);
    expect_message("customers.csv changed while");
    expect_nothing_lost();
}

CASE(a_source_that_hangs_fails_at_its_timeout)
{
    prepare_with_source("timeout='1 second'");
    finish(1, fault_start((Fault){"odbc", "hang", 2, "SQLFetch"}, SECOND_NIGHT));
    expect_message("Customer | \"source\" | timeout");
    expect_first_night();
}

CASE(a_retry_reads_the_source_again_and_counts_its_rows_once)
{
    prepare_with_source("retries='1'");
    finish(0, fault_start((Fault){"odbc", "fail", 2, "SQLFetch"}, SECOND_NIGHT));
    expect_message("planted fault | again in 1 s");
    expect_step("Customer", "read=2 inserted=2 expired=1 repointed=1");
    expect_second_night();
}

CASE(the_pause_between_retries_doubles_and_a_signal_ends_it)
{
    prepare_with_source("retries='100'");
    Process *run = fault_start((Fault){"odbc", "break", 1, "SQLDriverConnect"}, SECOND_NIGHT);
    process_await_message(run, "(?s)again in 1 s.*again in 2 s");
    kill(run->pid, SIGTERM);
    finish(1, run);
    expect_message("interrupted");
    expect_nothing_lost();
}

CASE(wrong_sql_is_not_retried)
{
    prepare_with_source("retries='100'");
    source_sql("DROP TABLE customer");
    load_fails(2, "no such table");
    expect_unsaid("trying again");
}

CASE(a_signal_in_mid_step_rolls_it_back_and_skips_the_rest)
{
    const int signals[] = {SIGINT, SIGTERM};
    prepare();
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        Process *run = fault_start((Fault){"sqlite", "pause", 1, "UPDATE main.\"Sales\""},
                                   "run job.xml --as-of 2024-01-02 --json");
        fault_await_pause(run);
        kill(run->pid, signals[i]);
        fault_resume(run);
        finish(1, run);
        expect_step("Customer", "status=failed inserted=0");
        expect_step("Sales", "status=skipped");
    }
    expect_rows(RUNS, "1 | ok\n2 | failed\n3 | failed");
    expect_nothing_lost();
}

CASE(a_signal_ends_a_statement_that_would_never_end)
{
    prepare();
    write_job(CUSTOMER("scd='2'", "<cleanse>" ENDLESS "</cleanse>") SALES("", ""));
    Process *run = run_until((Fault){"sqlite", "pause", 1, "WITH RECURSIVE n"});
    kill(run->pid, SIGINT);
    fault_resume(run);
    finish(1, run);
    expect_message("Customer | interrupted");
    expect_first_night();
}

CASE(a_signal_ends_the_wait_for_a_source_that_hangs)
{
    prepare_with_source("");
    Process *run = fault_start((Fault){"odbc", "hang", 2, "SQLFetch"}, SECOND_NIGHT);
    fault_await_call(run, 2);
    kill(run->pid, SIGTERM);
    finish(1, run);
    expect_message("Customer | interrupted");
    expect_nothing_lost();
}

CASE(status_tells_a_running_run_from_a_killed_one)
{
    prepare();
    Process *run = run_until(BEFORE_COMMIT);
    starload(0, "status job.xml");
    expect_output("running");
    process_kill(run);
    starload(0, "status job.xml");
    expect_output("killed");
    expect_unsaid("running");
    expect_nothing_lost();
    expect_rows(RUNS, "1 | ok\n2 | killed\n3 | ok");
}

CASE(runs_that_start_together_on_a_new_warehouse_take_turns)
{
    Process *runs[4];
    fault_preload();
    write_job(NIGHT_STEPS);
    customers("ann,Leeds\n");
    sales(1, "1,2024-01-01,ann\n2,2024-01-05,ann\n");
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
        runs[i] = process_start_line("run job.xml --as-of 2024-01-01 --wait 600");
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
        finish(0, runs[i]);
    expect_first_night();
    expect_rows("SELECT run, sum(inserted) FROM starload_steps GROUP BY run", "1 | 3\n2 | 0\n3 | 0\n4 | 0");
}

static void close_reader(void *reader)
{
    sqlite3_close(reader);
}

static int count_versions(sqlite3 *reader)
{
    sqlite3_stmt *query = NULL;
    sqlite3_prepare_v2(reader, "SELECT count(*) FROM Customer", -1, &query, NULL);
    const int count = sqlite3_step(query) == SQLITE_ROW ? sqlite3_column_int(query, 0) : -1;
    sqlite3_finalize(query);
    return count;
}

CASE(a_reader_in_a_long_transaction_neither_fails_the_night_nor_sees_it)
{
    sqlite3 *reader = NULL;
    prepare();
    expect_that(sqlite3_open(case_path("warehouse.db"), &reader) == SQLITE_OK);
    expect_that(sqlite3_exec(case_own(reader, close_reader), "BEGIN", NULL, NULL, NULL) == SQLITE_OK);
    expect_that(count_versions(reader) == 1);
    starload(0, SECOND_NIGHT);
    expect_second_night();
    expect_that(count_versions(reader) == 1);
    expect_that(sqlite3_exec(reader, "COMMIT", NULL, NULL, NULL) == SQLITE_OK);
    expect_that(count_versions(reader) == 3);
}

CASE(a_backup_made_in_mid_step_can_be_loaded_further)
{
    sqlite3 *reader = NULL;
    prepare();
    Process *run = run_until(BEFORE_COMMIT);
    expect_that(sqlite3_open(case_path("warehouse.db"), &reader) == SQLITE_OK);
    expect_that(sqlite3_exec(case_own(reader, close_reader), text("VACUUM INTO '%s'", case_path("backup.db")), NULL,
                             NULL, NULL) == SQLITE_OK);
    process_kill(run);
    write_job_for("url='sqlite:backup.db'", NIGHT_STEPS);
    expect_nothing_lost();
}

CASE(reading_a_write_protected_warehouse_leaves_no_files_behind)
{
    const char *const files[] = {"warehouse.db", "warehouse.db.staging"};
    prepare();
    case_setenv("FAULT_OBEY", "1");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        expect_that(chmod(case_path(files[i]), 0400) == 0);
    expect_first_night();
    starload(0, "query job.xml 'SELECT * FROM staging.Customer'");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        expect_that(!file_exists(text("%s-wal", files[i])) && !file_exists(text("%s-shm", files[i])));
        expect_that(chmod(case_path(files[i]), 0600) == 0);
    }
    expect_nothing_lost();
}

CASE(such_a_reader_fails_if_a_run_writes_meanwhile)
{
    prepare();
    case_setenv("FAULT_OBEY", "1");
    expect_that(chmod(case_path("warehouse.db"), 0400) == 0);
    Process *reader =
        fault_start((Fault){"sqlite", "pause", 1, "FROM Customer"}, "query job.xml 'SELECT * FROM Customer'");
    fault_await_pause(reader);
    expect_that(chmod(case_path("warehouse.db"), 0600) == 0);
    starload(0, SECOND_NIGHT);
    fault_resume(reader);
    finish(1, reader);
    expect_message("written while it was being read | again");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
