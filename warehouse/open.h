/* Picks the back end for a URL. */
#ifndef WAREHOUSE_OPEN_H
#define WAREHOUSE_OPEN_H

#include "warehouse/sql/warehouse.h"

/* Checks the URL and the options that go with it, without connecting. Fails with ERROR_USAGE. */
gboolean warehouse_check(const WarehouseOptions *options, GError **error);
/* Any access but reading takes the warehouse's lock, or fails with ERROR_LOCKED. The options' strings must outlive
 * the warehouse. */
Warehouse *warehouse_open(const WarehouseOptions *options, GError **error);
/* Without connecting: sets what the URL decides, and the schema unless the one given stands. */
void warehouse_locate(Pool *pool, const char *url, Home *home);
/* The end of the URL, if that is the path of a file; or else NULL. */
const char *warehouse_file_of(const char *url);

#endif
