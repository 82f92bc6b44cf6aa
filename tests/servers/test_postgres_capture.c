/* starload capture and <feed>, on a PostgreSQL source. */
#include "tests/support/parts.h"

static void change_as_replica(const char *statements)
{
    postgres_sql(postgres_admin(), text("BEGIN; SET LOCAL session_replication_role = replica; %s; COMMIT", statements));
}

CASE(inserts_updates_and_deletes_make_the_history)
{
    parts_start();
    expect_rows(CURRENT, "1 | saw\n2 | axe");
    parts_change("INSERT INTO {t} VALUES (3, 'awl')");
    parts_change("UPDATE {t} SET kind = 'adze' WHERE id = 1");
    parts_change("DELETE FROM {t} WHERE id = 2");
    load(2);
    expect_rows(CURRENT, "1 | adze\n3 | awl");
    expect_rows(ENDED, "1 | saw\n2 | axe");
    parts_capture("--show");
    expect_output("_commit_version|insert|update_preimage|update_postimage|delete|adze");
    load(3);
    expect_step("Part", "inserted=0 updated=0 expired=0");
    verify();
}

CASE(a_transaction_that_began_first_and_commits_last_is_not_lost)
{
    parts_start();
    PGconn *first = parts_begin("UPDATE {t} SET kind = 'adze' WHERE id = 1");
    PGconn *second = parts_begin("INSERT INTO {t} VALUES (3, 'awl')");
    parts_within(second, "COMMIT");
    load(2);
    expect_rows(CURRENT " AND id < 3", "1 | saw\n2 | axe");
    load(3);
    parts_within(first, "COMMIT");
    load(4);
    expect_rows(CURRENT, "1 | adze\n2 | axe\n3 | awl");
    verify();
}

CASE(a_row_ends_as_its_last_writer_left_it_whoever_began_first)
{
    parts_start();
    PGconn *first = parts_begin("UPDATE {t} SET kind = 'maul' WHERE id = 2");
    parts_within(parts_begin("UPDATE {t} SET kind = 'adze' WHERE id = 1"), "COMMIT");
    load(2);
    parts_within(first, "UPDATE {t} SET kind = 'awl' WHERE id = 1; COMMIT");
    load(3);
    expect_rows(CURRENT, "1 | awl\n2 | maul");
    expect_rows(ENDED, "1 | saw\n1 | adze\n2 | axe");
}

CASE(a_rolled_back_transaction_leaves_nothing_and_holds_nothing_up)
{
    parts_start();
    PGconn *undone = parts_begin("DELETE FROM {t} WHERE id = 1");
    parts_change("INSERT INTO {t} VALUES (3, 'awl')");
    load(2);
    parts_within(undone, "ROLLBACK");
    load(3);
    expect_rows(CURRENT, "1 | saw\n2 | axe\n3 | awl");
}

CASE(a_change_of_key_ends_one_member_and_starts_another)
{
    parts_start();
    parts_change("UPDATE {t} SET id = 7 WHERE id = 1");
    load(2);
    expect_rows(CURRENT, "7 | saw\n2 | axe");
    expect_rows(ENDED, "1 | saw");
}

CASE(keys_swapped_in_one_statement_both_stay)
{
    parts_start();
    parts_change("ALTER TABLE {t} DROP CONSTRAINT {t}_pkey, ADD PRIMARY KEY (id) DEFERRABLE");
    parts_change("UPDATE {t} SET id = 3 - id");
    load(2);
    expect_rows(CURRENT, "2 | saw\n1 | axe");
}

CASE(truncate_deletes_every_row)
{
    parts_start();
    parts_within(parts_begin("TRUNCATE {t}; INSERT INTO {t} VALUES (2, 'maul')"), "COMMIT");
    load(2);
    expect_rows(CURRENT, "2 | maul");
    expect_rows(ENDED, "1 | saw\n2 | axe");
}

CASE(an_added_column_breaks_no_write_and_can_be_loaded)
{
    parts_start();
    parts_change("ALTER TABLE {t} ADD COLUMN shelf text");
    parts_change("UPDATE {t} SET kind = 'adze' WHERE id = 2");
    parts_capture("");
    parts_change("UPDATE {t} SET shelf = 'top' WHERE id = 1");
    write_parts_job(case_id(), "<column name='shelf'/>");
    load(2);
    expect_rows("SELECT id, kind, shelf FROM Part WHERE EndDate IS NULL", "1 | saw | top\n2 | adze | NULL");
    verify();
}

CASE(a_dropped_or_renamed_column_breaks_no_write)
{
    parts_start();
    parts_change("ALTER TABLE {t} ADD COLUMN shelf text, ADD COLUMN bin text");
    parts_capture("");
    parts_change("ALTER TABLE {t} DROP COLUMN shelf");
    parts_change("ALTER TABLE {t} RENAME COLUMN bin TO box");
    parts_change("INSERT INTO {t} VALUES (3, 'awl', 'red')");
    load(2);
    expect_rows(CURRENT, "1 | saw\n2 | axe\n3 | awl");
}

CASE(values_keep_their_types_in_a_table_of_another_schema)
{
    parts_change("CREATE SCHEMA {t}_s");
    parts_change("CREATE TABLE {t}_s.part (id bigint, kind text, price numeric(12,4), sold boolean, seen timestamptz,"
                 " weight float8)");
    write_parts_job(text("%s_s.part", case_id()),
                    "<column name='price' type='decimal(12,4)'/><column name='sold' type='boolean'/>"
                    "<column name='seen' type='timestamp'/><column name='weight' type='float'/>");
    starload(0, text("capture job.xml shop %s_s.part", case_id()));
    parts_change(
        "INSERT INTO {t}_s.part VALUES (9007199254740993, 'såg', 1.0001, true, '2024-02-03 10:00:00.000001+02',"
        " 0.123456789012345)");
    load(1);
    expect_rows("SELECT id, kind, price, sold, seen, weight FROM Part",
                "9007199254740993 | såg | 1.0001 | 1 | 2024-02-03 08:00:00.000001 | 0.123456789012345");
}

CASE(a_writer_needs_no_right_to_the_recorded_changes)
{
    parts_start();
    PGconn *admin = case_own(PQconnectdb(server_connection("STARLOAD_TEST_POSTGRES_ADMIN")), (GDestroyNotify)PQfinish);
    parts_within(admin, "CREATE ROLE {t}; GRANT INSERT ON {t} TO {t}; SET ROLE {t}; INSERT INTO {t} VALUES (3, 'awl')");
    load(2);
    expect_rows(CURRENT, "1 | saw\n2 | axe\n3 | awl");
}

CASE(pruning_what_has_been_read_loses_nothing)
{
    parts_start();
    parts_change("DELETE FROM starload_changes_{t} WHERE _commit_timestamp < now() + interval '1 day'");
    parts_change("UPDATE {t} SET kind = 'adze' WHERE id = 1");
    load(2);
    expect_rows(CURRENT, "1 | adze\n2 | axe");
    expect_rows(ENDED, "1 | saw");
}

CASE(drop_leaves_the_table_as_it_was)
{
    parts_start();
    parts_capture("--drop");
    parts_change("INSERT INTO {t} VALUES (3, 'awl')");
    load_fails(2, "starload capture");
    parts_change("DROP TABLE {t} RESTRICT");
}

CASE(another_kind_of_source_is_refused)
{
    server_sql(MARIADB, "CREATE TABLE {t} (id integer)");
    write_job(text("<connection name='shop' odbc='%s'/>\n<calendar name='Days' from='2024-01-01' to='2024-01-01'/>",
                   server_connection(MARIADB)));
    starload(1, text("capture job.xml shop %s", case_id()));
    expect_message("SQLite|PostgreSQL");
}

CASE(rows_that_went_while_nothing_was_recorded_are_deleted)
{
    parts_start();
    parts_change("INSERT INTO {t} VALUES (3, 'awl'), (4, 'pin')");
    parts_change("ALTER TABLE {t} DISABLE TRIGGER USER");
    parts_change("DELETE FROM {t} WHERE id = 3");
    load_fails(2, "disabled | starload capture");
    parts_capture("");
    load(2);
    expect_rows(ENDED, "3 | awl");
    parts_capture("--drop");
    parts_change("DELETE FROM {t} WHERE id = 1");
    parts_capture("");
    load(3);
    expect_rows(CURRENT, "2 | axe\n4 | pin");
    verify();
}

CASE(triggers_that_have_been_off_for_a_while_are_noticed)
{
    parts_start();
    parts_change("ALTER TABLE {t} DISABLE TRIGGER USER");
    parts_change("UPDATE {t} SET kind = 'adze' WHERE id = 1");
    parts_change("ALTER TABLE {t} ENABLE TRIGGER USER");
    load_fails(2, "have been disabled | starload capture");
    parts_capture("");
    load(2);
    expect_rows(CURRENT, "1 | adze\n2 | axe");
}

CASE(a_session_that_acts_as_a_replica_is_recorded_too)
{
    parts_start();
    change_as_replica("TRUNCATE {t}; INSERT INTO {t} VALUES (1, 'adze')");
    load(2);
    expect_rows(CURRENT, "1 | adze");
}

CASE(ordinary_triggers_are_read_on_until_a_new_capture_makes_up_for_them)
{
    parts_start();
    parts_change("ALTER TABLE {t} ENABLE TRIGGER USER");
    parts_change("COMMENT ON TABLE starload_changes_{t} IS NULL");
    parts_change("INSERT INTO {t} VALUES (3, 'awl')");
    change_as_replica("DELETE FROM {t} WHERE id = 1");
    load(2);
    expect_message("out of date | starload capture");
    expect_rows(CURRENT, "1 | saw\n2 | axe\n3 | awl");
    parts_capture("");
    load(3);
    expect_unsaid("out of date");
    expect_rows(CURRENT, "2 | axe\n3 | awl");
}

CASE(a_column_that_comes_with_values_needs_them_recorded)
{
    parts_start();
    parts_change("ALTER TABLE {t} ADD COLUMN price integer DEFAULT 5");
    load(2);
    write_parts_job(case_id(), "<column name='price' history='overwrite'/>");
    load_fails(3, "price | starload capture");
    parts_capture("");
    load(3);
    expect_rows("SELECT id, price FROM Part", "1 | 5\n2 | 5");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
