#include "drivers/download.h"

#include "core/error.h"

enum { TRIES = 5, LONGEST_PAUSE = 30 };

static const double FIRST_PAUSE = 0.1, PAUSE_GROWTH = 3;

static gboolean is_busy(long status)
{
    return status == HTTP_TIMED_OUT || status == HTTP_TOO_MANY ||
           (status >= HTTP_SERVER_FAULT && status != HTTP_NOT_IMPLEMENTED);
}

gboolean download_ask(Http *http, HttpRequest request, const char *shown, HttpReply *reply, GError **error)
{
    const gint64 start = request.stash ? request.stash->size : 0;
    double pause = FIRST_PAUSE;
    request.heeds_interrupts = TRUE;
    for (int tries = 1;; tries++) {
        *reply = http_send(http, &request);
        if (reply->result == HTTP_ANSWERED && !is_busy(reply->status))
            return TRUE;
        if (reply->result == HTTP_UNSTORED)
            return FAIL(error, "cannot download %s: %s", shown, reply->cause);
        if (reply->result == HTTP_UNTRUSTED)
            return FAIL(error,
                        "cannot download %s: the server's certificate is not trusted; add its authority to the "
                        "system's, or name it in %s",
                        shown, g_str_has_prefix(shown, "s3:") ? "AWS_CA_BUNDLE" : "SSL_CERT_FILE");
        if (reply->result == HTTP_MISDIRECTED)
            return FAIL(error, "cannot download %s: %s; correct the address", shown, reply->kind);
        if (!interrupt_check(error))
            return FALSE;
        if (tries == TRIES && reply->result == HTTP_ANSWERED)
            return FAIL_AS(error, ERROR_PASSING,
                           "cannot download %s: the server answered HTTP %ld, %d times; run again when it is well",
                           shown, reply->status, TRIES);
        if (tries == TRIES)
            return FAIL_AS(error, ERROR_PASSING,
                           "cannot download %s, in %d tries: %s; check the address and the network, and run again",
                           shown, TRIES, reply->kind);
        if (!interrupt_sleep(MAX(pause, (double)MIN(reply->retry_after, LONGEST_PAUSE)), error))
            return FALSE;
        pause *= PAUSE_GROWTH;
        if (request.stash)
            request.stash->size = start;
    }
}

/* Servers also call a CSV file HTML, for want of a better word. */
static gboolean is_page(const HttpReply *reply, const Stash *stash, gint64 start)
{
    enum { LOOKED_AT = 1024 };
    char head[LOOKED_AT + 1] = "";
    return g_str_has_prefix(reply->content_type, "text/html") &&
           stash_read(stash, start, head, (size_t)MIN(stash->size - start, LOOKED_AT), NULL) &&
           g_regex_match_simple(
               "^\\W*(<\\?xml[^>]*>\\s*<(!doctype )?html|<(!doctype html|html|head|body|script|meta|!--))", head,
               G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static gboolean download_once(const char *url, const char *shown, Stash *stash, gboolean *may_be_cut, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    const HttpOptions options = {.headers = (const char *const[]){"User-Agent: starload/" STARLOAD_VERSION, NULL},
                                 .certificate = http_setting("SSL_CERT_FILE"),
                                 .is_for_files = TRUE,
                                 .follows_redirects = TRUE};
    const gint64 start = stash->size;
    HttpReply reply;
    if (!download_ask(http_new(pool, &options), (HttpRequest){.url = url, .stash = stash}, shown, &reply, error))
        return FALSE;
    if (reply.status != HTTP_OK)
        return FAIL(error, "cannot download %s: the server answered HTTP %ld; check the address%s", shown, reply.status,
                    reply.status == HTTP_UNAUTHORIZED || reply.status == HTTP_FORBIDDEN ? "'s login or token" : "");
    *may_be_cut = reply.is_open_ended;
    return !is_page(&reply, stash, start) ||
           FAIL(error, "%s is a web page, perhaps one to sign in on; use the address that downloads the file itself",
                shown);
}

gboolean download_file(const char *url, const char *shown, gboolean has_lines, Stash *stash, GError **error)
{
    const gint64 start = stash->size;
    gboolean may_be_cut = FALSE;
    char last = '\n';
    if (!download_once(url, shown, stash, &may_be_cut, error) ||
        (stash->size > start && !stash_read(stash, stash->size - 1, &last, 1, error)))
        return FALSE;
    if (!has_lines || !may_be_cut || last == '\n')
        return TRUE;
    const gint64 end = stash->size;
    stash->size = start;
    return download_once(url, shown, stash, &may_be_cut, error) &&
           (stash->size == end ||
            FAIL_AS(error, ERROR_PASSING, "%s came in two sizes, so a download was cut off; run again", shown));
}
