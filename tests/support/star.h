/* The small star that most cases start from: a Customer dimension and a Sales fact, both read from CSV. */
#ifndef TESTS_SUPPORT_STAR_H
#define TESTS_SUPPORT_STAR_H

#include "tests/support/harness.h"

/* Both take further attributes and further children, and fill one line of the job. */
#define CUSTOMER(attributes, children)                                                                                 \
    "<dimension name='Customer' " attributes "><files path='customers.csv'/>"                                          \
    "<key name='id'/><column name='city'/>" children "</dimension>\n"
#define SALES(attributes, children)                                                                                    \
    "<fact name='Sales' at='sold' " attributes "><files path='sales*.csv'/>"                                           \
    "<key name='sale' type='integer'/><column name='sold' type='timestamp'/>"                                          \
    "<lookup name='CustomerKey' dimension='Customer' from='id'/>" children "</fact>\n"

#define SALES_BY_CITY                                                                                                  \
    "<aggregate name='ByCity' from='Sales'><group name='city' from='CustomerKey.city'/>"                               \
    "<measure name='sales' function='count'/></aggregate>\n"

#define VERSIONS "SELECT id, city, StartDate, EndDate FROM Customer"
#define SOLD_TO "SELECT s.sale, c.id, c.city FROM Sales s LEFT JOIN Customer c ON c.CustomerKey = s.CustomerKey"

/* Writes customers.csv from rows of id,city. */
void customers(const char *rows);

/* Writes that file and loads the job. */
void snapshot(int day, const char *rows);

/* Writes sales<number>.csv from rows of sale,sold,id. */
void sales(int number, const char *rows);

#endif
