/* Numbers as people write them. */
#ifndef CORE_NUMBER_H
#define CORE_NUMBER_H

#include "core/text.h"
#include "core/type.h"

enum { DECIMAL_TEXT_SIZE = MAX_DECIMAL_PRECISION + 4 };

typedef enum {
    NUMBERS_PLAIN,    /* 1234.5 */
    NUMBERS_POINT,    /* also 1,234.5 */
    NUMBERS_COMMA,    /* 1234,5 and 1.234,5 */
    NUMBERS_GROUPED,  /* as POINT, but not 1,234, whose comma may be the decimal mark */
    NUMBERS_DOUBTFUL, /* as POINT, but not 1,234 or 1.234, whose mark may be either */
} NumberStyle;

typedef enum { NUMBER_OK, NUMBER_ROUNDED, NUMBER_MALFORMED, NUMBER_TOO_LARGE } NumberResult;

typedef struct {
    char text[DECIMAL_TEXT_SIZE]; /* with exactly the type's fraction digits */
    size_t length;
    int significant_digits;
    double nearest;
} Decimal;

/* Reads a whole number. A fraction of zeros is allowed; an exponent, which hides lost digits, is not. */
NumberResult number_read_integer(Slice text, NumberStyle style, gint64 *integer);
/* Rounds extra fraction digits half away from zero. */
NumberResult number_read_decimal(Slice text, NumberStyle style, Type type, Decimal *decimal);
NumberResult number_read_float(Slice text, NumberStyle style, double *real);
typedef struct {
    int whole, significant; /* digits before the point; from the first to the last that is not zero */
    gboolean fits_float;    /* the nearest float reads back as the same number */
} NumberSize;

/* FALSE if the text is no number. */
gboolean number_measure(Slice text, NumberStyle style, NumberSize *size);
/* The shortest text that reads back as the same number, ending in a NUL somewhere in `space`. */
Slice number_float_text(double real, char space[G_ASCII_DTOSTR_BUF_SIZE]);
/* The same with just this many places, somewhere in `text`; NULL if it needs more, or is far from 1. */
Slice number_format_scaled(double real, int scale, char text[G_ASCII_DTOSTR_BUF_SIZE]);
/* Rounded to 15 digits, which takes away what binary arithmetic has added to a decimal result. */
double number_without_noise(double real);

#endif
