#include "tests/support/process.h"

#include "tests/support/case.h"
#include "tests/support/warehouse_kind.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOCAL_DEADLINE_SECONDS = 60, SERVER_DEADLINE_SECONDS = 900, POLL_MILLISECONDS = 1 };

/* An alarm outlives exec, so a program that hangs is ended with no watcher. */
static void set_deadline(void *seconds)
{
    alarm(GPOINTER_TO_UINT(seconds));
}

static char **child_environment(void)
{
    char **environment = g_get_environ();
    environment = g_environ_setenv(environment, "G_DEBUG", "fatal-criticals", TRUE);
    /* Far from UTC, so that any use of local time shows in the tables. */
    environment = g_environ_setenv(environment, "TZ", "America/St_Johns", TRUE);
    /* Every server of the tests is on loopback. */
    environment = g_environ_setenv(environment, "no_proxy", "*", TRUE);
    return case_own(environment, (GDestroyNotify)g_strfreev);
}

static int create_output(const Process *process, const char *extension)
{
    const int file = open(text("%s.%s", process->files, extension), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    expect_that(file >= 0);
    return file;
}

static const char *read_output(const Process *process, const char *extension)
{
    char *content = NULL;
    expect_that(g_file_get_contents(text("%s.%s", process->files, extension), &content, NULL, NULL));
    return case_own(content, g_free);
}

static void process_free(void *process)
{
    process_kill(process);
    g_free(process);
}

static const char *other_program;

static void forget_program(void *unused G_GNUC_UNUSED)
{
    other_program = NULL;
}

void process_use_program(const char *path)
{
    other_program = case_own((void *)path, forget_program);
}

Process *process_start(const char *const *arguments)
{
    static unsigned started;
    const char *program = other_program ? other_program : g_getenv("STARLOAD");
    GPtrArray *argv = case_own(g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(argv, g_canonicalize_filename(program ? program : "build/starload", NULL));
    for (const char *const *argument = arguments; *argument; argument++)
        g_ptr_array_add(argv, g_strdup(*argument));
    g_ptr_array_add(argv, NULL);
    case_note("$ starload %s", (char *)case_own(g_strjoinv(" ", (char **)argv->pdata + 1), g_free));

    Process *process = case_own(g_new0(Process, 1), process_free);
    process->files = case_path(text(".command-%u", ++started));
    const int out = create_output(process, "out");
    const int err = create_output(process, "err");
    const unsigned deadline = is_on_server() ? SERVER_DEADLINE_SECONDS : LOCAL_DEADLINE_SECONDS;
    GError *error = NULL;
    g_spawn_async_with_fds(case_path("."), (char **)argv->pdata, child_environment(), G_SPAWN_DO_NOT_REAP_CHILD,
                           set_deadline, GUINT_TO_POINTER(deadline), &process->pid, -1, out, err, &error);
    close(out);
    close(err);
    if (case_own(error, (GDestroyNotify)g_error_free))
        case_fail("%s", error->message);
    return process;
}

Process *process_start_line(const char *line)
{
    char **arguments = NULL;
    if (!*line)
        return process_start((const char *[]){NULL});
    expect_that(g_shell_parse_argv(line, NULL, &arguments, NULL));
    return process_start(case_own(arguments, (GDestroyNotify)g_strfreev));
}

static void reap(Process *process, int options)
{
    if (process->pid && TEMP_FAILURE_RETRY(waitpid(process->pid, &process->wait_status, options)) == process->pid)
        process->pid = 0;
}

bool process_has_ended(Process *process)
{
    reap(process, WNOHANG);
    return !process->pid;
}

void process_await_message(Process *process, const char *pattern)
{
    for (;;) {
        const bool has_ended = process_has_ended(process);
        g_autofree char *printed = NULL;
        g_autofree char *path = g_strconcat(process->files, ".err", NULL);
        expect_that(g_file_get_contents(path, &printed, NULL, NULL));
        if (has_ended)
            case_fail("starload ended before the test could act on /%s/:\n%s", pattern, printed);
        if (g_regex_match_simple(pattern, printed, G_REGEX_CASELESS, 0))
            return;
        g_usleep(POLL_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    }
}

void process_wait(Process *process)
{
    reap(process, 0);
    process->out = read_output(process, "out");
    process->err = read_output(process, "err");
    /* ASan exits with 1, as a failed step does, so the status alone would not tell. */
    if (strstr(process->err, "Sanitizer") || strstr(process->err, ": runtime error: "))
        case_fail("a sanitizer reported:\n%s", process->err);
    if (WIFSIGNALED(process->wait_status)) {
        const int number = WTERMSIG(process->wait_status);
        case_fail("starload %s:\n%s", number == SIGALRM ? "did not end in time" : g_strsignal(number), process->err);
    }
    process->status = WEXITSTATUS(process->wait_status);
}

void process_expect(Process *process, int status)
{
    process_wait(process);
    if (process->status != status)
        case_fail("exit status %d, expected %d:\n%.2000s%.2000s", process->status, status, process->out, process->err);
}

void process_kill(Process *process)
{
    if (process->pid)
        kill(process->pid, SIGKILL);
    reap(process, 0);
}
