#include "etl/output/console.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { SECONDS_PER_MINUTE = 60, USUAL_COLUMNS = 80, FEWEST_COLUMNS = 20 };

static const GTimeSpan FIRST_SHOWN = 500 * G_TIME_SPAN_MILLISECOND, REDRAWN = 100 * G_TIME_SPAN_MILLISECOND,
                       LOGGED = 30 * G_TIME_SPAN_SECOND;

static struct {
    gboolean is_quiet, is_terminal, has_progress_line;
    const char *step, *phase;
    gint64 step_began, phase_began, shown_at;
} console;

static const char *colour_on(int descriptor, Colour colour)
{
    static const char *const codes[] = {"\033[0m", "\033[32m", "\033[31m", "\033[33m", "\033[1m"};
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(descriptor) && !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 ? codes[colour]
                                                                                                    : "";
}

gboolean console_is_shown(void)
{
    static int is_shown = -1;
    return is_shown = is_shown < 0 ? isatty(STDOUT_FILENO) : is_shown;
}

static size_t columns_of(int descriptor)
{
    struct winsize size = {0};
    const gint64 stated =
        ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : text_integer(g_getenv("COLUMNS"));
    return stated > 1 ? (size_t)stated : USUAL_COLUMNS;
}

size_t console_width(void)
{
    const size_t columns = columns_of(STDOUT_FILENO);
    return console_is_shown() ? MAX(columns, FEWEST_COLUMNS) : 0;
}

size_t console_measure(const char *text, const char *end)
{
    size_t width = 0;
    for (; *text && text != end; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

const char *console_break(const char *text, size_t width)
{
    const char *end = text, *after_blank = NULL;
    for (size_t used = 0; *end; end = g_utf8_next_char(end)) {
        used += console_measure(end, g_utf8_next_char(end));
        if (used > width && end > text)
            return after_blank && *end != ' ' ? after_blank : end;
        after_blank = *end == ' ' ? end + 1 : after_blank;
    }
    return end;
}

const char *console_colour(Colour colour)
{
    return colour_on(STDOUT_FILENO, colour);
}

void console_start(gboolean quiet)
{
    console.is_quiet = quiet;
    console.is_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

/* Direction marks could make a line read as something else. */
static gboolean steers_terminal(gunichar character)
{
    return g_unichar_iscntrl(character) || (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

void console_escape(GString *out, Slice text, gboolean keeps_lines)
{
    g_autofree char *valid = g_utf8_make_valid(text.text, (gssize)text.length);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (!steers_terminal(character) || (keeps_lines && (*at == '\n' || *at == '\t')))
            g_string_append_unichar(out, character);
        else if (*at == '\n' || *at == '\r' || *at == '\t')
            g_string_append(out, *at == '\n' ? "\\n" : *at == '\r' ? "\\r" : "\\t");
        else
            g_string_append_printf(out, character <= G_MAXUINT8 ? "\\x%02x" : "\\u%04x", character);
    }
}

static char *make_safe(const char *text, gboolean keeps_lines)
{
    g_autofree char *scrubbed = text_scrub(text);
    GString *safe = g_string_new(NULL);
    console_escape(safe, slice_of(scrubbed), keeps_lines);
    return g_string_free(safe, FALSE);
}

static void clear_progress_line(void)
{
    if (console.has_progress_line)
        fputs("\r\033[K", stderr);
    console.has_progress_line = FALSE;
}

G_GNUC_PRINTF(4, 0)
static void say(FILE *stream, const char *label, Colour colour, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *safe = make_safe(text, TRUE);
    clear_progress_line();
    if (*label)
        fprintf(stream, "%s%s%s", colour_on(fileno(stream), colour), label, colour_on(fileno(stream), COLOUR_NONE));
    fprintf(stream, "%s\n", safe);
}

void console_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(stderr, "", COLOUR_BAD, format, arguments);
    va_end(arguments);
}

void console_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(stderr, "warning: ", COLOUR_NOTABLE, format, arguments);
    va_end(arguments);
}

void console_note(const char *format, ...)
{
    if (console.is_quiet)
        return;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%F %T ");
    va_list arguments;
    va_start(arguments, format);
    say(stderr, console.is_terminal ? "" : time, COLOUR_NONE, format, arguments);
    va_end(arguments);
}

void console_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(stdout, "", COLOUR_NONE, format, arguments);
    va_end(arguments);
}

void console_print_fitted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = make_safe(text, TRUE);
    g_auto(GStrv) lines = g_strsplit(safe, "\n", -1);
    const size_t width = console_width();
    for (char **line = lines; *line; line++) {
        const char *rest = *line;
        do {
            const char *end = console_break(rest, width ? width : G_MAXSIZE);
            printf("%.*s\n", (int)(end - rest), rest);
            rest = end + strspn(end, " ");
        } while (*rest);
    }
}

void console_sql(const char *sql)
{
    console_error("%s;\n", sql);
}

static char *describe_progress(gint64 now, gint64 rows, double fraction)
{
    const double seconds = (double)(now - console.phase_began) / G_TIME_SPAN_SECOND;
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s: %s", console.step, console.phase);
    if (rows > 0)
        g_string_append_printf(line, ", %" G_GINT64_FORMAT " rows, %.0f a second", rows,
                               (double)rows * G_TIME_SPAN_SECOND / (double)MAX(now - console.step_began, 1));
    if (fraction > 0 && fraction < 1 && seconds > 0) {
        const int left = (int)(seconds * (1 - fraction) / fraction) + 1;
        g_string_append_printf(line, ", %.0f%%, %d:%02d left", fraction * 100, left / SECONDS_PER_MINUTE,
                               left % SECONDS_PER_MINUTE);
    }
    return g_string_free(line, FALSE);
}

/* A line that wrapped could not be redrawn. */
static void draw_progress_line(const char *line)
{
    const glong columns = (glong)columns_of(STDERR_FILENO);
    g_autofree char *safe = make_safe(line, FALSE);
    g_autofree char *cut = g_utf8_substring(safe, 0, MIN(g_utf8_strlen(safe, -1), columns - 1));
    fprintf(stderr, "\r%s\033[K", cut);
    console.has_progress_line = TRUE;
}

void console_progress(const char *step, const char *phase, gint64 rows, double fraction)
{
    const gint64 now = g_get_monotonic_time();
    if (step != console.step)
        console.step_began = console.shown_at = now;
    const gboolean is_new_phase = step != console.step || g_strcmp0(phase, console.phase) != 0;
    if (is_new_phase)
        console.phase_began = now;
    console.step = step;
    console.phase = phase;
    const gboolean is_long = now - console.step_began >= (console.is_terminal ? 0 : FIRST_SHOWN);
    if (console.is_quiet || !is_long ||
        (!is_new_phase && now - console.shown_at < (console.is_terminal ? REDRAWN : LOGGED)))
        return;
    g_autofree char *line = describe_progress(now, rows, fraction);
    console.shown_at = now;
    if (console.is_terminal)
        draw_progress_line(line);
    else
        console_note("%s", line);
}

void console_end_progress(void)
{
    clear_progress_line();
    console.step = NULL;
}
