#include "core/sql_text.h"

#include <string.h>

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

/* Where the pattern first matches outside all brackets, or else the end. */
static const char *find_outermost(Pool *pool, const char *query, const char *pattern)
{
    g_autoptr(GRegex) token = compile(
        pool_printf(pool, "\\[(?:[^]]|\\]\\])*+\\](*SKIP)(*FAIL)|" NOT_CODE "[()]|(?<![\\w@#$])(?:%s)\\b", pattern));
    g_autoptr(GMatchInfo) found = NULL;
    int depth = 0, start = 0;
    for (g_regex_match(token, query, 0, &found); g_match_info_matches(found); g_match_info_next(found, NULL)) {
        g_match_info_fetch_pos(found, 0, &start, NULL);
        if (strchr("()", query[start]))
            depth += query[start] == '(' ? 1 : -1;
        else if (depth == 0)
            return query + start;
    }
    return query + strlen(query);
}

Subquery sql_server_subquery(Pool *pool, const char *query)
{
    const char *first = find_outermost(pool, query, "WITH|SELECT");
    const char *select = sql_starts_with(first, "WITH") ? find_outermost(pool, first, "SELECT") : query;
    const char *order = find_outermost(pool, select, "ORDER(?:\\s|" COMMENT ")++BY");
    const char *option = find_outermost(pool, select, "OPTION");
    const gboolean picks_rows = *find_outermost(pool, select, "TOP") || *find_outermost(pool, order, "OFFSET");
    const char *end = picks_rows ? option : MIN(order, option);
    return (Subquery){pool_printf(pool, "%.*s", (int)(select - query), query),
                      pool_printf(pool, "%.*s", (int)(end - select), select),
                      *option ? pool_printf(pool, "\n%s", option) : ""};
}
