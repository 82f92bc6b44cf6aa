/* Times in a stated format: one of strptime's patterns, or a count such as epoch-ms. */
#ifndef CORE_TIME_FORMAT_H
#define CORE_TIME_FORMAT_H

#include "core/moment.h"
#include "core/number.h"

typedef struct {
    const char *pattern;
    GTimeZone *zone; /* whose abbreviations %Z knows; may be NULL */
    NumberStyle numbers;
    gboolean is_of_names; /* of files, which may hold a range: the last of each part counts */
} TimeFormat;

/* Why the format cannot mean what it says, and what to write; or NULL. */
const char *time_format_fault(Pool *pool, const TimeFormat *format);
/* FALSE unless every part of the text fits, and agrees with the others. */
gboolean time_format_read(const TimeFormat *format, Slice text, Moment *moment);

/* ---- time_count.c */

/* Day 0 of spreadsheets, as they count from March 1900 on. */
#define EXCEL_EPOCH (-25569 * G_TIME_SPAN_DAY)

/* The midnight of Excel's day with this number, or NO_INSTANT. */
Instant time_excel_day(gint64 number);
gboolean time_format_is_count(const char *pattern);
gboolean time_count_read(const TimeFormat *format, Slice text, Moment *moment);

#endif
