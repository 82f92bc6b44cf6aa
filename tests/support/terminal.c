#include "tests/support/terminal.h"
#include "tests/support/case.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

const char *shown_on_terminal(unsigned short columns, const char *arguments)
{
    const char *program = g_getenv("STARLOAD") ? g_getenv("STARLOAD") : "build/starload";
    const int screen = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    expect_that(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    expect_that(ioctl(screen, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = columns}) == 0);
    const int terminal = open(ptsname(screen), O_WRONLY | O_NOCTTY | O_CLOEXEC);
    g_auto(GStrv) words = NULL;
    GPid pid = 0;
    expect_that(terminal >= 0 && g_shell_parse_argv(text("'%s' %s", program, arguments), NULL, &words, NULL));
    expect_that(
        g_spawn_async_with_fds(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid, -1, terminal, -1, NULL));
    close(terminal);
    const char *shown = "";
    char piece[256];
    for (ssize_t count; (count = read(screen, piece, sizeof piece)) > 0;)
        shown = text("%s%.*s", shown, (int)count, piece);
    close(screen);
    int status = 0;
    expect_that(waitpid(pid, &status, 0) == pid && status == 0);
    return shown;
}
