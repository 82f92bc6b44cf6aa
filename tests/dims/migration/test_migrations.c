/* run --migrate. */
#include "tests/support/by_hand.h"
#include "tests/support/star.h"

#define KEYED "SELECT CustomerKey, id, city, StartDate, EndDate FROM Customer WHERE CustomerKey > 0"
#define FEED(attributes, children)                                                                                     \
    "<dimension name='Customer' " attributes "><files path='events*.csv'/><changes at='at' op='op' delete='D'/>"       \
    "<key name='id'/>" children "</dimension>\n"
#define SALES_FEED(from)                                                                                               \
    "<fact name='Sales' at='sold'><files path='sales*.csv'/><changes at='sold' nulls='keep'/><key name='sale'/>"       \
    "<column name='sold' type='date'/><lookup name='CustomerKey' dimension='Customer' from='" from                     \
    "' optional='true'/></fact>\n"

static void events(int number, const char *rows)
{
    write_file(text("events%d.csv", number), text("id,city,at,op\n%s", rows));
}

/* Without the flag and in a dry run, nothing changes. */
static void migrate(int day, const char *job, const char *words)
{
    const char *before = rows_of("SELECT * FROM Customer");
    write_job(job);
    load_fails(day, "Customer | --migrate");
    starload(0, text("run job.xml --as-of 2024-01-%02d --migrate --dry-run", day));
    expect_output(text("%s | Ends the past of Customer", words));
    expect_rows("SELECT * FROM Customer", before);
    load_with(day, "--migrate");
    verify();
}

static void expect_refused(int day, const char *job, const char *words)
{
    const char *before = rows_of("SELECT * FROM Customer");
    write_job(job);
    starload(1, text("run job.xml --as-of 2024-01-%02d --migrate", day));
    expect_message(words);
    expect_rows("SELECT * FROM Customer", before);
}

#define TYPED(a, b, c, d, e, f, g, h)                                                                                  \
    CUSTOMER("scd='2'",                                                                                                \
             "<column name='a' type='" a "'/><column name='b' type='" b "'/><column name='c' type='" c "'/>"           \
             "<column name='d' type='" d "'/><column name='e' type='" e "'/><column name='f' type='" f "'/>"           \
             "<column name='g' type='" g "'/><column name='h' type='" h "'/>")

CASE(values_get_the_spelling_that_starload_prints)
{
    write_job(TYPED("integer", "date", "decimal(9,2)", "float", "boolean", "timestamp", "text", "date"));
    write_file("customers.csv", "id,city,a,b,c,d,e,f,g,h\n"
                                "1,x,7,2024-01-02,1.50,0.30000000000000004,1,2024-01-02 03:04:05.500000,\"{\"\"b\"\": "
                                "1, \"\"a\"\": 2}\",2024-01-05\n"
                                "2,x,,,20.00,1e+21,0,2024-01-02 00:00:00,,\n");
    load(1);
    migrate(2, TYPED("decimal(9,2)", "timestamp", "text", "text", "text", "text", "json", "text"),
            "Converts a from integer to decimal(9,2) | Converts g from text to json");
    expect_rows("SELECT id, a, b, c || '.', d, e, f || '.', g, h, EndDate FROM Customer",
                "1 | 7 | 2024-01-02 | 1.50. | 0.30000000000000004 | 1 | 2024-01-02 03:04:05.500000. | "
                "{\"a\":2,\"b\":1} | 2024-01-05 | NULL\n"
                "2 | NULL | NULL | 20.00. | 1e+21 | 0 | 2024-01-02 00:00:00. | NULL | NULL | NULL");
    starload(1, "undo job.xml 1 --cascade");
    expect_message("a migration has ended its past");
}

#define TIERED(type) CUSTOMER("scd='2'", "<column name='tier' type='" type "'/>")

CASE(a_value_that_does_not_fit_changes_nothing)
{
    write_job(TIERED("integer"));
    write_file("customers.csv", "id,city,tier\n1,x,123456\n");
    load(1);
    expect_refused(2, TIERED("decimal(5,2)"), "tier cannot become decimal(5,2) | \"123456\" is out of range");
    expect_refused(2, TIERED("uuid"), "tier cannot become uuid | \"123456\"");
    expect_refused(2, TIERED("date"), "cannot follow");
    starload(0, "undo job.xml 1");
}

CASE(versions_that_a_new_spelling_makes_equal_stay_apart)
{
    write_job(FEED("scd='2'", "<column name='city'/>"));
    events(1, "a,[1],2024-01-01,U\na,[ 1 ],2024-01-02,U\n");
    load(3);
    events(2, "a,[2],2024-01-04,U\n");
    migrate(4, FEED("scd='2'", "<column name='city' type='json'/>"), "Converts city");
    expect_rows(VERSIONS,
                "a | [1] | 2024-01-01 | 2024-01-02\na | [1] | 2024-01-02 | 2024-01-04\na | [2] | 2024-01-04 | NULL");
}

#define KEYED_BY(keys)                                                                                                 \
    "<dimension name='Customer' scd='2'><files path='customers.csv'/>" keys "<column name='city'/></dimension>\n"

CASE(a_key_changes_in_the_events_of_its_facts_too)
{
    write_job(KEYED_BY("<key name='id' type='integer'/>") SALES_FEED("id"));
    sales(1, "1,2024-01-01,7\n2,2024-01-01,\n");
    snapshot(1, "7,Oslo\n");
    write_file("customers.csv", "id,city,site\n7,Oslo,eu\n7,Boston,us\nX1,Lima,eu\n");
    write_file("sales2.csv", "sale,sold,id,site\n1,2024-01-02,,\n2,2024-01-02,,\n3,2024-01-02,7,us\n");
    migrate(2, KEYED_BY("<key name='site' default='eu'/><key name='id'/>") SALES_FEED("site, id"),
            "Converts id from integer to text | Adds site to the key, as \"eu\"");
    expect_rows("SELECT site, id, city, EndDate FROM Customer",
                "eu | 7 | Oslo | NULL\nus | 7 | Boston | NULL\neu | X1 | Lima | NULL\nNULL | NULL | NULL | NULL");
    expect_rows(SOLD_TO, "1 | 7 | Oslo\n2 | NULL | NULL\n3 | 7 | Boston");
}

CASE(keys_that_would_become_one_or_have_no_value_are_refused)
{
    write_job(KEYED_BY("<key name='id'/>"));
    snapshot(1, "a0eebc999c0b4ef8bb6d6bb9bd380a11,Oslo\na0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11,Rome\n");
    expect_refused(2, KEYED_BY("<key name='id' type='uuid'/>"), "id cannot become uuid | would become one key");
    expect_refused(2, KEYED_BY("<key name='id'/><key name='site'/>"), "further key site | default=");
}

CASE(a_fact_and_a_table_are_migrated_too)
{
    write_job("<fact name='Sales'><files path='sales*.csv'/><key name='sale' type='integer'/></fact>"
              "<table name='Log' mode='append'><files path='sales*.csv'/><column name='sale' type='integer'/></table>");
    write_file("sales1.csv", "sale\n1\n");
    load(1);
    write_file("sales2.csv", "sale,line\n1,2\nx,1\n");
    write_job("<fact name='Sales'><files path='sales*.csv'/><key name='sale'/>"
              "<key name='line' type='integer' default='1' optional='true'/></fact>"
              "<table name='Log' mode='append'><files path='sales*.csv'/><column name='sale'/></table>");
    load_with(2, "--migrate");
    expect_rows("SELECT sale, line FROM Sales", "1 | 1\n1 | 2\nx | 1");
    write_file("sales3.csv", "sale,line\ny,1\n");
    load(3);
    starload(0, "undo job.xml");
    expect_rows("SELECT sale FROM Log", "1\n1\nx");
    verify();
}

CASE(type_1_becomes_type_2)
{
    write_job(CUSTOMER("scd='1' missing='close'", "") SALES("", "") SALES_BY_CITY);
    sales(1, "1,2024-01-01,a\n2,2024-01-04,a\n3,2024-01-04,c\n4,2024-01-04,\n");
    snapshot(1, "a,Oslo\nb,Bonn\n");
    snapshot(2, "a,Rome\n");
    customers("a,Lima\n");
    expect_refused(3, CUSTOMER("scd='2'", ""), "CustomerKey of Sales | has that fact too");
    migrate(3, CUSTOMER("scd='2' missing='close' current='Now' open-end='9999-12-31'", "") SALES("", "") SALES_BY_CITY,
            "first version, from 2024-01-01 | CustomerKey of Sales now picks the version by sold");
    expect_rows("SELECT CustomerKey, id, city, StartDate, EndDate, IsLateArriving, Now FROM Customer",
                "1 | a | Rome | 2024-01-01 | 2024-01-03 | 0 | 0\n2 | b | Bonn | 2024-01-01 | 2024-01-03 | 0 | 0\n"
                "3 | c | NULL | 2024-01-01 | 9999-12-31 | 1 | 1\n4 | a | Lima | 2024-01-03 | 9999-12-31 | 0 | 1\n"
                "-1 | NULL | NULL | NULL | NULL | 0 | NULL");
    expect_rows("SELECT city, sales FROM ByCity", "Rome | 1\nLima | 1\nNULL | 2");
    starload(0, "dim retract job.xml Customer 2024-01-03");
    expect_rows(SOLD_TO, "1 | a | Rome\n2 | a | Rome\n3 | c | NULL\n4 | NULL | NULL");
    verify();
}

CASE(a_feed_of_type_1_is_rebuilt_from_its_events)
{
    write_job(FEED("scd='1'", "<column name='city'/>") SALES("", ""));
    events(1, "a,Oslo,2024-01-01,U\na,Rome,2024-01-03,U\nb,Bonn,2024-01-01,U\nb,,2024-01-02,D\n");
    sales(1, "1,2024-01-02,a\n2,2024-01-04,a\n3,2024-01-04,c\n");
    load(5);
    migrate(6, FEED("scd='2'", "<column name='city'/>") SALES("", ""), "with the versions that its events give");
    expect_rows(KEYED, "1 | a | Oslo | 2024-01-01 | 2024-01-03\n4 | a | Rome | 2024-01-03 | NULL\n"
                       "2 | b | Bonn | 2024-01-01 | 2024-01-02\n3 | c | NULL | 2024-01-01 | NULL");
    expect_rows(SOLD_TO, "1 | a | Oslo\n2 | a | Rome\n3 | c | NULL");
}

#define VISITS(at)                                                                                                     \
    "<fact name='Visits'><files path='visits.csv'/><key name='n'/><column name='seen' type='date'/>"                   \
    "<lookup name='Who' dimension='Customer' from='id' " at "/></fact>"

CASE(a_fact_without_a_time_does_not_lose_its_member_unasked)
{
    write_job(CUSTOMER("scd='1'", "") VISITS(""));
    write_file("visits.csv", "n,seen,id\n1,2024-01-01,a\n2,,a\n");
    snapshot(1, "a,Oslo\n");
    expect_refused(2, CUSTOMER("scd='2'", "") VISITS("at='seen'"),
                   "1 row of Visits would lose the member in Who | --force");
    load_with(2, "--migrate --force");
    expect_rows("SELECT n, Who FROM Visits", "1 | 1\n2 | -1");
    verify();
}

#define CITY(history) "<column name='city' history='" history "'/>"
#define SNAPSHOTS(history)                                                                                             \
    "<dimension name='Customer' scd='2'><files path='customers.csv'/><key name='id'/>" CITY(history) "</dimension>"

CASE(a_new_history_rewrites_old_versions_and_merges_none)
{
    write_job(SNAPSHOTS("version"));
    snapshot(1, "a,Oslo\n");
    snapshot(2, "a,Rome\n");
    migrate(3, SNAPSHOTS("fixed"), "Gives city history=\"fixed\" from now on, and so rewrites 1 version");
    expect_rows(VERSIONS, "a | Oslo | 2024-01-01 | 2024-01-02\na | Oslo | 2024-01-02 | NULL");
    migrate(4, SNAPSHOTS("version"), "history=\"version\"");
    snapshot(4, "a,Lima\n");
    migrate(5, SNAPSHOTS("overwrite"), "rewrites 2 versions");
    expect_rows(VERSIONS,
                "a | Lima | 2024-01-01 | 2024-01-02\na | Lima | 2024-01-02 | 2024-01-04\na | Lima | 2024-01-04 | NULL");
}

CASE(in_a_feed_a_new_history_holds_only_from_now_on)
{
    write_job(FEED("scd='2'", CITY("overwrite")));
    events(1, "a,Oslo,2024-01-01,U\na,Rome,2024-01-02,U\n");
    load(3);
    events(2, "a,Lima,2024-01-04,U\n");
    migrate(4, FEED("scd='2'", CITY("version")), "history=\"version\"");
    expect_rows(VERSIONS, "a | Rome | 2024-01-01 | 2024-01-04\na | Lima | 2024-01-04 | NULL");
    load_with(4, "--full");
    expect_step("Customer", "inserted=0 updated=0");
    events(3, "a,Bonn,2024-01-05,U\n");
    migrate(5, FEED("scd='2'", CITY("update")), "history=\"update\"");
    expect_rows(VERSIONS, "a | Rome | 2024-01-01 | 2024-01-04\na | Bonn | 2024-01-04 | NULL");
}

CASE(the_own_columns_are_renamed_added_and_rewritten)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, "1,2024-01-05,a\n");
    snapshot(1, "a,Oslo\n");
    customers("a,Rome\n");
    migrate(
        2,
        CUSTOMER("scd='2' surrogate='Sk' start='Since' end='Till' late='Guessed' current='Now' open-end='9999-12-31'",
                 "") SALES("", ""),
        "Renames the column CustomerKey to Sk | open versions the end 9999-12-31 | Adds the column Now");
    expect_rows("SELECT Sk, Since, Till, Guessed, Now FROM Customer",
                "1 | 2024-01-01 | 2024-01-02 | 0 | 0\n2 | 2024-01-02 | 9999-12-31 | 0 | 1");
    expect_refused(3, CUSTOMER("scd='2' open-end='2024-01-02'", ""), "a version starts at 2024-01-02");
    migrate(3, CUSTOMER("scd='2'", "") SALES("", ""), "Clears the column Now");
    expect_rows("SELECT CustomerKey, EndDate, Now FROM Customer", "1 | 2024-01-02 | NULL\n2 | NULL | NULL");
}

CASE(a_step_that_fails_after_its_migration_changes_nothing)
{
    write_job(CUSTOMER("scd='1'", "<column name='tier' type='integer'/>") SALES("", ""));
    write_file("customers.csv", "id,city,tier\na,Oslo,1\n");
    sales(1, "1,2024-01-05,a\n");
    load(1);
    const char *job = read_file("job.xml");
    customers("a,Rome\n");
    expect_refused(2, CUSTOMER("scd='2' surrogate='Sk'", "<column name='tier'/>") SALES("", ""),
                   "has no column \"tier\"");
    write_file("job.xml", job);
    verify();
    starload(0, "undo job.xml 1");
}

CASE(what_users_have_put_on_a_table_stays_or_is_named)
{
    write_job(TIERED("integer"));
    write_file("customers.csv", "id,city,tier\n1,x,5\n");
    load(1);
    by_hand("CREATE UNIQUE INDEX by_city ON Customer (city); CREATE VIEW tiers AS SELECT tier FROM Customer;"
            "ALTER TABLE Customer ADD COLUMN note text");
    const bool is_remade = !is_on_server();
    write_job(TIERED("text"));
    starload(1, "run job.xml --migrate --dry-run");
    expect_message(is_remade ? "would lose its column note" : "read by the view tiers");
    by_hand(is_remade ? "DROP INDEX by_city; ALTER TABLE Customer DROP COLUMN note; CREATE UNIQUE INDEX by_city ON "
                        "Customer (city)"
                      : "DROP VIEW tiers");
    if (!is_remade) {
        by_hand("ALTER TABLE Customer ADD CONSTRAINT positive CHECK (tier > 0)");
        expect_refused(2, TIERED("text"), "the constraint positive | in the way of the new type of tier");
        by_hand("ALTER TABLE Customer DROP CONSTRAINT positive");
    }
    load_with(2, "--migrate");
    write_file("customers.csv", "id,city,tier\n1,x,5\n2,x,5\n");
    load_fails(3, warehouse_kind() == ON_DUCKDB ? "duplicate key" : "unique");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
