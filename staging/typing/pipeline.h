/* Carries batches from a producer to the thread that writes them, so that reading and writing overlap. */
#ifndef STAGING_TYPING_PIPELINE_H
#define STAGING_TYPING_PIPELINE_H

#include "core/batch.h"

/* Each kind of producer is a struct that starts with this one. */
typedef struct Producer Producer;
struct Producer {
    size_t width;
    /* Adds rows to an empty batch; none means the end. */
    gboolean (*fill)(Producer *producer, Batch *batch, GError **error);
};

typedef struct Pipeline Pipeline;

/* Nothing is produced before the first batch is asked for, since a step that has failed may leave a producer unready.
 * With `on_thread`, the producer is then not to be touched until the pipeline has ended or is freed. */
Pipeline *pipeline_new(Producer *producer, gboolean on_thread);
/* The next batch, valid until the next call; NULL at the end and on an error. */
const Batch *pipeline_next(Pipeline *pipeline, GError **error);
void pipeline_free(Pipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pipeline, pipeline_free)

#endif
