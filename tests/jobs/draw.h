/* A whole job and its nights, drawn from a seed. It is plain data: model.h says what it should give, and files.h writes
 * it out. A new feature gets a field here, and a few lines in each of those. */
#ifndef TESTS_JOBS_DRAW_H
#define TESTS_JOBS_DRAW_H

#include <glib.h>
#include <stdbool.h>

enum { MOST_NIGHTS = 5, MOST_DELIVERIES = 2, MOST_ROWS = 16, KEYS = 4 };

/* Times are hours since the start of 2024. */
enum { DAY = 24, FIRST_START = -365 * DAY, OPEN_END = 366 * DAY, DAWN = 2 * FIRST_START, NEVER = 2 * OPEN_END };
enum { ZONE_HOURS = 2, OVERLAP = 5, MOST_LATENESS = 15 };

/* In the order in which they run. */
typedef enum { REGION, CUSTOMER, SALES, STOCK, STEPS } StepId;

/* A value is a small number, and 0 is NULL. */
typedef enum {
    CITY,
    TIER,
    NAME,
    PHONE,
    ORIGIN,
    WEIGHT,
    ACTIVE,
    AREA,
    SOLD,
    SHIPPED,
    AMOUNT,
    BUYER,
    PAYEE,
    CHANNEL,
    EXTRA,
    FIELDS
} FieldId;
enum { BLANK_KEY = KEYS + 1, FILTERED_TIER = 9, USUAL_CHANNEL = 1, USUAL_CITY = 3 };

typedef enum { TEXT, WHOLE, REAL, FLAG, DATE, MOMENT, MONEY, LOOKUP } FieldKind;
typedef enum { VERSION, OVERWRITE, UPDATE, FIXED } History;

typedef struct {
    const char *name;
    FieldKind kind;
    unsigned steps; /* a bit for each that has it */
} Field;
extern const Field FIELD[FIELDS];
extern const char *const STEP_NAME[STEPS];

typedef enum { UPSERT, DELETE, IGNORED, UNLISTED } Operation;

typedef struct {
    int key, values[FIELDS];
    int at, order, until, mark;
    Operation operation;
} Row;

/* A file, or what is put into a source's table. */
typedef struct {
    Row rows[MOST_ROWS];
    int count;
    bool lacks_extra;
    int time;      /* of a dated snapshot */
    int edited_on; /* the night before which its first row is given another tier, or 0 */
} Delivery;

enum { PACKINGS = 4, FIXED_WIDTH = 40 };

typedef enum { CSV, JSON, DATED, QUERY, SQL, CAPTURE } SourceKind;
typedef enum { NO_ORDER, BY_INTEGER, BY_FRACTION, BY_LOG_POSITION } OrderStyle;

typedef enum { USUAL_OVERLAP, SHORT_OVERLAP, NO_OVERLAP } OverlapDraw;

/* How a step reads, until an edit changes it. */
typedef struct {
    int number; /* the night of that edit */
    SourceKind source;
    bool has_changes, removes_missing, filters;
    bool has_watermark, marks_times;
    OverlapDraw overlap;
    bool has_operations, lists_upserts, keeps_nulls, has_until, until_is_inclusive;
    OrderStyle order;
} Phase;

/* The column EXTRA is the one that edits and sources add and take away. */
typedef enum { NOT_IN_JOB, NAMED, IMPLIED } Presence;

typedef struct {
    Phase phase;
    Presence extra;
    bool renames_files; /* those of the night before */
    int query;          /* changes when the query's text does */
    Delivery deliveries[MOST_DELIVERIES];
    int count;
} StepNight;

typedef enum { TYPE_1, TYPE_2, FACT, MERGE, REPLACE, CREATE_IF_MISSING, APPEND } StepKind;

typedef struct {
    StepKind kind;
    History history[FIELDS];
    bool has_first_start, has_open_end, has_current_flag, rejects_late;
    bool has_zone, has_format, has_semicolons, pads_keys;
    bool has_default, has_optional_column, binds_watermark;
    bool has_own_names, has_copied_column, is_adopted;
    bool names_text_type, has_descriptions, has_after, has_lookup_format;
    /* Of files. Parquet takes the place of JSON. */
    bool is_packed, has_no_header, has_null_marker, has_root, is_parquet;
    bool is_workbook, is_fixed, is_xml; /* in the place of CSV, and of JSON */
    int packing;
    bool has_title, has_apostrophes, is_latin_1, names_format;
    bool has_footer, has_escapes, has_long_delimiter, ends_rows_in_separators, lists_null_values;
    /* Other spellings of the same values. */
    bool folds_names, has_accounting_signs, counts_seconds, has_else, limits_unknown;
    bool says_unchanged; /* in the place of a NULL that means "as before" */
    bool reuses_file_names, replaces_changed_files, adds_changed_files;
} StepDraw;

typedef struct {
    int time;
    bool is_full, has_dry_run, has_wide_decimals, has_aggregate, has_include;
    StepId failing_step; /* in a first try, or STEPS */
    StepId edited_step;  /* whose first file has been edited, or STEPS */
    guint32 shuffle;     /* the seed of the steps' order in the file, or 0 */
    StepNight steps[STEPS];
} Night;

typedef struct {
    StepDraw steps[STEPS];
    Night nights[MOST_NIGHTS];
    int night_count, fiscal_start;
    bool has_patient_connection;
    bool has_uuids;       /* as the customers' keys, in either letter case */
    bool has_constraints; /* the user's own, from the second night on */
} Draw;

/* The caller frees it. */
Draw *draw_job(guint32 seed);

bool step_has(StepId step, FieldId field);
/* The dimension of a LOOKUP. */
const char *dimension_of(FieldId lookup);
bool step_is_dimension(const StepDraw *step);
bool phase_has_ledger(const StepDraw *step, const Phase *phase);
/* Whether each night's file is written over the one before. */
bool phase_changes_files(const StepDraw *step, const Phase *phase);
Delivery delivery_by_night(const Delivery *delivery, int night);
/* Whether a later delivery of the one row replaces the other. */
bool rows_are_one(const Phase *phase, const Row *a, const Row *b);

#endif
