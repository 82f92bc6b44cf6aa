/* Turns a sheet's XML into lines of cells. */
#include "staging/content/packing.h"
#include "staging/formats/cells.h"
#include "staging/formats/workbook.h"

#include <string.h>

enum { LAST_ROW = 16 * 1024 * 1024, LONGEST_FORMULA = 1024, LINES_BYTES = 64 * 1024 };

typedef enum { CELL_NUMBER, CELL_SHARED, CELL_BOOLEAN, CELL_ERROR, CELL_ISO_TIME, CELL_RESULT, CELL_INLINE } CellType;

typedef struct {
    CellType type;
    Showing showing;
    gint64 column;
    gboolean is_open, has_formula, is_in_formula, has_value;
} Cell;

/* A shared string is put in late, as a few bytes of XML may stand for a great many. */
typedef struct {
    size_t offset;
    guint index;
} Insertion;

typedef struct {
    XmlParser parser;
    const Workbook *book;
    const Files *files;
    gint64 row, written_column;
    gboolean is_in_row;
    Cell cell;
    RichText value;
    GString *formula, *lines;
    GArray *insertions;
} Writer;

typedef struct {
    Stream base;
    Writer *writer;
    size_t taken;   /* of the writer's lines */
    guint inserted; /* of its insertions */
    GString *ready;
    size_t given;
    gint64 inserted_bytes;
} SheetStream;

typedef struct {
    Content base;
    const Workbook *book;
    const Worksheet *sheet;
    const Files *files;
} SheetContent;

static void stop(Writer *writer, const char *fault)
{
    xml_stop(&writer->parser, "row %" G_GINT64_FORMAT " has %s, so the workbook is damaged; save it again", writer->row,
             fault);
}

/* -1 if it is no count. */
static gint64 count_in(Slice text)
{
    gint64 count;
    return number_read_integer(text, NUMBERS_PLAIN, &count) == NUMBER_OK ? count : -1;
}

static void repeat(GString *lines, char character, gint64 times)
{
    const size_t length = lines->len;
    memset(g_string_set_size(lines, length + (size_t)times)->str + length, character, (size_t)times);
}

static void open_row(Writer *writer, const XmlElement *element)
{
    const Slice written = xml_attribute(element, "r");
    const gint64 row = written.text ? count_in(written) : writer->row + 1;
    if (row <= writer->row || row > LAST_ROW || writer->is_in_row) {
        stop(writer, "a next row that is out of order");
        return;
    }
    repeat(writer->lines, '\n', row - writer->row - 1);
    writer->row = row;
    writer->written_column = 1;
    writer->cell = (Cell){0};
    writer->is_in_row = TRUE;
}

static CellType type_of(Slice written)
{
    static const char *const types[] = {"n", "s", "b", "e", "d", "str"};
    CellType type = CELL_NUMBER;
    while (written.text && type < CELL_INLINE && !slice_is(written, types[type]))
        type++;
    return type;
}

static void open_cell(Writer *writer, const XmlElement *element)
{
    const Slice place = xml_attribute(element, "r"), written_style = xml_attribute(element, "s");
    const GByteArray *showings = writer->book->showings;
    const gint64 style = written_style.text ? count_in(written_style) : 0;
    const gint64 column = place.text ? column_in(place) : writer->cell.column + 1;
    if (column <= writer->cell.column || column > LAST_COLUMN)
        stop(writer, "a cell that is out of order");
    if (style < 0 || (style > 0 && style >= showings->len))
        stop(writer, "a cell whose style is missing");
    writer->cell =
        (Cell){type_of(xml_attribute(element, "t")),
               style >= 0 && style < showings->len ? showings->data[style] : SHOWS_NUMBER, column, .is_open = TRUE};
    g_string_truncate(writer->formula, 0);
    g_string_truncate(writer->value.text, 0);
}

static void on_open(XmlParser *parser, const XmlElement *element)
{
    Writer *writer = (Writer *)parser;
    const char *name = element->name;
    if (writer->cell.is_open) {
        rich_text_open(&writer->value, name);
        writer->value.is_in_text |= g_str_equal(name, "v");
        writer->cell.has_value |= writer->value.is_in_text;
        writer->cell.has_formula |= writer->cell.is_in_formula = g_str_equal(name, "f");
    } else if (writer->is_in_row && g_str_equal(name, "c")) {
        open_cell(writer, element);
    } else if (parser->depth == 3 && g_str_equal(name, "row")) {
        open_row(writer, element);
    }
}

static void on_text(XmlParser *parser, Slice text)
{
    Writer *writer = (Writer *)parser;
    if (writer->cell.is_in_formula && writer->formula->len < LONGEST_FORMULA)
        g_string_append_len(writer->formula, text.text, (gssize)text.length);
    rich_text_add(&writer->value, parser, text);
}

static void write_number(Writer *writer, Slice stored)
{
    char space[CELL_TEXT_SIZE];
    FieldMark mark;
    const size_t start = writer->lines->len;
    const Slice text = cell_number(stored, writer->cell.showing, writer->book->epoch, space, &mark);
    cell_write(writer->lines, text, mark);
    if (writer->files->numbers == NUMBERS_COMMA && writer->cell.showing == SHOWS_NUMBER)
        g_strdelimit(writer->lines->str + start, ".", ',');
}

static void write_shared(Writer *writer, Slice stored)
{
    const gint64 index = count_in(stored);
    if (index < 0 || index >= strings_count(writer->book->strings))
        stop(writer, "a cell whose text is missing");
    else
        g_array_append_vals(writer->insertions, &(Insertion){writer->lines->len, (guint)index}, 1);
}

static void write_cell(Writer *writer)
{
    const CellType type = writer->cell.type;
    GString *value = writer->value.text;
    if (type >= CELL_RESULT)
        cell_unescape(value);
    else
        g_string_truncate(value, strlen(g_strstrip(value->str)));
    const Slice stored = {value->str, value->len};
    if (stored.length == 0 && (!writer->cell.has_formula || (type >= CELL_RESULT && writer->cell.has_value)))
        return;
    repeat(writer->lines, CELL_SEPARATOR, writer->cell.column - writer->written_column);
    writer->written_column = writer->cell.column;
    /* XlsxWriter stores 0 for every formula. */
    const gboolean is_stand_in = writer->cell.has_formula && writer->book->is_uncalculated && slice_is(stored, "0");
    if (writer->cell.has_formula && writer->files->footer != 0 &&
        formula_is_total(writer->formula->str, writer->cell.column))
        cell_write(writer->lines, stored, FIELD_TOTAL);
    else if (stored.length == 0 || is_stand_in)
        cell_write(writer->lines, slice_of(""), FIELD_UNCOMPUTED);
    else if (type == CELL_NUMBER)
        write_number(writer, stored);
    else if (type == CELL_SHARED)
        write_shared(writer, stored);
    else if (type == CELL_BOOLEAN)
        cell_write(writer->lines, slice_of(xml_is_true(stored) ? "true" : "false"), FIELD_PLAIN);
    else
        cell_write(writer->lines, stored,
                   type == CELL_ERROR      ? FIELD_ERROR
                   : type == CELL_ISO_TIME ? FIELD_TIME
                                           : FIELD_PLAIN);
}

static void on_close(XmlParser *parser, const char *name)
{
    Writer *writer = (Writer *)parser;
    rich_text_close(&writer->value, name);
    writer->cell.is_in_formula = FALSE;
    if (writer->cell.is_open && g_str_equal(name, "c")) {
        write_cell(writer);
        writer->cell.is_open = FALSE;
    } else if (writer->is_in_row && parser->depth == 3) {
        g_string_append_c(writer->lines, '\n');
        writer->is_in_row = FALSE;
    }
}

/* Moves the writer's lines to `ready`, with their shared strings. */
static gboolean take_lines(SheetStream *stream, GError **error)
{
    const Writer *writer = stream->writer;
    for (; stream->inserted < writer->insertions->len && stream->ready->len < LINES_BYTES; stream->inserted++) {
        const Insertion *insertion = &g_array_index(writer->insertions, Insertion, stream->inserted);
        Slice text;
        if (!strings_find(writer->book->strings, insertion->index, &text, error) ||
            !packing_check_growth(writer->book->shown, writer->book->span.size,
                                  stream->inserted_bytes += (gint64)text.length, error))
            return FALSE;
        g_string_append_len(stream->ready, writer->lines->str + stream->taken,
                            (gssize)(insertion->offset - stream->taken));
        cell_write(stream->ready, text, FIELD_PLAIN);
        stream->taken = insertion->offset;
    }
    if (stream->inserted < writer->insertions->len)
        return TRUE;
    g_string_append_len(stream->ready, writer->lines->str + stream->taken,
                        (gssize)(writer->lines->len - stream->taken));
    g_string_truncate(writer->lines, 0);
    g_array_set_size(writer->insertions, 0);
    stream->taken = stream->inserted = 0;
    return TRUE;
}

static gssize read_cells(Stream *base, char *bytes, size_t size, GError **error)
{
    SheetStream *stream = (SheetStream *)base;
    XmlParser *parser = &stream->writer->parser;
    while (stream->given == stream->ready->len) {
        const gboolean is_drained = stream->writer->insertions->len == 0;
        g_string_truncate(stream->ready, 0);
        stream->given = 0;
        if (is_drained && parser->has_ended)
            return 0;
        if ((is_drained && !xml_feed(parser, error)) || !take_lines(stream, error))
            return -1;
        base->position = parser->stream->position;
    }
    return cells_give(stream->ready, &stream->given, bytes, size);
}

static Stream *convert(Content *content, Pool *pool, GError **error)
{
    const SheetContent *own = (SheetContent *)content;
    Writer *writer = POOL_NEW(pool, Writer, 1);
    SheetStream *stream = POOL_NEW(pool, SheetStream, 1);
    *writer = (Writer){.parser = {.open = on_open, .text = on_text, .close = on_close},
                       .book = own->book,
                       .files = own->files,
                       .value.text = pool_string(pool),
                       .formula = pool_string(pool),
                       .lines = pool_string(pool),
                       .insertions = pool_items(pool, sizeof(Insertion))};
    *stream = (SheetStream){.base.read = read_cells, .writer = writer, .ready = pool_string(pool)};
    return workbook_start_part(own->book, pool, own->sheet->part, &writer->parser, error) ? &stream->base : NULL;
}

Content *worksheet_content(Pool *pool, const Workbook *book, const Worksheet *sheet, const Files *files)
{
    SheetContent *content = POOL_NEW(pool, SheetContent, 1);
    *content = (SheetContent){{.shown = book->shown, .convert = convert}, book, sheet, files};
    return &content->base;
}
