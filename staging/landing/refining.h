/* Two shortcuts for a large source whose rows SQL refines. Most of that cost is in landing the rows and reading them
 * back, so both keep the rows aside, and join them again with what the SQL has made of each. */
#ifndef STAGING_LANDING_REFINING_H
#define STAGING_LANDING_REFINING_H

#include "staging/landing/landed.h"

/* ---- rejoining.c */

/* Each shortcut's reader is a struct that starts with this one. */
typedef struct Rejoined Rejoined;
struct Rejoined {
    Reader base;
    /* The next row of the query, and the next of the raw rows, which come in the same order. NULL at the end. */
    const Value *(*next_refined)(Rejoined *rejoined, GError **error);
    const Value *(*next_raw)(Rejoined *rejoined, GError **error);
    size_t raw_width, refined_width;
    size_t *positions; /* of a refined row's values among the reader's fields; the first is the place */
    ValueSpace *spaces;
};

typedef struct {
    Extract *extract;  /* of the rows that are left, which any thread may read */
    Rejoined *reader;  /* for the caller to complete */
    const char *query; /* over the narrow table */
} Rejoining;

/* Of a raw layout's columns, those that the SQL names, and the place. */
typedef struct {
    Table *table;
    size_t *positions; /* of each, in a raw row */
} Narrow;

/* The one list of what the shortcuts can handle. */
gboolean rejoining_applies(const Landed *landed);
/* Creates the narrow table in the place of the whole one. */
Narrow rejoining_narrow(const Load *load, const Table *whole);
/* After that, and after any cleansing there. `size` is that of the reader. */
Rejoining rejoining_start(const Landed *landed, const Layout *raw, size_t size);

/* ---- streaming.c: SQL that looks at one row at a time runs as the rows are read. */

/* NULL if the SQL is not of that kind. The typer is not to be touched until the extract has been read. */
Extract *streaming_start(const Landed *landed, Typer *raw);

/* ---- narrowing.c: for any other, only the columns that it names land. */

/* Reads, lands and cleanses all the rows. */
Extract *narrowing_run(Landed *landed, Typer *raw);

#endif
