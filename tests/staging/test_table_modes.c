/* Plain tables in their five modes, and stages. */
#include "tests/support/harness.h"

#define COLUMNS "<column name='id' type='integer'/><column name='city'/>"
#define KEYED "<key name='id' type='integer'/><column name='city'/>"
#define PLACES "SELECT id, city FROM Place"

static void write_table_job(const char *attributes, const char *children)
{
    write_job(text("<table name='Place' %s><files path='in/*.csv'/>%s</table>", attributes, children));
}

static void deliver(const char *name, const char *rows)
{
    write_file(text("in/%s.csv", name), text("id,city\n%s", rows));
}

CASE(create_fills_a_table_once_and_then_fails)
{
    write_table_job("mode='create'", COLUMNS);
    deliver("a", "1,Leeds\n");
    load(1);
    expect_step("Place", "read=1 inserted=1");
    deliver("a", "2,York\n");
    load_fails(2, "Place | exists");
    expect_rows(PLACES, "1 | Leeds");
}

CASE(a_failed_create_can_be_repeated)
{
    write_table_job("mode='create'", COLUMNS);
    deliver("a", "one,Leeds\n");
    load_fails(1, "a.csv:2");
    expect_no_table("Place");
    deliver("a", "1,Leeds\n");
    load(1);
    expect_rows(PLACES, "1 | Leeds");
}

CASE(create_if_missing_leaves_an_existing_table_alone)
{
    write_table_job("mode='create-if-missing'", COLUMNS);
    deliver("a", "1,Leeds\n");
    load(1);
    deliver("a", "2,York\n");
    load(2);
    expect_step("Place", "status=ok inserted=0");
    load_with(3, "--full");
    remove_file("in/a.csv");
    load(4);
    expect_rows(PLACES, "1 | Leeds");
}

CASE(replace_is_the_default_and_every_row_counts)
{
    write_table_job("", COLUMNS);
    deliver("a", "1,Leeds\n2,York\n");
    load(1);
    deliver("a", "2,York\n2,York\n");
    deliver("b", "2,York\n3,\n");
    for (int day = 2; day <= 3; day++) {
        load(day);
        expect_step("Place", "read=4");
        expect_rows(PLACES, "2 | York\n2 | York\n2 | York\n3 | NULL");
    }
    verify();
}

CASE(a_failed_replace_keeps_the_old_rows)
{
    write_table_job("mode='replace'", COLUMNS);
    deliver("a", "1,Leeds\n");
    load(1);
    deliver("a", "2,York\nthree,Hull\n");
    load_fails(2, "a.csv:3 | three");
    remove_file("in/a.csv");
    load_fails(2, "in/*.csv");
    expect_rows(PLACES, "1 | Leeds");
}

CASE(a_header_alone_empties_the_table_only_by_force)
{
    write_table_job("", COLUMNS);
    deliver("a", "1,Leeds\n");
    load(1);
    deliver("a", "");
    load_fails(2, "0 rows in place of 1 | max-missing | --force");
    expect_rows(PLACES, "1 | Leeds");
    load_with(2, "--force");
    expect_rows(PLACES, "");
}

CASE(a_key_in_a_replace_table_is_checked)
{
    write_table_job("", KEYED);
    deliver("a", "1,Leeds\n1,Leeds\n");
    load(1);
    deliver("b", "1,York\n");
    load_fails(2, "a.csv | b.csv");
    expect_rows(PLACES, "1 | Leeds");
}

CASE(append_adds_each_file_once)
{
    write_table_job("mode='append'", COLUMNS);
    deliver("a", "1,Leeds\n1,Leeds\n");
    load(1);
    deliver("b", "1,Leeds\n2,York\n");
    load(2);
    expect_step("Place", "read=2 inserted=2");
    deliver("a", "1,Leeds\n1,Leeds\n");
    remove_file("in/b.csv");
    load(3);
    expect_step("Place", "read=0 inserted=0");
    load_with(4, "--full");
    expect_rows(PLACES, "1 | Leeds\n1 | Leeds\n1 | Leeds\n2 | York");
    verify();
}

static void append_then_change_a_file(const char *attributes)
{
    write_table_job(text("mode='append' %s", attributes), COLUMNS);
    deliver("a", "1,Leeds\n2,York\n");
    deliver("b", "1,Leeds\n");
    load(1);
    deliver("a", "2,York\n3,Hull\n");
    deliver("c", "4,Bath\n");
}

CASE(a_changed_file_fails_an_append)
{
    append_then_change_a_file("");
    load_fails(2, "a.csv | changed= | add | replace");
    expect_rows(PLACES, "1 | Leeds\n1 | Leeds\n2 | York");
}

CASE(changed_add_keeps_the_earlier_rows)
{
    append_then_change_a_file("changed='add'");
    load(2);
    expect_step("Place", "inserted=3 deleted=0");
    expect_rows(PLACES, "1 | Leeds\n1 | Leeds\n2 | York\n2 | York\n3 | Hull\n4 | Bath");
}

CASE(changed_replace_withdraws_only_that_files_rows)
{
    append_then_change_a_file("changed='replace'");
    load(2);
    expect_rows(PLACES, "1 | Leeds\n2 | York\n3 | Hull\n4 | Bath");
    deliver("a", "");
    load(3);
    expect_step("Place", "inserted=0 deleted=2");
    expect_rows(PLACES, "1 | Leeds\n4 | Bath");
}

CASE(changed_replace_withdraws_what_changed_add_kept)
{
    append_then_change_a_file("changed='add'");
    load(2);
    write_table_job("mode='append' changed='replace'", COLUMNS);
    deliver("a", "5,Ely\n");
    load(3);
    expect_rows(PLACES, "1 | Leeds\n4 | Bath\n5 | Ely");
}

CASE(a_failed_correction_withdraws_nothing)
{
    append_then_change_a_file("changed='replace'");
    deliver("d", "five,Ely\n");
    load_fails(2, "d.csv:2");
    expect_rows(PLACES, "1 | Leeds\n1 | Leeds\n2 | York");
}

CASE(merge_upserts_by_key_and_the_later_file_wins)
{
    write_table_job("mode='merge'", KEYED);
    deliver("a", "1,Leeds\n2,York\n");
    load(1);
    deliver("b", "1,Leeds\n2,Hull\n3,Bath\n");
    deliver("c", "3,Ely\n");
    load(2);
    expect_step("Place", "read=4 inserted=1 updated=1");
    load(3);
    expect_step("Place", "read=0");
    expect_rows(PLACES, "1 | Leeds\n2 | Hull\n3 | Ely");
    verify();
}

CASE(merge_deletes_missing_rows_under_a_guard)
{
    write_table_job("mode='merge' missing='delete'", KEYED);
    deliver("a", "1,Leeds\n2,York\n3,Hull\n");
    load(1);
    deliver("a", "1,Leeds\n2,York\n");
    load(2);
    expect_step("Place", "deleted=1");
    deliver("a", "4,Bath\n");
    load_fails(3, "max-missing | --force");
    expect_rows(PLACES, "1 | Leeds\n2 | York");
    load_with(3, "--force");
    expect_rows(PLACES, "4 | Bath");
}

CASE(merge_takes_changes_in_any_order)
{
    write_table_job("mode='merge'", KEYED "<changes at='at' op='op' delete='D'/>");
    write_file("in/a.csv", "id,city,at,op\n1,York,2024-01-05,U\n2,,2024-01-05,D\n3,Bath,2024-01-01,I\n");
    load(6);
    write_file("in/b.csv", "id,city,at,op\n1,Leeds,2024-01-01,I\n2,Hull,2024-01-01,I\n3,,2024-01-02,D\n");
    load(7);
    expect_rows(PLACES, "1 | York");
}

CASE(merge_reads_above_a_watermark)
{
    write_job(
        SOURCE
        "<table name='Place' mode='merge'><query connection='source' watermark='n' overlap='0'>SELECT * FROM place"
        "</query>" KEYED "</table>");
    source_sql("CREATE TABLE place (id integer, city text, n integer);"
               "INSERT INTO place VALUES (1, 'Leeds', 1), (2, 'York', 2)");
    load(1);
    source_sql("UPDATE place SET city = 'unseen' WHERE id = 1; INSERT INTO place VALUES (3, 'Hull', 3)");
    load(2);
    expect_rows(PLACES, "1 | Leeds\n2 | York\n3 | Hull");
}

CASE(an_aggregate_follows_every_mode_that_changes_rows)
{
    static const char *const modes[] = {"mode='replace'", "mode='append' changed='replace'"};
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        write_job(text("<table name='Place%zu' %s><files path='in/*.csv'/>" COLUMNS "</table>"
                       "<aggregate name='Total%zu' from='Place%zu'><group name='city'/>"
                       "<measure name='n' function='count'/></aggregate>",
                       i, modes[i], i, i));
        deliver("a", "1,Leeds\n2,York\n");
        load(1);
        deliver("a", "2,York\n3,York\n4,Hull\n");
        load(2);
        expect_rows(text("SELECT city, n FROM Total%zu", i), "York | 2\nHull | 1");
        verify();
    }
}

#define STAGES                                                                                                         \
    SOURCE "<stage name='accounts'><query connection='source'>SELECT * FROM account</query></stage>"                   \
           "<stage name='places'><files path='in/*.csv'/></stage>"                                                     \
           "<dimension name='Customer' scd='1'><sql>SELECT a.id, a.name, p.city FROM staging.accounts a "              \
           "LEFT JOIN staging.places p ON p.id = a.id</sql>" KEYED "<column name='name'/></dimension>"

static void load_stages(void)
{
    write_job(STAGES);
    source_sql("CREATE TABLE account (id integer, name text); INSERT INTO account VALUES (1, 'Ann'), (2, 'Bo')");
    deliver("a", "1,Leeds\n");
    load(1);
}

CASE(sql_joins_stages_from_two_systems)
{
    load_stages();
    expect_rows("SELECT id, name, city FROM Customer", "1 | Ann | Leeds\n2 | Bo | NULL");
    deliver("a", "2,York\n");
    load(2);
    expect_rows("SELECT id, name, city FROM Customer", "1 | Ann | NULL\n2 | Bo | York");
    verify();
}

CASE(a_failed_stage_skips_the_sql_that_reads_it)
{
    load_stages();
    deliver("a", "2,\"York\n");
    load_fails(2, "a.csv:2");
    expect_step("Customer", "status=skipped");
    starload(1, "run job.xml Customer --as-of 2024-01-02 --json");
    expect_step("Customer", "status=skipped");
    expect_rows("SELECT id, name, city FROM Customer", "1 | Ann | Leeds\n2 | Bo | NULL");
}

CASE(a_stage_repairs_values_before_they_are_typed)
{
    write_job("<stage name='raw'><files path='in/*.csv'/>"
              "<cleanse>UPDATE staging.raw SET id = replace(id, '#', '')</cleanse></stage>"
              "<table name='Place'><sql>SELECT * FROM staging.raw</sql>" COLUMNS "</table>");
    deliver("a", "#1,Leeds\n");
    load(1);
    expect_rows(PLACES, "1 | Leeds");
}

CASE(stages_and_tables_take_the_options_of_every_step)
{
    write_job(
        "<table name='T' mode='merge' missing='delete' max-missing='0' after='S' description='Days'>"
        "<files path='a.csv'/><key name='day' type='date' format='%d/%m/%Y'/><key name='code' trim='false'/></table>"
        "<stage name='S' max-rejects='1' description='Counts'><files path='a.csv'/>"
        "<column name='n' type='integer'/></stage>");
    write_file("a.csv", "day,code,n\n03/02/2024,\" a\",1\n03/02/2024,a,many\n");
    load(1);
    expect_that(g_str_equal(reported_steps(), "S T"));
    expect_step("S", "inserted=1 rejected=1");
    expect_rows("SELECT day, code FROM T", "2024-02-03 | ' a'\n2024-02-03 | a");
    write_file("a.csv", "day,code,n\n03/02/2024,a,1\n");
    load_fails(2, "max-missing is 0");
}

CASE(a_stage_renames_and_fills_its_columns_as_a_table_does)
{
    write_job("<stage name='raw'><files path='in/*.csv'/><column name='n' from='id' type='integer'/>"
              "<column name='town' from='city' default='none'/></stage>"
              "<table name='Place'><sql>SELECT n + 1 AS id, town AS city FROM staging.raw</sql></table>");
    deliver("a", "1,\n");
    load(1);
    expect_rows(PLACES, "2 | none");
}

CASE(a_dry_run_names_every_bad_row_of_every_file_and_marks_none_loaded)
{
    write_table_job("mode='append'", COLUMNS);
    deliver("a", "one,Leeds\n2,York\nthree,Hull\n");
    deliver("b", "4,Bath\n");
    deliver("c", "5\n6,Ely,surplus\n");
    starload(1, "run job.xml --dry-run --json");
    expect_message("a.csv:2 | a.csv:4 | c.csv:2 | c.csv:3");
    expect_step("Place", "status=failed read=6 rejected=4");

    deliver("a", "1,Leeds\n");
    remove_file("in/c.csv");
    load_with(1, "--dry-run");
    expect_step("Place", "inserted=2");
    expect_no_table("Place");
    load(1);
    expect_rows(PLACES, "1 | Leeds\n4 | Bath");
}

CASE(a_dry_run_lists_more_bad_rows_than_a_screen_holds)
{
    enum { ROWS = 300 };
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int i = 0; i < ROWS; i++)
        g_string_append(rows, "x,Leeds\n");
    write_table_job("max-rejects='100%'", COLUMNS);
    deliver("a", rows->str);
    load_with(1, "--dry-run");
    for (int i = 0; i < ROWS; i++)
        expect_message(text("a.csv:%d:", i + 2));
}

CASE(a_dry_run_replaces_and_withdraws_nothing)
{
    append_then_change_a_file("changed='replace'");
    load_with(2, "--dry-run");
    expect_rows(PLACES, "1 | Leeds\n1 | Leeds\n2 | York");
    load(2);
    expect_rows(PLACES, "1 | Leeds\n2 | York\n3 | Hull\n4 | Bath");
}

CASE(a_dry_run_reads_the_stages_that_it_lands)
{
    skip_on_trino();
    load_stages();
    deliver("a", "1,Leeds\n2,York\n");
    load_with(2, "--dry-run");
    expect_step("Customer", "updated=1");
    expect_rows("SELECT id, city FROM Customer", "1 | Leeds\n2 | NULL");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
