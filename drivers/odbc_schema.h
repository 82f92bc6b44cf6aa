/* What a source says about its own tables. */
#ifndef DRIVERS_ODBC_SCHEMA_H
#define DRIVERS_ODBC_SCHEMA_H

#include "drivers/odbc.h"

typedef struct {
    const char *catalog, *schema, *name; /* the first two may be NULL */
    const char *in_sql;
    GPtrArray *headings;
    GPtrArray *primary_key; /* of names */
} SourceTable;

typedef struct {
    const SourceTable *target;
    GPtrArray *columns, *target_columns; /* of names, in pairs */
} ForeignKey;

/* `name` may be `schema.table`, in any letter case. NULL on an error. */
const SourceTable *source_table_find(Odbc *odbc, Pool *pool, const char *name, GError **error);
gboolean source_table_equal(const SourceTable *one, const SourceTable *other);
/* In the order of the table's columns; none on an error. A key whose target cannot be read is left out, with a message
 * in `faults`. */
GPtrArray *source_foreign_keys(Odbc *odbc, Pool *pool, const SourceTable *table, GPtrArray *faults, GError **error);

#endif
