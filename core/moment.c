#include "core/moment.h"

#include <string.h>

enum { MONTHS = 12, MAX_OFFSET_HOURS = 18 };

typedef struct {
    const char *at, *end;
} Cursor;

/* One of a date's three parts: a number of `width` digits, or a month's name when the width is 0. */
typedef struct {
    int value, width;
} Part;

static char peek(const Cursor *cursor)
{
    return (char)(cursor->at < cursor->end ? *cursor->at : '\0');
}

static gboolean take_char(Cursor *cursor, char wanted)
{
    const gboolean found = peek(cursor) == wanted;
    cursor->at += found;
    return found;
}

static gboolean take_word(Cursor *cursor, const char *word)
{
    const size_t length = strlen(word);
    if ((size_t)(cursor->end - cursor->at) < length || g_ascii_strncasecmp(cursor->at, word, length) != 0)
        return FALSE;
    cursor->at += length;
    return TRUE;
}

static void skip_spaces(Cursor *cursor)
{
    while (take_char(cursor, ' ') ||
           ((guchar)peek(cursor) > 0x7f && (take_word(cursor, "\u202f") || take_word(cursor, "\u00a0"))))
        continue;
}

static Part take_number(Cursor *cursor, int max_width)
{
    Part part = {0, 0};
    for (; part.width < max_width && peek(cursor) >= '0' && peek(cursor) <= '9'; part.width++)
        part.value = part.value * 10 + (*cursor->at++ - '0');
    return part;
}

static Part take_part(Cursor *cursor)
{
    static const char *const months[] = {"January", "February", "March",     "April",   "May",      "June",
                                         "July",    "August",   "September", "October", "November", "December"};
    const char *start = cursor->at;
    while (g_ascii_isalpha(peek(cursor)))
        cursor->at++;
    const size_t letters = (size_t)(cursor->at - start);
    for (int month = 0; letters >= 3 && month < MONTHS; month++)
        if (g_ascii_strncasecmp(start, months[month], letters) == 0)
            return (Part){month + 1, 0};
    return letters ? (Part){0, 0} : take_number(cursor, 8);
}

static char take_separator(Cursor *cursor)
{
    const char mark = peek(cursor);
    if (mark == '-' || mark == '/' || mark == '.' || mark == ',')
        cursor->at++;
    skip_spaces(cursor);
    return mark;
}

static MomentResult set_day(Moment *moment, int year, int month, int day)
{
    if (year < 1 || year > 9999 || month > MONTHS || day > 31 ||
        !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return MOMENT_MALFORMED;
    moment->written = instant_of_day(year, month, day);
    return MOMENT_OK;
}

static MomentResult take_date(Cursor *cursor, Moment *moment)
{
    const Part a = take_part(cursor);
    if (a.width == 8)
        return set_day(moment, a.value / 10000, a.value / 100 % 100, a.value % 100);
    const char mark = take_separator(cursor);
    const Part b = take_part(cursor);
    take_separator(cursor);
    const Part c = take_number(cursor, 4);
    if (a.value == 0 || b.value == 0 || c.width == 0 || b.width > 2)
        return MOMENT_MALFORMED;
    if (a.width == 4 && c.width <= 2)
        return set_day(moment, a.value, b.value, c.value);
    if (a.width > 2 || a.width + b.width == 0)
        return MOMENT_MALFORMED;
    if (c.width != 4)
        return MOMENT_AMBIGUOUS;
    if (a.width == 0 || (b.value > MONTHS && mark != '.'))
        return set_day(moment, c.value, a.value, b.value);
    if (b.width == 0 || mark == '.' || a.value > MONTHS || a.value == b.value)
        return set_day(moment, c.value, b.value, a.value);
    return MOMENT_AMBIGUOUS;
}

GTimeSpan moment_read_fraction(const char **at, const char *end)
{
    GTimeSpan fraction = 0;
    for (GTimeSpan unit = G_TIME_SPAN_SECOND / 10; *at < end && g_ascii_isdigit(**at); unit /= 10)
        fraction += unit * (*(*at)++ - '0');
    return fraction;
}

static gboolean take_time(Cursor *cursor, Moment *moment)
{
    Part hour = take_number(cursor, 2), second = {0, 2};
    const gboolean colons = take_char(cursor, ':');
    const Part minute = take_number(cursor, 2);
    if (colons ? take_char(cursor, ':') : g_ascii_isdigit(peek(cursor))) {
        second = take_number(cursor, 2);
        if (take_char(cursor, '.') || take_char(cursor, ','))
            moment->written += moment_read_fraction(&cursor->at, cursor->end);
    }
    skip_spaces(cursor);
    const gboolean afternoon = take_word(cursor, "PM");
    if (afternoon || take_word(cursor, "AM")) {
        if (hour.value < 1 || hour.value > 12)
            return FALSE;
        hour.value = hour.value % 12 + (afternoon ? 12 : 0);
    }
    moment->has_time = TRUE;
    moment->written +=
        hour.value * G_TIME_SPAN_HOUR + minute.value * G_TIME_SPAN_MINUTE + second.value * G_TIME_SPAN_SECOND;
    return hour.width > 0 && minute.width == 2 && second.width == 2 && hour.value < 24 && minute.value < 60 &&
           second.value < 60;
}

static gboolean take_offset(Cursor *cursor, Moment *moment)
{
    skip_spaces(cursor);
    moment->has_offset = take_word(cursor, "Z") || take_word(cursor, "UTC") || take_word(cursor, "GMT");
    const gboolean west = take_char(cursor, '-');
    if (!west && !take_char(cursor, '+'))
        return TRUE;
    const Part hours = take_number(cursor, 2);
    take_char(cursor, ':');
    const Part minutes = take_number(cursor, 2);
    moment->has_offset = TRUE;
    moment->offset = (west ? -1 : 1) * (hours.value * G_TIME_SPAN_HOUR + minutes.value * G_TIME_SPAN_MINUTE);
    return hours.width > 0 && hours.value <= MAX_OFFSET_HOURS && minutes.width != 1 && minutes.value < 60;
}

gboolean moment_read_offset(Slice *text, Moment *moment)
{
    Cursor cursor = {text->text, text->text + text->length};
    const gboolean is_read = take_offset(&cursor, moment) && moment->has_offset;
    *text = (Slice){cursor.at, (size_t)(cursor.end - cursor.at)};
    return is_read;
}

MomentResult moment_read(Slice text, Moment *moment)
{
    *moment = (Moment){0};
    Cursor cursor = {text.text, text.text + text.length};
    const MomentResult date = take_date(&cursor, moment);
    if (date != MOMENT_OK || cursor.at == cursor.end)
        return date;
    const char *date_end = cursor.at;
    if (!take_word(&cursor, "T")) {
        take_char(&cursor, ',');
        skip_spaces(&cursor);
    }
    const gboolean whole = cursor.at > date_end && take_time(&cursor, moment) &&
                           (cursor.at == cursor.end || take_offset(&cursor, moment)) && cursor.at == cursor.end;
    return whole ? MOMENT_OK : MOMENT_MALFORMED;
}

Instant moment_instant(const Moment *moment, GTimeZone *zone)
{
    return moment->has_offset ? moment->written - moment->offset : instant_from_local(moment->written, zone);
}

gboolean instant_parse(const char *text, Instant *instant)
{
    Moment moment;
    if (!text || moment_read(slice_trim(slice_of(text)), &moment) != MOMENT_OK)
        return FALSE;
    *instant = moment_instant(&moment, NULL);
    return *instant >= FIRST_INSTANT && *instant <= LAST_INSTANT;
}
