/* Counts calls, and carries out the actions that are the same for every library. */
#include "tests/faults/shim.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LABEL_SIZE = 120, LOG_MODE = 0600, DECIMAL = 10 };

static struct {
    const char *calls, *match;
    long at;
    Action action;
    int log;
} plan;

__attribute__((constructor)) static void read_plan(void)
{
    static const char *const names[] = {"", "fail", "break", "lose", "kill", "interrupt", "pause", "hang"};
    const char *action = getenv("FAULT_ACTION"), *at = getenv("FAULT_AT"), *log = getenv("FAULT_LOG");
    plan.calls = getenv("FAULT_CALLS");
    plan.match = getenv("FAULT_MATCH");
    plan.at = at ? strtol(at, NULL, DECIMAL) : 0;
    plan.log = log ? open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, LOG_MODE) : -1;
    for (size_t i = 0; action && i < sizeof names / sizeof *names; i++)
        if (strcmp(action, names[i]) == 0)
            plan.action = (Action)i;
}

bool shim_watches(const char *calls)
{
    return plan.calls && strcmp(plan.calls, calls) == 0;
}

static void log_call(const char *label)
{
    char line[LABEL_SIZE];
    snprintf(line, sizeof line, "%s", label);
    for (char *end; (end = strchr(line, '\n'));)
        *end = ' ';
    dprintf(plan.log, "%s\n", line);
}

Action shim_count(const char *calls, const char *label)
{
    static atomic_long counted;
    if (!shim_watches(calls) || (plan.match && !strstr(label, plan.match)))
        return ACTION_NONE;
    const long number = ++counted;
    log_call(label);
    if (plan.action == ACTION_BREAK)
        return number >= plan.at ? ACTION_FAIL : ACTION_NONE;
    if (number != plan.at)
        return ACTION_NONE;
    switch (plan.action) {
    case ACTION_KILL:
        raise(SIGKILL);
        return ACTION_NONE;
    case ACTION_INTERRUPT:
        raise(SIGTERM);
        return ACTION_NONE;
    case ACTION_PAUSE:
        raise(SIGSTOP);
        return ACTION_NONE;
    case ACTION_HANG:
        for (;;)
            pause();
    default:
        return plan.action;
    }
}
