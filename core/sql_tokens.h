/* A user's SQL as words, names, strings and marks, in any warehouse's dialect. */
#ifndef CORE_SQL_TOKENS_H
#define CORE_SQL_TOKENS_H

#include "core/text.h"

typedef enum { TOKEN_MARK, TOKEN_WORD, TOKEN_QUOTED_NAME, TOKEN_STRING } TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;        /* without its quotes */
    const char *start, *end; /* in the statement */
} Token;

/* How far one may look before the first token, or past the last. Those there are empty marks. */
enum { TOKEN_MARGIN = 4 };

/* The first token. Comments are left out, and the body of a DO is code. */
const Token *sql_tokens(Pool *pool, const char *statement);

static inline gboolean token_exists(const Token *token)
{
    return token->start != NULL;
}

gboolean token_is_name(const Token *token);
/* Whether it is one of these keywords or marks, such as "FROM JOIN ,". */
gboolean token_is(const Token *token, const char *words);

#endif
