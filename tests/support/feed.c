#include "tests/support/feed.h"

enum { AFTER_ALL_EVENTS = 20 };

void events_with(int number, const char *more, const char *rows)
{
    write_file(text("events%02d.csv", number), text("id,city,stamp,op%s\n%s", more, rows));
}

void events(int number, const char *rows)
{
    events_with(number, "", rows);
}

void deliver_with(int number, const char *more, const char *rows)
{
    events_with(number, more, rows);
    load(AFTER_ALL_EVENTS + number);
    verify();
}

void deliver(int number, const char *rows)
{
    deliver_with(number, "", rows);
}

void remake_under_a_removed_lookup(void)
{
    const char *with = CUSTOMER("scd='1'", "") SALES("", "");
    sales(1, "1,2024-01-01,bob\n");
    write_job(with);
    snapshot(1, "bob,York\n");
    write_job(CUSTOMER("scd='1'",
                       "") "<fact name='Sales'><files path='sales*.csv'/><key name='sale' type='integer'/></fact>");
    load(2);
    starload(0, "drop job.xml Customer --force");
    snapshot(3, "ann,Leeds\nbob,York\n");
    write_job(with);
}
