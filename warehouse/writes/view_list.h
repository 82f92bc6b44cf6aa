/* The list of the views that starload keeps. */
#ifndef WAREHOUSE_WRITES_VIEW_LIST_H
#define WAREHOUSE_WRITES_VIEW_LIST_H

#include "warehouse/state/catalog.h"

/* The Views of all jobs. */
GPtrArray *views_list(const Sql *sql, const Catalog *catalog);
/* NULL if starload keeps none of this name. */
const View *views_find(const Sql *sql, const Catalog *catalog, const char *name);
/* The same among these. */
const View *view_named(const GPtrArray *views, const char *name);
/* Those that read the table or view, directly or through each other. Each comes after the ones that it reads. */
GPtrArray *views_above(const Sql *sql, const Catalog *catalog, const char *name);
/* FALSE for a listed view that has followed a renaming since it was noted, or has been edited by hand. */
gboolean view_is_as_written(const Sql *sql, const View *view);

/* These change only the list. A query with a secret in it is kept as a hash. */
void views_note(const Sql *sql, const Catalog *catalog, const View *view);
void views_forget(const Sql *sql, const Catalog *catalog, const View *view);

#endif
