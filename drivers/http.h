/* HTTP and HTTPS, through libcurl. One thread at a time may use a client. */
#ifndef DRIVERS_HTTP_H
#define DRIVERS_HTTP_H

#include "core/stash.h"

typedef enum {
    HTTP_OK = 200,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_TIMED_OUT = 408,
    HTTP_NOT_AS_EXPECTED = 412,
    HTTP_TOO_MANY = 429,
    HTTP_SERVER_FAULT = 500,
    HTTP_NOT_IMPLEMENTED = 501,
    HTTP_BAD_GATEWAY = 502,
    HTTP_GATEWAY_TIMEOUT = 504,
} HttpStatus;

typedef struct Http Http;

typedef struct {
    const char *const *headers;  /* ends in NULL */
    const char *certificate;     /* the only authority to trust, or NULL for the system's */
    const char *user, *password; /* sent only if there is a password */
    const char *signing;         /* for AWS, as CURLOPT_AWS_SIGV4 has it: the two then sign the request */
    gboolean is_for_files;       /* paths and bodies stay as they are, and a transfer may last while it moves */
    gboolean follows_redirects;  /* but not from HTTPS to HTTP */
} HttpOptions;

typedef struct {
    const char *method; /* NULL for GET or, with a body, POST */
    const char *url, *body;
    const char *header; /* one more, or NULL */
    Stash *stash;       /* gets the body, if the status is 200; or NULL */
    long seconds;
    gint64 deadline; /* on the monotonic clock, or 0 */
    gboolean heeds_interrupts;
} HttpRequest;

typedef enum { HTTP_ANSWERED, HTTP_UNTRUSTED, HTTP_MISDIRECTED, HTTP_UNSTORED, HTTP_UNANSWERED } HttpResult;

/* Its texts last until the next request. */
typedef struct {
    HttpResult result;
    const char *cause; /* if it was not answered */
    const char *kind;  /* the same in words that tell nothing of the address */
    long status;
    const GString *body;
    gint64 retry_after; /* in seconds; 0 if the server does not say */
    gint64 size;
    gboolean is_open_ended;                  /* only the closing of the connection has ended the body */
    const char *tag, *region, *content_type; /* "" if the server does not say */
} HttpReply;

/* A variable of the environment; NULL if it is unset or empty. */
const char *http_setting(const char *name);
/* It lives as long as the pool. */
Http *http_new(Pool *pool, const HttpOptions *options);
/* Even past its deadline or an interrupt, a request gets half a second: its reply may tell what to cancel. */
HttpReply http_send(Http *http, const HttpRequest *request);

#endif
