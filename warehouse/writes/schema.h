/* Making, changing and dropping the tables of the catalog. */
#ifndef WAREHOUSE_WRITES_SCHEMA_H
#define WAREHOUSE_WRITES_SCHEMA_H

#include "warehouse/state/catalog.h"

/* ---- schema.c */

/* Logs what the commit has touched, trims the past of those tables, and writes the definitions that have changed.
 * Every commit ends with it. */
void catalog_save(const Sql *sql, Catalog *catalog);
/* Creates the table, or takes the user's own if `wanted` is adopted. NULL on an error. */
Table *catalog_create(const Sql *sql, Catalog *catalog, const Table *wanted);
/* Drops the table, unless it is adopted, and all state that belongs to it. */
void catalog_drop(const Sql *sql, Catalog *catalog, const char *name);

/* ---- Job edits (edits.c). A Table is NULL on an error. */

/* Creates the table, or brings it into line with `wanted`, or says why it cannot. */
Table *catalog_declare(const Sql *sql, Catalog *catalog, const Table *wanted);
/* For a table that is about to be filled anew: empties it, and gives it just the columns of `wanted`. It counts
 * the rows that were there. */
gint64 catalog_reshape(const Sql *sql, const Catalog *catalog, Table *stored, const Table *wanted);
/* For a table that is only looked up: creates it if need be, and otherwise checks no more than its keys. */
Table *catalog_require(const Sql *sql, Catalog *catalog, const Table *wanted);

/* To be called when rows come without one of the table's columns. */
void catalog_note_absence(const Sql *sql, const Catalog *catalog, const Table *table, Column *column);

/* ---- migration.c */

/* For a writer: the catalog, once the state tables have been created or brought to the present format. */
Catalog *catalog_open(const Sql *sql);

#endif
