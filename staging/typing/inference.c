#include "staging/typing/inference.h"

#include "core/amount.h"
#include "core/moment.h"

#include <float.h>
#include <string.h>

enum { FRACTION_DIGITS_OF_TIMES = 6 };

#define BIT(kind) (1U << (kind))

static gboolean has_any(Slice text, const char *characters)
{
    for (size_t i = 0; i < text.length; i++)
        if (strchr(characters, text.text[i]))
            return TRUE;
    return FALSE;
}

/* A leading zero or plus belongs to a code or a telephone number. */
static gboolean is_code(Slice text)
{
    const size_t sign = text.text[0] == '-';
    return text.text[0] == '+' ||
           (text.length > sign + 1 && text.text[sign] == '0' && g_ascii_isdigit(text.text[sign + 1]));
}

static unsigned number_kinds(Inference *inference, Slice text, NumberStyle numbers, Syntax syntax)
{
    const char *mark = memchr(text.text, numbers == NUMBERS_COMMA ? ',' : '.', text.length);
    NumberSize size;
    gint64 integer;
    if (is_code(text) || !number_measure(text, numbers, &size))
        return 0;
    /* Programs print an exponent after a fraction or with a sign. 12E3 may be a code. */
    if (has_any(text, "eE")) {
        const gboolean is_printed =
            syntax == SYNTAX_NUMBER || mark || has_any((Slice){text.text + 1, text.length - 1}, "+-");
        return size.fits_float && is_printed ? BIT(TYPE_FLOAT) : 0;
    }
    inference->whole_digits = MAX(inference->whole_digits, size.whole);
    inference->significant_digits = MAX(inference->significant_digits, size.significant);
    if (mark) {
        inference->fraction_digits = MAX(inference->fraction_digits, (int)(text.text + text.length - mark - 1));
        return BIT(TYPE_DECIMAL) | (size.fits_float ? BIT(TYPE_FLOAT) : 0);
    }
    /* A longer whole number would be shown with an exponent. */
    return BIT(TYPE_DECIMAL) | (number_read_integer(text, numbers, &integer) == NUMBER_OK ? BIT(TYPE_INTEGER) : 0) |
           (size.fits_float && size.whole <= DBL_DIG + 1 ? BIT(TYPE_FLOAT) : 0);
}

static gboolean is_finer_than_microseconds(Slice text)
{
    const char *end = text.text + text.length, *point = memrchr(text.text, '.', text.length);
    for (const char *at = point ? point + 1 : end; at < end && g_ascii_isdigit(*at); at++)
        if (at - point > FRACTION_DIGITS_OF_TIMES && *at != '0')
            return TRUE;
    return FALSE;
}

static unsigned time_kinds(Slice text)
{
    Moment moment;
    const gboolean is_iso =
        text.length >= DATE_LENGTH && text.text[strlen("2024")] == '-' && text.text[strlen("2024-01")] == '-';
    if (!is_iso || is_finer_than_microseconds(text) || moment_read(text, &moment) != MOMENT_OK)
        return 0;
    return BIT(TYPE_TIMESTAMP) | (text.length == DATE_LENGTH ? BIT(TYPE_DATE) : 0);
}

Syntax field_syntax(const Reader *reader, guint position)
{
    return !reader->strings ? SYNTAX_NONE : reader->strings[position] ? SYNTAX_STRING : SYNTAX_NUMBER;
}

void inference_see(Inference *inference, Slice text, NumberStyle numbers, Syntax syntax)
{
    text = slice_trim(text);
    if (text.length == 0 || inference->ruled_out == ~0U)
        return;
    unsigned possible = time_kinds(text);
    if (!possible && syntax != SYNTAX_STRING)
        possible = slice_is(text, "true") || slice_is(text, "false") ? BIT(TYPE_BOOLEAN)
                                                                     : number_kinds(inference, text, numbers, syntax);
    inference->has_values = TRUE;
    inference->ruled_out |= ~possible;
}

Type inference_type(const Inference *inference, gboolean is_exact, int decimal_digits)
{
    const gboolean may_be_decimal =
        is_exact && inference->whole_digits + inference->fraction_digits <= MAX_DECIMAL_PRECISION &&
        (!decimal_digits || MAX(inference->significant_digits, inference->whole_digits) <= decimal_digits);
    const unsigned ruled_out = inference->ruled_out | (may_be_decimal ? 0 : BIT(TYPE_DECIMAL));
    for (TypeKind kind = TYPE_INTEGER; inference->has_values && kind <= TYPE_TIMESTAMP; kind++)
        if (!(ruled_out & BIT(kind)))
            return kind == TYPE_DECIMAL ? (Type){kind, MAX_DECIMAL_PRECISION, inference->fraction_digits} : TYPE(kind);
    return TYPE(TYPE_TEXT);
}

gboolean inference_keeps(const Inference *inference, Type inferred, Type stored)
{
    if (!inference->has_values)
        return TRUE;
    if (stored.kind == TYPE_FLOAT)
        return inferred.kind == TYPE_INTEGER && !(inference->ruled_out & BIT(TYPE_FLOAT));
    return stored.kind == TYPE_DECIMAL && (inferred.kind == TYPE_DECIMAL || inferred.kind == TYPE_INTEGER) &&
           inference->significant_digits <= DBL_DIG && inference->fraction_digits <= stored.scale &&
           inference->whole_digits <= stored.precision - stored.scale;
}

gboolean inference_admits(const Spelling *spelling, Slice text, Syntax syntax)
{
    const TypeKind kind = spelling->type.kind;
    Inference inference = {0};
    NumberSize size;
    text = slice_trim(text);
    if (spelling->exactness == EXACT_FORM) {
        inference_see(&inference, text, spelling->numbers, syntax);
        return !(inference.ruled_out & BIT(kind));
    }
    if (kind == TYPE_TIMESTAMP)
        return !is_finer_than_microseconds(text);
    char space[AMOUNT_SIZE];
    if (kind == TYPE_FLOAT &&
        !(number_measure(amount_unwrap(text, NULL, space), spelling->numbers, &size) && size.fits_float))
        return FALSE;
    return !type_is_number(spelling->type) || !is_code(text);
}
