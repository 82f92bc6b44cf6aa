/* TLS, passwords and privileges on the cluster that tests/with-trino.sh starts. */
#include "tests/support/server.h"
#include "tests/support/star.h"

#define ASK "query job.xml 'SELECT count(*) FROM tpch.tiny.nation'"
#define WRONG_PASSWORD "not-the-s3cret"

static const char *password(void)
{
    return server_connection("STARLOAD_TEST_TRINO_PASSWORD");
}

static const char *tls_url(void)
{
    return server_connection("STARLOAD_TEST_TRINO_TLS");
}

static const char *trusting(const char *secret)
{
    return text("password='%s' certificate='%s'", secret, server_connection("STARLOAD_TEST_TRINO_CERTIFICATE"));
}

static const char *replaced(const char *url, const char *part, const char *replacement)
{
    GString *result = g_string_new(url);
    g_string_replace(result, part, replacement, 1);
    return case_own(g_string_free(result, FALSE), g_free);
}

static void write_region_job(const char *url, const char *attributes)
{
    write_job_for(text("url='%s/%s' staging='%s_staging' %s", url, case_id(), case_id(), attributes),
                  "<dimension name='Region' scd='1' surrogate='Id'><key name='RegionKey' type='integer'/>"
                  "<column name='Name' description='As in TPC-H'/>"
                  "<sql>SELECT regionkey, name FROM tpch.tiny.region WHERE regionkey > 2</sql></dimension>");
}

CASE(a_job_loads_from_another_catalog_over_tls_with_a_password)
{
    write_region_job(tls_url(), trusting(password()));
    load_with(1, "--show-sql");
    expect_unsaid(password());
    expect_rows("SELECT RegionKey, Name FROM Region", "3 | EUROPE\n4 | MIDDLE EAST");
    expect_rows("SHOW COLUMNS FROM Region", "id        | bigint  | '' | ''\n"
                                            "regionkey | bigint  | '' | ''\n"
                                            "name      | varchar | '' | As in TPC-H\n"
                                            "runid     | bigint  | '' | ''\n");
    starload(1, "query job.xml 'DELETE FROM Region'");
    expect_rows("SELECT count(*) FROM Region", "2");
}

CASE(a_certificate_that_nobody_vouches_for_is_refused)
{
    write_region_job(tls_url(), text("password='%s'", password()));
    starload(1, ASK);
    expect_message("certificate");
    expect_unsaid(password());
}

CASE(a_certificate_for_another_name_is_refused)
{
    write_region_job(replaced(tls_url(), "127.0.0.1", "localhost"), trusting(password()));
    starload(1, ASK);
    expect_message("certificate | localhost");
}

CASE(a_wrong_password_is_named_as_the_cause_and_not_shown)
{
    write_region_job(tls_url(), trusting(WRONG_PASSWORD));
    load_fails(1, "password | tester");
    expect_unsaid(WRONG_PASSWORD);
}

CASE(a_user_who_may_only_read_can_query_but_not_load)
{
    write_region_job(replaced(server_connection("STARLOAD_WAREHOUSE"), "tester", "reader"), "");
    starload(0, ASK);
    expect_output("25");
    load_fails(1, text("Access Denied | %s", case_id()));
}

CASE(a_catalog_that_is_not_there_is_named)
{
    write_region_job(replaced(server_connection("STARLOAD_WAREHOUSE"), "lake", "pond"), "");
    load_fails(1, "catalog | pond");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
