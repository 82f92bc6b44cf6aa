#include "tests/support/warehouse_kind.h"

#include "tests/support/case.h"

WarehouseKind warehouse_kind(void)
{
    const char *named = g_getenv("STARLOAD_WAREHOUSE");
    return !named                             ? ON_SQLITE
           : g_str_equal(named, "duckdb")     ? ON_DUCKDB
           : g_str_has_prefix(named, "trino") ? ON_TRINO
                                              : ON_POSTGRES;
}

bool is_on_server(void)
{
    return warehouse_kind() >= ON_POSTGRES;
}

const char *file_url(const char *name)
{
    return text("%s:%s", warehouse_kind() == ON_DUCKDB ? "duckdb" : "sqlite", name);
}

const char *main_schema(void)
{
    return is_on_server() ? case_id() : "main";
}

const char *staging_schema(void)
{
    return is_on_server() ? text("%s_staging", case_id()) : "staging";
}

void skip_unless_sqlite(void)
{
    if (warehouse_kind() != ON_SQLITE)
        case_skip("it is about SQLite as the warehouse");
}

void skip_unless_duckdb(void)
{
    if (warehouse_kind() != ON_DUCKDB)
        case_skip("it needs DuckDB as the warehouse: make test-duckdb");
}

void skip_on_duckdb(const char *reason)
{
    if (warehouse_kind() == ON_DUCKDB)
        case_skip(reason);
}

void skip_on_trino(void)
{
    if (warehouse_kind() == ON_TRINO)
        case_skip("Trino has no such thing");
}
