/* Typed values, and reading them from text. */
#ifndef CORE_VALUE_H
#define CORE_VALUE_H

#include "core/number.h"
#include "core/text_form.h"

#include <string.h>

typedef enum {
    VALUE_NULL,
    VALUE_INTEGER, /* booleans too */
    VALUE_REAL,
    VALUE_DECIMAL, /* has both its exact text and the nearest real */
    VALUE_TEXT,    /* dates and timestamps too, in their stored spelling */
} ValueKind;

typedef struct {
    const char *text; /* not NUL-terminated, and not owned */
    union {
        gint64 integer;
        double real;
    };
    guint32 length;
    ValueKind kind;
} Value;

#define NULL_VALUE ((Value){.kind = VALUE_NULL})

static inline Value value_of_integer(gint64 integer)
{
    return (Value){.kind = VALUE_INTEGER, .integer = integer};
}

static inline Value value_of_slice(Slice slice)
{
    return (Value){.kind = slice.text ? VALUE_TEXT : VALUE_NULL, .text = slice.text, .length = (guint32)slice.length};
}

static inline Value value_of_text(const char *text)
{
    return value_of_slice(slice_of(text));
}

/* Orders two values of one type: NULL first, text by bytes. */
static inline int value_compare(const Value *a, const Value *b)
{
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->kind == VALUE_NULL)
        return 0;
    if (a->kind == VALUE_INTEGER)
        return (a->integer > b->integer) - (a->integer < b->integer);
    if (a->kind != VALUE_TEXT && a->real != b->real)
        return a->real < b->real ? -1 : 1;
    const int order = a->kind == VALUE_REAL ? 0 : memcmp(a->text, b->text, MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

/* `latest` starts empty, and becomes the text of this date or timestamp if that is later. */
static inline void value_raise_time(const Value *time, char *latest)
{
    if (time->kind == VALUE_TEXT && memcmp(time->text, latest, time->length) > 0)
        *(char *)mempcpy(latest, time->text, time->length) = '\0';
}

/* Room for the text of any value that is not simply the source's own. */
typedef union {
    Decimal decimal;
    char text[DECIMAL_TEXT_SIZE];
} ValueSpace;

/* The value as every warehouse reads it back. */
Slice value_text(const Value *value, ValueSpace *space);

/* A server's text for a value of this kind, in the stored spelling. What cannot be read is left as it is. */
Slice value_respell(TypeKind kind, Slice text, ValueSpace *space);

/* How closely values must fit a type that the job does not state. */
typedef enum {
    EXACT_NO,
    EXACT_VALUE, /* nothing may be lost: no digit, and no leading zero */
    EXACT_FORM,  /* and the type must be one that the value could have been inferred to have */
} Exactness;

/* How a source spells the values of one column. */
typedef struct {
    Type type;
    const char *format; /* of a time, or NULL */
    GTimeZone *zone;    /* of times without an offset; NULL is UTC */
    GTimeSpan lag;      /* is added to an inclusive end, by the source's own clock */
    NumberStyle numbers;
    gboolean trim;
    gboolean is_utc;    /* times without an offset are in UTC, whatever `zone` is */
    gboolean any_time;  /* a date is the day, in `zone`, of any timestamp */
    int decimal_digits; /* significant digits that the warehouse keeps, or 0 for all */
    Exactness exactness;
    const char *currency;

    /* These are for the caller of value_read(), which has the room for them. */
    TextForm form;
    const GPtrArray *null_values; /* of texts; may be NULL */
} Spelling;

typedef enum {
    READ_OK,
    READ_ROUNDED,
    READ_MALFORMED, /* this and the rest are faults */
    READ_TOO_LARGE,
    READ_TOO_PRECISE,
    READ_AMBIGUOUS,
    READ_NOT_MIDNIGHT,
} ReadResult;

/* The value points into `text` or `space`. Blank text is NULL in every type but text. */
ReadResult value_read(const Spelling *spelling, Slice text, ValueSpace *space, Value *value);
/* Says why `text` could not be read, and what to do. */
const char *value_explain(Pool *pool, const Spelling *spelling, Slice text, ReadResult fault);

#endif
