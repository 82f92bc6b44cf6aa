/* strptime's patterns. strptime itself reads some parts and then drops them, and takes 2024115 for a day, so it is
 * given only the names of months and weekdays. */
#include "core/time_format.h"

#include <string.h>
#include <time.h>

enum { LONGEST_TEXT = 200, LONGEST_PATTERN = 400, WEEK = 7, NOON = 12, CENTURY = 100, FIRST_SHORT_YEAR = 1969 };

typedef enum {
    PART_YEAR,
    PART_SHORT_YEAR,
    PART_CENTURY,
    PART_ISO_YEAR,
    PART_MONTH,
    PART_DAY,
    PART_DAY_OF_YEAR,
    PART_ISO_WEEK,
    PART_MONDAY_WEEK,
    PART_SUNDAY_WEEK,
    PART_WEEKDAY,
    PART_HOUR,
    PART_CLOCK_HOUR,
    PART_AFTERNOON,
    PART_MINUTE,
    PART_SECOND,
    PART_FRACTION,
    PART_OFFSET,
    PART_ZONE,
    PART_EPOCH,
    PART_COUNT
} Part;

#define BIT(part) (1U << (part))
#define YEARS (BIT(PART_YEAR) | BIT(PART_SHORT_YEAR))
#define WEEKS (BIT(PART_ISO_WEEK) | BIT(PART_MONDAY_WEEK) | BIT(PART_SUNDAY_WEEK))
#define DAYS (BIT(PART_DAY) | BIT(PART_DAY_OF_YEAR) | WEEKS)
#define HOURS (BIT(PART_HOUR) | BIT(PART_CLOCK_HOUR))

typedef struct {
    const char *letters;
    Part part;
    int width, least, most; /* of a number; the width of anything else is 0 */
} Directive;

static const Directive DIRECTIVES[] = {
    {"Y", PART_YEAR, 4, 1, 9999},       {"m", PART_MONTH, 2, 1, 12},    {"de", PART_DAY, 2, 1, 31},
    {"Hk", PART_HOUR, 2, 0, 23},        {"M", PART_MINUTE, 2, 0, 59},   {"S", PART_SECOND, 2, 0, 60},
    {"y", PART_SHORT_YEAR, 2, 0, 99},   {"C", PART_CENTURY, 2, 0, 99},  {"G", PART_ISO_YEAR, 4, 1, 9999},
    {"j", PART_DAY_OF_YEAR, 3, 1, 366}, {"V", PART_ISO_WEEK, 2, 1, 53}, {"W", PART_MONDAY_WEEK, 2, 0, 53},
    {"U", PART_SUNDAY_WEEK, 2, 0, 53},  {"u", PART_WEEKDAY, 1, 1, 7},   {"w", PART_WEEKDAY, 1, 0, 6},
    {"Il", PART_CLOCK_HOUR, 2, 1, 12},  {"bBh", PART_MONTH, 0, 0, 0},   {"aA", PART_WEEKDAY, 0, 0, 0},
    {"p", PART_AFTERNOON, 0, 0, 0},     {"f", PART_FRACTION, 0, 0, 0},  {"z", PART_OFFSET, 0, 0, 0},
    {"Z", PART_ZONE, 0, 0, 0},          {"s", PART_EPOCH, 0, 0, 0}};

static const Directive *directive_at(const char *at)
{
    for (size_t i = 0; at[0] == '%' && at[1] && i < G_N_ELEMENTS(DIRECTIVES); i++)
        if (strchr(DIRECTIVES[i].letters, at[1]))
            return &DIRECTIVES[i];
    return NULL;
}

/* Writes the pattern without flags, and with each short form spelled out. */
static gboolean expand(const char *pattern, char expanded[LONGEST_PATTERN])
{
    static const char letters[] = "FDxTXRrcnt";
    static const char *const meanings[] = {"%Y-%m-%d", "%m/%d/%y", "%m/%d/%y",    "%H:%M:%S",
                                           "%H:%M:%S", "%H:%M",    "%I:%M:%S %p", "%a %b %e %H:%M:%S %Y",
                                           " ",        " "};
    char *out = expanded;
    while (*pattern && out + strlen("%a %b %e %H:%M:%S %Y") < expanded + LONGEST_PATTERN) {
        if ((*out++ = *pattern++) != '%')
            continue;
        pattern += strspn(pattern, "_-^#EO" G_CSET_DIGITS);
        const char *letter = *pattern ? strchr(letters, *pattern) : NULL;
        if (letter)
            out = stpcpy(out - 1, meanings[letter - letters]);
        else if (*pattern)
            *out++ = *pattern;
        pattern += *pattern != '\0';
    }
    *out = '\0';
    return !*pattern;
}

static const char *find_lack(unsigned parts)
{
    static const struct {
        unsigned given, needed;
        const char *fault;
    } rules[] = {
        {BIT(PART_DAY), BIT(PART_MONTH), "has a day but no month; the month is %m, and %M is the minute"},
        {BIT(PART_MINUTE), HOURS, "has a minute but no hour; the hour is %H, and the month is %m"},
        {BIT(PART_SECOND), BIT(PART_MINUTE), "has a second but no minute; the minute is %M, and %m is the month"},
        {BIT(PART_FRACTION), BIT(PART_SECOND) | BIT(PART_EPOCH), "has a fraction but no second; add %S"},
        {BIT(PART_CLOCK_HOUR), BIT(PART_AFTERNOON), "cannot tell morning from afternoon; add %p, or write %H for %I"},
        {BIT(PART_AFTERNOON), HOURS, "has %p but no hour; add %I"},
        {BIT(PART_ISO_WEEK), BIT(PART_ISO_YEAR) | BIT(PART_DAY), "has an ISO week, which needs its own year; write %G"},
        {BIT(PART_ISO_YEAR), BIT(PART_ISO_WEEK) | YEARS, "has %G, the year of an ISO week; add %V, or write %Y"},
        {~0U, YEARS | BIT(PART_ISO_YEAR) | BIT(PART_EPOCH),
         "has no year; write a pattern such as %d/%m/%Y, or epoch-s, epoch-ms, epoch-us, epoch-ns, epoch-days or "
         "excel"},
        {HOURS | BIT(PART_WEEKDAY), DAYS, "has a weekday or a time but no day; add %d"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (((parts | BIT(PART_COUNT)) & rules[i].given) && !(parts & rules[i].needed))
            return rules[i].fault;
    return NULL;
}

const char *time_format_fault(Pool *pool, const TimeFormat *format)
{
    char pattern[LONGEST_PATTERN];
    unsigned parts = 0, previous = 0;
    if (!format->is_of_names && time_format_is_count(format->pattern))
        return NULL;
    if (!expand(format->pattern, pattern))
        return "is too long; shorten it";
    for (const char *at = pattern; (at = strchr(at, '%')); at += 2) {
        const Directive *directive = directive_at(at);
        if (at[1] == '%')
            continue;
        if (!directive)
            return pool_printf(pool, "has %%%.*s, which is no part of a time; for a percent sign write %%%%",
                               at[1] ? (int)(g_utf8_next_char(at + 1) - at - 1) : 0, at + 1);
        if (at[1] == 'm' && previous & HOURS && (at[-1] == ':' || parts & BIT(PART_MONTH)))
            return "has the month, %m, within a time of day; the minute is %M";
        previous = BIT(directive->part);
        parts |= previous;
    }
    if (parts & BIT(PART_EPOCH) && parts & ~(BIT(PART_EPOCH) | BIT(PART_FRACTION)) && !format->is_of_names)
        return "has %s, which is a whole time; remove the other parts";
    return find_lack(parts);
}

typedef struct {
    const TimeFormat *format;
    const char *at, *end; /* *end is NUL */
    unsigned parts;
    gint64 values[PART_COUNT];
    Slice zone_name;
} Reading;

static gboolean has(const Reading *reading, Part part)
{
    return (reading->parts & BIT(part)) != 0;
}

static gboolean note(Reading *reading, Part part, gint64 value)
{
    const gboolean agrees = !has(reading, part) || reading->values[part] == value || reading->format->is_of_names;
    reading->parts |= BIT(part);
    reading->values[part] = value;
    return agrees;
}

static void skip_blanks(Reading *reading)
{
    while (g_unichar_isspace(g_utf8_get_char(reading->at)))
        reading->at = g_utf8_next_char(reading->at);
}

/* Where numbers touch, only their widths part them. */
static gboolean take_number(Reading *reading, const Directive *directive, gboolean is_packed)
{
    const char *start = reading->at;
    int value = 0;
    skip_blanks(reading);
    const char *first = reading->at;
    for (; g_ascii_isdigit(*reading->at) && reading->at - (is_packed ? start : first) < directive->width; reading->at++)
        value = value * 10 + (*reading->at - '0');
    const gboolean is_year = directive->part == PART_YEAR || directive->part == PART_ISO_YEAR;
    return reading->at > first && value >= directive->least && value <= directive->most &&
           (!(is_packed || is_year) || reading->at - (is_packed ? start : first) == directive->width) &&
           note(reading, directive->part, directive->part == PART_WEEKDAY && value == 0 ? WEEK : value);
}

static gboolean take_name(Reading *reading, Part part)
{
    struct tm parts = {0};
    reading->at = strptime(reading->at, part == PART_MONTH ? "%b" : "%a", &parts);
    return reading->at && note(reading, part, part == PART_MONTH ? parts.tm_mon + 1 : (parts.tm_wday + 6) % WEEK + 1);
}

static gboolean take_offset(Reading *reading)
{
    Moment moment = {0};
    Slice rest = {reading->at, (size_t)(reading->end - reading->at)};
    if (!moment_read_offset(&rest, &moment) || g_ascii_isalpha(*rest.text))
        return FALSE;
    reading->at = rest.text;
    return note(reading, PART_OFFSET, moment.offset);
}

static gboolean take_other(Reading *reading, Part part)
{
    const char *start = reading->at;
    gint64 value = 0;
    char *end = NULL;
    switch (part) {
    case PART_AFTERNOON:
        value = g_ascii_strncasecmp(start, "PM", 2) == 0;
        reading->at += value || g_ascii_strncasecmp(start, "AM", 2) == 0 ? 2 : 0;
        return reading->at > start && note(reading, part, value);
    case PART_FRACTION:
        return note(reading, part, moment_read_fraction(&reading->at, reading->end));
    case PART_EPOCH:
        value = g_ascii_strtoll(start, &end, 10);
        reading->at = end;
        return g_ascii_isdigit(*start) && value <= LAST_INSTANT / G_TIME_SPAN_SECOND && note(reading, part, value);
    case PART_OFFSET:
        return take_offset(reading);
    case PART_ZONE:
        if (take_offset(reading))
            return TRUE;
        reading->at = start + strspn(start, G_CSET_A_2_Z G_CSET_a_2_z "/_");
        reading->zone_name = (Slice){start, (size_t)(reading->at - start)};
        return reading->at > start;
    default:
        return take_name(reading, part);
    }
}

/* A zone that the pattern spells out after the time, as in %H:%M:%SZ. */
static void note_literal_offset(Reading *reading, const char *pattern)
{
    Moment moment = {0};
    Slice rest = slice_of(pattern);
    const gboolean is_signed = strchr("+-", pattern[strspn(pattern, " ")]) != NULL;
    if (moment_read_offset(&rest, &moment) && !g_ascii_isalnum(*rest.text) &&
        (!is_signed || (!*rest.text && rest.text - pattern >= (ptrdiff_t)strlen("+0100"))))
        note(reading, PART_OFFSET, moment.offset);
}

static gboolean take_parts(Reading *reading, const char *pattern)
{
    for (gboolean follows_number = FALSE; *pattern;) {
        const Directive *directive = directive_at(pattern);
        if (!directive) {
            pattern += *pattern == '%' && pattern[1] == '%';
            if (g_ascii_isspace(*pattern))
                skip_blanks(reading);
            else if (*reading->at++ != *pattern)
                return FALSE;
            pattern++;
            follows_number = FALSE;
            continue;
        }
        const Directive *next = directive_at(pattern += 2);
        if (!(directive->width ? take_number(reading, directive, follows_number || (next && next->width))
                               : take_other(reading, directive->part)))
            return FALSE;
        follows_number = directive->width > 0;
        if (directive->part >= PART_HOUR && directive->part <= PART_FRACTION && *pattern != '%' && *pattern != ':')
            note_literal_offset(reading, pattern);
    }
    return reading->at == reading->end;
}

static gint64 value_or(const Reading *reading, Part part, gint64 fallback)
{
    return has(reading, part) ? reading->values[part] : fallback;
}

static gint64 year_of(const Reading *reading)
{
    const gint64 within = reading->values[PART_SHORT_YEAR];
    if (has(reading, PART_YEAR) || !has(reading, PART_SHORT_YEAR))
        return value_or(reading, PART_YEAR, reading->values[PART_ISO_YEAR]);
    return has(reading, PART_CENTURY) ? reading->values[PART_CENTURY] * CENTURY + within
                                      : FIRST_SHORT_YEAR + (within + CENTURY - FIRST_SHORT_YEAR % CENTURY) % CENTURY;
}

/* Counts from 0, and may lie outside the year. A week alone stands for its first day. */
static gint64 day_of_year(const Reading *reading, gint64 first_weekday)
{
    const gint64 *values = reading->values, weekday = value_or(reading, PART_WEEKDAY, 0);
    const gint64 first_monday = (WEEK + 1 - first_weekday) % WEEK, since_monday = weekday ? weekday - 1 : 0;
    if (has(reading, PART_DAY_OF_YEAR))
        return values[PART_DAY_OF_YEAR] - 1;
    if (has(reading, PART_ISO_WEEK))
        return first_monday - (first_monday > 3 ? WEEK : 0) + (values[PART_ISO_WEEK] - 1) * WEEK + since_monday;
    const gint64 day = has(reading, PART_MONDAY_WEEK)
                           ? first_monday + (values[PART_MONDAY_WEEK] - 1) * WEEK + since_monday
                           : (WEEK - first_weekday) % WEEK + (values[PART_SUNDAY_WEEK] - 1) * WEEK + weekday % WEEK;
    return weekday ? day : MAX(day, 0);
}

static gboolean agrees_with(const Reading *reading, const GDate *date)
{
    const gint64 year = g_date_get_year(date), month = g_date_get_month(date);
    const gint64 iso_week = g_date_get_iso8601_week_of_year(date);
    const gint64 facts[] = {[PART_YEAR] = year,
                            [PART_SHORT_YEAR] = year % CENTURY,
                            [PART_CENTURY] = year / CENTURY,
                            [PART_ISO_YEAR] = year + (month == G_DATE_DECEMBER && iso_week == 1) -
                                              (month == G_DATE_JANUARY && iso_week > WEEK),
                            [PART_MONTH] = month,
                            [PART_DAY] = g_date_get_day(date),
                            [PART_DAY_OF_YEAR] = g_date_get_day_of_year(date),
                            [PART_ISO_WEEK] = iso_week,
                            [PART_MONDAY_WEEK] = g_date_get_monday_week_of_year(date),
                            [PART_SUNDAY_WEEK] = g_date_get_sunday_week_of_year(date),
                            [PART_WEEKDAY] = g_date_get_weekday(date)};
    for (Part part = 0; part <= PART_WEEKDAY; part++)
        if (value_or(reading, part, facts[part]) != facts[part])
            return FALSE;
    return TRUE;
}

static gboolean find_day(const Reading *reading, Instant *midnight)
{
    const gboolean is_counted = !has(reading, PART_DAY) && reading->parts & DAYS;
    const gint64 year = is_counted && has(reading, PART_ISO_WEEK) ? reading->values[PART_ISO_YEAR] : year_of(reading);
    const gint64 month = is_counted ? 1 : value_or(reading, PART_MONTH, 1), day = value_or(reading, PART_DAY, 1);
    if (!g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return FALSE;
    *midnight = instant_of_day((int)year, (int)month, (int)day);
    if (!(reading->parts & (BIT(PART_WEEKDAY + 1) - 1) & ~(BIT(PART_YEAR) | BIT(PART_MONTH) | BIT(PART_DAY))))
        return TRUE;
    GDate date = instant_date(*midnight);
    if (is_counted)
        *midnight += day_of_year(reading, g_date_get_weekday(&date)) * G_TIME_SPAN_DAY;
    if (*midnight < FIRST_INSTANT || *midnight > LAST_INSTANT)
        return FALSE;
    date = instant_date(*midnight);
    return agrees_with(reading, &date);
}

/* Beside %p, an hour of %H is either on the clock's face or must agree. */
static gboolean find_hour(const Reading *reading, gint64 *hour)
{
    const gint64 afternoon = reading->values[PART_AFTERNOON] * NOON;
    const gint64 written = value_or(reading, PART_HOUR, reading->values[PART_CLOCK_HOUR]);
    *hour = has(reading, PART_AFTERNOON) ? written % NOON + afternoon : written;
    return (written >= 1 && written <= NOON) || *hour == written;
}

/* An abbreviation means different things in different places, so it counts only as one of the source's own zone. */
static gboolean find_zone(const Reading *reading, Moment *moment)
{
    g_autofree char *name = g_strndup(reading->zone_name.text, reading->zone_name.length);
    g_autoptr(GTimeZone) named = *name != '/' && strchr(name, '/') ? g_time_zone_new_identifier(name) : NULL;
    GTimeZone *zone = reading->format->zone;
    moment->has_offset = TRUE;
    if (named)
        moment->offset = moment->written - instant_from_local(moment->written, named);
    for (Instant near = moment->written - G_TIME_SPAN_DAY; zone && !named && near <= moment->written + G_TIME_SPAN_DAY;
         near += G_TIME_SPAN_DAY) {
        const int interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, near / G_TIME_SPAN_SECOND);
        moment->offset = g_time_zone_get_offset(zone, interval) * G_TIME_SPAN_SECOND;
        if (name_equal(g_time_zone_get_abbreviation(zone, interval), name))
            return TRUE;
    }
    return named != NULL;
}

gboolean time_format_read(const TimeFormat *format, Slice text, Moment *moment)
{
    char pattern[LONGEST_PATTERN], copy[LONGEST_TEXT + 1];
    if (time_format_is_count(format->pattern))
        return time_count_read(format, text, moment);
    if (text.length > LONGEST_TEXT || !g_utf8_validate_len(text.text, text.length, NULL) ||
        !expand(format->pattern, pattern))
        return FALSE;
    *(char *)mempcpy(copy, text.text, text.length) = '\0';
    Reading reading = {.format = format, .at = copy, .end = copy + text.length};
    const gint64 *values = reading.values;
    if (!take_parts(&reading, pattern))
        return FALSE;
    *moment = (Moment){.written = values[PART_EPOCH] * G_TIME_SPAN_SECOND + values[PART_FRACTION], .has_offset = TRUE};
    if (has(&reading, PART_EPOCH))
        return TRUE;
    Instant midnight;
    gint64 hour;
    if (!find_day(&reading, &midnight) || !find_hour(&reading, &hour))
        return FALSE;
    moment->written += midnight + hour * G_TIME_SPAN_HOUR + values[PART_MINUTE] * G_TIME_SPAN_MINUTE +
                       values[PART_SECOND] * G_TIME_SPAN_SECOND;
    moment->has_offset = has(&reading, PART_OFFSET);
    moment->offset = values[PART_OFFSET];
    return !reading.zone_name.text || moment->has_offset || find_zone(&reading, moment);
}
