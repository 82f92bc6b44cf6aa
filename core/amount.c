#include "core/amount.h"

#include <string.h>

static gboolean drop_prefix(Slice *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (text->length < length || g_ascii_strncasecmp(text->text, prefix, length) != 0)
        return FALSE;
    *text = slice_trim((Slice){text->text + length, text->length - length});
    return TRUE;
}

static gboolean drop_suffix(Slice *text, const char *suffix)
{
    const size_t length = strlen(suffix);
    if (text->length < length || g_ascii_strncasecmp(text->text + text->length - length, suffix, length) != 0)
        return FALSE;
    *text = slice_trim((Slice){text->text, text->length - length});
    drop_suffix(text, "\u202f");
    return TRUE;
}

/* 1 for a minus, 0 for a plus, -1 for no sign. */
static int drop_sign(Slice *text)
{
    Slice inside = *text;
    if (drop_prefix(&inside, "(") && drop_suffix(&inside, ")")) {
        *text = inside;
        return 1;
    }
    if (drop_prefix(text, "-") || drop_prefix(text, "\u2212") || drop_suffix(text, "-") || drop_suffix(text, "\u2212"))
        return 1;
    return drop_prefix(text, "+") ? 0 : -1;
}

Slice amount_unwrap(Slice text, const char *currency, char space[AMOUNT_SIZE])
{
    Slice number = slice_trim(text);
    int sign = drop_sign(&number);
    if (currency && (drop_prefix(&number, currency) || drop_suffix(&number, currency)) && sign < 0)
        sign = drop_sign(&number);
    if (number.length == 0 || number.length >= AMOUNT_SIZE || !strchr(G_CSET_DIGITS ".,", *number.text))
        return text;
    *space = sign == 1 ? '-' : '+';
    memcpy(space + 1, number.text, number.length);
    return sign < 0 ? (Slice){space + 1, number.length} : (Slice){space, number.length + 1};
}

Slice amount_currency(Slice text)
{
    const char *first = NULL, *last = NULL, *const end = text.text + text.length;
    gboolean has_digits = FALSE;
    for (const char *at = text.text; at < end; at++) {
        has_digits |= g_ascii_isdigit(*at);
        if (!strchr(G_CSET_DIGITS "()+-.,' ", *at)) {
            first = first ? first : at;
            last = at;
        }
    }
    return first && has_digits ? slice_trim((Slice){first, (size_t)(last + 1 - first)}) : (Slice){0};
}
