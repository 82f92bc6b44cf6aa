#include "core/sql_text.h"

#define COMMENT "--[^\\n]*+|/\\*.*?\\*/"
/* Makes the search pass over whatever is not code. */
#define NOT_CODE "(?:'[^']*+'|\"[^\"]*+\"|" COMMENT ")(*SKIP)(*FAIL)|"

static GRegex *compile(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
}

const char *sql_bare(Pool *pool, const char *statement)
{
    g_autoptr(GRegex) ending = compile(NOT_CODE ";(?:\\s|;|" COMMENT ")*+$");
    char *bare = g_regex_replace_literal(ending, statement, -1, 0, "", 0, NULL);
    return pool_take(pool, g_strstrip(bare ? bare : g_strdup(statement)));
}

gboolean sql_starts_with(const char *statement, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("^(?:\\s|\\(|" COMMENT ")*+(?:%s)\\b", words);
    g_autoptr(GRegex) start = compile(pattern);
    return g_regex_match(start, statement, 0, NULL);
}

const char *sql_bind(Pool *pool, const char *statement, const char *name, const char *literal)
{
    g_autoptr(GRegex) marker = compile(pool_printf(pool, NOT_CODE "(?<!:):%s\\b", name));
    if (!g_regex_match(marker, statement, 0, NULL))
        return NULL;
    /* The space keeps a minus sign from making a comment of a negative number. */
    return pool_take(pool,
                     g_regex_replace_literal(marker, statement, -1, 0, pool_printf(pool, " %s", literal), 0, NULL));
}
