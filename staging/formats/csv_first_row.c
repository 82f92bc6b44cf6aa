/* Tells whether a CSV file's first row looks like the data below it, and so is no header. */
#include "core/moment.h"
#include "staging/formats/formats.h"

enum { ROWS_COMPARED = 20, FIRST_YEAR = 1800, LAST_YEAR = 2200 };

typedef enum { LOOKS_EMPTY = 0, LOOKS_TEXT = 1, LOOKS_NUMBER = 2, LOOKS_TIME = 4, LOOKS_BOOLEAN = 8 } Look;

static Look look_of(Slice text)
{
    double real;
    Moment moment;
    text = slice_trim(text);
    if (text.length == 0)
        return LOOKS_EMPTY;
    if (number_read_float(text, NUMBERS_POINT, &real) == NUMBER_OK ||
        number_read_float(text, NUMBERS_COMMA, &real) == NUMBER_OK)
        return LOOKS_NUMBER;
    if (moment_read(text, NULL, &moment) != MOMENT_MALFORMED)
        return LOOKS_TIME;
    return slice_is(text, "true") || slice_is(text, "false") ? LOOKS_BOOLEAN : LOOKS_TEXT;
}

static gint64 year_in(const CsvField *field)
{
    gint64 year;
    return number_read_integer(slice_trim(field->text), NUMBERS_PLAIN, &year) == NUMBER_OK && year >= FIRST_YEAR &&
                   year <= LAST_YEAR
               ? year
               : 0;
}

/* As the header of a table with a column for each year has. */
static gboolean has_years_in_a_row(const CsvScanner *scanner)
{
    for (size_t i = 1; i < scanner->count; i++)
        if (year_in(&scanner->fields[i - 1]) && year_in(&scanner->fields[i]))
            return TRUE;
    return FALSE;
}

static gboolean scan_row(const TextFile *file, CsvScanner *scanner, const char **at)
{
    while (csv_scan(scanner, *at, file->end, file->is_last) == SCAN_RECORD) {
        *at = scanner->next;
        if (!csv_record_is_empty(scanner))
            return TRUE;
    }
    return FALSE;
}

/* Only columns without text below can tell. One name above such a column makes a header. */
gboolean csv_starts_with_data(const TextFile *file, CsvScanner *scanner)
{
    const char *at = file->start;
    if (!scan_row(file, scanner, &at))
        return FALSE;
    const size_t width = scanner->count;
    g_autofree unsigned *first = g_new0(unsigned, width);
    g_autofree unsigned *below = g_new0(unsigned, width);
    gboolean names_years = has_years_in_a_row(scanner), is_alike = FALSE;
    for (size_t i = 0; i < width; i++)
        first[i] = look_of(scanner->fields[i].text);
    for (int rows = 0; rows < ROWS_COMPARED && scan_row(file, scanner, &at); rows++) {
        names_years &= rows > 0 || !has_years_in_a_row(scanner);
        for (size_t i = 0; i < MIN(width, scanner->count); i++)
            below[i] |= look_of(scanner->fields[i].text);
    }
    for (size_t i = 0; i < width; i++) {
        if (first[i] == LOOKS_EMPTY || (below[i] & LOOKS_TEXT))
            continue;
        if (below[i] && !(below[i] & first[i]))
            return FALSE;
        is_alike |= first[i] != LOOKS_TEXT;
    }
    return is_alike && !names_years;
}
