#include "tests/support/own_server.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_TRIES = 600, PAUSE_MILLISECONDS = 50 };

typedef struct {
    OwnServer base;
    char *folder;
    GPid pid;
    int stop_signal;
} Running;

static gboolean run_in(const char *folder, const char *command)
{
    int status = 0;
    return g_spawn_sync(folder, (char *[]){"/bin/sh", "-c", (char *)command, NULL}, NULL, G_SPAWN_STDOUT_TO_DEV_NULL,
                        NULL, NULL, NULL, NULL, &status, NULL) &&
           status == 0;
}

void own_command(const char *command)
{
    if (!run_in(case_path("."), command))
        case_fail("this failed: %s", command);
}

static void stop(Running *server)
{
    if (server->pid && kill(server->pid, server->stop_signal) == 0)
        waitpid(server->pid, NULL, 0);
    run_in(server->folder, "rm -r \"$PWD\"");
    g_free(server->folder);
    g_free(server);
}

/* Neither program runs as root. `set_up` and `command` are for a shell in the server's folder. */
static Running *serve(const char *set_up, const char *command, int stop_signal, const char *user, const char *database)
{
    char *folder = g_dir_make_tmp("starload-server-XXXXXX", NULL);
    expect_that(folder);
    Running *server = case_own(g_memdup2(&(Running){.folder = folder, .stop_signal = stop_signal}, sizeof(Running)),
                               (GDestroyNotify)stop);
    const char *script = text("%s && exec %s", set_up, command);
    const char *as_owner =
        geteuid() == 0 ? "chown nobody . && exec setpriv --reuid=nobody --regid=\"$(id -g nobody)\" --clear-groups"
                       : "exec";
    char *words[] = {"/bin/sh", "-c", (char *)text("%s sh -c \"$0\" >log 2>&1", as_owner), (char *)script, NULL};
    expect_that(g_spawn_async(folder, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &server->pid, NULL));
    server->base.url = text("postgresql://%s@%s:5432/%s", user,
                            (char *)case_own(g_uri_escape_string(folder, NULL, FALSE), g_free), database);
    server->base.odbc =
        text("Driver=PostgreSQL Unicode;Server=%s;Port=5432;Database=%s;Uid=%s", folder, database, user);
    for (int tries = 0; PQping(server->base.url) != PQPING_OK; tries++) {
        if (tries == MOST_TRIES)
            case_fail("this did not start: %s", script);
        g_usleep(PAUSE_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    }
    return server;
}

const OwnServer *own_postgres(const OwnServer *primary)
{
    return &serve(primary ? text("pg_basebackup -d '%s' -D data -R -N -c fast", primary->url)
                          : "initdb -D data -U owner -A trust -E UTF8 --locale=C -N",
                  "postgres -D data -h '' -k \"$PWD\" -p 5432 -F", SIGQUIT, "owner", "postgres")
                ->base;
}

/* PgBouncer has no handler for SIGQUIT, which a job in the background ignores. */
const OwnServer *own_pooler(const char *mode)
{
    const PGconn *admin = postgres_admin();
    return &serve(text("printf '%%s\\n' '[databases]' 'shop = host=%s port=%s user=%s password=" ROLE_PASSWORD
                       "' '[pgbouncer]' "
                       "'listen_port = 5432' \"unix_socket_dir = $PWD\" 'auth_type = any' 'pool_mode = %s' >pool.ini",
                       PQhost(admin), PQport(admin), case_id(), mode),
                  "pgbouncer pool.ini", SIGKILL, case_id(), "shop")
                ->base;
}

PGconn *own_session(const OwnServer *server)
{
    return case_own(PQconnectdb(server->url), (GDestroyNotify)PQfinish);
}
