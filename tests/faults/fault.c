#include "tests/faults/fault.h"

#include "tests/support/duckdb.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#define LOG "calls.log"

enum { POLL_MILLISECONDS = 5 };

static Fault planted;

const char *fault_library(const char *name)
{
    const char *program = g_getenv("STARLOAD");
    const char *path = case_own(g_canonicalize_filename(program ? program : "build/starload", NULL), g_free);
    return text("%s/tests/faults/%s", (char *)case_own(g_path_get_dirname(path), g_free), name);
}

const char *fault_warehouse_calls(void)
{
    return is_on_server() ? "postgres" : warehouse_kind() == ON_DUCKDB ? "duckdb" : "sqlite";
}

/* What is loaded already is the C++ runtime that libduckdb needs. */
void fault_preload(void)
{
    const char *library = fault_library("shim.so"), *options = g_getenv("ASAN_OPTIONS"),
               *loaded = g_getenv("LD_PRELOAD");
    if (loaded && strstr(loaded, library))
        return;
    case_setenv("LD_PRELOAD", loaded ? text("%s:%s", library, loaded) : library);
    case_setenv("ASAN_OPTIONS", text("verify_asan_link_order=0:%s", options ? options : ""));
    if (warehouse_kind() == ON_DUCKDB && has_duckdb())
        case_setenv("STARLOAD_LIBDUCKDB", fault_library("wrapped_duckdb.so"));
}

Process *fault_start(Fault fault, const char *line)
{
    const struct {
        const char *name, *value;
    } plan[] = {{"FAULT_CALLS", fault.calls},
                {"FAULT_ACTION", fault.action},
                {"FAULT_AT", text("%u", fault.at)},
                {"FAULT_MATCH", fault.match},
                {"FAULT_LOG", case_path(LOG)}};
    planted = fault;
    fault_preload();
    write_file(LOG, "");
    if (fault.action)
        case_note("With \"%s\" at %s call %u %s", fault.action, fault.calls, fault.at, fault.match ? fault.match : "");
    for (size_t i = 0; i < G_N_ELEMENTS(plan); i++)
        if (plan[i].value)
            g_setenv(plan[i].name, plan[i].value, TRUE);
    Process *process = process_start_line(line);
    for (size_t i = 0; i < G_N_ELEMENTS(plan); i++)
        g_unsetenv(plan[i].name);
    return process;
}

char **fault_calls(void)
{
    g_autofree char *log = NULL;
    expect_that(g_file_get_contents(case_path(LOG), &log, NULL, NULL));
    return case_own(g_strsplit(g_strchomp(log), "\n", -1), (GDestroyNotify)g_strfreev);
}

bool fault_was_spared(void)
{
    return warehouse_kind() == ON_DUCKDB && g_str_equal(planted.calls, "write") &&
           g_strv_length(fault_calls()) < planted.at;
}

static G_NORETURN void fail_unreached(Process *process)
{
    process_wait(process);
    case_fail("the run ended with %d before it came to the fault:\n%s", process->status, process->err);
}

static bool gets_signal(const Process *process, int number)
{
    siginfo_t event;
    expect_that(waitid(P_PID, (id_t)process->pid, &event, WEXITED | WSTOPPED | WNOWAIT) == 0);
    return event.si_code != CLD_EXITED && event.si_status == number;
}

void fault_await_kill(Process *process)
{
    if (gets_signal(process, SIGKILL))
        process_kill(process);
    else if (fault_was_spared())
        finish(0, process);
    else
        fail_unreached(process);
}

void fault_await_pause(Process *process)
{
    if (!gets_signal(process, SIGSTOP))
        fail_unreached(process);
}

void fault_await_call(Process *process, unsigned number)
{
    while (g_strv_length(fault_calls()) < number) {
        if (process_has_ended(process))
            fail_unreached(process);
        g_usleep(POLL_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    }
}

void fault_resume(const Process *process)
{
    expect_that(kill(process->pid, SIGCONT) == 0);
}
