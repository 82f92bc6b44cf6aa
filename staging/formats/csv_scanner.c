#include "staging/formats/csv_scanner.h"

#include "core/type.h"

#include <string.h>

/* A spreadsheet may pad a row with empty fields up to its last column. */
enum { MOST_FIELDS = 16384, FIRST_CAPACITY = 64 };

static void free_scanner(CsvScanner *scanner)
{
    g_free(scanner->fields);
    g_free(scanner);
}

CsvScanner *csv_scanner_new(Pool *pool, char quote)
{
    CsvScanner *scanner = pool_own(pool, g_new0(CsvScanner, 1), (GDestroyNotify)free_scanner);
    scanner->quote = quote;
    scanner->capacity = FIRST_CAPACITY;
    scanner->fields = g_new(CsvField, scanner->capacity);
    csv_set_delimiter(scanner, ',');
    return scanner;
}

void csv_set_delimiter(CsvScanner *scanner, char delimiter)
{
    scanner->stops[(guchar)scanner->delimiter] = FALSE;
    scanner->delimiter = delimiter;
    scanner->stops[(guchar)delimiter] = scanner->stops['\n'] = scanner->stops['\r'] = scanner->stops['\0'] = TRUE;
}

static const char *skip_spaces(const CsvScanner *scanner, const char *at)
{
    while (*at == ' ' && scanner->delimiter != ' ')
        at++;
    return at;
}

static const char *find_stop(const CsvScanner *scanner, const char *at)
{
    while (!scanner->stops[(guchar)*at])
        at++;
    return at;
}

/* Gives the place after the field, or NULL if its quote does not close. */
static const char *scan_quoted(CsvScanner *scanner, const char *inside, const char *end, CsvField *field)
{
    size_t doubled = 0;
    const char *close = inside;
    while ((close = memchr(close, scanner->quote, (size_t)(end - close))) && close[1] == scanner->quote) {
        close += 2;
        doubled++;
    }
    *field = (CsvField){{inside, (size_t)((close ? close : end) - inside)}, TRUE, doubled > 0};
    scanner->has_quotes = TRUE;
    if (!close)
        return NULL;
    const char *after = skip_spaces(scanner, close + 1), *stop = find_stop(scanner, after);
    scanner->stray_quote |= stop != after;
    return stop;
}

static gboolean is_too_long(const CsvScanner *scanner, const CsvField *field)
{
    size_t length = field->text.length;
    if (length <= MAX_FIELD_BYTES || !field->has_doubled_quote)
        return length > MAX_FIELD_BYTES;
    for (size_t i = 0; i < field->text.length; i++) {
        if (field->text.text[i] == scanner->quote) {
            length--;
            i++;
        }
    }
    return length > MAX_FIELD_BYTES;
}

Scan csv_scan(CsvScanner *scanner, const char *start, const char *end, gboolean is_last)
{
    const char *at = start;
    scanner->count = 0;
    scanner->has_quotes = scanner->stray_quote = FALSE;
    if (start == end)
        return is_last ? SCAN_END : SCAN_MORE;
    for (;; at++) {
        if (scanner->count == MOST_FIELDS)
            return SCAN_WIDE_RECORD;
        if (scanner->count == scanner->capacity) {
            scanner->capacity += FIRST_CAPACITY;
            scanner->fields = g_realloc_n(scanner->fields, scanner->capacity, sizeof(CsvField));
        }
        CsvField *field = &scanner->fields[scanner->count++];
        const char *first = scanner->field_at = at, *opening = skip_spaces(scanner, at);
        if (*opening == scanner->quote && scanner->quote) {
            at = scan_quoted(scanner, opening + 1, end, field);
        } else {
            at = find_stop(scanner, opening);
            *field = (CsvField){.text = {first, (size_t)(at - first)}};
        }
        if (is_too_long(scanner, field) || (at && at - first > 3 * MAX_FIELD_BYTES))
            return SCAN_LONG_FIELD;
        if (!at)
            return is_last ? SCAN_OPEN_QUOTE : SCAN_MORE;
        if (*at != scanner->delimiter)
            break;
    }
    if (!is_last && (at == end || (*at == '\r' && at + 1 == end)))
        return SCAN_MORE;
    scanner->record = (Slice){start, (size_t)(at - start)};
    scanner->next = at + (at < end) + (*at == '\r' && at[1] == '\n');
    return SCAN_RECORD;
}

gboolean csv_record_is_empty(const CsvScanner *scanner)
{
    for (size_t i = 0; i < scanner->count; i++)
        if (scanner->fields[i].is_quoted || slice_trim(scanner->fields[i].text).length > 0)
            return FALSE;
    return TRUE;
}

Slice csv_field_value(const CsvScanner *scanner, const CsvField *field, char **space)
{
    if (!field->has_doubled_quote)
        return field->text;
    const char *start = *space;
    for (const char *at = field->text.text; at < field->text.text + field->text.length;
         at += 1 + (*at == scanner->quote))
        *(*space)++ = *at;
    return (Slice){start, (size_t)(*space - start)};
}
