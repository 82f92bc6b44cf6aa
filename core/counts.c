#include "core/counts.h"

#include <stddef.h>

const CountKind COUNTS[COUNT_KINDS] = {
    {"read", "rows_read", offsetof(Counts, read)},           {"inserted", "inserted", offsetof(Counts, inserted)},
    {"updated", "updated", offsetof(Counts, updated)},       {"expired", "expired", offsetof(Counts, expired)},
    {"deleted", "deleted", offsetof(Counts, deleted)},       {"late", "late", offsetof(Counts, late)},
    {"repointed", "repointed", offsetof(Counts, repointed)}, {"rejected", "rejected", offsetof(Counts, rejected)},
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
