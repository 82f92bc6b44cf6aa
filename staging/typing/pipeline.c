#include "staging/typing/pipeline.h"

#include <pthread.h>

enum { BATCHES = 8 };

/* A ring. Its locks are POSIX ones, which ThreadSanitizer can follow. */
struct Pipeline {
    Producer *producer;
    Batch *batches[BATCHES];
    size_t filled, given, released;
    gboolean on_thread, has_thread, has_ended, is_stopping;
    GError *error;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

static gboolean fill_next(Pipeline *pipeline)
{
    Batch **batch = &pipeline->batches[pipeline->on_thread ? pipeline->filled % BATCHES : 0];
    if (!*batch)
        *batch = batch_new(pipeline->producer->width);
    batch_clear(*batch);
    return pipeline->producer->fill(pipeline->producer, *batch, &pipeline->error) && (*batch)->rows > 0;
}

static void *produce(void *argument)
{
    Pipeline *pipeline = argument;
    for (gboolean goes_on = TRUE; goes_on;) {
        const gboolean has_rows = fill_next(pipeline);
        pthread_mutex_lock(&pipeline->lock);
        pipeline->filled += has_rows ? 1 : 0;
        pipeline->has_ended = !has_rows;
        pthread_cond_signal(&pipeline->changed);
        while (has_rows && !pipeline->is_stopping && pipeline->filled - pipeline->released == BATCHES)
            pthread_cond_wait(&pipeline->changed, &pipeline->lock);
        goes_on = has_rows && !pipeline->is_stopping;
        pthread_mutex_unlock(&pipeline->lock);
    }
    return NULL;
}

Pipeline *pipeline_new(Producer *producer, gboolean on_thread)
{
    Pipeline *pipeline = g_new(Pipeline, 1);
    *pipeline = (Pipeline){.producer = producer,
                           .on_thread = on_thread,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER};
    return pipeline;
}

static void start_thread(Pipeline *pipeline)
{
    pipeline->has_thread = pthread_create(&pipeline->thread, NULL, produce, pipeline) == 0;
    if (!pipeline->has_thread)
        pipeline->on_thread = FALSE;
}

static const Batch *await_batch(Pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    pipeline->released = pipeline->given;
    pthread_cond_signal(&pipeline->changed);
    while (pipeline->given == pipeline->filled && !pipeline->has_ended)
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    const Batch *batch = pipeline->given < pipeline->filled ? pipeline->batches[pipeline->given++ % BATCHES] : NULL;
    pthread_mutex_unlock(&pipeline->lock);
    return batch;
}

const Batch *pipeline_next(Pipeline *pipeline, GError **error)
{
    if (pipeline->on_thread && !pipeline->has_thread)
        start_thread(pipeline);
    const Batch *batch = pipeline->on_thread   ? await_batch(pipeline)
                         : fill_next(pipeline) ? pipeline->batches[0]
                                               : NULL;
    if (!batch && pipeline->error)
        g_propagate_error(error, g_steal_pointer(&pipeline->error));
    return batch;
}

void pipeline_free(Pipeline *pipeline)
{
    if (!pipeline)
        return;
    if (pipeline->has_thread) {
        pthread_mutex_lock(&pipeline->lock);
        pipeline->is_stopping = TRUE;
        pthread_cond_signal(&pipeline->changed);
        pthread_mutex_unlock(&pipeline->lock);
        pthread_join(pipeline->thread, NULL);
    }
    for (size_t i = 0; i < BATCHES; i++)
        batch_free(pipeline->batches[i]);
    g_clear_error(&pipeline->error);
    g_free(pipeline);
}
