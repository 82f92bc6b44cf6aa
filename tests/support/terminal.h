/* Runs starload with a terminal as its standard output. */
#ifndef TESTS_SUPPORT_TERMINAL_H
#define TESTS_SUPPORT_TERMINAL_H

/* What the command shows there. It must succeed, and does not run in the case's folder. */
const char *shown_on_terminal(unsigned short columns, const char *arguments);

#endif
