/* A reader for each format of file. */
#ifndef STAGING_FORMATS_FORMATS_H
#define STAGING_FORMATS_FORMATS_H

#include "config/job.h"
#include "core/error.h"
#include "core/reader.h"
#include "staging/formats/csv_scanner.h"
#include "staging/formats/text_file.h"
#include "staging/formats/xml_parser.h"

typedef struct {
    Content *content;
    const Files *files;
    const GPtrArray *sought; /* names of the columns that the step is known to read */
    const GPtrArray *needed; /* those of them that may not be absent; may be NULL */
    gboolean takes_others;   /* whether it wants the rest too */
    gboolean leaves_out;     /* some of the file, which no message may then cite */
    gboolean stores_others;  /* they become columns of its table */
    gboolean tells_absence;  /* a member that a row lacks is not the same as null */
    gboolean is_delivery;    /* a file without rows changes nothing */
    gboolean has_cells;      /* the content is as cells.h describes */
} FileRequest;

/* Reads a file of any format, with its null-values as NULL. */
Reader *file_open(const FileRequest *request, FileFormat format, GError **error);

Reader *csv_open(const FileRequest *request, GError **error);
/* It has a heading for each sought name, found or not. */
Reader *json_open(const FileRequest *request, GError **error);
Reader *xml_open(const FileRequest *request, GError **error);
Reader *parquet_open(const FileRequest *request, GError **error);
Reader *xlsx_open(const FileRequest *request, GError **error);
Reader *fixed_open(const FileRequest *request, GError **error);

/* The names of a workbook's visible sheets. */
GPtrArray *xlsx_sheets(Content *content, Pool *pool, GError **error);
/* Starts the parser on an XML file, in its encoding. */
gboolean xml_start_file(XmlParser *parser, Pool *pool, const FileRequest *request, GError **error);
/* The path of the elements that are most likely its rows. */
const char *xml_find_root(const FileRequest *request, Pool *pool, GError **error);

/* Reads `cells` in the place of the request's content, and takes over the pool that they live in. `surplus` is the
 * fault of a row with more cells than columns; NULL allows them. */
Reader *csv_open_cells(const FileRequest *request, Pool *pool, Content *cells, const char *surplus, GError **error);

/* Finds a CSV file's separator and header row: sets the scanner's delimiter, moves the file's window to the header,
 * and advances `line` to match. `has_names` says whether that row has any of the sought names. */
gboolean csv_find_header(const FileRequest *request, TextFile *file, CsvScanner *scanner, gint64 *line,
                         gboolean *has_names, GError **error);
/* Whether the first row in the window looks like those below it. */
gboolean csv_starts_with_data(const TextFile *file, CsvScanner *scanner);
/* Where that row starts, if it looks like the units of those below it; else NULL. */
const char *csv_find_units(const TextFile *file, CsvScanner *scanner, const Files *files);
/* How many separators end each row of the window, after its `width` fields. */
size_t csv_count_trailing(const TextFile *file, CsvScanner *scanner, size_t width);

/* ---- csv_totals.c */

/* Whether any of a row's fields has a word such as Total. */
gboolean csv_may_say_total(const Slice *fields, guint count);
/* Whether such a row, at `line`, holds the sum of a column. `rows` is the file, opened anew. */
gboolean csv_is_total(const Slice *fields, gint64 line, Reader *rows, GError **error);

#endif
