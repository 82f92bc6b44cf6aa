/* Rows on standard output: aligned for people, or as JSON or CSV. */
#ifndef ETL_OUTPUT_SHEET_H
#define ETL_OUTPUT_SHEET_H

#include "core/json.h"
#include "core/reader.h"
#include "etl/output/grid.h"

typedef enum { FORM_TABLE, FORM_JSON, FORM_CSV } Form;

typedef struct Sheet Sheet;

/* `names` are the columns' names. Nothing is complete until sheet_end(). */
Sheet *sheet_new(Pool *pool, Form form, const GPtrArray *names);
void sheet_fit(Sheet *sheet, Fit fit);
void sheet_add(Sheet *sheet, const Slice *row);
/* The same from strings, which may be NULL. `colours`, if not NULL, has one for each. */
void sheet_add_strings(Sheet *sheet, const char *const *row, const Colour *colours);
void sheet_end(Sheet *sheet);

/* Prints all of a reader's rows. */
gboolean sheet_print(Pool *pool, Form form, Fit fit, Reader *reader, GError **error);
/* Prints a whole JSON document, and a line end. */
void print_json(yajl_gen writer);

#endif
