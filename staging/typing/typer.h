/* Turns an extract's text into typed rows in a layout, and sets bad rows aside. It may run on another thread. */
#ifndef STAGING_TYPING_TYPER_H
#define STAGING_TYPING_TYPER_H

#include "staging/sources/extract.h"
#include "staging/typing/layout.h"
#include "staging/typing/pipeline.h"

#include <stdatomic.h>

typedef enum { OPERATION_UPSERT, OPERATION_DELETE, OPERATION_IGNORE, OPERATION_UNLISTED } Operation;
typedef struct Operations Operations;

/* A field, bound to the part that is being read. */
typedef struct {
    const Field *field;
    int position; /* among the reader's fields, or -1 */
    Spelling spelling;
    Value fallback;
    ValueSpace space, fallback_space;
    GString *text;
    gint64 rounded;
    gboolean was_seen; /* in this delivery */
} Binding;

typedef struct {
    Producer producer;
    Extract *extract;
    const Layout *layout;
    const Changes *changes;
    const Operations *operations;
    Reader *reader;
    guint part;
    Binding *bindings; /* one for each field, then `keys` */
    Binding *keys;     /* for reading the key of a bad row */
    size_t key_count;
    const Binding *operation, *at, *mark, *absent; /* `absent` is a column that only deletes can do without */
    int place_position, mark_position;
    gboolean has_upserts; /* in this delivery */
    Value *row;
    size_t *identity, identity_count; /* positions in the row */
    Batch *last_row;
    gint64 bytes_before, bytes_in_all;
    GString *broken_files; /* what a dry run has found wrong with whole files */

    /* Results. */
    gint64 read, typed, ignored;
    gboolean is_ascending; /* each row's identity came after that of the one before */
    Spool *spared;         /* the keys of bad rows, if the step removes what is missing */
    gboolean has_unreadable_key;
    Place blame;
    atomic_llong rows_done, bytes_done;
} Typer;

/* It lives in the load's pool. Unless `spared` is NULL, it gets the keys of bad rows, as `final` reads them. */
Typer *typer_new(Extract *extract, const Layout *layout, const Layout *final, Spool *spared);
/* For the thread that takes the rows. */
void typer_report_progress(const Typer *typer);
/* Once all is read: warns of rounding. */
void typer_finish(const Typer *typer);

/* ---- binding.c */

/* Finds each field among the reader's columns. */
gboolean typer_bind(Typer *typer, GError **error);
gboolean typer_fail_absent(Typer *typer, const Binding *binding, GError **error);
/* At the end of a part: fails if that ends a delivery in which no row had one of the JSON members. */
gboolean typer_check_members(Typer *typer, GError **error);
/* The present row, without the columns that no field reads. */
const char *typer_row_content(const Typer *typer, Pool *pool);
/* How a field is read from a column with this heading. */
Spelling spelling_under(const Field *field, const Heading *heading, NumberStyle numbers);

/* ---- event_fields.c */

/* What the values of the step's `op` mean, wherever they are read. NULL if it has none. */
const Operations *operations_new(const Extract *extract);
Operation operation_of(const Operations *operations, Slice text);
/* The end of a row's validity, which is NULL if that lies beyond the year 9999. */
ReadResult until_read(const Changes *changes, const Spelling *spelling, Slice text, ValueSpace *space, Value *value);

#endif
