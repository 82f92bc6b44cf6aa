/* Faults at each statement that writes the warehouse, from a step's first note in the journal to the end of the run,
 * and at each write of the recovery. A cluster is too slow to be set back for every point, so one history goes on: a
 * night that did not commit is tried again at the next point. After each recovery, the tables must be those of the
 * nights that the log calls done. */
#include "tests/faults/points.h"
#include "tests/support/format_1.h"
#include "tests/support/interrupted.h"

#include <string.h>

#define COMMIT "SET journal = N"
#define UNDO "CALL system.rollback_to_snapshot"
/* Takes the lock, which recovers, and then has nothing to do. */
#define RECOVER "drop job.xml Unused --force --wait 300"

static const char *prepare_night(int night)
{
    customers(text("ann,town %d\n", night));
    return text("run job.xml Customer --as-of 2024-01-%02d --json --wait 300", night);
}

/* Every night starts a version and moves the sale to it. Returns how many are done. */
static int expect_whole_nights(void)
{
    const int done = (int)g_ascii_strtoll(
        value_of("SELECT count(*) FROM starload_steps WHERE step = 'Customer' AND status = 'ok'"), NULL, 0);
    const char *versions = "";
    for (int night = 1; night <= done; night++)
        versions = text("%s%d | town %d | 2024-01-%02d | %s\n", versions, night, night, night,
                        night < done ? text("2024-01-%02d | NULL", night + 1) : "NULL | 1");
    expect_rows("SELECT CustomerKey, city, StartDate, EndDate, sale FROM Customer FULL JOIN Sales USING (CustomerKey)",
                versions);
    return done;
}

static void skip_unless_trino(void)
{
    if (warehouse_kind() != ON_TRINO)
        case_skip("it needs Trino: make test-faults-trino");
}

static void load_the_first_night(void)
{
    skip_unless_trino();
    write_job(NIGHT_STEPS "<calendar name='Unused' from='2024-01-01' to='2024-01-01'/>");
    sales(1, "1,2025-01-01,ann\n");
    prepare_night(1);
    load_with(1, "Customer Sales");
}

static void end_with_a_good_night(int done)
{
    starload(0, prepare_night(done + 1));
    expect_step("Customer", "inserted=1 expired=1 repointed=1");
    expect_that(expect_whole_nights() == done + 1);
    verify();
}

/* The starts of the latest run's writes. They are found by their text, as the lease is renewed at any time. */
static GPtrArray *list_writes(void)
{
    g_autoptr(GRegex) write = g_regex_new(text("^(INSERT INTO|MERGE INTO|UPDATE|DELETE FROM) \"%s\"\\."
                                               "(\"\\w+\"|starload_lock SET (journal = .|owner = N))",
                                               case_id()),
                                          0, 0, NULL);
    GPtrArray *writes = case_own(g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
    for (char **call = fault_calls(); *call; call++) {
        g_autoptr(GMatchInfo) found = NULL;
        if (g_regex_match(write, *call, 0, &found) && (writes->len > 0 || strstr(*call, "SET journal")))
            g_ptr_array_add(writes, g_match_info_fetch(found, 0));
    }
    return writes;
}

static Fault aim(Fault fault, const GPtrArray *writes)
{
    Fault aimed = {fault.calls, fault.action, 0, writes->pdata[fault.at - 1]};
    for (unsigned i = 0; i < fault.at; i++)
        aimed.at += g_str_equal(writes->pdata[i], aimed.match) ? 1 : 0;
    return aimed;
}

static void sweep(const char *action)
{
    int done = 2;
    load_the_first_night();
    finish(0, fault_start((Fault){.calls = "trino"}, prepare_night(done)));
    const GPtrArray *writes = list_writes();
    for (Points points = points_among(writes->len, "trino", action); points_next(&points);) {
        Process *run = fault_start(aim(points.fault, writes), prepare_night(done + 1));
        const bool kills = g_str_equal(action, "kill");
        (kills ? fault_await_kill : process_wait)(run);
        expect_that(g_strv_length(fault_calls()) >= aim(points.fault, writes).at);
        starload(0, RECOVER);
        const int before = done;
        done = expect_whole_nights();
        expect_that(kills || run->status == (done > before ? 0 : 1));
    }
    end_with_a_good_night(done);
}

CASE(the_run_is_killed_before_a_write)
{
    sweep("kill");
}

CASE(the_answer_to_a_write_is_lost)
{
    sweep("lose");
}

CASE(the_recovery_is_killed_again_and_again)
{
    /* The step has written the dimension, the fact, their pasts, the catalog and the log: many tables to undo. */
    const Fault faults[] = {{"trino", "kill", 1, UNDO},
                            {"trino", "kill", 2, UNDO},
                            {"trino", "kill", 2, UNDO},
                            {"trino", "kill", 2, UNDO},
                            {"trino", "kill", 1, COMMIT}};
    load_the_first_night();
    fault_await_kill(fault_start((Fault){"trino", "kill", 1, COMMIT}, prepare_night(2)));
    for (Points points = points_among(G_N_ELEMENTS(faults), "trino's recovery", "kill"); points_next(&points);)
        fault_await_kill(fault_start(faults[points.fault.at - 1], RECOVER));
    expect_that(expect_whole_nights() == 1);
    end_with_a_good_night(1);
}

CASE(a_repair_is_killed_before_its_commit)
{
    const char *const repairs[] = {"undo job.xml 2", "dim retract job.xml Customer 2024-01-02",
                                   "erase job.xml Customer ann --force"};
    load_the_first_night();
    starload(0, prepare_night(2));
    for (Points points = points_among(G_N_ELEMENTS(repairs), "the repairs", "kill"); points_next(&points);) {
        fault_await_kill(fault_start((Fault){"trino", "kill", 1, COMMIT}, repairs[points.fault.at - 1]));
        starload(0, RECOVER);
        expect_that(expect_whole_nights() == 2);
    }
    end_with_a_good_night(2);
}

/* Each is killed as it commits, and its recovery as it gives a name back. */
CASE(an_edit_or_a_take_over_is_killed_before_its_commit)
{
    static const struct {
        const char *pattern, *replacement;
        unsigned fatal_renaming; /* 0 if it has none */
    } edits[] = {
        {"name='Customer'(.*)name='city'", "name='Client' was='Customer'\\1name='town' was='city' from='city'", 2},
        {"<column name='city'", "<key name='site' default='eu' optional='true'/><column name='city' history='fixed'",
         1},
        {"scd='2'", "\\0 start='Since' current='Now' open-end='9999-12-31'", 2},
        {"name='Customer' scd='2'[^>]*>",
         "name='Client' scd='2'><initial start='since'><files path='old.csv'/></initial>", 0}};
    load_the_first_night();
    write_file("old.csv", "id,city,since\nann,Oslo,2023-01-01\n");
    for (Points points = points_among(G_N_ELEMENTS(edits), "the edits", "kill"); points_next(&points);) {
        const unsigned edit = points.fault.at - 1;
        write_file("edited.xml", read_file("job.xml"));
        edit_file("edited.xml", "(?s)<fact.*</fact>|<calendar[^>]*>", "");
        edit_file("edited.xml", edits[edit].pattern, edits[edit].replacement);
        prepare_night(2);
        fault_await_kill(
            fault_start((Fault){"trino", "kill", 1, COMMIT}, "run edited.xml --as-of 2024-01-02 --migrate --wait 300"));
        if (edits[edit].fatal_renaming)
            fault_await_kill(fault_start((Fault){"trino", "kill", edits[edit].fatal_renaming, " RENAME "}, RECOVER));
        starload(0, RECOVER);
        expect_no_table("Client");
        expect_that(expect_whole_nights() == 1);
    }
    end_with_a_good_night(1);
}

CASE(the_migration_is_killed_again_and_again)
{
    const char *const writes[] = {"CREATE TABLE", "ADD COLUMN IF NOT EXISTS \"kind\"",
                                  "ADD COLUMN IF NOT EXISTS \"filtered\"", "SET version", COMMIT};
    skip_unless_trino();
    use_format_1();
    load_the_first_night();
    use_todays_format();
    for (Points points = points_among(G_N_ELEMENTS(writes), "the migration", "kill"); points_next(&points);) {
        /* Before its own commit, a run clears the journal that it has recovered. */
        const char *write = writes[points.fault.at - 1];
        fault_await_kill(fault_start(
            (Fault){"trino", "kill", g_str_equal(write, COMMIT) && points.fault.at > points.first ? 2 : 1, write},
            prepare_night(2)));
        starload(0, "status job.xml");
        expect_that(expect_whole_nights() == 1);
    }
    end_with_a_good_night(1);
    expect_rows("SELECT version FROM starload_format", "2");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
