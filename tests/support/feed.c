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
