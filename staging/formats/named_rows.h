/* Rows whose values come with their names, as in JSON and XML. A parser queues them, and a reader gives them out. */
#ifndef STAGING_FORMATS_NAMED_ROWS_H
#define STAGING_FORMATS_NAMED_ROWS_H

#include "core/reader.h"

typedef struct {
    guint heading;
    size_t start, length; /* in `text` */
    gboolean is_null, is_string;
    FieldMark mark;
} NamedCell;

typedef struct {
    guint first_cell, cell_count;
    gint64 line;
    size_t size;
    const char *fault;
    gboolean is_tombstone;
} NamedRow;

typedef struct {
    Reader *reader;        /* gets the headings */
    GPtrArray *paths;      /* of each heading, as the parser spells it */
    GHashTable *positions; /* from a path to its heading's position, plus one */

    /* Whole rows, and after them the one being read. */
    GArray *rows, *cells;
    GString *text;
    NamedRow row;
    guint next_row;

    GString *repetition;
    const char *failure; /* why parsing has to stop */
} NamedRows;

/* They live as long as the reader. `sought` is the number of headings that it starts with. */
NamedRows *named_rows_new(Reader *reader, guint sought);
void named_add_heading(NamedRows *rows, const char *name, const char *path);
/* The position of the path's heading, or -1. With a `name`, one is added if there is none. */
int named_heading(NamedRows *rows, const char *path, const char *name);

void named_begin_row(NamedRows *rows, gint64 line, const char *fault);
/* Only checks the value's size if `heading` is -1. FALSE on a failure. */
gboolean named_add_cell(NamedRows *rows, int heading, Slice text, gboolean is_string);
/* Adds a NULL under each path that starts with this one and then `separator`, but for XML's attributes. */
void named_add_nulls(NamedRows *rows, const GString *path, char separator);
void named_end_row(NamedRows *rows);
/* Makes the next whole row the reader's current one. FALSE if there is none. */
gboolean named_give_row(NamedRows *rows);

#endif
