/* Faults while the warehouse itself is made: its files or schemas, its state tables, and a step's first table. */
#include "tests/faults/points.h"
#include "tests/support/interrupted.h"

#define NIGHT "run job.xml --as-of 2024-01-01 --wait 60"

static void use_a_new_warehouse(unsigned number)
{
    const char *server = g_getenv("STARLOAD_WAREHOUSE"), *name = text("%s_%u", case_id(), number);
    write_job_for(is_on_server() ? text("url='%s' schema='%s' staging='%s_staging'", server, name, name)
                                 : text("url='%s%u'", file_url("warehouse.db"), number),
                  NIGHT_STEPS);
}

static void sweep(const char *calls, const char *action)
{
    skip_on_trino();
    customers("ann,Leeds\n");
    sales(1, "1,2024-01-01,ann\n2,2024-01-05,ann\n");
    use_a_new_warehouse(0);
    finish(0, fault_start((Fault){.calls = calls}, NIGHT));
    for (Points points = points_among(g_strv_length(fault_calls()), calls, action); points_next(&points);) {
        use_a_new_warehouse(points.fault.at);
        (g_str_equal(action, "kill") ? fault_await_kill : process_wait)(fault_start(points.fault, NIGHT));
        starload(0, NIGHT);
        expect_first_night();
    }
}

CASE(a_call_fails)
{
    sweep(fault_warehouse_calls(), "fail");
}

CASE(the_run_is_killed)
{
    sweep(fault_warehouse_calls(), "kill");
}

CASE(the_run_is_killed_or_finds_the_disk_full_as_it_writes_the_first_blocks)
{
    skip_unless_duckdb();
    sweep("write", "kill");
    case_begin_again();
    sweep("write", "break");
}

CASE(a_disk_that_is_full_from_the_start_is_named)
{
    skip_unless_duckdb();
    write_job(NIGHT_STEPS);
    load_first_night();
    finish(1, fault_start((Fault){"write", "break", 1, NULL}, SECOND_NIGHT));
    expect_message("the disk is full | make room");
    expect_first_night();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
