/* The reader of dates and times on any text, and on every instant in each spelling that it promises to read. */
#include "core/time_format.h"
#include "core/value.h"
#include "tests/fuzz/fuzz.h"

#include <time.h>

/* Among them a change of half an hour, and a whole day that was skipped. */
static GTimeZone *choose_zone(Slice *input)
{
    static const char *const names[] = {"UTC", "Europe/Oslo", "Australia/Lord_Howe", "Pacific/Apia"};
    static GTimeZone *zones[G_N_ELEMENTS(names)];
    const unsigned chosen = choose(input, G_N_ELEMENTS(names));
    if (!zones[chosen])
        zones[chosen] = g_time_zone_new_identifier(names[chosen]);
    REQUIRE(zones[chosen]);
    return zones[chosen];
}

/* Whatever is taken is stored as a real day and time, and reads back as itself. */
static void check_any_text(Pool *pool, Slice input)
{
    static const char *const formats[] = {NULL,      "%d/%m/%Y",   "%d.%m.%y %H:%M:%S.%f",
                                          "%FT%T%z", "%s",         "%Y %j",
                                          "%f%Y",    "%G-W%V-%u",  "%a %F %I%p %Z",
                                          "%Y%W",    "%C%y %U %w", "epoch-ns",
                                          "epoch-s", "epoch-days", "excel"};
    Spelling spelling = {.zone = choose_zone(&input)};
    spelling.type = TYPE(choose(&input, 2) ? TYPE_DATE : TYPE_TIMESTAMP);
    spelling.any_time = spelling.type.kind == TYPE_DATE && choose(&input, 2);
    spelling.format = formats[choose(&input, G_N_ELEMENTS(formats))];
    ValueSpace space, second_space;
    Value value, again;
    const ReadResult result = value_read(&spelling, input, &space, &value);
    if (result != READ_OK)
        REQUIRE(g_utf8_validate(value_explain(pool, &spelling, input, result), -1, NULL));
    if (result != READ_OK || value.kind == VALUE_NULL)
        return;
    const char *stored = string_of(pool, (Slice){value.text, value.length});
    g_autoptr(GDateTime) known = g_date_time_new_from_iso8601(
        pool_printf(pool, "%.*s%sZ", SECONDS_LENGTH, stored, value.length == DATE_LENGTH ? " 00:00:00" : ""), NULL);
    REQUIRE(known);
    REQUIRE(value_read(&(Spelling){.type = spelling.type}, slice_of(stored), &second_space, &again) == READ_OK);
    REQUIRE(value_compare(&value, &again) == 0);
}

static void check_spelling(Pool *pool, const struct tm *parts, const char *format, Instant expected)
{
    char written[64];
    Moment moment;
    REQUIRE(strftime(written, sizeof written, format, parts) > 0);
    REQUIRE(moment_read(slice_of(pool_copy(pool, written)), &moment) == MOMENT_OK);
    REQUIRE(moment_instant(&moment, NULL) == expected);
}

/* Any pattern is refused, or gives only times of the calendar. */
static void check_any_pattern(Pool *pool, Slice input)
{
    char written[256];
    const time_t seconds = 1700000000 + (time_t)choose(&input, G_MAXUINT8) * 400003;
    const TimeFormat format = {.pattern = string_of(pool, input)};
    struct tm parts;
    Moment moment;
    if (!g_utf8_validate(format.pattern, -1, NULL) || time_format_fault(pool, &format) || !gmtime_r(&seconds, &parts) ||
        strftime(written, sizeof written, format.pattern, &parts) == 0 ||
        !time_format_read(&format, slice_of(written), &moment))
        return;
    REQUIRE(moment.written >= FIRST_INSTANT && moment.written <= LAST_INSTANT + G_TIME_SPAN_SECOND);
}

static void check_own_format(const struct tm *parts, const char *pattern, Instant expected)
{
    char written[64];
    Moment moment;
    REQUIRE(strftime(written, sizeof written, pattern, parts) > 0);
    REQUIRE(time_format_read(&(TimeFormat){.pattern = pattern}, slice_of(written), &moment) &&
            moment.written == expected);
}

static void check_any_instant(Pool *pool, Slice input)
{
    static const char *const days[] = {"%4Y-%m-%d", "%4Y/%m/%d", "%4Y%m%d", "%d.%m.%4Y", "%-d %b %4Y", "%B %-d, %4Y"};
    static const char *const times[] = {" %T", "T%TZ", "T%H%M%S", ", %-I:%M:%S %p", " %T UTC"};
    GTimeZone *zone = choose_zone(&input);
    const char *day = days[choose(&input, G_N_ELEMENTS(days))], *time = times[choose(&input, G_N_ELEMENTS(times))];
    guint64 bits = 0;
    memcpy(&bits, input.text, MIN(sizeof bits, input.length));
    const Instant instant = FIRST_INSTANT + (Instant)(bits % (LAST_INSTANT - FIRST_INSTANT + 1));
    const Instant whole = instant - (instant - FIRST_INSTANT) % G_TIME_SPAN_SECOND;
    struct tm parts;
    REQUIRE(gmtime_r(&(time_t){whole / G_TIME_SPAN_SECOND}, &parts));
    check_spelling(pool, &parts, day, instant_midnight(instant));
    check_spelling(pool, &parts, pool_printf(pool, "%s%s", day, time), whole);
    check_spelling(pool, &parts, pool_printf(pool, "%s %%T-03:30", day), whole + 210 * G_TIME_SPAN_MINUTE);

    static const char *const patterns[] = {"%4G-W%V-%u %T", "%4Y %W %a %r", "%4Y%U%w%H%M%S", "%4Y%j %T",
                                           "%A %e %B %4Y %T"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        check_own_format(&parts, patterns[i], whole);

    Instant again = 0;
    REQUIRE(instant_parse(instant_text(pool, instant), &again) && again == instant);
    const Instant local = instant_to_local(instant, zone), earliest = instant_from_local(local, zone);
    REQUIRE(earliest <= instant && instant_to_local(earliest, zone) == local);

    /* The order of day and month is never guessed. */
    const int month = parts.tm_mon + 1;
    const char *slashed = pool_printf(pool, "%d/%d/%04d", parts.tm_mday, month, parts.tm_year + 1900);
    const gboolean is_doubtful = parts.tm_mday <= 12 && parts.tm_mday != month;
    Moment moment;
    REQUIRE(moment_read(slice_of(slashed), &moment) == (is_doubtful ? MOMENT_AMBIGUOUS : MOMENT_OK));
    REQUIRE(is_doubtful || moment.written == instant_midnight(instant));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Pool) pool = pool_new();
    Slice input = {(const char *)data, size};
    GTimeSpan span = 0;
    REQUIRE(!duration_parse(string_of(pool, input), &span) || (span >= 0 && span <= LAST_INSTANT));
    const unsigned check = choose(&input, 4);
    if (check < 2)
        (check ? check_any_pattern : check_any_instant)(pool, input);
    else
        check_any_text(pool, input);
    return 0;
}
