/* How a step's source columns are read, where they land, and under what names the rules see them.
 *
 * The rules see the inputs of warehouse/state/inputs.h, and starload_place. */
#ifndef STAGING_TYPING_LAYOUT_H
#define STAGING_TYPING_LAYOUT_H

#include "staging/load/load.h"
#include "warehouse/state/inputs.h"

extern const Column PLACE_COLUMN, MARK_COLUMN;

typedef enum {
    USE_VALUE,
    USE_OPERATION, /* lands as whether the row is a delete */
    USE_ORDER,     /* lands as text that sorts as the contract of `order` has it */
    USE_UNTIL,
    USE_FILE,
    USE_TOLD, /* lands as whether an event gives a value, be it NULL */
    USE_MARK, /* in the first landing, the watermark column as mark_read() gives it, safe from any <cleanse> */
    USE_NONE, /* only lands */
} Use;

/* One reading of one source column. */
typedef struct Field Field;
struct Field {
    const char *source;
    Use use;
    Spelling spelling;
    const char *fallback;
    const char *needed_as; /* what makes NULL a fault, in a message's words; else NULL */
    gboolean optional;
    gboolean identifies; /* a delete needs it too */
    const Column *input;
    Place place;

    const Field *otherwise; /* what `else` reads in its place */
    gboolean has_else;      /* or is such a one */
    gboolean may_be_untold;
    gboolean is_computed;  /* by a `value`, so no source has it */
    gboolean is_as_landed; /* the first pass has read it just so, and no SQL has changed it since */
    guint first, parts;    /* the fields of its column or lookup; with USE_TOLD, those that it tells of */
};

typedef struct {
    GPtrArray *fields; /* keys come first */
    Table *landing;    /* a column for each field, then the place */
    size_t key_count;
    gboolean is_final; /* if not, SQL comes next, and defaults and checks wait */
} Layout;

/* `others` are Headings to land as text beside the mapped ones, or NULL. `landing` has no columns yet. */
Layout *layout_final(const Load *load, const Table *table, const GPtrArray *others, Table *landing);
/* Each source column once, typed as `final` reads it, or as text if that reads it in several ways. */
Layout *layout_raw(const Load *load, const Layout *final, const GPtrArray *headings, Table *landing);
/* Notes in `final` the fields that need not be read again. `rewritten` names the columns that SQL may have changed. */
void layout_find_unchanged(const Layout *final, const Layout *raw, const GPtrArray *rewritten);
/* The name among those Headings of whether a source column was told. */
char *layout_told_name(const char *source);
/* The Headings of what a raw layout has landed. */
GPtrArray *layout_headings(Pool *pool, const Layout *raw);

/* The position of the first field that gives this input, or -1. `input` may be NULL. */
int layout_position(const Layout *layout, const char *input);
/* The inputs but the place, and those among them that identify a row. */
GPtrArray *layout_inputs(const Load *load, const Layout *layout);
GPtrArray *layout_identity(const Load *load, const Layout *layout);
/* The relation of inputs, given an expression for each field over `from`, which may end in a WHERE. With no
 * expressions, it is over the layout's own landing table. */
const char *layout_relation(const Load *load, const Layout *layout, const char *const *expressions, const char *from);

#endif
