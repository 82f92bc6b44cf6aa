/* One step being loaded: what the rules need, and what they report. */
#ifndef STAGING_LOAD_LOAD_H
#define STAGING_LOAD_LOAD_H

#include "config/job.h"
#include "core/counts.h"
#include "staging/load/rejects.h"
#include "warehouse/state/catalog.h"

/* Shortcuts never change a result. Tests force them on and off. */
typedef enum { SHORTCUTS_WHEN_LARGE, SHORTCUTS_ON, SHORTCUTS_OFF } Shortcuts;

/* How much of a source with a watermark, a position or a ledger is read. */
typedef enum {
    EXTENT_NEW,
    EXTENT_EDITED, /* all of it, as the step takes more than it did */
    EXTENT_FULL,   /* all of it, by --full, which also settles the files' disagreements */
} Extent;

typedef struct Masks Masks;
typedef struct ChangeWatch ChangeWatch;

typedef struct Load Load;
struct Load {
    const Job *job;
    const Step *step;
    Sql *sql;
    Catalog *catalog;
    Instant as_of;
    Extent extent;
    gboolean force, backfills, migrates;
    Shortcuts shortcuts;
    const Masks *masks;     /* of the table's erased members; or NULL */
    ChangeWatch *watch;     /* while max-changed could be exceeded; else NULL */
    const Initial *initial; /* if it is this that is being read */

    Counts counts;
    gint64 *unknown_counts; /* for each mapping, over all landings; or NULL */
    gint64 highest_bad_key; /* among the old keys of the rows of <initial> that could not be typed */
    gint64 initial_rows;    /* of those read, the ones from <initial> */
    GPtrArray *reached;     /* the watermarks or positions, once the sources have been read */
    GHashTable *repointed;  /* from a fact to a work table with the keys of its rows that have moved; or NULL */
    Rejects *rejects;
    GPtrArray *warnings;            /* so far, for `warn` to add to; it owns them. May be NULL. */
    const GPtrArray *check_results; /* one for each <check>, to be filled in */
    GPtrArray *deeds;               /* sentences on what it does besides loading */
    gboolean has_too_many_rejects, has_landed;
    Place blame; /* the part of the job that an error is about */

    void (*warn)(const Load *load, const char *message);
    /* `fraction` is negative where it is not known. */
    void (*progress)(const Load *load, const char *phase, gint64 rows, double fraction);
};

static inline gboolean load_takes_shortcut(const Load *load, gboolean is_large)
{
    return load->shortcuts == SHORTCUTS_WHEN_LARGE ? is_large : load->shortcuts == SHORTCUTS_ON;
}

#define LOAD_WARN(load, ...) (load)->warn(load, pool_printf((load)->sql->pool, __VA_ARGS__))
#define LOAD_TELL(load, ...) array_add((load)->deeds, pool_printf((load)->catalog->pool, __VA_ARGS__))
#define LOAD_PHASE(load, phase) (load)->progress(load, phase, (load)->counts.read, -1)

#endif
