/* HTTP and HTTPS, through libcurl. No redirect is followed. One thread at a time may use a client. */
#ifndef DRIVERS_HTTP_H
#define DRIVERS_HTTP_H

#include "core/pool.h"

typedef struct Http Http;

typedef struct {
    const char *const *headers;  /* ends in NULL */
    const char *certificate;     /* the only authority to trust, or NULL for the system's */
    const char *user, *password; /* sent only if there is a password */
} HttpOptions;

typedef struct {
    const char *method; /* NULL for GET or, with a body, POST */
    const char *url, *body;
    long seconds;
    gint64 deadline; /* on the monotonic clock, or 0 */
    gboolean heeds_interrupts;
} HttpRequest;

typedef enum { HTTP_ANSWERED, HTTP_UNTRUSTED, HTTP_UNANSWERED } HttpResult;

/* Its texts last until the next request. */
typedef struct {
    HttpResult result;
    const char *cause; /* if it was not answered */
    const char *kind;  /* the same in words that tell nothing of the address */
    long status;
    const GString *body;
    gint64 retry_after; /* in seconds; 0 if the server does not say */
} HttpReply;

/* It lives as long as the pool. */
Http *http_new(Pool *pool, const HttpOptions *options);
/* Even past its deadline or an interrupt, a request gets half a second: its reply may tell what to cancel. */
HttpReply http_send(Http *http, const HttpRequest *request);

#endif
