/* The views that starload keeps: those of <view> steps, and dimensions' current views. They have no past. */
#ifndef WAREHOUSE_WRITES_VIEWS_H
#define WAREHOUSE_WRITES_VIEWS_H

#include "warehouse/writes/view_list.h"

/* Why it cannot be read, or NULL. */
const char *view_obstacle(const Sql *sql, const char *name);
/* The query of a dimension's current view. */
const char *view_of_last_versions(const Sql *sql, const Table *dimension);

/* Creates it, or brings it into line, keeping its grants. One that is right already is left alone. */
void view_keep(const Sql *sql, const Catalog *catalog, const View *view);
/* The same for a dimension's current view. One of another name is dropped; `name` may be NULL. */
void view_keep_current(const Sql *sql, const Catalog *catalog, const Table *dimension, const char *name);
void view_drop(const Sql *sql, const Catalog *catalog, const char *name);

/* To be called before and after a table's columns change their types, or go. */
typedef struct Lift Lift;
const Lift *views_lift(const Sql *sql, const Catalog *catalog, Table *table);
void views_put_back(const Lift *lift);

#endif
