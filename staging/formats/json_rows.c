#include "staging/formats/json_rows.h"

#include <string.h>

static const char NOT_AN_OBJECT[] =
    "the row is not a JSON object; write it as {\"name\": value}, or name the rows' array in root=\"...\"";

static int stop(JsonRows *rows, const char *failure)
{
    rows->named->failure = failure;
    return FALSE;
}

static gboolean is_in_row(const JsonRows *rows)
{
    return rows->rows_depth >= 0 && rows->depth > rows->rows_depth;
}

static gboolean has_path(const JsonRows *rows)
{
    return rows->depth > 0 && rows->levels[rows->depth - 1].has_path;
}

/* The heading of the value that comes now, or -1. */
static int heading_here(JsonRows *rows)
{
    if (!is_in_row(rows) || !has_path(rows))
        return -1;
    const gboolean is_taken = rows->takes_others && rows->depth == rows->rows_depth + 1;
    return named_heading(rows->named, rows->path->str, is_taken ? rows->key_text->str : NULL);
}

static void begin_row(JsonRows *rows, const char *fault)
{
    named_begin_row(rows->named, rows->line_here(rows->named->reader), fault);
}

static gboolean is_at_root(const JsonRows *rows)
{
    return rows->root && rows->rows_depth < 0 && has_path(rows) && name_equal(rows->path->str, rows->root);
}

static int on_scalar(JsonRows *rows, Slice text, gboolean is_string)
{
    rows->has_token = TRUE;
    if (is_at_root(rows))
        return stop(rows, "what root names is not an array; name the array that holds the rows");
    if (rows->depth == rows->rows_depth) {
        begin_row(rows, NOT_AN_OBJECT);
        rows->named->row.is_tombstone = !text.text;
        named_end_row(rows->named);
    }
    return named_add_cell(rows->named, heading_here(rows), text, is_string);
}

static Slice spelled(const JsonRows *rows, size_t from)
{
    const unsigned char *text = NULL;
    size_t length = 0;
    yajl_gen_get_buf(rows->spelling, &text, &length);
    return (Slice){(const char *)text + from, length - from};
}

static gboolean is_spelling(JsonRows *rows)
{
    if (rows->spelling_depth >= 0 && spelled(rows, 0).length > MAX_FIELD_BYTES)
        rows->named->failure =
            "a nested value is over the limit of 16 MiB; if it holds the rows, name it in root=\"...\"";
    return rows->spelling_depth >= 0;
}

/* A null in the place of an object is one for each of its members. */
static int on_null(void *context)
{
    JsonRows *rows = context;
    if (rows->tells_absence && is_in_row(rows) && has_path(rows))
        named_add_nulls(rows->named, rows->path, '.');
    if (is_spelling(rows))
        yajl_gen_null(rows->spelling);
    return on_scalar(rows, (Slice){0}, FALSE);
}

static int on_boolean(void *context, int value)
{
    JsonRows *rows = context;
    if (is_spelling(rows))
        yajl_gen_bool(rows->spelling, value);
    return on_scalar(rows, slice_of(value ? "true" : "false"), FALSE);
}

static int on_number(void *context, const char *digits, size_t length)
{
    JsonRows *rows = context;
    if (is_spelling(rows))
        yajl_gen_number(rows->spelling, digits, length);
    return on_scalar(rows, (Slice){digits, length}, FALSE);
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    JsonRows *rows = context;
    if (is_spelling(rows))
        yajl_gen_string(rows->spelling, text, length);
    return on_scalar(rows, (Slice){length ? (const char *)text : "", length}, TRUE);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    JsonRows *rows = context;
    const JsonLevel *level = &rows->levels[rows->depth - 1];
    const Slice key = slice_trim((Slice){length ? (const char *)text : "", length});
    rows->has_token = TRUE;
    if (is_spelling(rows))
        yajl_gen_string(rows->spelling, text, length);
    g_string_append_len(g_string_truncate(rows->key_text, 0), key.text, (gssize)key.length);
    g_string_truncate(rows->path, level->path_length);
    if (level->path_length > 0)
        g_string_append_c(rows->path, '.');
    for (size_t i = 0; i < key.length; i++)
        g_string_append_c(rows->path, g_ascii_tolower(key.text[i]));
    return !rows->named->failure;
}

static int on_open(JsonRows *rows, gboolean is_array)
{
    rows->has_token = TRUE;
    if (rows->depth == MAX_JSON_DEPTH)
        return stop(rows, "the JSON is nested more than 64 deep; flatten it");
    if (is_at_root(rows) && !is_array)
        return stop(rows, "what root names is not an array; name the array that holds the rows");
    const gboolean holds_rows = is_array && (rows->root ? is_at_root(rows) : rows->depth == 0);
    const gboolean starts_paths = !holds_rows && (rows->depth == 0 || rows->depth == rows->rows_depth);
    JsonLevel level = {.path_length = starts_paths ? 0 : rows->path->len,
                       .has_path = !is_array && (starts_paths || has_path(rows)),
                       .heading = heading_here(rows)};
    if (holds_rows) {
        rows->rows_depth = rows->depth + 1;
        rows->has_root = TRUE;
    } else if (rows->depth == rows->rows_depth) {
        begin_row(rows, is_array ? NOT_AN_OBJECT : NULL);
    }
    if (level.heading >= 0 && rows->spelling_depth < 0) {
        yajl_gen_reset(rows->spelling, NULL);
        yajl_gen_clear(rows->spelling);
        rows->spelling_depth = rows->depth;
    }
    if (is_spelling(rows)) {
        (is_array ? yajl_gen_array_open : yajl_gen_map_open)(rows->spelling);
        level.spelled_from = spelled(rows, 0).length - 1;
    }
    rows->levels[rows->depth++] = level;
    return !rows->named->failure;
}

static int on_close(JsonRows *rows, gboolean is_array)
{
    const JsonLevel *level = &rows->levels[--rows->depth];
    rows->has_token = TRUE;
    if (is_spelling(rows))
        (is_array ? yajl_gen_array_close : yajl_gen_map_close)(rows->spelling);
    if (level->heading >= 0)
        named_add_cell(rows->named, level->heading, spelled(rows, level->spelled_from), TRUE);
    if (rows->depth == rows->spelling_depth)
        rows->spelling_depth = -1;
    if (rows->depth == rows->rows_depth)
        named_end_row(rows->named);
    if (rows->depth + 1 == rows->rows_depth) {
        rows->rows_depth = rows->root ? -1 : 0;
        /* The rows have written over the path that led here, so what follows in these objects has none. */
        for (int outer = 0; outer < rows->depth; outer++)
            rows->levels[outer] = (JsonLevel){.heading = -1};
    }
    return !rows->named->failure;
}

static int on_object(void *context)
{
    return on_open(context, FALSE);
}

static int on_object_end(void *context)
{
    return on_close(context, FALSE);
}

static int on_array(void *context)
{
    return on_open(context, TRUE);
}

static int on_array_end(void *context)
{
    return on_close(context, TRUE);
}

const yajl_callbacks JSON_ROW_CALLBACKS = {.yajl_null = on_null,
                                           .yajl_boolean = on_boolean,
                                           .yajl_number = on_number,
                                           .yajl_string = on_string,
                                           .yajl_start_map = on_object,
                                           .yajl_map_key = on_key,
                                           .yajl_end_map = on_object_end,
                                           .yajl_start_array = on_array,
                                           .yajl_end_array = on_array_end};

JsonRows *json_rows_new(Reader *reader, const GPtrArray *sought, const char *root, gboolean takes_others)
{
    Pool *pool = reader->pool;
    JsonRows *rows = POOL_NEW(pool, JsonRows, 1);
    *rows = (JsonRows){.named = named_rows_new(reader, sought->len),
                       .root = root,
                       .takes_others = takes_others,
                       .rows_depth = root ? -1 : 0,
                       .path = pool_string(pool),
                       .key_text = pool_string(pool),
                       .spelling = json_writer(pool),
                       .spelling_depth = -1};
    reader->strings = POOL_NEW(pool, gboolean, MAX(MAX_COLUMNS, sought->len));
    FOR_EACH (const char, name, sought)
        named_add_heading(rows->named, name, pool_take(pool, g_ascii_strdown(name, -1)));
    return rows;
}
