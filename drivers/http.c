#include "drivers/http.h"

#include "core/error.h"

#include <curl/curl.h>
#include <string.h>

enum { CONNECT_SECONDS = 20, STALLED_SECONDS = 60, MOST_REDIRECTS = 10 };
enum { LARGEST_REPLY = 256 * 1024 * 1024, FILE_BUFFER_BYTES = 256 * 1024, LONGEST_HEADER = 256 };

struct Http {
    CURL *curl;
    struct curl_slist *headers;
    GString *body;
    const HttpRequest *request;
    gboolean follows_redirects;
    GError *unstored;
    char fault[CURL_ERROR_SIZE], tag[LONGEST_HEADER], region[LONGEST_HEADER], framing[LONGEST_HEADER];
};

const char *http_setting(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    Http *http = context;
    long status = 0;
    curl_easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &status);
    if (http->request->stash && status == HTTP_OK)
        return stash_append(http->request->stash, (Slice){bytes, size * count}, &http->unstored) ? size * count : 0;
    if (http->body->len > LARGEST_REPLY)
        return 0;
    g_string_append_len(http->body, bytes, (gssize)(size * count));
    return size * count;
}

static void keep_header(Slice line, const char *name, char kept[LONGEST_HEADER])
{
    const size_t length = strlen(name);
    if (line.length < length || !slice_is((Slice){line.text, length}, name))
        return;
    g_snprintf(kept, LONGEST_HEADER, "%.*s", (int)(line.length - length), line.text + length);
    g_strstrip(kept);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libcurl sets the type */
static size_t receive_header(char *bytes, size_t size, size_t count, void *context)
{
    Http *http = context;
    keep_header((Slice){bytes, size * count}, "etag:", http->tag);
    keep_header((Slice){bytes, size * count}, "x-amz-bucket-region:", http->region);
    keep_header((Slice){bytes, size * count}, "transfer-encoding:", http->framing);
    if (size * count > strlen("HTTP/") && memcmp(bytes, "HTTP/", strlen("HTTP/")) == 0)
        *http->framing = '\0';
    return size * count;
}

static int wants_to_stop(void *context, G_GNUC_UNUSED curl_off_t a, G_GNUC_UNUSED curl_off_t b,
                         G_GNUC_UNUSED curl_off_t c, G_GNUC_UNUSED curl_off_t d)
{
    const Http *http = context;
    const HttpRequest *request = http->request;
    curl_off_t waited = 0;
    curl_easy_getinfo(http->curl, CURLINFO_TOTAL_TIME_T, &waited);
    return request && waited > G_TIME_SPAN_SECOND / 2 &&
           ((request->deadline && g_get_monotonic_time() > request->deadline) ||
            (request->heeds_interrupts && interrupt_requested()));
}

static void http_free(Http *http)
{
    curl_easy_cleanup(http->curl);
    curl_slist_free_all(http->headers);
    g_string_free(http->body, TRUE);
    g_clear_error(&http->unstored);
    g_free(http);
}

static void prepare_for_files(CURL *curl)
{
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, NULL);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)FILE_BUFFER_BYTES);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALLED_SECONDS);
}

Http *http_new(Pool *pool, const HttpOptions *options)
{
    Http *http = pool_own(pool, g_new0(Http, 1), (GDestroyNotify)http_free);
    for (const char *const *header = options->headers; *header; header++)
        http->headers = curl_slist_append(http->headers, *header);
    http->body = g_string_new(NULL);
    CURL *curl = http->curl = curl_easy_init();
    http->follows_redirects = options->follows_redirects;
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, http);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, receive_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, http);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, wants_to_stop);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, http);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, http->fault);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    if (options->certificate) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, options->certificate);
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    if (options->password) {
        curl_easy_setopt(curl, CURLOPT_USERNAME, options->user);
        curl_easy_setopt(curl, CURLOPT_PASSWORD, options->password);
    }
    if (options->signing)
        curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, options->signing);
    if (options->is_for_files)
        prepare_for_files(curl);
    return http;
}

static void allow_redirects(CURL *curl, gboolean is_secure)
{
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR, is_secure ? "https" : "https,http");
#else
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS, (long)(CURLPROTO_HTTPS | (is_secure ? 0 : CURLPROTO_HTTP)));
#endif
}

static HttpReply reply_to(const Http *http, CURLcode code)
{
    HttpReply reply = {.result = code == CURLE_OK ? HTTP_ANSWERED : HTTP_UNANSWERED,
                       .cause = *http->fault ? http->fault : curl_easy_strerror(code),
                       .kind = curl_easy_strerror(code),
                       .body = http->body,
                       .tag = http->tag,
                       .region = http->region};
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        reply.result = HTTP_UNTRUSTED;
    if (http->follows_redirects && (code == CURLE_UNSUPPORTED_PROTOCOL || code == CURLE_TOO_MANY_REDIRECTS)) {
        reply.result = HTTP_MISDIRECTED;
        reply.kind = "it redirects without end, or to a protocol that is less safe";
    }
    if (http->unstored) {
        reply.result = HTTP_UNSTORED;
        reply.cause = http->unstored->message;
    }
    curl_off_t retry_after = 0, size = 0;
    char *content_type = NULL;
    long version = 0;
    curl_easy_getinfo(http->curl, CURLINFO_HTTP_VERSION, &version);
    curl_easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &reply.status);
    curl_easy_getinfo(http->curl, CURLINFO_RETRY_AFTER, &retry_after);
    curl_easy_getinfo(http->curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &size);
    curl_easy_getinfo(http->curl, CURLINFO_CONTENT_TYPE, &content_type);
    reply.retry_after = retry_after;
    reply.size = size;
    reply.is_open_ended = size < 0 && !*http->framing && version <= CURL_HTTP_VERSION_1_1;
    reply.content_type = content_type ? content_type : "";
    return reply;
}

HttpReply http_send(Http *http, const HttpRequest *request)
{
    struct curl_slist with_own = {(char *)request->header, http->headers};
    g_string_truncate(http->body, 0);
    g_clear_error(&http->unstored);
    *http->fault = *http->tag = *http->region = '\0';
    curl_easy_setopt(http->curl, CURLOPT_URL, request->url);
    curl_easy_setopt(http->curl, CURLOPT_HTTPHEADER, request->header ? &with_own : http->headers);
    curl_easy_setopt(http->curl, CURLOPT_TIMEOUT, request->seconds);
    curl_easy_setopt(http->curl, CURLOPT_CUSTOMREQUEST, request->method);
    if (request->body)
        curl_easy_setopt(http->curl, CURLOPT_POSTFIELDS, request->body);
    else
        curl_easy_setopt(http->curl, g_strcmp0(request->method, "HEAD") == 0 ? CURLOPT_NOBODY : CURLOPT_HTTPGET, 1L);
    if (http->follows_redirects)
        allow_redirects(http->curl, g_ascii_strncasecmp(request->url, "https:", strlen("https:")) == 0);
    http->request = request;
    const CURLcode code = curl_easy_perform(http->curl);
    http->request = NULL;
    curl_easy_setopt(http->curl, CURLOPT_HTTPHEADER, NULL);
    return reply_to(http, code);
}
