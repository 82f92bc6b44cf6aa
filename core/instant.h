/* Points in time: calendar arithmetic, zones and the stored spelling. */
#ifndef CORE_INSTANT_H
#define CORE_INSTANT_H

#include "core/text.h"

/* Microseconds since 1970-01-01 00:00:00. */
typedef gint64 Instant;

#define NO_INSTANT G_MININT64
#define FIRST_INSTANT (-62135596800 * G_TIME_SPAN_SECOND)    /* 0001-01-01 */
#define LAST_INSTANT (253402300800 * G_TIME_SPAN_SECOND - 1) /* the end of 9999 */

/* From which an end means "never". It is a day early, as any time zone may have moved it. */
#define YEAR_9999 (LAST_INSTANT + 1 - 366 * G_TIME_SPAN_DAY)

enum { DATE_LENGTH = 10, SECONDS_LENGTH = 19, INSTANT_TEXT_SIZE = 27 };

/* The date must be valid. */
Instant instant_of_day(int year, int month, int day);
Instant instant_midnight(Instant instant);
/* Drops the fraction in a day's last second, which is how some databases say "all day". */
Instant instant_as_inclusive_end(Instant instant);
GDate instant_date(Instant instant);

/* Writes `YYYY-MM-DD HH:MM:SS`, then `.ffffff` unless zero. Returns the length. */
size_t instant_format(Instant instant, char text[INSTANT_TEXT_SIZE]);
/* Reads just that spelling, or a date alone, and quickly. */
gboolean instant_read_stored(Slice text, Instant *instant);
const char *instant_text(Pool *pool, Instant instant);

/* A repeated wall-clock time gives the earlier instant; a skipped one uses the offset from before the change.
 * A NULL zone is UTC. */
Instant instant_from_local(Instant local, GTimeZone *zone);
Instant instant_to_local(Instant instant, GTimeZone *zone);

/* The midnight of that zone at or before it. */
Instant instant_local_midnight(Instant instant, GTimeZone *zone);
/* The earliest time that the wall clock shows from this instant on, as it may yet be put back. */
Instant instant_earliest_local(Instant instant, GTimeZone *zone);

/* Reads `15 minutes`, `1 day` and so on. */
gboolean duration_parse(const char *text, GTimeSpan *span);

#endif
