/* What analysts and their tools get on PostgreSQL: grants, views and foreign keys. */
#include "tests/support/postgres.h"
#include "tests/support/star.h"

#define STAR(type, key)                                                                                                \
    CUSTOMER("scd='2' current-view='Latest'", "<column name='n' from='city' type='" type "'/>")                        \
    "<fact name='Sales' at='sold'><files path='sales*.csv'/><key name='sale'/><column name='sold' type='date'/>"       \
    "<lookup name='CustomerKey' dimension='Customer' from='id' foreign-key='" key "'/></fact>"                         \
    "<view name='Sold' description='Sales'><sql>SELECT sale, n FROM Sales JOIN Customer USING "                        \
    "(CustomerKey)</sql></view>"

static void start(const char *steps)
{
    postgres_make_role();
    write_job_for(postgres_warehouse(), steps);
    sales(1, "1,2024-01-02,ann\n");
    snapshot(1, "ann,1\n");
    postgres_sql(postgres_admin(), "CREATE ROLE {t}_analysts");
}

static void edit(const char *steps, int day, const char *arguments)
{
    write_job_for(postgres_warehouse(), steps);
    load_with(day, arguments);
}

CASE(the_grant_of_the_docs_shows_the_star_and_nothing_of_starloads_own)
{
    g_autofree char *page = NULL;
    expect_that(g_file_get_contents("docs/warehouses.md", &page, NULL, NULL));
    start(STAR("integer", "true"));
    write_file("grant.sql", page);
    edit_file("grant.sql", "(?s)^.*```sql\n(GRANT USAGE.*?)```.*$", "\\1");
    edit_file("grant.sql", "\\bstar\\b", "{t}");
    edit_file("grant.sql", "analysts", "{t}_analysts");
    postgres_sql(postgres_admin(), text("SET ROLE {t}; %s RESET ROLE", read_file("grant.sql")));
    snapshot(2, "ann,2\n");
    expect_rows(
        with_case_id("SELECT relname FROM pg_class WHERE relnamespace = '{t}'::regnamespace AND relkind IN ('r', 'v') "
                     "AND has_table_privilege('{t}_analysts', oid, 'SELECT')"),
        "customer\nlatest\nsales\nsold");
}

CASE(a_view_keeps_just_its_grants_and_options_through_a_migration)
{
    const char *const kept =
        "SELECT relname, relacl, reloptions, obj_description(oid), (SELECT array_agg(attacl::text) FROM pg_attribute "
        "WHERE attrelid = c.oid) FROM pg_class c WHERE oid IN ('sold'::regclass, 'latest'::regclass)";
    start(STAR("integer", "true"));
    postgres_sql(postgres_admin(),
                 "SET ROLE {t}; GRANT SELECT ON {t}.sold TO {t}_analysts WITH GRANT OPTION;"
                 "GRANT SELECT (id) ON {t}.latest TO {t}_analysts; GRANT SELECT ON {t}.latest TO pg_monitor;"
                 "ALTER VIEW {t}.sold SET (security_barrier = true);"
                 "ALTER DEFAULT PRIVILEGES IN SCHEMA {t} GRANT SELECT ON TABLES TO PUBLIC; RESET ROLE");
    const char *before = rows_of(kept);
    edit(STAR("text", "true"), 2, "Customer --migrate");
    expect_rows(kept, before);
    expect_rows("SELECT sale, n || '!' FROM Sold", "1 | 1!");
}

CASE(a_users_view_of_a_kept_one_stands_a_new_column_and_is_named_where_it_is_in_the_way)
{
    start(STAR("integer", "true"));
    postgres_sql(postgres_admin(), "CREATE VIEW {t}.mine AS SELECT n FROM {t}.latest");
    edit_file("job.xml", "</dimension>", "<column name='town' from='city'/></dimension>");
    load(2);
    expect_rows("SELECT town FROM Latest", "1");
    edit_file("job.xml", "type='integer'", "type='text'");
    starload(1, "run job.xml --migrate");
    expect_message("the view latest | in the way");
    expect_rows("SELECT * FROM Sold", "1 | 1");
}

CASE(a_foreign_key_comes_with_its_index_comes_back_and_goes)
{
    const char *const keys =
        "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'sales'::regclass AND contype = 'f' "
        "UNION ALL SELECT pg_get_indexdef(indexrelid, 1, true) FROM pg_index WHERE indrelid = 'sales'::regclass AND "
        "NOT indisunique";
    const char *const both = "FOREIGN KEY (customerkey) REFERENCES customer(customerkey)\ncustomerkey";
    start(STAR("integer", "false"));
    edit(STAR("integer", "true"), 2, "--dry-run");
    expect_rows(keys, "");
    load(2);
    expect_rows(keys, both);
    postgres_sql(postgres_admin(), "ALTER TABLE {t}.sales DROP CONSTRAINT starload_2_link_3");
    starload(1, "verify job.xml");
    expect_output("CustomerKey has lost its index or its foreign key");
    load(3);
    expect_rows(keys, both);
    edit(STAR("integer", "false"), 4, "");
    expect_rows(keys, "");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
