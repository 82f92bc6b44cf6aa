#include "tests/faults/strict_dialect.h"

#include <glib.h>

#define NOT_CODE "'[^']*'|\"[^\"]*\"|\\[(\\]\\]|[^]])*\\]|--[^\\n]*|/\\*.*?\\*/"
#define INNERMOST "\\([^()]*\\)"

static const GRegexCompileFlags FLAGS = G_REGEX_CASELESS | G_REGEX_DOTALL;

static gboolean has(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, FLAGS, 0);
}

static void replace(char **text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, FLAGS, 0, NULL);
    g_autofree char *before = *text;
    *text = g_regex_replace(regex, before, -1, 0, replacement, 0, NULL);
}

const char *dialect_complaint(const char *sql)
{
    g_autofree char *code = g_strdup(sql);
    if (has(sql, "\\{ts '[^']*\\.\\d{4}"))
        return "a datetime literal has at most three digits of a second";
    replace(&code, NOT_CODE, " ");
    for (; has(code, INNERMOST); replace(&code, INNERMOST, " ")) {
        if (has(code, "\\([\\s;]*WITH\\b"))
            return "a subquery cannot start with WITH";
        if (has(code, "\\(\\s*SELECT\\b(?![^()]*\\b(TOP|OFFSET)\\b)[^()]*\\bORDER\\s+BY\\b[^()]*\\)"))
            return "a subquery can have ORDER BY only with TOP or OFFSET";
        if (has(code, "\\([^()]*\\bOPTION\\b[^()]*\\)"))
            return "a subquery cannot have OPTION";
    }
    return NULL;
}

char *dialect_translate(const char *sql)
{
    char *translated = g_strdup(sql);
    replace(&translated, "^\\s*;", "");
    replace(&translated, "\\{(?:ts|d) ('[^']*')\\}", "\\1");
    replace(&translated, "\\bTOP (\\d+)(.*?ORDER BY \\w+(?: DESC)?)", "\\2 LIMIT \\1");
    replace(&translated, "\\bOFFSET (\\d+) ROWS", "LIMIT -1 OFFSET \\1");
    replace(&translated, "\\bOPTION \\([^()]*\\)|\\bWITH \\(NOLOCK\\)", "");
    return translated;
}
