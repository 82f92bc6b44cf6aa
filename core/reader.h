/* A stream of rows as text: a file, a query at a source, or a query in the warehouse. */
#ifndef CORE_READER_H
#define CORE_READER_H

#include "core/value.h"

typedef enum {
    TYPING_NONE,  /* only the values can tell */
    TYPING_LOOSE, /* the type is the nearest of ours, or is not enforced */
    TYPING_EXACT,
} Typing;

typedef struct {
    const char *name;
    Type type;
    Typing typing;
    gboolean is_utc; /* its times are instants, though they show no offset */
    gboolean is_binary;
    const char *former; /* if format 1 spelled its values otherwise: the SQL that still does, with # for the column */
    gboolean unseen;    /* it was asked for, and no row has had it yet */
    gboolean is_list;   /* some row has had several values there */
} Heading;

/* What a workbook or XML tells of a field besides its text. */
typedef enum {
    FIELD_PLAIN,
    FIELD_TIME,  /* it is in ISO form, whatever format the column has */
    FIELD_ERROR, /* this and the rest make a bad row, if the field is read */
    FIELD_UNCOMPUTED,
    FIELD_TOTAL, /* this one even if it is not */
    FIELD_NO_DAY,
    FIELD_REPEATED,
    FIELD_NESTED,
} FieldMark;

/* Each kind of reader is a struct that starts with this one. */
typedef struct Reader Reader;
struct Reader {
    Pool *pool; /* owns the reader */
    GPtrArray *headings;
    gboolean grows;          /* rows may bring further headings */
    gboolean is_utf8;        /* its text is known to be valid */
    gboolean is_headless;    /* its first row was guessed to be data, and the headings are made up */
    gboolean may_read_ahead; /* set by one who reads to the end, and leaves the connection alone until then */
    NumberStyle numbers;

    /* The current row, valid until the next one is read. */
    Slice *fields;
    const Value *values;   /* if not NULL, the fields as they have been typed before */
    gboolean *strings;     /* if not NULL, which fields were text rather than numbers */
    gboolean *present;     /* if not NULL, which fields the row has, be they NULL */
    FieldMark *marks;      /* may be NULL */
    gint64 line;           /* where it starts in a file, else its number */
    const char *fault;     /* set if its shape is broken */
    gboolean is_tombstone; /* that fault is a bare null */
    Slice record;          /* as written, where that is known */
    gboolean has_unnamed;  /* the record holds more than its fields */

    gint64 bytes_read; /* of a file */

    /* FALSE at the end of the rows, and on an error. */
    gboolean (*next)(Reader *reader, GError **error);
    void (*close)(Reader *reader);

    /* Of a file in which these texts mean NULL. */
    const GPtrArray *null_values;
    gboolean (*next_as_written)(Reader *reader, GError **error);
};

/* `size` is that of the struct that starts with the Reader. */
Reader *reader_new(size_t size);
void reader_free(Reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

Heading *reader_add_heading(Reader *reader, Slice name, Type type, Typing typing);
/* Makes room for one field under each heading. */
void reader_allot_fields(Reader *reader);
static inline FieldMark reader_mark(const Reader *reader, int position)
{
    return reader->marks && position >= 0 ? reader->marks[position] : FIELD_PLAIN;
}

/* Why the current row is over a limit, or NULL. */
const char *reader_excess(const Reader *reader);
/* The remaining rows, each an array of strings. NULL on an error. */
GPtrArray *reader_rows(Reader *reader, Pool *pool, GError **error);

GPtrArray *headings_copy(Pool *pool, const GPtrArray *headings);
/* The position of the first heading of this name, or -1. */
int heading_index(const GPtrArray *headings, const char *name);
GPtrArray *heading_names(Pool *pool, const GPtrArray *headings);

#endif
