#include "warehouse/sql/days.h"

#include "core/moment.h"

/* Outside these years the nearest offset stands in. */
enum { FIRST_YEAR = 1850, LAST_YEAR = 2200, DAYS_OF_MARGIN = 2 };

/* Days of 24 hours that have one offset, or a single day of another length. */
typedef struct {
    Instant day;      /* the first one's midnight, by the wall clock */
    Instant midnight; /* and in UTC */
    gboolean is_regular;
} Period;

static const Column TIME = {.name = "time", .type = {.kind = TYPE_TIMESTAMP}};

gboolean days_are_local(const Table *dimension)
{
    return dimension->day_zone && !g_str_equal(dimension->day_zone, "UTC");
}

static GTimeZone *zone_of(const Sql *sql, const Table *dimension)
{
    if (!days_are_local(dimension))
        return NULL;
    GTimeZone *zone = g_time_zone_new_identifier(dimension->day_zone);
    if (!zone)
        sql_fail(sql, "%s has the days of %s, which this machine does not know; install tzdata", dimension->name,
                 dimension->day_zone);
    return pool_own(sql->pool, zone, (GDestroyNotify)g_time_zone_unref);
}

Instant days_cut(const Sql *sql, const Table *dimension, Instant time)
{
    return dimension->day_zone ? instant_local_midnight(time, zone_of(sql, dimension)) : time;
}

static Instant day_near(const char *text)
{
    Instant time = 0;
    if (text)
        instant_parse(text, &time);
    return instant_midnight(CLAMP(time, instant_of_day(FIRST_YEAR, 1, 1), instant_of_day(LAST_YEAR, 1, 1)));
}

/* The latest comes first. */
static GPtrArray *find_periods(const Sql *outer, const Table *dimension, const char *span)
{
    Sql *sql = sql_scope(outer);
    GTimeZone *zone = zone_of(sql, dimension);
    GPtrArray *periods = pool_array(sql->pool);
    sql_set_verbatim(sql, "span", span);
    const GPtrArray *rows = zone ? sql_rows(sql, "{span}") : pool_array(sql->pool);
    SqlRow *ends = rows->len > 0 ? rows->pdata[0] : (SqlRow[]){NULL, NULL};
    const Instant last = day_near(ends[1]) + DAYS_OF_MARGIN * G_TIME_SPAN_DAY;
    const Period *latest = NULL;
    for (Instant day = day_near(ends[0] ? ends[0] : ends[1]) - DAYS_OF_MARGIN * G_TIME_SPAN_DAY; day <= last;
         day += G_TIME_SPAN_DAY) {
        const Instant midnight = instant_from_local(day, zone);
        const gboolean is_regular = instant_from_local(day + G_TIME_SPAN_DAY, zone) - midnight == G_TIME_SPAN_DAY;
        if (latest && latest->is_regular && is_regular)
            continue;
        Period *period = POOL_NEW(sql->pool, Period, 1);
        *period = (Period){day, midnight, is_regular};
        g_ptr_array_insert(periods, 0, period);
        latest = period;
    }
    return periods;
}

static const char *shifted(const Sql *outer, const char *timestamp, GTimeSpan span)
{
    Sql *sql = sql_scope(outer);
    sql_set_integer(sql, "seconds", span / G_TIME_SPAN_SECOND);
    return span == 0 ? timestamp : sql_text_for(sql, "{shifted}", &TIME, timestamp);
}

static const char *literal(const Sql *sql, Instant time)
{
    return sql_literal(sql, TIME.type, instant_text(sql->pool, time));
}

/* `is_date` says that the time is a midnight by the wall clock. */
static const char *midnight_in(const Sql *sql, const Period *period, const char *time, gboolean is_date)
{
    const GTimeSpan offset = period->day - period->midnight;
    if (!is_date && !period->is_regular)
        return literal(sql, period->midnight);
    return shifted(sql, is_date ? time : sql_text_for(sql, "{day_of}", &TIME, shifted(sql, time, offset)), -offset);
}

static const char *midnight_of(const Sql *sql, const GPtrArray *periods, const char *time, gboolean is_date)
{
    const char *earliest = midnight_in(sql, periods->pdata[periods->len - 1], time, is_date);
    GString *cases = pool_string(sql->pool);
    /* The times that stand for "always" and "never" must not be shifted off the calendar. */
    g_string_printf(cases, "\n  WHEN %s < %s OR %s >= %s THEN %s", time,
                    literal(sql, FIRST_INSTANT + DAYS_OF_MARGIN * G_TIME_SPAN_DAY), time, literal(sql, YEAR_9999),
                    time);
    for (guint i = 0; i + 1 < periods->len; i++) {
        const Period *period = periods->pdata[i];
        g_string_append_printf(cases, "\n  WHEN %s >= %s THEN %s", time,
                               literal(sql, is_date ? period->day : period->midnight),
                               midnight_in(sql, period, time, is_date));
    }
    return pool_printf(sql->pool, "CASE%s\n  WHEN %s IS NOT NULL THEN %s END", cases->str, time, earliest);
}

const char *days_cut_sql(const Sql *sql, const Table *dimension, const char *timestamp, const char *span)
{
    return midnight_of(sql, find_periods(sql, dimension, span), timestamp, FALSE);
}

const char *days_begin_sql(const Sql *sql, const Table *dimension, const char *date, const char *span)
{
    return midnight_of(sql, find_periods(sql, dimension, span), sql_as_timestamp(sql, date, TYPE(TYPE_DATE)), TRUE);
}
