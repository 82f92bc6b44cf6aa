/* Commands, and what they print. */
#include "tests/support/harness.h"
#include "tests/support/json.h"

#include <string.h>

static const Process *latest;

static char **split(const char *list, const char *separator)
{
    return case_own(g_strsplit(list, separator, -1), (GDestroyNotify)g_strfreev);
}

const Process *finish(int status, Process *process)
{
    process_expect(process, status);
    latest = process;
    return process;
}

const Process *starload(int status, const char *line)
{
    return finish(status, process_start_line(line));
}

static const char *run_line(int day, const char *arguments)
{
    return text("run job.xml %s --as-of 2024-01-%02d --json", arguments, day);
}

void load_with(int day, const char *arguments)
{
    starload(0, run_line(day, arguments));
}

void load(int day)
{
    load_with(day, "");
}

void load_fails(int day, const char *words)
{
    starload(1, run_line(day, ""));
    expect_message(words);
}

void verify(void)
{
    process_expect(process_start_line("verify job.xml"), 0);
}

static void expect_words(const char *printed, const char *words, bool wanted)
{
    for (char **word = split(words, "|"); *word; word++)
        if ((strcasestr(printed, g_strstrip(*word)) != NULL) != wanted)
            case_fail("\"%s\" %s:\n%.4000s", *word, wanted ? "is missing from" : "must not be in", printed);
}

const Process *latest_command(void)
{
    return latest;
}

void expect_output(const char *words)
{
    expect_words(latest->out, words, true);
}

void expect_message(const char *words)
{
    expect_words(latest->err, words, true);
}

void expect_unsaid(const char *words)
{
    expect_words(latest->out, words, false);
    expect_words(latest->err, words, false);
}

static const char *field_of(yajl_val object, const char *name)
{
    yajl_val value = printed_member(object, name, yajl_t_any);
    expect_that(YAJL_IS_STRING(value) || YAJL_IS_NUMBER(value));
    return YAJL_IS_STRING(value) ? value->u.string : value->u.number.r;
}

static yajl_val find_step(yajl_val report, const char *name)
{
    yajl_val steps = printed_member(report, "steps", yajl_t_array);
    for (size_t i = 0; i < steps->u.array.len; i++)
        if (g_ascii_strcasecmp(field_of(steps->u.array.values[i], "name"), name) == 0)
            return steps->u.array.values[i];
    case_fail("the report has no step %s:\n%s", name, latest->out);
}

void expect_step(const char *step, const char *fields)
{
    yajl_val report = printed_json(latest->out);
    yajl_val object = step ? find_step(report, step) : report;
    for (char **field = split(fields, " "); *field; field++) {
        char **sides = split(*field, "=");
        if (g_strcmp0(field_of(object, sides[0]), sides[1]) != 0)
            case_fail("expected %s for %s in:\n%s", *field, step ? step : "the run", latest->out);
    }
}

const char *reported_steps(void)
{
    yajl_val steps = printed_member(printed_json(latest->out), "steps", yajl_t_array);
    const char *names = "";
    for (size_t i = 0; i < steps->u.array.len; i++)
        names = text("%s%s%s", names, i ? " " : "", field_of(steps->u.array.values[i], "name"));
    return names;
}

const char *reported_run(void)
{
    return field_of(printed_json(latest->out), "run");
}
