/* The readers of numbers against the C library, and against each other. */
#include "core/number.h"
#include "tests/fuzz/fuzz.h"

#include <errno.h>
#include <math.h>

/* An accepted number as C spells it. */
static const char *without_groups(Pool *pool, Slice text, NumberStyle style)
{
    g_autoptr(GString) written = g_string_new_len(text.text, (gssize)text.length);
    g_string_replace(written, "\u2212", "-", 0);
    char *const plain = POOL_NEW(pool, char, written->len + 1), *out = plain;
    for (const char *at = written->str; *at; at++) {
        if (*at == (style == NUMBERS_COMMA ? ',' : '.'))
            *out++ = '.';
        else if (strchr("0123456789+-eE", *at))
            *out++ = *at;
    }
    return plain;
}

static void check_float(const char *plain, NumberResult result, double real)
{
    char *rest = NULL, shortest[G_ASCII_DTOSTR_BUF_SIZE];
    double again = 0;
    REQUIRE(real == strtod(plain, &rest) && !*rest);
    REQUIRE(result == (isfinite(real) ? NUMBER_OK : NUMBER_TOO_LARGE));
    if (result == NUMBER_OK)
        REQUIRE(number_read_float(number_float_text(real, shortest), NUMBERS_PLAIN, &again) == NUMBER_OK &&
                again == real);
}

static void check_integer(const char *plain, NumberResult result, gint64 integer)
{
    const char *rest = plain + strspn(plain, "+-0123456789");
    const gboolean is_whole = !*rest || (*rest == '.' && rest[1 + strspn(rest + 1, "0")] == '\0');
    errno = 0;
    const gint64 expected = strtoll(plain, NULL, 10);
    if (errno == ERANGE)
        REQUIRE(result >= NUMBER_MALFORMED);
    else
        REQUIRE(is_whole ? result == NUMBER_OK && integer == expected : result == NUMBER_MALFORMED);
}

static void check_decimal(Slice text, NumberStyle style, Type type, double real)
{
    const double slack = 1e-14 * fabs(real), half_unit = pow(10, -type.scale) / 2;
    const double bound = pow(10, type.precision - type.scale);
    Decimal decimal, again;
    const NumberResult result = number_read_decimal(text, style, type, &decimal);
    REQUIRE(result != NUMBER_MALFORMED);
    if (result == NUMBER_TOO_LARGE) {
        REQUIRE(fabs(real) + half_unit + slack >= bound);
        return;
    }
    REQUIRE(decimal.length == strlen(decimal.text) && decimal.nearest == strtod(decimal.text, NULL));
    REQUIRE(decimal.length - strcspn(decimal.text, ".") == (size_t)(type.scale ? type.scale + 1 : 0));
    REQUIRE(result == NUMBER_OK ? decimal.nearest == real : fabs(decimal.nearest - real) <= half_unit + slack);
    REQUIRE(decimal.nearest != 0 || decimal.text[0] != '-');
    REQUIRE(number_read_decimal(slice_of(decimal.text), NUMBERS_PLAIN, type, &again) == NUMBER_OK);
    REQUIRE(strcmp(again.text, decimal.text) == 0 && again.significant_digits == decimal.significant_digits);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Pool) pool = pool_new();
    Slice text = {(const char *)data, size};
    const NumberStyle style = choose(&text, NUMBERS_DOUBTFUL + 1);
    Type type = {TYPE_DECIMAL, 1 + (int)choose(&text, MAX_DECIMAL_PRECISION), 0};
    type.scale = (int)choose(&text, (unsigned)type.precision + 1);

    double real = 0, other = 0;
    gint64 integer = 0;
    const NumberResult as_float = number_read_float(text, style, &real);
    const NumberResult as_integer = number_read_integer(text, style, &integer);
    if (as_float == NUMBER_MALFORMED) {
        REQUIRE(as_integer == NUMBER_MALFORMED);
        REQUIRE(number_read_decimal(text, style, type, &(Decimal){0}) == NUMBER_MALFORMED);
        return 0;
    }
    const char *plain = without_groups(pool, text, style);
    check_float(plain, as_float, real);
    check_integer(plain, as_integer, integer);
    check_decimal(text, style, type, real);
    /* Where the decimal mark is unknown, nothing is taken that the other mark would change. Nobody groups the digits
     * before an exponent. */
    if (style == NUMBERS_DOUBTFUL && !strpbrk(plain, "eE") &&
        number_read_float(text, NUMBERS_COMMA, &other) == NUMBER_OK)
        REQUIRE(other == real);
    return 0;
}
