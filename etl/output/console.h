/* Messages and progress on standard error. No password and no control character gets through. */
#ifndef ETL_OUTPUT_CONSOLE_H
#define ETL_OUTPUT_CONSOLE_H

#include "core/text.h"

typedef enum { COLOUR_NONE, COLOUR_GOOD, COLOUR_BAD, COLOUR_NOTABLE, COLOUR_HEADING } Colour;

void console_start(gboolean quiet);
void console_error(const char *format, ...) G_GNUC_PRINTF(1, 2);
void console_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Left out by --quiet. */
void console_note(const char *format, ...) G_GNUC_PRINTF(1, 2);
void console_sql(const char *sql);
/* `fraction` is negative where it is not known. */
void console_progress(const char *step, const char *phase, gint64 rows, double fraction);
void console_end_progress(void);

/* Writes a line of results to standard output, as safely. */
void console_print(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Whether standard output is a terminal. */
gboolean console_is_shown(void);
/* Its width in columns, or 0 if it is none. */
size_t console_width(void);
/* As console_print(), but on a terminal long lines are broken between words. */
void console_print_fitted(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The columns that escaped text takes, up to `end` if that is not NULL. */
size_t console_measure(const char *text, const char *end);
/* The end of as much of it as fits so many columns: after a blank if it can be, and at least one character. */
const char *console_break(const char *text, size_t width);
/* The code that starts a colour on standard output, or "". COLOUR_NONE ends it. */
const char *console_colour(Colour colour);
/* Appends text with its control characters spelled out, but for line ends if `keeps_lines`. */
void console_escape(GString *out, Slice text, gboolean keeps_lines);

#endif
