/* Files over HTTP, from a listener on loopback. */
#include "tests/support/archives.h"
#include "tests/support/listener.h"

#include <string.h>

#define RUN "run job.xml --json --as-of 2024-01-01"
#define IDS "SELECT id FROM T"

static Listener *site;
static int failures_left;

/* The case's file of that name. The query may ask for a mishap. */
static const GString *serve(const char *request)
{
    const char *path = request + strlen("GET /"), *name = text("%.*s", (int)strcspn(path, "? "), path);
    size_t size = 0;
    if (g_str_has_prefix(name, "to/"))
        return http_reply(
            302,
            text("Location: %s\r\n", strstr(name, "://") ? name + strlen("to/") : text("/%s", name + strlen("to/"))),
            "", 0);
    if (!file_exists(name))
        return http_reply(404, "", "id\n404\n", strlen("id\n404\n"));
    if (strstr(request, "sig=") && !strstr(request, "Authorization: Basic"))
        return http_reply(403, "", "", 0);
    const char *bytes = read_bytes(name, &size);
    GString *reply = http_reply(200, "Content-Type: text/html\r\n", bytes, size);
    if (failures_left > 0)
        return failures_left-- % 2 ? g_string_truncate(reply, reply->len - 2) : http_reply(503, "", "", 0);
    return reply;
}

static const char *url_of(const char *login, const char *rest)
{
    return text("http://%s127.0.0.1:%d/%s", login, site->port, rest);
}

static void write_append(const char *path, const char *attributes)
{
    write_job(text(
        "<table name='T' mode='append' max-rejects='1'><files path='%s' %s/><column name='id' type='integer'/></table>",
        path, attributes));
}

static void start(void)
{
    site = listener_new();
    failures_left = 0;
    write_file("a.csv", "id\n1\n2\n");
}

CASE(a_file_is_downloaded_once_a_run_and_loaded_once)
{
    start();
    write_append(url_of("", "to/a.csv"), "changed='add'");
    expect_that(g_str_equal(starload_against(site, serve, 0, RUN), "GET /to/a.csv\nGET /a.csv\n"));
    starload_against(site, serve, 0, RUN);
    write_file("a.csv", "id\n3\n4\n");
    starload_against(site, serve, 0, RUN);
    write_file("a.csv", "id\n1\n2\n");
    starload_against(site, serve, 0, RUN);
    expect_rows(IDS, "1\n2\n3\n4");
}

CASE(a_value_may_come_back_where_rows_have_keys)
{
    start();
    write_job(
        text("<table name='T' mode='merge'><files path='%s' changed='add'/><key name='id'/><column name='v'/></table>",
             url_of("", "a.csv")));
    for (int night = 1; night <= 3; night++) {
        write_file("a.csv", text("id,v\n1,%d\n", night % 2));
        starload_against(site, serve, 0, text("run job.xml --as-of 2024-01-0%d", night));
    }
    expect_rows("SELECT v FROM T", "1");
}

CASE(a_password_that_is_a_word_of_the_address_may_change_too)
{
    start();
    write_file("sales/a.csv", "id\n1\n");
    write_append(url_of("ann:${PASSWORD}@", "sales/a.csv?csv"), "");
    starload_against(site, serve, 0, RUN " --set PASSWORD=sales");
    starload_against(site, serve, 0, RUN " --set PASSWORD=hunter2");
    expect_rows(IDS, "1");
}

CASE(a_mistyped_address_is_refused_unseen)
{
    const char *const addresses[][2] = {{"http:/ann:hunter2@127.0.0.1/a.csv", "must start with"},
                                        {"http://127.0.0.1:12/hunter2@127.0.0.1/a.csv", "%2F"},
                                        {"http://127.0.0.1/a.csv?cols=a, b&amp;sig=hunter2", "%20"}};
    for (size_t i = 0; i < G_N_ELEMENTS(addresses); i++) {
        write_append(addresses[i][0], "");
        starload(2, "check job.xml");
        expect_message(addresses[i][1]);
        expect_unsaid("hunter2");
    }
}

static const GString *serve_without_length(G_GNUC_UNUSED const char *request)
{
    return g_string_assign(http_reply(200, "", "", 0),
                           text("HTTP/1.0 200 OK\r\n\r\nid\n1\n2%s", failures_left-- > 0 ? "" : "3"));
}

CASE(a_last_line_that_may_be_cut_must_come_twice)
{
    start();
    write_append(url_of("", "a.csv"), "");
    failures_left = 1;
    starload_against(site, serve_without_length, 1, RUN);
    expect_message("a.csv came in two sizes");
    starload_against(site, serve_without_length, 0, RUN);
    expect_rows(IDS, "1\n23");
}

CASE(an_archive_needs_no_extension_if_its_files_are_picked)
{
    start();
    write_zip("download", PACKED("a.csv", NULL));
    write_append(url_of("", "download"), "format='csv'");
    starload_against(site, serve, 1, RUN);
    expect_message("zip archive | #*");
    write_append(url_of("", "download#*"), "");
    starload_against(site, serve, 0, RUN);
    expect_rows(IDS, "1\n2");
}

CASE(the_password_and_the_query_are_kept_nowhere_and_may_change)
{
    start();
    write_file("a.csv", "id\n1\nx\n");
    for (int night = 1; night <= 2; night++) {
        write_append(url_of(text("ann:hunter%d@", night), text("a.csv?cols=a,b&amp;sig=hunter%d", night + 2)), "");
        expect_that(strstr(starload_against(site, serve, 0, RUN), "?cols=a,b&sig=hunter"));
        expect_unsaid("hunter");
    }
    expect_rows(IDS, "1");
    expect_rows("SELECT path FROM starload_files", url_of("", "a.csv"));
    starload(0, "rejects job.xml");
    expect_output(url_of("", "a.csv:3"));
    starload(0, "report job.xml -o report.html");
    expect_that(strstr(read_file("report.html"), "a.csv") && !strstr(read_file("report.html"), "hunter"));
    remove_file("a.csv");
    starload_against(site, serve, 1, RUN);
    expect_unsaid("hunter");
    starload(0, "status job.xml --json");
    expect_unsaid("hunter");
}

CASE(a_secret_variable_in_the_path_is_not_kept_either)
{
    start();
    write_append(url_of("", "${FEED_TOKEN}/a.csv"), "");
    for (int night = 1; night <= 2; night++) {
        write_file(text("hunter%d/a.csv", night), "id\n1\n");
        starload_against(site, serve, 0, text(RUN " --set FEED_TOKEN=hunter%d", night));
    }
    expect_rows("SELECT path, id FROM starload_files, T", text("%s | 1", url_of("", "***/a.csv")));
}

CASE(a_busy_server_and_a_cut_download_are_tried_again)
{
    start();
    write_append(url_of("", "a.csv"), "");
    failures_left = 3;
    starload_against(site, serve, 0, RUN);
    expect_rows(IDS, "1\n2");
}

CASE(what_is_not_the_file_fails_the_step)
{
    start();
    write_file("page.csv", "\n<!DOCTYPE html>\n<p>Sign in</p>\n");
    write_file("xhtml.csv", "<?xml version='1.0'?>\n<!DOCTYPE html>\n<p>Sign in</p>\n");
    const char *const cases[][2] = {{"xhtml.csv", "xhtml.csv is a web page"},
                                    {"b.csv", "b.csv | HTTP 404"},
                                    {"a.csv?sig=1", "a.csv | HTTP 403 | login"},
                                    {"page.csv", "page.csv is a web page"},
                                    {text("to/file://%s", case_path("a.csv")), "redirects"},
                                    {text("a.csv?one, %s", url_of("", "a.csv?two")), "a.csv twice"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_job(text("<table name='T' mode='append'><files path='%s'/></table>", url_of("", cases[i][0])));
        starload_against(site, serve, 1, RUN);
        expect_message(cases[i][1]);
    }
    expect_no_table("T");
}

CASE(an_archive_is_drafted_without_its_secret_and_read)
{
    skip_unless_sqlite();
    start();
    write_zip("all.zip", PACKED("a.csv", NULL), PACKED("b.xml", "<a><b id='3'/></a>"));
    const char *url = url_of("ann:hunter2@", "all.zip?sig=hunter3");
    starload_against(site, serve, 0, text("init -o job.xml --files '%s'", url));
    expect_that(strstr(read_file("job.xml"), "${SOURCE_URL}#a.csv") && !strstr(read_file("job.xml"), "hunter"));
    case_setenv("SOURCE_URL", url);
    starload_against(site, serve, 0, RUN);
    expect_rows("SELECT id FROM a UNION ALL SELECT id FROM b", "1\n2\n3");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
