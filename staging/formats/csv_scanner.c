#include "staging/formats/csv_scanner.h"

#include <string.h>

/* A spreadsheet may pad a row with empty fields up to its last column. */
enum { MOST_FIELDS = 16384, FIRST_CAPACITY = 64 };

static void free_scanner(CsvScanner *scanner)
{
    g_free(scanner->fields);
    g_free(scanner);
}

CsvScanner *csv_scanner_new(Pool *pool, const Files *files)
{
    CsvScanner *scanner = pool_own(pool, g_new0(CsvScanner, 1), (GDestroyNotify)free_scanner);
    scanner->quote = files->quote;
    scanner->escape = files->escape;
    scanner->stops[(guchar)files->escape] = TRUE;
    scanner->delimiter_rest = slice_of(files->delimiter ? files->delimiter + 1 : "");
    scanner->is_plain = !files->escape && scanner->delimiter_rest.length == 0;
    scanner->capacity = FIRST_CAPACITY;
    scanner->fields = g_new(CsvField, scanner->capacity);
    csv_set_delimiter(scanner, *(files->delimiter ? files->delimiter : ","));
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

/* An escaped CR takes its LF with it. */
static const char *past_escape(const char *at)
{
    return at + (!at[1] ? 1 : at[1] == '\r' && at[2] == '\n' ? 3 : 2);
}

/* Goes on from a stop that may be an escape, or only the first byte of the delimiter. */
static const char *find_true_stop(CsvScanner *scanner, const char *at, CsvField *field)
{
    const Slice rest = scanner->delimiter_rest;
    for (;; at = find_stop(scanner, at)) {
        if (*at && *at == scanner->escape) {
            scanner->has_quotes = field->has_escapes = TRUE;
            at = past_escape(at);
        } else if (*at == scanner->delimiter && strncmp(at + 1, rest.text, rest.length) != 0) {
            at++;
        } else {
            return at;
        }
    }
}

static const char *find_closing_quote(const CsvScanner *scanner, const char *at, const char *end, CsvField *field)
{
    const char marks[] = {scanner->quote, scanner->escape, '\0'};
    while ((at = scanner->escape ? strpbrk(at, marks) : memchr(at, scanner->quote, (size_t)(end - at))) &&
           (*at != scanner->quote || at[1] == scanner->quote)) {
        field->has_escapes = TRUE;
        at += at[1] ? 2 : 1;
    }
    return at;
}

/* Gives the place after the field, or NULL if its quote does not close. */
static const char *scan_quoted(CsvScanner *scanner, const char *inside, const char *end, CsvField *field)
{
    *field = (CsvField){.is_quoted = TRUE};
    const char *close = find_closing_quote(scanner, inside, end, field);
    field->text = (Slice){inside, (size_t)((close ? close : end) - inside)};
    scanner->has_quotes = TRUE;
    if (!close)
        return NULL;
    const char *after = skip_spaces(scanner, close + 1), *stop = find_stop(scanner, after);
    if (!scanner->is_plain)
        stop = find_true_stop(scanner, stop, &(CsvField){0});
    scanner->stray_quote |= stop != after;
    return stop;
}

static gboolean is_escape(const CsvScanner *scanner, const CsvField *field, const char *at)
{
    return (*at == scanner->escape || (*at == scanner->quote && field->is_quoted)) &&
           at + 1 < field->text.text + field->text.length;
}

static gboolean is_too_long(const CsvScanner *scanner, const CsvField *field)
{
    size_t length = 0;
    for (const char *at = field->text.text; at < field->text.text + field->text.length; length++)
        at += 1 + is_escape(scanner, field, at);
    return length > MAX_FIELD_BYTES;
}

Scan csv_scan(CsvScanner *scanner, const char *start, const char *end, gboolean is_last)
{
    const char *at = start;
    scanner->count = 0;
    scanner->has_quotes = scanner->stray_quote = FALSE;
    if (start == end)
        return is_last ? SCAN_END : SCAN_MORE;
    for (;; at += 1 + scanner->delimiter_rest.length) {
        if (scanner->count == scanner->capacity) {
            if (scanner->count == MOST_FIELDS)
                return SCAN_WIDE_RECORD;
            scanner->capacity += FIRST_CAPACITY;
            scanner->fields = g_realloc_n(scanner->fields, scanner->capacity, sizeof(CsvField));
        }
        CsvField *field = &scanner->fields[scanner->count++];
        const char *first = scanner->field_at = at, *opening = skip_spaces(scanner, at);
        if (*opening == scanner->quote && scanner->quote) {
            at = scan_quoted(scanner, opening + 1, end, field);
        } else {
            *field = (CsvField){.text.text = first};
            at = find_stop(scanner, opening);
            at = scanner->is_plain ? at : find_true_stop(scanner, at, field);
            field->text.length = (size_t)(at - first);
        }
        if ((at ? at : end) - start > MAX_FIELD_BYTES) {
            if (field->text.length > MAX_FIELD_BYTES && is_too_long(scanner, field))
                return SCAN_LONG_FIELD;
            if ((at ? at : end) - start > MAX_ROW_BYTES)
                return SCAN_LONG_RECORD;
        }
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

size_t csv_count_used(const CsvScanner *scanner, size_t least)
{
    size_t used = scanner->count;
    while (used > least && slice_trim(scanner->fields[used - 1].text).length == 0)
        used--;
    return used;
}

Slice csv_field_value(const CsvScanner *scanner, const CsvField *field, char **space)
{
    if (!field->has_escapes)
        return field->text;
    const char *start = *space;
    for (const char *at = field->text.text; at < field->text.text + field->text.length; at++) {
        at += is_escape(scanner, field, at);
        *(*space)++ = *at;
    }
    return (Slice){start, (size_t)(*space - start)};
}
