/* Times that are written as a count of some unit since a fixed day. */
#include "core/time_format.h"

enum { KEPT_FRACTION = 12, EXCEL_LEAP_DAY = 60, EXCEL_LAST_DAY = 2958465 };
enum { UNIT_S, UNIT_MS, UNIT_US, UNIT_NS, UNIT_DAYS, UNIT_EXCEL };

static const char *const UNITS[] = {"epoch-s", "epoch-ms", "epoch-us", "epoch-ns", "epoch-days", "excel", NULL};

gboolean time_format_is_count(const char *pattern)
{
    return g_ascii_isalpha(*pattern) && word_index(UNITS, pattern) >= 0;
}

/* Excel has a 29 February 1900, and no day before 1. */
Instant time_excel_day(gint64 number)
{
    return number < 1 || number == EXCEL_LEAP_DAY || number > EXCEL_LAST_DAY
               ? NO_INSTANT
               : EXCEL_EPOCH + (number + (number < EXCEL_LEAP_DAY)) * G_TIME_SPAN_DAY;
}

/* Rounds down. */
static __int128 divide(__int128 dividend, __int128 divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

/* The count, times 10 to the power of KEPT_FRACTION. */
static gboolean read_scaled(Slice text, NumberStyle numbers, __int128 *scaled)
{
    enum { MOST_WHOLE_DIGITS = 21 };
    Decimal decimal;
    if (number_read_decimal(text, numbers, (Type){TYPE_DECIMAL, MOST_WHOLE_DIGITS + KEPT_FRACTION, KEPT_FRACTION},
                            &decimal) >= NUMBER_MALFORMED)
        return FALSE;
    *scaled = 0;
    for (const char *at = decimal.text; *at; at++)
        if (g_ascii_isdigit(*at))
            *scaled = *scaled * 10 + (*decimal.text == '-' ? '0' - *at : *at - '0');
    return TRUE;
}

gboolean time_count_read(const TimeFormat *format, Slice text, Moment *moment)
{
    static const gint64 one = 1000000000000, per_microsecond[] = {1000000, 1000000000, 1000000000000, 1000000000000000};
    const int unit = word_index(UNITS, format->pattern);
    __int128 count;
    if (!read_scaled(text, format->numbers, &count))
        return FALSE;
    const __int128 days = divide(count, one), part_of_day = count - days * one;
    const __int128 midnight =
        unit == UNIT_EXCEL ? time_excel_day((gint64)CLAMP(days, 0, G_MAXINT)) : days * G_TIME_SPAN_DAY;
    /* A part of a day is good to the millisecond. */
    const __int128 milliseconds = (part_of_day * (G_TIME_SPAN_DAY / G_TIME_SPAN_MILLISECOND) + one / 2) / one;
    const __int128 instant =
        unit >= UNIT_DAYS ? midnight + milliseconds * G_TIME_SPAN_MILLISECOND : divide(count, per_microsecond[unit]);
    if (instant < FIRST_INSTANT || instant > LAST_INSTANT)
        return FALSE;
    *moment = (Moment){.written = (Instant)instant, .has_offset = unit < UNIT_DAYS};
    return TRUE;
}
