/* Making, changing and dropping the tables of the catalog. */
#ifndef WAREHOUSE_WRITES_SCHEMA_H
#define WAREHOUSE_WRITES_SCHEMA_H

#include "warehouse/state/catalog.h"

/* ---- schema.c */

/* Makes the foreign keys, logs what the commit has touched, trims the past of those tables, and writes the definitions
 * that have changed. Every commit ends with it. */
void catalog_save(const Sql *sql, Catalog *catalog);
/* Writes one of them, as no change that could be undone. */
void catalog_save_definition(const Sql *sql, const Catalog *catalog, Table *table);
/* Creates the table, or takes the user's own if `wanted` is adopted. NULL on an error. */
Table *catalog_create(const Sql *sql, Catalog *catalog, const Table *wanted);
/* SqlRows of the name and own type of each column of an adopted table that text cannot just be assigned to. */
const GPtrArray *catalog_foreign_types(const Sql *sql, const Table *table);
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

/* Makes a column that the table's first rows have come without count as added after them. */
void catalog_note_addition(const Sql *sql, const Catalog *catalog, const Table *table, Column *column);

/* What --migrate can do for these tables and columns. */
gboolean edit_adds_versions(const Table *stored, const Table *wanted);
gboolean edit_adds_keys(Pool *pool, const Table *stored, const Table *wanted);
gboolean edit_converts(const Sql *sql, const Column *was, const Column *now);

/* ---- renames.c. Each renames it in the past too, and must come before the commit's other writes. */

void catalog_rename_table(const Sql *sql, const Catalog *catalog, Table *table, const char *name);
void catalog_rename_column(const Sql *sql, const Catalog *catalog, Table *table, const Column *column,
                           const char *name);

/* ---- conversion.c */

/* Gives a table, its side tables and the event logs that hold its keys the kind and columns of `shape`, and ends their
 * past. That is a copy in which all values have their positions. `defaults` has, by a further key's Column there, its
 * value in the stored spelling. Other new columns are NULL. */
void catalog_convert(const Sql *sql, const Catalog *catalog, Table *table, const Table *shape, GHashTable *defaults);

/* ---- transfer.c */

/* A warehouse that is read. */
typedef struct {
    const Sql *sql;
    const Catalog *catalog;
} Original;

/* Creates the Tables, which must include those that they look up. */
void catalog_create_copies(const Sql *sql, Catalog *catalog, const Original *original, const GPtrArray *tables);
/* Then fills one, and its state. It counts the table's own rows. */
gint64 catalog_fill_copy(const Sql *sql, const Catalog *catalog, const Original *original, const Table *table);

/* ---- migration.c */

/* For a writer: the catalog, once the state tables have been created or brought to the present format. */
Catalog *catalog_open(const Sql *sql);
/* Drops them again, in a commit of its own, unless the warehouse has a table or a run but the present one. */
gboolean catalog_take_back(const Sql *sql, gint64 run);

#endif
