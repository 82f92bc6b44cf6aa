/* Chooses the calls at which a sweep plants its fault, and prints how many it has tried. */
#ifndef TESTS_FAULTS_POINTS_H
#define TESTS_FAULTS_POINTS_H

#include "tests/faults/fault.h"

typedef struct {
    Fault fault;
    unsigned count, first, stride, tried;
} Points;

/* Every STARLOAD_FAULT_STRIDE-th of `count` calls, or all of a few; without that variable, only the middle one. */
Points points_among(unsigned count, const char *calls, const char *action);

/* Moves `fault` to the next of them. */
bool points_next(Points *points);

#endif
