#include "core/counts.h"

#include <stddef.h>

const CountKind COUNTS[COUNT_KINDS] = {
    {"read", "rows_read", offsetof(Counts, read), 1},           {"inserted", "inserted", offsetof(Counts, inserted), 1},
    {"updated", "updated", offsetof(Counts, updated), 1},       {"expired", "expired", offsetof(Counts, expired), 1},
    {"deleted", "deleted", offsetof(Counts, deleted), 1},       {"late", "late", offsetof(Counts, late), 1},
    {"repointed", "repointed", offsetof(Counts, repointed), 1}, {"rejected", "rejected", offsetof(Counts, rejected), 1},
    {"unknown", "rows_unknown", offsetof(Counts, unknown), 2},  {"filtered", "filtered", offsetof(Counts, filtered), 2},
};

gint64 count_get(const Counts *counts, size_t kind)
{
    return G_STRUCT_MEMBER(const gint64, counts, (glong)COUNTS[kind].offset);
}

void count_set(Counts *counts, size_t kind, gint64 count)
{
    G_STRUCT_MEMBER(gint64, counts, (glong)COUNTS[kind].offset) = count;
}

void counts_add(Counts *total, Counts more)
{
    for (size_t kind = 0; kind < COUNT_KINDS; kind++)
        count_set(total, kind, count_get(total, kind) + count_get(&more, kind));
}
