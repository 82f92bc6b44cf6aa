/* The kind of warehouse that STARLOAD_WAREHOUSE names. The two that are files are warehouse.db in the case's folder. */
#ifndef TESTS_SUPPORT_WAREHOUSE_KIND_H
#define TESTS_SUPPORT_WAREHOUSE_KIND_H

#include <stdbool.h>

typedef enum { ON_SQLITE, ON_DUCKDB, ON_POSTGRES, ON_TRINO } WarehouseKind;

WarehouseKind warehouse_kind(void);
bool is_on_server(void);
/* The URL of a file of that kind. */
const char *file_url(const char *name);
/* The names of the case's two schemas. */
const char *main_schema(void);
const char *staging_schema(void);

/* For the few behaviours that differ between warehouses. */
void skip_unless_sqlite(void);
void skip_unless_duckdb(void);
void skip_on_duckdb(const char *reason);
void skip_on_trino(void);

#endif
