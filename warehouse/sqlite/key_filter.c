/* starload_may_list(query, key): false if the query surely does not give this whole number. A bit is tested in a
 * fraction of the time in which IN searches its tree. The query must be a constant, so that it runs only once. */
#include "core/sql_text.h"
#include "warehouse/sqlite/sqlite.h"

#include <limits.h>

enum { FILTER_BYTES = 1 << 20 };

static inline size_t byte_of(gint64 key)
{
    return (size_t)((guint64)key / CHAR_BIT % FILTER_BYTES);
}

static inline guint8 bit_of(gint64 key)
{
    return (guint8)(1U << (guint64)key % CHAR_BIT);
}

static guint8 *read_filter(sqlite3_context *context, const char *query)
{
    sqlite3 *db = sqlite3_context_db_handle(context);
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autofree guint8 *filter = g_malloc0(FILTER_BYTES);
    int code = sqlite3_prepare_v2(db, query, -1, &statement, NULL);
    if (code == SQLITE_OK && !(sqlite3_stmt_readonly(statement) && sql_starts_with(query, "SELECT"))) {
        sqlite3_result_error(context, "starload_may_list needs a SELECT", -1);
        return NULL;
    }
    while ((code == SQLITE_OK || code == SQLITE_ROW) && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        const gint64 key = sqlite3_column_int64(statement, 0);
        filter[byte_of(key)] |= bit_of(key);
    }
    if (code == SQLITE_DONE)
        return g_steal_pointer(&filter);
    sqlite3_result_error(context, sqlite3_errmsg(db), -1);
    sqlite3_result_error_code(context, code);
    return NULL;
}

static void may_list(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    const guint8 *known = sqlite3_get_auxdata(context, 0);
    guint8 *read = known ? NULL : read_filter(context, (const char *)sqlite3_value_text(arguments[0]));
    const guint8 *filter = known ? known : read;
    const gint64 key = sqlite3_value_int64(arguments[1]);
    if (filter)
        sqlite3_result_int(context, (filter[byte_of(key)] & bit_of(key)) != 0);
    if (read)
        sqlite3_set_auxdata(context, 0, read, g_free);
}

void sqlite_add_key_filter(sqlite3 *db)
{
    sqlite3_create_function(db, "starload_may_list", 2, SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL, may_list, NULL, NULL);
}
