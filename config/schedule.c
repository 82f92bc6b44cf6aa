/* Reads <schedule>. Only periods that cron can keep evenly are taken. */
#include "config/build.h"

enum { DAYS_PER_WEEK = 7 };

static gboolean is_even(GTimeSpan every)
{
    if (every < G_TIME_SPAN_HOUR)
        return every % G_TIME_SPAN_MINUTE == 0 && G_TIME_SPAN_HOUR % every == 0;
    return every == DAYS_PER_WEEK * G_TIME_SPAN_DAY || (every % G_TIME_SPAN_HOUR == 0 && G_TIME_SPAN_DAY % every == 0);
}

void schedule_build(const Node *node, Schedule *schedule)
{
    static const char *const days[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                       "Friday", "Saturday", "Sunday",    NULL};
    const char *at = node_get_or(node, "at", "00:00");
    const guint problems = node->findings->problems->len;
    if (schedule->every)
        COMPLAIN(node, "a job has one <schedule>; remove this one");
    schedule->every = node_duration(node, "every");
    schedule->weekday = node_choice(node, "on", days, 0) + 1;
    if (node_get(node, "every") && node->findings->problems->len == problems &&
        (!schedule->every || !is_even(schedule->every)))
        COMPLAIN(node,
                 "every=\"%s\" cannot be kept evenly; use minutes that divide an hour, hours that divide a day, \"1 "
                 "day\" or \"1 week\"",
                 node_get(node, "every"));
    if (schedule->every <= G_TIME_SPAN_DAY)
        node_refuse(node, "on", "needs every=\"1 week\"");
    if (!g_regex_match_simple("^([01]?\\d|2[0-3]):[0-5]\\d$", at, 0, 0)) {
        COMPLAIN(node, "at=\"%s\" is not a time of day; write it as 02:00 or 23:30", at);
        return;
    }
    g_auto(GStrv) parts = g_strsplit(at, ":", -1);
    schedule->hour = (int)text_integer(parts[0]);
    schedule->minute = (int)text_integer(parts[1]);
}
