#include "tests/jobs/runs.h"

#include "tests/jobs/files.h"
#include "tests/support/harness.h"

#include <string.h>

const char *run_line(const Night *night, const char *arguments)
{
    return text("run %s --json --as-of '%s'%s", arguments, spell_time(night->time, "%F %T"),
                night->is_full ? " --full" : "");
}

const char *run_night(int status, const Night *night, const char *arguments)
{
    static GRegex *varying;
    if (!varying)
        varying = g_regex_new("^.*?\"steps\"|\"seconds\": *[0-9.]+|\"warnings\":\\[(\"(\\\\.|[^\"])*\",?)*\\]",
                              G_REGEX_DOTALL, 0, NULL);
    const Process *done = starload(status, run_line(night, arguments));
    return case_own(g_regex_replace_literal(varying, done->out, -1, 0, "", 0, NULL), g_free);
}

void expect_counts(const char *found, const char *expected, const char *whose)
{
    if (!g_str_equal(found, expected))
        case_fail("the counts differ from those of %s:\n%s\n%s", whose, found, expected);
}

void run_after_an_edit(const Night *night, const char *arguments, const char *step)
{
    Process *first = process_start_line(run_line(night, arguments));
    process_wait(first);
    if (first->status == 0)
        return;
    expect_that(first->status == 1 && strstr(first->err, "which was loaded later; run with --full"));
    run_night(0, night, text("job.xml %s --full%s", step, strstr(arguments, "--migrate") ? " --migrate --force" : ""));
    run_night(0, night, arguments);
}
