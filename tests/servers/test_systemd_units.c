/* systemd's own checker accepts the units that `starload schedule` writes. */
#include "tests/support/harness.h"

#include <stdio.h>
#include <string.h>

static void expect_accepted(const char *job, const char *name, const char *schedule)
{
    char *analyze = case_own(g_find_program_in_path("systemd-analyze"), g_free);
    if (!analyze)
        case_skip("systemd-analyze is not installed");
    write_file(job, text("<job name='%s' description='100%% of it \\'><warehouse url='sqlite:w.db'/><schedule %s/>"
                         "<calendar name='Days' from='2024-01-01' to='2024-01-02'/></job>",
                         name, schedule));
    expect_that(g_mkdir_with_parents(case_path("units"), 0700) == 0);
    process_expect(process_start((const char *[]){"schedule", job, "--systemd", "-o", "units", NULL}), 0);

    GDir *units = case_own(g_dir_open(case_path("units"), 0, NULL), (GDestroyNotify)g_dir_close);
    const char *first = case_path(text("units/%s", g_dir_read_name(units)));
    const char *second = case_path(text("units/%s", g_dir_read_name(units)));
    const char *arguments[] = {analyze, "verify", first, second, NULL};
    char *complaints = NULL;
    int status = 0;
    expect_that(g_spawn_sync(NULL, (char **)arguments, NULL, 0, NULL, NULL, NULL, &complaints, &status, NULL));
    /* A line that it cannot read is only a warning, and the machine's other units may draw warnings too. */
    if (g_regex_match_simple("starload", case_own(complaints, g_free), 0, 0) || status != 0)
        case_fail("systemd-analyze verify: %s", complaints);
}

CASE(every_minute)
{
    expect_accepted("job.xml", "sales", "every='1 minute'");
}

CASE(every_sixty_minutes)
{
    expect_accepted("job.xml", "sales", "every='60 minutes'");
}

CASE(every_few_hours)
{
    expect_accepted("job.xml", "sales", "every='8 hours'");
}

CASE(every_twenty_four_hours)
{
    expect_accepted("job.xml", "sales", "every='24 hours'");
}

CASE(every_week)
{
    expect_accepted("job.xml", "sales", "every='1 week' on='Sunday' at='23:59'");
}

CASE(awkward_paths_and_names)
{
    expect_accepted("it's \"50%z\" $HOME \\q; å/my job.xml", "../sales @ 50%z&#10;å", "every='1 day' at='02:00'");
}

/* The tests run in Newfoundland's time. */
CASE(the_night_on_which_the_clocks_skip_its_time_has_a_run_too)
{
    expect_accepted("job.xml", "sales", "every='1 day' at='02:30'");
    expect_that(strstr(read_file("units/starload-sales.timer"),
                       "OnCalendar=*-*-* 02:30:00\nOnCalendar=Sun *-03-08..14 03:30:00\nP"));
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
