/* starload capture and <feed>, on a SQLite source. */
#include "tests/support/harness.h"

#define PARTS_AS(name, scd, children)                                                                                  \
    "<dimension name='" name "' scd='" scd "'><feed connection='source' table='part'/>"                                \
    "<key name='id' type='integer'/><column name='kind'/>" children "</dimension>\n"
#define PARTS PARTS_AS("Part", "2", "")
#define CAPTURE "capture job.xml source part"
#define CURRENT "SELECT id, kind FROM Part WHERE EndDate IS NULL"
#define ENDED "SELECT id, kind FROM Part WHERE EndDate IS NOT NULL"

static void start(const char *steps)
{
    source_sql("CREATE TABLE part (id INTEGER PRIMARY KEY, kind TEXT); INSERT INTO part VALUES (1, 'saw'), (2, 'axe')");
    write_job(text(SOURCE "%s", steps));
    starload(0, CAPTURE);
    load(1);
}

CASE(rows_already_there_are_inserts)
{
    start(PARTS);
    expect_step("Part", "read=2 inserted=2");
    expect_rows(CURRENT, "1 | saw\n2 | axe");
    load(2);
    expect_step("Part", "read=0");
}

CASE(inserts_updates_and_deletes_make_the_history)
{
    start(PARTS);
    source_sql("INSERT INTO part VALUES (3, 'awl'); UPDATE part SET kind = 'adze' WHERE id = 1");
    source_sql("UPDATE part SET kind = NULL WHERE id = 1; DELETE FROM part WHERE id = 2");
    load(2);
    expect_step("Part", "read=6");
    expect_rows(CURRENT, "1 | NULL\n3 | awl");
    expect_rows(ENDED, "1 | saw\n1 | adze\n2 | axe");
    verify();
}

CASE(versions_are_dated_by_the_source_in_utc)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    const char *before = case_own(g_date_time_format(now, "%F %T"), g_free);
    start(PARTS);
    g_autoptr(GDateTime) later = g_date_time_new_now_utc();
    const char *after = case_own(g_date_time_format(later, "%F %T.%f"), g_free);
    const char *started = value_of("SELECT max(StartDate) FROM Part");
    expect_that(g_strcmp0(before, started) <= 0 && g_strcmp0(started, after) <= 0);
}

CASE(changes_within_one_instant_keep_their_order)
{
    const char *script = "BEGIN;";
    for (int i = 0; i < 20; i++)
        script = text("%s DELETE FROM part WHERE id = 1; INSERT INTO part VALUES (1, 'v%d');", script, i);
    start(PARTS);
    source_sql(text("%s COMMIT", script));
    load(2);
    expect_rows(CURRENT, "1 | v19\n2 | axe");
    verify();
}

CASE(a_change_of_key_ends_one_member_and_starts_another)
{
    start(PARTS);
    source_sql("UPDATE part SET id = 7 WHERE id = 1");
    load(2);
    expect_rows(CURRENT, "7 | saw\n2 | axe");
    expect_rows(ENDED, "1 | saw");
}

CASE(the_business_key_need_not_be_the_primary_key)
{
    start("<dimension name='Part' scd='2'><feed connection='source' table='part'/>"
          "<key name='kind'/><column name='id' type='integer'/></dimension>");
    source_sql("UPDATE part SET kind = 'awl' WHERE id = 1");
    load(2);
    expect_rows(CURRENT, "1 | awl\n2 | axe");
    expect_rows(ENDED, "1 | saw");
}

CASE(a_replaced_row_and_a_rolled_back_one_come_out_right)
{
    start(PARTS);
    source_sql("REPLACE INTO part VALUES (1, 'awl'); BEGIN; DELETE FROM part; ROLLBACK");
    load(2);
    expect_rows(CURRENT, "1 | awl\n2 | axe");
}

CASE(each_step_keeps_its_own_position)
{
    start(PARTS PARTS_AS("Latest", "1", ""));
    source_sql("DELETE FROM part WHERE id = 2");
    load_with(2, "Part");
    source_sql("INSERT INTO part VALUES (3, 'awl')");
    load(3);
    expect_step("Part", "read=1");
    expect_step("Latest", "read=2");
    expect_rows("SELECT id, kind, IsDeleted FROM Latest", "1 | saw | 0\n2 | axe | 1\n3 | awl | 0");
}

CASE(a_fact_mirrors_its_table)
{
    start("<fact name='Stock'><feed connection='source' table='part'/>"
          "<key name='id' type='integer'/><column name='kind'/></fact>");
    source_sql("UPDATE part SET id = 7 WHERE id = 1; UPDATE part SET kind = 'adze' WHERE id = 2");
    load(2);
    expect_rows("SELECT id, kind FROM Stock", "7 | saw\n2 | adze");
}

CASE(a_dry_or_failed_run_leaves_the_position)
{
    start(PARTS);
    source_sql("INSERT INTO part VALUES (3, 'awl')");
    load_with(2, "--dry-run");
    write_job(SOURCE PARTS_AS("Part", "2", "<cleanse>DELETE FROM nowhere</cleanse>"));
    load_fails(2, "nowhere");
    write_job(SOURCE PARTS);
    load(2);
    expect_step("Part", "read=1 inserted=1");
    load_with(3, "--full");
    expect_step("Part", "read=3 inserted=0 updated=0");
}

CASE(capturing_twice_records_nothing_twice)
{
    start(PARTS);
    starload(0, CAPTURE);
    source_sql("INSERT INTO part VALUES (3, 'awl')");
    load(2);
    expect_step("Part", "read=1");
}

CASE(show_lists_the_changes)
{
    start(PARTS);
    source_sql("UPDATE part SET kind = 'adze' WHERE id = 1; DELETE FROM part WHERE id = 2");
    const char *shown = starload(0, CAPTURE " --show --csv")->out;
    expect_output("_change_type|_commit_version|_commit_timestamp");
    expect_that(g_regex_match_simple("^.*\n1,saw,insert,.*\n2,axe,insert,.*\n1,saw,update_preimage,.*\n"
                                     "1,adze,update_postimage,.*\n2,axe,delete,.*\n$",
                                     shown, 0, 0));
}

CASE(drop_stops_recording_and_the_feed_says_so)
{
    start(PARTS);
    starload(0, CAPTURE " --drop");
    source_sql("INSERT INTO part VALUES (3, 'awl')");
    load_fails(2, "job.xml:4|part|starload capture");
    starload(1, CAPTURE " --show");
}

CASE(a_capture_started_again_is_read_from_its_start)
{
    start(PARTS);
    source_sql("UPDATE part SET kind = 'adze' WHERE id = 1; UPDATE part SET kind = 'file' WHERE id = 1");
    load(2);
    starload(0, CAPTURE " --drop");
    source_sql("UPDATE part SET kind = 'awl' WHERE id = 1");
    starload(0, CAPTURE);
    load(3);
    expect_rows(CURRENT, "1 | awl\n2 | axe");
}

CASE(pruning_what_has_been_read_loses_nothing)
{
    start(PARTS);
    source_sql("DELETE FROM starload_changes_part WHERE _commit_timestamp < datetime('now', '+1 day')");
    load(2);
    source_sql("UPDATE part SET kind = 'adze' WHERE id = 1");
    load_with(3, "--full");
    expect_rows(CURRENT, "1 | adze\n2 | axe");
    expect_rows(ENDED, "1 | saw");
}

CASE(pruning_what_has_not_been_read_needs_force)
{
    start(PARTS);
    source_sql("DELETE FROM part WHERE id = 2; DELETE FROM starload_changes_part; INSERT INTO part VALUES (3, 'awl')");
    load_fails(2, "pruned|--force");
    load_with(2, "--force");
    expect_rows(CURRENT, "1 | saw\n2 | axe\n3 | awl");
}

CASE(a_table_made_anew_fails_the_feed_until_it_is_captured_again)
{
    start(PARTS);
    source_sql("DROP TABLE part; CREATE TABLE part (id, kind); INSERT INTO part VALUES (1, 'adze'), (2, 'axe')");
    load_fails(2, "triggers|starload capture");
    starload(0, CAPTURE);
    load(2);
    expect_rows(CURRENT, "1 | adze\n2 | axe");
}

CASE(an_update_that_shifts_keys_loses_no_member)
{
    start("<dimension name='Part' scd='2'><feed connection='source' table='part'/>"
          "<key name='kind'/><column name='id' type='integer'/></dimension>");
    source_sql("UPDATE part SET kind = CASE kind WHEN 'saw' THEN 'axe' ELSE 'adze' END");
    load(2);
    expect_rows(CURRENT, "1 | axe\n2 | adze");
}

CASE(an_added_column_is_recorded_once_capture_is_run_again)
{
    start(PARTS);
    source_sql("ALTER TABLE part ADD COLUMN shelf TEXT; UPDATE part SET kind = 'adze' WHERE id = 2");
    starload(0, CAPTURE);
    source_sql("UPDATE part SET shelf = 'top' WHERE id = 1");
    write_job(SOURCE PARTS_AS("Part", "2", "<column name='shelf'/>"));
    load(2);
    expect_rows("SELECT id, kind, shelf FROM Part WHERE EndDate IS NULL", "1 | saw | top\n2 | adze | NULL");
    verify();
}

CASE(awkward_names_and_a_table_without_a_key_work)
{
    source_sql("CREATE TABLE \"it's; \"\"odd\"\"\" (\"part no\", \"select\", \"a?b\")");
    write_job(SOURCE "<dimension name='Part' scd='1'><feed connection='source' table='it&apos;s; \"odd\"'/>"
                     "<key name='id' from='part no'/><column name='kind' from='select'/></dimension>");
    process_expect(process_start((const char *[]){"capture", "job.xml", "source", "it's; \"odd\"", NULL}), 0);
    source_sql("INSERT INTO \"it's; \"\"odd\"\"\" VALUES ('007', 'saw', 1)");
    load(1);
    expect_rows("SELECT id, kind FROM Part", "007 | saw");
}

CASE(a_wrong_call_says_what_is_missing)
{
    start(PARTS);
    starload(1, "capture job.xml source parts");
    expect_message("parts");
    starload(2, "capture job.xml shop part");
    expect_message("shop");
    starload(2, CAPTURE " --show --drop");
    starload(2, "capture job.xml source");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
