#include "core/instant.h"

#include <string.h>

enum { MONTHS = 12, FEBRUARY = 2, DAYS_IN_A_YEAR = 365 };

static const int DAYS_BEFORE_MONTH[MONTHS + 1] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};

/* Up to the end of that month, from the start of the year 1. */
static inline int days_through(int year, int month)
{
    const int leaps = month >= FEBRUARY ? year : year - 1;
    return (year - 1) * DAYS_IN_A_YEAR + leaps / 4 - leaps / 100 + leaps / 400 + DAYS_BEFORE_MONTH[month];
}

Instant instant_of_day(int year, int month, int day)
{
    return FIRST_INSTANT + (days_through(year, month - 1) + day - 1) * G_TIME_SPAN_DAY;
}

Instant instant_midnight(Instant instant)
{
    return instant - (instant % G_TIME_SPAN_DAY + G_TIME_SPAN_DAY) % G_TIME_SPAN_DAY;
}

Instant instant_as_inclusive_end(Instant instant)
{
    return MIN(instant, instant_midnight(instant) + G_TIME_SPAN_DAY - G_TIME_SPAN_SECOND);
}

GDate instant_date(Instant instant)
{
    GDate date = {0};
    g_date_set_julian(&date, (guint32)((instant - FIRST_INSTANT) / G_TIME_SPAN_DAY + 1));
    return date;
}

static char *put_digits(char *out, gint64 number, int width, char after)
{
    for (int i = width - 1; i >= 0; i--, number /= 10)
        out[i] = (char)('0' + number % 10);
    out[width] = after;
    return out + width + 1;
}

size_t instant_format(Instant instant, char text[INSTANT_TEXT_SIZE])
{
    const GDate date = instant_date(instant);
    const GTimeSpan time = instant - instant_midnight(instant), fraction = time % G_TIME_SPAN_SECOND;
    char *out = put_digits(text, g_date_get_year(&date), 4, '-');
    out = put_digits(out, g_date_get_month(&date), 2, '-');
    out = put_digits(out, g_date_get_day(&date), 2, ' ');
    out = put_digits(out, time / G_TIME_SPAN_HOUR, 2, ':');
    out = put_digits(out, time / G_TIME_SPAN_MINUTE % 60, 2, ':');
    out = put_digits(out, time / G_TIME_SPAN_SECOND % 60, 2, fraction ? '.' : '\0');
    if (fraction)
        out = put_digits(out, fraction, 6, '\0');
    return (size_t)(out - text - 1);
}

/* Negative unless both are digits. */
static inline int two_digits(const char *text)
{
    const unsigned tens = (unsigned)(text[0] - '0'), ones = (unsigned)(text[1] - '0');
    return tens <= 9 && ones <= 9 ? (int)(tens * 10 + ones) : -1;
}

static gboolean add_stored_time(Slice text, Instant *instant)
{
    const char *at = text.text + DATE_LENGTH;
    const int hour = two_digits(at + 1), minute = two_digits(at + 4), second = two_digits(at + 7);
    *instant += hour * G_TIME_SPAN_HOUR + minute * G_TIME_SPAN_MINUTE + second * G_TIME_SPAN_SECOND;
    if (at[0] != ' ' || at[3] != ':' || at[6] != ':' || (hour | minute | second) < 0 || hour > 23 || minute > 59 ||
        second > 59)
        return FALSE;
    if (text.length == SECONDS_LENGTH)
        return TRUE;
    at = text.text + SECONDS_LENGTH;
    const int first = two_digits(at + 1), middle = two_digits(at + 3), last = two_digits(at + 5);
    *instant += (first * 100 + middle) * 100 + last;
    return at[0] == '.' && (first | middle | last) > 0;
}

gboolean instant_read_stored(Slice text, Instant *instant)
{
    if (text.length != DATE_LENGTH && text.length != SECONDS_LENGTH && text.length != INSTANT_TEXT_SIZE - 1)
        return FALSE;
    const char *at = text.text;
    const int century = two_digits(at), in_century = two_digits(at + 2), year = century * 100 + in_century;
    const int month = two_digits(at + 5), day = two_digits(at + 8);
    if (at[4] != '-' || at[7] != '-' || (century | in_century) <= 0 || month < 1 || month > MONTHS || day < 1 ||
        day > days_through(year, month) - days_through(year, month - 1))
        return FALSE;
    *instant = instant_of_day(year, month, day);
    return text.length == DATE_LENGTH || add_stored_time(text, instant);
}

const char *instant_text(Pool *pool, Instant instant)
{
    char text[INSTANT_TEXT_SIZE];
    instant_format(instant, text);
    return pool_copy(pool, text);
}

static GTimeSpan offset_at(Instant instant, GTimeZone *zone)
{
    const gint64 seconds = instant / G_TIME_SPAN_SECOND - (instant % G_TIME_SPAN_SECOND < 0);
    return g_time_zone_get_offset(zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, seconds)) *
           G_TIME_SPAN_SECOND;
}

Instant instant_from_local(Instant local, GTimeZone *zone)
{
    if (!zone)
        return local;
    const GTimeSpan before = offset_at(local - G_TIME_SPAN_DAY, zone);
    if (offset_at(local - before, zone) == before)
        return local - before;
    const GTimeSpan after = offset_at(local + G_TIME_SPAN_DAY, zone);
    return local - (offset_at(local - after, zone) == after ? after : before);
}

Instant instant_to_local(Instant instant, GTimeZone *zone)
{
    return zone ? instant + offset_at(instant, zone) : instant;
}

Instant instant_local_midnight(Instant instant, GTimeZone *zone)
{
    return instant_from_local(instant_midnight(instant_to_local(instant, zone)), zone);
}

gboolean duration_parse(const char *text, GTimeSpan *span)
{
    static const char *const units[] = {"second", "minute", "hour", "day", "week", NULL};
    static const GTimeSpan lengths[] = {G_TIME_SPAN_SECOND, G_TIME_SPAN_MINUTE, G_TIME_SPAN_HOUR, G_TIME_SPAN_DAY,
                                        7 * G_TIME_SPAN_DAY};
    char *rest = NULL;
    const gint64 count = g_ascii_strtoll(text, &rest, 10);
    g_autofree char *unit = g_strstrip(g_ascii_strdown(rest, -1));
    if (g_str_has_suffix(unit, "s"))
        unit[strlen(unit) - 1] = '\0';
    const int index = word_index(units, unit);
    if (rest == text || index < 0 || count < 0 || count > LAST_INSTANT / lengths[index])
        return FALSE;
    *span = count * lengths[index];
    return TRUE;
}

Instant instant_earliest_local(Instant instant, GTimeZone *zone)
{
    if (!zone)
        return instant;
    const GTimeSpan offset = offset_at(instant, zone);
    Instant before = instant, after = instant + G_TIME_SPAN_DAY;
    while (after - before > 1) {
        const Instant middle = before + (after - before) / 2;
        *(offset_at(middle, zone) == offset ? &before : &after) = middle;
    }
    return MIN(instant + offset, after + offset_at(after, zone));
}
