/* Infers a column's type from its values. */
#include "staging/typing/survey.h"

#include "core/moment.h"

#include <float.h>
#include <string.h>

enum { MOST_INFERRED_SCALE = 15 };

/* Beyond it, a float would lose digits of a whole number. */
#define LAST_EXACT_FLOAT (G_GINT64_CONSTANT(1) << DBL_MANT_DIG)
#define BIT(kind) (1U << (kind))

static gboolean has_any(Slice text, const char *characters)
{
    for (size_t i = 0; i < text.length; i++)
        if (strchr(characters, text.text[i]))
            return TRUE;
    return FALSE;
}

static unsigned number_kinds(Inference *inference, Slice text, NumberStyle numbers)
{
    const size_t sign = text.text[0] == '-';
    const char *mark = memchr(text.text, numbers == NUMBERS_COMMA ? ',' : '.', text.length);
    gint64 integer;
    double real;
    /* A leading zero or plus belongs to a code or a telephone number. */
    if (text.text[0] == '+' ||
        (text.length > sign + 1 && text.text[sign] == '0' && g_ascii_isdigit(text.text[sign + 1])))
        return 0;
    if (!mark && !has_any(text, "eE")) {
        if (number_read_integer(text, numbers, &integer) != NUMBER_OK)
            return 0;
        return BIT(TYPE_INTEGER) | (integer >= -LAST_EXACT_FLOAT && integer <= LAST_EXACT_FLOAT ? BIT(TYPE_FLOAT) : 0);
    }
    if (mark)
        inference->fraction_digits = MAX(inference->fraction_digits, (int)(text.text + text.length - mark - 1));
    return number_read_float(text, numbers, &real) == NUMBER_OK ? BIT(TYPE_FLOAT) : 0;
}

static unsigned time_kinds(Slice text)
{
    Moment moment;
    const gboolean is_iso =
        text.length >= DATE_LENGTH && text.text[strlen("2024")] == '-' && text.text[strlen("2024-01")] == '-';
    if (!is_iso || moment_read(text, NULL, &moment) != MOMENT_OK)
        return 0;
    return BIT(TYPE_TIMESTAMP) | (text.length == DATE_LENGTH ? BIT(TYPE_DATE) : 0);
}

void inference_see(Inference *inference, Slice text, NumberStyle numbers, gboolean is_string)
{
    text = slice_trim(text);
    if (text.length == 0 || inference->ruled_out == ~0U)
        return;
    unsigned possible = time_kinds(text);
    if (!possible && !is_string)
        possible = slice_is(text, "true") || slice_is(text, "false") ? BIT(TYPE_BOOLEAN)
                                                                     : number_kinds(inference, text, numbers);
    inference->has_values = TRUE;
    inference->ruled_out |= ~possible;
}

Type inference_type(const Inference *inference, gboolean is_exact)
{
    for (TypeKind kind = TYPE_INTEGER; inference->has_values && kind <= TYPE_TIMESTAMP; kind++) {
        if (inference->ruled_out & BIT(kind))
            continue;
        const gboolean is_decimal = is_exact && type_is_number(TYPE(kind)) && inference->fraction_digits > 0 &&
                                    inference->fraction_digits <= MOST_INFERRED_SCALE;
        return is_decimal ? (Type){TYPE_DECIMAL, MAX_DECIMAL_PRECISION, inference->fraction_digits} : TYPE(kind);
    }
    return TYPE(TYPE_TEXT);
}
