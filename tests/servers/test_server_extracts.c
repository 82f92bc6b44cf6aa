/* Watermarks, large results and faults, on each server. */
#include "tests/support/server.h"

#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define EVERY_ROW "SELECT * FROM {t}"
#define LOADED "SELECT id FROM Extracted"

static void expect_time_watermark(const char *server, const char *type, const char *sql)
{
    server_sql(server, text("CREATE TABLE {t} (id integer, changed %s NULL)", type));
    server_sql(server, "INSERT INTO {t} VALUES (1, '2024-01-02 08:00:00'), (2, '2024-01-02 10:00:00.123456')");
    write_extract_job(server_connection(server), "watermark='changed' overlap='1 minute'", sql,
                      "<column name='changed' type='timestamp'/>");
    load(3);
    server_sql(server, "INSERT INTO {t} VALUES (3, '2024-01-02 09:59:00.123456'), (4, '2024-01-02 09:59:00.123455'),"
                       " (5, NULL), (6, '2024-01-02 10:00:01')");
    load(4);
    expect_step("Extracted", "read=4 inserted=3 updated=0");
    expect_rows(LOADED, "1\n2\n3\n5\n6");
}

static void expect_integer_watermark(const char *server)
{
    server_sql(server, "CREATE TABLE {t} (id bigint)");
    server_sql(server, "INSERT INTO {t} VALUES (9), (9007199254740993)");
    write_extract_job(server_connection(server), "watermark='id' overlap='0'", EVERY_ROW, "");
    load(1);
    server_sql(server, "INSERT INTO {t} VALUES (9007199254740992), (9007199254740994)");
    load(2);
    expect_rows(LOADED, "9\n9007199254740993\n9007199254740994");
}

/* One long value in the middle of many short ones is what breaks a block fetch. */
static void expect_many_rows(const char *server, const char *numbers)
{
    write_extract_job(server_connection(server), "",
                      text("-- a leading comment\n"
                           "SELECT seq AS id, repeat('x', CASE seq WHEN 12345 THEN 70000 ELSE 1 END) AS body FROM %s",
                           numbers),
                      "<column name='body'/>");
    load(1);
    expect_rows("SELECT count(*), sum(id), sum(length(body)) FROM Extracted", "30000 | 450015000 | 99999");
}

static const char *with_setting(const char *server, const char *name, const char *value)
{
    g_autoptr(GRegex) setting = g_regex_new(text("%s=[^;]*", name), 0, 0, NULL);
    return case_own(
        g_regex_replace_literal(setting, server_connection(server), -1, 0, text("%s=%s", name, value), 0, NULL),
        g_free);
}

static void close_socket(void *descriptor)
{
    close(GPOINTER_TO_INT(descriptor));
}

/* A loopback port that the case holds without listening, so that a connection is refused. */
static const char *refusing_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int held = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    expect_that(held >= 0);
    case_own(GINT_TO_POINTER(held), close_socket);
    expect_that(bind(held, (struct sockaddr *)&address, size) == 0);
    expect_that(getsockname(held, (struct sockaddr *)&address, &size) == 0);
    return text("%d", ntohs(address.sin_port));
}

static void expect_clear_faults(const char *server)
{
    const char *password = strstr(server_connection(server), "Pwd=");
    expect_that(password);
    password += strlen("Pwd=");

    write_extract_job(with_setting(server, "Port", refusing_port()), "", "SELECT 1 AS id", "");
    load_fails(1, "Extracted | job.xml: | shop");
    expect_unsaid(password);

    write_extract_job(with_setting(server, "Pwd", "mistyped_4711"), "", "SELECT 1 AS id", "");
    load_fails(1, "Extracted | job.xml: | tester");
    expect_unsaid("mistyped_4711");

    write_extract_job(server_connection(server), "", "SELECT id FROM nonesuch", "");
    load_fails(1, "Extracted | job.xml:4 | nonesuch");
    expect_unsaid(password);
}

CASE(postgres_watermark_on_a_timestamp)
{
    expect_time_watermark(POSTGRES, "timestamp", EVERY_ROW);
}

CASE(postgres_watermark_on_a_zoned_timestamp)
{
    expect_time_watermark(POSTGRES, "timestamptz", EVERY_ROW);
}

CASE(postgres_watermark_in_a_placeholder)
{
    expect_time_watermark(POSTGRES, "timestamptz",
                          "SELECT id::integer, changed FROM {t} WHERE coalesce(changed >= :watermark, true)");
}

CASE(postgres_watermark_on_an_integer)
{
    expect_integer_watermark(POSTGRES);
}

CASE(mariadb_watermark_on_a_timestamp)
{
    expect_time_watermark(MARIADB, "datetime(6)", EVERY_ROW);
}

CASE(mariadb_watermark_on_a_zoned_timestamp)
{
    expect_time_watermark(MARIADB, "timestamp(6)", EVERY_ROW);
}

CASE(mariadb_watermark_in_a_placeholder)
{
    expect_time_watermark(MARIADB, "timestamp(6)", EVERY_ROW " WHERE coalesce(changed >= :watermark, true)");
}

CASE(mariadb_watermark_on_an_integer)
{
    expect_integer_watermark(MARIADB);
}

CASE(postgres_many_rows)
{
    expect_many_rows(POSTGRES, "generate_series(1, 30000) AS seq");
}

CASE(mariadb_many_rows)
{
    expect_many_rows(MARIADB, "seq_1_to_30000");
}

CASE(postgres_error_in_mid_fetch_is_not_the_end_of_the_data)
{
    write_extract_job(server_connection(POSTGRES), "",
                      "SELECT id, 1 / (25000 - id) AS n FROM generate_series(1, 30000) AS id", "");
    load_fails(1, "Extracted | division by zero");
}

CASE(postgres_faults_are_explained_without_the_password)
{
    expect_clear_faults(POSTGRES);
}

CASE(mariadb_faults_are_explained_without_the_password)
{
    expect_clear_faults(MARIADB);
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
