/* Rows in the two formats of COPY. The binary one spares the server their parsing, and needs the table's exact types.
 */
#ifndef WAREHOUSE_POSTGRES_COPY_H
#define WAREHOUSE_POSTGRES_COPY_H

#include "core/batch.h"
#include "core/table.h"

void copy_append_text(GString *out, const Batch *batch);

void copy_begin_binary(GString *out);
/* Each value is as the typer gives it for that column. */
void copy_append_binary(GString *out, const Batch *batch, const GPtrArray *columns);

#endif
