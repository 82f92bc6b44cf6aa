/* Faults at each call of the commits that are no step: the migration from format 1, and `drop`. */
#include "tests/faults/points.h"
#include "tests/faults/store.h"
#include "tests/support/format_1.h"

#define MIGRATE "run job.xml Day --as-of 2024-01-03 --wait 60"
#define DROP "drop job.xml Customer Sales ByCity --force --wait 60"

static const char *dump(const Store *store)
{
    return case_own(store_dump(store, DUMP_ALL), g_free);
}

/* After the fault the warehouse is as before or as after, and then the same command ends as an undisturbed one does. */
static void sweep(const char *command, const char *action)
{
    const char *calls = g_getenv("STARLOAD_WAREHOUSE") ? "postgres" : "sqlite";
    skip_on_trino();
    restore_format_1();
    fault_preload();
    starload(0, g_str_equal(command, DROP) ? MIGRATE : "status job.xml");
    if (!file_exists("warehouse.db.staging"))
        write_file("warehouse.db.staging", "");
    const Store *store = store_save();
    const char *before = dump(store);
    finish(0, fault_start((Fault){.calls = calls}, command));
    const char *after = dump(store);
    expect_that(!g_str_equal(before, after));
    for (Points points = points_among(g_strv_length(fault_calls()), calls, action); points_next(&points);) {
        const bool kills = g_str_equal(action, "kill");
        store_restore(store);
        Process *run = fault_start(points.fault, command);
        (kills ? fault_await_kill : process_wait)(run);
        starload(0, "status job.xml");
        verify();
        const bool is_done = g_str_equal(dump(store), after);
        expect_that(is_done || g_str_equal(dump(store), before));
        expect_that(kills || !g_str_equal(command, DROP) || is_done == (run->status == 0));
        starload(0, command);
        expect_that(g_str_equal(dump(store), after));
    }
}

CASE(the_migration_is_killed)
{
    sweep(MIGRATE, "kill");
}

CASE(a_call_of_the_migration_fails)
{
    sweep(MIGRATE, "fail");
}

CASE(a_drop_is_killed)
{
    sweep(DROP, "kill");
}

CASE(a_call_of_a_drop_fails_or_its_answer_is_lost)
{
    sweep(DROP, g_getenv("STARLOAD_WAREHOUSE") ? "lose" : "fail");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
