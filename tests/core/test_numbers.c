/* Numbers as people write them. */
#include "core/number.h"
#include "tests/support/case.h"

enum { SEED = 5, TRIALS = 20000 };

#define MALFORMED "malformed"
#define TOO_LARGE "too large"

static void expect_reading(const char *written, NumberResult result, const char *value, const char *expected)
{
    const char *found = result == NUMBER_MALFORMED   ? MALFORMED
                        : result == NUMBER_TOO_LARGE ? TOO_LARGE
                                                     : text("%s%s", result == NUMBER_ROUNDED ? "~" : "", value);
    if (!g_str_equal(found, expected))
        case_fail("\"%s\" reads as %s, not as %s", written, found, expected);
}

static void expect_integer(const char *written, NumberStyle style, const char *expected)
{
    gint64 integer = 0;
    const NumberResult result = number_read_integer(slice_of(written), style, &integer);
    expect_reading(written, result, text("%" G_GINT64_FORMAT, integer), expected);
}

/* A rounded value is expected with ~ before it. */
static void expect_decimal(const char *written, const char *type_text, const char *expected)
{
    Type type;
    Decimal decimal = {0};
    expect_that(type_parse(type_text, &type));
    expect_reading(written, number_read_decimal(slice_of(written), NUMBERS_PLAIN, type, &decimal), decimal.text,
                   expected);
}

static void expect_float(const char *written, NumberStyle style, const char *expected)
{
    double real = 0;
    char spelled[G_ASCII_DTOSTR_BUF_SIZE];
    const NumberResult result = number_read_float(slice_of(written), style, &real);
    expect_reading(written, result, number_float_text(real, spelled).text, expected);
}

CASE(integers_reach_both_ends_of_64_bits)
{
    expect_integer("9223372036854775807", NUMBERS_PLAIN, "9223372036854775807");
    expect_integer("-9223372036854775808", NUMBERS_PLAIN, "-9223372036854775808");
    expect_integer("9223372036854775808", NUMBERS_PLAIN, TOO_LARGE);
    expect_integer("-9223372036854775809", NUMBERS_PLAIN, TOO_LARGE);
    expect_integer("+0000000000000000000000007", NUMBERS_PLAIN, "7");
    expect_integer("\u22127", NUMBERS_PLAIN, "-7");
}

CASE(an_integer_may_have_a_fraction_of_zeros_but_no_exponent)
{
    expect_integer("70.00", NUMBERS_PLAIN, "70");
    expect_integer("-0.0", NUMBERS_PLAIN, "0");
    expect_integer("7.01", NUMBERS_PLAIN, MALFORMED);
    expect_integer("1.23457E+15", NUMBERS_PLAIN, MALFORMED);
}

CASE(digits_are_grouped_only_in_threes)
{
    expect_float("1,234,567.5", NUMBERS_POINT, "1234567.5");
    expect_float("1.234.567,5", NUMBERS_COMMA, "1234567.5");
    expect_float("1 234", NUMBERS_POINT, "1234");
    expect_float("1\u202f234,5", NUMBERS_COMMA, "1234.5");
    expect_float("1'234.5", NUMBERS_POINT, "1234.5");
    expect_float("1,234", NUMBERS_PLAIN, MALFORMED);
    static const char *const others[] = {"1,23", "1,2345", "1234,567", "0,123", ",123", "1,", "1.234,5", "1 234,567"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        expect_float(others[i], NUMBERS_POINT, MALFORMED);
}

CASE(a_lone_comma_is_doubtful_until_the_job_settles_it)
{
    expect_float("1,234", NUMBERS_DOUBTFUL, MALFORMED);
    expect_float("1,234.0", NUMBERS_DOUBTFUL, "1234");
    expect_float("1,234", NUMBERS_POINT, "1234");
    expect_float("1,234", NUMBERS_COMMA, "1.234");
}

CASE(what_is_no_number_is_refused)
{
    static const char *const texts[] = {"",     "-",   ".",   "1e", "e1", "--1",  "1-",
                                        "0x10", "NaN", "inf", "$1", "5%", "1.2.3"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        expect_integer(texts[i], NUMBERS_POINT, MALFORMED);
        expect_decimal(texts[i], "decimal(9,2)", MALFORMED);
        expect_float(texts[i], NUMBERS_POINT, MALFORMED);
    }
}

CASE(decimals_round_half_away_from_zero)
{
    expect_decimal(".5", "decimal(4,2)", "0.50");
    expect_decimal("1.2300000", "decimal(4,2)", "1.23");
    expect_decimal("1.005", "decimal(4,2)", "~1.01");
    expect_decimal("-1.005", "decimal(4,2)", "~-1.01");
    expect_decimal("1.0049999999999999999999", "decimal(4,2)", "~1.00");
    expect_decimal("9.995", "decimal(4,2)", "~10.00");
    expect_decimal("0.005", "decimal(2,2)", "~0.01");
    expect_decimal("-0.004", "decimal(4,2)", "~0.00");
    expect_decimal("0.5", "decimal(1,0)", "~1");
    expect_decimal("125e-3", "decimal(4,2)", "~0.13");
    expect_decimal("1e-99999999999", "decimal(4,2)", "~0.00");
}

CASE(decimals_keep_to_their_precision)
{
    expect_decimal("99.994", "decimal(4,2)", "~99.99");
    expect_decimal("99.995", "decimal(4,2)", TOO_LARGE);
    expect_decimal("1e99999999999", "decimal(38,0)", TOO_LARGE);
    expect_decimal("-0.12345678901234567890123456789012345678", "decimal(38,38)",
                   "-0.12345678901234567890123456789012345678");
}

CASE(a_decimal_rounds_as_its_scaled_integer_does)
{
    enum { MOST = 99999999, UNIT = 10000, CENTS = 100 };
    GRand *random = case_own(g_rand_new_with_seed(SEED), (GDestroyNotify)g_rand_free);
    for (int trial = 0; trial < TRIALS; trial++) {
        const int exact = g_rand_int_range(random, 0, MOST) >> g_rand_int_range(random, 0, 24);
        const int cents = (exact + CENTS / 2) / CENTS;
        expect_decimal(text("-%d.%04d", exact / UNIT, exact % UNIT), "decimal(9,2)",
                       text("%s%s%d.%02d", exact % CENTS ? "~" : "", cents ? "-" : "", cents / CENTS, cents % CENTS));
    }
}

CASE(floats_are_the_nearest_and_read_back)
{
    expect_float("0.1", NUMBERS_PLAIN, "0.1");
    expect_float("1.7976931348623157e308", NUMBERS_PLAIN, "1.7976931348623157e+308");
    expect_float("1e309", NUMBERS_PLAIN, TOO_LARGE);

    GRand *random = case_own(g_rand_new_with_seed(SEED), (GDestroyNotify)g_rand_free);
    for (int trial = 0; trial < TRIALS; trial++) {
        const char *written =
            text("%u.%ue%d", g_rand_int(random), g_rand_int(random) >> trial % 32, g_rand_int_range(random, -30, 30));
        char space[G_ASCII_DTOSTR_BUF_SIZE];
        const char *spelled = number_float_text(g_ascii_strtod(written, NULL), space).text;
        expect_float(written, NUMBERS_PLAIN, spelled);
        expect_that(g_ascii_strtod(spelled, NULL) == g_ascii_strtod(written, NULL));
    }
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
