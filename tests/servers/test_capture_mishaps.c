/* Whatever befalls a captured PostgreSQL table, a change is recorded or the step fails, and the application can write.
 */
#include "tests/support/format_1.h"
#include "tests/support/own_server.h"
#include "tests/support/parts.h"

#define PARTITIONED                                                                                                    \
    "CREATE TABLE {t} (id integer, kind text) PARTITION BY LIST (id);"                                                 \
    "CREATE TABLE {t}_1 PARTITION OF {t} FOR VALUES IN (1); CREATE TABLE {t}_2 PARTITION OF {t} FOR VALUES IN (2)"
#define PRUNE "DELETE FROM starload_changes_{t}"

static void expect_told_then(const char *words, const char *current)
{
    load_fails(2, text("%s | %s | starload capture", case_id(), words));
    parts_capture("");
    load_with(2, "--force");
    expect_unsaid("out of date");
    expect_rows(CURRENT, current);
}

CASE(partitions_are_followed_as_they_are_emptied_come_and_go)
{
    parts_start_with(PARTITIONED);
    parts_change(
        "TRUNCATE {t}_2; CREATE TABLE {t}_3 PARTITION OF {t} FOR VALUES IN (3); INSERT INTO {t} VALUES (3, 'awl')");
    load(2);
    expect_message("out of date");
    expect_rows(CURRENT, "1 | saw\n3 | awl");
    parts_change("TRUNCATE {t}_3");
    expect_told_then("partition", "1 | saw");
    parts_change("CREATE TABLE {t}_4 AS SELECT 4 AS id, 'pin' AS kind; ALTER TABLE {t} ATTACH PARTITION {t}_4 FOR "
                 "VALUES IN (4)");
    expect_told_then("partition", "1 | saw\n4 | pin");
    parts_change("ALTER TABLE {t} DETACH PARTITION {t}_4; UPDATE {t}_4 SET kind = 'nail'; ALTER TABLE {t} ATTACH "
                 "PARTITION {t}_4 FOR VALUES IN (4)");
    expect_told_then("partition", "1 | saw\n4 | nail");
    parts_change("DROP TABLE {t}_1");
    expect_told_then("partition", "4 | nail");
}

CASE(the_rows_of_an_heir_are_recorded_too)
{
    parts_start();
    parts_change("CREATE TABLE {t}_hired (owner text) INHERITS ({t}); INSERT INTO {t}_hired VALUES (3, 'awl', 'Ann')");
    expect_told_then("heir", "1 | saw\n2 | axe\n3 | awl");
    parts_change("UPDATE {t} SET kind = 'pin' WHERE id = 3; TRUNCATE ONLY {t}");
    load(3);
    expect_rows(CURRENT, "3 | pin");
}

CASE(a_renamed_column_keeps_its_recorded_values)
{
    parts_start();
    parts_change("UPDATE {t} SET kind = 'adze' WHERE id = 1; ALTER TABLE {t} RENAME kind TO sort;"
                 "UPDATE {t} SET sort = 'maul' WHERE id = 2; ALTER TABLE {t} RENAME sort TO class");
    write_job(
        text("<connection name='shop' odbc='%s'/><dimension name='Part' scd='2'><feed connection='shop' table='%s'/>"
             "<key name='id' type='integer'/><column name='kind' from='class'/></dimension>",
             server_connection(POSTGRES), case_id()));
    load(2);
    parts_capture("");
    load_with(3, "--full");
    expect_rows(CURRENT, "1 | adze\n2 | maul");
    expect_rows(ENDED, "1 | saw\n2 | axe");
}

CASE(a_column_that_takes_the_place_of_another_is_recorded_afresh)
{
    parts_start();
    parts_change("ALTER TABLE {t} ADD better text; UPDATE {t} SET better = upper(kind); ALTER TABLE {t} DROP kind; "
                 "ALTER TABLE {t} RENAME better TO kind");
    expect_told_then("kind", "1 | SAW\n2 | AXE");
}

CASE(the_writers_settings_and_awkward_json_change_no_value)
{
    parts_change("CREATE TABLE {t} (id integer, kind daterange, span interval, notes json, tags int[]);"
                 "INSERT INTO {t} (id, notes) VALUES (1, '[\"\\ud800\"]')");
    write_parts_job(case_id(), "<column name='span'/><column name='notes'/><column name='tags'/>");
    parts_capture("");
    parts_within(parts_begin("SET DateStyle = 'SQL, MDY'; SET IntervalStyle = postgres;"
                             "INSERT INTO {t} VALUES (2, '[2024-02-03,)', '-1 day +2 hours', '[1]', '{1}'), (3, "
                             "'[2024-02-03,)', NULL, '\"\\u0000\"', '{1,2}')"),
                 "COMMIT");
    load(1);
    expect_rows("SELECT id, kind, span, notes, tags FROM Part",
                "1 | NULL | NULL | [\"\\ud800\"] | NULL\n2 | [2024-02-03,) | +0-0 -1 +2:00:00 | [1] | {1}\n3 | "
                "[2024-02-03,) | NULL | \"\\u0000\" | {1,2}");
    parts_change("UPDATE {t} SET notes = NULL WHERE id = 3; TRUNCATE {t}");
    load(2);
    expect_rows(CURRENT, "");
}

CASE(a_table_and_its_schema_may_be_renamed)
{
    parts_change("CREATE SCHEMA {t}_a; CREATE TABLE {t}_a.part (id integer, kind text); INSERT INTO {t}_a.part VALUES "
                 "(1, 'saw')");
    write_parts_job(with_case_id("{t}_a.part"), "");
    starload(0, with_case_id("capture job.xml shop {t}_a.part"));
    load(1);
    parts_change("ALTER SCHEMA {t}_a RENAME TO {t}_b; ALTER TABLE {t}_b.part RENAME TO gear; TRUNCATE {t}_b.gear; "
                 "INSERT INTO {t}_b.gear VALUES (2, 'axe')");
    write_parts_job(with_case_id("{t}_b.gear"), "");
    load(2);
    expect_rows(CURRENT, "2 | axe");
    expect_rows(ENDED, "1 | saw");
}

CASE(pruning_fails_the_step_only_if_it_took_an_unread_change)
{
    parts_start();
    PGconn *open = parts_begin("UPDATE {t} SET kind = 'adze' WHERE id = 1");
    parts_change("UPDATE {t} SET kind = 'maul' WHERE id = 2");
    load(2);
    parts_change(PRUNE);
    load(3);
    parts_within(open, "COMMIT");
    parts_change("TRUNCATE starload_changes_{t}");
    load_fails(4, "pruned | --force");
    load_with(4, "--force");
    load(5);
    starload(0, "drop job.xml Part --force");
    load_fails(5, "pruned");
}

CASE(a_source_that_has_been_taken_back_in_time_is_noticed)
{
    parts_start();
    parts_change("UPDATE {t} SET kind = 'adze' WHERE id = 1");
    load(2);
    parts_change("ALTER TABLE starload_changes_{t} DISABLE TRIGGER USER;" PRUNE " WHERE old_row IS NOT NULL");
    load_fails(3, "restored");
}

static void write_job_at(const OwnServer *server)
{
    write_job(
        text("<connection name='shop' odbc='%s'/><dimension name='Part' scd='2'><feed connection='shop' table='%s'/>"
             "<key name='id' type='integer'/><column name='kind'/></dimension>",
             server->odbc, case_id()));
}

CASE(unread_changes_outlive_a_restore_and_a_standby_misses_no_open_transaction)
{
    const char *table = with_case_id("{t}.{t}");
    parts_change(
        "CREATE SCHEMA {t}; CREATE TABLE {t}.{t} (gone text, id integer, kind text); ALTER TABLE {t}.{t} DROP gone;"
        "INSERT INTO {t}.{t} VALUES (1, 'saw'), (2, 'axe')");
    write_parts_job(table, "");
    starload(0, text("capture job.xml shop %s", table));
    load(1);
    parts_change("UPDATE {t}.{t} SET kind = 'adze' WHERE id = 1; UPDATE {t}.{t} SET kind = 'awl' WHERE id = 1");
    const OwnServer *primary = own_postgres(NULL);
    own_command(text("pg_dump --no-owner --no-acl '%s' -f dump.sql -n %s",
                     server_connection("STARLOAD_TEST_POSTGRES_URL"), case_id()));
    own_command(text("psql -Xq '%s' -o /dev/null -f dump.sql", primary->url));
    postgres_sql(own_session(primary), "ALTER ROLE owner SET search_path = {t}");
    write_job_at(primary);
    expect_told_then("restored", "1 | awl\n2 | axe");
    expect_rows(ENDED, "1 | saw\n1 | adze");

    const OwnServer *standby = own_postgres(primary);
    PGconn *slow = own_session(primary), *quick = own_session(primary), *reader = own_session(standby);
    write_job_at(standby);
    postgres_sql(slow, "BEGIN; UPDATE {t} SET kind = 'pin' WHERE id = 1");
    postgres_sql(quick, "UPDATE {t} SET kind = 'maul' WHERE id = 2");
    postgres_await_in(reader, "SELECT count(*) = 1 FROM {t} WHERE kind = 'maul'");
    load(3);
    postgres_sql(slow, "COMMIT");
    postgres_await_in(reader, "SELECT count(*) = 1 FROM {t} WHERE kind = 'pin'");
    load(4);
    expect_rows(CURRENT, "1 | pin\n2 | maul");
}

CASE(what_the_first_release_has_recorded_is_read_before_and_after_its_triggers_are_replaced)
{
    use_format_1();
    parts_start();
    parts_change("UPDATE {t} SET kind = 'adze' WHERE id = 1");
    use_todays_format();
    load(2);
    expect_message("out of date | starload capture");
    parts_change("UPDATE {t} SET kind = 'awl' WHERE id = 1; UPDATE {t} SET kind = 'pin' WHERE id = 1");
    parts_capture("");
    load(3);
    expect_unsaid("out of date");
    expect_rows(CURRENT, "1 | pin\n2 | axe");
    expect_rows(ENDED, "1 | saw\n1 | adze\n1 | awl");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
