/* The small star of star.h, with its dimension read from change events. */
#ifndef TESTS_SUPPORT_FEED_H
#define TESTS_SUPPORT_FEED_H

#include "tests/support/star.h"

/* Takes the attributes of the dimension, further ones of <changes>, and further children. It fills one line. */
#define CUSTOMER_FEED(attributes, changes, children)                                                                   \
    "<dimension name='Customer' " attributes "><files path='events*.csv'/>"                                            \
    "<changes at='stamp' op='op' delete='D' " changes "/><key name='id'/><column name='city'/>" children               \
    "</dimension>\n"

#define KEYED_VERSIONS "SELECT CustomerKey, id, city, StartDate, EndDate FROM Customer"

/* Writes events<number>.csv from rows of id,city,stamp,op and then the fields named in `more`, such as ",seq". */
void events_with(int number, const char *more, const char *rows);
void events(int number, const char *rows);

/* Each writes that file, loads the job on day 20 + number, and verifies the warehouse. */
void deliver_with(int number, const char *more, const char *rows);
void deliver(int number, const char *rows);

/* Over three nights, Sales loses its lookup and Customer is dropped and made anew. Then the job has the lookup again.
 */
void remake_under_a_removed_lookup(void);

#endif
