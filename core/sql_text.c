#include "core/sql_text.h"

#include "core/text.h"

#include <string.h>

#define COMMENT "--[^\\n]*+|/\\*.*?\\*/"
#define QUOTED "(?:'[^']*+'|\"[^\"]*+\")"
#define LETTER "[\\w$\\x80-\\xff]"
#define AFTER_A_TABLE                                                                                                  \
    "SET|WHERE|USING|JOIN|LEFT|RIGHT|FULL|INNER|CROSS|NATURAL|ON|GROUP|ORDER|HAVING|WINDOW|LIMIT|OFFSET|FETCH|FOR|"    \
    "UNION|EXCEPT|INTERSECT|SELECT|VALUES|WITH|RETURNING|TABLESAMPLE"
/* Makes the search pass over whatever is not code. */
#define NOT_CODE "(?:" QUOTED "|" COMMENT ")(*SKIP)(*FAIL)|"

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

static const char *replace(Pool *pool, const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = compile(pattern);
    const char *replaced = pool_take(pool, g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL));
    return replaced ? replaced : text;
}

const char *sql_compact(Pool *pool, const char *statement)
{
    const char *spaced = replace(pool, sql_bare(pool, statement), QUOTED "(*SKIP)(*FAIL)|(?:\\s|" COMMENT ")++", " ");
    return replace(pool, spaced, QUOTED "(*SKIP)(*FAIL)|(?<!" LETTER ") | (?!" LETTER ")", "");
}

static const char *name_pattern(Pool *pool, const char *name)
{
    return pool_printf(pool, "(?:%s|%s(?!" LETTER "))",
                       pool_take(pool, g_regex_escape_string(text_quote(pool, name, '"'), -1)),
                       pool_take(pool, g_regex_escape_string(name, -1)));
}

/* Makes a pattern pass over PostgreSQL's own kinds of string too. The body of a DO is code. */
static const char *in_code(Pool *pool, const char *statement, const char *pattern)
{
    return pool_printf(pool, "%s|(?<!" LETTER ")(?:E'(?:[^'\\\\]|\\\\.|'')*+'%s)(*SKIP)(*FAIL)|" NOT_CODE "(*FAIL)",
                       pattern, sql_starts_with(statement, "DO") ? "" : "|(\\$\\w*+\\$).*?\\g{-1}");
}

const char *sql_replace_table(Pool *pool, const char *statement, const char *schema, const char *name,
                              const char *other)
{
    const char *table =
        pool_printf(pool, "(?<!" LETTER ")%s\\s*\\.\\s*%s", name_pattern(pool, schema), name_pattern(pool, name));
    const char *alias = text_quote(pool, name, '"');
    const char *before_column = pool_printf(pool, "%s(?=\\s*\\.)", table);
    const char *needs_no_alias = pool_printf(
        pool, "\\b(?:ON|ANALYZE|TABLE|LIKE)\\s+\\K%s|%s(?=(?:\\s|" COMMENT ")*+(?!(?:" AFTER_A_TABLE ")\\b)[\"a-z_])",
        table, table);
    statement = replace(pool, statement, in_code(pool, statement, before_column), alias);
    statement = replace(pool, statement, in_code(pool, statement, needs_no_alias), other);
    return replace(pool, statement, in_code(pool, statement, table), pool_printf(pool, "%s AS %s", other, alias));
}

gboolean sql_has_bare_name(Pool *pool, const char *statement, const char *name)
{
    g_autoptr(GRegex) bare = compile(
        in_code(pool, statement, pool_printf(pool, "(?<!" LETTER "|\\.)%s(?!\\s*\\.)", name_pattern(pool, name))));
    return g_regex_match(bare, statement, 0, NULL);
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
