/* `init --odbc` on each server. */
#include "tests/support/drafts.h"
#include "tests/support/server.h"

#include <string.h>

/* Drafts the star around {t}, and gives the arguments that a run needs. */
static const char *draft_from(const char *server)
{
    const char *address = server_connection(server), *password = strcasestr(address, "pwd=") + strlen("pwd=");
    password = text("%.*s", (int)strcspn(password, ";"), password);
    finish(0, process_start((const char *[]){"init", "-o", "job.xml", "--odbc", address, "--fact", case_id(), NULL}));
    expect_not_drafted(password);
    return text("--set SOURCE_PASSWORD=%s", password);
}

/* Runs statements that are parted by semicolons, and spelled as for PostgreSQL. */
static void server_script(const char *server, const char *script)
{
    GString *sql = g_string_new(script);
    if (g_str_equal(server, MARIADB)) {
        g_string_replace(sql, "\"", "`", 0);
        g_string_replace(sql, "bytea", "blob", 0);
        g_string_replace(sql, "timestamp", "datetime", 0);
    }
    char **statements =
        case_own(g_strsplit(case_own(g_string_free(sql, FALSE), g_free), ";", -1), (GDestroyNotify)g_strfreev);
    for (; *statements; statements++)
        server_sql(server, *statements);
}

static void expect_draft_runs(const char *server)
{
    server_sql(server, "CREATE TABLE {t}_shop (land varchar(2), n integer, city varchar(20), PRIMARY KEY (land, n))");
    server_sql(server, "CREATE TABLE {t} (id integer PRIMARY KEY, sold date, price decimal(9,2), land varchar(2), "
                       "seller integer, sender integer,"
                       " FOREIGN KEY (land, seller) REFERENCES {t}_shop (land, n), FOREIGN KEY (land, sender) "
                       "REFERENCES {t}_shop (land, n))");
    server_sql(server, "INSERT INTO {t}_shop VALUES ('no', 1, 'Oslo'), ('no', 2, 'Bergen')");
    server_sql(server, "INSERT INTO {t} VALUES (1, '2024-01-02', 9.5, 'no', 1, 2)");
    load_with(3, draft_from(server));
    expect_rows(with_case_id("SELECT f.id, f.price, f.soldKey, s.city FROM Fact{t} f\n"
                             "JOIN Dim{t}_shop s ON s.{t}_shopKey IN (f.{t}_shopKey, f.{t}_shopKey2)"),
                "1 | 9.5 | 20240102 | Oslo\n1 | 9.5 | 20240102 | Bergen");
}

CASE(a_star_is_drafted_from_postgres)
{
    expect_draft_runs(POSTGRES);
}

CASE(a_star_is_drafted_from_mariadb)
{
    expect_draft_runs(MARIADB);
}

static void expect_snowflake_joined(const char *server)
{
    server_script(
        server,
        "CREATE TABLE \"{t} Land\" (code varchar(2), n integer, \"Order\" text, flag bytea, chief_id integer,"
        "  PRIMARY KEY (code, n));"
        "CREATE TABLE {t}_city (id integer PRIMARY KEY, name text, code varchar(2), n integer, last_update timestamp,"
        "  FOREIGN KEY (code, n) REFERENCES \"{t} Land\" (code, n));"
        "CREATE TABLE {t}_buyer (id integer PRIMARY KEY, name text, password text, last_update timestamp,"
        "  city_id integer REFERENCES {t}_city (id), friend_id integer REFERENCES {t}_buyer (id));"
        "ALTER TABLE \"{t} Land\" ADD FOREIGN KEY (chief_id) REFERENCES {t}_buyer (id);"
        "CREATE TABLE {t} (id integer PRIMARY KEY, sold date, updated_at timestamp,"
        "  buyer_id integer REFERENCES {t}_buyer (id));"
        "INSERT INTO \"{t} Land\" VALUES ('no', 1, 'first', 'x', NULL), ('no', 2, 'second', 'y', NULL);"
        "INSERT INTO {t}_city VALUES (1, 'Oslo', 'no', 2, '2024-01-01');"
        "INSERT INTO {t}_buyer VALUES (1, 'Ann', 'hunter2', '2024-01-01', 1, NULL);"
        "INSERT INTO {t} VALUES (1, '2024-01-02', '2024-01-02', 1), (2, '2024-01-09', '2024-01-09', 1)");
    const char *arguments = draft_from(server);
    expect_drafted("Land.flag (binary data)");
    expect_not_drafted("name=\"password\"");
    load_with(10, arguments);
    server_script(server,
                  "UPDATE {t}_buyer SET last_update = '2024-01-11'; UPDATE {t}_city SET last_update = '2024-01-11'");
    load_with(12, arguments);
    expect_step(with_case_id("Fact{t}"), "read=1");
    expect_rows(with_case_id("SELECT name, city_name, \"Order\", last_update FROM Dim{t}_buyer WHERE id > 0"),
                "Ann | Oslo | second | 2024-01-11");
}

CASE(a_snowflake_in_postgres_becomes_one_dimension)
{
    expect_snowflake_joined(POSTGRES);
}

CASE(a_snowflake_in_mariadb_becomes_one_dimension)
{
    expect_snowflake_joined(MARIADB);
}

CASE(a_table_that_may_not_be_read_is_not_joined)
{
    server_script(POSTGRES, "CREATE TABLE {t}_pay (id integer PRIMARY KEY, wage integer);"
                            "CREATE TABLE {t}_clerk (id integer PRIMARY KEY, pay_id integer REFERENCES {t}_pay);"
                            "CREATE TABLE {t} (id integer PRIMARY KEY, clerk_id integer REFERENCES {t}_clerk);"
                            "INSERT INTO {t}_clerk VALUES (1, NULL); REVOKE SELECT ON {t}_pay FROM tester");
    const char *arguments = draft_from(POSTGRES);
    expect_message("is not followed | permission denied");
    load_with(3, arguments);
    expect_rows(with_case_id("SELECT id, pay_id FROM Dim{t}_clerk WHERE id > 0"), "1 | NULL");
}

static void expect_old_star_taken_over(const char *server)
{
    server_script(server,
                  "CREATE TABLE {t}_old (sk integer PRIMARY KEY, account varchar(9), city text, valid_from timestamp,"
                  "  valid_to timestamp, is_current boolean, is_inferred boolean);"
                  "CREATE TABLE {t} (id integer PRIMARY KEY, sold date, buyer_sk integer REFERENCES {t}_old (sk));"
                  "INSERT INTO {t}_old VALUES (4, 'C1', 'Oslo', '2023-01-01', '2023-01-31 23:59:59', false, false),"
                  "  (6, 'C1', 'Rome', '2023-02-01', '9999-12-31', true, false), (8, 'C2', NULL, '2023-02-01', "
                  "'9999-12-31', true, true);"
                  "INSERT INTO {t} VALUES (1, '2023-01-05', 4)");
    const char *arguments = draft_from(server);
    expect_drafted("<initial surrogate=\"sk\" start=\"valid_from\" end=\"valid_to\" end-inclusive=\"1 second\" "
                   "late=\"is_inferred\">");
    expect_drafted("<initial> <query");
    load_draft(arguments);
    expect_rows(with_case_id("SELECT sk, account, city FROM {t}_old"), "4 | C1 | Oslo\n6 | C1 | Rome\n8 | C2 | NULL");
    expect_rows(with_case_id("SELECT id, SoldKey, account FROM {t} JOIN {t}_old ON sk = buyer_sk"),
                "1 | 20230105 | C1");
}

CASE(an_old_star_in_postgres_is_taken_over)
{
    expect_old_star_taken_over(POSTGRES);
}

CASE(an_old_star_in_mariadb_is_taken_over)
{
    expect_old_star_taken_over(MARIADB);
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
