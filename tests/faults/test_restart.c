/* A PostgreSQL warehouse that crashes and comes back, or is too old. A crash ends every session, so `make test-faults`
 * runs this alone. */
#include "tests/faults/fault.h"
#include "tests/support/interrupted.h"
#include "tests/support/postgres.h"

#define ADMIN_URL "STARLOAD_TEST_POSTGRES_ADMIN"

/* When one of its processes dies, the server ends the others and recovers from its log, as after a power cut. */
static void restart_the_server(void)
{
    PGconn *session = postgres_admin();
    PQclear(PQexec(session, "COPY (SELECT) TO PROGRAM 'kill -KILL $PPID'"));
    expect_that(PQstatus(session) == CONNECTION_BAD);
}

static void prepare(const char *attributes)
{
    if (!g_getenv("STARLOAD_FAULT_STRIDE") || !g_getenv(ADMIN_URL))
        case_skip("it needs PostgreSQL as the warehouse: make test-faults");
    postgres_make_role();
    write_job_for(text("%s %s", postgres_warehouse(), attributes), NIGHT_STEPS);
    load_first_night();
}

/* Stops the run just before the first statement with these words, and lets it go on once the server has dropped it and
 * is up again. */
static Process *restart_at(const char *words, const char *line)
{
    PGconn *witness = postgres_admin();
    Process *run = fault_start((Fault){"postgres", "pause", 1, words}, line);
    fault_await_pause(run);
    restart_the_server();
    PQclear(PQexec(witness, "SELECT pg_sleep(60)"));
    while (PQping(server_connection(ADMIN_URL)) != PQPING_OK)
        g_usleep(20 * G_TIME_SPAN_MILLISECOND);
    fault_resume(run);
    return run;
}

CASE(a_restart_in_mid_step_fails_the_step_and_loses_nothing)
{
    prepare("");
    finish(1, restart_at("COMMIT", SECOND_NIGHT));
    expect_message("Customer | connection to the warehouse was lost");
    expect_first_night();
    expect_rows("SELECT run, status FROM starload_runs", "1 | ok\n2 | failed");
    starload(0, SECOND_NIGHT);
    expect_second_night();
    verify();
}

CASE(retries_carry_a_step_over_a_restart)
{
    prepare("retries='3'");
    finish(0, restart_at("COMMIT", SECOND_NIGHT));
    expect_message("trying again");
    expect_step("Customer", "inserted=2 expired=1 repointed=1");
    expect_second_night();
    verify();
}

CASE(a_commit_whose_answer_was_lost_counts_once_the_server_is_back)
{
    prepare("retries='5'");
    PGconn *admin = postgres_admin();
    postgres_sql(admin, "BEGIN; LOCK {t}.starload_runs");
    Process *run = fault_start((Fault){"postgres", "lose", 1, "COMMIT"}, SECOND_NIGHT);
    postgres_await("SELECT count(*) = 1 FROM pg_stat_activity WHERE usename = '{t}' AND wait_event_type = 'Lock'");
    postgres_sql(admin, "ALTER ROLE {t} NOLOGIN; COMMIT");
    process_await_message(run, "trying again");
    postgres_sql(admin, "ALTER ROLE {t} LOGIN");
    finish(0, run);
    expect_step("Customer", "status=ok inserted=2 expired=1 repointed=1");
    expect_second_night();
}

/* The stage's bad row is logged both times that it is loaded. */
CASE(a_stage_that_a_crash_has_emptied_is_loaded_again_for_its_reader)
{
    prepare("");
    write_job_for(text("%s retries='5'", postgres_warehouse()),
                  "<stage name='Raw' max-rejects='1'><files path='raw.csv'/></stage>"
                  "<table name='Copy' max-missing='100%'><sql>SELECT id, city FROM staging.Raw</sql></table>");
    write_file("raw.csv", "id,city\nann,Leeds\nbob,York\nbroken\n");
    load(1);
    write_file("raw.csv", "id,city\nann,Hull\nbob,York\nbroken\n");
    finish(0, restart_at("SELECT CASE WHEN as_of", "run job.xml --as-of 2024-01-02 --json"));
    expect_message("trying again");
    expect_that(g_str_equal(reported_steps(), "Raw Raw Copy"));
    expect_rows("SELECT id, city FROM Copy", "ann | Hull\nbob | York");
}

CASE(a_server_that_is_too_old_is_refused)
{
    prepare("");
    fault_preload();
    write_file("old-postgres", "");
    starload(1, SECOND_NIGHT);
    expect_message("PostgreSQL | 12 or later");
    remove_file("old-postgres");
    expect_first_night();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
