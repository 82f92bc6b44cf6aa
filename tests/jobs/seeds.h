/* STARLOAD_SEEDS is one seed or a range, such as 1-1000. */
#ifndef TESTS_JOBS_SEEDS_H
#define TESTS_JOBS_SEEDS_H

#include <glib.h>

enum { USUAL_SEEDS = 2 };

typedef struct {
    guint32 first, last;
} Seeds;

/* Without that variable, the first `usual` ones. */
Seeds seeds_to_play(guint32 usual);

#endif
