/* Amounts as accountants write them: (12.50), 12.50- and $12.50. */
#ifndef CORE_AMOUNT_H
#define CORE_AMOUNT_H

#include "core/text.h"

enum { AMOUNT_SIZE = 128 };

/* The number without `currency`, which may be NULL, and with its sign in front; written into `space`. A text that is
 * no such amount is given back as it is. */
Slice amount_unwrap(Slice text, const char *currency, char space[AMOUNT_SIZE]);
/* What stands in the place of a currency, such as $ or EUR, or no text. */
Slice amount_currency(Slice text);

#endif
