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
/* The code that starts a colour on standard output, or "". COLOUR_NONE ends it. */
const char *console_colour(Colour colour);
/* Appends text with its control characters spelled out, but for line ends if `keeps_lines`. */
void console_escape(GString *out, Slice text, gboolean keeps_lines);

#endif
