/* starload_lists(query, key): whether the query gives this whole number, or NULL if it is too large or small to say. A
 * bit is tested in a fraction of the time in which IN searches its tree. The query must be a constant, so that it runs
 * only once. */
#include "core/sql_text.h"
#include "warehouse/sqlite/sqlite.h"

#include <limits.h>

enum { KEYS_WITH_A_BIT = 1 << 28 };

static inline gboolean has_bit(gint64 key)
{
    return key >= 0 && key < KEYS_WITH_A_BIT;
}

static void set_bit(GArray *bits, gint64 key)
{
    const guint byte = (guint)(key / CHAR_BIT);
    if (byte >= bits->len)
        g_array_set_size(bits, byte + 1);
    g_array_index(bits, guint8, byte) |= (guint8)(1U << key % CHAR_BIT);
}

static inline gboolean is_set(const GArray *bits, gint64 key)
{
    return key / CHAR_BIT < bits->len && g_array_index(bits, guint8, key / CHAR_BIT) >> key % CHAR_BIT & 1;
}

static GArray *read_bits(sqlite3_context *context, const char *query)
{
    sqlite3 *db = sqlite3_context_db_handle(context);
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autoptr(GArray) bits = g_array_new(FALSE, TRUE, 1);
    if (!query || !sql_starts_with(query, "SELECT")) {
        sqlite3_result_error(context, "starload_lists needs a SELECT", -1);
        return NULL;
    }
    int code = sqlite3_prepare_v2(db, query, -1, &statement, NULL);
    while ((code == SQLITE_OK || code == SQLITE_ROW) && (code = sqlite3_step(statement)) == SQLITE_ROW)
        if (sqlite3_column_type(statement, 0) == SQLITE_INTEGER && has_bit(sqlite3_column_int64(statement, 0)))
            set_bit(bits, sqlite3_column_int64(statement, 0));
    if (code == SQLITE_DONE)
        return g_steal_pointer(&bits);
    sqlite3_result_error(context, sqlite3_errmsg(db), -1);
    sqlite3_result_error_code(context, code);
    return NULL;
}

static void lists(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    const GArray *known = sqlite3_get_auxdata(context, 0);
    GArray *read = known ? NULL : read_bits(context, (const char *)sqlite3_value_text(arguments[0]));
    const GArray *bits = known ? known : read;
    const gint64 key = sqlite3_value_type(arguments[1]) == SQLITE_INTEGER ? sqlite3_value_int64(arguments[1]) : -1;
    if (bits && has_bit(key))
        sqlite3_result_int(context, is_set(bits, key));
    if (read)
        sqlite3_set_auxdata(context, 0, read, (GDestroyNotify)g_array_unref);
}

void sqlite_add_key_filter(sqlite3 *db)
{
    sqlite3_create_function(db, "starload_lists", 2, SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL, lists, NULL, NULL);
}
