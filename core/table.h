/* What a warehouse table is: its columns and their roles, and how far it has been loaded. */
#ifndef CORE_TABLE_H
#define CORE_TABLE_H

#include "core/instant.h"
#include "core/text_form.h"
#include "core/type.h"

enum { UNKNOWN_MEMBER = -1 };

typedef enum {
    TABLE_CALENDAR,
    TABLE_TYPE1,
    TABLE_TYPE2,
    TABLE_FACT,
    TABLE_PLAIN,
    TABLE_STAGE,
    TABLE_AGGREGATE,
    TABLE_VIEW,    /* a step of the job, and never in the catalog */
    TABLE_STATE,   /* starload's own, in the warehouse */
    TABLE_LANDING, /* a step's rows, in staging */
    TABLE_WORK,    /* an intermediate result, gone after the run */
} TableKind;

typedef enum {
    ROLE_VALUE,
    ROLE_KEY, /* business key, grain or group */
    ROLE_SURROGATE,
    ROLE_START,
    ROLE_END,
    ROLE_LATE,
    ROLE_CURRENT,
    ROLE_DURABLE,
    ROLE_DELETED,
    ROLE_PREVIOUS, /* another column's value before its last change */
    ROLE_THROUGH,  /* in a fact, the key behind another lookup */
    ROLE_RUN,
    ROLE_FILE, /* the file that an appended row came from */
} Role;

typedef enum { HISTORY_VERSION, HISTORY_OVERWRITE, HISTORY_UPDATE, HISTORY_FIXED } History;

/* Each is in the order of its enum and ends in NULL. They are part of the stored format. */
extern const char *const TABLE_KIND_NAMES[], *const ROLE_NAMES[], *const HISTORY_NAMES[];

/* A lookup of some dimension. */
typedef struct {
    const char *table, *column;
} Waypoint;

typedef struct {
    const char *name, *description;
    const char *was;    /* its former name, if the job gives one; never stored */
    const char *former; /* its name before it was last renamed, or NULL */
    Type type;
    TextForm form;
    Role role;
    History history;
    const char *dimension;  /* of a lookup */
    const char *at;         /* the column that holds the time of a type 2 lookup */
    gboolean is_chained;    /* a type 2 dimension's lookup of another, whose versions cut its own */
    gboolean is_durable;    /* a lookup that holds durable keys */
    const char *references; /* the surrogate key's name, if the lookup has an index and a foreign key */
    const char *behind;     /* the column that one of ROLE_PREVIOUS follows, or the lookup that a `through` starts at */
    const GPtrArray *path;  /* the Waypoints by which a `through` goes on */
    const char *label;      /* what the unknown and late members show; or NULL */
    gboolean is_fresh;      /* the running step has to work out the values that it derives; never stored */
    gboolean is_relabelled; /* and to write its label; never stored */
    gboolean retired;       /* the job no longer has it: it stays, and is not written */
    gint64 added_run;       /* when a job edit added it, else 0 */
    gint64 retired_run;
    gboolean is_implied;  /* it came by <columns> */
    gboolean was_absent;  /* from the job or the source, at some time: a NULL in it may never have been told */
    gboolean is_absent;   /* from the whole source, when that was last read */
    gboolean is_orphaned; /* a retired lookup whose dimension has been dropped */
    gboolean is_undone;   /* retired, as the run that added it was taken back: it may be new once more */
    gboolean is_personal; /* marked for `erase` */
    Instant settled_at;   /* the logged events up to this time keep their values, which a migration gave them */
    Instant filled_at;    /* the snapshot that filled an added column, or NO_INSTANT */
} Column;

typedef enum { KEEP_UNSTATED, KEEP_RUNS, KEEP_TIME } KeepUnit;

/* How long a run's changes to a table are kept. */
typedef struct {
    KeepUnit unit;
    gint64 amount; /* of runs that changed the table, or a GTimeSpan */
} Keep;

#define USUAL_KEEP ((Keep){KEEP_TIME, 14 * G_TIME_SPAN_DAY})

/* What a table's <initial> has brought. */
typedef struct {
    gboolean is_done;
    gboolean has_old_keys; /* they are those up to high_key */
    gboolean has_old_durables;
    gint64 high_key;
    const char *unknown; /* the old keys of the unknown member, with commas */
} Takeover;

/* What changes with the loads rather than with the job. */
typedef struct {
    gint64 high_key;        /* the highest surrogate key ever given; in an `append` table, the highest file */
    Instant snapshot_at;    /* of the last snapshot, or NO_INSTANT */
    Instant snapshot_taken; /* its time before a resolution cut that; or NO_INSTANT */
    Instant first_snapshot; /* of a type 1 dimension, or NO_INSTANT */
    gint64 key_before;      /* high_key before the first snapshot at that time */
    Instant undoable_at;    /* the snapshot whose overwritten values are kept, or NO_INSTANT */
    Instant rewritable_at;  /* too little is known to rewrite the history before this; or NO_INSTANT */
    Instant by_day_after;   /* under a resolution, versions may start and end at any time up to this; or NO_INSTANT */
    gboolean is_undone;     /* the run that made the table was taken back, and none has loaded it since */
    gboolean has_events;    /* the event log tells the table's whole history */
    gboolean has_seeds;     /* it starts with rows that were loaded from snapshots */
    gboolean awaits_replay; /* of every member, not only of those that get an event */
    gint64 revision;        /* counts the writes that changed rows */
    gint64 emptied;         /* a revision at which it is known to have had no rows */
    gint64 untracked;       /* the last revision that kept no images of its rows */
    gint64 pruned;          /* images up to this revision are gone */
    Instant latest_fact;    /* no fact's `at` is later than this */
    Takeover takeover;
} Progress;

typedef enum { PAST_EXPIRED, PAST_MIGRATED, PAST_COPIED } PastStart;

/* What is left of a table's past. No undo takes this back. */
typedef struct {
    Keep keep;
    gboolean is_replaced;  /* its loads delete and insert, and never update */
    gint64 oldest;         /* the first run at whose end the table can still be told */
    PastStart start;       /* why there is none before that */
    gint64 shape;          /* counts the times that it was emptied and given other columns */
    gint64 erased_run;     /* of an aggregate: the last run that cleared its past for an erasure, or 0 */
    gboolean holds_erased; /* and whether that waits for its next refresh */
} Past;

enum { NOT_SEEN = -1, NOT_READ = -2 };

/* A table that an aggregate reads, and the revision that it last saw. */
typedef struct {
    const char *table;
    gint64 revision;
} Reading;

typedef struct Table Table;
struct Table {
    const char *name, *description;
    const char *was, *former; /* as in a Column */
    TableKind kind;
    gint64 id;          /* names its side tables; 0 until it is in the catalog */
    GPtrArray *columns; /* of Column */
    Instant open_end, first_start;
    const char *day_zone;      /* under resolution="day", the time zone of its midnights; else NULL */
    gboolean junk;             /* a dimension filled by lookups alone */
    gboolean adopted;          /* made by the user */
    gboolean is_just_made;     /* by the step that is running */
    gboolean is_declared;      /* that step has brought it into line with the job */
    const GPtrArray *lifted;   /* the names of starload's views that are out of the way while it is altered; or NULL */
    gboolean needs_its_name;   /* SQL that starload cannot see may name it */
    gboolean takes_typed_rows; /* each value that lands is as the typer gives it for its column */
    gboolean may_land_aside;   /* its rows come in one go, and only the rules read them, so staging may do without */
    int fiscal_start;          /* of a calendar */
    const char *formula;       /* everything that an aggregate's values depend on, as text */
    GPtrArray *reads;          /* of Reading */
    Progress progress;
    Past past;
    const Table *owner; /* of state that is part of that table's past */
    gboolean is_shared; /* other owners have rows in it too, told apart by table_id */
};

/* Reads `30 runs`, `14 days` and so on. */
gboolean keep_parse(const char *text, Keep *keep);
const char *keep_text(Pool *pool, Keep keep);

#define NO_PROGRESS                                                                                                    \
    ((Progress){.snapshot_at = NO_INSTANT,                                                                             \
                .snapshot_taken = NO_INSTANT,                                                                          \
                .first_snapshot = NO_INSTANT,                                                                          \
                .undoable_at = NO_INSTANT,                                                                             \
                .rewritable_at = NO_INSTANT,                                                                           \
                .by_day_after = NO_INSTANT,                                                                            \
                .latest_fact = NO_INSTANT})

Column *column_new(Pool *pool, const char *name, Type type, Role role);
Table *table_new(Pool *pool, const char *name, TableKind kind);
/* Copies the table and its columns; the strings are shared. */
Table *table_copy(Pool *pool, const Table *table);
Column *table_add(Pool *pool, Table *table, const char *name, Type type, Role role);
/* By name, retired or not; or NULL. */
Column *table_find(const Table *table, const char *name);
/* Counts from 1, and never changes: stored columns are only added to. */
guint table_position(const Table *table, const Column *column);
/* The column in use that a path names, with `rest` set to NULL; or else the lookup that it starts with, as in
 * `Lookup.Column`, with `rest` set to what follows; or NULL. */
Column *table_follow(const Table *table, const char *path, const char **rest);
/* The first column in use with this role, or NULL. */
Column *table_role(const Table *table, Role role);
/* The columns in use with this role. */
GPtrArray *table_columns(Pool *pool, const Table *table, Role role);
/* The columns that tell one stored row from another: a dimension's surrogate key, else the key. */
GPtrArray *table_identity(Pool *pool, const Table *table);
GPtrArray *table_columns_in_use(Pool *pool, const Table *table);
GPtrArray *table_column_names(Pool *pool, const Table *table);
GPtrArray *column_names(Pool *pool, const GPtrArray *columns);
/* Whether `wanted` has each column of `stored`, with its type and role. */
gboolean table_only_grows(const Table *stored, const Table *wanted);
/* Whether both have the same columns in the same order. */
gboolean table_has_shape(const Table *stored, const Table *wanted);
/* A copy in which no column is retired. */
Table *table_whole(Pool *pool, const Table *table);
/* The revision of `table` that an aggregate has seen: NOT_READ, or NOT_SEEN if it has to compute all its groups. */
gint64 revision_seen(const Table *aggregate, const Table *table);
/* The usual one, until a job that loads the table has said. */
Keep table_keep(const Table *table);
gboolean table_is_dimension(const Table *table);
/* Whether it has a lookup that is_chained. */
gboolean table_is_chained(const Table *table);
/* Whether it is a stage or a view: a step that has no entry in the catalog, and no past. */
gboolean table_is_uncatalogued(const Table *table);
/* The dimension's column whose values the lookup holds. */
Column *lookup_target(const Table *dimension, const Column *lookup);
/* Of a column that states none. */
History table_usual_history(const Table *table);
/* Whether this column, still in use, holds surrogate keys of `dimension`. */
gboolean column_looks_up(const Column *column, const Table *dimension);

/* As a job file spells it. */
const char *column_type_name(Pool *pool, const Column *column);
/* Whether the values of `was` need --migrate to become those of `now`, and can. */
gboolean column_converts(const Column *was, const Column *now);
/* Whether all of a member's versions show one value in it. */
gboolean column_is_shared(const Column *column);

#endif
