/* Faults at each call of the commits that are no step: the migration from format 1, `drop`, and the repairs; and of a
 * step that trims its past. */
#include "tests/faults/nights.h"
#include "tests/faults/upkeep.h"
#include "tests/support/format_1.h"

#define MIGRATE "run job.xml Day --as-of 2024-01-03 --wait 60"

static void keep_one_run(void)
{
    load_two_nights();
    edit_file("job.xml", "<warehouse ", "\\0keep='1 run' ");
    source_sql("UPDATE customer SET city = 'Ely', name = 'Annie' WHERE id = 'ann'");
}

static const Upkeep MIGRATION = {restore_format_1, MIGRATE, false},
                    DROP = {load_two_nights, "drop job.xml Product Sales ByColour ByCity --force --wait 60", false},
                    UNDO = {load_two_nights, "undo job.xml 2 --wait 60", true},
                    RETRACTION = {load_two_nights, "dim retract job.xml Customer 2024-01-01 --wait 60", true},
                    ERASURE = {load_two_nights, "erase job.xml Customer ann --force --wait 60", true},
                    TRIMMING = {keep_one_run, "run job.xml Customer --as-of 2024-01-03 --wait 60", false};

CASE(a_drop_is_killed)
{
    upkeep_sweep(DROP, "kill");
}

CASE(a_call_of_a_drop_fails_or_its_answer_is_lost)
{
    upkeep_sweep(DROP, upkeep_failure());
}

CASE(an_undo_is_killed)
{
    upkeep_sweep(UNDO, "kill");
}

CASE(a_call_of_an_undo_fails_or_its_answer_is_lost)
{
    upkeep_sweep(UNDO, upkeep_failure());
}

CASE(a_retraction_is_killed)
{
    upkeep_sweep(RETRACTION, "kill");
}

CASE(a_call_of_a_retraction_fails_or_its_answer_is_lost)
{
    upkeep_sweep(RETRACTION, upkeep_failure());
}

CASE(an_erasure_is_killed)
{
    upkeep_sweep(ERASURE, "kill");
}

CASE(a_call_of_an_erasure_fails_or_its_answer_is_lost)
{
    upkeep_sweep(ERASURE, upkeep_failure());
}

CASE(an_erasure_is_killed_or_finds_the_disk_full_as_it_writes_a_new_file)
{
    skip_unless_duckdb();
    upkeep_sweep_at(ERASURE, "write", "kill");
    case_begin_again();
    upkeep_sweep_at(ERASURE, "write", "break");
}

CASE(the_trimming_is_killed)
{
    upkeep_sweep(TRIMMING, "kill");
}

CASE(a_call_of_the_trimming_fails_or_its_answer_is_lost)
{
    upkeep_sweep(TRIMMING, upkeep_failure());
}

CASE(the_migration_is_killed)
{
    upkeep_sweep(MIGRATION, "kill");
}

CASE(a_call_of_the_migration_fails)
{
    upkeep_sweep(MIGRATION, "fail");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
