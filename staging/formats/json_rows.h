/* Turns yajl's stream of tokens into rows of named values. */
#ifndef STAGING_FORMATS_JSON_ROWS_H
#define STAGING_FORMATS_JSON_ROWS_H

#include "core/json.h"
#include "core/reader.h"

#include <yajl/yajl_parse.h>

typedef struct {
    guint heading;
    size_t start, length; /* in `text` */
    gboolean is_null, is_string;
} JsonCell;

typedef struct {
    guint first_cell, cell_count;
    gint64 line;
    size_t size;
    const char *fault;
    gboolean is_tombstone;
} JsonRow;

typedef struct {
    size_t path_length; /* of the container's own path */
    gboolean has_path;
    int heading; /* that takes the container as JSON text, or -1 */
    size_t spelled_from;
} JsonLevel;

typedef struct {
    Reader *reader; /* gets the headings */
    const char *root;
    gboolean takes_others, tells_absence;
    GHashTable *positions; /* from a path in lower case to its heading's position, plus one */
    gint64 (*line_here)(Reader *reader);

    /* Whole rows, and after them the one being read. */
    GArray *rows, *cells;
    GString *text;
    JsonRow row;

    JsonLevel levels[MAX_JSON_DEPTH];
    int depth;
    int rows_depth; /* at which values are rows; -1 outside the root array */
    GString *path;
    GString *key_text; /* the last key, as written */
    yajl_gen spelling;
    int spelling_depth; /* of the outermost container that is being spelled, or -1 */

    gboolean has_root, has_token;
    const char *failure; /* why parsing was stopped */
} JsonRows;

extern const yajl_callbacks JSON_ROW_CALLBACKS;

/* It lives as long as the reader, which gets a heading for each of `sought`. */
JsonRows *json_rows_new(Reader *reader, const GPtrArray *sought, const char *root, gboolean takes_others);
/* Forgets the whole rows. */
void json_rows_clear(JsonRows *rows);

#endif
