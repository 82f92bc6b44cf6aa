#include "core/order.h"

#include <string.h>

/* A number is its class, the count of its whole digits, those digits, and its fraction. Below zero it is the whole
 * number under it, with count and digits taken from nines, and then what lies between. in_place.c has the same in SQL,
 * for integers. */
enum { NOTHING = '0', NEGATIVE = '1', POSITIVE = '2', TEXT = '3', END = '\1' };
enum { MOST_DIGITS = 99, LONGEST_NUMBER = 400, MOST_HALF_DIGITS = 8, HALF_BITS = 32, EXPONENT_DIGITS = 2, GROUP = 3 };

typedef struct {
    gboolean is_negative;
    char digits[LONGEST_NUMBER + 2 * MOST_DIGITS];
    size_t count, whole;
} Number;

static size_t count_while(Slice text, size_t from, guint16 kind)
{
    size_t at = from;
    while (at < text.length && g_ascii_table[(guchar)text.text[at]] & kind)
        at++;
    return at - from;
}

static gboolean read_log_position(Slice text, Number *number)
{
    const size_t high = count_while(text, 0, G_ASCII_XDIGIT), low = count_while(text, high + 1, G_ASCII_XDIGIT);
    if (MIN(high, low) == 0 || MAX(high, low) > MOST_HALF_DIGITS || text.text[high] != '/' ||
        high + 1 + low != text.length)
        return FALSE;
    g_autofree char *copy = g_strndup(text.text, text.length);
    const guint64 value = g_ascii_strtoull(copy, NULL, 16) << HALF_BITS | g_ascii_strtoull(copy + high + 1, NULL, 16);
    number->is_negative = FALSE;
    number->count = number->whole =
        (size_t)g_snprintf(number->digits, sizeof number->digits, "%" G_GUINT64_FORMAT, value);
    return TRUE;
}

/* An exponent counts only after a fraction or with a sign, as programs print it: 12E3 may be a code. */
static gboolean read_exponent(Slice rest, gboolean has_fraction, int *exponent)
{
    if (rest.length < strlen("e0") || g_ascii_tolower(rest.text[0]) != 'e')
        return rest.length == 0;
    const size_t first = rest.text[1] == '+' || rest.text[1] == '-' ? 2 : 1,
                 digits = count_while(rest, first, G_ASCII_DIGIT);
    if ((first == 1 && !has_fraction) || digits == 0 || digits > EXPONENT_DIGITS || first + digits != rest.length)
        return FALSE;
    for (size_t i = first; i < rest.length; i++)
        *exponent = *exponent * 10 + (rest.text[1] == '-' ? '0' - rest.text[i] : rest.text[i] - '0');
    return TRUE;
}

static size_t fraction_at(Slice text, size_t point, gboolean has_decimal_commas)
{
    const size_t digits = count_while(text, point + 1, G_ASCII_DIGIT);
    return digits > 0 &&
                   (text.text[point] == '.' || (text.text[point] == ',' && (has_decimal_commas || digits != GROUP)))
               ? digits
               : 0;
}

static gboolean read_number(Slice text, gboolean has_decimal_commas, Number *number)
{
    const size_t sign = text.length > 0 && text.text[0] == '-', whole = count_while(text, sign, G_ASCII_DIGIT);
    const size_t point = sign + whole;
    const size_t fraction = fraction_at(text, point, has_decimal_commas);
    const size_t end = point + (fraction ? 1 + fraction : 0);
    int exponent = 0;
    if (whole + fraction == 0 || text.length > LONGEST_NUMBER ||
        !read_exponent((Slice){text.text + end, text.length - end}, fraction > 0, &exponent))
        return FALSE;
    /* Zeros before leave room for a carry, and on either side for the exponent. */
    const size_t before = 1 + (size_t)MAX(-exponent, 0), after = (size_t)MAX(exponent, 0);
    memset(number->digits, '0', before + whole + fraction + after);
    memcpy(mempcpy(number->digits + before, text.text + sign, whole), text.text + end - fraction, fraction);
    number->is_negative = sign > 0;
    number->count = before + whole + fraction + after;
    number->whole = 1 + whole + after;
    while (number->count > number->whole && number->digits[number->count - 1] == '0')
        number->count--;
    return TRUE;
}

/* -1.25 becomes -2 and .75. */
static void round_down(Number *number)
{
    for (size_t i = number->whole; i < number->count; i++)
        number->digits[i] = (char)('9' - number->digits[i] + '0' + (i + 1 == number->count));
    size_t at = number->whole - 1;
    for (; number->digits[at] == '9'; at--)
        number->digits[at] = '0';
    number->digits[at]++;
}

static gboolean append_number(GString *out, Number *number)
{
    if (number->is_negative && number->count > number->whole)
        round_down(number);
    size_t first = 0;
    while (first + 1 < number->whole && number->digits[first] == '0')
        first++;
    const size_t whole = number->whole - first;
    if (whole > MOST_DIGITS)
        return FALSE;
    const gboolean is_negative = number->is_negative && number->digits[first] != '0';
    const size_t count = is_negative ? MOST_DIGITS - whole : whole;
    g_string_append_c(out, is_negative ? NEGATIVE : POSITIVE);
    g_string_append_c(g_string_append_c(out, (char)('0' + count / 10)), (char)('0' + count % 10));
    for (size_t i = first; i < number->count; i++)
        g_string_append_c(out,
                          (char)(is_negative && i < number->whole ? '9' - number->digits[i] + '0' : number->digits[i]));
    return TRUE;
}

void order_append(GString *out, Slice text, gboolean has_decimal_commas)
{
    const Slice trimmed = slice_trim_spaces(text);
    Number number;
    if (!text.text)
        g_string_append_c(out, NOTHING);
    else if (!((read_number(trimmed, has_decimal_commas, &number) || read_log_position(trimmed, &number)) &&
               append_number(out, &number)))
        g_string_append_len(g_string_append_c(out, TEXT), text.text, (gssize)text.length);
    g_string_append_c(out, END);
}

char *order_renew(const char *stored)
{
    GString *out = g_string_new(NULL);
    for (const char *end; (end = strchr(stored, END)); stored = end + 1) {
        if (*stored == TEXT)
            order_append(out, (Slice){stored + 1, (size_t)(end - stored - 1)}, FALSE);
        else
            g_string_append_len(out, stored, end + 1 - stored);
    }
    return g_string_free(g_string_append(out, stored), FALSE);
}
