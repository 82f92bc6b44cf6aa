#include "dims/members/calendar.h"

#include "core/moment.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/schema.h"

enum { MONTHS = 12, MONTHS_PER_QUARTER = 3 };

static const char *const MONTH_NAMES[] = {"January", "February", "March",     "April",   "May",      "June",
                                          "July",    "August",   "September", "October", "November", "December"};
static const char *const DAY_NAMES[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};

static void add_day(const Sql *sql, Spool *days, const Table *calendar, Instant midnight)
{
    const GDate date = instant_date(midnight);
    const int year = g_date_get_year(&date), month = (int)g_date_get_month(&date), day = g_date_get_day(&date);
    const int weekday = (int)g_date_get_weekday(&date), week = (int)g_date_get_iso8601_week_of_year(&date);
    const int iso_year = year + (month == MONTHS && week == 1) - (month == 1 && week > MONTHS);
    const int fiscal_month = (month - calendar->fiscal_start + MONTHS) % MONTHS;
    char text[INSTANT_TEXT_SIZE];
    instant_format(midnight, text);
    const Value row[] = {value_of_integer(year * 10000 + month * 100 + day),
                         value_of_slice((Slice){text, DATE_LENGTH}),
                         value_of_integer(year),
                         value_of_integer((month - 1) / MONTHS_PER_QUARTER + 1),
                         value_of_integer(month),
                         value_of_text(MONTH_NAMES[month - 1]),
                         value_of_integer(day),
                         value_of_integer(g_date_get_day_of_year(&date)),
                         value_of_integer(weekday),
                         value_of_text(DAY_NAMES[weekday - 1]),
                         value_of_integer(iso_year),
                         value_of_integer(week),
                         value_of_integer(weekday >= G_DATE_SATURDAY),
                         value_of_integer(year + (calendar->fiscal_start > 1 && month >= calendar->fiscal_start)),
                         value_of_integer(fiscal_month / MONTHS_PER_QUARTER + 1)};
    if (sql_ok(sql))
        spool_add(days, row, sql->error);
}

static void add_listed_days(const Sql *sql, Spool *days, const Table *calendar, const GPtrArray *rows)
{
    Instant midnight;
    FOR_EACH (SqlRow, row, rows)
        if (instant_parse(row[0], &midnight))
            add_day(sql, days, calendar, midnight);
}

static Counts merge_days(const Load *load, Table *calendar, Spool *days)
{
    Sql *sql = sql_scope(load->sql);
    sql_make_from_spool(sql, "days", calendar->columns, days);
    return rows_merge(sql, load->catalog, calendar, sql_text(sql, "{days}"), NULL);
}

void calendar_add_days(Load *load, Table *calendar, const GPtrArray *days)
{
    Spool *spool = spool_new(load->sql->pool, calendar->columns->len);
    add_listed_days(load->sql, spool, calendar, days);
    merge_days(load, calendar, spool);
}

void calendar_load(Load *load)
{
    const Step *step = load->step;
    Table *calendar = catalog_declare(load->sql, load->catalog, step->table);
    if (!calendar)
        return;
    Sql *sql = sql_about(load->sql, calendar);
    const Instant first = instant_midnight(step->first_day), last = instant_midnight(step->last_day);
    sql_set_verbatim(
        sql, "first",
        sql_literal(sql, TYPE(TYPE_DATE), pool_printf(sql->pool, "%.10s", instant_text(sql->pool, first))));
    sql_set_verbatim(sql, "last",
                     sql_literal(sql, TYPE(TYPE_DATE), pool_printf(sql->pool, "%.10s", instant_text(sql->pool, last))));
    const gboolean is_edited = calendar->fiscal_start != step->table->fiscal_start;
    if (!is_edited && sql_integer(sql, "SELECT count(*) FROM {table} WHERE {keys} BETWEEN {first} AND {last}") ==
                          (last - first) / G_TIME_SPAN_DAY + 1)
        return;
    calendar->fiscal_start = step->table->fiscal_start;
    Spool *days = spool_new(sql->pool, calendar->columns->len);
    for (Instant day = first; day <= last; day += G_TIME_SPAN_DAY)
        add_day(sql, days, calendar, day);
    if (is_edited)
        add_listed_days(sql, days, calendar,
                        sql_rows(sql, "SELECT {keys} FROM {table} WHERE {keys} NOT BETWEEN {first} AND {last}"));
    counts_add(&load->counts, merge_days(load, calendar, days));
}
