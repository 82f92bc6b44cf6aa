#include "tests/support/by_hand.h"

#include "tests/support/duckdb.h"
#include "tests/support/harness.h"

#include <libpq-fe.h>
#include <sqlite3.h>

static void in_sqlite(const char *script)
{
    sqlite3 *warehouse = NULL;
    expect_that(sqlite3_open(case_path("warehouse.db"), &warehouse) == SQLITE_OK);
    const int result = sqlite3_exec(warehouse, text("PRAGMA synchronous = OFF; %s", script), NULL, NULL, NULL);
    const char *message = text("%s", sqlite3_errmsg(warehouse));
    sqlite3_close(warehouse);
    if (result != SQLITE_OK)
        case_fail("in the warehouse: %s", message);
}

static void in_postgres(const char *url, const char *script)
{
    PGconn *session = case_own(PQconnectdb(url), (GDestroyNotify)PQfinish);
    const PGresult *result =
        case_own(PQexec(session, text("SET search_path = %s; %s", case_id(), script)), (GDestroyNotify)PQclear);
    if (PQresultStatus(result) != PGRES_COMMAND_OK)
        case_fail("in the warehouse: %s", PQerrorMessage(session));
}

static void in_duckdb(const char *script)
{
    DuckSession *session = duckdb_hold("warehouse.db", true);
    duckdb_run(session, script);
    duck_close(session);
}

void by_hand(const char *script)
{
    skip_on_trino();
    if (warehouse_kind() == ON_POSTGRES)
        in_postgres(g_getenv("STARLOAD_WAREHOUSE"), script);
    else
        (warehouse_kind() == ON_DUCKDB ? in_duckdb : in_sqlite)(script);
}

void drop_case_schemas(void)
{
    if (warehouse_kind() == ON_POSTGRES)
        by_hand(text("SET client_min_messages = error; DROP SCHEMA %s, %s_staging CASCADE", case_id(), case_id()));
}
