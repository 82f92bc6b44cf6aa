/* The attributes of <changes>, and the sources that events come from. */
#include "tests/support/feed.h"

#define PLAIN CUSTOMER_FEED("scd='2'", "", "")
#define CITIES "SELECT id, city FROM Customer"

CASE(a_tie_names_both_rows_and_the_remedy_and_changes_nothing)
{
    write_job(PLAIN);
    deliver(1, "ann,Leeds,2024-01-01,I\n");
    events_with(2, ",seq", "bob,York,2024-01-02,I,1\nann,Hull,2024-01-05,U,10\nann,Bath,2024-01-05,U,9\n");
    load_fails(22, "events02.csv:3|events02.csv:4|ann|Hull|Bath|order");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | NULL");
    write_job(CUSTOMER_FEED("scd='2'", "order='seq'", ""));
    load(22);
    expect_rows(CITIES, "ann | Leeds\nann | Hull\nbob | York");
}

CASE(a_delete_ties_with_an_upsert_of_nulls)
{
    write_job(PLAIN);
    events(1, "ann,,2024-01-05,U\nann,,2024-01-05,D\n");
    load_fails(21, "events01.csv:2|events01.csv:3|order");
}

CASE(rows_that_mean_the_same_are_no_tie)
{
    write_job(PLAIN);
    deliver(1, "ann,Leeds,2024-01-01,I\nann,Leeds,2024-01-01,U\nann,Leeds,2024-01-05,D\nann,,2024-01-05,d\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-05");
}

CASE(a_later_file_corrects_an_event_within_one_run)
{
    write_job(PLAIN);
    events(1, "ann,Leeds,2024-01-01,I\n");
    deliver(2, "ann,Hull,2024-01-01,I\n");
    expect_rows(VERSIONS, "ann | Hull | 2024-01-01 | NULL");
}

CASE(order_is_null_then_numbers_by_value_then_text_by_bytes)
{
    const char *const rising[] = {"",
                                  "-10.5",
                                  "-10",
                                  "-9.75",
                                  "-9.7",
                                  "-9",
                                  "-0.5",
                                  "0",
                                  "5e-7",
                                  "1e-05",
                                  ".001",
                                  "1.5",
                                  "1.55",
                                  "9",
                                  "9.5",
                                  "10",
                                  "0/9A",
                                  "0/10b",
                                  "1/0",
                                  "9.5E9",
                                  "1.25E10",
                                  "A/0",
                                  "99999999999999999999",
                                  "1e+21",
                                  "1.2.3",
                                  "12E3",
                                  "B",
                                  "a",
                                  "aa",
                                  "é"};
    const char *earlier = "", *later = "", *expected = "";
    for (size_t i = 1; i < G_N_ELEMENTS(rising); i++) {
        earlier = text("%sm%zu,loses,2024-01-01,U,%s\n", earlier, i, rising[i - 1]);
        later = text("%sm%zu,wins,2024-01-01,U,%s\n", later, i, rising[i]);
        expected = text("%sm%zu | wins\n", expected, i);
    }
    write_job(CUSTOMER_FEED("scd='2'", "order='seq'", ""));
    deliver_with(1, ",seq", later);
    deliver_with(2, ",seq", earlier);
    expect_rows(CITIES, expected);
}

CASE(order_has_the_files_decimal_mark)
{
    write_job(
        "<dimension name='Customer' scd='1'><files path='events.csv' decimal=','/><changes at='stamp' order='seq'/>"
        "<key name='id'/><column name='city'/></dimension>");
    write_file("events.csv", "id;city;stamp;seq\nann;wins;2024-01-01;10,25\nann;loses;2024-01-01;9,5\n");
    load(2);
    expect_rows(CITIES, "ann | wins");
}

CASE(order_columns_count_from_the_left_and_after_the_time)
{
    write_job(CUSTOMER_FEED("scd='1'", "order='lsn, seq'", ""));
    deliver_with(1, ",lsn,seq",
                 "ann,wins,2024-01-01,U,2,1\nann,loses,2024-01-01,U,1,9\n"
                 "bob,wins,2024-01-01,U,x,10\nbob,loses,2024-01-01,U,x,9\n"
                 "cat,wins,2024-01-01,U,ab,a\ncat,loses,2024-01-01,U,a,z\n"
                 "dan,wins,2024-01-02,U,1,1\ndan,loses,2024-01-01,U,2,2\n");
    expect_rows(CITIES, "ann | wins\nbob | wins\ncat | wins\ndan | wins");
}

CASE(a_null_time_is_a_bad_row)
{
    write_job(PLAIN);
    deliver(1, "ann,Leeds,2024-01-01,I\n");
    events(2, "bob,York,2024-01-02,I\nann,Hull,,U\n");
    load_fails(22, "events02.csv:3|stamp|max-rejects");
    expect_rows(CITIES, "ann | Leeds");
    write_job(CUSTOMER_FEED("scd='2' max-rejects='1'", "", ""));
    load(22);
    expect_step("Customer", "inserted=1 rejected=1");
    expect_rows(CITIES, "ann | Leeds\nbob | York");
}

CASE(an_unlisted_operation_is_a_bad_row)
{
    write_job(CUSTOMER_FEED("scd='2'", "upsert='I, U'", ""));
    deliver(1, "ann,Leeds,2024-01-01,i\n");
    events(2, "bob,York,2024-01-02,u\nann,Hull,2024-01-03,truncate\n");
    load_fails(22, "events02.csv:3|truncate|upsert");
    events(2, "ann,Hull,2024-01-03,\n");
    load_fails(22, "events02.csv:2|upsert");
    expect_rows(CITIES, "ann | Leeds");
}

CASE(without_a_list_every_other_operation_is_an_upsert)
{
    write_job("<dimension name='Customer' scd='2'><files path='events*.csv'/><key name='id'/><column name='city'/>"
              "<changes at='stamp' op='op' delete='D, Remove'/></dimension>");
    deliver(1, "ann,Leeds,2024-01-01,merge\nann,Hull,2024-01-02,\nann,,2024-01-03,REMOVE\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-02\n"
                          "ann | Hull  | 2024-01-02 | 2024-01-03\n");
}

CASE(ignored_rows_are_dropped_before_any_check)
{
    write_job(CUSTOMER_FEED("scd='2'", "ignore='before, beat' upsert='U'", ""));
    deliver(1, "ann,Leeds,2024-01-05,BEFORE\nann,Hull,2024-01-05,U\n,,never,beat\n");
    expect_step("Customer", "read=3 inserted=1 rejected=0");
    expect_rows(CITIES, "ann | Hull");
}

CASE(a_delete_needs_only_its_key_and_time)
{
    write_job(CUSTOMER_FEED("scd='2'", "", "<column name='age' type='integer' required='true'/>"));
    deliver_with(1, ",age", "ann,Leeds,2024-01-01,I,30\nann,,2024-01-05,D,\nann,,2024-01-06,D,n/a\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-05");
    events_with(2, ",age", ",,2024-01-07,D,\n");
    load_fails(22, "events02.csv:2|id");
}

CASE(a_null_is_a_value_by_default)
{
    write_job(PLAIN);
    deliver(1, "ann,Leeds,2024-01-01,I\nann,,2024-01-05,U\n");
    expect_rows(CITIES, "ann | Leeds\nann | NULL");
}

CASE(a_kept_null_follows_late_events_and_stops_at_a_delete)
{
    write_job(CUSTOMER_FEED("scd='2'", "nulls='keep'", "<column name='tier'/>"));
    deliver_with(1, ",tier", "ann,Leeds,2024-01-01,I,tin\nann,,2024-01-05,U,gold\nann,,2024-01-09,U,lead\n");
    deliver_with(2, ",tier", "ann,Hull,2024-01-03,U,\nann,York,2024-01-07,D,iron\n");
    expect_rows("SELECT city, tier, StartDate, EndDate FROM Customer", "Leeds | tin  | 2024-01-01 | 2024-01-03\n"
                                                                       "Hull  | tin  | 2024-01-03 | 2024-01-05\n"
                                                                       "Hull  | gold | 2024-01-05 | 2024-01-07\n"
                                                                       "NULL  | lead | 2024-01-09 | NULL\n");
}

CASE(hidden_events_of_an_instant_feed_kept_nulls)
{
    write_job(CUSTOMER_FEED("scd='2'", "nulls='keep' order='seq'", "<column name='vip' type='boolean'/>"));
    deliver_with(1, ",vip,seq", "ann,,2024-01-01,U,true,2\nann,Leeds,2024-01-01,I,false,1\nann,Hull,2024-01-02,U,,1\n");
    expect_rows("SELECT city, vip, StartDate FROM Customer", "Leeds | 1 | 2024-01-01\nHull | 1 | 2024-01-02");
}

CASE(until_ends_a_version_unless_an_event_comes_first)
{
    write_job(CUSTOMER_FEED("scd='2'", "until='ends'", ""));
    deliver_with(1, ",ends",
                 "ann,Leeds,2024-01-01,I,2024-01-03\nann,Leeds,2024-01-05,I,\n"
                 "bob,York,2024-01-01,I,2024-01-09\nbob,Hull,2024-01-04,I,\n"
                 "cat,Bath,2024-01-01,I,2024-01-04\nnan,Rye,2024-01-01,I,2024-01-02 12:00\n");
    deliver_with(2, ",ends", "cat,Bath,2024-01-04,I,2024-01-08\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-03\n"
                          "ann | Leeds | 2024-01-05 | NULL\n"
                          "bob | York  | 2024-01-01 | 2024-01-04\n"
                          "bob | Hull  | 2024-01-04 | NULL\n"
                          "cat | Bath  | 2024-01-01 | 2024-01-08\n"
                          "nan | Rye   | 2024-01-01 | 2024-01-02 12:00:00\n");
}

CASE(an_inclusive_until_is_the_last_valid_day)
{
    write_job(CUSTOMER_FEED("scd='2'", "until='ends' until-inclusive='true'", ""));
    deliver_with(1, ",ends",
                 "ann,Leeds,2024-01-01,I,2024-01-01\nann,Leeds,2024-01-02,I,2024-01-04\n"
                 "ann,Hull,2024-01-06,I,9999-12-31\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-05\n"
                          "ann | Hull  | 2024-01-06 | NULL\n");
}

CASE(a_row_that_ends_as_it_starts_makes_no_version)
{
    write_job(CUSTOMER_FEED("scd='2' max-rejects='1'", "until='ends'", ""));
    deliver_with(1, ",ends", "ann,Leeds,2024-01-03,I,2024-01-03\nann,Hull,2024-01-05,I,\n");
    expect_rows(VERSIONS, "ann | Hull | 2024-01-05 | NULL");
}

CASE(times_are_read_in_the_zone_of_the_source)
{
    write_job("<dimension name='Customer' scd='2'><files path='events*.csv' timezone='Europe/Oslo'/>"
              "<changes at='stamp' until='ends' until-inclusive='true'/><key name='id'/><column name='city'/>"
              "</dimension>");
    deliver_with(1, ",ends", "ann,Oslo,2024-01-05 12:00,,2024-01-06\n");
    expect_rows(VERSIONS, "ann | Oslo | 2024-01-05 11:00:00 | 2024-01-06 23:00:00");
}

CASE(a_format_reads_both_times)
{
    write_job(CUSTOMER_FEED("scd='2'", "until='ends' format='%d/%m/%Y'", ""));
    deliver_with(1, ",ends", "ann,Leeds,02/01/2024,I,03/01/2024\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-02 | 2024-01-03");
}

CASE(a_missing_event_column_is_named)
{
    write_job(CUSTOMER_FEED("scd='2'", "order='lsn'", ""));
    events(1, "ann,Leeds,2024-01-01,I\n");
    load_fails(21, "job.xml:3|lsn");
}

CASE(events_come_from_a_query_with_a_watermark)
{
    source_sql("CREATE TABLE log (n, id, city, stamp);"
               "INSERT INTO log VALUES (1, 'ann', 'Leeds', '2024-01-01'), (2, 'ann', 'Leeds', '2024-01-09')");
    write_job(SOURCE "<dimension name='Customer' scd='2'><changes at='stamp' order='n'/>"
                     "<query connection='source' watermark='n' overlap='0'>SELECT * FROM log</query>"
                     "<key name='id'/><column name='city'/></dimension>");
    load(21);
    source_sql("INSERT INTO log VALUES (3, 'ann', 'Hull', '2024-01-05')");
    load(22);
    expect_step("Customer", "read=2");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-05\n"
                          "ann | Hull  | 2024-01-05 | 2024-01-09\n"
                          "ann | Leeds | 2024-01-09 | NULL\n");
    verify();
}

static void write_sql_feed(void)
{
    write_job("<fact name='Journal'><files path='events*.csv'/><key name='id'/><key name='seq' type='integer'/>"
              "<column name='city'/><column name='stamp' type='timestamp'/><column name='op'/></fact>\n"
              "<dimension name='Customer' scd='2'><sql>SELECT id, city, stamp, op, seq FROM Journal</sql>"
              "<changes at='stamp' order='seq' op='op' delete='D' ignore='before' upsert='I, U'/>"
              "<key name='id'/><column name='city'/></dimension>");
}

CASE(events_come_from_the_warehouse)
{
    write_sql_feed();
    deliver_with(1, ",seq",
                 "ann,Leeds,2024-01-01,i,10\nann,Bath,2024-01-01,U,9\nann,Rye,2024-01-01,U,-11\n"
                 "ann,York,,Before,11\nann,,2024-01-09,d,12\n");
    deliver_with(2, ",seq", "ann,Hull,2024-01-05,U,13\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-05\n"
                          "ann | Hull  | 2024-01-05 | 2024-01-09\n");
}

CASE(events_from_the_warehouse_are_checked_too)
{
    write_sql_feed();
    events_with(1, ",seq", "ann,Leeds,2024-01-01,truncate,1\n");
    load_fails(21, "truncate|upsert");
    events_with(2, ",seq", "ann,Leeds,,I,1\n");
    load_fails(22, "stamp");
}

CASE(cleansing_may_change_the_time_the_operation_and_the_order)
{
    write_job(CUSTOMER_FEED("scd='2'", "order='seq'",
                            "<cleanse>UPDATE staging.Customer SET op = 'D' WHERE city = 'gone'</cleanse>"
                            "<cleanse>UPDATE staging.Customer SET stamp = ends WHERE stamp IS NULL</cleanse>"
                            "<cleanse>UPDATE staging.Customer SET seq = '10' WHERE city = 'Leeds'</cleanse>"
                            "<cleanse>DELETE FROM staging.Customer WHERE id = 'test'</cleanse>"
                            "<column name='ends' type='timestamp' history='update'/>"));
    deliver_with(1, ",seq,ends",
                 "ann,Leeds,2024-01-01,I,1,\nann,Bath,2024-01-01,I,9,\nann,Hull,,U,1,2024-01-03\n"
                 "ann,gone,2024-01-05,U,1,\ntest,York,2024-01-01,I,1,\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-03\n"
                          "ann | Hull  | 2024-01-03 | 2024-01-05\n");
}

#define OPERATED(source, changes, children)                                                                            \
    "<dimension name='Customer' scd='2' max-rejects='1'>" source "<changes at='stamp' op='op' " changes                \
    "/><key name='id'/><column name='city'/>" children "</dimension>"
#define IDLE_CLEANSE "<cleanse>UPDATE staging.Customer SET city = city</cleanse>"
#define WORDS "delete='lösch' ignore='ПРОПУСК' upsert='ändra'"
#define STAGED(type)                                                                                                   \
    "<stage name='raw'><files path='events01.csv'/><column name='id'/><column name='city'/><column name='stamp' "      \
    "type='timestamp'/><column name='op' type='" type "'/></stage>"
#define FROM_FILES "<files path='events*.csv'/>"
#define FROM_STAGE "<sql>SELECT * FROM staging.raw</sql>"

static void expect_one_history(const char *const *jobs, const char *rows, const char *counts)
{
    for (; *jobs; jobs++) {
        case_begin_again();
        write_job(*jobs);
        events(1, rows);
        load(9);
        expect_step("Customer", counts);
        expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-05");
    }
}

CASE(operations_match_by_one_rule_wherever_they_are_read)
{
    expect_one_history((const char *[]){OPERATED(FROM_FILES, WORDS, ""), OPERATED(FROM_FILES, WORDS, IDLE_CLEANSE),
                                        STAGED("text") OPERATED(FROM_STAGE, WORDS, ""),
                                        STAGED("text") OPERATED(FROM_STAGE, WORDS, IDLE_CLEANSE), NULL},
                       "ann,Leeds,2024-01-01,ÄNDRA\nann,York,2024-01-02,пропуск\u00a0\nann,Hull,2024-01-03,\nann,,2024-"
                       "01-05,\tLÖSCH \n",
                       "read=4 filtered=1 rejected=1");
}

CASE(a_boolean_operation_matches_by_value)
{
    expect_one_history(
        (const char *[]){OPERATED(FROM_FILES, "delete='true'", "<column name='op' type='boolean'/>" IDLE_CLEANSE),
                         STAGED("boolean") OPERATED(FROM_STAGE, "delete='true'", ""), NULL},
        "ann,Leeds,2024-01-01,false\nann,,2024-01-05,true\n", "read=2");
}

CASE(an_event_at_or_past_the_open_end_is_a_bad_row)
{
    write_job(CUSTOMER_FEED("scd='2' open-end='2100-01-01' max-rejects='2'", "", ""));
    deliver(1, "ann,Leeds,2024-01-01,I\nann,Hull,2100-01-01,U\nann,,2200-01-01,D\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2100-01-01");
    starload(0, "rejects job.xml");
    expect_output("events01.csv:3 | events01.csv:4 | stamp | open-end");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
