/* Runs on PostgreSQL that are held up, cut short or turned away. */
#include "tests/support/interrupted.h"
#include "tests/support/own_server.h"

#include <signal.h>

#define SESSIONS "FROM pg_stat_activity WHERE usename = '{t}'"
#define WRONG_PASSWORD "not-the-s3cret"

typedef struct {
    Process *run;
    PGconn *blocker;
} Held;

static void prepare(const char *attributes)
{
    postgres_make_role();
    write_job_for(text("%s %s", postgres_warehouse(), attributes), NIGHT_STEPS);
    load_first_night();
}

static PGconn *block_repointing(void)
{
    PGconn *blocker = postgres_admin();
    postgres_sql(blocker, "BEGIN; SELECT FROM {t}.sales FOR UPDATE");
    return blocker;
}

/* Stops the second night in the middle of its step: the dimension is written, the facts are not. */
static Held hold_in_mid_step(void)
{
    PGconn *blocker = block_repointing();
    Process *run = process_start_line(SECOND_NIGHT);
    postgres_await("SELECT count(*) = 1 " SESSIONS " AND wait_event_type = 'Lock' AND pid IN (SELECT pid FROM pg_locks "
                   "WHERE relation = '{t}.customer'::regclass AND mode = 'RowExclusiveLock')");
    return (Held){run, blocker};
}

static void expect_a_clean_second_try(PGconn *blocker)
{
    postgres_sql(blocker, "ROLLBACK");
    expect_first_night();
    starload(0, SECOND_NIGHT " --wait 30");
    expect_step("Customer", "inserted=2 expired=1 repointed=1");
    expect_second_night();
    verify();
}

CASE(in_mid_step_readers_see_the_old_tables_and_a_second_run_is_refused)
{
    prepare("");
    const Held held = hold_in_mid_step();
    expect_first_night();
    verify();
    starload(0, "status job.xml");
    starload(3, SECOND_NIGHT);
    expect_message("another run | --wait");
    postgres_sql(held.blocker, "ROLLBACK");
    finish(0, held.run);
    expect_second_night();
}

CASE(a_reader_in_a_long_transaction_does_not_hold_up_a_run)
{
    prepare("timeout='20 seconds'");
    PGconn *reader = postgres_admin();
    postgres_sql(reader, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM {t}.customer, {t}.sales");
    starload(0, SECOND_NIGHT);
    expect_second_night();
    expect_that(g_str_equal(postgres_sql(reader, "SELECT count(*) FROM {t}.customer"), "1"));
}

CASE(a_run_killed_in_mid_step_leaves_no_row_and_no_lock)
{
    prepare("");
    const Held held = hold_in_mid_step();
    process_kill(held.run);
    /* The session must go even though its statement would never end. */
    postgres_await("SELECT count(*) = 0 " SESSIONS);
    expect_a_clean_second_try(held.blocker);
}

CASE(an_interrupt_cancels_the_statement)
{
    prepare("");
    const Held held = hold_in_mid_step();
    kill(held.run->pid, SIGINT);
    finish(1, held.run);
    expect_message("Customer | interrupt");
    expect_a_clean_second_try(held.blocker);
}

CASE(a_statement_ends_at_the_timeout)
{
    prepare("timeout='3 seconds'");
    PGconn *blocker = block_repointing();
    starload(1, SECOND_NIGHT);
    expect_message("Customer | timeout");
    expect_a_clean_second_try(blocker);
}

CASE(a_server_that_goes_away_fails_the_step)
{
    prepare("");
    const Held held = hold_in_mid_step();
    PGconn *admin = postgres_admin();
    postgres_sql(admin, "ALTER ROLE {t} NOLOGIN");
    postgres_sql(admin, "SELECT pg_terminate_backend(pid) " SESSIONS);
    finish(1, held.run);
    expect_step("Customer", "status=failed inserted=0");
    expect_message("job.xml:3 | Customer | connection");
    expect_unsaid(ROLE_PASSWORD);
    postgres_sql(admin, "ALTER ROLE {t} LOGIN");
    expect_a_clean_second_try(held.blocker);
}

CASE(the_password_may_stand_apart_from_the_url)
{
    postgres_make_role();
    write_job_for(text("url='%s' password='${PASSWORD}' %s", postgres_url(NULL), postgres_schemas()),
                  CUSTOMER("scd='1'", ""));
    customers("ann,Leeds\n");
    load_with(1, "--set PASSWORD=" ROLE_PASSWORD " --show-sql");
    expect_step("Customer", "inserted=1");
    expect_unsaid(ROLE_PASSWORD);
}

CASE(a_wrong_password_is_named_as_the_cause_and_not_shown)
{
    const char *const logins[] = {text("url='%s'", postgres_url(WRONG_PASSWORD)),
                                  text("url='%s?password=" WRONG_PASSWORD "'", postgres_url(NULL)),
                                  text("url='%s' password='" WRONG_PASSWORD "'", postgres_url(NULL))};
    postgres_make_role();
    for (size_t i = 0; i < G_N_ELEMENTS(logins); i++) {
        write_job_for(logins[i], NIGHT_STEPS);
        load_fails(1, text("password authentication failed | %s", case_id()));
        expect_unsaid(WRONG_PASSWORD);
    }
}

CASE(a_malformed_url_does_not_show_its_password)
{
    write_job_for(text("url='%s'", postgres_url("%zz" WRONG_PASSWORD)), NIGHT_STEPS);
    starload(2, "run job.xml --json");
    expect_message("url");
    expect_unsaid(WRONG_PASSWORD);
}

CASE(a_schema_that_the_role_may_not_make_is_named)
{
    postgres_make_role();
    postgres_sql(postgres_admin(), "DROP SCHEMA {t}_staging");
    write_job_for(postgres_warehouse(), NIGHT_STEPS);
    load_fails(1, with_case_id("permission denied | {t}_staging"));
    expect_unsaid(ROLE_PASSWORD);
}

CASE(a_missing_privilege_names_the_table_and_undoes_the_step)
{
    prepare("");
    PGconn *admin = postgres_admin();
    postgres_sql(admin, "REVOKE UPDATE ON {t}.sales FROM {t}");
    starload(1, SECOND_NIGHT);
    expect_message("job.xml:3 | permission denied | sales");
    expect_unsaid(ROLE_PASSWORD);
    expect_first_night();
}

CASE(a_lock_in_the_way_is_told_with_its_holder)
{
    prepare("");
    const Held held = hold_in_mid_step();
    process_await_message(held.run, text("waiting for a lock .* %d holds", PQbackendPID(held.blocker)));
    postgres_sql(held.blocker, "ROLLBACK");
    finish(0, held.run);
}

static void resume(gpointer process)
{
    kill(GPOINTER_TO_INT(process), SIGCONT);
}

static void expect_silence_to_end(const char *attributes, int signal, const char *words)
{
    prepare(attributes);
    const Held held = hold_in_mid_step();
    const int session = (int)g_ascii_strtoll(
        postgres_sql(postgres_admin(), "SELECT pid " SESSIONS " AND wait_event_type = 'Lock'"), NULL, 10);
    expect_that(session > 0 && kill(session, SIGSTOP) == 0);
    case_own(GINT_TO_POINTER(session), resume);
    kill(held.run->pid, signal);
    finish(1, held.run);
    expect_message(words);
    expect_unsaid("another run");
    resume(GINT_TO_POINTER(session));
    expect_a_clean_second_try(held.blocker);
}

CASE(the_timeout_holds_when_the_server_goes_silent)
{
    expect_silence_to_end("timeout='2 seconds'", 0, "Customer | timeout of 2 seconds");
}

CASE(and_so_does_an_interrupt)
{
    expect_silence_to_end("", SIGTERM, "Customer | interrupt");
}

CASE(a_pooler_must_be_in_session_mode)
{
    postgres_make_role();
    write_job_for(text("url='%s' %s", own_pooler("session")->url, postgres_schemas()), NIGHT_STEPS);
    load_first_night();
    write_job_for(text("url='%s' %s", own_pooler("transaction")->url, postgres_schemas()), NIGHT_STEPS);
    starload(1, SECOND_NIGHT);
    expect_message("transaction mode | session mode");
    expect_first_night();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
