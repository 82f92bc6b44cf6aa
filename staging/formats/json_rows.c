#include "staging/formats/json_rows.h"

#include <string.h>

static const char NOT_AN_OBJECT[] =
    "the row is not a JSON object; write it as {\"name\": value}, or name the rows' array in root=\"...\"";

static int add_heading(JsonRows *rows, const char *name)
{
    Reader *reader = rows->reader;
    Heading *heading = reader_add_heading(reader, slice_of(name), TYPE(TYPE_TEXT), TYPING_NONE);
    heading->unseen = TRUE;
    g_hash_table_insert(rows->positions, g_ascii_strdown(name, -1), GUINT_TO_POINTER(reader->headings->len));
    return (int)reader->headings->len - 1;
}

static int stop(JsonRows *rows, const char *failure)
{
    rows->failure = failure;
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
    const int known = (int)GPOINTER_TO_UINT(g_hash_table_lookup(rows->positions, rows->path->str)) - 1;
    if (known >= 0 || !rows->takes_others || rows->depth != rows->rows_depth + 1)
        return known;
    if (rows->reader->headings->len < MAX_COLUMNS)
        return add_heading(rows, rows->key_text->str);
    rows->failure = "the rows have more than 1,000 columns; name those that the step needs";
    return -1;
}

static int add_cell(JsonRows *rows, int heading, Slice text, gboolean is_string)
{
    if (text.length > MAX_FIELD_BYTES)
        return stop(rows, FIELD_TOO_LONG);
    if (heading >= 0 && (rows->row.size += text.length) > MAX_ROW_BYTES)
        return stop(rows, ROW_TOO_LONG);
    /* A name that comes twice only makes a bad row, but there must be an end to what one row holds. */
    if (rows->cells->len - rows->row.first_cell > 2 * MAX_COLUMNS)
        return stop(rows, "the object repeats its names past the limit of 1,000 columns; give each row its own object");
    if (heading >= 0) {
        const JsonCell cell = {(guint)heading, rows->text->len, text.length, !text.text, is_string};
        g_array_append_val(rows->cells, cell);
        g_string_append_len(rows->text, text.text ? text.text : "", (gssize)text.length);
        ((Heading *)rows->reader->headings->pdata[heading])->unseen = FALSE;
    }
    return !rows->failure;
}

static void begin_row(JsonRows *rows, const char *fault)
{
    rows->row = (JsonRow){.first_cell = rows->cells->len, .line = rows->line_here(rows->reader), .fault = fault};
}

static void end_row(JsonRows *rows)
{
    rows->row.cell_count = rows->cells->len - rows->row.first_cell;
    g_array_append_val(rows->rows, rows->row);
    rows->row.first_cell = rows->cells->len;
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
        rows->row.is_tombstone = !text.text;
        end_row(rows);
    }
    return add_cell(rows, heading_here(rows), text, is_string);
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
        rows->failure = "a nested value is over the limit of 16 MiB; if it holds the rows, name it in root=\"...\"";
    return rows->spelling_depth >= 0;
}

/* A null in the place of an object is one for each of its members. */
static void add_null_members(JsonRows *rows)
{
    const GPtrArray *headings = rows->reader->headings;
    const size_t length = rows->path->len;
    for (guint i = 0; i < headings->len; i++) {
        const char *name = ((const Heading *)headings->pdata[i])->name;
        const JsonCell cell = {i, rows->text->len, 0, TRUE, FALSE};
        if (g_ascii_strncasecmp(name, rows->path->str, length) == 0 && name[length] == '.' &&
            rows->cells->len - rows->row.first_cell <= 2 * MAX_COLUMNS)
            g_array_append_val(rows->cells, cell);
    }
}

static int on_null(void *context)
{
    JsonRows *rows = context;
    if (rows->tells_absence && is_in_row(rows) && has_path(rows))
        add_null_members(rows);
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
    return !rows->failure;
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
    return !rows->failure;
}

static int on_close(JsonRows *rows, gboolean is_array)
{
    const JsonLevel *level = &rows->levels[--rows->depth];
    rows->has_token = TRUE;
    if (is_spelling(rows))
        (is_array ? yajl_gen_array_close : yajl_gen_map_close)(rows->spelling);
    if (level->heading >= 0)
        add_cell(rows, level->heading, spelled(rows, level->spelled_from), TRUE);
    if (rows->depth == rows->spelling_depth)
        rows->spelling_depth = -1;
    if (rows->depth == rows->rows_depth)
        end_row(rows);
    if (rows->depth + 1 == rows->rows_depth) {
        rows->rows_depth = rows->root ? -1 : 0;
        /* The rows have written over the path that led here, so what follows in these objects has none. */
        for (int outer = 0; outer < rows->depth; outer++)
            rows->levels[outer] = (JsonLevel){.heading = -1};
    }
    return !rows->failure;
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

static void free_rows(JsonRows *rows)
{
    g_hash_table_unref(rows->positions);
    g_array_unref(rows->rows);
    g_array_unref(rows->cells);
    g_string_free(rows->text, TRUE);
    g_string_free(rows->path, TRUE);
    g_string_free(rows->key_text, TRUE);
    g_free(rows);
}

JsonRows *json_rows_new(Reader *reader, const GPtrArray *sought, const char *root, gboolean takes_others)
{
    JsonRows *rows = pool_own(reader->pool, g_new(JsonRows, 1), (GDestroyNotify)free_rows);
    *rows = (JsonRows){.reader = reader,
                       .root = root,
                       .takes_others = takes_others,
                       .positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .rows = g_array_new(FALSE, FALSE, sizeof(JsonRow)),
                       .cells = g_array_new(FALSE, FALSE, sizeof(JsonCell)),
                       .text = g_string_new(NULL),
                       .rows_depth = root ? -1 : 0,
                       .path = g_string_new(NULL),
                       .key_text = g_string_new(NULL),
                       .spelling = json_writer(reader->pool),
                       .spelling_depth = -1};
    FOR_EACH (const char, name, sought)
        add_heading(rows, name);
    return rows;
}

void json_rows_clear(JsonRows *rows)
{
    const guint done = rows->row.first_cell;
    const size_t kept_from =
        done < rows->cells->len ? g_array_index(rows->cells, JsonCell, done).start : rows->text->len;
    g_array_set_size(rows->rows, 0);
    g_array_remove_range(rows->cells, 0, done);
    g_string_erase(rows->text, 0, (gssize)kept_from);
    for (guint i = 0; i < rows->cells->len; i++)
        g_array_index(rows->cells, JsonCell, i).start -= kept_from;
    rows->row.first_cell = 0;
}
