/* The calendar, and lookups of days. */
#include "tests/support/harness.h"

#define JANUARY "<calendar name='Days' from='2024-01-01' to='2024-01-31'/>"

static void write_visits_job(const char *source_attributes)
{
    write_job(text(JANUARY "<fact name='Visits'><files path='visits.csv' %s/><key name='id'/>"
                           "<lookup name='DayKey' dimension='Days' from='seen'/></fact>",
                   source_attributes));
}

CASE(every_column_is_right_around_the_turns_of_the_year)
{
    write_job("<calendar name='Days' from='2020-01-01' to='2024-12-31' fiscal-start='7'/>");
    load(1);
    expect_step("Days", "inserted=1827");
    expect_rows("SELECT DateKey, FullDate, Year, Quarter, Month, MonthName, DayOfMonth, DayOfYear, DayOfWeek, DayName,"
                " IsoYear, IsoWeek, IsWeekend, FiscalYear, FiscalQuarter FROM Days"
                " WHERE DateKey IN (20200229, 20210103, 20230630, 20230701, 20241230)",
                "20200229|2020-02-29|2020|1| 2|February|29| 60|6|Saturday|2020| 9|1|2020|3\n"
                "20210103|2021-01-03|2021|1| 1|January | 3|  3|7|Sunday  |2020|53|1|2021|3\n"
                "20230630|2023-06-30|2023|2| 6|June    |30|181|5|Friday  |2023|26|0|2023|4\n"
                "20230701|2023-07-01|2023|3| 7|July    | 1|182|6|Saturday|2023|26|1|2024|1\n"
                "20241230|2024-12-30|2024|4|12|December|30|365|1|Monday  |2025| 1|0|2025|2\n");
    verify();
}

CASE(the_fiscal_year_is_the_calendar_year_by_default)
{
    write_job("<calendar name='Days' from='2023-12-31' to='2024-01-01'/>");
    load(1);
    expect_rows("SELECT DateKey, FiscalYear, FiscalQuarter FROM Days", "20231231 | 2023 | 4\n"
                                                                       "20240101 | 2024 | 1\n");
}

CASE(a_rerun_adds_only_the_days_of_a_wider_range)
{
    write_job(JANUARY);
    load(1);
    load(2);
    expect_step("Days", "inserted=0 updated=0");
    write_job("<calendar name='Days' from='2023-12-30' to='2024-02-01'/>");
    load(3);
    expect_step("Days", "inserted=3 updated=0");
}

CASE(a_lookup_adds_a_day_outside_the_range)
{
    write_visits_job("");
    write_file("visits.csv", "id,seen\n1,2024-01-05\n2,1969-07-20 20:17:00\n3,\n");
    load(1);
    load(2);
    expect_rows("SELECT id, DayKey, DayName FROM Visits JOIN Days ON DateKey = DayKey", "1 | 20240105 | Friday\n"
                                                                                        "2 | 19690720 | Sunday\n"
                                                                                        "3 | -1       | NULL\n");
    expect_rows("SELECT count(*) FROM Days", "33");
    verify();
}

CASE(the_day_of_a_timestamp_is_its_day_at_the_source)
{
    write_visits_job("timezone='Asia/Tokyo'");
    write_file("visits.csv", "id,seen\n1,2024-01-05 00:30:00\n2,2024-01-05T20:00:00Z\n3,2024-01-05\n");
    load(1);
    expect_rows("SELECT id, DayKey FROM Visits", "1 | 20240105\n"
                                                 "2 | 20240106\n"
                                                 "3 | 20240105\n");
}

CASE(the_day_is_local_even_when_the_column_is_stored_in_utc)
{
    write_job(JANUARY "<fact name='Visits'><files path='visits.csv' timezone='Asia/Tokyo'/><key name='id'/>"
                      "<column name='seen' type='timestamp'/>"
                      "<lookup name='DayKey' dimension='Days' from='seen'/></fact>");
    write_file("visits.csv", "id,seen\n1,2024-01-05 00:30:00\n");
    load(1);
    expect_rows("SELECT seen, DayKey FROM Visits", "2024-01-04 15:30:00 | 20240105");
    verify();
}

CASE(a_value_that_is_no_day_is_a_bad_row)
{
    write_visits_job("");
    write_file("visits.csv", "id,seen\n1,someday\n");
    load_fails(1, "visits.csv:2 | someday");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
