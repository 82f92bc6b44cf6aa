/* The connection to PostgreSQL. No wait on it outlasts the timeout or an interrupt, even if the server goes silent. */
#include "warehouse/postgres/postgres.h"

#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>

enum { WAKE_MILLISECONDS = 100, CANCEL_MESSAGE_SIZE = 256, WATCHER_SECONDS = 2, POOLER_TRIES = 3 };

/* GRACE lets the server answer a cancel, or its own timeout. */
static const GTimeSpan GRACE = 3 * G_TIME_SPAN_SECOND, FIRST_LOOK = 3 * G_TIME_SPAN_SECOND,
                       BETWEEN_LOOKS = 10 * G_TIME_SPAN_SECOND;

static int abandoned_session;

static void ignore_notice(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *message)
{
}

PGconn *postgres_connect(const Postgres *postgres, int seconds)
{
    const WarehouseOptions *options = &postgres->base.options;
    g_autofree char *limit = seconds ? g_strdup_printf("%d", seconds) : NULL;
    /* What stands before dbname can be changed in the URL; what follows it cannot. */
    const char *const names[] = {"connect_timeout",           "keepalives_idle", "keepalives_interval",
                                 "fallback_application_name", "dbname",          "password",
                                 "client_encoding",           "connect_timeout", NULL};
    const char *const values[] = {"20", "30", "10", "starload", options->url, options->password, "UTF8", limit, NULL};
    PGconn *link = PQconnectdbParams(names, values, TRUE);
    PQsetNoticeProcessor(link, ignore_notice, NULL);
    PQsetnonblocking(link, TRUE);
    return link;
}

int postgres_abandoned_session(void)
{
    return abandoned_session;
}

/* TRUE once there is nothing more to wait for, which includes a broken link. */
static gboolean is_done(PGconn *link, gboolean needs_answer, gboolean *has_stirred)
{
    const int unsent = PQflush(link);
    if (unsent < 0 || (unsent == 0 && !(needs_answer && PQisBusy(link))))
        return TRUE;
    struct pollfd socket = {.fd = PQsocket(link), .events = (short)(POLLIN | (unsent ? POLLOUT : 0))};
    *has_stirred = poll(&socket, 1, WAKE_MILLISECONDS) > 0;
    return !PQconsumeInput(link);
}

/* The first value of a quick question, or NULL. */
static char *ask(PGconn *link, const char *sql)
{
    const gint64 deadline = g_get_monotonic_time() + WATCHER_SECONDS * G_TIME_SPAN_SECOND;
    char *answer = NULL;
    gboolean has_stirred;
    for (gboolean is_asking = PQsendQuery(link, sql); is_asking && g_get_monotonic_time() < deadline;) {
        if (!is_done(link, TRUE, &has_stirred))
            continue;
        g_autoptr(PGresult) result = PQgetResult(link);
        is_asking = result != NULL;
        if (!answer && PQntuples(result) > 0)
            answer = g_strdup(PQgetvalue(result, 0, 0));
    }
    return answer;
}

static gboolean tell_of_lock(Postgres *postgres)
{
    g_autofree char *sql =
        g_strdup_printf("SELECT format('%%s, which the session with the process id %%s holds', "
                        "coalesce(relation::regclass::text, 'a row'),\n"
                        "  array_to_string(pg_blocking_pids(pid), ', ')) FROM pg_locks WHERE pid = %d AND NOT granted",
                        postgres->session);
    if (!postgres->watcher)
        postgres->watcher = postgres_connect(postgres, WATCHER_SECONDS);
    g_autofree char *lock = ask(postgres->watcher, sql);
    if (lock)
        postgres->base.options.warn("waiting for a lock on %s; end that transaction, or let it finish", lock);
    return lock != NULL;
}

static void *send_cancel(void *request)
{
    char message[CANCEL_MESSAGE_SIZE];
    PQcancel(request, message, sizeof message);
    PQfreeCancel(request);
    return NULL;
}

/* On a thread of its own, as it too waits for the server. */
static void cancel(const Postgres *postgres)
{
    PGcancel *request = PQgetCancel(postgres->link);
    pthread_t thread;
    if (pthread_create(&thread, NULL, send_cancel, request) == 0)
        pthread_detach(thread);
    else
        PQfreeCancel(request);
}

gboolean postgres_wait(Postgres *postgres, gboolean needs_answer)
{
    const WarehouseOptions *options = &postgres->base.options;
    gint64 heard_at = g_get_monotonic_time(), look_at = heard_at + FIRST_LOOK, cancelled_at = 0;
    for (gboolean has_stirred = FALSE;
         !postgres->is_given_up && !is_done(postgres->link, needs_answer, &has_stirred);) {
        const gint64 now = g_get_monotonic_time();
        heard_at = has_stirred ? now : heard_at;
        if (!has_stirred && !cancelled_at && interrupt_requested()) {
            cancelled_at = now;
            cancel(postgres);
        }
        postgres->is_given_up = (cancelled_at && now - cancelled_at > GRACE) ||
                                (options->timeout && now - heard_at > options->timeout + GRACE);
        if (postgres->is_given_up) {
            abandoned_session = postgres->session;
            shutdown(PQsocket(postgres->link), SHUT_RDWR);
        } else if (options->warn && !cancelled_at && now > look_at) {
            look_at = tell_of_lock(postgres) ? G_MAXINT64 : now + BETWEEN_LOOKS;
        }
    }
    return !postgres->is_given_up;
}

/* A pooler makes up its own process id. In transaction mode it lends our idle session to a second client, or gives us
 * another while that client holds one. */
gboolean postgres_shares_sessions(const Postgres *postgres)
{
    if (PQbackendPID(postgres->link) == postgres->session)
        return FALSE;
    PGconn *other = postgres_connect(postgres, WATCHER_SECONDS);
    gboolean is_shared = FALSE;
    for (int tries = 0; tries < POOLER_TRIES && !is_shared; tries++) {
        g_autofree char *theirs = ask(other, "BEGIN; SELECT pg_backend_pid()");
        if (!theirs)
            break;
        is_shared = text_integer(theirs) == postgres->session;
        g_autofree char *ours = is_shared ? NULL : ask(postgres->link, "SELECT pg_backend_pid()");
        is_shared |= text_integer(ours) != postgres->session;
        g_free(ask(other, "ROLLBACK"));
    }
    PQfinish(other);
    return is_shared;
}
