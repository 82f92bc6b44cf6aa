/* Runs the starload program in the case's folder. */
#ifndef TESTS_SUPPORT_PROCESS_H
#define TESTS_SUPPORT_PROCESS_H

#include <glib.h>
#include <stdbool.h>

/* Belongs to the case, which kills it at the end if it still runs. */
typedef struct {
    GPid pid; /* 0 once it has ended */
    int wait_status;
    const char *files; /* what it prints goes to this path, plus .out and .err */
    int status;        /* this and the two below are set by process_wait */
    const char *out;
    const char *err;
} Process;

/* Until the case ends, runs another program in place of STARLOAD. NULL goes back to that. */
void process_use_program(const char *path);

/* `arguments` ends with NULL and leaves out the program's name. */
Process *process_start(const char *const *arguments);

/* The same, with the arguments split as a shell would split them. */
Process *process_start_line(const char *line);

bool process_has_ended(Process *process);

/* Waits until standard error matches the regular expression, in any letter case, with the process still running. */
void process_await_message(Process *process, const char *pattern);

/* Waits for the end. A crash, a hang or a sanitizer's report fails the case. */
void process_wait(Process *process);

/* Waits, and fails the case unless the exit status is this one. */
void process_expect(Process *process, int status);

/* SIGKILL, and waits. */
void process_kill(Process *process);

#endif
