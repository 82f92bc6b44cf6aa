/* Names, lists and the wording of messages. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include "core/pool.h"

/* Bytes that belong to someone else and need not end in NUL. A NULL `text` is SQL's NULL. */
typedef struct {
    const char *text;
    size_t length;
} Slice;

Slice slice_of(const char *text);
/* Drops surrounding spaces, tabs and no-break spaces. */
Slice slice_trim(Slice slice);
/* Drops surrounding U+0020 only, which every warehouse can do alike. */
Slice slice_trim_spaces(Slice slice);
/* Compares ignoring ASCII letter case. */
gboolean slice_is(Slice slice, const char *word);
/* Whether, but for surrounding blanks, it is exactly this text; or one of these, which may be NULL. */
gboolean slice_says(Slice slice, const char *text);
gboolean slice_is_listed(Slice slice, const GPtrArray *texts);

/* Names ignore ASCII letter case. NULL equals only NULL. */
gboolean name_equal(const char *a, const char *b);
/* A copy in which texts that differ only in letter case, of any alphabet, are the same. */
char *text_fold(Slice text);
/* The position of `name` in an array of names, or -1. `names` may be NULL. */
int name_index(const GPtrArray *names, const char *name);
/* The position of `word` in a NULL-terminated list, or -1. */
int word_index(const char *const *words, const char *word);
gboolean name_is_reserved(const char *name);

/* The trimmed items of a comma-separated list. Empty items are dropped; NULL gives no items. */
GPtrArray *text_split(Pool *pool, const char *list);
const char *text_join(Pool *pool, const GPtrArray *items, const char *separator);
/* ` Did you mean "x"?` for the nearest of `candidates`, or "" when none is near. */
const char *text_suggest(Pool *pool, const char *word, const GPtrArray *candidates);
/* A value in quotes, shortened and made valid UTF-8 for a message; or NULL spelled out. */
const char *text_cite(Pool *pool, Slice value);
const char *text_plural(gint64 count);
/* "1 row", "2 rows". */
const char *text_count(Pool *pool, gint64 count, const char *noun);
const char *text_replace(Pool *pool, const char *text, const char *old, const char *new);
/* `text` between two marks, with each mark inside it doubled. */
const char *text_quote(Pool *pool, const char *text, char mark);
/* The number that `text` starts with; 0 for NULL. */
gint64 text_integer(const char *text);

/* A pattern for the end of the name of a variable or setting whose value is hidden. */
#define SECRET_NAME "(?:pass|pwd|secret|token|api[-_ ]?key)[-\\w]*+"
gboolean name_is_secret(const char *name);
/* Remembers a secret, so that text_scrub() hides it. Call before starting threads. */
void text_add_secret(const char *secret);
/* Remembers the passwords in an ODBC connection string or a URL. */
void text_add_secrets_of(const char *address);
/* A copy of `text` without the secrets. */
char *text_scrub(const char *text);
/* SHA-256, in hexadecimal. */
const char *text_hash(Pool *pool, const char *text);
/* The text or, if it holds a secret, its hash. */
const char *text_to_store(Pool *pool, const char *text);

#endif
