/* Reads a CSV file, or the lines of cells that another format is turned into. */
#include "staging/formats/cells.h"
#include "staging/formats/formats.h"

#include <string.h>

enum { FAULT_SIZE = 200 };

static const char TOO_WIDE[] = "the row is over the limit of 1,000 columns; check the delimiter";

typedef struct {
    Reader base;
    FileRequest request;
    TextFile *file;
    CsvScanner *scanner;
    gint64 next_line;
    size_t padded_width; /* of the header, with any empty fields at its end */
    size_t trailing;     /* separators that end every row */
    gboolean is_spaced;  /* the header has a space after each separator */
    Slice header, null_marker;
    GByteArray *space;
    Slice last_row; /* that was well formed and no note, in the window or in `kept_row` */
    gint64 last_line;
    GString *kept_row;
    const char *surplus; /* the fault of a row with too many cells, or NULL */
    char fault[FAULT_SIZE];
} Csv;

static gboolean fail_scan(const Csv *csv, Scan scan, GError **error)
{
    const CsvScanner *scanner = csv->scanner;
    const char *cause =
        scan == SCAN_WIDE_RECORD   ? TOO_WIDE
        : scan == SCAN_LONG_RECORD ? ROW_TOO_LONG
        : scan == SCAN_OPEN_QUOTE
            ? "a quote opens here and never closes; close it, or set quote=\"\" if quotes are plain text"
        : scanner->fields[scanner->count - 1].is_quoted
            ? "a quoted field is over the limit of 16 MiB; check that its quote closes"
            : "a field is over the limit of 16 MiB; shorten it, or check the delimiter";
    return FAIL(error, "%s:%" G_GINT64_FORMAT ": %s", csv->file->shown,
                csv->next_line + count_line_ends(csv->file->start, scanner->field_at), cause);
}

static void keep_last_row(Csv *csv)
{
    if (csv->last_row.text && csv->last_row.text != csv->kept_row->str)
        csv->last_row.text =
            g_string_append_len(g_string_truncate(csv->kept_row, 0), csv->last_row.text, (gssize)csv->last_row.length)
                ->str;
}

/* Scans the next record that is not empty. */
static gboolean next_record(Csv *csv, GError **error)
{
    TextFile *file = csv->file;
    CsvScanner *scanner = csv->scanner;
    for (;;) {
        const Scan scan = csv_scan(scanner, file->start, file->end, file->is_last);
        if (scan == SCAN_MORE) {
            keep_last_row(csv);
            if (!text_file_more(file, csv->next_line, error))
                return FALSE;
            continue;
        }
        if (scan != SCAN_RECORD)
            return scan != SCAN_END && fail_scan(csv, scan, error);
        csv->base.bytes_read = text_file_position(file);
        csv->base.line = csv->next_line;
        csv->base.record = scanner->record;
        csv->next_line += scanner->has_quotes ? count_line_ends(file->start, scanner->next) : 1;
        file->start += scanner->next - file->start;
        if ((scanner->has_quotes || csv->request.has_cells) && csv->space->len < scanner->record.length)
            g_byte_array_set_size(csv->space, (guint)scanner->record.length);
        if (!csv_record_is_empty(scanner))
            return TRUE;
    }
}

static gboolean slices_equal(Slice a, Slice b)
{
    return a.length == b.length && a.text && b.text && memcmp(a.text, b.text, a.length) == 0;
}

/* Blank fields may fill up the header's padding. A column there is only missed by a step that would store it. */
static const char *find_miscount(Csv *csv)
{
    const size_t width = csv->base.headings->len, count = csv->scanner->count;
    const size_t used = csv_count_used(csv->scanner, width), padded = MAX(csv->padded_width, width + csv->trailing);
    csv->base.has_unnamed = used > width && count == csv->padded_width;
    if (csv->base.has_unnamed)
        return csv->request.stores_others ? "the row has a value under no name; name that column in the header, or "
                                            "quote any value that holds the separator"
                                          : NULL;
    if (used == width && count <= padded && (!csv->trailing || count == width + csv->trailing))
        return NULL;
    g_snprintf(csv->fault, sizeof csv->fault, "the row has %zu field%s, but there are %zu columns%s; %s", count,
               text_plural((gint64)count), width, csv->trailing ? ", and the other rows end in a separator" : "",
               count > width ? "quote any value that holds the separator"
                             : "add the rest, or remove the row; if it is a footer, add footer=\"N\" to <files>");
    return csv->fault;
}

static const char *find_fault(Csv *csv)
{
    const CsvScanner *scanner = csv->scanner;
    csv->base.has_unnamed = FALSE;
    if (scanner->stray_quote)
        return "text follows a closing quote; double each quote inside a quoted field, or name the file's escape";
    if (csv->base.headings->len > 1 && slices_equal(scanner->record, csv->header))
        return "the row repeats the header; remove it";
    if (csv->request.has_cells)
        return csv_count_used(scanner, 0) > csv->base.headings->len ? csv->surplus : NULL;
    return scanner->count == csv->base.headings->len && !csv->trailing ? NULL : find_miscount(csv);
}

/* A row leaves out the empty cells at its end. */
static void take_cells(Csv *csv)
{
    Reader *reader = &csv->base;
    char *space = (char *)csv->space->data;
    for (size_t i = 0; i < reader->headings->len; i++) {
        const Slice text =
            cell_read(i < csv->scanner->count ? csv->scanner->fields[i].text : slice_of(""), &reader->marks[i], &space);
        const gboolean is_marker = slices_equal(text, csv->null_marker);
        if (reader->marks[i] == FIELD_TOTAL)
            reader->fault =
                "a formula in the row sums up its own column; remove the row, or add footer=\"N\" to <files> "
                "to leave out the last N rows, or footer=\"0\" if it is data";
        reader->fields[i] = text.length == 0 || is_marker ? (Slice){0} : text;
        reader->marks[i] = is_marker && text.length > 0 ? FIELD_PLAIN : reader->marks[i];
    }
    reader->record = (Slice){0};
}

static void show_cells(Csv *csv)
{
    char *space = (char *)csv->space->data;
    FieldMark mark;
    for (size_t i = 0; i < csv->scanner->count; i++) {
        if (i > 0)
            *space++ = '|';
        const Slice text = cell_read(csv->scanner->fields[i].text, &mark, &(char *){space});
        space = (char *)memmove(space, text.text, text.length) + text.length;
    }
    csv->base.record = (Slice){(const char *)csv->space->data, (size_t)(space - (char *)csv->space->data)};
}

static void take_fields(Csv *csv)
{
    Reader *reader = &csv->base;
    char *space = (char *)csv->space->data;
    for (size_t i = 0; i < reader->headings->len; i++) {
        CsvField *field = &csv->scanner->fields[i];
        Slice *text = &field->text;
        while (csv->is_spaced && !field->is_quoted && text->length > 0 && *text->text == ' ')
            *text = (Slice){text->text + 1, text->length - 1};
        reader->fields[i] = !field->is_quoted && (text->length == 0 || slices_equal(*text, csv->null_marker))
                                ? (Slice){0}
                            : field->has_escapes ? csv_field_value(csv->scanner, field, &space)
                                                 : *text;
    }
}

/* Summing every column of every file would cost more than reading again the few that may end in totals. */
static void refuse_totals(Csv *csv, GError **error)
{
    const Reader *reader = &csv->base;
    keep_last_row(csv);
    const Slice row = csv->last_row;
    if (!row.text || csv->request.files->footer >= 0 ||
        csv_scan(csv->scanner, row.text, row.text + row.length, TRUE) != SCAN_RECORD)
        return;
    (csv->request.has_cells ? take_cells : take_fields)(csv);
    if (!csv_may_say_total(reader->fields, reader->headings->len))
        return;
    Files files = *csv->request.files;
    FileRequest request = csv->request;
    files.footer = 0;
    request.files = &files;
    g_autoptr(Reader) rows = csv_open(&request, error);
    if (rows && csv_is_total(reader->fields, csv->last_line, rows, error))
        error_set(error, ERROR_FAILED,
                  "%s:%" G_GINT64_FORMAT ": this last row holds the totals of those above; add footer=\"1\" to <files> "
                  "to leave it out, with a higher number if lines follow it, or footer=\"0\" if it is data",
                  csv->file->shown, csv->last_line);
}

static gboolean next_row(Reader *reader, GError **error)
{
    Csv *csv = (Csv *)reader;
    if (!next_record(csv, error)) {
        if (!*error)
            refuse_totals(csv, error);
        return FALSE;
    }
    reader->fault = find_fault(csv);
    /* A note may follow the totals. */
    if (!reader->fault && csv_count_used(csv->scanner, 1) > 1) {
        csv->last_row = reader->record;
        csv->last_line = reader->line;
    }
    if (!reader->fault && csv->request.has_cells)
        take_cells(csv);
    else if (!reader->fault)
        take_fields(csv);
    if (reader->fault && csv->request.has_cells)
        show_cells(csv);
    return TRUE;
}

static gboolean spaces_follow_separators(const CsvScanner *scanner, size_t width)
{
    for (size_t i = 1; i < width; i++) {
        const CsvField *field = &scanner->fields[i];
        if (field->text.text[field->is_quoted ? -2 : 0] != ' ') /* a quoted field's space is before its quote */
            return FALSE;
    }
    return width > 1 && scanner->delimiter != ' ';
}

static gboolean read_header(Csv *csv, GError **error)
{
    Reader *reader = &csv->base;
    GError *failure = NULL;
    if (!next_record(csv, &failure)) {
        if (failure)
            g_propagate_error(error, failure);
        return !failure;
    }
    const size_t width = csv_count_used(csv->scanner, 1);
    csv->padded_width = csv->scanner->count;
    if (width > MAX_COLUMNS)
        return FAIL(error, "%s:%" G_GINT64_FORMAT ": %s", csv->file->shown, reader->line, TOO_WIDE);
    char *space = (char *)csv->space->data;
    for (const CsvField *field = csv->scanner->fields; field < csv->scanner->fields + width; field++)
        reader_add_heading(reader,
                           csv->request.has_cells ? cell_read(field->text, &(FieldMark){0}, &space)
                                                  : csv_field_value(csv->scanner, field, &space),
                           TYPE(TYPE_TEXT), TYPING_NONE);
    csv->is_spaced = spaces_follow_separators(csv->scanner, width);
    csv->header = slice_of(pool_take(reader->pool, g_strndup(reader->record.text, reader->record.length)));
    return TRUE;
}

/* No stated type would refuse such a row, and it would turn every inferred column into text. */
static gboolean refuse_units(const Csv *csv, GError **error)
{
    const Files *files = csv->request.files;
    const char *units = csv->request.stores_others && files->header == HEADER_DOUBTED
                            ? csv_find_units(csv->file, csv->scanner, files)
                            : NULL;
    const gint64 line = units ? csv->next_line + count_line_ends(csv->file->start, units) : 0;
    return !units ||
           FAIL(error,
                "%s:%" G_GINT64_FORMAT ": this row looks like units, and not like the data below it; to leave "
                "it out, add skip=\"%" G_GINT64_FORMAT "\", header=\"false\" and columns=\"a, b, c\" to <files>, "
                "or add header=\"true\" if it is data",
                csv->file->shown, line, line);
}

/* With no name to go by, a first row of data would be lost as the header. */
static gboolean name_columns(Csv *csv, gboolean may_be_data, GError **error)
{
    Reader *reader = &csv->base;
    const Files *files = csv->request.files;
    for (guint i = 0; files->columns && i < files->columns->len; i++)
        reader_add_heading(reader, slice_of(files->columns->pdata[i]), TYPE(TYPE_TEXT), TYPING_NONE);
    if (files->columns)
        return TRUE;
    if (!may_be_data || files->header == HEADER_TRUSTED || !csv_starts_with_data(csv->file, csv->scanner))
        return read_header(csv, error) && refuse_units(csv, error);
    if (files->header == HEADER_DOUBTED)
        return FAIL(error,
                    "%s:%" G_GINT64_FORMAT ": this row looks like data, and not like a header; add header=\"false\" "
                    "and columns=\"a, b, c\" to <files>, or header=\"true\" if it is one",
                    csv->file->shown, csv->next_line);
    csv_scan(csv->scanner, csv->file->start, csv->file->end, csv->file->is_last);
    for (size_t i = 0; i < MIN(csv->scanner->count, MAX_COLUMNS); i++)
        reader_add_heading(reader, slice_of(""), TYPE(TYPE_TEXT), TYPING_NONE);
    reader->is_headless = TRUE;
    return TRUE;
}

Reader *csv_open(const FileRequest *request, GError **error)
{
    g_autoptr(Reader) reader = reader_new(sizeof(Csv));
    Csv *csv = (Csv *)reader;
    csv->request = *request;
    csv->kept_row = pool_string(reader->pool);
    csv->next_line = 1;
    csv->null_marker = slice_of(request->files->null_marker);
    csv->space = pool_own(reader->pool, g_byte_array_new(), (GDestroyNotify)g_byte_array_unref);
    csv->scanner = csv_scanner_new(reader->pool, request->files);
    csv->file = text_file_open(reader->pool, request->content, request->files, error);
    gboolean has_names = FALSE;
    if (!csv->file || !csv_find_header(request, csv->file, csv->scanner, &csv->next_line, &has_names, error) ||
        !name_columns(csv, request->takes_others && !has_names, error))
        return NULL;
    reader_allot_fields(reader);
    if (request->has_cells)
        reader->marks = POOL_NEW(reader->pool, FieldMark, reader->headings->len + 1);
    else if (csv->padded_width <= reader->headings->len)
        csv->trailing = csv_count_trailing(csv->file, csv->scanner, reader->headings->len);
    /* Files are separated by semicolons where the comma is the decimal mark. */
    reader->numbers = request->files->numbers == NUMBERS_DOUBTFUL && csv->scanner->delimiter != ';'
                          ? NUMBERS_POINT
                          : request->files->numbers;
    reader->is_utf8 = TRUE;
    reader->next = next_row;
    return g_steal_pointer(&reader);
}

Reader *csv_open_cells(const FileRequest *request, Pool *pool, Content *cells, const char *surplus, GError **error)
{
    Files *files = POOL_NEW(pool, Files, 1);
    FileRequest own = *request;
    *files = cells_options(request->files);
    own.files = files;
    own.content = cells;
    own.has_cells = TRUE;
    Reader *reader = csv_open(&own, error);
    if (reader) {
        pool_own(reader->pool, pool, (GDestroyNotify)pool_free);
        ((Csv *)reader)->surplus = surplus;
    } else {
        pool_free(pool);
    }
    return reader;
}
