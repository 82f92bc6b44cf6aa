/* DuckDB asks no one whether to go on with a statement, so a thread tells it when to stop. */
#include "warehouse/duckdb/duckdb.h"

#include <pthread.h>

enum { PAUSE_MICROSECONDS = 50000, NANOSECONDS_PER_MICROSECOND = 1000 };

struct Watch {
    const DuckSession *session;
    gboolean has_thread, may_interrupt, is_stopping;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stopped;
};

static void *keep_watch(void *argument)
{
    Watch *watch = argument;
    pthread_mutex_lock(&watch->lock);
    while (!watch->is_stopping) {
        const gint64 next = g_get_real_time() + PAUSE_MICROSECONDS;
        const struct timespec until = {next / G_USEC_PER_SEC, next % G_USEC_PER_SEC * NANOSECONDS_PER_MICROSECOND};
        if (watch->may_interrupt && interrupt_requested())
            watch->session->duck->interrupt(watch->session->connection);
        pthread_cond_timedwait(&watch->stopped, &watch->lock, &until);
    }
    pthread_mutex_unlock(&watch->lock);
    return NULL;
}

/* Without a thread, an interrupt takes effect when the statement ends. */
Watch *watch_start(const DuckSession *session)
{
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){.session = session, .lock = PTHREAD_MUTEX_INITIALIZER, .stopped = PTHREAD_COND_INITIALIZER};
    watch->has_thread = pthread_create(&watch->thread, NULL, keep_watch, watch) == 0;
    return watch;
}

void watch_set(Watch *watch, gboolean may_interrupt)
{
    pthread_mutex_lock(&watch->lock);
    watch->may_interrupt = may_interrupt;
    pthread_mutex_unlock(&watch->lock);
}

void watch_stop(Watch *watch)
{
    pthread_mutex_lock(&watch->lock);
    watch->is_stopping = TRUE;
    pthread_cond_signal(&watch->stopped);
    pthread_mutex_unlock(&watch->lock);
    if (watch->has_thread)
        pthread_join(watch->thread, NULL);
    g_free(watch);
}
