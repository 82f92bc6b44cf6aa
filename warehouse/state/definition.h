/* A table's definition and progress as the JSON text that is stored. Private to warehouse/. */
#ifndef WAREHOUSE_STATE_DEFINITION_H
#define WAREHOUSE_STATE_DEFINITION_H

#include "core/table.h"

const char *definition_write(Pool *pool, const Table *table);
/* NULL if the text is damaged. */
Table *definition_read(Pool *pool, gint64 id, const char *name, const char *text);

#endif
