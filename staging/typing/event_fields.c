/* Reads the columns that make a row an event. */
#include "staging/typing/typer.h"

#include "core/moment.h"

/* The digits of an integer follow their count, so that longer ones sort later. in_place.c has the same in SQL. */
enum { MOST_ORDER_DIGITS = 99 };

static gboolean is_listed(const GPtrArray *words, Slice text)
{
    FOR_EACH (const char, word, words)
        if (slice_is(text, word))
            return TRUE;
    return FALSE;
}

Operation operation_of(const Changes *changes, Slice text)
{
    text = slice_trim(text);
    if (is_listed(changes->deletes, text))
        return OPERATION_DELETE;
    if (is_listed(changes->ignores, text))
        return OPERATION_IGNORE;
    return changes->upserts->len == 0 || is_listed(changes->upserts, text) ? OPERATION_UPSERT : OPERATION_UNLISTED;
}

/* The digits without sign or leading zeros, or NULL text if this is no integer. */
static Slice digits_of(Slice text)
{
    const size_t sign = text.length > 1 && text.text[0] == '-';
    Slice digits = {text.text + sign, text.length - sign};
    for (size_t i = 0; i < digits.length; i++)
        if (!g_ascii_isdigit(digits.text[i]))
            return (Slice){0};
    for (; digits.length > 1 && digits.text[0] == '0'; digits.length--)
        digits.text++;
    return digits.length > 0 && digits.length <= MOST_ORDER_DIGITS ? digits : (Slice){0};
}

void order_encode(Slice text, GString *out)
{
    const Slice trimmed = slice_trim_spaces(text), digits = text.text ? digits_of(trimmed) : text;
    g_string_assign(out, text.text ? "3" : "0");
    if (digits.text) {
        const gboolean is_negative = trimmed.text[0] == '-' && digits.text[0] != '0';
        const size_t count = is_negative ? MOST_ORDER_DIGITS - digits.length : digits.length;
        out->str[0] = is_negative ? '1' : '2';
        g_string_append_c(g_string_append_c(out, (char)('0' + count / 10)), (char)('0' + count % 10));
        for (size_t i = 0; i < digits.length; i++)
            g_string_append_c(out, (char)(is_negative ? '9' - digits.text[i] + '0' : digits.text[i]));
    } else if (text.text) {
        g_string_append_len(out, text.text, (gssize)text.length);
    }
    g_string_append_c(out, '\1');
}

ReadResult until_read(const Changes *changes, const Spelling *spelling, Slice text, ValueSpace *space, Value *value)
{
    Spelling day = *spelling;
    Moment moment;
    if (!changes->until_inclusive)
        return value_read(spelling, text, space, value);
    day.type = TYPE(TYPE_DATE);
    day.any_time = TRUE;
    const ReadResult result = value_read(&day, text, space, value);
    if (result != READ_OK || value->kind == VALUE_NULL ||
        moment_read((Slice){value->text, value->length}, NULL, &moment) != MOMENT_OK)
        return result;
    const Instant next_day = moment.written + G_TIME_SPAN_DAY;
    *value = next_day > LAST_INSTANT
                 ? NULL_VALUE
                 : value_of_slice(
                       (Slice){space->text, instant_format(instant_from_local(next_day, spelling->zone), space->text)});
    return READ_OK;
}
