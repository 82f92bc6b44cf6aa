#include "staging/formats/named_rows.h"

#include <string.h>

/* A name that comes twice only makes a bad row, but there must be an end to what one row holds. */
enum { MOST_CELLS = 2 * MAX_COLUMNS };

NamedRows *named_rows_new(Reader *reader, guint sought)
{
    Pool *pool = reader->pool;
    const size_t most = MAX(MAX_COLUMNS, sought);
    NamedRows *rows = POOL_NEW(pool, NamedRows, 1);
    *rows = (NamedRows){.reader = reader,
                        .paths = pool_array(pool),
                        .positions = pool_hash_table(pool, g_str_hash, g_str_equal),
                        .rows = pool_items(pool, sizeof(NamedRow)),
                        .cells = pool_items(pool, sizeof(NamedCell)),
                        .text = pool_string(pool),
                        .repetition = pool_string(pool)};
    reader->present = POOL_NEW(pool, gboolean, most);
    reader->fields = POOL_NEW(pool, Slice, most);
    return rows;
}

void named_add_heading(NamedRows *rows, const char *name, const char *path)
{
    Reader *reader = rows->reader;
    reader_add_heading(reader, slice_of(name), TYPE(TYPE_TEXT), TYPING_NONE)->unseen = TRUE;
    path = pool_copy(reader->pool, path);
    array_add(rows->paths, path);
    g_hash_table_insert(rows->positions, (gpointer)path, GUINT_TO_POINTER(reader->headings->len));
}

int named_heading(NamedRows *rows, const char *path, const char *name)
{
    const int known = (int)GPOINTER_TO_UINT(g_hash_table_lookup(rows->positions, path)) - 1;
    if (known >= 0 || !name)
        return known;
    if (rows->paths->len >= MAX_COLUMNS) {
        rows->failure = "the rows have more than 1,000 columns; name those that the step needs";
        return -1;
    }
    named_add_heading(rows, name, path);
    return (int)rows->paths->len - 1;
}

void named_begin_row(NamedRows *rows, gint64 line, const char *fault)
{
    rows->row = (NamedRow){.first_cell = rows->cells->len, .line = line, .fault = fault};
}

gboolean named_add_cell(NamedRows *rows, int heading, Slice text, gboolean is_string)
{
    if (text.length > MAX_FIELD_BYTES)
        rows->failure = FIELD_TOO_LONG;
    else if (heading >= 0 && (rows->row.size += text.length) > MAX_ROW_BYTES)
        rows->failure = ROW_TOO_LONG;
    else if (rows->cells->len - rows->row.first_cell > MOST_CELLS)
        rows->failure = "the object repeats its names past the limit of 1,000 columns; give each row its own object";
    if (heading < 0 || rows->failure)
        return !rows->failure;
    const NamedCell cell = {(guint)heading, rows->text->len, text.length, !text.text, is_string, FIELD_PLAIN};
    g_array_append_val(rows->cells, cell);
    g_string_append_len(rows->text, text.text ? text.text : "", (gssize)text.length);
    ((Heading *)rows->reader->headings->pdata[heading])->unseen = FALSE;
    return TRUE;
}

void named_add_nulls(NamedRows *rows, const GString *path, char separator)
{
    for (guint i = 0; i < rows->paths->len; i++) {
        const char *other = rows->paths->pdata[i];
        const NamedCell cell = {i, rows->text->len, 0, TRUE, FALSE, FIELD_PLAIN};
        if (g_str_has_prefix(other, path->str) && other[path->len] == separator &&
            !(separator == '/' && other[path->len + 1] == '@') && rows->cells->len - rows->row.first_cell <= MOST_CELLS)
            g_array_append_val(rows->cells, cell);
    }
}

void named_end_row(NamedRows *rows)
{
    rows->row.cell_count = rows->cells->len - rows->row.first_cell;
    g_array_append_val(rows->rows, rows->row);
    rows->row.first_cell = rows->cells->len;
}

static void forget_whole_rows(NamedRows *rows)
{
    const guint done = rows->row.first_cell;
    const size_t kept_from =
        done < rows->cells->len ? g_array_index(rows->cells, NamedCell, done).start : rows->text->len;
    g_array_set_size(rows->rows, 0);
    g_array_remove_range(rows->cells, 0, done);
    g_string_erase(rows->text, 0, (gssize)kept_from);
    for (guint i = 0; i < rows->cells->len; i++)
        g_array_index(rows->cells, NamedCell, i).start -= kept_from;
    rows->row.first_cell = rows->next_row = 0;
}

static void give_cell(const NamedRows *rows, const NamedCell *cell)
{
    Reader *reader = rows->reader;
    const guint at = cell->heading;
    if (reader->present[at] && !reader->marks) {
        g_string_printf(rows->repetition, "the object has \"%s\" twice; remove one of the two",
                        ((const Heading *)reader->headings->pdata[at])->name);
        reader->fault = rows->repetition->str;
    }
    if (reader->marks)
        reader->marks[at] = reader->present[at] ? FIELD_REPEATED : cell->mark;
    if (reader->strings)
        reader->strings[at] = cell->is_string;
    reader->present[at] = TRUE;
    reader->fields[at] = (Slice){cell->is_null ? NULL : rows->text->str + cell->start, cell->length};
}

gboolean named_give_row(NamedRows *rows)
{
    Reader *reader = rows->reader;
    if (rows->next_row == rows->rows->len) {
        forget_whole_rows(rows);
        return FALSE;
    }
    const NamedRow *row = &g_array_index(rows->rows, NamedRow, rows->next_row++);
    memset(reader->fields, 0, reader->headings->len * sizeof *reader->fields);
    memset(reader->present, 0, reader->headings->len * sizeof *reader->present);
    if (reader->marks)
        memset(reader->marks, 0, reader->headings->len * sizeof *reader->marks);
    reader->line = row->line;
    reader->fault = row->fault;
    reader->is_tombstone = row->is_tombstone;
    for (guint i = 0; i < row->cell_count; i++)
        give_cell(rows, &g_array_index(rows->cells, NamedCell, row->first_cell + i));
    return TRUE;
}
