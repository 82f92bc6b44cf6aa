#include "config/node.h"

#include "core/error.h"
#include "core/time_format.h"

#include <string.h>

typedef struct {
    Place place;
    const char *message;
} Problem;

void findings_add(Findings *findings, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Problem *problem = POOL_NEW(findings->pool, Problem, 1);
    *problem = (Problem){place, pool_take(findings->pool, g_strdup_vprintf(format, arguments))};
    va_end(arguments);
    g_ptr_array_add(findings->problems, problem);
}

static int by_place(gconstpointer first, gconstpointer second)
{
    const Place a = (*(const Problem *const *)first)->place, b = (*(const Problem *const *)second)->place;
    const int order = strcmp(a.file, b.file);
    return order ? order : a.line - b.line;
}

gboolean findings_report(const Findings *findings, GError **error)
{
    Pool *pool = findings->pool;
    GPtrArray *lines = pool_array(pool);
    g_ptr_array_sort(findings->problems, by_place);
    FOR_EACH (const Problem, problem, findings->problems) {
        const char *line = problem->place.line ? pool_printf(pool, ":%d", problem->place.line) : "";
        const char *whole = pool_printf(pool, "%s%s: %s", problem->place.file, line, problem->message);
        if (lines->len == 0 || !g_str_equal(lines->pdata[lines->len - 1], whole))
            array_add(lines, whole);
    }
    return lines->len == 0 || FAIL_AS(error, ERROR_USAGE, "%s", text_join(pool, lines, "\n"));
}

gboolean node_is(const Node *node, const char *name)
{
    return strcmp(node->name, name) == 0;
}

const char *node_get(const Node *node, const char *name)
{
    return node_get_or(node, name, NULL);
}

const char *node_get_or(const Node *node, const char *name, const char *fallback)
{
    FOR_EACH (const Attribute, attribute, node->attributes)
        if (strcmp(attribute->name, name) == 0)
            return attribute->value;
    return fallback;
}

gboolean node_flag(const Node *node, const char *name, gboolean fallback)
{
    const char *value = node_get(node, name);
    return value ? name_equal(value, "true") : fallback;
}

int node_choice(const Node *node, const char *name, const char *const *words, int fallback)
{
    const int index = word_index(words, node_get(node, name));
    return index < 0 ? fallback : index;
}

GPtrArray *node_list(const Node *node, const char *name)
{
    return text_split(node->findings->pool, node_get(node, name));
}

GPtrArray *node_list_if_any(const Node *node, const char *name)
{
    GPtrArray *items = node_list(node, name);
    if (node_get(node, name) && items->len == 0)
        COMPLAIN(node, "attribute \"%s\" lists nothing; fill it in, or remove it", name);
    return items->len > 0 ? items : NULL;
}

const char *node_time_format(const Node *node, gboolean is_of_names)
{
    const char *name = is_of_names ? "as-of" : "format", *pattern = node_get(node, name);
    const char *fault =
        pattern ? time_format_fault(node->findings->pool, &(TimeFormat){pattern, .is_of_names = is_of_names}) : NULL;
    if (is_of_names && pattern && !strchr(pattern, '%'))
        COMPLAIN(node, "as-of must be a pattern of the files' names, such as customers_%%Y-%%m-%%d.csv");
    else if (fault)
        COMPLAIN(node, "%s=\"%s\" %s", name, pattern, fault);
    return pattern;
}

int node_integer(const Node *node, const char *name, int least, int most, int fallback)
{
    const char *text = node_get(node, name);
    gint64 number = fallback;
    if (text && !g_ascii_string_to_signed(text, 10, least, most, &number, NULL))
        COMPLAIN(node, "%s=\"%s\" must be a whole number from %d to %d", name, text, least, most);
    return (int)number;
}

Instant node_instant(const Node *node, const char *name)
{
    const char *text = node_get(node, name);
    Instant instant = NO_INSTANT;
    if (!text || instant_parse(text, &instant))
        return instant;
    COMPLAIN(node, "%s=\"%s\" is not a date or time; write it as 2024-02-03 or 2024-02-03 14:30:00", name, text);
    return NO_INSTANT;
}

GTimeSpan node_duration(const Node *node, const char *name)
{
    const char *text = node_get(node, name);
    GTimeSpan span = 0;
    if (text && !duration_parse(text, &span))
        COMPLAIN(node,
                 "%s=\"%s\" is not a duration; write a number of seconds, minutes, hours, days or weeks, such as "
                 "\"15 minutes\"",
                 name, text);
    return span;
}

gint64 node_size(const Node *node, const char *name)
{
    static const char *const units[] = {"MB", "GB", "TB", "MiB", "GiB", "TiB", NULL};
    static const double bytes[] = {1e6, 1e9, 1e12, 0x1p20, 0x1p30, 0x1p40};
    const char *text = node_get(node, name);
    if (!text)
        return 0;
    g_auto(GStrv) parts = g_regex_split_simple("^\\s*(\\d{1,6}(?:\\.\\d+)?)\\s*(\\w+)\\s*$", text, 0, 0);
    const int unit = g_strv_length(parts) > 2 ? word_index(units, parts[2]) : -1;
    const gint64 size = unit < 0 ? 0 : (gint64)(g_ascii_strtod(parts[1], NULL) * bytes[unit]);
    if (size == 0)
        COMPLAIN(node, "%s=\"%s\" is not a size; write a number of MB or GB, such as \"4 GB\"", name, text);
    return size;
}

Keep node_keep(const Node *node)
{
    const char *text = node_get(node, "keep");
    Keep keep;
    if (text && keep_parse(text, &keep))
        return keep;
    if (text)
        COMPLAIN(node, "keep=\"%s\" must be a time such as \"14 days\", or a count such as \"30 runs\" or \"0 runs\"",
                 text);
    return (Keep){KEEP_UNSTATED, 0};
}

Allowance node_allowance(const Node *node, const char *name, Allowance fallback)
{
    const char *text = node_get(node, name);
    if (!text)
        return fallback;
    Slice number = slice_trim(slice_of(text));
    Allowance allowance = {.is_percentage = number.length > 0 && number.text[number.length - 1] == '%'};
    number.length -= (size_t)allowance.is_percentage;
    gint64 count;
    if (number_read_float(slice_trim(number), NUMBERS_PLAIN, &allowance.amount) == NUMBER_OK && allowance.amount >= 0 &&
        (allowance.is_percentage ? allowance.amount <= 100
                                 : number_read_integer(number, NUMBERS_PLAIN, &count) == NUMBER_OK))
        return allowance;
    COMPLAIN(node, "%s=\"%s\" must be a count, such as 10, or a percentage, such as 5%%", name, text);
    return fallback;
}

void node_refuse(const Node *node, const char *names, const char *reason)
{
    const GPtrArray *refused = text_split(node->findings->pool, names);
    FOR_EACH (const char, name, refused)
        if (node_get(node, name))
            COMPLAIN(node, "attribute \"%s\" %s; remove it", name, reason);
}

const char *explain_unset(Pool *pool, const char *variable)
{
    return pool_printf(pool,
                       "${%s} is not set; give it with --set %s=VALUE or in the environment, or write ${%s:-default}",
                       variable, variable, variable);
}

void complain_of_unset(Findings *findings, Place place, const char *variable)
{
    findings_add(findings, place, "%s", explain_unset(findings->pool, variable));
}

const Allowance *node_limit(const Node *node, const char *name)
{
    Allowance *allowance = node_get(node, name) ? POOL_NEW(node->findings->pool, Allowance, 1) : NULL;
    if (allowance)
        *allowance = node_allowance(node, name, *allowance);
    return allowance;
}
