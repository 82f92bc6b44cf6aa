/* Tables that the user made, in a SQLite warehouse. */
#include "tests/support/harness.h"

#include <sqlite3.h>

#define PLACES "SELECT id, city, note FROM Place"

static void user_sql(const char *script)
{
    sqlite3 *warehouse = NULL;
    expect_that(sqlite3_open(case_path("warehouse.db"), &warehouse) == SQLITE_OK);
    const char *fault =
        sqlite3_exec(warehouse, script, NULL, NULL, NULL) ? text("%s", sqlite3_errmsg(warehouse)) : NULL;
    sqlite3_close(warehouse);
    if (fault)
        case_fail("in the warehouse: %s", fault);
}

static void prepare(const char *attributes, const char *children)
{
    skip_unless_sqlite();
    user_sql("CREATE TABLE Place (id integer PRIMARY KEY, city text CHECK (city <> 'Nowhere'),"
             "                    note text DEFAULT 'unchecked');"
             "INSERT INTO Place VALUES (1, 'Leeds', 'mine')");
    write_job(text("<table name='Place' %s><files path='*.csv'/>%s</table>", attributes, children));
    write_file("a.csv", "id,city\n2,York\n");
}

#define COLUMNS "<column name='id' type='integer'/><column name='city'/>"

CASE(a_users_table_is_not_touched_without_adopt)
{
    prepare("", COLUMNS);
    load_fails(1, "Place | adopt");
    expect_rows(PLACES, "1 | Leeds | mine");
}

CASE(create_if_missing_passes_over_a_users_table)
{
    prepare("mode='create-if-missing'", COLUMNS);
    load(1);
    expect_rows(PLACES, "1 | Leeds | mine");
}

CASE(an_adopted_table_is_appended_to_and_gains_no_columns)
{
    prepare("mode='append' adopt='true'", COLUMNS);
    load(1);
    load(2);
    expect_rows("SELECT * FROM Place", "1 | Leeds | mine\n2 | York | unchecked");
    verify();
}

CASE(an_adopted_table_is_merged_and_keeps_its_other_columns)
{
    prepare("mode='merge' adopt='true'", "<key name='id' type='integer'/><column name='city'/>");
    write_file("b.csv", "id,city\n1,Hull\n");
    load(1);
    expect_rows("SELECT * FROM Place", "1 | Hull | mine\n2 | York | unchecked");
}

CASE(an_adopted_table_gives_the_types_of_unlisted_columns)
{
    prepare("adopt='true' mode='replace'", "");
    write_file("a.csv", "id,city\n2,1.50\n");
    load(1);
    expect_rows("SELECT id, length(city) FROM Place", "2 | 4");
}

CASE(an_adopted_tables_constraints_fail_the_step)
{
    prepare("adopt='true' mode='replace'", COLUMNS);
    write_file("b.csv", "id,city\n3,Nowhere\n");
    load_fails(1, "Place | constraint");
    expect_rows(PLACES, "1 | Leeds | mine");
}

CASE(a_column_that_an_adopted_table_lacks_is_named)
{
    prepare("adopt='true' mode='replace'", COLUMNS "<column name='tier' optional='true'/>");
    load_fails(1, "Place | tier");
    expect_rows("SELECT * FROM Place", "1 | Leeds | mine");
}

CASE(a_replace_keeps_views_and_indexes)
{
    skip_unless_sqlite();
    write_job("<table name='Place'><files path='a.csv'/></table>");
    write_file("a.csv", "id,city\n1,Leeds\n");
    load(1);
    user_sql("CREATE INDEX by_city ON Place (city); CREATE VIEW Cities AS SELECT city FROM Place");
    write_file("a.csv", "id,city\n2,York\n");
    load(2);
    expect_rows("SELECT city FROM Cities", "York");
    expect_rows("SELECT tbl_name FROM sqlite_schema WHERE name = 'by_city'", "Place");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
