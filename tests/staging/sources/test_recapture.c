/* Rows that leave a captured SQLite table without a DELETE that a trigger sees. */
#include "tests/support/harness.h"

#define TOOLS(attributes, changes)                                                                                     \
    SOURCE "<table name='Tools' mode='merge' " attributes "><feed connection='source' table='tools'/>" changes         \
           "<key name='id' type='integer'/><column name='kind'/></table>"
#define CAPTURE "capture job.xml source tools"
#define KINDS "SELECT id, kind FROM Tools"
#define MAKE_TOOLS "CREATE TABLE tools (id INTEGER PRIMARY KEY, kind TEXT, seen DEFAULT '2024-01-01');"
#define FOUR "INSERT INTO tools (id, kind) VALUES (1, 'saw'), (2, 'axe'), (3, 'awl'), (4, 'adze');"

static void begin(const char *job, const char *script)
{
    write_job(job);
    source_sql(script);
    starload(0, CAPTURE);
    load(1);
}

CASE(a_table_made_anew_loses_the_keys_that_it_lacks_even_unread_ones)
{
    begin(TOOLS("", ""), MAKE_TOOLS FOUR);
    source_sql("INSERT INTO tools (id, kind) VALUES (5, 'file'); DROP TABLE tools;" MAKE_TOOLS FOUR
               "DELETE FROM tools WHERE id = 3");
    starload(0, CAPTURE);
    source_sql("INSERT INTO tools (id, kind) VALUES (6, 'rasp')");
    load(2);
    const char *const left = "1 | saw\n2 | axe\n4 | adze\n6 | rasp";
    expect_rows(KINDS, left);
    load_with(3, "--full");
    expect_rows(KINDS, left);
    starload(0, "drop job.xml Tools --force");
    load(4);
    expect_rows(KINDS, left);
}

CASE(a_new_capture_that_lacks_most_keys_needs_force)
{
    begin(TOOLS("", "<changes at='seen'/>"), MAKE_TOOLS FOUR);
    starload(0, CAPTURE " --drop");
    source_sql("DELETE FROM tools");
    starload(0, CAPTURE);
    load_fails(2, "lacks 4 of the 4 | max-missing");
    load_with(2, "--force");
    expect_rows(KINDS, "");
}

CASE(a_version_ends_where_the_new_capture_begins_and_a_bad_row_stays)
{
    begin(SOURCE "<dimension name='Tools' scd='2' max-rejects='1'><feed connection='source' table='tools'/>"
                 "<key name='id' type='integer'/><column name='kind' required='true'/></dimension>",
          MAKE_TOOLS FOUR);
    starload(0, CAPTURE " --drop");
    source_sql("DELETE FROM tools WHERE id = 1; UPDATE tools SET kind = NULL WHERE id = 2; UPDATE tools SET kind = "
               "'pin' WHERE id = 3");
    starload(0, CAPTURE);
    load(2);
    expect_rows(KINDS " WHERE EndDate IS NULL", "2 | axe\n3 | pin\n4 | adze");
    expect_rows(KINDS " WHERE EndDate = (SELECT max(StartDate) FROM Tools)", "1 | saw\n3 | awl");
    verify();
}

CASE(replace_is_seen_through_every_kind_of_unique_index)
{
    static const char *const tables[] = {
        "CREATE TABLE tools (id INTEGER PRIMARY KEY, kind TEXT UNIQUE COLLATE NOCASE);",
        "CREATE TABLE tools (id PRIMARY KEY, kind); CREATE UNIQUE INDEX \"by (kind)\" ON tools (lower(kind) DESC, 1 + "
        "1);",
        "CREATE TABLE tools (id PRIMARY KEY, kind) WITHOUT ROWID; CREATE UNIQUE INDEX k ON tools (kind COLLATE NOCASE) "
        "WHERE id > 0 -- all\n;"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(tables); i++) {
        case_begin_again();
        begin(TOOLS("", ""), text("%s" FOUR, tables[i / 2]));
        source_sql(text("PRAGMA recursive_triggers = %zu;"
                        "REPLACE INTO tools VALUES (5, 'SAW'); INSERT OR IGNORE INTO tools VALUES (6, 'AXE');"
                        "INSERT INTO tools VALUES (2, 'hatchet') ON CONFLICT (id) DO UPDATE SET kind = excluded.kind;"
                        "UPDATE OR REPLACE tools SET kind = 'AWL' WHERE id = 4; REPLACE INTO tools VALUES (5, 'bow')",
                        i % 2));
        load(2);
        expect_rows(KINDS, "2 | hatchet\n4 | AWL\n5 | bow");
    }
}

CASE(replacing_a_row_by_itself_makes_no_version)
{
    begin(SOURCE
          "<dimension name='Tools' scd='2'><feed connection='source' table='tools'/><key name='kind'/></dimension>",
          MAKE_TOOLS FOUR);
    source_sql("REPLACE INTO tools (id, kind) VALUES (1, 'saw'), (2, 'pin')");
    load(2);
    expect_step("Tools", "inserted=1 expired=1");
    expect_rows("SELECT kind FROM Tools WHERE EndDate IS NULL", "saw\npin\nawl\nadze");
}

CASE(an_index_that_the_triggers_do_not_know_stops_the_step_once_it_has_cost_a_row)
{
    begin(TOOLS("", ""), MAKE_TOOLS FOUR);
    source_sql("CREATE UNIQUE INDEX k ON tools (kind)");
    load(2);
    expect_message("out of date | starload capture");
    source_sql("REPLACE INTO tools (id, kind) VALUES (5, 'saw')");
    load_fails(3, "REPLACE | starload capture");
    starload(0, CAPTURE);
    source_sql("DROP INDEX k; INSERT INTO tools (id, kind) VALUES (6, 'axe')");
    load(3);
    expect_rows(KINDS, "2 | axe\n3 | awl\n4 | adze\n5 | saw\n6 | axe");
}

CASE(a_newer_trigger_that_writes_to_the_table_stops_the_step_until_it_fires_last)
{
    begin(TOOLS("", ""), MAKE_TOOLS FOUR "CREATE TABLE audit (n);");
    source_sql("CREATE TRIGGER counts AFTER INSERT ON tools BEGIN INSERT INTO audit SELECT count(*) FROM tools; END");
    load(2);
    source_sql(
        "CREATE TRIGGER shouts AFTER INSERT ON tools BEGIN UPDATE tools SET kind = upper(kind) WHERE id = NEW.id; END;"
        "INSERT INTO tools (id, kind) VALUES (5, 'file')");
    load_fails(3, "newer trigger | starload capture");
    starload(0, CAPTURE);
    source_sql("INSERT INTO tools (id, kind) VALUES (6, 'rasp')");
    load(3);
    expect_rows(KINDS " WHERE id > 4", "5 | FILE\n6 | RASP");
}

CASE(a_source_that_is_restored_from_a_backup_needs_a_new_capture)
{
    begin(TOOLS("", ""), MAKE_TOOLS FOUR);
    source_sql(text("VACUUM INTO '%s'; DELETE FROM tools WHERE id = 1", case_path("backup.db")));
    load(2);
    rename_file("backup.db", "source.db");
    load_fails(3, "restored from a backup | drop the capture");
    source_sql("INSERT INTO tools (id, kind) VALUES (5, 'file'), (6, 'rasp')");
    load_fails(3, "restored from a backup");
    starload(0, CAPTURE " --drop");
    starload(0, CAPTURE);
    load(3);
    expect_rows("SELECT id FROM Tools", "1\n2\n3\n4\n5\n6");
}

CASE(a_column_that_is_not_recorded_stops_a_step_that_would_take_it)
{
    begin(TOOLS("", "<columns/>"), MAKE_TOOLS FOUR);
    source_sql("ALTER TABLE tools ADD COLUMN price DEFAULT 5");
    load_fails(2, "price | starload capture");
    starload(0, CAPTURE);
    load(2);
    expect_rows("SELECT DISTINCT price FROM Tools", "5");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
