/* Gives a typer's rows in key order, in bounded memory.
 *
 * Most sources are in order already, so the rows are first passed on as they come. From the batch where one is out of
 * order, the sorter takes them; after sorter_begin_again(), a second stream gives all the rows, sorted. */
#ifndef STAGING_LANDING_SORTER_H
#define STAGING_LANDING_SORTER_H

#include "staging/typing/typer.h"

typedef struct Sorter Sorter;

/* It lives in the load's pool. */
Sorter *sorter_new(Typer *typer);
Producer *sorter_producer(Sorter *sorter);
/* To be called with each batch of a stream. TRUE if the sorter keeps it for the second. */
gboolean sorter_takes(Sorter *sorter, const Batch *batch, GError **error);
void sorter_begin_again(Sorter *sorter, GError **error);
/* Removes its temporary files. */
void sorter_close(Sorter *sorter);

/* A sorted row that shares its key with another has its place negated. */
static inline gboolean row_has_twin(const Value *row, size_t width)
{
    return row[width - 1].integer < 0;
}

#endif
