/* The parts of an Excel workbook. The rest of the program uses formats.h. */
#ifndef STAGING_FORMATS_WORKBOOK_H
#define STAGING_FORMATS_WORKBOOK_H

#include "config/job.h"
#include "core/reader.h"
#include "staging/formats/xml_parser.h"

/* What a cell's format shows of its number, as flags. */
typedef enum { SHOWS_NUMBER = 0, SHOWS_DATE = 1, SHOWS_TIME = 2, SHOWS_ELAPSED = 4 } Showing;

/* LibreOffice counts as Excel does from March 1900 on, but has no leap day before that. */
typedef enum { EPOCH_1900, EPOCH_1900_EVEN, EPOCH_1904 } Epoch;

typedef struct {
    const char *name, *part;
    gboolean is_hidden;
} Worksheet;

typedef struct SharedStrings SharedStrings;

typedef struct {
    const char *shown;
    Span span;
    GPtrArray *sheets;
    GByteArray *showings; /* by style */
    Epoch epoch;
    gboolean is_uncalculated; /* its writer asks for every formula to be worked out */
    const char *strings_part; /* may be NULL */
    SharedStrings *strings;   /* set by strings_read() */
} Workbook;

/* ---- workbook.c */

/* It lives as long as the pool. */
Workbook *workbook_open(Pool *pool, Content *content, GError **error);
/* Starts the parser on a part. */
gboolean workbook_start_part(const Workbook *book, Pool *pool, const char *part, XmlParser *parser, GError **error);

/* ---- workbook_strings.c */

/* The text of a shared or an inline string, without the readings that Japanese text carries. */
typedef struct {
    GString *text;
    gboolean is_in_text, is_in_reading;
} RichText;

void rich_text_open(RichText *rich, const char *name);
void rich_text_add(RichText *rich, XmlParser *parser, Slice text);
void rich_text_close(RichText *rich, const char *name);

gboolean strings_read(Workbook *book, Pool *pool, GError **error);
guint strings_count(const SharedStrings *strings);
/* The text lasts until the next call. */
gboolean strings_find(SharedStrings *strings, guint index, Slice *text, GError **error);

/* ---- workbook_values.c */

enum { CELL_TEXT_SIZE = 64, LAST_COLUMN = 16384 };

Showing showing_of_built_in(gint64 format);
Showing showing_of_code(Slice code);
/* A stored number as text, which may be in `space`. */
Slice cell_number(Slice stored, Showing showing, Epoch epoch, char space[CELL_TEXT_SIZE], FieldMark *mark);
/* Whether a formula in that column, counted from 1, sums up other cells of it. */
gboolean formula_is_total(const char *formula, gint64 column);
/* The column that a place such as AB12 starts with. */
gint64 column_in(Slice place);
/* Replaces each _x000D_ with its character. */
void cell_unescape(GString *text);

/* ---- workbook_sheet.c */

/* The sheet as cells.h describes. */
Content *worksheet_content(Pool *pool, const Workbook *book, const Worksheet *sheet, const Files *files);

#endif
