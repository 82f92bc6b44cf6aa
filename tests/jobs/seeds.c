#include "tests/jobs/seeds.h"

enum { DECIMAL = 10 };

Seeds seeds_to_play(guint32 usual)
{
    g_auto(GStrv) range = g_strsplit(g_getenv("STARLOAD_SEEDS") ? g_getenv("STARLOAD_SEEDS") : "", "-", 2);
    if (!range[0])
        return (Seeds){1, usual};
    return (Seeds){(guint32)g_ascii_strtoull(range[0], NULL, DECIMAL),
                   (guint32)g_ascii_strtoull(range[range[1] ? 1 : 0], NULL, DECIMAL)};
}
