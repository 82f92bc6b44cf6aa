/* Turns yajl's stream of tokens into rows of named values. */
#ifndef STAGING_FORMATS_JSON_ROWS_H
#define STAGING_FORMATS_JSON_ROWS_H

#include "core/json.h"
#include "staging/formats/named_rows.h"

#include <yajl/yajl_parse.h>

typedef struct {
    size_t path_length; /* of the container's own path */
    gboolean has_path;
    int heading; /* that takes the container as JSON text, or -1 */
    size_t spelled_from;
} JsonLevel;

typedef struct {
    NamedRows *named; /* whose paths are in lower case */
    const char *root;
    gboolean takes_others, tells_absence;
    gint64 (*line_here)(Reader *reader);

    JsonLevel levels[MAX_JSON_DEPTH];
    int depth;
    int rows_depth; /* at which values are rows; -1 outside the root array */
    GString *path;
    GString *key_text; /* the last key, as written */
    yajl_gen spelling;
    int spelling_depth; /* of the outermost container that is being spelled, or -1 */

    gboolean has_root, has_token;
} JsonRows;

extern const yajl_callbacks JSON_ROW_CALLBACKS;

/* It lives as long as the reader, which gets a heading for each of `sought`. */
JsonRows *json_rows_new(Reader *reader, const GPtrArray *sought, const char *root, gboolean takes_others);

#endif
