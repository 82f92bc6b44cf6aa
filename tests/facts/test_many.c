/* Very many lookups, versions and snapshots. */
#include "tests/support/feed.h"

enum { ROLES = 70, LONG_HISTORY = 120, SNAPSHOTS = 28 };

static const char *repeated(const char *pattern, int count)
{
    GString *all = g_string_new(NULL);
    for (int number = 1; number <= count; number++) {
        g_autoptr(GString) one = g_string_new(pattern);
        g_string_replace(one, "#", text("%d", number), 0);
        g_string_append(all, one->str);
    }
    return case_own(g_string_free(all, FALSE), g_free);
}

CASE(more_lookups_than_sqlite_joins_tables_are_loaded_and_moved)
{
    skip_on_trino();
    skip_on_duckdb("so many joins need more than its default memory");
    write_job(
        text("<dimension name='Town' scd='1'><key name='city'/></dimension>\n" CUSTOMER_FEED(
                 "scd='2'", "", "<lookup name='TownKey' dimension='Town'/>") SALES("", "%s"),
             repeated("<lookup name='Role#' dimension='Customer' from='id'/>"
                      "<lookup name='Town#' through='Role#.TownKey'/><lookup name='Shop#' dimension='Town' from='id'/>",
                      ROLES)));
    events(1, "ann,Leeds,2024-01-01,I\n");
    sales(1, "1,2024-01-02,ann\n2,2024-01-06,ann\n");
    load(7);
    events(2, "ann,Hull,2024-01-05,U\n");
    load(8);
    expect_rows("SELECT s.sale, a.city, z.city, t.city, p.city FROM Sales s JOIN Customer a ON a.CustomerKey = s.Role1"
                " JOIN Customer z ON z.CustomerKey = s.Role70 JOIN Town t ON t.TownKey = s.Town70"
                " JOIN Town p ON p.TownKey = s.Shop70",
                "1 | Leeds | Leeds | Leeds | ann\n2 | Hull | Hull | Hull | ann");
    verify();
}

CASE(more_lookups_than_sqlite_joins_tables_are_taken_over)
{
    skip_on_trino();
    skip_on_duckdb("verifying so many lookups needs more than its default memory");
    write_job(text(CUSTOMER("scd='2'", "<initial surrogate='sk' start='since'><files path='old.csv'/></initial>")
                       SALES("", "<initial><files path='old_sales.csv'/></initial>%s"),
                   repeated("<lookup name='Role#' dimension='Customer' from='id'/>", ROLES)));
    write_file("old.csv", "sk,id,city,since\n1,ann,Leeds,2024-01-01\n2,ann,Hull,2024-01-05\n");
    const char *most_roles = repeated("1,", ROLES - 1);
    write_file("old_sales.csv", text("sale,sold,CustomerKey%s\n1,2024-01-02,1,%s1\n2,2024-01-06,1,%s1\n"
                                     "3,2024-01-02,1,%s2\n4,2024-01-02,1,%s\n",
                                     repeated(",Role#", ROLES), most_roles, most_roles, most_roles, most_roles));
    customers("ann,Hull\n");
    load(8);
    expect_step("Sales", "inserted=4 repointed=2 unknown=1");
    expect_rows("SELECT sale, Role1, Role69, Role70 FROM Sales",
                "1 | 1 | 1 | 1\n2 | 2 | 2 | 2\n3 | 1 | 1 | 1\n4 | 1 | 1 | -1");
    verify();
}

CASE(a_fact_finds_its_version_anywhere_in_a_long_history)
{
    GString *history = g_string_new("bob,York,2024-01-01,I\n");
    for (int minute = 1; minute <= LONG_HISTORY; minute++)
        g_string_append_printf(history, "ann,%d,2024-01-01 %02d:%02d:00,U\n", minute, minute / 60, minute % 60);
    write_job(CUSTOMER_FEED("scd='2'", "", "") SALES("", ""));
    events(1, case_own(g_string_free(history, FALSE), g_free));
    sales(1, "1,2023-06-01,ann\n2,2024-01-01 00:01:59,ann\n3,2024-01-01 00:02:00,ann\n4,2024-01-01 01:44:59,ann\n"
             "5,2024-01-01 01:45:00,ann\n6,2024-06-01,ann\n7,2023-06-01,bob\n8,2024-01-01,\n");
    load(2);
    expect_rows(SOLD_TO, "1 | ann | 1\n2 | ann | 1\n3 | ann | 2\n4 | ann | 104\n5 | ann | 105\n6 | ann | 120\n"
                         "7 | bob | York\n8 | NULL | NULL");
    verify();
}

/* PostgreSQL holds a lock on each table that a transaction has made, and has only some thousands. */
CASE(dated_snapshots_share_their_work_tables)
{
    skip_on_trino();
    write_job(text("<dimension name='Customer' scd='2'><files path='2*.csv' as-of='%%Y-%%m-%%d.csv'/>"
                   "<key name='id'/><column name='city'/>%s</dimension>\n" SALES("", ""),
                   warehouse_kind() == ON_POSTGRES
                       ? "<check name='locks'>SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid()"
                         " HAVING count(*) > 300</check>"
                       : ""));
    write_file("2023-12-01.csv", "id,city\nann,0\n");
    sales(1, "1,2023-12-02,ann\n2,2024-01-02,ann\n3,2024-01-31,ann\n");
    load(1);
    for (int day = 1; day <= SNAPSHOTS; day++)
        write_file(text("2024-01-%02d.csv", day), text("id,city\nann,%d\n", day));
    load(SNAPSHOTS);
    expect_step("Customer", "inserted=28 expired=28 repointed=2");
    expect_rows(SOLD_TO, "1 | ann | 0\n2 | ann | 2\n3 | ann | 28");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
