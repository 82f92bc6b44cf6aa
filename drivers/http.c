#include "drivers/http.h"

#include "core/error.h"

#include <curl/curl.h>

enum { CONNECT_SECONDS = 20, LARGEST_REPLY = 256 * 1024 * 1024 };

struct Http {
    CURL *curl;
    struct curl_slist *headers;
    GString *body;
    const HttpRequest *request;
    char fault[CURL_ERROR_SIZE];
};

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    GString *body = context;
    return body->len > LARGEST_REPLY ? 0 : (g_string_append_len(body, bytes, (gssize)(size * count)), size * count);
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
    g_free(http);
}

Http *http_new(Pool *pool, const HttpOptions *options)
{
    Http *http = pool_own(pool, g_new0(Http, 1), (GDestroyNotify)http_free);
    for (const char *const *header = options->headers; *header; header++)
        http->headers = curl_slist_append(http->headers, *header);
    http->body = g_string_new(NULL);
    CURL *curl = http->curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, http->headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, http->body);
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
    return http;
}

HttpReply http_send(Http *http, const HttpRequest *request)
{
    g_string_truncate(http->body, 0);
    *http->fault = '\0';
    curl_easy_setopt(http->curl, CURLOPT_URL, request->url);
    curl_easy_setopt(http->curl, CURLOPT_TIMEOUT, request->seconds);
    curl_easy_setopt(http->curl, CURLOPT_CUSTOMREQUEST, request->method);
    if (request->body)
        curl_easy_setopt(http->curl, CURLOPT_POSTFIELDS, request->body);
    else
        curl_easy_setopt(http->curl, CURLOPT_HTTPGET, 1L);
    http->request = request;
    const CURLcode code = curl_easy_perform(http->curl);
    http->request = NULL;
    const gboolean is_untrusted = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
    HttpReply reply = {.result = code == CURLE_OK ? HTTP_ANSWERED
                                 : is_untrusted   ? HTTP_UNTRUSTED
                                                  : HTTP_UNANSWERED,
                       .cause = *http->fault ? http->fault : curl_easy_strerror(code),
                       .kind = curl_easy_strerror(code),
                       .body = http->body};
    curl_off_t retry_after = 0;
    curl_easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &reply.status);
    curl_easy_getinfo(http->curl, CURLINFO_RETRY_AFTER, &retry_after);
    reply.retry_after = retry_after;
    return reply;
}
