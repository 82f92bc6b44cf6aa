/* Columns that leave the job or the source for a time. */
#include "tests/support/feed.h"

#define IMPLIED(attributes, source)                                                                                    \
    "<dimension name='Customer' scd='2' " attributes ">" source "<key name='id'/><columns/></dimension>"
#define TIERS "SELECT id, city, tier, StartDate, EndDate FROM Customer"
#define TIER "<column name='tier'/>"

static void night(int day, const char *content)
{
    write_file("customers.csv", content);
    load(day);
    verify();
}

/* Ann has a value and Bob a real NULL. Cat gets a version while it is absent, and Dan is away when it returns. */
static const char *const NIGHTS[] = {"id,city,tier\nann,Leeds,gold\nbob,York,\ncat,Bath,gold\ndan,Ely,gold\n",
                                     "id,city\nann,Leeds\nbob,York\ncat,Hull\ndan,Rye\n",
                                     "id,city,tier\nann,Leeds,iron\nbob,York,iron\ncat,Hull,iron\n",
                                     "id,city,tier\ncat,Hull,lead\ndan,Rye,iron\n"};
#define AFTER_THE_NIGHTS                                                                                               \
    "ann | Leeds | gold | 2024-01-01 | 2024-01-03\nann | Leeds | iron | 2024-01-03 | NULL\n"                           \
    "bob | York  | NULL | 2024-01-01 | 2024-01-03\nbob | York  | iron | 2024-01-03 | NULL\n"                           \
    "cat | Bath  | gold | 2024-01-01 | 2024-01-02\ncat | Hull  | iron | 2024-01-02 | 2024-01-04\n"                     \
    "cat | Hull  | lead | 2024-01-04 | NULL\n"                                                                         \
    "dan | Ely   | gold | 2024-01-01 | 2024-01-02\ndan | Rye   | iron | 2024-01-02 | NULL\n"

CASE(a_column_that_leaves_the_source_is_not_new_when_it_returns)
{
    write_job(IMPLIED("", "<files path='customers.csv'/>"));
    for (int i = 0; i < (int)G_N_ELEMENTS(NIGHTS); i++)
        night(i + 1, NIGHTS[i]);
    expect_rows(TIERS, AFTER_THE_NIGHTS);
}

CASE(nor_is_one_that_leaves_the_job)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(NIGHTS); i++) {
        write_job(i == 1 ? CUSTOMER("scd='2'", "") : CUSTOMER("scd='2'", TIER));
        night(i + 1, NIGHTS[i]);
    }
    expect_rows(TIERS, AFTER_THE_NIGHTS);
}

CASE(dated_snapshots_in_one_run_give_the_same)
{
    write_job(IMPLIED("", "<files path='*.csv' as-of='%Y-%m-%d.csv'/>"));
    for (int i = 0; i < (int)G_N_ELEMENTS(NIGHTS); i++)
        write_file(text("2024-01-0%d.csv", i + 1), NIGHTS[i]);
    load(9);
    expect_rows(TIERS, AFTER_THE_NIGHTS);
}

CASE(and_so_do_events)
{
    write_job(IMPLIED("", "<files path='events*.csv'/><changes at='stamp'/>"));
    for (int i = (int)G_N_ELEMENTS(NIGHTS) - 1; i >= 0; i--) {
        g_auto(GStrv) lines = g_strsplit(NIGHTS[i], "\n", -1);
        const char *content = text("%s,stamp\n", lines[0]);
        for (char **line = lines + 1; **line; line++)
            content = text("%s%s,2024-01-0%d\n", content, *line, i + 1);
        write_file(text("events%d.csv", i), content);
        if (i != 1)
            load(9);
    }
    expect_rows(TIERS, AFTER_THE_NIGHTS);
    verify();
}

CASE(a_late_member_completed_in_its_absence_is_filled_in_place)
{
    write_job(IMPLIED("first-start='1900-01-01'", "<files path='customers.csv'/>") SALES("", ""));
    sales(1, "1,2024-01-01,zed\n");
    night(1, "id,city,tier\nann,Leeds,gold\n");
    night(2, "id,city\nzed,Ely\n");
    night(3, "id,city,tier\nzed,Ely,irn\n");
    night(3, "id,city,tier\nzed,Ely,iron\n");
    expect_rows(TIERS, "ann | Leeds | gold | 1900-01-01 | NULL\nzed | Ely | iron | 1900-01-01 | NULL");
}

CASE(a_fixed_column_keeps_its_first_value_through_an_absence)
{
    for (int i = 0; i < 3; i++) {
        write_job(i == 1 ? CUSTOMER("scd='2'", "") : CUSTOMER("scd='2'", "<column name='tier' history='fixed'/>"));
        night(i + 1, (const char *[]){"id,city,tier\nann,Leeds,gold\n", "id,city\nann,Hull\nbob,York\n",
                                      "id,city,tier\nann,Hull,iron\nbob,York,iron\n"}[i]);
    }
    expect_rows("SELECT id, city, tier FROM Customer", "ann | Leeds | gold\nann | Hull | gold\nbob | York | iron");
}

CASE(one_file_of_a_snapshot_may_lack_what_another_has)
{
    write_job(IMPLIED("", "<files path='*.csv'/>"));
    write_file("more.csv", "id,city,tier\nbob,York,gold\n");
    night(1, "id,city,tier\nann,Leeds,gold\n");
    write_file("more.csv", "id,city\nbob,York\nann,Leeds\n");
    night(2, "id,city,tier\nann,Leeds,\n");
    expect_rows(TIERS, "ann | Leeds | gold | 2024-01-01 | 2024-01-02\nann | Leeds | NULL | 2024-01-02 | NULL\nbob | "
                       "York | gold | 2024-01-01 | NULL");
}

CASE(a_file_that_lacks_a_column_of_a_fact_leaves_it_alone)
{
    write_job("<fact name='Parcels'><files path='parcels*'/><key name='id'/><columns/></fact>");
    write_file("parcels1.csv", "id,weight,depot\na,1,north\nb,1,south\nc,1,east\n");
    load(1);
    write_file("parcels2.csv", "id,weight,depot\na,2,west\nc,2,\n");
    write_file("parcels3.json",
               "[{\"id\": \"a\", \"weight\": 3}, {\"id\": \"b\", \"weight\": 3}, {\"id\": \"d\", \"weight\": 3}]");
    load(2);
    expect_rows("SELECT id, weight, depot FROM Parcels", "a | 3 | west\nb | 3 | south\nc | 2 | NULL\nd | 3 | NULL");
}

CASE(a_member_that_no_row_of_a_json_file_has_is_left_alone_with_one_warning)
{
    write_job(IMPLIED("", "<files path='customers.json'/>"));
    write_file("customers.json", "{\"id\": \"ann\", \"city\": \"Leeds\", \"tier\": \"gold\"}");
    load(1);
    write_file("customers.json", "{\"id\": \"ann\", \"city\": \"Leeds\"}");
    load(2);
    expect_message("no longer has | tier");
    load(3);
    expect_unsaid("no longer has");
    expect_rows(TIERS, "ann | Leeds | gold | 2024-01-01 | NULL");
}

CASE(a_removed_lookup_cannot_return_to_a_dimension_that_was_made_anew)
{
    remake_under_a_removed_lookup();
    load_fails(4, "CustomerKey | dropped | new name");
}

CASE(a_dimension_stays_while_a_removed_lookup_tells_versions_apart)
{
    const char *town = "<dimension name='Town' scd='1'><key name='town'/></dimension>";
    write_job(text("%s%s", town, CUSTOMER_FEED("scd='2'", "", "<lookup name='TownKey' dimension='Town'/>")));
    deliver_with(1, ",town", "ann,Leeds,2024-01-01,I,a\nann,Leeds,2024-01-02,U,b\n");
    write_job(text("%s%s", town, CUSTOMER_FEED("scd='2'", "", "")));
    load(22);
    starload(1, "drop job.xml Town --force");
    expect_message("Town | TownKey | Customer");
    starload(0, "drop job.xml Town Customer --force");
}

CASE(behind_a_watermark_a_column_is_new_once)
{
    const char *job = SOURCE "<dimension name='Customer' scd='2'><query connection='source' watermark='m' overlap='0'>"
                             "SELECT * FROM c</query><key name='id'/><column name='city'/>%s</dimension>";
    source_sql("CREATE TABLE c (id, city, tier, m); INSERT INTO c VALUES ('ann', 'Leeds', 'gold', 2), ('bob', 'York', "
               "'gold', 1)");
    write_job(text(job, ""));
    load(1);
    write_job(text(job, TIER));
    load(2);
    source_sql("UPDATE c SET tier = NULL, m = 3 WHERE id = 'ann'");
    load(3);
    source_sql("UPDATE c SET tier = 'iron', m = 4");
    load(4);
    expect_rows(TIERS, "ann | Leeds | gold | 2024-01-01 | 2024-01-03\nann | Leeds | NULL | 2024-01-03 | 2024-01-04\n"
                       "ann | Leeds | iron | 2024-01-04 | NULL\nbob | York | gold | 2024-01-01 | 2024-01-04\nbob | "
                       "York | iron | 2024-01-04 | NULL\n");
}

CASE(a_snapshot_fills_what_no_event_has_told)
{
    write_job(CUSTOMER_FEED("scd='2'", "", ""));
    deliver(1, "ann,Leeds,2024-01-01,I\nbob,York,2024-01-01,I\n");
    write_job(CUSTOMER_FEED("scd='2'", "", TIER));
    deliver_with(2, ",tier", "ann,Leeds,2024-01-02,U,\n");
    write_job(CUSTOMER("scd='2'", TIER));
    night(3, "id,city,tier\nann,Leeds,gold\nbob,York,gold\n");
    expect_rows(TIERS, "ann | Leeds | NULL | 2024-01-01 | 2024-01-03\nann | Leeds | gold | 2024-01-03 | NULL\nbob | "
                       "York | gold | 2024-01-01 | NULL\n");
}

CASE(a_correction_without_the_column_takes_back_what_it_had_changed)
{
    write_job(IMPLIED("", "<files path='customers.csv'/>"));
    night(1, "id,city,tier\nann,Leeds,gold\n");
    night(2, "id,city,tier\nann,Leeds,iron\n");
    night(2, "id,city\nann,Leeds\n");
    expect_rows(TIERS, "ann | Leeds | gold | 2024-01-01 | NULL");
}

CASE(a_version_that_overrules_an_event_without_the_column_is_filled_in_place)
{
    write_job(IMPLIED("", "<files path='events.csv'/><changes at='stamp'/>"));
    write_file("events.csv", "id,city,tier,stamp\nann,Leeds,gold,2024-01-02\n");
    load(1);
    write_job(IMPLIED("", "<files path='customers.csv'/>"));
    night(2, "id,city\nann,York\n");
    night(3, "id,city,tier\nann,York,iron\n");
    expect_rows(TIERS, "ann | York | iron | 2024-01-02 | NULL");
}

CASE(a_member_that_a_correction_closes_gets_a_new_fixed_column_when_it_returns)
{
    write_job(CUSTOMER("scd='2'", ""));
    night(1, "id,city\nann,Leeds\nbob,York\n");
    write_job(CUSTOMER("scd='2' missing='close' max-missing='100%'", "<column name='tier' history='fixed'/>"));
    night(2, "id,city,tier\nann,Leeds,gold\nbob,York,gold\n");
    night(2, "id,city,tier\nbob,York,gold\n");
    night(3, "id,city,tier\nann,Leeds,iron\nbob,York,iron\n");
    expect_rows(TIERS, "ann | Leeds | iron | 2024-01-01 | 2024-01-02\nann | Leeds | iron | 2024-01-03 | NULL\n"
                       "bob | York  | gold | 2024-01-01 | NULL");
}

CASE(a_fact_that_is_deleted_and_sent_again_loses_a_value_from_before_its_feed)
{
    write_job("<fact name='Sales'><files path='all*.csv'/><key name='id'/><columns/></fact>");
    write_file("all1.csv", "id,city,tier\na,Leeds,gold\nb,York,gold\n");
    load(1);
    write_file("all2.csv", "id,city\na,Leeds\n");
    load(2);
    write_job("<fact name='Sales'><files path='events.csv'/><changes at='stamp' op='op' delete='D'/>"
              "<key name='id'/><columns except='stamp, op'/></fact>");
    write_file("events.csv", "id,city,stamp,op\na,,2024-01-03,D\na,Ely,2024-01-04,U\nb,Rye,2024-01-04,U\n");
    load(5);
    expect_rows("SELECT id, city, tier FROM Sales", "a | Ely | NULL\nb | Rye | gold");
}

CASE(a_deleted_member_that_returns_without_the_column_keeps_its_value)
{
    write_job(CUSTOMER_FEED("scd='1'", "", "<columns/>"));
    deliver_with(1, ",tier", "ann,Leeds,2024-01-01,I,gold\nann,,2024-01-02,D,\n");
    deliver(2, "ann,Hull,2024-01-03,I\n");
    expect_rows("SELECT city, tier, IsDeleted FROM Customer", "Hull | gold | 0");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
