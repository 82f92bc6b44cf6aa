/* A chain: trades are of accounts, which are of the customers of star.h. */
#ifndef TESTS_SUPPORT_ACCOUNTS_H
#define TESTS_SUPPORT_ACCOUNTS_H

#include "tests/support/feed.h"

/* Each takes further attributes and further children, and fills one line of the job. */
#define ACCOUNT(attributes, children)                                                                                  \
    "<dimension name='Account' scd='2' " attributes "><files path='accounts.csv'/><key name='no'/>"                    \
    "<column name='kind'/>" children "</dimension>\n"
#define TRADE(attributes, children)                                                                                    \
    "<fact name='Trade' at='traded' " attributes "><files path='trades*.csv'/><key name='n' type='integer'/>"          \
    "<column name='traded' type='timestamp'/><lookup name='AccountKey' dimension='Account' from='no'/>" children       \
    "</fact>\n"
#define OWNER "<lookup name='CustomerKey' dimension='Customer' from='id'/>"
#define TRADER "<lookup name='CustomerKey' through='AccountKey.CustomerKey'/>"

#define OWNERS "SELECT no, kind, city, a.StartDate, a.EndDate FROM Account a LEFT JOIN Customer c USING (CustomerKey)"
#define TRADERS "SELECT n, city FROM Trade JOIN Customer USING (CustomerKey)"

#endif
