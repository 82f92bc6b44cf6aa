/* Tables fit the terminal that they are shown on, and lose nothing. */
#include "tests/support/star.h"
#include "tests/support/terminal.h"

#include <string.h>

#define STREET "Somewhere far beyond the last stop of the number 17 bus and then a good deal further"

static const char *without(const char *shown, const char *pattern)
{
    GRegex *regex = case_own(g_regex_new(pattern, 0, 0, NULL), (GDestroyNotify)g_regex_unref);
    return case_own(g_regex_replace_literal(regex, shown, -1, 0, "", 0, NULL), g_free);
}

static const char *shown_within(unsigned short columns, const char *command, const char *more)
{
    const char *shown =
        without(shown_on_terminal(columns, text("%s '%s' %s", command, case_path("job.xml"), more)), "\033\\[\\d+m|\r");
    g_auto(GStrv) lines = g_strsplit(shown, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_utf8_strlen(*line, -1) > columns)
            case_fail("a line is wider than %u:\n%s", columns, shown);
    return shown;
}

static void load_two_nights(void)
{
    write_job(CUSTOMER("scd='2' max-rejects='1'", "") SALES("", ""));
    sales(1, "1,2024-01-01,ann\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    customers("ann," STREET "\nbob,York\n," STREET "\n");
    sales(2, "2,soon,ann\n");
    load_fails(2, "soon");
}

CASE(status_rejects_and_diff_fit_any_width)
{
    load_two_nights();
    for (unsigned short columns = 40; columns <= 160; columns += 40) {
        const char *status = shown_within(columns, "status", "");
        expect_that(strstr(status, "Run 2: failed") && strstr(status, "expired") && strstr(status, "max-rejects"));
        expect_that(strstr(shown_within(columns, "rejects", ""), "customers.csv:4"));
        const char *diff = shown_within(columns, "diff", "Customer");
        expect_that(strstr(diff, "update_postimage") && strstr(diff, "Somewhere") && strstr(diff, "further"));
    }
    expect_that(strstr(without(shown_within(40, "diff", "Customer"), "\\s"), without(STREET, "\\s")));
}

CASE(scripts_get_the_columns_that_they_know_and_as_many_runs_as_they_ask_for)
{
    load_two_nights();
    expect_that(g_str_has_prefix(starload(0, "status job.xml --csv")->out,
                                 "run,started,as_of,outcome,step,status,read,inserted,updated,expired,deleted,late,"
                                 "repointed,rejected,seconds,watermark,message,"));
    starload(0, "status job.xml --runs 1 --json");
    expect_printed_rows("run, step", "2 | Customer\n2 | Sales");
    starload(2, "status job.xml --runs 0");
    expect_message("--runs");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
