#include "tests/faults/upkeep.h"

#include "tests/faults/points.h"
#include "tests/faults/store.h"
#include "tests/support/format_1.h"

#include <string.h>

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

void upkeep_sweep_at(Upkeep upkeep, const char *calls, const char *action)
{
    const char *command = upkeep.command;
    skip_on_trino();
    fault_preload();
    upkeep.prepare();
    if (warehouse_kind() == ON_SQLITE && !file_exists("warehouse.db.staging"))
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

void upkeep_sweep(Upkeep upkeep, const char *action)
{
    upkeep_sweep_at(upkeep, fault_warehouse_calls(), action);
}

const char *upkeep_failure(void)
{
    return is_on_server() ? "lose" : "fail";
}
