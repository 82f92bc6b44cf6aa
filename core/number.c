#include "core/number.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { KEPT_DIGITS = 80, MAX_EXPONENT = 100000, GROUP = 3, SAFE_INTEGER_DIGITS = 18, EXACT_DOUBLE_DIGITS = 15 };

/* The number 0.d1d2d3... times 10 to the power of `point`, without leading zeros. */
typedef struct {
    char digits[KEPT_DIGITS];
    int count, point;
    gboolean negative, has_exponent;
    gboolean dropped; /* non-zero digits followed the kept ones */
} Digits;

typedef struct {
    const char *at, *end;
} Scan;

static gboolean at_digit(const Scan *scan)
{
    return scan->at < scan->end && *scan->at >= '0' && *scan->at <= '9';
}

static gboolean take(Scan *scan, const char *mark)
{
    const size_t length = strlen(mark);
    if ((size_t)(scan->end - scan->at) < length || memcmp(scan->at, mark, length) != 0)
        return FALSE;
    scan->at += length;
    return TRUE;
}

static int take_digits(Scan *scan, Digits *number, gboolean is_fraction)
{
    const char *start = scan->at;
    for (; at_digit(scan); scan->at++) {
        if (number->count == 0 && *scan->at == '0') {
            number->point -= is_fraction;
            continue;
        }
        if (number->count < KEPT_DIGITS)
            number->digits[number->count++] = *scan->at;
        else
            number->dropped |= *scan->at != '0';
        number->point += !is_fraction;
    }
    return (int)(scan->at - start);
}

/* One number keeps to one mark: in 1 234,567 the comma groups nothing. */
static gboolean take_groups(Scan *scan, NumberStyle style, Digits *number)
{
    const char *const marks[] = {style == NUMBERS_COMMA ? "." : ",", " ", "\u00a0", "\u202f", "'", "\u2019"};
    const char *start = scan->at;
    for (size_t i = 0; i < G_N_ELEMENTS(marks) && scan->at == start; i++)
        while (take(scan, marks[i]))
            if (take_digits(scan, number, FALSE) != GROUP)
                return FALSE;
    return TRUE;
}

static gboolean take_minus(Scan *scan)
{
    return !take(scan, "+") && (take(scan, "-") || take(scan, "\u2212"));
}

static gboolean take_exponent(Scan *scan, Digits *number)
{
    if (!take(scan, "e") && !take(scan, "E"))
        return TRUE;
    const gboolean negative = take_minus(scan);
    int exponent = 0;
    for (; at_digit(scan); scan->at++) {
        exponent = MIN(exponent * 10 + (*scan->at - '0'), MAX_EXPONENT);
        number->has_exponent = TRUE;
    }
    number->point += negative ? -exponent : exponent;
    return number->has_exponent;
}

static gboolean has_lone_comma(Slice text)
{
    const char *comma = memchr(text.text, ',', text.length);
    return comma && comma == memrchr(text.text, ',', text.length) && !memchr(text.text, '.', text.length);
}

/* As in 1.200, which is twelve hundred where the comma is the decimal mark. */
static gboolean point_may_group(Slice text)
{
    Scan scan = {text.text, text.text + text.length};
    Digits number = {0};
    take_minus(&scan);
    const int leading = take_digits(&scan, &number, FALSE);
    return leading >= 1 && leading <= GROUP && number.count == leading && take(&scan, ".") &&
           take_digits(&scan, &number, TRUE) == GROUP && scan.at == scan.end;
}

static gboolean scan_number(Slice text, NumberStyle style, Digits *number)
{
    if (style >= NUMBERS_GROUPED && text.text &&
        (has_lone_comma(text) || (style == NUMBERS_DOUBTFUL && point_may_group(text))))
        return FALSE;
    Scan scan = {text.text, text.text + text.length};
    number->count = number->point = 0;
    number->has_exponent = number->dropped = FALSE;
    number->negative = take_minus(&scan);
    const int leading = take_digits(&scan, number, FALSE);
    const gboolean may_group = leading >= 1 && leading <= GROUP && number->count == leading;
    const gboolean ends_there = scan.at == scan.end || *scan.at == (style == NUMBERS_COMMA ? ',' : '.');
    if (may_group && !ends_there && style != NUMBERS_PLAIN && !take_groups(&scan, style, number))
        return FALSE;
    const int fraction = take(&scan, style == NUMBERS_COMMA ? "," : ".") ? take_digits(&scan, number, TRUE) : 0;
    if (leading + fraction == 0 || !take_exponent(&scan, number) || scan.at != scan.end)
        return FALSE;
    while (number->count > 0 && number->digits[number->count - 1] == '0')
        number->count--;
    if (number->count == 0) {
        number->point = 0;
        number->negative = FALSE;
    }
    return TRUE;
}

static char digit_at(const Digits *number, int position)
{
    return (char)(position >= 0 && position < number->count ? number->digits[position] : '0');
}

static gboolean read_bare_digits(Slice text, gint64 *integer)
{
    gint64 sum = 0;
    if (text.length == 0 || text.length > SAFE_INTEGER_DIGITS)
        return FALSE;
    for (size_t i = 0; i < text.length; i++) {
        if (text.text[i] < '0' || text.text[i] > '9')
            return FALSE;
        sum = sum * 10 + (text.text[i] - '0');
    }
    *integer = sum;
    return TRUE;
}

NumberResult number_read_integer(Slice text, NumberStyle style, gint64 *integer)
{
    Digits number;
    if (read_bare_digits(text, integer))
        return NUMBER_OK;
    if (!scan_number(text, style, &number) || number.has_exponent || number.count > number.point || number.dropped)
        return NUMBER_MALFORMED;
    gint64 sum = 0;
    for (int i = 0; i < number.point; i++) {
        const int digit = digit_at(&number, i) - '0';
        if (__builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, number.negative ? -digit : digit, &sum))
            return NUMBER_TOO_LARGE;
    }
    *integer = sum;
    return NUMBER_OK;
}

static void round_to_scale(Digits *number, int scale)
{
    const int kept = number->point + scale;
    const gboolean up = digit_at(number, kept) >= '5';
    number->count = CLAMP(kept, 0, number->count);
    while (number->count > 0 && number->digits[number->count - 1] == (up ? '9' : '0'))
        number->count--;
    if (up && number->count > 0) {
        number->digits[number->count - 1]++;
    } else if (up) {
        number->digits[number->count++] = '1';
        number->point++;
    } else if (number->count == 0) {
        number->point = 0;
        number->negative = FALSE;
    }
}

static double nearest_double(const Digits *number)
{
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const int exponent = number->point - number->count;
    if (number->count <= EXACT_DOUBLE_DIGITS && ABS(exponent) <= EXACT_DOUBLE_DIGITS) {
        /* Both operands are exact, so the one operation rounds correctly. */
        gint64 whole = 0;
        read_bare_digits((Slice){number->digits, (size_t)number->count}, &whole);
        const double signed_whole = (double)(number->negative ? -whole : whole);
        return exponent < 0 ? signed_whole / powers[-exponent] : signed_whole * powers[exponent];
    }
    char text[KEPT_DIGITS + 32];
    g_snprintf(text, sizeof text, "%s0.%.*se%d", number->negative ? "-" : "", number->count, number->digits,
               number->point);
    return g_ascii_strtod(text, NULL);
}

NumberResult number_read_decimal(Slice text, NumberStyle style, Type type, Decimal *decimal)
{
    Digits number;
    if (!scan_number(text, style, &number))
        return NUMBER_MALFORMED;
    const gboolean rounded = number.count > number.point + type.scale || number.dropped;
    if (rounded)
        round_to_scale(&number, type.scale);
    if (number.point > type.precision - type.scale)
        return NUMBER_TOO_LARGE;
    char *out = decimal->text;
    if (number.negative)
        *out++ = '-';
    for (int i = MIN(0, number.point - 1); i < number.point + type.scale; i++) {
        if (i == number.point)
            *out++ = '.';
        *out++ = digit_at(&number, i);
    }
    *out = '\0';
    decimal->length = (size_t)(out - decimal->text);
    decimal->significant_digits = number.count;
    decimal->nearest = nearest_double(&number);
    return rounded ? NUMBER_ROUNDED : NUMBER_OK;
}

NumberResult number_read_float(Slice text, NumberStyle style, double *real)
{
    Digits number;
    if (!scan_number(text, style, &number))
        return NUMBER_MALFORMED;
    *real = nearest_double(&number);
    return isfinite(*real) ? NUMBER_OK : NUMBER_TOO_LARGE;
}

/* Between these, %.15g writes no exponent. */
static const double LEAST_PLAIN = 1e-4, BEYOND_PLAIN = 1e15;

double number_without_noise(double real)
{
    static const double steps[] = {1e16, 1e8, 1e4, 1e2, 1e1};
    double unit = 1;
    if (!(fabs(real) >= LEAST_PLAIN && fabs(real) < BEYOND_PLAIN))
        return real;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        unit *= fabs(real) * unit * steps[i] < BEYOND_PLAIN ? steps[i] : 1;
    return round(real * unit) / unit;
}

Slice number_format_scaled(double real, int scale, char text[G_ASCII_DTOSTR_BUF_SIZE])
{
    double unit = 1;
    for (int i = 0; i < scale; i++)
        unit *= 10;
    const double size = fabs(real);
    if (!(size >= LEAST_PLAIN && size * unit < BEYOND_PLAIN - 1))
        return (Slice){0};
    gint64 whole = (gint64)(size * unit + 0.5); /* NOLINT(bugprone-incorrect-roundings): it is checked below */
    if ((double)whole / unit != size)
        return (Slice){0};
    char *const end = text + G_ASCII_DTOSTR_BUF_SIZE - 1, *first = end;
    *end = '\0';
    for (int place = 0; whole > 0 || place <= scale; place++, whole /= 10) {
        if (place == scale && scale > 0)
            *--first = '.';
        *--first = (char)('0' + whole % 10);
    }
    if (real < 0)
        *--first = '-';
    return (Slice){first, (size_t)(end - first)};
}

Slice number_float_text(double real, char space[G_ASCII_DTOSTR_BUF_SIZE])
{
    enum { MOST_PLACES = 18 };
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    /* What %.15g would write, for the many floats that stand for a short decimal. */
    for (int scale = 0; scale <= MOST_PLACES; scale++) {
        const Slice digits = number_format_scaled(real, scale, space);
        if (digits.text)
            return digits;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(space, G_ASCII_DTOSTR_BUF_SIZE, formats[i], real), NULL) == real)
            break;
    return slice_of(space);
}

static gboolean fits_float(const Digits *number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    Digits again;
    if (number->count <= EXACT_DOUBLE_DIGITS && ABS(number->point) < DBL_MAX_10_EXP && !number->dropped)
        return TRUE;
    return !number->dropped && scan_number(number_float_text(nearest_double(number), text), NUMBERS_PLAIN, &again) &&
           again.point == number->point && again.count == number->count &&
           memcmp(again.digits, number->digits, (size_t)again.count) == 0;
}

gboolean number_measure(Slice text, NumberStyle style, NumberSize *size)
{
    Digits number;
    if (!scan_number(text, style, &number))
        return FALSE;
    *size = (NumberSize){MAX(number.point, 0), number.count, fits_float(&number)};
    return TRUE;
}
