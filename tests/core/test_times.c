/* Dates, times, zones and durations. */
#include "core/time_format.h"
#include "tests/support/case.h"

#include <string.h>

#define MALFORMED "malformed"
#define AMBIGUOUS "ambiguous"
#define THE_DAY "2024-02-03 00:00:00"

static void expect_reading(const char *written, const char *format, const char *zone_name, const char *expected)
{
    GTimeZone *zone =
        zone_name ? case_own(g_time_zone_new_identifier(zone_name), (GDestroyNotify)g_time_zone_unref) : NULL;
    Moment moment;
    char utc[INSTANT_TEXT_SIZE] = "";
    const MomentResult result =
        !format ? moment_read(slice_of(written), &moment)
        : time_format_read(&(TimeFormat){format, zone, NUMBERS_POINT, FALSE}, slice_of(written), &moment)
            ? MOMENT_OK
            : MOMENT_MALFORMED;
    if (result == MOMENT_OK)
        instant_format(moment_instant(&moment, zone), utc);
    const char *found = result == MOMENT_OK ? utc : result == MOMENT_AMBIGUOUS ? AMBIGUOUS : MALFORMED;
    if (!g_str_equal(found, expected))
        case_fail("\"%s\" reads as %s, not as %s", written, found, expected);
}

/* The spellings are separated by bars. */
static void expect_all(const char *spellings, const char *expected)
{
    for (char **written = case_own(g_strsplit(spellings, "|", -1), (GDestroyNotify)g_strfreev); *written; written++)
        expect_reading(*written, NULL, NULL, expected);
}

/* Over the days that GLib knows, and over every text that is one character off. */
CASE(the_quick_reading_takes_just_the_stored_spelling)
{
    static const char characters[] = "0123469-:. T/";
    for (Instant day = FIRST_INSTANT; day <= LAST_INSTANT; day += 7 * G_TIME_SPAN_DAY + 1) {
        char stored[INSTANT_TEXT_SIZE];
        Instant read = 0;
        const Slice written = {stored, instant_format(day, stored)};
        expect_that(instant_read_stored(written, &read) && read == day);
    }
    const char *const models[] = {"2000-02-29", "1900-02-28 23:59:59", "0001-12-31 00:00:00.000001"};
    for (size_t model = 0; model < G_N_ELEMENTS(models); model++) {
        for (size_t at = 0; models[model][at]; at++) {
            for (const char *character = characters; *character; character++) {
                char *changed = (char *)text("%s", models[model]), stored[INSTANT_TEXT_SIZE] = "";
                Instant quick = 0, slow = 0;
                changed[at] = *character;
                if (instant_parse(changed, &slow))
                    instant_format(slow, stored);
                const bool is_stored = g_str_has_prefix(stored, changed);
                expect_that(instant_read_stored(slice_of(changed), &quick) == is_stored &&
                            (!is_stored || quick == slow));
            }
        }
    }
}

CASE(a_date_with_one_meaning_is_read)
{
    expect_all("2024-02-03|2024-2-3|2024/02/03|2024.02.03|20240203|03.02.2024|3.2.2024|3. 2. 2024|3 Feb 2024|"
               "03-FEB-2024|3 February 2024|Feb 3, 2024|February 3 2024|03Feb2024|2024-Feb-03",
               THE_DAY);
    expect_all("25/02/2024|02/25/2024|25-02-2024", "2024-02-25 00:00:00");
    expect_all("2/2/2024", "2024-02-02 00:00:00");
}

CASE(a_date_with_two_meanings_is_not_guessed)
{
    expect_all("03/02/2024|3-2-2024|03/02/2024 04:05|25/02/24|03.02.24|3-Feb-24", AMBIGUOUS);
}

CASE(what_is_no_date_is_refused)
{
    expect_all("|2023-02-29|1900-02-29|2024-13-01|2024-00-10|2024-01-00|0000-00-00|2024-02|45325|02.25.2024|"
               "3 Foo 2024|2024-02-030|2024-02-03x|12024-02-03|2024-02-03T",
               MALFORMED);
}

CASE(times_and_offsets_have_many_spellings)
{
    expect_all("2024-02-03 16:05|2024-02-03T16:05:00Z|20240203T160500|Feb 3, 2024, 4:05\u202fPM|"
               "2024-02-03 16:05:00.000 UTC|2024-02-03 17:05+01|2024-02-03T21:35:00+0530|2024-02-03 11:05 -05:00|"
               "2024-02-04 01:05 GMT+9",
               "2024-02-03 16:05:00");
    expect_all("2024-02-03 12:00 AM", THE_DAY);
    expect_all("2024-02-03 12:00 pm", "2024-02-03 12:00:00");
    expect_all("2024-02-03 04:05:06.1234569|2024-02-03 04:05:06,123456", "2024-02-03 04:05:06.123456");
    expect_all("2024-02-03 24:00|2024-02-03 04:60|2024-02-03 13:00 PM|2024-02-03 04|2024-02-03 04:05 CET|"
               "2024-02-03 04:05+25|2024-02-03 04:05+",
               MALFORMED);
}

CASE(a_format_is_followed_exactly)
{
    expect_reading("03/02/2024", "%d/%m/%Y", NULL, THE_DAY);
    expect_reading("2/3/24", "%m/%d/%y", NULL, THE_DAY);
    expect_reading("2024-034", "%Y-%j", NULL, THE_DAY);
    expect_reading("1706918400", "%s", "Asia/Tokyo", THE_DAY);
    expect_reading("3.2.2024 1:00:00.5 +0100", "%d.%m.%Y %T.%f %z", "Asia/Tokyo", THE_DAY ".500000");
    expect_reading("03/02/24", "%d/%m/%Y", NULL, MALFORMED);
    expect_reading("30/02/2024", "%d/%m/%Y", NULL, MALFORMED);
    expect_reading("03/02/2024 04:05", "%d/%m/%Y", NULL, MALFORMED);
    expect_reading("2024-02-03", "%d/%m/%Y", NULL, MALFORMED);
}

CASE(a_zone_settles_repeated_and_skipped_times)
{
    expect_reading("2024-10-27 02:30", NULL, "Europe/Oslo", "2024-10-27 00:30:00");
    expect_reading("2024-10-27 03:00", NULL, "Europe/Oslo", "2024-10-27 02:00:00");
    expect_reading("2024-03-31 02:30", NULL, "Europe/Oslo", "2024-03-31 01:30:00");
    expect_reading("2024-03-31 03:00", NULL, "Europe/Oslo", "2024-03-31 01:00:00");
    expect_reading("2024-11-03 01:30", NULL, "America/New_York", "2024-11-03 05:30:00");
    expect_reading("2024-04-07 01:45", NULL, "Australia/Lord_Howe", "2024-04-06 14:45:00");
    expect_reading("2011-12-30 12:00", NULL, "Pacific/Apia", "2011-12-30 22:00:00");
    expect_reading("2024-07-01 12:00Z", NULL, "Europe/Oslo", "2024-07-01 12:00:00");
}

CASE(any_instant_is_spelled_as_glib_spells_it_and_reads_back)
{
    enum { SEED = 5, TRIALS = 20000 };
    GRand *random = case_own(g_rand_new_with_seed(SEED), (GDestroyNotify)g_rand_free);
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
    for (int trial = 0; trial < TRIALS; trial++) {
        const Instant instant = (Instant)g_rand_double_range(random, FIRST_INSTANT, (double)LAST_INSTANT) | 1;
        g_autoptr(GDateTime) time = g_date_time_add(epoch, instant);
        g_autofree char *expected = g_date_time_format(time, "-%m-%d %T.%f");
        char spelled[INSTANT_TEXT_SIZE];
        Instant read = 0;
        instant_format(instant, spelled);
        expect_that(g_str_equal(spelled, text("%04d%s", g_date_time_get_year(time), expected)));
        expect_that(instant_parse(spelled, &read) && read == instant);
    }
}

CASE(instants_end_with_the_years_1_and_9999)
{
    Instant instant = 0;
    expect_that(instant_parse("0001-01-01", &instant) && instant == FIRST_INSTANT);
    expect_that(instant_parse("9999-12-31 23:59:59.999999", &instant) && instant == LAST_INSTANT);
    expect_that(!instant_parse("0001-01-01 00:00+01:00", &instant));
    expect_that(!instant_parse("9999-12-31 23:30-01:00", &instant));
    expect_that(instant_midnight(-1) == -G_TIME_SPAN_DAY);
}

CASE(a_duration_is_a_whole_number_of_a_fixed_unit)
{
    static const char *const refused[] = {"", "hour", "15", "1.5 hours", "-1 day", "1 month", "99999999999999 weeks"};
    GTimeSpan span = 0;
    expect_that(duration_parse("15 minutes", &span) && span == 15 * G_TIME_SPAN_MINUTE);
    expect_that(duration_parse("1Hour", &span) && span == G_TIME_SPAN_HOUR);
    expect_that(duration_parse("2 weeks", &span) && span == 14 * G_TIME_SPAN_DAY);
    expect_that(duration_parse("0 seconds", &span) && span == 0);
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        if (duration_parse(refused[i], &span))
            case_fail("\"%s\" is read as a duration", refused[i]);
}

CASE(a_format_is_applied_whole_or_the_text_is_refused)
{
    static const char *const readings[][3] = {{"2024115", "%Y%m%d", MALFORMED},
                                              {"20240203 130", "%Y%m%d %H%M", MALFORMED},
                                              {"3/2/2024 4:30 PM", "%d/%m/%Y %H:%M %p", "2024-02-03 15:30:00"},
                                              {"3/2/2024 12:30 am", "%-d/%-m/%Y %I:%M %p", "2024-02-02 23:30:00"},
                                              {"3/2/2024 16:30 AM", "%d/%m/%Y %R %p", MALFORMED},
                                              {"2024-02-03T00:00:00Z", "%FT%TZ", THE_DAY},
                                              {"2024-02-03 02:00+02:00", "%F %H:%M+02:00", THE_DAY},
                                              {"2024-02-03 00:00 GMT", "%F %R %Z", THE_DAY},
                                              {"2024-02-03 09:00 Asia/Tokyo", "%F %R %Z", THE_DAY},
                                              {"2024-10-27 02:30 CET", "%F %R %Z", "2024-10-27 01:30:00"},
                                              {"2024-10-27 02:30 CEST", "%F %R %Z", "2024-10-27 00:30:00"},
                                              {"2024-02-03 00:00 EST", "%F %R %Z", MALFORMED},
                                              {"Fri 3 Feb 2024", "%a %e %b %Y", MALFORMED},
                                              {"Saturday 3 feb 24", "%A %e %B %y", "2024-02-02 23:00:00"},
                                              {"2024-10", "%Y-%W", "2024-03-03 23:00:00"},
                                              {"2021-W01-7", "%G-W%V-%u", "2021-01-09 23:00:00"},
                                              {"2021-W53", "%G-W%V", MALFORMED},
                                              {"2023366", "%Y%j", MALFORMED},
                                              {"1706918400.5", "epoch-s", "2024-02-03 00:00:00.500000"},
                                              {"1706918400000000999", "epoch-ns", THE_DAY},
                                              {"1706918400000", "epoch-s", MALFORMED},
                                              {"19756", "epoch-days", "2024-02-02 23:00:00"},
                                              {"45325.0416666667", "excel", THE_DAY},
                                              {"60", "excel", MALFORMED}};
    for (size_t i = 0; i < G_N_ELEMENTS(readings); i++)
        expect_reading(readings[i][0], readings[i][1], "Europe/Oslo", readings[i][2]);
}

CASE(a_format_that_cannot_mean_what_it_says_is_told_why)
{
    static const char *const faults[][2] = {{"%Y-%M-%d", "no month"},
                                            {"%F %H:%m", "the minute is %M"},
                                            {"%F %I:%M", "%p"},
                                            {"%d/%m", "no year"},
                                            {"%Y-W%V", "%G"},
                                            {"%F %Q", "%Q"},
                                            {"%Y-%m %H", "no day"},
                                            {"%s %H", "%s"},
                                            {"%Y-%m", ""},
                                            {"%Y:%m:%d %T", ""},
                                            {"100%% %c", ""},
                                            {"excel", ""}};
    Pool *pool = case_own(pool_new(), (GDestroyNotify)pool_free);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        const char *fault = time_format_fault(pool, &(TimeFormat){.pattern = faults[i][0]});
        if (*faults[i][1] ? !fault || !strstr(fault, faults[i][1]) : fault != NULL)
            case_fail("%s: %s", faults[i][0], fault ? fault : "no fault");
    }
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
