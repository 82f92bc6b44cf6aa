/* One run at a time. */
#include "tests/support/harness.h"

#define SECOND_NIGHT "run job.xml --as-of 2024-01-02"
#define ITEMS "SELECT id FROM Item"

typedef struct {
    Process *run;
    SourceLock *source;
} Holder;

/* Starts two runs that cannot get past their source. One must be turned away; the other then holds the warehouse. */
static Holder hold_the_warehouse(void)
{
    source_sql("CREATE TABLE item (id); INSERT INTO item VALUES ('bell')");
    write_job(SOURCE "<dimension name='Item' scd='2'><key name='id'/>"
                     "<query connection='source'>SELECT id FROM item</query></dimension>");
    load(1);
    source_sql("INSERT INTO item VALUES ('pump')");

    SourceLock *source = source_lock();
    Process *first = process_start_line(SECOND_NIGHT);
    Process *second = process_start_line(SECOND_NIGHT);
    while (!process_has_ended(first) && !process_has_ended(second))
        g_usleep(5 * G_TIME_SPAN_MILLISECOND);
    const bool first_lost = process_has_ended(first);
    process_expect(first_lost ? first : second, 3);
    return (Holder){first_lost ? second : first, source};
}

CASE(a_second_run_is_turned_away_but_a_reader_is_not)
{
    skip_on_duckdb("DuckDB lets no one read during a run");
    const Holder holder = hold_the_warehouse();
    starload(3, "dim load job.xml Item");
    expect_rows(ITEMS, "bell");
    starload(0, "status job.xml");
    source_unlock(holder.source);
    process_expect(holder.run, 0);
    expect_rows(ITEMS, "bell\npump");
}

CASE(wait_lasts_until_the_warehouse_is_free_or_the_time_is_up)
{
    const Holder holder = hold_the_warehouse();
    Process *patient = process_start_line(SECOND_NIGHT " --wait 600");
    starload(3, SECOND_NIGHT " --wait 1");
    expect_that(!process_has_ended(patient));
    source_unlock(holder.source);
    process_expect(holder.run, 0);
    process_expect(patient, 0);
    expect_rows(ITEMS, "bell\npump");
}

CASE(a_killed_run_leaves_neither_its_lock_nor_its_rows)
{
    const Holder holder = hold_the_warehouse();
    process_kill(holder.run);
    source_unlock(holder.source);
    expect_rows(ITEMS, "bell");
    load_with(2, "--wait 600");
    expect_step("Item", "inserted=1");
    verify();
}

CASE(a_run_that_has_waited_is_as_of_the_end_of_its_wait)
{
    const Holder holder = hold_the_warehouse();
    Process *patient = process_start_line("run job.xml --wait 600");
    process_await_message(patient, "waiting");
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    source_unlock(holder.source);
    process_expect(patient, 0);
    expect_rows(text("SELECT run FROM starload_runs WHERE CAST(as_of AS varchar) >= '%s'",
                     (char *)case_own(g_date_time_format(now, "%F %T.%f"), g_free)),
                "3");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
