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
    GPtrArray *items = pool_array(capture->pool);
    FOR_EACH (const char, name, names)
        array_add(items, text_replace(capture->pool, pattern, "@", text_quote(capture->pool, name, '"')));
    return text_join(capture->pool, items, separator);
}

const char *capture_literal(const Capture *capture, const char *text)
{
    return text_quote(capture->pool, text, '\'');
}
