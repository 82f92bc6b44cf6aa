#include "core/sql_tokens.h"

#include "core/sql_text.h"

#include <string.h>

#define LETTER "[\\w$\\x80-\\xff]"
/* A bracket after a value or ARRAY holds no name, nor does one that starts a list of strings or queries. */
#define NO_SUBSCRIPT "(?<!" LETTER "|[])]|ARRAY\\s)(?!\\[\\s*+(?:'|\\(\\s*+(?:SELECT|FROM|WITH)\\b))"

static const char PATTERN[] = "(?:--[^\\n]*+|/\\*.*?\\*/)(*SKIP)(*FAIL)"
                              "|E'(?:[^'\\\\]++|\\\\.|'')*+'|(?:'[^']*+')++|%s"
                              "|(?:\"[^\"]*+\")++|(?:`[^`]*+`)++|" NO_SUBSCRIPT "\\[[^][]*+\\]"
                              "|" LETTER "++|\\S";

static Token read_token(Pool *pool, const char *start, const char *end)
{
    const gboolean is_long = end - start > 1;
    const TokenKind kind = is_long && (end[-1] == '\'' || (*start == '$' && end[-1] == '$')) ? TOKEN_STRING
                           : is_long && strchr("\"`[", *start)                               ? TOKEN_QUOTED_NAME
                           : g_ascii_ispunct(*start) && *start != '_'                        ? TOKEN_MARK
                                                                                             : TOKEN_WORD;
    const int quotes = kind == TOKEN_STRING || kind == TOKEN_QUOTED_NAME;
    GString *text = g_string_new_len(start + quotes, end - start - quotes - quotes);
    if (quotes)
        g_string_replace(text, (const char[]){end[-1], end[-1], '\0'}, (const char[]){end[-1], '\0'}, 0);
    return (Token){kind, pool_take(pool, g_string_free(text, FALSE)), start, end};
}

const Token *sql_tokens(Pool *pool, const char *statement)
{
    const char *dollars = sql_starts_with(statement, "DO") ? "\\$\\w*+\\$" : "(\\$\\w*+\\$).*?\\g{-1}";
    g_autoptr(GRegex) regex =
        g_regex_new(pool_printf(pool, PATTERN, dollars), G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    GArray *tokens = pool_items(pool, sizeof(Token));
    g_array_set_size(tokens, TOKEN_MARGIN);
    for (g_regex_match(regex, statement, 0, &found); g_match_info_matches(found); g_match_info_next(found, NULL)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(found, 0, &start, &end);
        const Token token = read_token(pool, statement + start, statement + end);
        g_array_append_val(tokens, token);
    }
    g_array_set_size(tokens, tokens->len + TOKEN_MARGIN);
    return &g_array_index(tokens, Token, TOKEN_MARGIN);
}

gboolean token_is_name(const Token *token)
{
    return token->kind == TOKEN_WORD || token->kind == TOKEN_QUOTED_NAME;
}

gboolean token_is(const Token *token, const char *words)
{
    if (!token_exists(token) || (token->kind != TOKEN_WORD && token->kind != TOKEN_MARK))
        return FALSE;
    for (size_t length; (length = strcspn(words, " ")) > 0; words += length + (words[length] != '\0'))
        if (slice_is((Slice){words, length}, token->text))
            return TRUE;
    return FALSE;
}
