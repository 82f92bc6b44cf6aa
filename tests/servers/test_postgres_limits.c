/* What PostgreSQL refuses of a table, and what is said of it. */
#include "tests/support/bytes.h"
#include "tests/support/postgres.h"

static void write_job_here(const char *steps)
{
    write_job_for(postgres_warehouse(), steps);
}

/* Text that does not compress. */
static const char *noise(guint length)
{
    GString *letters = g_string_new(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(length);
    while (letters->len < length)
        g_string_append_c(letters, (char)g_rand_int_range(random, 'A', 'Z'));
    return case_own(g_string_free(letters, FALSE), g_free);
}

CASE(a_key_too_long_for_its_index_is_a_bad_row_and_no_shorter_one_is)
{
    postgres_make_role();
    write_job_here("<dimension name='D' scd='2' max-rejects='2'><files path='a.csv'/><key name='id'/></dimension>"
                   "<fact name='F' at='day' max-rejects='2'><files path='a.csv'/><key name='n' type='integer'/><column "
                   "name='day' type='date'/>"
                   "<lookup name='DKey' dimension='D'/></fact>");
    write_file("a.csv", text("n,day,id\n1,2024-01-01,%s\n2,2024-01-01,%s\n3,2024-01-01,%s\n4,2024-01-01,%s\n",
                             repeated("x", 30000), noise(2684), noise(2685), noise(9000)));
    load(1);
    starload(0, "rejects job.xml");
    expect_output("a.csv:4 | a.csv:5 | 2704 bytes");
    expect_rows("SELECT n, length(id) FROM F JOIN D ON D.DKey = F.DKey", "1 | 30000\n2 | 2684");
}

CASE(tables_without_a_key_can_be_published)
{
    postgres_make_role();
    write_job_here("<table name='T'><files path='a.csv'/></table><aggregate name='A' from='T'><group "
                   "name='city'/><measure name='n' function='count'/></aggregate>");
    write_file("a.csv", "id,city\n1,Oslo\n");
    load(1);
    postgres_sql(postgres_admin(),
                 "SET client_min_messages = error; CREATE PUBLICATION {t} FOR TABLES IN SCHEMA {t}, {t}_staging");
    write_file("a.csv", "id,city\n1,Rome\n");
    load_with(2, "--dry-run");
    load(2);
    expect_rows("SELECT city, n FROM A", "Rome | 1");
}

CASE(a_view_a_wide_row_and_a_system_name_are_told_with_their_remedies)
{
    const char *names = "c0", *values = "0";
    postgres_make_role();
    write_file("a.csv", "price,xmin\n1.5,2\n");
    write_job_here("<table name='T'><files path='a.csv'/><column name='price' type='decimal(5,1)'/></table>");
    load(1);
    postgres_sql(postgres_admin(), "CREATE VIEW {t}.prices AS SELECT price FROM {t}.t");
    write_job_here("<table name='T'><files path='a.csv'/><column name='price' type='decimal(9,1)'/></table>");
    load_fails(2, "prices | drop the view");
    write_job_here("<table name='U'><files path='a.csv'/></table>");
    load_fails(2, "xmin | except");
    write_job_here("<table name='U'><files path='a.csv'/><column name='west' from='xmin'/><cleanse>DELETE FROM "
                   "staging.U WHERE xmin = '2'</cleanse></table>");
    load_fails(2, "warehouse's own xmin");
    for (int i = 1; i < 1000; i++) {
        names = text("%s,c%d", names, i);
        values = text("%s,ten letters", values);
    }
    write_file("a.csv", text("%s\n%s\n", names, values));
    write_job_here("<table name='Wide'><files path='a.csv'/></table>");
    load_fails(2, "Wide | 8,160 bytes | fewer columns");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
