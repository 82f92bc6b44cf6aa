/* Reading SQLite through its driver, which as a rule uses this process's own library. */
#include "core/sql_text.h"
#include "drivers/odbc_session.h"

#include <sqlite3.h>
#include <string.h>

/* Whether the driver gives the value as it is. It spares most values the slower tests in SQL. */
static void is_plain(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    const int type = sqlite3_value_type(*values);
    const char *text = type == SQLITE_TEXT ? (const char *)sqlite3_value_text(*values) : NULL;
    sqlite3_result_int(context, text ? strlen(text) == (size_t)sqlite3_value_bytes(*values)
                                     : type == SQLITE_INTEGER || type == SQLITE_NULL);
}

static int add_function(sqlite3 *db, G_GNUC_UNUSED char **message, G_GNUC_UNUSED const sqlite3_api_routines *api)
{
    return sqlite3_create_function(db, "starload_is_plain", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, is_plain, NULL,
                                   NULL);
}

/* No connection is used by two threads at once, so none needs a lock. */
void odbc_sqlite_prepare_process(void)
{
    sqlite3_config(SQLITE_CONFIG_MULTITHREAD);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sqlite3_auto_extension((void (*)(void))add_function);
}

/* The driver gives 15 digits of a float, which is all of one with four decimals, and ends a text at a NUL. Such a text
 * gets a byte that is no UTF-8, and so is a bad row as from any source. OFFSET has each computed value worked out only
 * once, at the price of copying them all. */
const char *odbc_sqlite_query(const Odbc *odbc)
{
    static const char exact[] =
        "CASE typeof(#) WHEN 'text' THEN iif(instr(#, char(0)), printf('%s', #) || CAST(x'ff' AS TEXT), #)"
        " WHEN 'real' THEN iif(abs(#) < 1e11 AND round(# * 1e4) / 1e4 = #, #, CAST(x'fe' AS TEXT) || printf('%!.20e', "
        "#))"
        " WHEN 'blob' THEN lower(hex(#)) ELSE # END";
    Pool *pool = odbc->pool;
    const char *guarded = odbc->tells_plain ? pool_printf(pool, "iif(starload_is_plain(#), #, %s)", exact) : exact;
    GPtrArray *names = pool_array(pool), *values = pool_array(pool);
    gboolean has_computed = FALSE;
    FOR_EACH (const OdbcColumn, column, odbc->columns) {
        const char *name = pool_printf(pool, "c%u", names->len);
        has_computed |= column->is_computed;
        array_add(names, name);
        array_add(values, text_replace(pool, guarded, "#", name));
    }
    return pool_printf(pool, "WITH starload_rows (%s) AS (SELECT * FROM (\n%s\n)%s)\nSELECT %s FROM starload_rows",
                       text_join(pool, names, ", "), sql_bare(pool, odbc->sql),
                       has_computed ? " LIMIT -1 OFFSET 0" : "", text_join(pool, values, ",\n"));
}
