/* Sheets and fixed-width files are rewritten, as they are read, to a line of cells for each row. So the CSV reader's
 * rules on headers, footers and totals hold for them, and a line's number is the row's. */
#ifndef STAGING_FORMATS_CELLS_H
#define STAGING_FORMATS_CELLS_H

#include "config/job.h"
#include "core/reader.h"

#define CELL_SEPARATOR '\x1f'

/* The options under which those lines are read. */
Files cells_options(const Files *files);
void cell_write(GString *line, Slice text, FieldMark mark);
/* The cell's text. If it has to be rewritten, that is appended to `space`, which must have room. */
Slice cell_read(Slice written, FieldMark *mark, char **space);
/* Copies up to `size` of the bytes that follow those `given`, and tells how many. */
gssize cells_give(const GString *lines, size_t *given, char *bytes, size_t size);

#endif
