/* The stored form of an event's `order`, which is part of its key. */
#ifndef CORE_ORDER_H
#define CORE_ORDER_H

#include "core/text.h"

/* That of an event which stands for a row loaded from snapshots. It comes before all others of its instant. */
#define SEEDED_ORDER "-"
/* That of the delete of a key that <present> lacks. It comes after all others of its instant. */
#define LAST_ORDER "4"

/* Appends text whose bytes sort NULL first, then numbers and PostgreSQL's log positions by value, then other text.
 * A comma before three digits starts a fraction only with `has_decimal_commas`. */
void order_append(GString *out, Slice text, gboolean has_decimal_commas);
/* The present form of an order that format 1 stored, where all but integers were text. */
char *order_renew(const char *stored);

#endif
