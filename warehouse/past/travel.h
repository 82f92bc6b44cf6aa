/* Tables as they were at the end of a run. */
#ifndef WAREHOUSE_PAST_TRAVEL_H
#define WAREHOUSE_PAST_TRAVEL_H

#include "warehouse/state/catalog.h"

/* A table at the end of a run. */
typedef struct {
    const Table *table;
    gint64 run;
    const Table *then; /* its definition at that time; NULL if it was made later */
} Recall;

/* The first run at whose end the table can still be told. */
gint64 past_oldest(const Sql *sql, const Catalog *catalog, const Table *table);
/* Fails if that much of its past is not kept. */
Recall past_recall(const Sql *sql, const Catalog *catalog, const Table *table, gint64 run);
gboolean recall_is_empty(const Recall *recall);
/* Whether it had other columns then, and has been emptied since. */
gboolean recall_is_reshaped(const Recall *recall);

/* A relation of all its rows. It has the columns of that time, and those of the later ones that are among `named`. */
const char *past_relation(const Sql *sql, const Catalog *catalog, const Recall *recall, const GPtrArray *named);

/* The time from the end of one run to the end of another. */
typedef struct {
    gint64 since, until;
} Stretch;

enum { THE_PRESENT = G_MAXINT32 };

/* A query of those rows that were not the same throughout the stretch, as they were at its end `run`. `part` is the
 * table or one of its table_parts(). It has the part's columns. */
const char *past_changed_rows(const Sql *sql, const Catalog *catalog, const Table *part, Stretch stretch, gint64 run);
/* The same for a table, whatever has become of its shape, with the columns that it had at `end`. */
const char *past_changed_at(const Sql *sql, const Catalog *catalog, const Recall *end, const Recall *other_end);

/* ---- diff.c */

/* A query of the net change between two times: `change`, and then the table's columns but RunId. */
const char *past_diff(const Sql *sql, const Catalog *catalog, const Recall *before, const Recall *after);

#endif
