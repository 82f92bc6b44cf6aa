#include "core/error.h"

#include <stdatomic.h>

static atomic_bool stop_requested;

GQuark starload_error_quark(void)
{
    return g_quark_from_static_string("starload-error");
}

void error_set(GError **error, ErrorKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(STARLOAD_ERROR, (gint)kind, format, arguments));
    va_end(arguments);
}

gboolean error_is(const GError *error, ErrorKind kind)
{
    return g_error_matches(error, STARLOAD_ERROR, (gint)kind);
}

void interrupt_request(void)
{
    stop_requested = TRUE;
}

void interrupt_clear(void)
{
    stop_requested = FALSE;
}

gboolean interrupt_requested(void)
{
    return stop_requested;
}

gboolean interrupt_check(GError **error)
{
    return !stop_requested || FAIL_AS(error, ERROR_INTERRUPTED, "interrupted by a signal; run the same command again");
}

gboolean interrupt_sleep(double seconds, GError **error)
{
    const gint64 slice = 20 * G_TIME_SPAN_MILLISECOND;
    const gint64 end = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    while (!stop_requested && g_get_monotonic_time() < end)
        g_usleep((gulong)slice);
    return interrupt_check(error);
}
