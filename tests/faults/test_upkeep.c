/* Faults at each call of the commits that are no step: the migration from format 1, `drop`, and the repairs; and of a
 * step that trims its past. */
#include "tests/faults/nights.h"
#include "tests/faults/points.h"
#include "tests/faults/store.h"
#include "tests/support/format_1.h"

#include <string.h>

#define MIGRATE "run job.xml Day --as-of 2024-01-03 --wait 60"

typedef struct {
    void (*prepare)(void);
    const char *command;
    bool is_once_only;
} Upkeep;

static void migrate(void)
{
    restore_format_1();
    starload(0, MIGRATE);
}

static void load_two_nights(void)
{
    prepare_first_night();
    load(1);
    prepare_second_night();
    load(2);
}

static void keep_one_run(void)
{
    g_autoptr(GString) job = NULL;
    load_two_nights();
    job = g_string_new(read_file("job.xml"));
    g_string_replace(job, "<warehouse ", "<warehouse keep='1 run' ", 1);
    write_file("job.xml", job->str);
    source_sql("UPDATE customer SET city = 'Ely', name = 'Annie' WHERE id = 'ann'");
}

static const Upkeep MIGRATION = {restore_format_1, MIGRATE, false},
                    DROP = {migrate, "drop job.xml Customer Sales ByCity --force --wait 60", false},
                    UNDO = {load_two_nights, "undo job.xml 2 --wait 60", true},
                    RETRACTION = {load_two_nights, "dim retract job.xml Customer 2024-01-01 --wait 60", true},
                    ERASURE = {load_two_nights, "erase job.xml Customer ann --force --wait 60", true},
                    TRIMMING = {keep_one_run, "run job.xml Customer --as-of 2024-01-03 --wait 60", false};

static const char *dump(const Store *store)
{
    return case_own(store_dump(store, DUMP_ALL), g_free);
}

/* The migration is committed before its run's step. A refused undo has no step. */
static const char *dump_migrated(const Store *store)
{
    starload(1, "undo job.xml 1");
    const char *migrated = dump(store);
    store_restore(store);
    return migrated;
}

/* After the fault the warehouse is as before or as after, and then the same command ends as an undisturbed one does. */
static void sweep(Upkeep upkeep, const char *action)
{
    const char *calls = g_getenv("STARLOAD_WAREHOUSE") ? "postgres" : "sqlite", *command = upkeep.command;
    skip_on_trino();
    fault_preload();
    upkeep.prepare();
    if (!file_exists("warehouse.db.staging"))
        write_file("warehouse.db.staging", "");
    const Store *store = store_save();
    const char *before = dump(store), *before_step = upkeep.prepare == restore_format_1 ? dump_migrated(store) : before;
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
        expect_that(is_done || g_str_equal(dump(store), before) || g_str_equal(dump(store), before_step));
        /* The migration comes before its run's step, and an erasure's vacuum after its commit. */
        if (!kills && upkeep.prepare != restore_format_1 && !strstr(run->err, "the values are erased"))
            expect_that(is_done == (run->status == 0));
        if (!is_done || !upkeep.is_once_only)
            starload(0, command);
        expect_that(g_str_equal(dump(store), after));
    }
}

static const char *failing(void)
{
    return g_getenv("STARLOAD_WAREHOUSE") ? "lose" : "fail";
}

CASE(a_drop_is_killed)
{
    sweep(DROP, "kill");
}

CASE(a_call_of_a_drop_fails_or_its_answer_is_lost)
{
    sweep(DROP, failing());
}

CASE(an_undo_is_killed)
{
    sweep(UNDO, "kill");
}

CASE(a_call_of_an_undo_fails_or_its_answer_is_lost)
{
    sweep(UNDO, failing());
}

CASE(a_retraction_is_killed)
{
    sweep(RETRACTION, "kill");
}

CASE(a_call_of_a_retraction_fails_or_its_answer_is_lost)
{
    sweep(RETRACTION, failing());
}

CASE(an_erasure_is_killed)
{
    sweep(ERASURE, "kill");
}

CASE(a_call_of_an_erasure_fails_or_its_answer_is_lost)
{
    sweep(ERASURE, failing());
}

CASE(the_trimming_is_killed)
{
    sweep(TRIMMING, "kill");
}

CASE(a_call_of_the_trimming_fails_or_its_answer_is_lost)
{
    sweep(TRIMMING, failing());
}

CASE(the_migration_is_killed)
{
    sweep(MIGRATION, "kill");
}

CASE(a_call_of_the_migration_fails)
{
    sweep(MIGRATION, "fail");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
