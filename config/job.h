/* A job: validated, with its variables replaced and its steps in running order. Read-only once loaded. */
#ifndef CONFIG_JOB_H
#define CONFIG_JOB_H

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

typedef enum { SOURCE_NONE, SOURCE_QUERY, SOURCE_SQL, SOURCE_FILES, SOURCE_FEED } SourceKind;
typedef enum { FORMAT_CSV, FORMAT_JSON, FORMAT_PARQUET, FORMAT_BY_EXTENSION } FileFormat;
/* What becomes of a first row that looks like the data below it. */
typedef enum { HEADER_DOUBTED, HEADER_TRUSTED, HEADER_GUESSED } HeaderRule;
typedef enum { CHANGED_FAIL, CHANGED_ADD, CHANGED_REPLACE } OnChangedFile;

typedef struct {
    const char *path;
    const char *folder; /* what `path` is relative to */
    FileFormat format;
    const char *encoding; /* NULL for UTF-8 */
    const char *dated;    /* the pattern of dated snapshots' names */
    const char *root;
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

typedef struct {
    SourceKind kind;
    Place place;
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

typedef struct {
    const char *sql;
    Place place;
} Cleanse;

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
    Source source;
    Initial *initial; /* may be NULL */
    Changes *changes; /* NULL for snapshots */
    GPtrArray *mappings, *cleanses;
    GPtrArray *excepted;                             /* set when the step takes the source's other columns, but these */
    GPtrArray *reads;                                /* the Steps whose tables its SQL reads */
    GPtrArray *staged;                               /* the names of the tables in staging that its SQL reads */
    gboolean landing_is_read, landing_is_read_whole; /* by the job's SQL; the latter, without naming the columns */
    GPtrArray *sql_names;                            /* the names in that SQL */
    const char *at;
    Allowance max_rejects, max_missing;
    gboolean removes_missing;
    Mode mode;
    OnChangedFile on_changed;
    gboolean adopt, evolve;
    gboolean states_mode, states_evolve, states_max_missing;
    gboolean takes_shape;        /* of its source, on every run */
    Instant first_day, last_day; /* of a calendar */
    const Step *summarized;      /* this and the next two belong to an aggregate */
    const char *where;
    GPtrArray *summaries;
};

typedef struct {
    const char *url, *folder, *schema, *staging, *password, *certificate;
    GTimeSpan timeout;
    int retries;
    Keep keep;
    Place place;
} Target;

#define USUAL_STAGING "staging"

/* The names under which SQL finds the warehouse's tables. Only some warehouses have a catalog. */
typedef struct {
    const char *catalog, *schema, *staging;
} Home;

typedef struct {
    GTimeSpan every; /* 0 if the job has no schedule */
    int hour, minute;
    int weekday; /* Monday is 1 */
} Schedule;

typedef struct {
    Pool *pool;
    const char *name, *description, *path;
    Target warehouse;
    Home home;
    Schedule schedule;
    GPtrArray *connections, *steps;
} Job;

typedef struct {
    const char *const *settings; /* NAME=VALUE; may be NULL */
    const char *warehouse_url;   /* replaces the job's */
    Instant as_of;
    gboolean reads_sources; /* if not, the sources' variables need not be set */
    /* Sets the catalog, and the schema where the URL decides it or the job gives none. May be NULL. */
    void (*locate)(Pool *pool, const char *url, const char **catalog, const char **schema);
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

/* Whether a name in SQL is that of a table in the warehouse's own schema. */
gboolean job_is_home_of(const Job *job, const TableName *table);

/* Whether `step` waits for `other`, directly or through other steps. */
gboolean step_waits_for(const Step *step, const Step *other);
/* Whether each of the step's files is loaded only once. */
gboolean step_has_ledger(const Step *step);
/* Whether each is also a delivery of its own, as no dated snapshot is. */
gboolean step_files_are_deliveries(const Step *step);
/* Whether an event may leave a column as it was before; and whether it can also set one to NULL. */
gboolean step_carries_values(const Step *step);
gboolean step_flags_told_values(const Step *step);
const Mapping *step_mapping(const Step *step, const char *column);
/* Those of `from`, and then those of `else`. */
GPtrArray *mapping_sources(Pool *pool, const Mapping *mapping);
/* The names of the source columns that the step's elements name, each once. */
GPtrArray *step_source_columns(Pool *pool, const Step *step);
/* Whether a source column is stored in staging even if it is not mapped. */
gboolean step_lands_column(const Step *step, const char *name);
gboolean allowance_exceeded(Allowance allowance, gint64 count, gint64 total);
const char *allowance_text(Pool *pool, Allowance allowance);

/* The text of job.xsd. */
Slice job_schema(void);

#endif
