/* What a step did, in rows. */
#ifndef CORE_COUNTS_H
#define CORE_COUNTS_H

#include <glib.h>

typedef struct {
    gint64 read, inserted, updated, expired, deleted, late, repointed, rejected, unknown, filtered;
} Counts;

typedef struct {
    const char *name;   /* in output */
    const char *column; /* in the run log */
    size_t offset;
    int format; /* the first that has the column */
} CountKind;

enum { COUNT_KINDS = sizeof(Counts) / sizeof(gint64) };
extern const CountKind COUNTS[COUNT_KINDS];

/* `kind` is a position in COUNTS. */
gint64 count_get(const Counts *counts, size_t kind);
void count_set(Counts *counts, size_t kind, gint64 count);
void counts_add(Counts *total, Counts more);

#endif
