#include "tests/support/drafts.h"

#include <string.h>

void run_draft(const char *arguments)
{
    starload(0, arguments);
    expect_unsaid("needs an edit");
    load(20);
    verify();
}

static const char *draft_in_one_line(void)
{
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    return case_own(g_regex_replace_literal(spaces, read_file("job.xml"), -1, 0, " ", 0, NULL), g_free);
}

void load_draft(const char *arguments)
{
    load_with(20, arguments);
    starload(0, text("verify job.xml %s", arguments));
}

void expect_drafted(const char *part)
{
    if (!strstr(draft_in_one_line(), part))
        case_fail("the draft lacks %s\n%s", part, read_file("job.xml"));
}

void expect_not_drafted(const char *part)
{
    if (strstr(draft_in_one_line(), part))
        case_fail("the draft has %s\n%s", part, read_file("job.xml"));
}
