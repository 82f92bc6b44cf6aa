/* Splits one CSV record into fields, without changing or copying the text. */
#ifndef STAGING_FORMATS_CSV_SCANNER_H
#define STAGING_FORMATS_CSV_SCANNER_H

#include "config/job.h"

typedef struct {
    Slice text; /* without its quotes, but with inner ones still doubled, and with its escapes */
    gboolean is_quoted, has_escapes;
} CsvField;

typedef enum {
    SCAN_RECORD,
    SCAN_END,
    SCAN_MORE,       /* the record goes on past the text at hand */
    SCAN_OPEN_QUOTE, /* the file ends inside quotes */
    SCAN_LONG_FIELD,
    SCAN_LONG_RECORD,
    SCAN_WIDE_RECORD,
} Scan;

typedef struct {
    char delimiter; /* its first byte */
    Slice delimiter_rest;
    char quote, escape; /* NUL for none */
    gboolean is_plain;  /* any byte that stops the search ends a field */
    gboolean stops[G_MAXUINT8 + 1];

    /* Of the last scan. */
    CsvField *fields;
    size_t count, capacity;
    Slice record;         /* without its line end */
    const char *next;     /* where the next record starts */
    const char *field_at; /* where the last field began */
    gboolean has_quotes;  /* or escapes: only then can it span lines */
    gboolean stray_quote; /* text follows a closing quote */
} CsvScanner;

CsvScanner *csv_scanner_new(Pool *pool, const Files *files);
/* For files that name none. */
void csv_set_delimiter(CsvScanner *scanner, char delimiter);
/* *end must be NUL, and no byte before it. `is_last` says that the file ends there. */
Scan csv_scan(CsvScanner *scanner, const char *start, const char *end, gboolean is_last);
/* Whether the record has no content: nothing but separators and blanks. */
gboolean csv_record_is_empty(const CsvScanner *scanner);
/* The number of fields, without the blank ones at the end that come after the first `least`. */
size_t csv_count_used(const CsvScanner *scanner, size_t least);
/* The field's value. If it has to be rewritten, that is appended to `space`, which must have room. */
Slice csv_field_value(const CsvScanner *scanner, const CsvField *field, char **space);

#endif
