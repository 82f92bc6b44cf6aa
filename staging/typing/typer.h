/* Turns an extract's text into typed rows in a layout, and sets bad rows aside. It may run on another thread. */
#ifndef STAGING_TYPING_TYPER_H
#define STAGING_TYPING_TYPER_H

#include "staging/sources/extract.h"
#include "staging/typing/masks.h"
#include "staging/typing/pipeline.h"

#include <stdatomic.h>

typedef enum { OPERATION_UPSERT, OPERATION_DELETE, OPERATION_IGNORE, OPERATION_UNLISTED } Operation;
typedef struct Operations Operations;

/* A field, bound to the part that is being read. */
typedef struct Binding Binding;
struct Binding {
    const Field *field;
    int position;      /* among the reader's fields, or -1 */
    Slice constant;    /* what it reads without a position: NULL, or the name of the source */
    int told_position; /* of whether it was told, among rows that are read back; or -1 */
    Spelling spelling;
    Value fallback;
    ValueSpace space, fallback_space;
    GString *text;
    ValueSpace *null_spaces;
    Value *nulls; /* one for each of its null-values, which is NULL if that is none of its type */
    gint64 rounded;
    gboolean was_seen;   /* in this delivery */
    gboolean is_lacking; /* it is one of <columns>, which this part does not have */
    Binding *otherwise;
    Binding *chosen; /* itself or one of those, in this row */
};

typedef struct Typer Typer;
struct Typer {
    Producer producer;
    Extract *extract;
    const Layout *layout;
    const Changes *changes;
    const Operations *operations;
    Reader *reader;
    guint part;
    Tap *tap;          /* of the present row */
    Binding *bindings; /* one for each field, then `keys` */
    Binding *keys;     /* for reading the key of a bad row, or of one that may be erased */
    size_t key_count;
    GPtrArray *all_bindings; /* those, and what `else` reads */
    const char *unchanged;
    gboolean checks_size;                          /* which the reader does not */
    const Binding *operation, *at, *mark, *absent; /* `absent` is a column that only deletes can do without */
    int place_position, mark_position;
    int rule_position;    /* among rows that are read back, that of whether the first <reject> is met; or -1 */
    gboolean has_upserts; /* in this delivery */
    Value *row;
    const Masks *masks;
    const Mask *mask;                 /* of this row's member; or NULL */
    gboolean is_nameless;             /* there are masks, and this row's member cannot be told */
    size_t *identity, identity_count; /* positions in the row */
    Batch *last_row;
    Batch *peeked;         /* rows that are typed and not yet given out; or NULL */
    gboolean is_repeating; /* its bad rows have been told of before */
    const Typer *feeder;   /* that reads the source for this one as it goes; or NULL */
    gint64 bytes_before, bytes_in_all;
    GString *broken_files; /* what a dry run has found wrong with whole files */

    /* Results. */
    gint64 read, typed, ignored;
    gboolean is_ascending; /* each row's identity came after that of the one before */
    Spool *spared;         /* the keys of bad rows, if the step removes what is missing */
    gboolean has_unreadable_key;
    GPtrArray *unmasked; /* among rows that are read back, the places of erased members' that have their values */
    Place blame;
    atomic_llong rows_done, bytes_done;
};

/* It lives in the load's pool. Unless `spared` is NULL, it gets the keys of bad rows, as `final` reads them. */
Typer *typer_new(Extract *extract, const Layout *layout, const Layout *final, Spool *spared);
/* Reads ahead, to tell whether there is a whole batch of rows, or at least `least`. */
gboolean typer_has_rows(Typer *typer, size_t least, GError **error);
/* For the thread that takes the rows. */
/* How many rows its files have in all, by those so far; or 0. */
gint64 typer_guess_rows(const Typer *typer);
/* Whether its rows cost little more to read once more than to keep. */
gboolean typer_can_repeat(const Typer *typer);
/* Reads its first `count` good rows again, into the spool, and has no other effect. */
gboolean typer_repeat(const Typer *typer, gint64 count, Spool *rows, GError **error);
void typer_report_progress(const Typer *typer);
/* Once all is read: warns of rounding. */
void typer_finish(const Typer *typer);

/* ---- binding.c */

void binding_prepare(Typer *typer, Binding *binding, const Field *field);
/* Finds each field among the reader's columns. */
gboolean typer_bind(Typer *typer, GError **error);
gboolean typer_fail_absent(Typer *typer, const Binding *binding, GError **error);
/* At the end of a part: fails if that ends a delivery in which no row had one of the JSON members. */
gboolean typer_check_members(Typer *typer, GError **error);
/* The present row, without the columns that no field reads. */
const char *typer_row_content(const Typer *typer, Pool *pool);
/* How a field is read from a column with this heading. */
Spelling spelling_under(const Field *field, const Heading *heading, NumberStyle numbers);

/* ---- fields.c */

/* Faults beyond those of ReadResult. */
enum {
    FAULT_NULL = READ_NOT_MIDNIGHT + 1,
    FAULT_ENCODING,
    FAULT_MARKED,
    FAULT_OPERATION,
    FAULT_UNTIL,
    FAULT_INEXACT,
    FAULT_FORM,
    FAULT_PARTLY_TOLD
};

typedef struct {
    const Binding *binding; /* NULL for none */
    int kind;
} Fault;

static inline Slice field_text(const Typer *typer, const Binding *binding)
{
    return binding->position < 0 ? binding->constant : typer->reader->fields[binding->position];
}

/* Among the Headings of rows that are read back, that of each <reject>: not NULL where the row meets it. */
#define RULE_HEADING "starload_rule"

gint64 typer_place(const Typer *typer);
/* Fills the typer's row. */
Fault fields_read(Typer *typer, gboolean is_delete);
/* Fills it with the keys alone. FALSE if one cannot be read. */
gboolean fields_read_keys(Typer *typer);
const char *fault_explain(const Typer *typer, Pool *pool, Fault fault);

/* ---- event_fields.c */

/* What the values of the step's `op` mean, wherever they are read. NULL if it has none. */
const Operations *operations_new(const Extract *extract);
Operation operation_of(const Operations *operations, Slice text);
/* The end of a row's validity, which is NULL if that lies beyond the year 9999. */
ReadResult until_read(const Changes *changes, const Spelling *spelling, Slice text, ValueSpace *space, Value *value);

#endif
