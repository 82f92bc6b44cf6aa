/* What a CSV file's first rows tell: whether there is a header or a row of units, and whether separators end the rows.
 */
#include "core/moment.h"
#include "staging/formats/formats.h"

#include <string.h>

enum { ROWS_COMPARED = 20, ROWS_MEASURED = 1000, FIRST_YEAR = 1800, LAST_YEAR = 2200, MOST_YEARS_APART = 10 };

typedef enum {
    LOOKS_EMPTY,
    LOOKS_TEXT,
    LOOKS_NUMBER,
    LOOKS_TIME,
    LOOKS_BOOLEAN,
    LOOKS_MONEY,
    LOOKS_MAIL,
    LOOK_COUNT
} Look;

static gboolean matches(Slice text, const char *pattern)
{
    g_autofree char *valid = g_utf8_make_valid(text.text, (gssize)text.length);
    return g_regex_match_simple(pattern, valid, 0, 0);
}

/* Each pattern is tried only on a text that has its mark, since it is compiled anew. */
static Look look_of_other(Slice text)
{
    const gboolean ends_in_figure = g_ascii_isdigit(text.text[0]) || g_ascii_isdigit(text.text[text.length - 1]);
    if (memchr(text.text, '@', text.length) && matches(text, "^\\S+@\\S+\\.\\w+$"))
        return LOOKS_MAIL;
    if (memchr(text.text, ':', text.length) && ends_in_figure && matches(text, "^\\d+(:\\d\\d)+$"))
        return LOOKS_TIME;
    if (ends_in_figure && !g_ascii_isalpha(text.text[0]) &&
        matches(text, "^(-?\\p{Sc}[-\\d., ]+|[-\\d., ]+[\\p{Sc}%])$"))
        return LOOKS_MONEY;
    return LOOKS_TEXT;
}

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
    if (moment_read(text, &moment) != MOMENT_MALFORMED)
        return LOOKS_TIME;
    return slice_is(text, "true") || slice_is(text, "false") ? LOOKS_BOOLEAN : look_of_other(text);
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
    for (size_t i = 1; i < scanner->count; i++) {
        const gint64 left = year_in(&scanner->fields[i - 1]), right = year_in(&scanner->fields[i]);
        if (left && right && ABS(right - left) <= MOST_YEARS_APART)
            return TRUE;
    }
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

typedef struct {
    Look first;
    int values;            /* below it */
    int looks[LOOK_COUNT]; /* how many of them have each */
} Sample;

/* Counts the looks of the rows from `at` on. */
static void sample_rows(const TextFile *file, CsvScanner *scanner, const char *at, Sample *samples, size_t width)
{
    for (int rows = 0; rows < ROWS_COMPARED && scan_row(file, scanner, &at); rows++) {
        for (size_t i = 0; i < MIN(width, scanner->count); i++) {
            const Look look = look_of(scanner->fields[i].text);
            samples[i].looks[look]++;
            samples[i].values += look != LOOKS_EMPTY;
        }
    }
}

/* Only columns that are not mostly text can tell. One name above such a column makes a header. */
gboolean csv_starts_with_data(const TextFile *file, CsvScanner *scanner)
{
    const char *at = file->start;
    if (!scan_row(file, scanner, &at))
        return FALSE;
    const size_t width = scanner->count;
    g_autofree Sample *samples = g_new0(Sample, width);
    gboolean names_years = has_years_in_a_row(scanner), is_alike = FALSE;
    for (size_t i = 0; i < width; i++)
        samples[i].first = look_of(scanner->fields[i].text);
    sample_rows(file, scanner, at, samples, width);
    names_years &= !(scan_row(file, scanner, &at) && has_years_in_a_row(scanner));
    for (const Sample *sample = samples; sample < samples + width; sample++) {
        if (sample->first == LOOKS_EMPTY || 2 * sample->looks[LOOKS_TEXT] > sample->values)
            continue;
        if (sample->values > 0 && (sample->first == LOOKS_TEXT || sample->looks[sample->first] == 0))
            return FALSE;
        is_alike |= sample->first != LOOKS_TEXT;
    }
    return is_alike && !names_years;
}

/* Units are words above columns that have none, beside nothing or a dash above those that do. */
const char *csv_find_units(const TextFile *file, CsvScanner *scanner, const Files *files)
{
    const char *at = file->start;
    if (!scan_row(file, scanner, &at) || scanner->count < 2)
        return NULL;
    const char *row = scanner->record.text;
    const size_t width = scanner->count;
    g_autofree Sample *samples = g_new0(Sample, width);
    g_autofree CsvField *fields = g_memdup2(scanner->fields, width * sizeof *fields);
    for (size_t i = 0; i < width; i++) {
        const Slice text = fields[i].text;
        if (!slice_says(text, files->null_marker) && !slice_is_listed(text, files->null_values) &&
            (samples[i].first = look_of(text)) > LOOKS_TEXT)
            return NULL;
    }
    sample_rows(file, scanner, at, samples, width);
    gboolean has_unit = FALSE;
    for (size_t i = 0; i < width; i++) {
        const gboolean is_above_figures = samples[i].values >= 2 && samples[i].looks[LOOKS_TEXT] == 0;
        if (samples[i].first == LOOKS_TEXT && !is_above_figures && matches(fields[i].text, "\\w"))
            return NULL;
        has_unit |= samples[i].first == LOOKS_TEXT && is_above_figures;
    }
    return has_unit ? row : NULL;
}

/* Where any row ends at its last field, one with a separator more may have been shifted. */
size_t csv_count_trailing(const TextFile *file, CsvScanner *scanner, size_t width)
{
    const char *at = file->start;
    size_t trailing = 0;
    for (int rows = 0; rows < ROWS_MEASURED && scan_row(file, scanner, &at); rows++) {
        if (scanner->count == width)
            return 0;
        if (!trailing && csv_count_used(scanner, width) == width)
            trailing = scanner->count - width;
    }
    return trailing;
}
