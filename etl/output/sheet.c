#include "etl/output/sheet.h"

#include <stdio.h>
#include <string.h>

struct Sheet {
    Form form;
    size_t width;
    yajl_gen writer;
    Grid *grid;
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
        if (*first && strchr("=+-@\t\r\n", *first) && !cell_is_number(row[i]))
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

static void add_row(Sheet *sheet, const Slice *row, const Colour *colours)
{
    if (sheet->form == FORM_JSON)
        add_json_row(sheet, row);
    else if (sheet->form == FORM_CSV)
        add_csv_row(sheet, row);
    else
        grid_add(sheet->grid, row, colours);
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
    *sheet =
        (Sheet){.form = form, .width = names->len, .writer = json_writer(pool), .grid = grid_new(pool, names->len)};
    yajl_gen_map_open(sheet->writer);
    json_write_text(sheet->writer, "columns");
    sheet_add_strings(sheet, (const char *const *)names->pdata, NULL);
    if (form == FORM_JSON)
        json_put_array(sheet->writer, "rows");
    return sheet;
}

void sheet_fit(Sheet *sheet, Fit fit)
{
    grid_fit(sheet->grid, fit);
}

void sheet_end(Sheet *sheet)
{
    grid_end(sheet->grid);
    if (sheet->form != FORM_JSON)
        return;
    yajl_gen_array_close(sheet->writer);
    yajl_gen_map_close(sheet->writer);
    print_json(sheet->writer);
}

gboolean sheet_print(Pool *pool, Form form, Fit fit, Reader *reader, GError **error)
{
    gboolean has_row = reader->next(reader, error);
    if (*error)
        return FALSE;
    Sheet *sheet = sheet_new(pool, form, heading_names(pool, reader->headings));
    sheet_fit(sheet, fit);
    for (; has_row; has_row = reader->next(reader, error))
        sheet_add(sheet, reader->fields);
    /* JSON that is cut short stays unclosed, so that no program takes it for the whole. */
    if (!*error || form != FORM_JSON)
        sheet_end(sheet);
    return !*error;
}
