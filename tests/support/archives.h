/* Source files that are archives or workbooks. */
#ifndef TESTS_SUPPORT_ARCHIVES_H
#define TESTS_SUPPORT_ARCHIVES_H

#include "tests/support/bytes.h"

typedef struct {
    const char *name, *content; /* without a content, that of the case's file of this name */
    gint64 written;             /* in seconds since 1970; 0 for the time of that file, or for none */
} Packed;

/* The list ends in an item without a name. */
void write_zip_of(const char *name, const Packed *files);
#define write_zip(name, ...) write_zip_of(name, (const Packed[]){__VA_ARGS__, {0}})
#define PACKED(file, text) ((Packed){.name = (file), .content = (text)})

/* Compresses a file under the name that it has, by that name's extension: .gz, .zst, .bz2 or .zip. */
void pack_by_name(const char *name);

/* What is not set is left out. */
typedef struct {
    const char *name, *state, *rows;
} SheetXml;

typedef struct {
    const SheetXml *sheets; /* ends in one without a name */
    const char *properties, *strings, *formats, *styles;
} WorkbookXml;

void write_workbook(const char *name, WorkbookXml book);
#define SHEETS(...) ((const SheetXml[]){__VA_ARGS__, {0}})

/* A row for each line, with a cell for what is between the separators. A cell that starts with < is its own XML. */
const char *sheet_rows(const char *lines, const char *separator);
/* A workbook with one sheet of such rows, whose separator is a comma. */
void write_sheet(const char *name, const char *lines);

#endif
