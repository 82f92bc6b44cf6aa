/* One delivery, or a run's several, landed and ready for a step's rules. */
#ifndef STAGING_LANDING_LANDED_H
#define STAGING_LANDING_LANDED_H

#include "staging/typing/typer.h"

/* What a step's rules do in the easy cases, so that a shortcut can do it for them. */
typedef struct {
    const char *is_current;              /* such a stored row `d` can be missing */
    const char *stays;                   /* such a one is current, and stays as it is when its values are sent again */
    const char *literals[ROLE_FILE + 1]; /* by role, for the row of a key that the table has never had */
    gboolean lists_successors; /* a row that differs in versioned columns alone just starts the next version */
    Table *log;                /* of a step with <changes>, in which only a new member's one event is easy */
} EasyRows;

/* What the source has been seen to hold, for `missing`. */
typedef struct {
    const char *landed; /* a relation with the keys of all rows that landed, even if rejected since */
    Spool *spared;      /* the keys of bad rows that did not land */
    Spool *sifted;      /* if not NULL, those of the rows that a shortcut has kept from landing */
    gboolean has_unreadable_key;
    gboolean is_first;  /* the table had no rows before */
    gboolean is_listed; /* <present> has been read ahead of the rules, into: */
    const struct Landed *listed;
} Presence;

/* What a shortcut did with the rows that it kept from the rules. */
typedef struct {
    const char *passed_over; /* if not NULL, the only rows that can be missing: their keys and surrogate keys */
    const char *successors;  /* if not NULL, new versions that are yet to be written, as in warehouse/writes/sieve.h */
    Table *log;              /* if not NULL, the event log, as it has left it */
    gint64 inserted, listed, unchanged;
} Sifting;

/* How things stood before a <cleanse> that may remove rows and put others in their place. */
typedef struct {
    Marks marks;
    gint64 rejects;
    gboolean has_added_rows; /* afterwards */
} Cleansing;

typedef struct Landed Landed;
typedef struct TraitList TraitList;
typedef void (*DescribeEasyRows)(const Landed *landed, EasyRows *easy);

struct Landed {
    Load *load;
    Table *table;
    Extract *extract;
    const Layout *layout;
    Instant as_of;
    gboolean more_follow; /* dated snapshots */

    const char *rows; /* the relation of inputs; see layout.h */
    gint64 count;     /* it has no more rows than this */
    gboolean is_ascending;
    TraitList *traits;        /* may be NULL */
    const char *traited_rows; /* the relation that they are of */
    const Table *first_landing;
    Cleansing cleansing;
    GPtrArray *gaps; /* the Columns that some rows come without; once settled, `rows` has a told_flag() for each */

    Presence presence;
    DescribeEasyRows easy_rows; /* NULL if every row must land */
    const char *sought; /* where the rows only list keys: the condition on a stored row `d` that they are sought for */
    Sifting sifting;
};

/* Landed rows, as the second pass reads them. */
typedef struct {
    const char *relation;
    GPtrArray *columns, *headings; /* one of each for each of its columns */
} Readback;

/* ---- landing.c */

/* Reads, types, lands and cleanses the extract's rows. */
Landed *land_extract(Extract *extract, Table *table, Instant as_of, DescribeEasyRows easy_rows);

/* The same for a list of keys, of which only those need land that the table's rows `d` that meet `sought` lack. With
 * NULL, all land. */
Landed *land_keys(Extract *extract, Table *table, const char *sought);

/* ---- cleansing.c */

/* Whether each starts with one of these words, such as "UPDATE|DELETE". */
gboolean cleanses_are_all(const Step *step, const char *verbs);
/* Runs each <cleanse> on the table of landed rows, and counts the rows that they leave out. */
void cleansing_run(Landed *landed, const Table *landing);

/* ---- computing.c */

/* These Columns of a raw layout's table, then whether each <reject> is met, then the result of each `value`. */
Readback computing_describe(const Landed *landed, const Layout *raw, const GPtrArray *columns);

/* ---- sifting.c */

/* It may read the first rows, which the typer gives again. */
gboolean sifting_applies(const Landed *landed, Typer *typer);
void sift_rows(Landed *landed, Typer *typer);

/* ---- bad_rows.c */

/* A scope with {rows}, {inputs} and {identity}. */
Sql *landed_scope(const Landed *landed);
/* Cites those of the row's values whose inputs are among `wanted`. */
const char *landed_cite(const Landed *landed, Pool *pool, const GPtrArray *inputs, const Slice *row,
                        const GPtrArray *wanted);
const char *landed_place(const Landed *landed, Pool *pool, Slice place);
/* Makes bad rows of the rows `s` that meet a condition, which may use `joins`. The cause cites the inputs `about`. */
void landed_reject(Landed *landed, const char *joins, const char *condition, const GPtrArray *about, const char *cause);

/* ---- deliveries.c */

/* Applies max-rejects. */
void landed_check_rejects(const Landed *landed);
/* Applies it too, raises the watermark by the rows that are left, and leaves one for each key. */
void landed_settle(Landed *landed);

/* ---- long_keys.c */

/* Makes bad rows of those whose inputs `parts` would not fit the index of this table's key. */
void long_keys_reject(Landed *landed, const Table *table, const GPtrArray *parts);
/* Rejects the values that an adopted table's own types would round (rounding.c). */
void rounding_reject(Landed *landed);

/* ---- revisits.c: files that are read again. */

/* Fails if a changed file disagrees with a later one. `rows` has each delivery's distinct rows. */
void revisits_compare_files(const Landed *landed, const char *rows);
/* Sets the fragment to the numbers of the parts that a <present> has to vouch for. FALSE if there is none. */
gboolean revisits_list_old(const Landed *landed, Sql *sql, const char *name);
/* Whether any of them came before a file that cannot be read again. */
gboolean revisits_precede_lost(const Landed *landed);
/* Fails if one of those would change a row that the lost file may have written. */
void revisits_compare_stored(const Landed *landed);

/* ---- gaps.c: a file that lacks a column of <columns> leaves it alone. */

GPtrArray *gaps_find(const Landed *landed);
gboolean gaps_include(const Landed *landed, const Column *column);
GPtrArray *gaps_told_flags(const Landed *landed);
/* The landed rows with their told flags. A row also takes what a twin of it has told. */
const char *gaps_flag(const Landed *landed);
/* For a table that is merged by key: the settled rows, with its stored values in the gaps. */
const char *gaps_fill(const Landed *landed);

/* ---- marks.c */

/* The marks of all rows in the first landing of a step's only source. */
Marks marks_landed(const Landed *landed);
/* Has the extract see those of the rows that are left. */
void marks_settle(const Landed *landed);

/* ---- missing.c */

/* A relation of the keys that the table has, among its rows `d` that meet `is_current`, and the source has not.
 * A dimension's has their surrogate keys too. NULL if there are none, or if the step keeps them. Applies max-missing.
 */
const char *landed_missing(const Landed *landed, const char *is_current);
/* Sets {spared_join} and {not_spared}, which leave out the rows `d` whose source rows were bad. */
void missing_spare(const Landed *landed, Sql *sql);
/* Applies max-missing to `count` rows, whose keys are in the relation `missing`. */
void missing_guard(const Landed *landed, const char *missing, gint64 count, gint64 current);

/* ---- present.c */

/* Lands the keys that the step's <present> lists, unless that has been done. NULL if one of them cannot be read. With
 * `is_current`, those that the table has need not land. */
const Landed *present_land(const Landed *landed, const char *is_current);
/* Leaves out the rows of earlier nights' files that it does not list, so that reading those again brings none back. */
void present_filter_old_rows(Landed *landed);

/* ---- changed.c: max-changed. */

/* To be called before the rules write. A row `d` of the stored table counts if it meets `is_current`. */
void changed_watch(const Landed *landed, const Table *table, const char *is_current);
/* Notes the rows of `sent` that differ from those of `stored`. Each relation has a row's keys and values at most once.
 * It does nothing unless the load is being watched. */
void changed_note(const Load *load, const char *sent, const char *stored);
/* Applies the limit, and ends the watch. */
void changed_check(Load *load);

/* ---- in_place.c: SQL for what the typer would do, so that rows need not leave the warehouse. Both give NULL where
 * the types do not fit. */

gboolean in_place_is_possible(const Load *load);
/* The query that lands the extract in a raw layout. */
const char *in_place_landing(const Extract *extract, const Layout *raw);
/* Removes the rows that `ignore` names from a raw layout's table, if their operation is text, and counts them. */
gint64 in_place_ignore(const Extract *extract, const Layout *raw);
/* The relation of inputs over the good rows that are left, and in `is_bad` the condition that picks the bad ones. */
const char *in_place_rows(const Extract *extract, const Layout *raw, const Readback *readback, const Layout *final,
                          const char **is_bad);

#endif
