/* Dates and times as people write them. */
#ifndef CORE_MOMENT_H
#define CORE_MOMENT_H

#include "core/instant.h"

typedef struct {
    Instant written; /* the wall-clock time, before any offset */
    GTimeSpan offset;
    gboolean has_time, has_offset;
} Moment;

typedef enum { MOMENT_OK, MOMENT_MALFORMED, MOMENT_AMBIGUOUS } MomentResult;

/* Reads any spelling that can mean only one thing. */
MomentResult moment_read(Slice text, Moment *moment);
/* Takes Z, UTC, +02:00 or the like off the start of `text`. */
gboolean moment_read_offset(Slice *text, Moment *moment);
/* Passes over the digits after a second's point. */
GTimeSpan moment_read_fraction(const char **at, const char *end);
/* The instant in UTC. `zone`, which may be NULL, is for a moment without an offset. */
Instant moment_instant(const Moment *moment, GTimeZone *zone);
/* Reads a time from the command line, a job file or the warehouse: UTC unless it carries an offset. */
gboolean instant_parse(const char *text, Instant *instant);

#endif
