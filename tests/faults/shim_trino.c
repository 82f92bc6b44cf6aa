/* Requests to Trino. A call is a statement: its POST, and the GETs that fetch its pages. */
#define CURL_DISABLE_TYPECHECK
#include "tests/faults/shim.h"

#include <curl/curl.h>
#include <stdarg.h>
#include <string.h>

#undef curl_easy_setopt

static _Atomic curl_write_callback receiver;
static _Thread_local const char *statement;
static _Thread_local bool has_next_page;
static _Thread_local Action action;

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    has_next_page |= memmem(bytes, size * count, "nextUri", strlen("nextUri")) != NULL;
    return receiver(bytes, size, count, context);
}

CURLcode curl_easy_setopt(CURL *curl, CURLoption option, ...)
{
    va_list arguments;
    va_start(arguments, option);
    void *value = va_arg(arguments, void *); /* a long is passed in the same way */
    va_end(arguments);
    if (option == CURLOPT_POSTFIELDS)
        statement = value;
    if (option != CURLOPT_WRITEFUNCTION)
        return REAL(curl_easy_setopt)(curl, option, value);
    receiver = (curl_write_callback)value;
    return REAL(curl_easy_setopt)(curl, option, receive);
}

CURLcode curl_easy_perform(CURL *curl)
{
    if (statement) {
        const char *tag_end = strstr(statement, "*/ ");
        action = shim_count("trino", tag_end ? tag_end + strlen("*/ ") : statement);
        statement = NULL;
    }
    if (action == ACTION_FAIL)
        return CURLE_COULDNT_CONNECT;
    has_next_page = false;
    const CURLcode result = REAL(curl_easy_perform)(curl);
    return action == ACTION_LOSE && !has_next_page ? CURLE_RECV_ERROR : result;
}
