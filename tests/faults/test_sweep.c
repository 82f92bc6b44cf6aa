/* Causes a fault at the 1st, 2nd, ... nth call of a night. After each:
 *  - the tables and the state are those that the steps logged as done give when they are run alone, undisturbed;
 *  - `verify` passes;
 *  - the same command then gives the tables of the undisturbed night.
 *
 * Each case tries every STARLOAD_FAULT_STRIDE-th call; without that variable, only the middle one. */
#include "tests/faults/fault.h"
#include "tests/faults/nights.h"
#include "tests/faults/points.h"
#include "tests/faults/store.h"

#include <string.h>

/* A killed run's lock takes a moment to go on a server. */
#define NIGHT "run job.xml --as-of 2024-01-02 --json --wait 60"
/* A stage whose rows were lost after it was logged is filled again, and so logged twice. */
#define DONE_STEPS "SELECT step FROM starload_steps WHERE run = 2 AND status = 'ok' GROUP BY step ORDER BY min(place)"

/* What some of the steps leave, and what a whole night then makes of that. */
typedef struct {
    const char *after_steps, *after_rerun;
} Expected;

typedef struct {
    Store *store;
    const char *all_steps, *undisturbed;
    GHashTable *expected; /* by the names of the steps */
} Sweep;

static const char *dump(const Sweep *sweep, Dump extent)
{
    return case_own(store_dump(sweep->store, extent), g_free);
}

static void note_lines_missing(const char *these, const char *from, const char *label)
{
    g_auto(GStrv) lines = g_strsplit(these, "\n", -1);
    g_auto(GStrv) others = g_strsplit(from, "\n", -1);
    for (char **line = lines; *line; line++)
        if (!g_strv_contains((const char *const *)others, *line))
            case_note("  %s %s", label, *line);
}

static void expect_same(const char *found, const char *expected, const char *complaint)
{
    if (g_str_equal(found, expected))
        return;
    note_lines_missing(expected, found, "missing:   ");
    note_lines_missing(found, expected, "unexpected:");
    case_fail("%s", complaint);
}

static const Expected *expected_after(const Sweep *sweep, const char *steps)
{
    Expected *expected = g_hash_table_lookup(sweep->expected, steps);
    if (expected)
        return expected;
    expected = case_own(g_new(Expected, 1), g_free);
    store_restore(sweep->store);
    if (*steps)
        starload(0, text(NIGHT " %s", steps));
    expected->after_steps = dump(sweep, DUMP_ALL);
    starload(0, NIGHT);
    expect_same(dump(sweep, DUMP_LOADED), sweep->undisturbed, "a night in two parts differs from a whole one");
    expected->after_rerun = dump(sweep, DUMP_ALL);
    g_hash_table_insert(sweep->expected, (gpointer)steps, expected);
    return expected;
}

static void expect_an_honest_end(const Sweep *sweep, Process *run)
{
    process_wait(run);
    const char *done = store_words(sweep->store, DONE_STEPS);
    const bool is_in_doubt = strstr(run->err, "may have been committed");
    if (run->status != (g_str_equal(done, sweep->all_steps) && !is_in_doubt ? 0 : 1))
        case_fail("exit status %d, and the steps done are \"%s\":\n%s", run->status, done, run->err);
    finish(run->status, run);
    expect_step(NULL, run->status ? "status=failed" : "status=ok");
    if (run->status)
        expect_output("\"message\"");
    g_auto(GStrv) steps = g_strsplit(done, " ", -1);
    for (char **step = steps; *step; step++)
        if (!strstr(run->err, text("%s may have been committed", *step)))
            expect_step(*step, "status=ok");
}

static void try_point(const Sweep *sweep, Fault fault)
{
    const bool pauses = g_str_equal(fault.action, "pause");
    store_restore(sweep->store);
    Process *run = fault_start(fault, NIGHT);
    if (pauses)
        fault_await_pause(run);
    else if (g_str_equal(fault.action, "kill"))
        fault_await_kill(run);
    else
        expect_an_honest_end(sweep, run);
    if (!fault_was_spared()) {
        expect_that(g_strv_length(fault_calls()) >= fault.at);
        case_note("That call was: %s", fault_calls()[fault.at - 1]);
    }

    const char *done = store_words(sweep->store, DONE_STEPS);
    g_autofree char *after_fault = store_dump(sweep->store, DUMP_ALL);
    verify();
    if (pauses)
        fault_resume(run);
    finish(0, pauses ? run : process_start_line(NIGHT));
    g_autofree char *at_last = store_dump(sweep->store, DUMP_ALL);

    const Expected *expected = expected_after(sweep, done);
    expect_same(after_fault, expected->after_steps, text("the warehouse does not hold just these steps: %s", done));
    expect_same(at_last, pauses ? expected_after(sweep, sweep->all_steps)->after_steps : expected->after_rerun,
                "the night did not end as an undisturbed one does");
}

static void sweep(const char *calls, const char *action)
{
    skip_on_trino();
    fault_preload();
    prepare_first_night();
    load(1);
    prepare_second_night();
    Sweep sweep = {.store = store_save(),
                   .expected = case_own(g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref)};
    store_restore(sweep.store);
    finish(0, fault_start((Fault){.calls = calls}, NIGHT));
    expect_a_busy_night();
    sweep.all_steps = reported_steps();
    sweep.undisturbed = dump(&sweep, DUMP_LOADED);

    Points points = points_among(g_strv_length(fault_calls()), calls, action);
    while (points_next(&points))
        try_point(&sweep, points.fault);
}

static void sweep_sqlite(const char *calls, const char *action)
{
    skip_unless_sqlite();
    sweep(calls, action);
}

static void sweep_duckdb(const char *action)
{
    skip_unless_duckdb();
    sweep("duckdb", action);
}

static void sweep_writes(const char *action)
{
    if (is_on_server())
        case_skip("it is about a warehouse that is a file");
    sweep("write", action);
}

static void sweep_postgres(const char *action)
{
    if (warehouse_kind() != ON_POSTGRES)
        case_skip("it needs PostgreSQL as the warehouse: make test-faults");
    sweep("postgres", action);
}

CASE(sqlite_refuses_a_statement)
{
    sweep_sqlite("prepare", "fail");
}

CASE(sqlite_fails_in_a_statement)
{
    sweep_sqlite("sqlite", "fail");
}

CASE(the_run_is_killed_at_a_call_of_sqlite)
{
    sweep_sqlite("sqlite", "kill");
}

CASE(the_run_is_interrupted_at_a_call_of_sqlite)
{
    sweep_sqlite("sqlite", "interrupt");
}

CASE(a_reader_looks_in_at_a_call_of_sqlite)
{
    sweep_sqlite("sqlite", "pause");
}

CASE(one_write_finds_the_disk_full)
{
    sweep_writes("fail");
}

CASE(the_disk_stays_full)
{
    sweep_writes("break");
}

CASE(the_run_is_killed_at_a_write)
{
    sweep_writes("kill");
}

CASE(duckdb_fails_a_call)
{
    sweep_duckdb("fail");
}

CASE(the_run_is_killed_at_a_call_of_duckdb)
{
    sweep_duckdb("kill");
}

CASE(the_run_is_interrupted_at_a_call_of_duckdb)
{
    sweep_duckdb("interrupt");
}

CASE(postgres_fails_a_statement)
{
    sweep_postgres("fail");
}

CASE(the_answer_of_postgres_is_lost)
{
    sweep_postgres("lose");
}

CASE(the_run_is_killed_at_a_call_of_postgres)
{
    sweep_postgres("kill");
}

CASE(the_run_is_interrupted_at_a_call_of_postgres)
{
    sweep_postgres("interrupt");
}

CASE(a_call_of_the_source_fails)
{
    sweep("odbc", "fail");
}

CASE(the_run_is_killed_at_a_call_of_the_source)
{
    sweep("odbc", "kill");
}

CASE(a_file_cannot_be_read)
{
    sweep("read", "fail");
}

CASE(a_temporary_file_finds_the_disk_full)
{
    sweep("temporary", "fail");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
