#include "etl/output/sheet.h"

#include <stdio.h>
#include <string.h>

/* A table's columns are as wide as its first rows need, so that a long result can stream. */
enum { MEASURED_ROWS = 2000, WIDEST_PADDING = 100 };

typedef struct {
    char *text;
    size_t width;
    Colour colour;
} Cell;

struct Sheet {
    Form form;
    size_t width, rows;
    yajl_gen writer;
    GArray *cells; /* those not printed yet */
    size_t *widths;
    gboolean *has_words; /* a column without is aligned to the right */
    gboolean has_printed;
};

/* JSON leaves these as they are, and a terminal would obey them. */
static void print_json_text(const char *json)
{
    for (const char *at = json; *at; at++) {
        const guchar byte = (guchar)*at, next = (guchar)at[1];
        if (byte == 0x7F || (byte == 0xC2 && next >= 0x80 && next <= 0x9F))
            printf("\\u%04x", byte == 0x7F ? byte : (guchar) * ++at);
        else
            putchar_unlocked(byte);
    }
}

void print_json(yajl_gen writer)
{
    print_json_text(json_written(writer));
    putchar('\n');
}

static gboolean is_number(Slice text)
{
    double real;
    return text.text && text.length > 0 && !g_ascii_isspace(text.text[0]) && text.text[0] != '+' &&
           number_read_float(text, NUMBERS_PLAIN, &real) == NUMBER_OK;
}

static void add_json_row(const Sheet *sheet, const Slice *row)
{
    yajl_gen_array_open(sheet->writer);
    for (size_t i = 0; i < sheet->width; i++) {
        g_autofree char *text = row[i].text ? g_utf8_make_valid(row[i].text, (gssize)row[i].length) : NULL;
        json_write_text(sheet->writer, text);
    }
    yajl_gen_array_close(sheet->writer);
    print_json_text(json_written(sheet->writer));
    yajl_gen_clear(sheet->writer);
}

/* A spreadsheet would run text that starts like a formula; an apostrophe keeps it text. */
static void add_csv_row(const Sheet *sheet, const Slice *row)
{
    g_autoptr(Pool) pool = pool_new();
    for (size_t i = 0; i < sheet->width; i++) {
        const char *text = row[i].text ? pool_take(pool, g_utf8_make_valid(row[i].text, (gssize)row[i].length)) : NULL;
        const char *first = text ? text + strspn(text, " ") : "";
        if (*first && strchr("=+-@\t\r\n", *first) && !is_number(row[i]))
            text = pool_printf(pool, "'%s", text);
        if (text && console_is_shown()) {
            GString *safe = g_string_new(NULL);
            console_escape(safe, slice_of(text), TRUE);
            text = pool_take(pool, g_string_free(safe, FALSE));
        }
        if (text && (!*text || strpbrk(text, "\",;\t\r\n")))
            text = text_quote(pool, text, '"');
        printf("%s%s", text ? text : "", i + 1 < sheet->width ? "," : "\n");
    }
}

static size_t display_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

static void print_cells(Sheet *sheet)
{
    for (guint i = 0; i < sheet->cells->len && sheet->width > 0; i++) {
        const Cell *cell = &g_array_index(sheet->cells, Cell, i);
        const size_t column = i % sheet->width;
        const int padding = (int)(sheet->widths[column] - MIN(sheet->widths[column], cell->width));
        const gboolean is_last = column + 1 == sheet->width, to_left = sheet->has_words[column];
        printf("%*s%s%s%s%*s%s", to_left ? 0 : padding, "", cell->colour ? console_colour(cell->colour) : "",
               cell->text, cell->colour ? console_colour(COLOUR_NONE) : "", to_left && !is_last ? padding : 0, "",
               is_last ? "\n" : "  ");
        g_free(cell->text);
    }
    g_array_set_size(sheet->cells, 0);
    sheet->has_printed = TRUE;
}

static void add_table_row(Sheet *sheet, const Slice *row, const Colour *colours)
{
    for (size_t i = 0; i < sheet->width; i++) {
        GString *text = g_string_new(NULL);
        console_escape(text, row[i].text ? row[i] : slice_of("NULL"), FALSE);
        Cell cell = {.width = display_width(text->str),
                     .colour = sheet->rows == 0 ? COLOUR_HEADING
                               : colours        ? colours[i]
                                                : COLOUR_NONE};
        cell.text = g_string_free(text, FALSE);
        g_array_append_val(sheet->cells, cell);
        if (sheet->has_printed)
            continue;
        sheet->widths[i] = MAX(sheet->widths[i], MIN(cell.width, WIDEST_PADDING));
        sheet->has_words[i] |= sheet->rows > 0 && row[i].length > 0 && !is_number(row[i]);
    }
    if (sheet->rows >= MEASURED_ROWS)
        print_cells(sheet);
}

static void add_row(Sheet *sheet, const Slice *row, const Colour *colours)
{
    if (sheet->form == FORM_JSON)
        add_json_row(sheet, row);
    else if (sheet->form == FORM_CSV)
        add_csv_row(sheet, row);
    else
        add_table_row(sheet, row, colours);
    sheet->rows++;
}

void sheet_add(Sheet *sheet, const Slice *row)
{
    add_row(sheet, row, NULL);
}

void sheet_add_strings(Sheet *sheet, const char *const *row, const Colour *colours)
{
    g_autofree Slice *slices = g_new0(Slice, sheet->width);
    for (size_t i = 0; i < sheet->width; i++)
        slices[i] = slice_of(row[i]);
    add_row(sheet, slices, colours);
}

Sheet *sheet_new(Pool *pool, Form form, const GPtrArray *names)
{
    Sheet *sheet = POOL_NEW(pool, Sheet, 1);
    *sheet = (Sheet){.form = form,
                     .width = names->len,
                     .writer = json_writer(pool),
                     .cells = pool_own(pool, g_array_new(FALSE, FALSE, sizeof(Cell)), (GDestroyNotify)g_array_unref),
                     .widths = POOL_NEW(pool, size_t, names->len),
                     .has_words = POOL_NEW(pool, gboolean, names->len)};
    yajl_gen_map_open(sheet->writer);
    json_write_text(sheet->writer, "columns");
    sheet_add_strings(sheet, (const char *const *)names->pdata, NULL);
    if (form == FORM_JSON)
        json_put_array(sheet->writer, "rows");
    return sheet;
}

void sheet_end(Sheet *sheet)
{
    print_cells(sheet);
    if (sheet->form != FORM_JSON)
        return;
    yajl_gen_array_close(sheet->writer);
    yajl_gen_map_close(sheet->writer);
    print_json(sheet->writer);
}

gboolean sheet_print(Pool *pool, Form form, Reader *reader, GError **error)
{
    gboolean has_row = reader->next(reader, error);
    if (*error)
        return FALSE;
    Sheet *sheet = sheet_new(pool, form, heading_names(pool, reader->headings));
    for (; has_row; has_row = reader->next(reader, error))
        sheet_add(sheet, reader->fields);
    /* JSON that is cut short stays unclosed, so that no program takes it for the whole. */
    if (!*error || form != FORM_JSON)
        sheet_end(sheet);
    return !*error;
}
