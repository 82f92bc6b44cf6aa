/* STARLOAD_SEEDS is one seed or a range, such as 1-1000. */
#ifndef TESTS_JOBS_SEEDS_H
#define TESTS_JOBS_SEEDS_H

#include <glib.h>

typedef struct {
    guint32 first, last;
} Seeds;

Seeds seeds_to_play(void);

#endif
