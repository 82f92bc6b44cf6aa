/* Which rows of a dimension are what, and the rows that lookups add. */
#ifndef DIMS_MEMBERS_MEMBERS_H
#define DIMS_MEMBERS_MEMBERS_H

#include "staging/load/load.h"

/* Members whose versions have changed, so that their facts may belong to others now. */
typedef struct Moved Moved;
struct Moved {
    const Table *dimension;
    const char *rows;      /* a relation of the surrogate and business keys that they had before; or NULL */
    Instant since;         /* no earlier fact is affected; NO_INSTANT if any may be */
    const char *leaving;   /* a query of the surrogate keys that are about to be deleted, or NULL */
    const char *relinked;  /* a query of the surrogate keys of the rows whose own lookups have changed, or NULL */
    const Moved *cause;    /* what the dimension has followed, and whose leaving rows are still there; or NULL */
    gboolean is_rewritten; /* versions have not only ended and begun at `since`, but at any time from then on */
};
typedef void (*OnMoved)(Load *load, const Moved *moved);

/* sql_about(), and {id}, {now}, {high_key}, {key_before}, and {first_start}, where a member that is new now starts. */
Sql *dimension_scope(const Sql *outer, const Table *dimension, Instant now);

/* These give a condition on the row `d`. */

/* It is a member from the source: neither unknown nor flagged as late. */
const char *dimension_is_member(const Sql *sql, const Table *dimension);
/* It has come from the source, and is no late member of either type. */
const char *dimension_is_delivered(const Sql *sql, const Table *dimension);
/* It is a late member, flagged or not. */
const char *dimension_is_late(const Sql *sql, const Table *dimension);
/* It is open or, in type 1, not deleted; and is neither unknown nor late. */
const char *dimension_is_current(const Sql *sql, const Table *dimension);
/* It is current, or has an end after `now`, as an `until` leaves it. */
const char *dimension_is_standing(const Sql *sql, const Table *dimension, Instant now);
/* A fact or an outrigger points at it. */
const char *dimension_is_referenced(const Load *load, const Table *dimension);

/* The value that all of a member's versions show in an overwritten or fixed column, as a window over the rows `d`,
 * whose starts are `start`. */
const char *dimension_shared_value(const Sql *sql, const Table *dimension, const Column *column, const char *start);

/* To be called before a change set is applied: what Moved has as `relinked`. */
const char *dimension_find_relinked(const Load *load, const Table *dimension, const char *changes);

/* Notes that the starts and ends so far are no matter for the dimension's resolution. */
void dimension_spare_times(const Sql *sql, Table *dimension);

/* What the unknown and late members have in the column. */
const char *member_label(const Sql *sql, const Column *column);
/* Writes that to them, where the job has changed it. */
void members_relabel(Load *load, Table *dimension);

/* Fills in, by role, the SQL for the own columns of a new member's row. */
void dimension_describe_new_row(const Sql *sql, const Table *dimension, const char *start, const char **literals);

/* Adds a late member, or a day, for each key in the relation `absent`, and the unknown member for a row of NULLs. */
void members_add(Load *load, Table *dimension, const char *absent);
/* Adds the unknown member, unless it is there. */
void members_add_unknown(Load *load, Table *dimension);

#endif
