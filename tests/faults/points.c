#include "tests/faults/points.h"

#include <stdio.h>

enum { DECIMAL = 10, FEW_CALLS = 20 };

Points points_among(unsigned count, const char *calls, const char *action)
{
    const char *wanted = g_getenv("STARLOAD_FAULT_STRIDE");
    const unsigned stride = !wanted              ? count
                            : count <= FEW_CALLS ? 1
                                                 : MIN(count, (unsigned)g_ascii_strtoull(wanted, NULL, DECIMAL));
    expect_that(count > 0 && stride > 0);
    /* Each action starts elsewhere, so that they do not all try the same calls. */
    const unsigned first = 1 + (wanted ? g_str_hash(action) % stride : count / 2);
    return (Points){{calls, action, 0, NULL}, count, first, stride, 0};
}

bool points_next(Points *points)
{
    case_forget_notes();
    points->fault.at = points->first + points->tried * points->stride;
    if (points->fault.at <= points->count) {
        points->tried++;
        return true;
    }
    printf("swept %4u of %4u points: %s, %s\n", points->tried, points->count, points->fault.calls,
           points->fault.action);
    return false;
}
