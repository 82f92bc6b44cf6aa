/* Objects in the MinIO of tests/with-minio.sh. Mishaps come from a listener that stands between. */
#include "tests/support/archives.h"
#include "tests/support/listener.h"
#include "tests/support/server.h"

#include <curl/curl.h>
#include <string.h>

#define LOOPBACK "http://127.0.0.1:"
#define RUN "run job.xml --json --as-of 2024-01-01"
#define IDS "SELECT id FROM T"

enum { PAGE = 1000 };

static const char *bucket, *endpoint;
static CURL *uploader;
static Listener *between;
static int mishaps_left;

static void ask_store(const char *method, const char *rest, const char *bytes, size_t size)
{
    curl_easy_setopt(uploader, CURLOPT_URL, text("%s/%s%s", endpoint, bucket, rest));
    curl_easy_setopt(uploader, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(uploader, CURLOPT_POSTFIELDSIZE, (long)size);
    curl_easy_setopt(uploader, CURLOPT_POSTFIELDS, bytes);
    expect_that(curl_easy_perform(uploader) == CURLE_OK);
}

static const char *path_of(const char *key)
{
    return text("/%s", (char *)case_own(g_uri_escape_string(key, "/", FALSE), g_free));
}

static void put(const char *key, const char *content)
{
    ask_store("PUT", path_of(key), content, strlen(content));
}

static void upload(const char *name)
{
    size_t size = 0;
    const char *bytes = read_bytes(name, &size);
    ask_store("PUT", path_of(name), bytes, size);
}

static void start(void)
{
    endpoint = text("%s", server_connection("AWS_ENDPOINT_URL"));
    expect_that(g_str_has_prefix(endpoint, LOOPBACK));
    bucket = g_strdelimit(case_own(g_strdup(case_id()), g_free), "_", '-');
    uploader = case_own(curl_easy_init(), curl_easy_cleanup);
    curl_easy_setopt(uploader, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(uploader, CURLOPT_AWS_SIGV4, text("aws:amz:%s:s3", g_getenv("AWS_REGION")));
    curl_easy_setopt(uploader, CURLOPT_USERNAME, g_getenv("AWS_ACCESS_KEY_ID"));
    curl_easy_setopt(uploader, CURLOPT_PASSWORD, g_getenv("AWS_SECRET_ACCESS_KEY"));
    curl_easy_setopt(uploader, CURLOPT_HTTPHEADER,
                     case_own(curl_slist_append(NULL, "x-amz-content-sha256: UNSIGNED-PAYLOAD"),
                              (GDestroyNotify)curl_slist_free_all));
    ask_store("PUT", "", "", 0);
    case_setenv("BUCKET", text("s3://%s", bucket));
}

static void stand_between(void)
{
    between = listener_new();
    case_setenv("AWS_ENDPOINT_URL", text(LOOPBACK "%d", between->port));
}

static bool is_download(const char *request)
{
    return request[strcspn(request, "?\r\n")] != '?';
}

static GString *forward(const char *request)
{
    return http_forward((int)g_ascii_strtoll(endpoint + strlen(LOOPBACK), NULL, 0), request);
}

static const GString *pass_on(const char *request)
{
    return forward(request);
}

/* The keys that a run downloads. */
static const char *downloads(void)
{
    g_auto(GStrv) requests = g_strsplit(starload_against(between, pass_on, 0, RUN), "\n", -1);
    const char *keys = "";
    for (char **request = requests; *request && **request; request++)
        if (is_download(*request))
            keys = text("%s%s\n", keys, strstr(*request, bucket) + strlen(bucket) + 1);
    return keys;
}

static void write_append(const char *path, const char *attributes)
{
    write_job(text("<table name='T' mode='append'><files path='${BUCKET}%s' %s/><column name='id'/></table>", path,
                   attributes));
}

CASE(a_listing_of_several_pages_is_read_to_its_end_and_what_is_known_is_not_fetched)
{
    start();
    for (int i = 1; i <= PAGE + 5; i++)
        put(text("in/a+ %d.csv", i), text("id\n%d\n", i));
    write_append("/in", "");
    load(1);
    expect_rows("SELECT count(*), count(DISTINCT id) FROM T", "1005 | 1005");
    stand_between();
    put("in/z.csv", "id\nz\n");
    put("in/a+ 7.csv", "id\n7\n");
    expect_same_rows(downloads(), "in/z.csv");
    expect_same_rows(downloads(), "");
    expect_rows("SELECT count(*) FROM T", "1006");
}

CASE(any_name_is_an_object)
{
    static const char *const names[] = {"a b",  "a+b",   "a%20b", "100%",  "ø€東😀",   "a&b=c",  "<a>'\"", "a?b#c",
                                        "[a]*", "a,b;c", "~!$()", "a:b@c", "a\tb\nc", "a..b\\", "{^|`}"};
    start();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        put(text("x=1 +ø/%s.csv", names[i]), text("id\n%zu\n", i));
    write_append("/x=1 +ø/*.csv", "");
    load(1);
    write_append("/x=1 +ø/", "");
    load(2);
    expect_rows("SELECT count(*), count(DISTINCT id) FROM T", "15 | 15");
    write_job("<table name='U'><files path='${BUCKET}/x=1 +ø/a,b;c.csv, ${BUCKET}/x=1 +ø/[a]*.csv'/></table>");
    load(3);
    expect_rows("SELECT id FROM U", "8\n9");
}

CASE(a_path_is_an_object_a_folder_or_a_glob)
{
    static const char *const keys[] = {"top.csv",     "in/a.csv",   "in/a.csv.gz", "in/.b.csv",
                                       "in/_SUCCESS", "in/x/c.csv", "in2/d.csv"};
    static const char *const paths[][2] = {{"", "top.csv"},
                                           {"/in/a.csv", "in/a.csv"},
                                           {"/in", "in/a.csv\nin/a.csv.gz"},
                                           {"/in*/*.csv", "in/a.csv\nin2/d.csv"},
                                           {"/in/*/", "in/x/c.csv"}};
    start();
    put("in/", "");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        put(keys[i], text("id\n%s\n", keys[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        write_job(text("<table name='T%zu'><files path='${BUCKET}%s'/></table>", i, paths[i][0]));
        load(1);
        expect_rows(text("SELECT id FROM T%zu", i), paths[i][1]);
    }
    write_job("<table name='T'><files path='${BUCKET}/in/a.csv, ${BUCKET}/in/a.cs'/></table>");
    load_fails(1, "in/a.cs does not exist");
    write_job("<table name='T'><files path='${BUCKET}/in/a.csv, ${BUCKET}/in/z*.csv, ${BUCKET}/on/z*.csv'/></table>");
    load_fails(1, "the folder of | on/z*.csv does not exist");
}

static const GString *change_before_download(const char *request)
{
    if (is_download(request) && mishaps_left-- > 0)
        put("a.csv", text("id\n%d\n", mishaps_left));
    return forward(request);
}

/* The second half must not come from another object than the first. */
static const GString *change_during_download(const char *request)
{
    GString *reply = forward(request);
    if (!is_download(request) || mishaps_left-- <= 0)
        return reply;
    put("a.csv", "id\n3\n4\n");
    return g_string_truncate(reply, reply->len - 2);
}

CASE(an_object_that_changes_while_it_is_read_fails_the_step)
{
    start();
    stand_between();
    write_append("/a.csv", "");
    put("a.csv", "id\n9\n");
    mishaps_left = 1;
    starload_against(between, change_before_download, 1, RUN);
    expect_message("a.csv changed while it was being read");
    put("a.csv", "id\n1\n2\n");
    mishaps_left = 1;
    starload_against(between, change_during_download, 1, RUN);
    expect_message("a.csv changed while it was being read");
    expect_no_table("T");

    edit_file("job.xml", "<warehouse", "<warehouse retries='1'");
    mishaps_left = 1;
    starload_against(between, change_before_download, 0, RUN);
    expect_rows(IDS, "0");
}

static const GString *cut_downloads(const char *request)
{
    GString *reply = forward(request);
    return is_download(request) && mishaps_left-- > 0 ? g_string_truncate(reply, reply->len - 2) : reply;
}

static const GString *slow_down(const char *request)
{
    static const char body[] = "<Error><Code>SlowDown</Code></Error>";
    return mishaps_left-- % 3 ? http_reply(503, "", body, strlen(body)) : forward(request);
}

CASE(a_cut_download_and_a_503_are_tried_again)
{
    start();
    stand_between();
    write_append("/", "");
    put("a.csv", "id\n1\n2\n");
    mishaps_left = 100;
    starload_against(between, cut_downloads, 1, RUN);
    expect_message("a.csv | 5 tries");
    expect_no_table("T");
    mishaps_left = 2;
    starload_against(between, cut_downloads, 0, RUN);
    put("b.csv", "id\n3\n");
    mishaps_left = 3 * 100 + 2;
    starload_against(between, slow_down, 0, RUN);
    expect_rows(IDS, "1\n2\n3");
}

CASE(a_refusal_names_its_remedy_and_no_credential)
{
    start();
    const char *key = text("%s", g_getenv("AWS_ACCESS_KEY_ID")),
               *secret = text("%s", g_getenv("AWS_SECRET_ACCESS_KEY"));
    const char *const settings[][5] = {{key, "hunter2", "", "eu-north-1", "SignatureDoesNotMatch"},
                                       {"hunter2", secret, "", "eu-north-1", "InvalidAccessKeyId"},
                                       {key, secret, "hunter2", "eu-north-1", "AWS_SESSION_TOKEN"},
                                       {key, secret, "", "eu-west-1", "AWS_REGION"},
                                       {key, "", "", "eu-north-1", "set both"},
                                       {"", "", "", "eu-north-1", "AccessDenied | from nowhere else"}};
    put("a.csv", "id\n1\n");
    write_job("<table name='T' mode='append'><files path='s3://no-such-bucket/a.csv'/></table>");
    load_fails(1, "s3://no-such-bucket/a.csv | NoSuchBucket");
    write_append("/a.csv", "");
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        case_setenv("AWS_ACCESS_KEY_ID", settings[i][0]);
        case_setenv("AWS_SECRET_ACCESS_KEY", settings[i][1]);
        case_setenv("AWS_SESSION_TOKEN", settings[i][2]);
        case_setenv("AWS_REGION", settings[i][3]);
        load_fails(1, settings[i][4]);
        expect_unsaid(text("hunter2 | %s | %s", key, secret));
    }
    expect_no_table("T");
}

CASE(a_public_object_needs_no_credentials_and_no_right_to_list)
{
    start();
    const char *policy =
        text("{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\", \"Principal\": \"*\", "
             "\"Action\": \"s3:GetObject\", \"Resource\": \"arn:aws:s3:::%s/*\"}]}",
             bucket);
    ask_store("PUT", "?policy=", policy, strlen(policy));
    put("a.csv", "id\n1\n");
    case_setenv("AWS_ACCESS_KEY_ID", NULL);
    case_setenv("AWS_SECRET_ACCESS_KEY", NULL);
    write_append("/a.csv", "");
    load(1);
    load(2);
    expect_rows(IDS, "1");
    write_append("/*.csv", "");
    load_fails(3, "cannot list | AccessDenied");
}

CASE(the_ledger_rejects_and_undo_hold_for_objects)
{
    start();
    write_job("<table name='T' mode='append' max-rejects='1'><files path='${BUCKET}/in'/>"
              "<column name='id' type='integer'/></table>");
    put("in/a.csv", "id\n1\nx\n");
    load(1);
    starload(0, "rejects job.xml");
    expect_output(text("s3://%s/in/a.csv:3", bucket));
    put("in/b.csv", "id\n2\n");
    load(2);
    starload(0, "undo job.xml 2");
    expect_rows(IDS, "1");
    load(3);
    expect_rows(IDS, "1\n2");
    put("in/b.csv", "id\n3\n");
    load_fails(4, "in/b.csv | changed");
    expect_rows(IDS, "1\n2");
}

CASE(dated_snapshots_may_come_late)
{
    start();
    write_job("<dimension name='D' scd='2'><files path='${BUCKET}/c_*' as-of='c_%Y-%m-%d.csv'/><key name='id'/>"
              "<column name='city'/></dimension>");
    put("c_2024-01-03.csv", "id,city\n1,Ely\n");
    put("c_2024-01-01.csv", "id,city\n1,York\n");
    load(3);
    put("c_2024-01-02.csv", "id,city\n1,Hull\n");
    load_with(4, "--backfill");
    expect_rows("SELECT city, EndDate FROM D", "York | 2024-01-02\nHull | 2024-01-03\nEly | NULL");
    verify();
}

CASE(objects_of_every_format_are_fetched_once_and_markers_count)
{
    start();
    stand_between();
    write_sheet("a.xlsx", "id\n1");
    write_file("b.xml.zst", "<a><b><id>2</id></b></a>");
    pack_by_name("b.xml.zst");
    write_zip("c.zip", PACKED("x.csv", "id\n3\n"), PACKED("y.json", "{\"id\": 4}"));
    upload("a.xlsx");
    upload("b.xml.zst");
    upload("c.zip");
    put("out/_started_2", "");
    put("out/part-0-tid-2.csv", "id\n5\n");
    write_job("<table name='T' mode='append'><files path='${BUCKET}, ${BUCKET}/out'/></table>");
    expect_same_rows(downloads(), "a.xlsx\nb.xml.zst\nc.zip");
    expect_message("out/_started_2");
    expect_same_rows(downloads(), "");
    put("out/_committed_2", "{\"added\": [\"part-0-tid-2.csv\"]}");
    downloads();
    expect_rows(IDS, "1\n2\n3\n4\n5");
}

CASE(a_draft_of_a_folder_runs)
{
    start();
    put("in/shops.csv", "id\n1\n");
    put("in/sales_1.json", "{\"id\": 2}");
    put("in/sales_2.json", "{\"id\": 3}");
    starload(0, text("init -o job.xml --files s3://%s/in", bucket));
    load(1);
    expect_rows("SELECT id FROM shops UNION ALL SELECT id FROM sales", "1\n2\n3");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
