#include "core/text.h"

#include <string.h>

enum { CITED_CHARACTERS = 80, SHORT_SECRET = 8 };

static GPtrArray *secrets;

Slice slice_of(const char *text)
{
    return (Slice){text, text ? strlen(text) : 0};
}

static size_t blank_length(const char *at, size_t available)
{
    if (available >= 1 && (*at == ' ' || *at == '\t'))
        return 1;
    return available >= 2 && memcmp(at, "\u00a0", 2) == 0 ? 2 : 0;
}

Slice slice_trim(Slice slice)
{
    for (size_t blank; (blank = blank_length(slice.text, slice.length)) > 0; slice.length -= blank)
        slice.text += blank;
    while (slice.length > 0) {
        if (blank_length(slice.text + slice.length - 1, 1))
            slice.length--;
        else if (slice.length >= 2 && blank_length(slice.text + slice.length - 2, 2) == 2)
            slice.length -= 2;
        else
            break;
    }
    return slice;
}

Slice slice_trim_spaces(Slice slice)
{
    for (; slice.length > 0 && slice.text[0] == ' '; slice.length--)
        slice.text++;
    while (slice.length > 0 && slice.text[slice.length - 1] == ' ')
        slice.length--;
    return slice;
}

gboolean slice_is(Slice slice, const char *word)
{
    return slice.text && strlen(word) == slice.length && g_ascii_strncasecmp(slice.text, word, slice.length) == 0;
}

gboolean slice_says(Slice slice, const char *text)
{
    slice = slice_trim(slice);
    return slice.text && text && strlen(text) == slice.length && memcmp(slice.text, text, slice.length) == 0;
}

gboolean slice_is_listed(Slice slice, const GPtrArray *texts)
{
    for (guint i = 0; texts && i < texts->len; i++)
        if (slice_says(slice, texts->pdata[i]))
            return TRUE;
    return FALSE;
}

gboolean name_equal(const char *a, const char *b)
{
    return a && b ? g_ascii_strcasecmp(a, b) == 0 : a == b;
}

int name_index(const GPtrArray *names, const char *name)
{
    for (guint i = 0; names && i < names->len; i++)
        if (name_equal(names->pdata[i], name))
            return (int)i;
    return -1;
}

int word_index(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (name_equal(words[i], word))
            return i;
    return -1;
}

gboolean name_is_reserved(const char *name)
{
    return g_ascii_strncasecmp(name, "starload_", strlen("starload_")) == 0;
}

GPtrArray *text_split(Pool *pool, const char *list)
{
    GPtrArray *items = pool_array(pool);
    g_auto(GStrv) parts = g_strsplit(list ? list : "", ",", -1);
    for (char **part = parts; *part; part++)
        if (*g_strstrip(*part))
            array_add(items, pool_copy(pool, *part));
    return items;
}

const char *text_join(Pool *pool, const GPtrArray *items, const char *separator)
{
    GString *joined = g_string_new(NULL);
    for (guint i = 0; i < items->len; i++)
        g_string_append(g_string_append(joined, i ? separator : ""), items->pdata[i]);
    return pool_take(pool, g_string_free(joined, FALSE));
}

/* Edits between two words, where swapping neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strlen(a) + 1, width = strlen(b) + 1;
    g_autofree size_t *cost = g_new0(size_t, rows * width);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < width; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = cost[(i - 1) * width + j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
                best = MIN(best, MIN(cost[(i - 1) * width + j], cost[i * width + j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[(i - 2) * width + j - 2] + 1);
            cost[i * width + j] = best;
        }
    }
    return cost[rows * width - 1];
}

const char *text_suggest(Pool *pool, const char *word, const GPtrArray *candidates)
{
    const char *nearest = NULL;
    size_t limit = strlen(word) / 3 + 2;
    FOR_EACH (const char, candidate, candidates) {
        if (strlen(word) > CITED_CHARACTERS || strlen(candidate) > CITED_CHARACTERS)
            continue;
        const size_t distance = edit_distance(word, candidate);
        if (distance < limit && distance < strlen(word)) {
            limit = distance;
            nearest = candidate;
        }
    }
    return nearest ? pool_printf(pool, " Did you mean \"%s\"?", nearest) : "";
}

const char *text_cite(Pool *pool, Slice value)
{
    if (!value.text)
        return "NULL";
    g_autofree char *valid = g_utf8_make_valid(value.text, (gssize)MIN(value.length, (size_t)CITED_CHARACTERS * 8));
    const gboolean shortened = g_utf8_strlen(valid, -1) > CITED_CHARACTERS;
    if (shortened)
        *g_utf8_offset_to_pointer(valid, CITED_CHARACTERS) = '\0';
    return pool_printf(pool, "\"%s%s\"", valid, shortened ? "..." : "");
}

const char *text_plural(gint64 count)
{
    return count == 1 ? "" : "s";
}

char *text_fold(Slice text)
{
    g_autofree char *valid = g_utf8_make_valid(text.text ? text.text : "", (gssize)text.length);
    return g_utf8_casefold(valid, -1);
}

const char *text_count(Pool *pool, gint64 count, const char *noun)
{
    return pool_printf(pool, "%" G_GINT64_FORMAT " %s%s", count, noun, text_plural(count));
}

const char *text_replace(Pool *pool, const char *text, const char *old, const char *new)
{
    GString *copy = g_string_new(text);
    g_string_replace(copy, old, new, 0);
    return pool_take(pool, g_string_free(copy, FALSE));
}

const char *text_quote(Pool *pool, const char *text, char mark)
{
    GString *quoted = g_string_new(text);
    g_string_replace(quoted, (const char[]){mark, '\0'}, (const char[]){mark, mark, '\0'}, 0);
    return pool_take(pool, g_string_free(g_string_append_c(g_string_prepend_c(quoted, mark), mark), FALSE));
}

gint64 text_integer(const char *text)
{
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

gboolean name_is_secret(const char *name)
{
    return g_regex_match_simple(SECRET_NAME, name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

void text_add_secret(const char *secret)
{
    if (!secrets)
        secrets = g_ptr_array_new_with_free_func(g_free);
    if (secret && *secret && !g_ptr_array_find_with_equal_func(secrets, secret, g_str_equal, NULL))
        g_ptr_array_add(secrets, g_strdup(secret));
}

void text_add_secrets_of(const char *address)
{
    static const char *const patterns[] = {
        SECRET_NAME "\\s*=\\s*\\{((?:[^}]|\\}\\})*)",
        SECRET_NAME "\\s*=\\s*([^;]*)",
        "[?&]\\w*" SECRET_NAME "=([^&]*)",
        "://[^:/@]*:(.*)@",
    };
    for (size_t i = 0; address && i < G_N_ELEMENTS(patterns); i++) {
        g_autoptr(GRegex) regex = g_regex_new(patterns[i], G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(regex, address, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *secret = g_match_info_fetch(match, 1);
            g_autofree char *decoded = g_uri_unescape_string(secret, NULL);
            text_add_secret(secret);
            text_add_secret(decoded);
        }
    }
}

/* A short password is hidden only as a whole word, or messages would be unreadable. */
static void mark_secret(const char *text, const char *secret, char *is_secret)
{
    const size_t length = strlen(secret);
    for (const char *at = text; (at = strstr(at, secret)); at++)
        if (length >= SHORT_SECRET || !((at > text && g_ascii_isalnum(at[-1])) || g_ascii_isalnum(at[length])))
            memset(is_secret + (at - text), TRUE, length);
}

/* All are found before any is replaced, since one secret may be part of another. */
char *text_scrub(const char *text)
{
    if (!secrets)
        return g_strdup(text);
    g_autofree char *is_secret = g_malloc0(strlen(text) + 1);
    FOR_EACH (const char, secret, secrets)
        mark_secret(text, secret, is_secret);
    GString *clean = g_string_new(NULL);
    for (size_t i = 0; text[i]; i++) {
        if (!is_secret[i])
            g_string_append_c(clean, text[i]);
        else if (!is_secret[i + 1])
            g_string_append(clean, "***");
    }
    return g_string_free(clean, FALSE);
}

const char *text_hash(Pool *pool, const char *text)
{
    return pool_take(pool, g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1));
}

const char *text_to_store(Pool *pool, const char *text)
{
    return g_str_equal(pool_take(pool, text_scrub(text)), text) ? text : text_hash(pool, text);
}
