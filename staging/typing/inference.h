/* The types of columns for which the job states none. */
#ifndef STAGING_TYPING_INFERENCE_H
#define STAGING_TYPING_INFERENCE_H

#include "core/reader.h"

/* What the values seen so far could be. Start with all zeros. */
typedef struct {
    unsigned ruled_out; /* a bit for each TypeKind */
    gboolean has_values;
    int whole_digits, fraction_digits, significant_digits;
} Inference;

/* Whether a field was written as a number or as a string, where its format tells the two apart. */
typedef enum { SYNTAX_NONE, SYNTAX_NUMBER, SYNTAX_STRING } Syntax;
Syntax field_syntax(const Reader *reader, guint position);

void inference_see(Inference *inference, Slice text, NumberStyle numbers, Syntax syntax);
/* `is_exact` says that fractions are decimals rather than floats. `decimal_digits` is as in a Spelling. */
Type inference_type(const Inference *inference, gboolean is_exact, int decimal_digits);
/* Whether a column may as well keep its stored type: there is no value, or it is a wider type of number. */
gboolean inference_keeps(const Inference *inference, Type inferred, Type stored);

/* Whether a value that reads without rounding is as exact as the spelling asks. */
gboolean inference_admits(const Spelling *spelling, Slice text, Syntax syntax);

#endif
