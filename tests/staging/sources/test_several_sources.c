/* Several sources in one step. */
#include "tests/support/star.h"

#define QUERY(name, attributes)                                                                                        \
    "<query name='" name "' connection='source' " attributes ">SELECT * FROM " name "</query>"
#define TWO_FOLDERS "<files name='eu' path='eu*.csv'/><files name='us' path='us*.csv'/>"
#define STOCK(attributes, children)                                                                                    \
    SOURCE "<fact name='Stock' " attributes ">" children                                                               \
           "<key name='item'/><column name='units' type='integer'/></fact>"
#define UNITS "SELECT item, units FROM Stock"

static void stock(const char *name, const char *rows)
{
    write_file(name, text("item,units\n%s", rows));
}

CASE(sources_of_every_kind_are_united_each_in_its_own_spelling)
{
    write_job(
        SOURCE
        "<table name='Seen'><files name='a' path='a.csv' timezone='+02:00' decimal=','/>"
        "<files name='b' path='b.json'/>" QUERY(
            "c",
            "timezone='-01:00'") "<sql name='d'>SELECT '2024-01-01 12:00:00' AS seen, '4.5' AS share</sql>"
                                 "<column name='origin' from='starload_source'/><column name='seen' type='timestamp'/>"
                                 "<column name='as_told' from='seen'/><column name='share' "
                                 "type='float'/><columns/></table>");
    write_file("a.csv", "seen;share\n2024-01-01 12:00;1,5\n");
    write_file("b.json", "{\"share\": 2.5, \"seen\": \"2024-01-01 12:00\", \"more\": 1}");
    source_sql("CREATE TABLE c (seen TEXT, share REAL); INSERT INTO c VALUES ('2024-01-01 12:00', 3.5)");
    for (int day = 1; day <= 2; day++) {
        load(day);
        expect_rows("SELECT origin, seen, share, more FROM Seen",
                    "a | 2024-01-01 10:00:00 | 1.5 | NULL\n"
                    "b | 2024-01-01 12:00:00 | 2.5 | 1\nc | 2024-01-01 13:00:00 | 3.5 | NULL\nd | 2024-01-01 12:00:00 "
                    "| 4.5 | NULL");
        edit_file("job.xml", "<columns/>", "\\0<reject cause='c'>starload_source = 'e'</reject>");
    }
}

CASE(the_later_source_wins_and_a_row_is_missing_only_if_none_has_it)
{
    write_job(STOCK("missing='delete'", TWO_FOLDERS));
    stock("eu1.csv", "bell,1\npump,2\n");
    stock("eu2.csv", "lock,3\n");
    stock("us1.csv", "bell,4\n");
    load(1);
    expect_rows(UNITS, "bell | 4\npump | 2\nlock | 3");
    stock("eu1.csv", "");
    load(2);
    expect_rows(UNITS, "bell | 4\nlock | 3");
    stock("eu1.csv", "lock,5\n");
    load_fails(3, "two rows | eu1.csv:2 | eu2.csv:2");
}

CASE(a_source_that_fails_keeps_the_others_out)
{
    write_job(STOCK("", "<files name='eu' path='eu*.csv'/>\n" QUERY("us", "")));
    stock("eu1.csv", "bell,1\n");
    source_sql("CREATE TABLE us (item)");
    load_fails(1, "us has no column \"units\"");
    source_sql("ALTER TABLE us ADD units; INSERT INTO us VALUES ('pump', 'many')");
    load_fails(1, "row 1 of us");
    source_sql("UPDATE us SET units = 2");
    load(1);
    expect_rows(UNITS, "bell | 1\npump | 2");
}

CASE(each_keeps_its_own_watermark_through_edits_while_its_name_and_column_stay)
{
    write_job(STOCK("", "<query connection='source' watermark='v' overlap='0'>SELECT * FROM eu</query>"));
    source_sql("CREATE TABLE eu (item, units, v INTEGER); INSERT INTO eu VALUES ('bell', 1, 100), ('pump', 2, 101);"
               "CREATE TABLE us (item, units, v INTEGER); INSERT INTO us VALUES ('lock', 3, 1), ('tyre', 4, 2)");
    load(1);
    write_job(STOCK("", QUERY("eu", "watermark='v' overlap='0'") QUERY("us", "watermark='v' overlap='0'")));
    load(2);
    expect_step("Stock", "read=3 inserted=2");
    source_sql("INSERT INTO us VALUES ('lamp', 5, 3)");
    edit_file("job.xml", "FROM us", "FROM us WHERE 1 = 1");
    load(3);
    expect_step("Stock", "read=3 inserted=1");
    starload(0, "status job.xml --runs 1");
    expect_output("eu: 101, us: 3");
    starload(0, "undo job.xml");
    load(4);
    expect_step("Stock", "read=3 inserted=1");
}

CASE(naming_or_renaming_a_source_appends_no_file_again)
{
    write_job("<table name='Stock' mode='append'><files path='eu*.csv'/></table>");
    stock("eu1.csv", "bell,1\n");
    load(1);
    write_job("<table name='Stock' mode='append'>" TWO_FOLDERS "</table>");
    stock("eu2.csv", "pump,2\n");
    stock("us1.csv", "lock,3\n");
    load(2);
    edit_file("job.xml", "name='eu'", "name='europe'");
    load(3);
    expect_rows(UNITS, "bell | 1\npump | 2\nlock | 3");
}

CASE(two_sources_may_read_one_file)
{
    write_job(STOCK("", "<files name='in' path='day.json' root='in'/><files name='out' path='day.json' root='out'/>"));
    write_file("day.json",
               "{\"in\": [{\"item\": \"bell\", \"units\": 1}], \"out\": [{\"item\": \"pump\", \"units\": 2}]}");
    load(1);
    load(2);
    expect_step("Stock", "read=0");
    expect_rows(UNITS, "bell | 1\npump | 2");
}

CASE(files_that_are_read_again_keep_the_order_in_which_they_came)
{
    write_job(STOCK("", TWO_FOLDERS));
    stock("us1.csv", "bell,1\n");
    load(1);
    stock("eu1.csv", "bell,2\n");
    load(2);
    load_with(3, "--full");
    expect_rows(UNITS, "bell | 2");
    stock("us1.csv", "bell,3\n");
    load_fails(4, "us1.csv:2 | eu1.csv:2 | --full");
}

CASE(a_capture_that_begins_anew_deletes_only_its_own_keys)
{
    write_job(STOCK("",
                    "<feed name='eu' connection='source' table='eu'/><feed name='us' connection='source' table='us'/>"
                    "<key name='origin' from='starload_source'/>"));
    source_sql("CREATE TABLE eu (item TEXT PRIMARY KEY, units); INSERT INTO eu VALUES ('bell', 1);"
               "CREATE TABLE us (item TEXT PRIMARY KEY, units); INSERT INTO us VALUES ('bell', 2), ('pump', 3)");
    starload(0, "capture job.xml source eu");
    starload(0, "capture job.xml source us");
    load(1);
    starload(0, "capture job.xml source us --drop");
    source_sql("DELETE FROM us WHERE item = 'bell'");
    starload(0, "capture job.xml source us");
    load(2);
    expect_rows(UNITS, "bell | 1\npump | 3");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
