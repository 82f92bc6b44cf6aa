/* The report in headless Chromium, inside a frame whose script measures it. */
#include "tests/support/harness.h"

#include <string.h>

/* As markup, it would add elements and ask for a file. */
#define MARKUP "</td></text></title><img src=x.png><script>x()</script>"
#define MARKUP_IN_XML "&lt;/td>&lt;/text>&lt;/title>&lt;img src=x.png>&lt;script>x()&lt;/script>"

static const char FRAME[] =
    "<!DOCTYPE html><iframe src='report.html' style='width: %dpx'></iframe><output></output><script>\n"
    "onload = () => {\n"
    "  const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];\n"
    "  const spills = box => box.querySelector('.name').getBBox().width > box.querySelector('rect').getBBox().width;\n"
    "  document.querySelector('output').textContent = [\n"
    "    'first=' + all('h2')[0].textContent, 'foreign=' + all('img, script, link, [src]').length,\n"
    "    'outside=' + all('a').filter(a => !page.getElementById(a.getAttribute('href').slice(1))).length,\n"
    "    'requests=' + frames[0].performance.getEntriesByType('resource').length,\n"
    "    'steps=' + new Set(all('.box title').map(title => title.textContent)).size,\n"
    "    'spilling=' + all('.box').filter(spills).length, 'bars=' + all('.bar').length,\n"
    "    'scrolls=' + (page.documentElement.scrollWidth > page.documentElement.clientWidth),\n"
    "    'as text=' + (all('code').some(code => code.textContent.includes('<script>x()')))].join('; ');\n"
    "};</script>";

static void expect_measures(int width, const char *expected)
{
    write_file("frame.html", text(FRAME, width));
    const char *arguments[] = {"chromium",
                               "--headless",
                               "--no-sandbox",
                               "--disable-gpu",
                               "--no-first-run",
                               "--disable-background-networking",
                               "--disable-component-update",
                               "--host-resolver-rules=MAP * ~NOTFOUND",
                               "--allow-file-access-from-files",
                               text("--user-data-dir=%s", case_path("profile")),
                               "--dump-dom",
                               text("file://%s", case_path("frame.html")),
                               NULL};
    char *dom = NULL;
    expect_that(g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                             NULL, &dom, NULL, NULL, NULL));
    case_own(dom, g_free);
    if (!strstr(dom, text("<output>%s</output>", expected)))
        case_fail("expected %s in:\n%.600s", expected, dom);
}

static void report_on(int dimensions)
{
    const char *steps = "", *lookups = "";
    for (int i = 0; i < dimensions; i++) {
        const char *name = text("%d" MARKUP_IN_XML, i);
        steps = text("%s<dimension name='%s' scd='1' surrogate='k' description='" MARKUP_IN_XML
                     "'><key name='id'/></dimension>",
                     steps, name);
        lookups = text("%s<lookup name='Key%d' dimension='%s'/>", lookups, i, name);
    }
    write_job(
        text("%s<fact name='Sales' max-rejects='1'><files path='sales.csv'/><key name='n' type='integer'/>%s</fact>",
             steps, lookups));
    write_file("sales.csv", "n,id\n1,ann\n" MARKUP ",bob\n");
    load(1);
    load(2);
    starload(0, "report job.xml -o report.html");
}

#define MEASURES(steps)                                                                                                \
    "first=Run 2 succeeded; foreign=0; outside=0; requests=0; steps=" steps                                            \
    "; spilling=0; bars=4; scrolls=false; as text=true"

CASE(three_steps_on_a_telephone)
{
    report_on(2);
    expect_measures(380, MEASURES("3"));
}

CASE(thirty_steps_on_a_desk)
{
    report_on(29);
    expect_measures(1200, MEASURES("30"));
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
