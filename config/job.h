/* A job: validated, with its variables replaced and its steps in running order. Read-only once loaded. */
#ifndef CONFIG_JOB_H
#define CONFIG_JOB_H

#include "core/home.h"
#include "core/sql_reads.h"
#include "core/table.h"
#include "core/value.h"

typedef struct {
    const char *file;
    int line;
} Place;

typedef struct Step Step;

/* A count, or a percentage of some total. */
typedef struct {
    double amount;
    gboolean is_percentage;
} Allowance;

typedef struct {
    const char *name, *odbc;
    const char *steady; /* `odbc` without what differs from run to run */
    GTimeSpan timeout;  /* 0 for none */
    int retries;
    Place place;
    const char *unset_variable; /* matters only if the connection is used */
} Connection;

typedef enum { SOURCE_QUERY, SOURCE_SQL, SOURCE_FILES, SOURCE_FEED } SourceKind;
typedef enum {
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_PARQUET,
    FORMAT_FIXED,
    FORMAT_XLSX,
    FORMAT_XML,
    FORMAT_BY_EXTENSION
} FileFormat;
/* What becomes of a first row that looks like the data below it. */
typedef enum { HEADER_DOUBTED, HEADER_TRUSTED, HEADER_GUESSED } HeaderRule;
typedef enum { CHANGED_FAIL, CHANGED_ADD, CHANGED_REPLACE } OnChangedFile;

typedef struct {
    const char *path;
    const char *masked_path; /* without its secret variables; may be NULL */
    const char *folder;      /* what `path` is relative to */
    FileFormat format;
    const char *encoding; /* NULL for UTF-8 */
    gboolean states_encoding;
    const char *dated; /* the pattern of dated snapshots' names */
    const char *root, *sheet;
    const GArray *widths;  /* of int */
    const char *delimiter; /* NULL: to be found */
    char quote, escape;    /* NUL: none */
    GPtrArray *columns;    /* set when there is no header */
    HeaderRule header;
    int skip, footer; /* -1: not given */
    const char *null_marker;
    const GPtrArray *null_values; /* may be NULL */
    NumberStyle numbers;
    gboolean passes_over_others; /* files whose names tell no format are left out */
} Files;

#define DEFAULT_FILES                                                                                                  \
    ((Files){.format = FORMAT_BY_EXTENSION, .quote = '"', .skip = -1, .footer = -1, .numbers = NUMBERS_DOUBTFUL})

/* In a format without separators, which could hint at a decimal comma. */
static inline NumberStyle files_numbers(const Files *files)
{
    return files->numbers == NUMBERS_DOUBTFUL ? NUMBERS_PLAIN : files->numbers;
}

/* The source column that holds a source's name. */
#define SOURCE_COLUMN "starload_source"

typedef struct {
    SourceKind kind;
    Place place;
    const char *name;   /* may be NULL in a step's only source */
    const char *origin; /* the connection's name or the files' path, as written */
    const char *sql;
    const char *captured; /* a feed's table */

    /* The rest is set only in a step that is loaded. */
    const Connection *connection;
    const char *watermark;
    const char *identity; /* a hash of where it reads, and what: each has its own watermark or position */
    const char *folder;   /* if that depends on ${job_dir}, the folder of its job file; else NULL */
    gint64 overlap;       /* negative if it is not given */
    gboolean overlap_is_duration;
    GTimeZone *zone; /* NULL for UTC */
    Files files;
    OnChangedFile on_changed;
} Source;

/* The table that another tool has built. */
typedef struct {
    Source source;
    const char *obstacle; /* why that cannot be read, which matters only until it has been; or NULL */
    const char *surrogate, *start, *end, *late; /* its columns; each may be NULL */
    GTimeSpan end_lag;                          /* from an inclusive end to the next start */
    GPtrArray *unknown;                         /* old keys, as text */
    gboolean repairs;
    const char *watermark;
    Place place;
} Initial;

/* What means "as before" in an event. */
typedef enum { NULLS_OVERWRITE, NULLS_KEEP, NULLS_ABSENT } Nulls;

typedef struct {
    const char *at, *op, *until, *format;
    Nulls nulls;
    const char *unchanged;
    GPtrArray *order, *deletes, *ignores, *upserts; /* of strings */
    gboolean states_nulls, until_inclusive;
    Place place;
} Changes;

/* Where a column's values come from. */
typedef struct {
    const Column *column;
    GPtrArray *from;      /* source columns: one, or for a lookup one for each of the dimension's keys */
    GPtrArray *otherwise; /* as many again, any number of times, for where those give NULL; may be NULL */
    const char *value;    /* SQL that computes the one in `from`; or NULL */
    const char *format, *fallback, *currency;
    const GPtrArray *null_values; /* may be NULL */
    GTimeSpan lag;                /* of an inclusive end */
    gboolean required, trim, optional;
    gboolean states_type;
    Exactness exactness;
    const Step *dimension; /* of a lookup */
    gboolean reject_late;
    const Allowance *max_unknown; /* NULL for no limit */
    Place place;
} Mapping;

/* A column that no source gives: one with `previous` or `through`. */
typedef struct {
    Column *column;
    const char *written; /* that attribute */
    Place place;
} Derivation;

typedef struct {
    const char *sql;
    Place place;
} Cleanse;

/* A <reject>. */
typedef struct {
    const char *cause, *condition;
    Place place;
} RowRule;

typedef struct {
    const char *name, *sql;
    gboolean only_warns;
    gboolean lacks_variable; /* in a job that is not loaded for its sources */
    gboolean reads_staging, reads_own_landing;
    GPtrArray *reads; /* of Step */
    Place place;
} Check;

typedef enum { MODE_REPLACE, MODE_CREATE, MODE_CREATE_IF_MISSING, MODE_APPEND, MODE_MERGE } Mode;

typedef enum {
    FUNCTION_COUNT,
    FUNCTION_COUNT_DISTINCT,
    FUNCTION_SUM,
    FUNCTION_MIN,
    FUNCTION_MAX,
    FUNCTION_AVG,
    FUNCTION_GROUP,
} Function;

/* In the order of the enum, with NULL for the last. */
extern const char *const FUNCTION_NAMES[];

/* A group or a measure of an aggregate. */
typedef struct {
    const char *name;
    const char *path; /* `Column` or `Lookup.Column`; NULL counts rows */
    Function function;
    Place place;
} Summary;

struct Step {
    const char *name;
    Place place;
    Table *table;         /* as the job describes it, without the columns that only the source can tell */
    gboolean load;        /* false for a step that is only looked up */
    GPtrArray *waits_for; /* of Step */
    GPtrArray *sources;   /* in the order of their deliveries */
    GPtrArray *present;   /* the Sources that list the keys which still exist; or NULL */
    Initial *initial;     /* may be NULL */
    Changes *changes;     /* NULL for snapshots */
    GPtrArray *mappings, *cleanses, *rules, *checks;
    GPtrArray *excepted; /* set when the step takes the source's other columns, but these */
    GPtrArray *reads;    /* the Steps whose tables its SQL reads */
    GPtrArray *staged;   /* the names of the tables in staging that its SQL reads */
    GPtrArray *draws_on; /* the names of those, of both kinds, that not only its gates read */
    gboolean landing_is_read, landing_is_read_whole; /* by the job's SQL; the latter, without naming the columns */
    gboolean landing_is_read_later;                  /* than its own cleansing */
    GPtrArray *sql_names;                            /* the names in that SQL */
    const char *at;
    Allowance max_rejects, max_missing;
    const Allowance *max_changed; /* NULL for no limit */
    gint64 min_rows;
    gboolean removes_missing;
    const char *scope; /* the condition on a stored row that can be missing; or NULL */
    Mode mode;
    gboolean adopt, evolve;
    gboolean states_mode, states_evolve, states_max_missing;
    gboolean takes_shape;        /* of its source, on every run */
    Instant first_day, last_day; /* of a calendar */
    const Step *summarized;      /* this and the next two belong to an aggregate */
    const char *where;
    GPtrArray *summaries;
    const char *query;        /* of a view */
    const char *current_view; /* the name of a dimension's view of its members' last versions; or NULL */
    GPtrArray *derivations;
};

typedef struct {
    const char *url, *folder, *schema, *staging, *password, *certificate;
    GTimeSpan timeout;
    gint64 memory; /* in bytes, or 0 */
    int retries;
    Keep keep;
    Place place;
} Target;

#define USUAL_STAGING "staging"

typedef struct {
    GTimeSpan every; /* 0 if the job has no schedule */
    int hour, minute;
    int weekday; /* Monday is 1 */
} Schedule;

/* Each includes those before it. */
typedef enum { NOTIFY_ON_FAILURE, NOTIFY_ON_WARNING, NOTIFY_ALWAYS } Occasion;

typedef struct {
    const char *url;
    Occasion on;
    Place place;
} Notification;

typedef struct {
    Pool *pool;
    const char *name, *description, *path;
    Target warehouse;
    Home home;
    Schedule schedule;
    GPtrArray *connections, *steps, *notifications;
} Job;

typedef struct {
    const char *const *settings; /* NAME=VALUE; may be NULL */
    const char *warehouse_url;   /* replaces the job's */
    Instant as_of;
    gboolean reads_sources; /* if not, the sources' variables need not be set */
    /* Fills in what the URL decides, and the schema if the job gives none. May be NULL. */
    void (*locate)(Pool *pool, const char *url, Home *home);
    Home home; /* job_load() fills it in for itself */
} JobOptions;

/* The SQL that users have stored in a warehouse. Both give statements, and none if there is no such thing. */
typedef struct StoredSql StoredSql;
struct StoredSql {
    GPtrArray *(*of_view)(const StoredSql *stored, const TableName *name);
    GPtrArray *(*of_functions)(const StoredSql *stored, const GPtrArray *names);
};

/* Fails with ERROR_USAGE and one `file:line: message` line for each fault. */
Job *job_load(const char *path, const JobOptions *options, GError **error);
/* Adds what the steps read through views and functions, and orders them again. */
void job_follow_stored_sql(Job *job, const StoredSql *stored);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* These fail with a message that lists what the job has. */
const Step *job_step(const Job *job, const char *name, GError **error);
const Connection *job_connection(const Job *job, const char *name, GError **error);

/* The view step, or the dimension with this current-view; or NULL. */
const Step *job_view(const Job *job, const char *name);

/* Whether a name in SQL is that of a table in the warehouse's own schema. */
gboolean job_is_home_of(const Job *job, const TableName *table);

/* Whether `step` waits for `other`, directly or through other steps. */
gboolean step_waits_for(const Step *step, const Step *other);
/* A step with nothing in it yet. */
Step *step_new(Pool *pool, Table *table, Place place);
/* The element that declares a step, by its TableKind, and then NULL. */
extern const char *const STEP_ELEMENTS[];
/* Its source, if it has just one; else NULL. */
const Source *step_only_source(const Step *step);
gboolean step_has_source_of(const Step *step, SourceKind kind);
gboolean step_has_watermark(const Step *step);
gboolean step_has_dated_snapshots(const Step *step);
/* Whether its sources give all the rows that there are, so that any other is missing. */
gboolean step_reads_whole_table(const Step *step);
/* Whether SQL works on its landed rows before they are checked: a <cleanse>, a <reject> or a `value`. */
gboolean step_refines_rows(const Step *step);
/* Whether each of the source's files is loaded only once. */
gboolean source_has_ledger(const Step *step, const Source *source);
/* Whether each is also a delivery of its own, as no dated snapshot is. */
gboolean source_files_are_deliveries(const Step *step, const Source *source);
/* Whether an event may leave a column as it was before; and whether it can also set one to NULL. */
gboolean step_carries_values(const Step *step);
gboolean step_flags_told_values(const Step *step);
/* A fact's `at`, unless a row may be without it. */
const char *step_needed_time(const Step *step);
const Mapping *step_mapping(const Step *step, const char *column);
/* Those of `from`, and then those of `else`. */
GPtrArray *mapping_sources(Pool *pool, const Mapping *mapping);
/* The same, but for a `value` the names in it. */
GPtrArray *mapping_inputs(Pool *pool, const Mapping *mapping);
/* The mapping whose `value` gives this source column, or NULL. */
const Mapping *step_computing(const Step *step, const char *source_column);
/* The names of the sources' own columns that the step's elements name, each once. */
GPtrArray *step_source_columns(Pool *pool, const Step *step);
/* Whether a source column is stored in staging even if it is not mapped. */
gboolean step_lands_column(const Step *step, const char *name);
gboolean allowance_exceeded(Allowance allowance, gint64 count, gint64 total);
const char *allowance_text(Pool *pool, Allowance allowance);

/* The text of job.xsd. */
Slice job_schema(void);

#endif
