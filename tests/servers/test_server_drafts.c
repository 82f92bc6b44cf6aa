/* `init --odbc` on each server. */
#include "tests/support/server.h"

#include <string.h>

static void expect_draft_runs(const char *server)
{
    server_sql(server, "CREATE TABLE {t}_shop (land varchar(2), n integer, city varchar(20), PRIMARY KEY (land, n))");
    server_sql(server, "CREATE TABLE {t} (id integer PRIMARY KEY, sold date, price decimal(9,2), land varchar(2), "
                       "seller integer, sender integer,"
                       " FOREIGN KEY (land, seller) REFERENCES {t}_shop (land, n), FOREIGN KEY (land, sender) "
                       "REFERENCES {t}_shop (land, n))");
    server_sql(server, "INSERT INTO {t}_shop VALUES ('no', 1, 'Oslo'), ('no', 2, 'Bergen')");
    server_sql(server, "INSERT INTO {t} VALUES (1, '2024-01-02', 9.5, 'no', 1, 2)");
    const char *address = server_connection(server), *password = strcasestr(address, "pwd=") + strlen("pwd=");
    password = text("%.*s", (int)strcspn(password, ";"), password);
    finish(0, process_start((const char *[]){"init", "-o", "job.xml", "--odbc", address, "--fact", case_id(), NULL}));
    expect_that(!strstr(read_file("job.xml"), password));
    load_with(3, text("--set SOURCE_PASSWORD=%s", password));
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

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
