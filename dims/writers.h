/* The parts of a dimension's load. Private to dims/. */
#ifndef DIMS_WRITERS_H
#define DIMS_WRITERS_H

#include "dims/dims.h"
#include "staging/events/events.h"
#include "warehouse/writes/merge.h"

/* sql_about(), and {id}, {now}, {high_key}, {key_before}, {first_start}, where a member that is new now starts,
 * and {numbering}, the order in which new versions `w` get their keys. */
Sql *dimension_scope(const Sql *outer, const Table *dimension, Instant now);
/* The condition that the row `d` is open or, in type 1, not deleted; and is neither unknown nor late. */
const char *dimension_is_current(const Sql *sql, const Table *dimension);
/* The condition that a fact or an outrigger points at the row `d`. */
const char *dimension_is_referenced(const Load *load, const Table *dimension);

/* How a snapshot treats a column that a job edit has added. */
typedef enum {
    FILL_NONE,
    FILL_ALL,   /* this snapshot brings its first values */
    FILL_NULLS, /* the source is read in parts, so a NULL may be a value that has yet to come */
} Fill;
Fill column_fill(const Landed *landed, const Column *column);

/* ---- members.c */

/* Adds a late member, or a day, for each key in the work table {absent} of `sql`, and the unknown member for a row
 * of NULLs there. */
void members_add(Load *load, const Sql *sql, Table *dimension);

/* ---- calendar.c */

void calendar_add_days(Load *load, Table *calendar, const GPtrArray *days);

/* ---- type1.c */

void type1_snapshot(Landed *landed);
void type1_feed(Landed *landed);

/* ---- type2_feed.c */

void type2_feed(Landed *landed, OnMoved on_moved);
/* Lists as {outcomes} the inputs that a row `e` gets from its member's events, given each column's history. */
void feed_list_outcomes(const Landed *landed, Sql *sql);

/* ---- type2_snapshot.c */

void type2_snapshot(Landed *landed, gboolean is_correction, OnMoved on_moved);

/* ---- type2_sifting.c */

/* Whether, in a snapshot that is no correction, a member that differs in versioned columns alone just gets a further
 * version. */
gboolean versions_follow_plainly(const Landed *landed);
/* Does for landed rows what the sieve does as they are read, where one full join is quicker than two outer ones. */
void sift_by_join(Landed *landed);
/* Ends the versions that sifting gave a successor and, in the same pass, those of the members in `missing`. */
void sifted_versions_end(const Landed *landed, const char *missing, OnMoved on_moved);

/* ---- corrections.c */

/* Sets {earlier}: the versions in {old} as they were before any snapshot at this instant. */
void corrections_take_back(const Landed *landed, Sql *sql, gboolean is_correction);
/* Keeps what a correction would need and the table will no longer show once it is {wanted}. */
void corrections_prepare(const Landed *landed, const Sql *sql);

/* ---- versions.c */

/* Makes {old}: every row of the members whose keys are in {touched}. It has the surrogate, keys and values, and
 * starload_start, starload_end (NULL if open) and starload_late. */
void versions_gather(Sql *sql);
/* Inserts and counts the versions in a relation that is like {wanted}. */
gint64 versions_insert(Load *load, Sql *sql, Table *dimension, const char *versions);
/* Makes those members' rows into {wanted}: keys, values, starload_start and starload_end. In a table without rows,
 * {old} is not needed. If versions only end and begin at the time `since`, {wanted} also has starload_old, the key of
 * the row that each goes on in. With NO_INSTANT anything may have changed, and a member may have no version left. */
void versions_write(Load *load, Sql *sql, Table *dimension, Instant since, OnMoved on_moved);

#endif
