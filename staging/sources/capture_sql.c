/* What the engines of capture.h use to talk to their source. */
#include "staging/sources/capture.h"

void capture_run(const Capture *capture, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!*capture->error)
        odbc_execute(capture->odbc, sql, capture->error);
}

GPtrArray *capture_rows(const Capture *capture, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GPtrArray *rows = *capture->error ? NULL : odbc_rows(capture->odbc, capture->pool, sql, capture->error);
    return rows ? rows : pool_array(capture->pool);
}

const char *capture_value(const Capture *capture, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const GPtrArray *rows = capture_rows(capture, "%s", sql);
    return rows->len ? *(SqlRow *)rows->pdata[0] : NULL;
}

const char *capture_list(const Capture *capture, const GPtrArray *names, const char *pattern, const char *separator)
{
    g_auto(GStrv) pieces = g_strsplit(pattern, "@", -1);
    GPtrArray *items = pool_array(capture->pool);
    FOR_EACH (const char, name, names)
        array_add(items, pool_take(capture->pool, g_strjoinv(text_quote(capture->pool, name, '"'), pieces)));
    return text_join(capture->pool, items, separator);
}

const char *capture_literal(const Capture *capture, const char *text)
{
    return text_quote(capture->pool, text, '\'');
}
