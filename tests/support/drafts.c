#include "tests/support/drafts.h"

#include <string.h>

void run_draft(const char *arguments)
{
    starload(0, arguments);
    expect_unsaid("needs an edit");
    load(20);
    verify();
}

static const char *draft_with(const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL, 0, NULL);
    return case_own(g_regex_replace_literal(regex, read_file("job.xml"), -1, 0, replacement, 0, NULL), g_free);
}

void load_without_initial(const char *arguments)
{
    write_file("job.xml", draft_with("(?<=\n)    <initial.*?</initial>", ""));
    load_with(20, arguments);
}

void expect_drafted(const char *part)
{
    if (!strstr(draft_with("\\s+", " "), part))
        case_fail("the draft lacks %s\n%s", part, read_file("job.xml"));
}

void expect_not_drafted(const char *part)
{
    if (strstr(draft_with("\\s+", " "), part))
        case_fail("the draft has %s\n%s", part, read_file("job.xml"));
}
