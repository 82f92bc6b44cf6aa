/* Where psqlODBC and MariaDB's driver do not do as ODBC says. */
#include "tests/support/format_1.h"
#include "tests/support/postgres.h"

#include <string.h>

static void write_copy(const char *connection, const char *sql)
{
    write_job(
        text("<connection name='shop' odbc='%s'/>\n<table name='Copy'><query connection='shop'>%s</query></table>",
             connection, with_case_id(sql)));
}

CASE(mariadb_bits_bytes_and_unsigned_numbers)
{
    server_sql(MARIADB,
               "CREATE TABLE {t} (a bit(8), b bit(20), c varbinary(9), d blob, e bigint unsigned, f bigint unsigned)");
    server_sql(MARIADB, "INSERT INTO {t} VALUES (49, 66051, 'Ab', repeat(x'00ff', 10000), 18446744073709551615, "
                        "9007199254740993), (NULL, 0, '', NULL, 1, 1)");
    write_copy(server_connection(MARIADB), "SELECT * FROM {t}");
    load(1);
    expect_rows("SELECT a + 1, b, c, length(d), replace(d, '00ff', ''), e, f + 1 FROM Copy",
                "50 | 66051 | 4162 | 40000 | '' | 18446744073709551615 | 9007199254740994\nNULL | 0 | '' | NULL | NULL "
                "| 1 | 2");
}

CASE(a_key_that_was_loaded_from_mariadbs_raw_bytes_is_kept_by_the_cast_that_is_named)
{
    use_format_1();
    server_sql(MARIADB, "CREATE TABLE {t} (id integer, code varbinary(9), flags bit(8))");
    server_sql(MARIADB, "INSERT INTO {t} VALUES (1, 'Ab', 49)");
    write_extract_job(server_connection(MARIADB), "", "SELECT * FROM {t}", "<key name='code'/><key name='flags'/>");
    load(1);
    use_todays_format();
    load_fails(2, "CAST(code AS CHAR) AS code");
    write_extract_job(server_connection(MARIADB), "",
                      "SELECT id, CAST(code AS CHAR) AS code, CAST(flags AS CHAR) AS flags FROM {t}",
                      "<key name='code'/><key name='flags'/>");
    load(2);
    expect_rows("SELECT code, flags FROM Extracted", "Ab | 1");
}

CASE(what_follows_or_precedes_the_rows_of_a_batch_is_heeded)
{
    const char *batches = text("%s;OPTION=67108864", server_connection(MARIADB));
    write_copy(batches, "SET @n = 7; SELECT @n AS id");
    load(1);
    write_copy(batches, "SELECT 1 AS id; SELECT 2 AS id");
    load_fails(2, "more than one set of rows");
    write_copy(batches, "SELECT 1 AS id; SELECT id FROM no_such_table");
    load_fails(2, "no_such_table");
    write_copy(server_connection(MARIADB),
               "BEGIN NOT ATOMIC SELECT 1 AS id; SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'incomplete'; END");
    load_fails(2, "incomplete");
    expect_rows("SELECT id FROM Copy", "7");
}

CASE(a_user_of_mariadb_who_may_only_select_gets_dimensions_in_the_draft)
{
    server_sql(MARIADB, "CREATE TABLE {t}_shop (n integer PRIMARY KEY, city text)");
    server_sql(MARIADB,
               "CREATE TABLE {t} (id integer PRIMARY KEY, shop integer, FOREIGN KEY (shop) REFERENCES {t}_shop (n))");
    finish(0, process_start((const char *[]){"init", "-o", "job.xml", "--odbc",
                                             server_connection("STARLOAD_TEST_MARIADB_READER"), "--fact", case_id(),
                                             NULL}));
    expect_that(strstr(read_file("job.xml"), "<dimension"));
}

CASE(a_query_may_use_the_operators_that_look_like_parameters)
{
    write_copy(server_connection(POSTGRES),
               "SELECT id, $$?$$ AS mark FROM (VALUES (1, '{\"a\": 1}'::jsonb), (2, '{}')) t (id, doc) WHERE doc ? 'a' "
               "AND doc ?| ARRAY['a'] AND doc @? '$.a'");
    load(1);
    expect_rows("SELECT * FROM Copy", "1 | ?");
}

CASE(a_read_only_connection_is_read_and_stays_read_only)
{
    const char *read_only = text("%s;ReadOnly=1", server_connection(POSTGRES));
    server_sql(POSTGRES, "CREATE TABLE {t} (id serial)");
    write_copy(read_only, "SELECT current_setting('transaction_read_only') AS answer");
    load(1);
    expect_rows("SELECT * FROM Copy", "on");
    starload(1, text("capture job.xml shop %s", case_id()));
    expect_message("read-only");
}

CASE(a_variable_holds_the_plain_password)
{
    static const char *const written[] = {"${P}", "{${P}}"};
    postgres_sql(postgres_admin(), "CREATE ROLE {t} LOGIN PASSWORD 'o+ne;%41}t{wo'");
    const char *address = server_connection(POSTGRES);
    for (size_t i = 0; i < G_N_ELEMENTS(written); i++) {
        write_copy(text("%.*sPwd=%s;Uid=%s", (int)(strstr(address, "Uid=") - address), address, written[i], case_id()),
                   "SELECT 1 AS id");
        load_with(1, "--set 'P=o+ne;%41}t{wo'");
        expect_rows("SELECT id FROM Copy", "1");
    }
}

CASE(money_has_the_decimals_of_its_currency)
{
    static const char *const currencies[][2] = {{"ja_JP", "1501 | 1501\n-2 | -2"},
                                                {"ar_KW", "1500.625 | 1500.625\n-2 | -2"}};
    const char *address = server_connection(POSTGRES);
    postgres_make_role();
    for (size_t i = 0; i < G_N_ELEMENTS(currencies); i++) {
        postgres_sql(postgres_admin(), text("ALTER ROLE {t} SET lc_monetary = '%s.UTF-8'", currencies[i][0]));
        write_copy(text("%.*sUid=%s;Pwd=" ROLE_PASSWORD, (int)(strstr(address, "Uid=") - address), address, case_id()),
                   "SELECT n::money AS price, n::money::numeric(9, 3) AS number FROM (VALUES (1500.625), (-2)) t (n)");
        load(1);
        expect_rows("SELECT * FROM Copy", currencies[i][1]);
    }
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
