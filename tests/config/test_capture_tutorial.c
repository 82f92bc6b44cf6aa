/* The tutorial shows the job and the commands of the example, which `make test-examples` runs. */
#include "tests/support/case.h"

#include <string.h>

#define TUTORIAL "docs/capture-tutorial.md"
#define EXAMPLE "examples/product-feed/"

static const char *content_of(const char *path)
{
    char *content = NULL;
    if (!g_file_get_contents(path, &content, NULL, NULL))
        case_fail("cannot read %s: run this from the top of the source tree", path);
    return case_own(content, g_free);
}

/* The first group of every match, one after another. */
static const char *collected(const char *pattern, const char *content)
{
    char **parts = case_own(g_regex_split_simple(pattern, content, G_REGEX_MULTILINE, 0), (GDestroyNotify)g_strfreev);
    const char *all = "";
    for (guint i = 1; i < g_strv_length(parts); i += 2)
        all = text("%s%s", all, parts[i]);
    expect_that(*all);
    return all;
}

static void expect_blocks(const char *language, const char *expected)
{
    const char *shown = collected(text("(?s)^```%s\n(.*?)^```$", language), content_of(TUTORIAL));
    if (!g_str_equal(shown, expected))
        case_fail("the tutorial shows:\n%s\nbut the example has:\n%s", shown, expected);
}

CASE(its_commands_are_those_of_the_demo)
{
    expect_blocks("sh", collected("^(?!#|set |exec )(.+\n)", content_of(EXAMPLE "demo.sh")));
}

CASE(its_job_and_changes_are_those_of_the_demo)
{
    expect_blocks("xml", strstr(content_of(EXAMPLE "job.xml"), "<job"));
    expect_blocks("sql", content_of(EXAMPLE "changes.sql"));
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
