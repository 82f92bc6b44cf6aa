/* <schedule>, and the crontab line and units made from it. */
#include "tests/support/harness.h"

#include <string.h>

#define DAYS "<calendar name='Days' from='2024-01-01' to='${LAST:-2024-01-02}'/>"

static const char *matched(const char *pattern, const char *printed)
{
    char **parts = case_own(g_regex_split_simple(pattern, printed, G_REGEX_MULTILINE, 0), (GDestroyNotify)g_strfreev);
    if (g_strv_length(parts) != 3)
        case_fail("no single match of %s in:\n%s", pattern, printed);
    return parts[1];
}

static void expect_times(const char *attributes, const char *cron, const char *calendar)
{
    write_job(text("<schedule %s/>" DAYS, attributes));
    const char *found = matched("^([^#\\s]+(?: \\S+){4}) ", starload(0, "schedule job.xml --cron")->out);
    if (!g_str_equal(found, cron))
        case_fail("%s gives %s for cron, not %s", attributes, found, cron);
    found = matched("^\\[Timer\\]\nOnCalendar=(.*)$", starload(0, "schedule job.xml --systemd")->out);
    if (!g_str_equal(found, calendar))
        case_fail("%s gives %s for systemd, not %s", attributes, found, calendar);
}

static void expect_refused(const char *attributes, const char *words)
{
    write_job(text("<schedule %s/>" DAYS, attributes));
    starload(2, "check job.xml");
    expect_message(text("job.xml:3|%s", words));
}

/* Does as cron does: a bare % would end the command, and the rest goes to sh in another folder. */
static void run_as_cron(const char *printed)
{
    g_autoptr(GString) command = g_string_new(matched("^[^#\\s]+(?: \\S+){4} (.*)$", printed));
    int status = 0;
    expect_that(!g_regex_match_simple("(?<!\\\\)%", command->str, 0, 0));
    g_string_replace(command, "\\%", "%", 0);
    case_note("$ %s", command->str);
    expect_that(g_spawn_sync("/", (char *[]){"/bin/sh", "-c", command->str, NULL}, NULL,
                             G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status,
                             NULL));
    expect_that(status == 0);
}

CASE(each_period_has_its_times)
{
    expect_times("every='15 minutes'", "0,15,30,45 * * * *", "*-*-* *:00,15,30,45:00");
    expect_times("every='6 hours' at='14:30'", "30 2,8,14,20 * * *", "*-*-* 02,08,14,20:30:00");
    expect_times("every='1 day' at='02:05'", "5 2 * * *", "*-*-* 02:05:00");
    expect_times("every='1 day'", "0 0 * * *", "*-*-* 00:00:00");
    expect_times("every='1 week' on='Monday' at='23:59'", "59 23 * * 1", "Mon *-*-* 23:59:00");
    expect_times("every='1 week' on='Sunday'", "0 0 * * 0", "Sun *-*-* 00:00:00");
}

CASE(a_period_that_a_clock_cannot_keep_is_refused)
{
    expect_refused("every='7 minutes'", "divide an hour");
    expect_refused("every='5 hours'", "divide a day");
    expect_refused("every='2 days'", "every");
    expect_refused("every='0 minutes'", "every");
    expect_refused("every='30 seconds'", "every");
    expect_refused("every='often'", "every");
}

CASE(a_wrong_time_or_day_is_refused)
{
    expect_refused("every='1 day' at='24:00'", "at");
    expect_refused("every='1 day' at='2am'", "at");
    expect_refused("every='1 week' on='Mondy'", "Mondy");
    expect_refused("every='1 day' on='Monday'", "week");
}

CASE(a_wrong_call_is_refused)
{
    write_job(DAYS);
    starload(2, "schedule job.xml --cron");
    expect_message("<schedule");
    write_job("<schedule every='1 day'/>" DAYS);
    starload(2, "schedule job.xml");
    expect_message("--cron|--systemd");
    starload(2, "schedule job.xml --cron --systemd");
}

CASE(the_crontab_line_runs_a_job_at_an_awkward_path)
{
    skip_unless_sqlite();
    const char *folder = "it's \"50%\" $HOME `off`; & å", *job = text("%s/my job.xml", folder);
    write_job_as(job, "<schedule every='1 day'/>" DAYS);
    Process *process = process_start((const char *[]){"schedule", job, "--cron", NULL});
    process_expect(process, 0);
    run_as_cron(process->out);
    expect_that(file_exists(text("%s/warehouse.db", folder)));
}

CASE(variables_of_the_call_reach_the_scheduled_run)
{
    write_job("<schedule every='1 day'/>" DAYS);
    run_as_cron(starload(0, "schedule job.xml --cron --set LAST=2024-01-03")->out);
    expect_rows("SELECT DateKey FROM Days", "20240101\n20240102\n20240103");
}

CASE(a_password_is_not_written_into_a_schedule)
{
    write_job("<schedule every='1 day'/><connection name='shop' odbc='DSN=shop;Pwd=${SECRET}'/>" DAYS);
    starload(2, "schedule job.xml --cron --set SECRET=hunter2");
    expect_unsaid("hunter2");
}

CASE(a_line_break_in_a_path_makes_no_second_crontab_line)
{
    write_job_as("two\nlines/job.xml", "<schedule every='1 day'/>" DAYS);
    Process *process = process_start((const char *[]){"schedule", "two\nlines/job.xml", "--cron", NULL});
    process_wait(process);
    expect_that(process->status != 0 && !*process->out);
}

CASE(the_units_are_printed_or_written)
{
    write_job("<schedule every='1 day'/>" DAYS);
    const char *printed = starload(0, "schedule job.xml --systemd")->out;
    expect_output(text("Persistent=true|Type=oneshot|WantedBy=timers.target|%s", case_path("job.xml")));
    write_file("units/other", "");
    starload(0, "schedule job.xml --systemd -o units");
    for (const char *const *kind = (const char *[]){"service", "timer", NULL}; *kind; kind++) {
        const char *name = matched(text("^# (\\S+\\.%s)$", *kind), printed);
        char *unit = NULL;
        expect_that(g_file_get_contents(case_path(text("units/%s", name)), &unit, NULL, NULL));
        expect_that(strstr(printed, text("# %s\n%s", name, (char *)case_own(unit, g_free))));
    }
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
